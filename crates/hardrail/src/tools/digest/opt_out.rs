//! Which rows are about someone who has opted out.

use std::sync::Arc;

use super::DigestOptions;
use crate::authorize::{Company, OptOutList, is_contact};
use crate::{Error, ErrorCode, Guard, Host, Result};

/// The opt-out lists that apply to a digest.
pub struct OptOut(Vec<Arc<OptOutList>>);

/// A list that the policy names and that is missing, stale or damaged is an error.
pub fn opt_out(guard: &Guard, options: &DigestOptions, host: &dyn Host) -> Result<OptOut> {
    let own = guard.engines.loaded.policy.opt_out.as_ref().map(|opt_out| opt_out.list(host)).transpose()?;
    let own = own.transpose().map_err(|reason| Error::new(ErrorCode::MissingResource, reason))?;
    let given = options.opt_out.as_deref().map(OptOutList::parse).transpose().map_err(Error::input)?;
    Ok(OptOut(own.into_iter().chain(given.map(Arc::new)).collect()))
}

impl OptOut {
    /// Whether free text mentions the address or the number of someone who opted out.
    pub fn is_mentioned(&self, guard: &Guard, text: &str) -> bool {
        self.0.iter().any(|list| guard.engines.redactor.contacts(text).any(|contact| list.lists(contact)))
    }

    /// Each cell comes with whether its column is known to identify a person. In any other, a listed address or number
    /// counts if it fills the cell. Beside a few words, as in "Call 555 0134", it counts if the row has no better one.
    pub(super) fn covers<'a>(&self, cells: impl Iterator<Item = (&'a str, bool)> + Clone) -> bool {
        let is_listed = |list: &OptOutList, (cell, identifies): (&str, bool)| match identifies {
            true => list.lists(cell),
            false => match list.company_of_listed(cell) {
                Some(Company::Alone) => true,
                Some(Company::DisplayName | Company::Words) => !cells.clone().any(|cell| is_contact(cell.0)),
                Some(Company::Prose) | None => false,
            },
        };
        self.0.iter().any(|list| cells.clone().any(|cell| !cell.0.is_empty() && is_listed(list, cell)))
    }
}
