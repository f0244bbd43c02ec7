//! Structured values, through serde-wasm-bindgen.

use hardrail_ffi::{mistyped, typed};
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::Value;
use wasm_bindgen::JsValue;

pub fn read<T: DeserializeOwned>(value: JsValue) -> hardrail::Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|_| mistyped()).and_then(typed)
}

pub fn write(value: &Value) -> hardrail::Result<JsValue> {
    Plain(value)
        .serialize(&serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true))
        .map_err(|_| mistyped())
}

/// Numbers become JavaScript's own. Objects become maps, in which a key such as `__proto__` is an ordinary key.
struct Plain<'a>(&'a Value);

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Number(number) => serializer.serialize_f64(number.as_f64().unwrap_or(f64::INFINITY)),
            Value::Array(items) => serializer.collect_seq(items.iter().map(Plain)),
            Value::Object(fields) => serializer.collect_map(fields.iter().map(|(key, field)| (key, Plain(field)))),
            other => other.serialize(serializer),
        }
    }
}
