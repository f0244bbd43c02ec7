//! The numbered placeholders of a session and the values behind them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Redactor;
use super::kind::{LITERAL, placeholder};
use crate::text::Map;

/// For each kind, its values in the order of their numbers.
type Values = BTreeMap<String, Vec<String>>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Values", into = "Values")]
pub(crate) struct Vault {
    values: Values,
    numbers: Map<(String, String), usize>,
}

impl From<Values> for Vault {
    fn from(values: Values) -> Self {
        let numbered = values.iter().flat_map(|(kind, values)| {
            values.iter().zip(1..).map(|(value, number)| ((kind.clone(), value.clone()), number))
        });
        Self { numbers: numbered.collect(), values }
    }
}

impl From<Vault> for Values {
    fn from(vault: Vault) -> Self {
        vault.values
    }
}

/// A numbered placeholder in a text, and its value if the vault has one.
pub(crate) struct Mention<'a> {
    pub range: Range<usize>,
    pub value: Option<&'a str>,
}

impl Vault {
    pub fn number(&mut self, kind: &str, value: &str) -> usize {
        *self.numbers.entry((kind.to_owned(), value.to_owned())).or_insert_with(|| {
            let values = self.values.entry(kind.to_owned()).or_default();
            values.push(value.to_owned());
            values.len()
        })
    }

    pub fn mentions<'a>(&'a self, redactor: &'a Redactor, text: &'a str) -> impl Iterator<Item = Mention<'a>> {
        memchr::memchr_iter(b'[', text.as_bytes()).filter_map(move |start| {
            let (length, name, number) = placeholder(&text.as_bytes()[start..])?;
            let (number, values) = (number?, self.values.get(name));
            let index = number.parse::<usize>().ok().filter(|_| !number.starts_with('0')).map(|number| number - 1);
            let value = values.zip(index).and_then(|(values, index)| values.get(index)).map(String::as_str);
            (values.is_some() || redactor.is_placeholder_name(name))
                .then_some(Mention { range: start..start + length, value })
        })
    }

    /// Puts back the values of the placeholders that `may_restore` allows, in one pass.
    pub fn restore<'a>(
        &self,
        redactor: &Redactor,
        text: &'a str,
        mut may_restore: impl FnMut(&Mention) -> bool,
    ) -> Cow<'a, str> {
        let (mut restored, mut copied) = (String::new(), 0);
        for mention in self.mentions(redactor, text) {
            if let (true, Some(value)) = (may_restore(&mention), mention.value) {
                restored.extend([&text[copied..mention.range.start], value]);
                copied = mention.range.end;
            }
        }
        if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(restored + &text[copied..]) }
    }

    pub fn restore_value(&self, redactor: &Redactor, value: &Value) -> Value {
        let text = |text: &str| self.restore(redactor, text, |_| true).into_owned();
        match value {
            Value::String(string) => text(string).into(),
            Value::Array(items) => items.iter().map(|item| self.restore_value(redactor, item)).collect(),
            Value::Object(fields) => {
                fields.iter().map(|(key, field)| (text(key), self.restore_value(redactor, field))).collect()
            }
            _ => value.clone(),
        }
    }

    /// Copies text in which nothing was found. What looks like a placeholder gets one of its own, which restores to
    /// that text, so that it can never restore to somebody's data.
    pub(super) fn copy_escaped(&mut self, redactor: &Redactor, text: &str, output: &mut String) {
        let mut copied = 0;
        for range in self.mentions(redactor, text).map(|mention| mention.range).collect::<Vec<_>>() {
            let number = self.number(LITERAL, &text[range.clone()]);
            output.extend([&text[copied..range.start], &format!("[{LITERAL}_{number}]")]);
            copied = range.end;
        }
        output.push_str(&text[copied..]);
    }
}
