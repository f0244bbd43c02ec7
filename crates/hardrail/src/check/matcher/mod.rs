//! Compiled rules, and the matcher that runs them over a text.

pub(crate) mod absolute;
pub(crate) mod attempt;
pub(crate) mod bits;
pub(crate) mod excuses;
pub(crate) mod index;
pub(crate) mod judge;
pub(crate) mod pattern;
pub(crate) mod program;
pub(crate) mod run;
pub(crate) mod trie;
pub(crate) mod whole;
