//! Writes placeholders in place of findings, in texts and in JSON values.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::redactor::Redactor;
use crate::redact::kind::{Kind, Span};
use crate::redact::secrets::labels::Key;

/// How findings are replaced.
pub(crate) trait Replace {
    /// Borrows the text if it stays as it is.
    fn replace<'t>(&mut self, redactor: &Redactor, text: &'t str, spans: Vec<Span>) -> Cow<'t, str>;
}

/// By the name of their kind, which nothing restores.
pub(crate) struct OneWay;

impl Replace for OneWay {
    fn replace<'t>(&mut self, redactor: &Redactor, text: &'t str, spans: Vec<Span>) -> Cow<'t, str> {
        if spans.is_empty() {
            return Cow::Borrowed(text);
        }
        let (mut output, mut copied) = (String::with_capacity(text.len()), 0);
        for span in spans {
            output.extend([&text[copied..span.range.start as usize], "[", redactor.name(span.kind), "]"]);
            copied = span.range.end as usize;
        }
        Cow::Owned(output + &text[copied..])
    }
}

impl Redactor {
    pub fn redact<'a>(&self, text: &'a str, replace: &mut dyn Replace) -> Cow<'a, str> {
        replace.replace(self, text, self.find(text.as_bytes()))
    }

    /// The findings in a value that stands under `key`, which may label it.
    pub fn find_labelled(&self, key: &Key, text: &str) -> Vec<Span> {
        let mut spans = self.find(text.as_bytes());
        if key.text().is_empty() || text.is_empty() {
            return spans;
        }
        let whole = Span { format: "labelled", ..Span::new(0..text.len() as u64, Kind::SECRET) };
        if self.is_enabled(Kind::SECRET) && key.marks_secret(text) && !self.keeps(Kind::SECRET, text.as_bytes()) {
            return vec![whole];
        }
        // Under "phone" or "ssn", a bare number is what the key says it is. A header reads as it would in a request.
        let is_number = text.len() <= 200 && text.bytes().filter(u8::is_ascii_digit).count() >= 7;
        if spans.is_empty() && is_number || key.is_header {
            let (key, whole) = (key.text(), text.strip_suffix(".0").unwrap_or(text));
            let lead = key.len() as u64 + 2;
            spans = self.find(format!("{key}: {whole}").as_bytes());
            spans.retain(|span| span.range.start >= lead);
            spans.iter_mut().for_each(|span| span.range = span.range.start - lead..span.range.end - lead);
            spans
                .iter_mut()
                .filter(|span| span.range.end == whole.len() as u64)
                .for_each(|span| span.range.end = text.len() as u64);
        }
        spans
    }

    /// Whether the key makes a secret of the value, whatever `kinds` says.
    pub fn is_labelled_secret(&self, key: &Key, text: &str) -> bool {
        key.may_mark_secret()
            && !text.is_empty()
            && (key.marks_secret(text) && !self.keeps(Kind::SECRET, text.as_bytes())
                || key.is_header && self.holds_secret(&format!("{}: {text}", key.text())))
    }

    pub fn redact_labelled<'a>(&self, key: &Key, text: &'a str, replace: &mut dyn Replace) -> Cow<'a, str> {
        replace.replace(self, text, self.find_labelled(key, text))
    }

    /// The shape is kept. A number becomes a string only if it is itself hidden.
    pub fn redact_value(&self, key: &Key, value: &Value, replace: &mut dyn Replace) -> Value {
        match value {
            Value::String(text) => self.redact_labelled(key, text, replace).into(),
            // A data frame turns a column of whole numbers with a blank in it into floats.
            Value::Number(number) => {
                match self.redact_labelled(key, number.to_string().trim_end_matches(".0"), replace) {
                    Cow::Owned(redacted) => redacted.into(),
                    Cow::Borrowed(_) => value.clone(),
                }
            }
            Value::Array(items) => {
                let redact = |item: &Value| match Key::of_header_pair(item) {
                    Some((header, value)) => {
                        vec![self.redact_value(key, &item[0], replace), self.redact_value(&header, value, replace)]
                            .into()
                    }
                    _ => self.redact_value(key, item, replace),
                };
                items.iter().map(redact).collect()
            }
            Value::Object(fields) => {
                let (mut redacted, mut repeats) = (Map::with_capacity(fields.len()), 1);
                for (name, field) in fields {
                    let hidden_name = self.redact(name, replace);
                    let mut unique = hidden_name.to_string();
                    // Two keys that become the same placeholder must both survive.
                    while redacted.contains_key(&unique)
                        || matches!(hidden_name, Cow::Owned(_)) && fields.contains_key(&unique)
                    {
                        repeats += 1;
                        unique = format!("{hidden_name} ({repeats})");
                    }
                    redacted.insert(unique, self.redact_value(&key.of_field(name, fields), field, replace));
                }
                redacted.into()
            }
            Value::Null | Value::Bool(_) => value.clone(),
        }
    }
}
