//! What an agent may say.

mod absolute;
mod as_read;
mod attempt;
mod bits;
mod boundary;
mod candidates;
mod checker;
mod classes;
mod compile;
mod dead_rules;
mod feature;
mod gate;
mod grammar;
mod index;
mod judge;
mod lazy_gate;
mod needs;
mod outline;
pub(crate) mod packs;
mod pattern;
#[cfg(feature = "schema")]
pub(crate) mod precompile;
mod rules;
mod scan;
pub(crate) mod spec;
mod sweep;
mod syntax;
mod trie;
mod verdict;
mod vocabulary;

pub(crate) use checker::Checker;
pub(crate) use scan::{Hit, Scan};
pub use verdict::{ComplianceResult, Verdict, Violation};
pub(crate) use verdict::{Report, Ruling};
