//! Turns written rules into the program that the matcher runs.

pub(crate) mod as_read;
pub(crate) mod dead_rules;
pub(crate) mod link;
pub(crate) mod packs;
pub(crate) mod phrases;
pub(crate) mod rules;
