//! JSON as text.

use serde_json::Value;

use crate::limits::{MAX_DEPTH, too_deep};
use crate::{Error, Result};

/// Compact JSON.
pub(crate) fn json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::input(format!("a value cannot be written as JSON: {error}")))
}

/// JSON text, nested as deeply as the limit allows once it is wrapped in a list of arguments.
pub fn parse_json(json: &str) -> Result<Value> {
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    let may_be_deep =
        json.len() > MAX_DEPTH && memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(MAX_DEPTH).is_some();
    for byte in json.bytes().take(if may_be_deep { usize::MAX } else { 0 }) {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string && depth > MAX_DEPTH + 2 => return Err(too_deep()),
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    let mut parser = serde_json::Deserializer::from_str(json);
    parser.disable_recursion_limit();
    let value = serde::Deserialize::deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
    value.map_err(|error| Error::input(format!("invalid JSON at line {}, column {}", error.line(), error.column())))
}
