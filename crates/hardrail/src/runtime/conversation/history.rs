//! Text on its way to the model, and back to the program.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::state::{Change, Conversation};
use crate::authorize::spec::Afterwards;
use crate::limits::{admit_text, admit_value};
use crate::redact::vault::{Entry, Hider, Origin, contexts};
use crate::redact::{Key, Redactor, Span};
use crate::runtime::exit::{Destination, Exit, Memory};
use crate::runtime::voice::Voice;
use crate::{Error, ErrorCode, Result};

/// Who wrote a part of a conversation.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Author {
    // Their words vouch for destinations.
    User,
    // The user or a tool: the framework does not say.
    Unknown,
    // The model, the application or a guarded tool, in whose text the session's placeholders may already stand.
    Other,
}

impl Conversation {
    /// Takes what the session was opened with.
    pub fn open(&mut self, prompt: Option<&str>, routine: Option<&String>) -> Result<()> {
        match (&self.history.routine, routine) {
            (Some(known), Some(wanted)) if known != wanted => {
                return Err(Error::new(ErrorCode::InvalidState, "this session belongs to another routine"));
            }
            (None, Some(wanted)) => self.change(Change::Routine(wanted.clone()))?,
            _ => {}
        }
        prompt.map_or(Ok(()), |prompt| self.hear(prompt))
    }

    pub fn add_notes(&mut self, notes: impl IntoIterator<Item = Entry>) {
        notes.into_iter().for_each(|note| self.vault.add(note));
    }

    /// Takes in what replies and streams have left, which stays until a store has it.
    pub fn copy_notes(&mut self) {
        let notes = self.local.lock().notes.clone();
        self.add_notes(notes);
    }

    pub fn drop_stored_notes(&self) {
        self.local.lock().notes.retain(|note| self.vault.lacks(note));
    }

    pub fn voice(&self) -> Voice {
        let session = Some((self.log_name(), self.local.clone()));
        Voice { engines: self.engines.clone(), vault: self.vault.clone(), session }
    }

    /// Takes words of the user, which vouch for destinations.
    pub fn hear(&mut self, text: &str) -> Result<()> {
        admit_text(text)?;
        let may_vouch = self.engines.loaded.spec.untrusted.afterwards == Afterwards::AskUnlessVouched;
        let words = may_vouch.then(|| self.history.trust.unheard(text)).flatten();
        words.map_or(Ok(()), |words| self.change(Change::Typed(words)))
    }

    /// The same for a user's message in a history. While a tool runs, that is what a model has written to a sub-agent.
    pub fn overhear(&mut self, text: &str) -> Result<()> {
        if self.local.lock().has_running_call() { Ok(()) } else { self.hear(text) }
    }

    pub fn mark_untrusted(&mut self) -> Result<()> {
        if self.history.has_read_untrusted { Ok(()) } else { self.change(Change::ReadUntrusted) }
    }

    pub fn hide(&mut self, kind: &str, values: &[String]) -> Result<()> {
        if kind == "secret" {
            return Err(Error::input("a session keeps no secret")
                .with_help("name its variable under redaction.secrets_from_env"));
        }
        let kind: Arc<str> = kind.into();
        let values = values.iter().map(|value| Arc::<str>::from(value.as_str()));
        let new: Vec<_> = values.filter(|value| !self.named.contains(&(kind.clone(), value.clone()))).collect();
        if new.is_empty() && self.engines.redactor.kind_named(&kind).is_some() {
            return Ok(());
        }
        self.change(Change::Named(kind, new)).map_err(|error| Error::input(error.message.clone()))
    }

    /// Everything that the model reads of a session passes here.
    pub(super) fn hiding<T>(&mut self, origin: Origin, work: impl FnOnce(&Redactor, &mut Hider) -> T) -> Result<T> {
        let mut hider = Hider::new(&mut self.vault, origin);
        let result = work(self.engines.redactor()?, &mut hider);
        let shown = hider.finish();
        self.local.lock().note_shown(shown);
        Ok(result)
    }

