//! What an agent may see.

mod anchors;
mod engine;
mod kind;
mod personal;
mod secrets;
mod vault;
mod view;

pub(crate) use engine::flow::{Flow, Piece};
pub(crate) use engine::redactor::{Redaction, Redactor};
pub use kind::Finding;
pub(crate) use kind::{MAX_PLACEHOLDER, Span};
pub(crate) use secrets::labels::Key;
pub(crate) use vault::{Mention, Vault};
