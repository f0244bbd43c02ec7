//! What a response holds beside its reply: reasoning, citations, and the work of the provider's own tools.

use serde_json::Value;

use crate::Result;
use crate::limits::admit_value;
use crate::redact::{Key, OneWay};
use crate::runtime::content::{self, Field, replace};
use crate::runtime::voice::Voice;

/// The bytes beside an offset by which it is found again. Fewer are tried if a placeholder stands that near.
const ANCHORS: [usize; 3] = [12, 4, 1];

impl Voice {
    /// A framework's own notes on a response. `has_changed` says that the user does not get the text as it was written.
    pub(crate) fn clean_notes(&self, notes: &Value, has_changed: bool) -> Result<Value> {
        admit_value(notes)?;
        let mut notes = notes.clone();
        if has_changed {
            drop_tokens(&mut notes);
        }
        self.clean(&mut notes).map(|_| notes)
    }

    /// Redacts each text, and empties one with a forbidden phrase. Says whether anything has changed.
    pub(in crate::runtime) fn clean(&self, block: &mut Value) -> Result<bool> {
        // The model goes on from these, and they are not its words to the user.
        let kind = content::kind(block);
        let is_judged = !kind.ends_with("result") && !kind.ends_with("output") && kind != "compaction";
        let clean = |label: &str, value: &mut Value| {
            let text = value.as_str().filter(|_| is_judged);
            let is_forbidden = text.map(|text| self.engines.check(text)).transpose()?;
            let shown = match is_forbidden.is_some_and(|verdict| verdict.missing_notices().is_none()) {
                true => "".into(),
                false => self.engines.redactor()?.redact_value(&Key::new(label), value, &mut OneWay),
            };
            Ok(replace(value, shown))
        };
        content::visit(block, &mut |field| match field {
            Field::Labelled(_, Value::Number(_)) => Ok(false),
            Field::Labelled(label, value) => clean(label, value),
            Field::Body(value) | Field::Arguments(value) => clean("", value),
            Field::Signed(block) => content::signed_key(block).map_or(Ok(false), |key| clean("", &mut block[key])),
        })
    }
}

/// The model's own tokens would show a text that was not sent.
pub(super) fn drop_tokens(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_tokens),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| match key.as_str() {
            "logprobs" if field.is_array() => *field = Value::Array(Vec::new()),
            "logprobs" => *field = Value::Null,
            _ => drop_tokens(field),
        }),
        _ => {}
    }
}

/// Moves the offsets of a text's citations to where their words stand once it is restored and redacted.
pub(super) fn move_citations(value: &mut Value, written: &str, shown: &str) {
    let is_point = content::kind(value).starts_with("file_");
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| move_citations(item, written, shown)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| {
            let is_offset = matches!(key.as_str(), "start_index" | "end_index" | "start" | "end");
            match field.as_u64().filter(|_| is_offset || is_point && key == "index") {
                Some(offset) => *field = moved(offset as usize, written, shown).into(),
                None => move_citations(field, written, shown),
            }
        }),
        _ => {}
    }
}

/// Offsets count characters.
fn moved(offset: usize, written: &str, shown: &str) -> usize {
    let at = written.char_indices().nth(offset).map_or(written.len(), |(index, _)| index);
    if shown.starts_with(&written[..at]) {
        return offset;
    }
    let found = |start: usize, end: usize| {
        let anchor = written.get(start..end).filter(|anchor| !anchor.is_empty())?;
        let earlier = written[..start].matches(anchor).count();
        shown.match_indices(anchor).nth(earlier).map(|(index, _)| index + at - start)
    };
    let near = |size: usize| {
        let (start, end) =
            (written.floor_char_boundary(at.saturating_sub(size)), written.ceil_char_boundary(at + size));
        found(start, at).or_else(|| found(at, end))
    };
    let index = ANCHORS.into_iter().find_map(near).unwrap_or_else(|| shown.floor_char_boundary(at));
    shown[..index].chars().count()
}
