//! What the arguments of a call hold, found by value under any key and at any depth.

pub(crate) mod contacts;
pub(super) mod currencies;
pub(super) mod paths;
pub(super) mod records;

use serde_json::Value;

use crate::text::{identifier_words, parse_json};

/// Levels of JSON inside a string that are opened. A call with more is denied.
const MAX_EMBEDDING: usize = 8;
const MAX_NAME: usize = 64;

/// Takes a value, the keys that lead to it and whether it is an item of a list. Says whether to look inside it.
type Visit<'a> = &'a mut dyn FnMut(&Value, &[&str], bool) -> bool;

/// The list or the object that a string spells out.
pub(crate) fn embedded(text: &str) -> Option<Value> {
    let text = text.trim();
    (text.starts_with(['[', '{']) && text.ends_with([']', '}'])).then(|| parse_json(text).ok())?
}

/// Visits every value, outer ones first. A string that holds JSON stands for what it holds.
fn walk(root: &Value, visit: Visit) {
    fn descend<'v>(value: &'v Value, keys: &mut Vec<&'v str>, is_item: bool, embedding: usize, visit: Visit) {
        if let Some(inner) = value.as_str().filter(|_| embedding < MAX_EMBEDDING).and_then(embedded) {
            return descend(&inner, &mut keys.clone(), is_item, embedding + 1, visit);
        }
        match value {
            _ if !visit(value, keys, is_item) => {}
            Value::Array(items) => items.iter().for_each(|item| descend(item, keys, true, embedding, visit)),
            Value::Object(fields) => {
                for (key, field) in fields {
                    keys.push(key);
                    descend(field, keys, false, embedding, visit);
                    keys.pop();
                }
            }
            _ => {}
        }
    }
    descend(root, &mut Vec::new(), false, 0, visit);
}

/// A string, a number or a key.
pub(crate) struct Piece<'a> {
    pub text: &'a str,
    /// For a key, those that lead to its object.
    pub keys: &'a [&'a str],
    pub is_string: bool,
    /// It is no key.
    pub is_value: bool,
}

/// Visits every piece, apart from those under the keys that `is_left_out` accepts.
pub(crate) fn each_piece(root: &Value, is_left_out: &dyn Fn(&[&str]) -> bool, visit: &mut dyn FnMut(Piece)) {
    walk(root, &mut |value, keys, _| {
        let mut piece =
            |text: &str| visit(Piece { text, keys, is_string: value.is_string(), is_value: !value.is_object() });
        match value {
            _ if is_left_out(keys) => return false,
            Value::String(text) => piece(text),
            Value::Number(number) => piece(&number.to_string()),
            Value::Object(fields) => fields.keys().for_each(|key| piece(key)),
            _ => {}
        }
        true
    });
}

/// The words of a key. A long one is data, and names nothing.
pub(super) fn name_words(key: &str) -> Vec<String> {
    if key.len() > MAX_NAME { Vec::new() } else { identifier_words(key) }
}

/// The items of a list that is written as one string.
pub(crate) fn parts(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split([',', ';', '|', '\t', '\n', '\r']).map(str::trim).filter(|part| !part.is_empty())
}
