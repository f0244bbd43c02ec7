//! Drops the fields of a tool's result that the policy does not list.

use std::collections::BTreeMap;

use serde_json::Value;

use super::args::{ArgPath, Step};
use crate::Result;
use crate::config::Text;
use crate::limits::admit_value;

const WITHHELD: &str = "[withheld: the policy lists this tool's fields, and its result has none]";

/// The fields to keep. A field with nothing under it is kept whole.
#[derive(Default)]
pub(crate) struct Fields(BTreeMap<String, Fields>);

impl Fields {
    pub fn new<'a>(names: impl Iterator<Item = &'a Text>) -> Result<Self> {
        let mut root = Self::default();
        for name in names {
            let keys = ArgPath::parse(name, name)?
                .steps
                .into_iter()
                .filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
            keys.fold(&mut root, |fields, key| fields.0.entry(key).or_default());
        }
        Ok(root)
    }

    pub fn trim(&self, result: &Value) -> Value {
        match result {
            Value::Array(items) => items.iter().map(|item| self.trim(item)).collect(),
            Value::Object(fields) => {
                let kept = fields.iter().filter_map(|(key, field)| Some((key, field, self.0.get(key)?)));
                kept.map(|(key, field, inner)| {
                    (key.clone(), if inner.0.is_empty() { field.clone() } else { inner.trim(field) })
                })
                .collect::<serde_json::Map<_, _>>()
                .into()
            }
            // Many tools return JSON as text. Other text cannot be trimmed, and may hold anything.
            Value::String(text) => match serde_json::from_str::<Value>(text) {
                Ok(parsed @ (Value::Array(_) | Value::Object(_))) if admit_value(&parsed).is_ok() => {
                    self.trim(&parsed).to_string().into()
                }
                _ => WITHHELD.into(),
            },
            Value::Number(_) => WITHHELD.into(),
            Value::Null | Value::Bool(_) => result.clone(),
        }
    }
}
