//! What a session does, on its state in memory. Nothing here knows of a store.

mod approvals;
mod calls;
mod history;
mod replies;
mod state;

pub use approvals::Consent;
pub use history::Author;
pub use state::PendingCall;
pub(crate) use state::{Change, Conversation, Deferred, Signature};
