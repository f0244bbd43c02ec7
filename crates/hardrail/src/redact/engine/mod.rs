//! Runs the detectors over a text or a value, and replaces what they find.

pub(crate) mod built_in;
pub(crate) mod flow;
pub(crate) mod literals;
pub(crate) mod redactor;
pub(crate) mod replace;
pub(crate) mod scan;
