//! Drops the fields of a tool's result that the policy does not list.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::args::{ArgPath, Step};
use crate::Result;
use crate::config::Text;
use crate::limits::admit_value;

const WITHHELD: &str = "[withheld: the policy lists this tool's fields, and its result has none]";

/// The fields to keep, by their letters. A field with nothing under it is kept whole.
#[derive(Default)]
struct Tree(BTreeMap<String, Tree>);

pub(crate) struct Fields {
    tree: Tree,
    /// Stands for a record that has none of the fields, so that it is not taken for an empty one.
    notice: Value,
}

/// `jobTitle` and `Job Title` are `job_title`.
fn letters(key: &str) -> String {
    key.chars().filter(|c| !" _-".contains(*c)).flat_map(char::to_lowercase).collect()
}

impl Fields {
    pub fn new<'a>(names: impl Iterator<Item = &'a Text>) -> Result<Self> {
        let (mut tree, mut written) = (Tree::default(), Vec::new());
        for name in names {
            if name.contains(['*', ',']) {
                return Err(name
                    .error(format!("`{name}` is not one field"))
                    .with_help("list each, like `email` or `owner.name`"));
            }
            let keys = ArgPath::parse(name, name)?
                .steps
                .into_iter()
                .filter_map(|step| if let Step::Key(key) = step { Some(letters(&key)) } else { None });
            keys.fold(&mut tree, |fields, key| fields.0.entry(key).or_default());
            written.push(name.as_str());
        }
        let notice = format!(
            "None of the fields that the policy lists for this tool under data.fields ({}) is in this result. \
             A field inside another is listed as outer.inner.",
            written.join(", ")
        );
        Ok(Self { tree, notice: json!({"withheld": notice}) })
    }

    pub fn trim(&self, result: &Value) -> Value {
        self.trim_to(&self.tree, result, true)
    }

    fn trim_to(&self, tree: &Tree, result: &Value, is_record: bool) -> Value {
        match result {
            Value::Array(items) => items.iter().map(|item| self.trim_to(tree, item, is_record)).collect(),
            Value::Object(fields) => {
                let listed = fields.iter().filter_map(|(key, field)| Some((key, field, tree.0.get(&letters(key))?)));
                let kept = listed.map(|(key, field, inner)| {
                    (key.clone(), if inner.0.is_empty() { field.clone() } else { self.trim_to(inner, field, false) })
                });
                let kept: serde_json::Map<_, _> = kept.collect();
                let matches_nothing = kept.is_empty() && !fields.is_empty() && !tree.0.is_empty();
                let is_all_hollow =
                    !kept.is_empty() && kept.iter().all(|(key, field)| is_hollow(field) && *field != fields[key]);
                if is_record && (matches_nothing || is_all_hollow) { self.notice.clone() } else { kept.into() }
            }
            // Many tools return JSON as text. Other text cannot be trimmed, and may hold anything.
            Value::String(text) => match serde_json::from_str::<Value>(text) {
                Ok(parsed @ (Value::Array(_) | Value::Object(_))) if admit_value(&parsed).is_ok() => {
                    self.trim_to(tree, &parsed, is_record).to_string().into()
                }
                _ => WITHHELD.into(),
            },
            Value::Number(_) => WITHHELD.into(),
            Value::Null | Value::Bool(_) => result.clone(),
        }
    }
}

/// Whether it is nothing but lists and objects.
fn is_hollow(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_hollow),
        Value::Object(fields) => fields.values().all(is_hollow),
        _ => false,
    }
}
