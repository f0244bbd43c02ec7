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
//! The crate does no IO and has no clock or randomness. A [`Host`] supplies those.
#![deny(clippy::unwrap_used, clippy::panic)]

pub mod audit;
pub mod bridge;
mod bytes;
mod call;
mod check;
mod config;
pub mod digest;
mod error;
mod guard;
mod host;
pub mod limits;
mod outgoing;
mod policy;
mod prove;
mod redact;
mod reply;
pub mod review;
#[cfg(feature = "schema")]
pub mod schema;
mod selftest;
mod session;
mod spec;
mod stream;
mod text;

pub use bytes::{ByteRedactor, SecretMatch};
pub use call::{GroupRules, Request};
pub use check::{ComplianceResult, Verdict, Violation};
pub use error::{Error, ErrorCode, Problem, Result};
pub use guard::Guard;
pub use host::{File, Host, NoHost};
pub use policy::{Decision, Effect, OptOutList, Outcome};
pub use prove::{Answer, Proof};
pub use redact::Finding;
pub use reply::{Next, Reply, Rewriting};
pub use selftest::{Failure, FailureKind, Guess, TestReport};
pub use session::{Author, Session, SessionOptions};
pub use stream::{Release, Stream};
pub use text::{Unit, excerpt};
