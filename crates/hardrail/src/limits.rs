//! The sizes past which input is refused.

use serde_json::Value;

use crate::{Error, ErrorCode, Result};

/// Bytes of UTF-8 in one text, and the most that a stream may hold back.
pub const MAX_TEXT: usize = 64 << 20;
/// Levels of lists and objects.
pub const MAX_DEPTH: usize = 128;
/// Items in one value. An object that holds one list many times over can stand for far more than memory holds.
pub const MAX_ITEMS: usize = 1 << 24;
/// Bytes in a policy, after aliases are expanded.
pub const MAX_POLICY: usize = 4 << 20;

pub(crate) fn text_too_large() -> Error {
    Error::new(ErrorCode::TooLarge, "the text is larger than the limit of 64 MiB").with_help("pass it through a stream")
}

#[doc(hidden)]
pub fn too_deep() -> Error {
    Error::new(ErrorCode::TooDeep, "the value is nested deeper than the limit of 128 levels, or contains itself")
}

#[doc(hidden)]
pub fn too_many_items() -> Error {
    Error::new(ErrorCode::TooLarge, "the value has more than the limit of 16,777,216 items")
}

pub(crate) fn admit_text(text: &str) -> Result<()> {
    if text.len() > MAX_TEXT { Err(text_too_large()) } else { Ok(()) }
}

/// Run on every value that comes in, so that later passes may recurse freely.
pub(crate) fn admit_value(value: &Value) -> Result<()> {
    fn walk(value: &Value, room: usize) -> Result<()> {
        match value {
            Value::String(text) => admit_text(text),
            Value::Array(_) | Value::Object(_) if room == 0 => Err(too_deep()),
            Value::Array(items) => items.iter().try_for_each(|item| walk(item, room - 1)),
            Value::Object(fields) => {
                fields.iter().try_for_each(|(key, item)| admit_text(key).and(walk(item, room - 1)))
            }
            _ => Ok(()),
        }
    }
    walk(value, MAX_DEPTH)
}
