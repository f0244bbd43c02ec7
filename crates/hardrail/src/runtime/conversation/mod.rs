//! What a session does, on its state in memory. Nothing here knows of a store.

mod approvals;
mod batch;
mod calls;
mod history;
mod messages;
mod replies;
mod settings;
mod signed;
mod state;

pub use approvals::Consent;
pub(crate) use batch::{Batch, ResultOf};
pub use history::Author;
pub use messages::Recalled;
pub(crate) use messages::Source;
pub use signed::Detour;
pub use state::PendingCall;
pub(crate) use state::{Change, Conversation, Deferred, Signature};
