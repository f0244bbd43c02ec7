//! The detectors of secrets.

pub(crate) mod formats;
pub(crate) mod labelled;
pub(crate) mod labels;
pub(crate) mod shape;
pub(crate) mod tokens;
