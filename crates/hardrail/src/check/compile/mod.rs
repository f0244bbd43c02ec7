//! Turns written rules into the program that the matcher runs.

pub(crate) mod as_read;
pub(crate) mod dead_rules;
pub(crate) mod link;
pub(crate) mod packs;
pub(crate) mod phrases;
#[cfg(feature = "schema")]
pub(crate) mod precompile;
pub(crate) mod rules;
