//! What an agent may say.

mod absolute;
mod candidates;
mod compile;
mod dead_rules;
mod gate;
mod grammar;
mod judge;
mod needs;
pub(crate) mod packs;
mod pattern;
mod rules;
mod scan;
pub(crate) mod spec;
mod sweep;
mod syntax;
mod verdict;
mod vocabulary;

pub(crate) use rules::Checker;
pub(crate) use scan::{Hit, Scan};
pub(crate) use verdict::Report;
pub use verdict::{ComplianceResult, Verdict, Violation};

use crate::text::Window;

impl Checker {
    /// Scans a whole text, by way of the candidate pass where the rules allow one.
    pub(crate) fn scan(&self, text: &str) -> Scan {
        let mut scan = Scan::default();
        match &self.gate {
            Some(gate) => candidates::scan_candidates(self, gate, text, &mut scan),
            None => scan.advance(self, Window::whole(text), u64::MAX),
        }
        scan
    }
}
