//! Puts the three engines to work on a conversation: state in, state and events out.

pub mod audit;
pub(crate) mod bytes;
pub(crate) mod call;
pub(crate) mod content;
pub(crate) mod conversation;
pub(crate) mod engines;
mod exit;
mod file;
pub(crate) mod guard;
mod inspector;
mod load_error;
mod local;
pub(crate) mod notices;
pub(crate) mod reply;
pub(crate) mod session;
pub(crate) mod spec;
pub(crate) mod store;
pub(crate) mod stream;
pub(crate) mod turn;
pub(crate) mod voice;
pub(crate) mod wire;