    pub fn user_message<'a>(&mut self, text: &'a str) -> Result<Cow<'a, str>> {
        self.hear(text)?;
        self.local.lock().end_all_calls();
        self.hiding(Origin::User, |redactor, hider| {
            hider.is_whole_text = true;
            redactor.redact(text, hider)
        })
    }

    pub fn redact<'a>(&mut self, text: &'a str) -> Result<Cow<'a, str>> {
        admit_text(text)?;
        self.hiding(Origin::Program, |redactor, hider| redactor.redact(text, hider))
    }

    pub fn redact_value(&mut self, value: &Value) -> Result<Value> {
        admit_value(value)?;
        self.note_model_messages(value, false);
        self.hide_value(Origin::Program, "", value)
    }

    pub(super) fn hide_value(&mut self, origin: Origin, label: &str, value: &Value) -> Result<Value> {
        self.hiding(origin, |redactor, hider| {
            hider.is_whole_text = value.is_string() && label.is_empty() && matches!(origin, Origin::Tool(_));
            redactor.redact_value(&Key::new(label), value, hider)
        })
    }

    /// In a chat history, the placeholders in the model's own messages are the session's.
    pub(super) fn note_model_messages(&mut self, value: &Value, is_models: bool) {
        match value {
            Value::String(text) if is_models => {
                self.vault.add(Entry::Contexts(contexts(&self.vault, &self.engines.redactor, text, false)));
            }
            Value::Array(items) => items.iter().for_each(|item| self.note_model_messages(item, is_models)),
            Value::Object(fields) => {
                let is_models =
                    is_models || fields.get("role").is_some_and(|role| role == "assistant" || role == "model");
                fields.values().for_each(|field| self.note_model_messages(field, is_models));
            }
            _ => {}
        }
    }

    /// The result of an untrusted tool in a history counts as a read, also where the session that made the call is lost.
    pub fn note_use(&mut self, tool: &str) -> Result<()> {
        let is_reader = self.engines.loaded.policy.catalogue.resolve(tool).is_some_and(|tool| tool.is_reader);
        if is_reader { self.mark_untrusted() } else { Ok(()) }
    }

    /// A history may outlive its session. Its replies then hold restored numbers, which no label gives away.
    pub(super) fn hide_long_numbers(&mut self, part: &Value) -> Result<()> {
        match part {
            Value::String(text) => {
                let found = LazyCell::new(|| self.engines.redactor.find(text.as_bytes()));
                let unfound = long_numbers(text).filter(|range| !Span::any_overlaps(&found, range));
                let numbers: Vec<_> = unfound.map(|range| text[range].to_owned()).collect();
                self.hide("number", &numbers)
            }
            Value::Array(items) => items.iter().try_for_each(|item| self.hide_long_numbers(item)),
            Value::Object(fields) => fields.values().try_for_each(|field| self.hide_long_numbers(field)),
            _ => Ok(()),
        }
    }

    pub fn restore<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let memory = Memory { redactor: &self.engines.redactor, vault: &self.vault };
        Exit::whole(Destination::Program, memory, text, &[]).restored(text)
    }

    pub fn restore_value(&self, value: &Value) -> Result<Value> {
        match value {
            Value::String(text) => Ok(self.restore(text).into()),
            Value::Array(items) => items.iter().map(|item| self.restore_value(item)).collect(),
            Value::Object(fields) => {
                let restored =
                    fields.iter().map(|(key, field)| Ok((self.restore(key).into_owned(), self.restore_value(field)?)));
                let restored: Map<_, _> = restored.collect::<Result<_>>()?;
                let is_whole = restored.len() == fields.len();
                is_whole
                    .then(|| restored.into())
                    .ok_or_else(|| Error::input("two keys of an object restore to the same text"))
            }
            _ => Ok(value.clone()),
        }
    }
}

/// Numbers of 7 to 24 digits, whole or in groups. Eight digits in groups are taken for a date.
fn long_numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && !" -.()".contains(c)).flat_map(|run| run.split(". "));
    let numbers = runs.map(|run| run.trim_matches(|c: char| !c.is_ascii_digit())).filter(|number| {
        let digits = number.bytes().filter(u8::is_ascii_digit).count();
        (7..=24).contains(&digits) && (digits != 8 || number.len() == 8) && number.len() <= 2 * digits
    });
    numbers.map(|number| {
        let start = number.as_ptr().addr() - text.as_ptr().addr();
        start..start + number.len()
    })
}
