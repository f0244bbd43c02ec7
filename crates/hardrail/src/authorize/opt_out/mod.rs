//! Holds the destinations of a call against the list of people who must not be contacted.

mod list;
mod numbers;

use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use list::{OptOutList, is_lost_number};

use super::decision::Decision;
use super::destinations::Destinations;
use super::effect::Effect;
use super::evaluate::Call;
use super::spec;
use crate::Result;
use crate::host::Host;

/// The list, or the reason why it cannot be relied on.
type Parsed = Result<Arc<OptOutList>, String>;

pub(crate) struct OptOut {
    spec: spec::OptOut,
    /// The list's text when it was last read. It is read on every need, and parsed when it has changed.
    last: Mutex<Option<(String, Parsed)>>,
}

impl OptOut {
    pub fn new(spec: &spec::OptOut) -> Self {
        Self { spec: spec.clone(), last: Mutex::default() }
    }

    pub fn list(&self, host: &dyn Host) -> Result<Parsed> {
        let Some(file) = host.read(&self.spec.file)? else { return Ok(Err("The opt-out list is missing.".into())) };
        if let Some(max_age) = self.spec.max_age {
            let now = host.now()?;
            if file.modified.is_none_or(|modified| now - modified > max_age.seconds as f64) {
                return Ok(Err("The opt-out list is older than the policy allows, or of unknown age.".into()));
            }
        }
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|last| last.0 != file.text);
        let parse = || OptOutList::parse(&file.text).map(Arc::new);
        Ok(last.get_or_insert_with(|| (file.text.clone(), parse())).1.clone())
    }

    pub(super) fn objection(&self, call: &Call) -> Result<Option<Decision>> {
        let deny = |reason: String, instead| Ok(Some(Decision::deny("opt_out", reason, instead)));
        // To look someone up, to erase them or to save a file is not to contact them.
        let may_contact = call.effects.has(Effect::Send)
            || !call.effects.is_within(&[Effect::Read, Effect::Fetch, Effect::Delete]) && !call.tool.group.has_paths();
        let destinations = Destinations::of(call, may_contact);
        if destinations.is_incomplete
            || !call.tool.to.is_empty() && call.tool.to.iter().all(|to| to.is_absent(call.args))
        {
            let reason = "A destination is missing, so it cannot be held against the opt-out list.";
            return deny(reason.into(), "Name every destination.");
        }
        let mut list_has_ids = false;
        if !destinations.is_empty() {
            let list = match self.list(call.host)? {
                Ok(list) => list,
                Err(reason) => return deny(reason, "Ask a person to refresh the opt-out list."),
            };
            list_has_ids = list.has_ids;
            let is_listed = destinations.declared.iter().chain(&destinations.named).any(|text| list.lists(text))
                || destinations.found.iter().any(|found| list.has(&found.contact, false))
                || destinations.ids.iter().any(|id| list.lists_id(id));
            if is_listed {
                return deny("A destination is on the opt-out list.".into(), "Leave that person out.");
            }
        }
        Ok((call.effects.has(Effect::Send) && !destinations.can_be_checked(list_has_ids)).then(|| {
            let reason =
                "The call has no destination that can be held against the opt-out list, so it waits for a person.";
            Decision::ask("opt_out", reason, "Name each recipient by their address or number, or let a person send it.")
        }))
    }
}
