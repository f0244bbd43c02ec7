//! Finds the few sentences in which some rule could match, so that the matcher skips the rest.

pub(crate) mod boundary;
pub(crate) mod candidates;
pub(crate) mod classes;
pub(crate) mod feature;
pub(crate) mod needs;
pub(crate) mod outline;
pub(crate) mod plan;
pub(crate) mod sweep;
