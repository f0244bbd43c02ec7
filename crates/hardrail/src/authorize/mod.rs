//! What an agent may do.

mod args;
mod decision;
mod destinations;
mod effect;
mod evaluate;
mod fields;
mod gates;
mod opt_out;
mod paths;
mod predicate;
mod schemas;
pub(crate) mod spec;
mod tools;
mod trust;

use std::sync::{Arc, Mutex};

use serde_json::Value;

pub(crate) use args::ArgPath;
pub use decision::{Decision, Outcome};
pub use effect::Effect;
pub(crate) use effect::Effects;
pub(crate) use evaluate::{Call, History, Usage};
pub use opt_out::OptOutList;
pub(crate) use tools::{Listing, Resolved, Tool};
pub(crate) use trust::{Hashes, Trust};

use crate::config::{Table, Text};
use crate::host::Host;
use crate::{Error, ErrorCode, Result};
use fields::Fields;
use gates::Gates;
use predicate::{Predicate, When};
use spec::{Limits, OptOut, Sections, Untrusted};
use tools::Catalogue;

pub(crate) struct Policy {
    pub catalogue: Catalogue,
    pub gates: Gates,
    limits: Limits,
    untrusted: Untrusted,
    opt_out: Option<OptOut>,
    /// The list's text when it was last read, and the list. It is read on every need, and parsed when it has changed.
    last_opt_out: Mutex<Option<(String, Arc<OptOutList>)>>,
    handoffs: Table<Vec<(Text, Predicate)>>,
}

impl Policy {
    pub fn new(spec: Sections) -> Result<Self> {
        let mut catalogue = Catalogue::new(spec.tools)?;
        let mut described = crate::text::Set::default();
        for (name, description) in spec.describe {
            let tool = catalogue.named(name)?;
            if !described.insert(tool.name.clone()) {
                return Err(name.error(format!("`{}` is described twice", tool.name)));
            }
            tool.describe(description)?;
        }
        for condition in spec.conditions {
            catalogue
                .named(&condition.tool)?
                .conditions
                .push((When::new(&condition.when, spec.facts)?, condition.clone()));
        }
        for (routine, exception) in spec
            .routines
            .iter()
            .flat_map(|(name, routine)| routine.exceptions.iter().map(move |exception| (name, exception)))
        {
            catalogue.named(&exception.tool)?.exceptions.push((
                routine.value.clone(),
                When::new(&exception.when, spec.facts)?,
                exception.clone(),
            ));
        }
        for name in &spec.untrusted.readers {
            catalogue.named(name)?.is_reader = true;
        }
        for name in &spec.untrusted.vouched_by.tools {
            catalogue.named(name)?.vouches = true;
        }
        for (name, fields) in &spec.data.fields {
            catalogue.named(name)?.fields = Some(Fields::new(fields.keys())?);
        }
        let mut bounds = [&spec.limits.spend, &spec.limits.records]
            .into_iter()
            .flat_map(|limit| limit.per_call.iter().chain(&limit.per_session));
        if let Some(negative) = bounds.find(|bound| bound.value.0.is_sign_negative()) {
            return Err(negative.error("a limit cannot be negative"));
        }
        let mut handoffs = Vec::new();
        for (name, fields) in &spec.untrusted.handoffs {
            handoffs.push((
                name.clone(),
                fields
                    .iter()
                    .map(|(field, test)| Ok((field.clone(), Predicate::new(field, test)?)))
                    .collect::<Result<_>>()?,
            ));
        }
        Ok(Self {
            catalogue,
            gates: Gates::new(spec.human_approval_required, spec.unattended)?,
            limits: spec.limits.clone(),
            untrusted: spec.untrusted.clone(),
            opt_out: spec.opt_out.cloned(),
            last_opt_out: Mutex::default(),
            handoffs: handoffs.into_iter().collect(),
        })
    }

    /// The list, or the reason why it cannot be relied on.
    pub fn opt_out_list(&self, spec: &OptOut, host: &dyn Host) -> Result<Result<Arc<OptOutList>, &'static str>> {
        let Some(file) = host.read(&spec.file)? else { return Ok(Err("The opt-out list is missing.")) };
        if let Some(max_age) = spec.max_age {
            let now = host.now()?;
            if file.modified.is_none_or(|modified| now - modified > max_age.seconds as f64) {
                return Ok(Err("The opt-out list is older than the policy allows, or of unknown age."));
            }
        }
        if file.text.contains('\0') {
            return Ok(Err("The opt-out list is not a text file."));
        }
        let mut last = self.last_opt_out.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let list = last
            .as_ref()
            .filter(|last| last.0 == file.text)
            .map_or_else(|| Arc::new(OptOutList::parse(&file.text)), |last| last.1.clone());
        *last = Some((file.text, list.clone()));
        Ok(Ok(list))
    }

    /// The errors name no value and no unexpected field: both come from untrusted text.
    pub fn handoff(&self, name: &str, value: &Value) -> Result<()> {
        let refuse = |message: String| Error::new(ErrorCode::InvalidHandoff, message);
        let unknown = || {
            refuse("the policy has no handoff of that name".into())
                .suggest(name, self.handoffs.keys().map(|name| name.as_str()))
        };
        let tests = self.handoffs.get(name).ok_or_else(unknown)?;
        let fields = value.as_object().ok_or_else(|| refuse(format!("the handoff `{name}` must be an object")))?;
        for (field, predicate) in tests {
            let value = fields
                .get(field.as_str())
                .ok_or_else(|| refuse(format!("the handoff `{name}` lacks the field `{field}`")))?;
            if predicate.answer(value) != Some(true) {
                return Err(refuse(format!(
                    "the field `{field}` of the handoff `{name}` has a value that the policy does not allow"
                )));
            }
        }
        if fields.len() > tests.len() {
            Err(refuse(format!("the handoff `{name}` has a field that the policy does not list")))
        } else {
            Ok(())
        }
    }
}
