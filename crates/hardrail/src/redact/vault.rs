//! The numbered placeholders of a session and the values behind them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::kind::{BUILT_IN, Kind, LITERAL, Span, placeholder};
use crate::redact::engine::redactor::Redactor;
use crate::text::Map;

const RECURRING_LENGTHS: RangeInclusive<usize> = 7..=48;
/// A model may make up any number, and each one below it would take room.
const MAX_RESERVED: usize = 10_000;

/// For each kind, its values in the order of their numbers.
type Values = BTreeMap<String, Vec<String>>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Values", into = "Values")]
pub(crate) struct Vault {
    values: Values,
    numbers: Map<(String, String), usize>,
    /// Numbers are often known only by the words around them, so each is remembered to be hidden anywhere.
    recurring: Map<String, Kind>,
    /// The first byte and the length of each of those.
    outlines: BTreeSet<(u8, usize)>,
    /// The text comes from this session's own history, so its placeholders are real.
    pub is_recalling: bool,
}

impl From<Values> for Vault {
    fn from(values: Values) -> Self {
        let mut vault = Self::default();
        for (kind, values) in values {
            values.iter().for_each(|value| _ = vault.push(&kind, value));
        }
        vault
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
        self.numbers.get(&(kind.to_owned(), value.to_owned())).copied().unwrap_or_else(|| self.push(kind, value))
    }

    /// An empty value holds a number that belongs to nothing.
    fn push(&mut self, kind: &str, value: &str) -> usize {
        let values = self.values.entry(kind.to_owned()).or_default();
        values.push(value.to_owned());
        self.numbers.insert((kind.to_owned(), value.to_owned()), values.len());
        let built_in = BUILT_IN.iter().position(|name| *name == kind).map(|index| Kind(index as u16));
        if let Some(kind) = built_in.filter(|kind| *kind != Kind::EMAIL && RECURRING_LENGTHS.contains(&value.len())) {
            self.recurring.insert(value.to_owned(), kind);
            self.outlines.insert((value.as_bytes()[0], value.len()));
        }
        values.len()
    }

    /// Adds to `spans` each place where a number that this session has hidden comes again.
    pub(crate) fn find_recurring(&self, text: &str, spans: &mut Vec<Span>) {
        let (bytes, known) = (text.as_bytes(), spans.len());
        let joins = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
        let is_start = |&at: &usize| {
            !matches!(bytes[at], b' ' | b'g'..=b'z') && (!joins(at.wrapping_sub(1)) || bytes[..at].ends_with(b"\\n"))
        };
        for start in (0..if self.recurring.is_empty() { 0 } else { bytes.len() }).filter(is_start) {
            let ends =
                self.outlines.range((bytes[start], 0)..(bytes[start], usize::MAX)).map(|outline| start + outline.1);
            let found = ends
                .filter(|&end| !joins(end))
                .filter_map(|end| Some((end, *self.recurring.get(text.get(start..end)?)?)));
            spans.extend(found.map(|(end, kind)| Span::new(start as u64..end as u64, kind)));
        }
        if spans.len() > known {
            spans.sort_by_key(|span| span.range.start);
            spans.dedup_by(|next, last| last.absorb(next));
        }
    }

    /// A history may outlive its session. Its placeholders must then never come to stand for someone else.
    pub(crate) fn reserve_mentioned(&mut self, redactor: &Redactor, text: &str) {
        let unknown =
            self.mentions(redactor, text).filter(|mention| mention.value.is_none()).map(|mention| mention.range.start);
        for start in unknown.collect::<Vec<_>>() {
            let Some((_, name, Some(number))) = placeholder(&text.as_bytes()[start..]) else { continue };
            let (values, number) = (self.values.entry(name.to_owned()).or_default(), number.parse().unwrap_or(0));
            if number > values.len() && number <= MAX_RESERVED {
                values.resize(number, String::new());
            }
        }
    }

    pub fn mentions<'a>(&'a self, redactor: &'a Redactor, text: &'a str) -> impl Iterator<Item = Mention<'a>> {
        memchr::memchr_iter(b'[', text.as_bytes()).filter_map(move |start| {
            let (length, name, number) = placeholder(&text.as_bytes()[start..])?;
            let (number, values) = (number?, self.values.get(name));
            let index = number.parse::<usize>().ok().filter(|_| !number.starts_with('0')).map(|number| number - 1);
            let value = values
                .zip(index)
                .and_then(|(values, index)| values.get(index))
                .map(String::as_str)
                .filter(|value| !value.is_empty());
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
    pub(crate) fn copy_escaped(&mut self, redactor: &Redactor, text: &str, output: &mut String) {
        let mut copied = 0;
        for range in self.mentions(redactor, text).map(|mention| mention.range).collect::<Vec<_>>() {
            let number = self.number(LITERAL, &text[range.clone()]);
            output.extend([&text[copied..range.start], &format!("[{LITERAL}_{number}]")]);
            copied = range.end;
        }
        output.push_str(&text[copied..]);
    }
}
