//! Puts the three engines to work on a conversation.

pub mod audit;
pub(crate) mod bytes;
pub(crate) mod call;
pub(crate) mod guard;
pub(crate) mod outgoing;
pub(crate) mod reply;
pub(crate) mod session;
pub(crate) mod spec;
pub(crate) mod stream;
