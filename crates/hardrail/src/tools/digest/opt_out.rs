//! Which rows are about someone who has opted out.

use std::sync::Arc;

use super::{Column, DigestOptions};
use crate::authorize::{Company, OptOutList, is_contact, is_lost_number};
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

    /// In a column that is not known to identify a person, a listed address or number counts if it fills the cell.
    /// Beside a few words, as in "Call 555 0134", it counts if the row has no better one, and the cell is no note.
    pub(super) fn covers(&self, cells: &[&str], columns: &[Column], line: u64) -> Result<bool> {
        let row = || cells.iter().zip(columns).filter(|(cell, _)| !cell.is_empty() && !self.0.is_empty());
        let is_listed = |list: &OptOutList, cell: &str, column: &Column| match column.identity {
            Some(_) => list.lists(cell),
            None => match list.company_of_listed(cell) {
                Some(Company::Alone) => !(column.holds_notes && cell.contains(':')),
                Some(Company::DisplayName | Company::Words) => {
                    !column.holds_notes && !cells.iter().any(|cell| is_contact(cell))
                }
                Some(Company::Prose) | None => false,
            },
        };
        if self.0.iter().any(|list| row().any(|(cell, column)| is_listed(list, cell, column))) {
            return Ok(true);
        }
        match row().find(|(cell, column)| column.identity.is_some() && is_lost_number(cell)) {
            Some((_, Column { name, .. })) => Err(Error::input(format!(
                "line {line}: a spreadsheet has replaced the number in `{name}`, so it cannot be held against the opt-out list"
            ))
            .with_help("export it again with that column as text")),
            None => Ok(false),
        }
    }
}
