//! Paths into a call's arguments, such as `leads[].email`.

use rust_decimal::Decimal;
use serde_json::Value;

use crate::Result;
use crate::config::{Text, decimal};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Key(String),
    Each,
}

#[derive(Clone)]
pub(crate) struct ArgPath {
    pub steps: Vec<Step>,
    pub written: Text,
}

/// What a path leads to.
#[derive(Default)]
pub(crate) struct Selection<'a> {
    pub values: Vec<&'a Value>,
    /// Somewhere the path led nowhere, or to null.
    pub has_holes: bool,
}

impl ArgPath {
    pub fn parse(path: &str, written: &Text) -> Result<Self> {
        let mut steps = Vec::new();
        for part in path.split('.') {
            let key = part.trim_end_matches("[]");
            if key.is_empty() || key.contains(['[', ']']) {
                return Err(written
                    .error(format!("`{written}` is not a path to an argument"))
                    .with_help("write it like `cost`, `order.total` or `leads[].email`"));
            }
            steps.push(Step::Key(key.to_owned()));
            steps.extend(std::iter::repeat_n(Step::Each, (part.len() - key.len()) / 2));
        }
        Ok(Self { steps, written: written.clone() })
    }

    pub fn select<'a>(&self, args: &'a Value) -> Selection<'a> {
        fn walk<'a>(steps: &[Step], value: &'a Value, selection: &mut Selection<'a>) {
            match (steps.split_first(), value) {
                (_, Value::Null) => selection.has_holes = true,
                (None, _) => selection.values.push(value),
                (Some((Step::Each, rest)), Value::Array(items)) => {
                    items.iter().for_each(|item| walk(rest, item, selection))
                }
                (Some((Step::Key(key), rest)), _) => walk(rest, value.get(key).unwrap_or(&Value::Null), selection),
                (Some((Step::Each, _)), _) => selection.has_holes = true,
            }
        }
        let mut selection = Selection::default();
        walk(&self.steps, args, &mut selection);
        selection
    }

    /// The sum over the values that the path leads to. `None` if one is missing or cannot be measured.
    pub fn total(&self, args: &Value, measure: impl Fn(&Value) -> Option<Decimal>) -> Option<Decimal> {
        let selection = self.select(args);
        let total = selection.values.iter().try_fold(Decimal::ZERO, |total, value| total.checked_add(measure(value)?));
        total.filter(|_| !selection.has_holes)
    }

    pub fn last_key(&self) -> &str {
        self.steps
            .iter()
            .rev()
            .find_map(|step| if let Step::Key(key) = step { Some(&**key) } else { None })
            .unwrap_or("")
    }

    /// Makes the path lead to `value`.
    pub fn set(&self, args: &mut Value, value: Value) {
        let slot = self.steps.iter().fold(args, |here, step| match step {
            Step::Key(key) => {
                if !here.is_object() {
                    *here = Value::Null;
                }
                &mut here[key]
            }
            Step::Each => {
                if here.get(0).is_none() {
                    *here = Value::Array(vec![Value::Null]);
                }
                &mut here[0]
            }
        });
        *slot = value;
    }

    /// Whether the value under these keys is this argument or lies inside it.
    pub fn covers(&self, keys: &[&str]) -> bool {
        let mut keys = keys.iter();
        self.steps.iter().all(|step| {
            matches!(step, Step::Each) || matches!(step, Step::Key(key) if keys.next() == Some(&key.as_str()))
        })
    }

    /// Whether the arguments lack this one altogether, as they may an optional one.
    pub fn is_absent(&self, args: &Value) -> bool {
        matches!(&self.steps[0], Step::Key(key) if args.get(key).is_none_or(Value::is_null))
    }
}

pub(crate) fn number(value: &Value) -> Option<Decimal> {
    let number = value.as_number()?;
    number.as_i64().map(Decimal::from).or_else(|| decimal(&number.to_string()))
}

/// Calls `visit` with every value that is not a list, an object or null.
pub(crate) fn each_leaf<'a>(value: &'a Value, visit: &mut dyn FnMut(&'a Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| each_leaf(item, visit)),
        Value::Object(fields) => fields.values().for_each(|field| each_leaf(field, visit)),
        Value::Null => {}
        leaf => visit(leaf),
    }
}

/// Every leaf as text.
pub(crate) fn leaf_texts(value: &Value) -> Vec<std::borrow::Cow<'_, str>> {
    let mut texts = Vec::new();
    each_leaf(value, &mut |leaf| texts.push(leaf.as_str().map_or_else(|| leaf.to_string().into(), Into::into)));
    texts
}
