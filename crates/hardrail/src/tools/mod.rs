//! What people ask of a policy: proofs, explanations, its own tests, the review and digests.

pub mod digest;
pub mod explain;
pub mod prove;
pub mod review;
#[cfg(feature = "schema")]
pub mod schema;
pub mod selftest;
mod trials;
