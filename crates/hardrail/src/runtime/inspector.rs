//! Reads the strings of a call: restores placeholders, refuses secrets, and judges the words that go to people.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::engines::Engines;
use super::exit::{Destination, Exit, Memory, Refusal};
use crate::authorize::{Decision, Effect, Effects, Piece, Tool, Trust, each_piece, embedded};
use crate::redact::Key;
use crate::redact::vault::{Entry, Vault};
use crate::text::links::Medium;
use crate::text::{among, identifier_words};

/// Walks the strings of a call's arguments, or of a request that is no call.
pub(super) struct Inspector<'a, 'v> {
    engines: &'a Engines,
    vault: &'a Vault,
    trust: Option<&'a Trust>,
    tool: &'a Tool,
    effects: Effects,
    keys: Vec<&'v str>,
    judges_words: bool,
    /// What the vault must note if the arguments go out.
    pub notes: Vec<Entry>,
}

/// The restored form of something, if it differs; or the denial.
type Inspected<T> = Result<Option<T>, Box<Decision>>;

impl<'a, 'v> Inspector<'a, 'v> {
    pub fn new(
        engines: &'a Engines,
        vault: &'a Vault,
        trust: Option<&'a Trust>,
        tool: &'a Tool,
        effects: Effects,
    ) -> Self {
        Self { engines, vault, trust, tool, effects, keys: Vec::new(), judges_words: true, notes: Vec::new() }
    }

    pub fn ignoring_words(self) -> Self {
        Self { judges_words: false, ..self }
    }

    pub fn arguments(&mut self, args: &'v Value) -> Inspected<Value> {
        let restored = self.inspect(args, &Key::default())?;
        if self.judges_words && self.tool.lacks_text(args) {
            // The text is not where the policy says, so any other string may be what people will read.
            let mut others = String::new();
            each_piece(args, &|keys| self.tool.declares(keys) || self.tool.is_plain(keys), &mut |piece| {
                others.extend(piece.is_string.then_some([piece.text, "\n\n"]).into_iter().flatten());
            });
            self.judge_wording(&others, &others, &Exit::new(Destination::Program, self.vault), true)?;
        }
        Ok(restored)
    }

