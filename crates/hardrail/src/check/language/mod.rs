//! The rule language: its syntax, its words and the little grammar that rules rely on.

pub(crate) mod grammar;
pub(crate) mod spec;
pub(crate) mod syntax;
pub(crate) mod tongues;
pub(crate) mod vocabulary;
