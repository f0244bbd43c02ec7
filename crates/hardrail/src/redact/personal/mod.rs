//! The detectors of personal data.

pub(crate) mod accounts;
pub(crate) mod columns;
pub(crate) mod context;
pub(crate) mod digits;
pub(crate) mod email;
pub(crate) mod ip;
pub(crate) mod national_ids;
pub(crate) mod numbers;
pub(crate) mod phone;
