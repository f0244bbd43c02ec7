//! What an agent may do.

mod args;
mod catalogue;
mod decision;
mod destinations;
mod effect;
mod evaluate;
mod fields;
mod found;
mod gates;
mod guess;
mod limits;
mod opt_out;
mod paths;
mod predicate;
mod schemas;
pub(crate) mod spec;
mod tools;
mod trust;
mod untrusted;

use serde_json::Value;

pub(crate) use args::ArgPath;
pub(crate) use catalogue::Resolved;
pub use decision::{Decision, Outcome};
pub use effect::Effect;
pub(crate) use effect::Effects;
pub(crate) use evaluate::{Call, Evaluation, History};
pub(crate) use found::contacts::{Company, is_contact};
pub(crate) use found::{Piece, each_piece, embedded};
pub(crate) use limits::Usage;
pub(crate) use opt_out::{OptOutList, is_lost_number};
pub(crate) use tools::{Listing, Tool};
pub(crate) use trust::{Hashes, Trust};

use crate::config::{Table, Text};
use crate::{Error, ErrorCode, Result};
use catalogue::Catalogue;
use fields::Fields;
use gates::Gates;
use opt_out::OptOut;
use predicate::{Predicate, When};
use spec::{Limits, Sections, Untrusted};

pub(crate) struct Policy {
    pub catalogue: Catalogue,
    pub gates: Gates,
    limits: Limits,
    untrusted: Untrusted,
    pub opt_out: Option<OptOut>,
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
            if let Some(argument) = description.currency.as_ref().filter(|_| spec.limits.spend.currency.is_none()) {
                let help = "set limits.spend.currency to a code such as USD";
                return Err(argument
                    .error("the policy names no currency to hold this argument against")
                    .with_help(help));
            }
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
        spec.limits.validate()?;
        spec.untrusted.vouched_by.known.iter().try_for_each(trust::validate_known)?;
        let mut handoffs = Vec::new();
        for (name, fields) in &spec.untrusted.handoffs {
            handoffs.push((
                name.clone(),
                fields
                    .iter()
                    .map(|(field, test)| Ok((field.clone(), Predicate::new(field, test, None)?)))
                    .collect::<Result<_>>()?,
            ));
        }
        Ok(Self {
            catalogue,
            gates: Gates::new(spec.human_approval_required, spec.unattended, spec.limits.spend.currency.as_ref())?,
            limits: spec.limits.clone(),
            untrusted: spec.untrusted.clone(),
            opt_out: spec.opt_out.map(OptOut::new),
            handoffs: handoffs.into_iter().collect(),
        })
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
