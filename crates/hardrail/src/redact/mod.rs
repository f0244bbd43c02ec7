//! What an agent may see.

mod anchors;
mod engine;
mod kind;
mod personal;
mod secrets;
pub(crate) mod vault;
mod view;

pub(crate) use engine::flow::{Flow, Piece};
pub(crate) use engine::redactor::{Redaction, Redactor};
pub(crate) use engine::replace::OneWay;
pub use kind::Finding;
pub(crate) use kind::{LITERAL, Span};
pub(crate) use secrets::labels::Key;