    /// `label` is the name under which the value stands.
    fn inspect(&mut self, value: &'v Value, label: &Key) -> Inspected<Value> {
        let mut changed: Option<Value> = None;
        match value {
            Value::String(text) => {
                let restored = self.string(text, false)?;
                self.refuse_labelled_secret(label, text)?;
                if text.trim_start().starts_with(['[', '{']) {
                    self.inspect_embedded(value)?;
                }
                return Ok(restored.map(Value::String));
            }
            Value::Number(number) if label.may_mark_secret() => {
                self.refuse_labelled_secret(label, &number.to_string())?
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    // As in `["X-Api-Key", "..."]`, but not in a list of the names of fields.
                    if let Some([Value::String(name), Value::String(value)]) = item.as_array().map(Vec::as_slice)
                        && (Key::of_header_pair(item).is_some()
                            || value.contains(char::is_numeric) && !Key::new(value).may_mark_secret())
                    {
                        self.refuse_labelled_secret(&Key::new(name), value)?;
                    }
                    if let Some(restored) = self.inspect(item, label)? {
                        changed.get_or_insert_with(|| value.clone())[index] = restored;
                    }
                }
            }
            Value::Object(fields) => {
                let mut rebuilt: Option<Map<String, Value>> = None;
                for (index, (key, field)) in fields.iter().enumerate() {
                    self.keys.push(key);
                    let is_name =
                        key.len() <= 16 && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                    let (new_key, restored) = (
                        if is_name { None } else { self.string(key, true)? },
                        self.inspect(field, &label.of_field(key, fields))?,
                    );
                    self.keys.pop();
                    if rebuilt.is_some() || new_key.is_some() || restored.is_some() {
                        let earlier =
                            || fields.iter().take(index).map(|(key, field)| (key.clone(), field.clone())).collect();
                        let (key, field) =
                            (new_key.unwrap_or_else(|| key.clone()), restored.unwrap_or_else(|| field.clone()));
                        // Two spellings of one key would lose a field.
                        if rebuilt.get_or_insert_with(earlier).insert(key, field).is_some() {
                            return Err(refused(Refusal::Mangled));
                        }
                    }
                }
                changed = rebuilt.map(Value::Object);
            }
            _ => {}
        }
        Ok(changed)
    }

    /// JSON inside a string hides its words and its labels behind escapes.
    fn inspect_embedded(&self, string: &Value) -> Result<(), Box<Decision>> {
        let exit = Exit::new(Destination::Program, self.vault);
        let inspect = |piece: Piece| {
            if piece.is_string && embedded(piece.text).is_some() {
                let reason = "An argument holds JSON inside strings, more deeply than can be read.";
                return Err(Decision::deny("too_deep", reason, "Pass the values themselves.").into());
            } else if self.engines.redactor.holds_secret(piece.text) {
                return Err(secret());
            } else if let Some(key) = piece.keys.last().filter(|_| piece.is_value) {
                self.refuse_labelled_secret(&Key::new(key), piece.text)?;
            }
            match self.judges_words && piece.is_string && (self.tool.is_text(&self.keys) || self.reaches_people()) {
                true => self.judge_wording(piece.text, piece.text, &exit, false),
                false => Ok(()),
            }
        };
        let mut result = Ok(());
        each_piece(string, &|_| false, &mut |piece| {
            if result.is_ok() {
                result = inspect(piece);
            }
        });
        result
    }

    fn reaches_people(&self) -> bool {
        self.effects.has(Effect::Send) || self.effects.has(Effect::Publish)
    }

    /// A password that the user typed for this very call is no secret from the model.
    fn refuse_labelled_secret(&self, label: &Key, text: &str) -> Result<(), Box<Decision>> {
        let is_secret = self.engines.redactor.is_labelled_secret(label, text)
            && !self.tool.is_plain(&self.keys)
            && !self.trust.is_some_and(|trust| trust.was_typed(text));
        if is_secret { Err(secret()) } else { Ok(()) }
    }

    /// Restores placeholders where that is safe, refuses secrets, and judges the words that go to people.
    fn string(&mut self, text: &str, is_key: bool) -> Inspected<String> {
        let memory = Memory { redactor: &self.engines.redactor, vault: self.vault };
        let is_text = !is_key && (self.tool.is_text(&self.keys) || self.may_be_text(text));
        let is_message = is_text || self.reaches_people();
        let mut exit = Exit::argument(self.destination(text, is_message), memory, text, is_key);
        if let Some(refusal) = exit.refusal {
            return Err(refused(refusal));
        }
        let restored = exit.restored(text);
        if memory.redactor.holds_secret(&restored) {
            return Err(secret());
        }
        let is_field_name = is_key && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
        if is_message && !is_field_name && self.judges_words {
            self.judge_wording(text, &restored, &exit, is_text)?;
        }
        self.notes.append(&mut exit.notes);
        Ok(if let Cow::Owned(restored) = restored { Some(restored) } else { None })
    }

    /// Beside the declared text, only a page of HTML may be shown in its place.
    fn may_be_text(&self, text: &str) -> bool {
        let has_tag = || ["</", "/>", "<br", "<p>"].iter().any(|mark| text.contains(mark));
        !self.tool.text.is_empty()
            && (has_tag()
                || !text.is_empty() && self.keys.last().is_some_and(|key| key.to_ascii_lowercase().contains("html")))
            && !self.tool.declares(&self.keys)
            && !self.tool.is_plain(&self.keys)
    }

    fn destination(&self, text: &str, is_message: bool) -> Destination {
        let names_address = |key: &&str| {
            identifier_words(key)
                .last()
                .is_some_and(|word| among(word, "url urls uri link links href src endpoint webhook"))
        };
        match () {
            () if self.tool.restore.iter().any(|path| path.covers(&self.keys)) => Destination::Trusted,
            () if self.effects.has(Effect::Fetch) || self.effects.has(Effect::Publish) => Destination::Public,
            () if !self.vault.is_empty()
                && text.contains([':', '/'])
                && self.keys.last().is_some_and(names_address) =>
            {
                Destination::Tool(Medium::Address)
            }
            () => Destination::Tool(if is_message { Medium::Page } else { Medium::Data }),
        }
    }

    /// Any violation counts in a `text` argument. Elsewhere only a forbidden phrase does: a subject needs no notice.
    fn judge_wording(&self, written: &str, restored: &str, exit: &Exit, is_text: bool) -> Result<(), Box<Decision>> {
        let mut matcher = self.engines.loaded.checker.search(restored);
        matcher.hits.retain(|hit| is_text || !hit.is_trigger);
        if matcher.hits.is_empty() && !is_text {
            return Ok(());
        }
        let verdict = self.engines.verdict_on(written, exit, self.vault, &mut matcher);
        let Some(violation) = verdict.violations.iter().find(|violation| is_text || violation.end > 0) else {
            return Ok(());
        };
        let reason = format!("An argument breaks a compliance rule. {}", violation.message);
        Err(Decision::deny(violation.rule.clone(), reason, verdict.instruction.clone().unwrap_or_default()).into())
    }
}

fn secret() -> Box<Decision> {
    let instead = "Leave it out: the tool reads its own keys from its environment.";
    Decision::deny("secret", "An argument holds a secret.", instead).into()
}

pub(super) fn refused(refusal: Refusal) -> Box<Decision> {
    let (reason, instead) = refusal.words();
    Decision::deny("placeholder", reason, instead).into()
}
