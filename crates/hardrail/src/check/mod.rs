//! What an agent may say.

mod checker;
pub(crate) mod compile;
pub(crate) mod language;
mod matcher;
mod prefilter;
mod verdict;

pub(crate) use checker::Checker;
pub(crate) use language::tongues::{Language, Worded};
pub(crate) use matcher::excuses::Excuse;
pub(crate) use matcher::program::Program;
pub(crate) use matcher::run::{Hit, Matcher};
pub use verdict::{ComplianceResult, Verdict, Violation};
pub(crate) use verdict::{Report, Ruling};
