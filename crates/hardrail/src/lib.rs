//! A deterministic guard for what an AI agent may say, see and do.
//!
//! ```
//! use hardrail::{Guard, NoHost, Outcome, Request};
//!
//! let guard = Guard::new("tools: {crm: {allow: [read_contact, delete_contact]}}")?;
//! assert!(!guard.check("This coin is a safe bet.")?.approved);
//! assert_eq!(guard.redact("Write to ann@acme.example")?, "Write to [email]");
//!
//! let args = serde_json::json!({"id": 7});
//! assert_eq!(guard.authorize(Request::new("crm.delete_contact", &args), &NoHost)?.outcome, Outcome::Ask);
//! # Ok::<(), hardrail::Error>(())
//! ```
//!
//! The crate does no IO and has no clock or randomness. A [`Host`] supplies those, and the crate
//! `hardrail-host` has the standard one. Begin at [`Guard`]; a [`Session`] keeps placeholders, budgets and approvals.
#![deny(clippy::unwrap_used, clippy::panic)]

mod authorize;
mod check;
mod config;
mod error;
mod host;
#[doc(hidden)]
pub mod internal;
pub mod limits;
mod redact;
mod runtime;
mod text;
pub mod tools;

pub use authorize::{Decision, Effect, Outcome};
pub use check::{ComplianceResult, Verdict, Violation};
pub use error::{Error, ErrorCode, Problem, Result};
pub use host::{Entry, File, Host, NoHost};
pub use redact::Finding;
pub use runtime::audit;
pub use runtime::call::Request;
pub use runtime::conversation::PendingCall;
pub use runtime::guard::Guard;
pub use runtime::reply::{Next, Reply, Rewriting};
pub use runtime::session::{Asked, Session, SessionOptions};
pub use runtime::stream::{Release, Stream};
