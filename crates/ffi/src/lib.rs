//! The layer that every binding forwards to.
//!
//! A binding holds three kinds of handle, and passes each the typed calls of [`calls`]. Only the hot calls in [`hot`]
//! have a way of their own.

pub mod calls;
mod handles;
mod host;
pub mod hot;

pub use handles::{GuardHandle, SessionHandle, StreamHandle};
use hardrail::Error;
pub use hardrail::internal::{Caller, Unit, parse_json, with_utf16};
pub use host::{Ask, Question, Resources, Topic, answer};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// What the stores of every language must agree on, so that workers in several can share one session.
pub const CONSTANTS: [(&str, &str); 2] =
    [("PART_MARK", hardrail::internal::PART_MARK), ("REDIS_SCRIPT", include_str!("redis.lua"))];

/// The fields of an error and its rendered text.
pub fn describe(error: &Error) -> Value {
    let mut fields = json!(**error);
    fields["text"] = error.to_string().into();
    fields["in_policy"] = error.is_in_policy().into();
    fields
}

/// For a parser's failure, whose own message would quote the value.
pub fn mistyped() -> Error {
    Error::input("an argument has the wrong type")
}

pub fn typed<T: DeserializeOwned>(value: Value) -> hardrail::Result<T> {
    serde_json::from_value(value).map_err(|_| mistyped())
}
