//! The messages of a history on their way to the model, each edited in its place.

use serde_json::Value;

use super::Author;
use super::signed::Detour;
use super::state::Conversation;
use crate::Result;
use crate::authorize::{Decision, Tool};
use crate::host::Host;
use crate::limits::admit_value;
use crate::redact::vault::Origin;
use crate::runtime::content::{self, Field, replace};
use crate::text::parse_json;

/// Where the content of a message comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Said(Author),
    /// A tool's result that has not passed the guard. With `call`, it is seen for the first time.
    Returned {
        tool: Option<&'a Tool>,
        call: Option<&'a Decision>,
        failed: bool,
    },
}

/// What reading a message has shown.
#[derive(Default)]
pub struct Recalled {
    pub has_changed: bool,
    pub detour: Detour,
}

impl Conversation {
    /// Redacts a message, its content or a block, with the same result however often it is seen. With `may_sign`, the
    /// answer may be signed reasoning, after which each text must stay as it is sent now.
    pub fn read(&mut self, content: &mut Value, source: Source, may_sign: bool) -> Result<Recalled> {
        admit_value(content)?;
        if matches!(source, Source::Said(Author::User)) {
            content::typed(content).try_for_each(|text| self.overhear(text))?;
        }
        let mut detour = Detour::default();
        let has_changed = content::visit(content, &mut |field| match field {
            Field::Signed(block) => self.read_signed(block, &mut detour),
            Field::Body(value) => self.read_field(None, value, source, may_sign),
            Field::Labelled(label, value) => self.read_field(Some(label), value, source, may_sign),
            Field::Arguments(text) => {
                let parsed = parse_json(text.as_str().unwrap_or_default()).ok().filter(|value| !value.is_string());
                let Some(mut args) = parsed else { return self.read_field(None, text, source, may_sign) };
                Ok(self.read_field(None, &mut args, source, may_sign)? && replace(text, args.to_string().into()))
            }
        })?;
        Ok(Recalled { has_changed, detour })
    }

    fn read_field(&mut self, label: Option<&str>, value: &mut Value, source: Source, may_sign: bool) -> Result<bool> {
        let mut trimmed = None;
        if let (Source::Returned { tool: Some(tool), call, failed: false }, None) = (source, label) {
            call.map(|call| self.learn(tool, call.args()?, value)).transpose()?;
            trimmed = tool.fields.as_ref().map(|fields| fields.trim(value));
        }
        let label = label.unwrap_or_default();
        let key = may_sign.then(|| self.pin_key(source, label, value));
        if let Some(sent) = key.as_ref().and_then(|key| self.pinned(key)) {
            return Ok(sent.is_some_and(|sent| replace(value, sent)));
        }
        let given = trimmed.as_ref().unwrap_or(value);
        let seen = match source {
            Source::Said(author) => self.hide_said(label, given, author)?,
            Source::Returned { call, .. } => {
                self.hide_result(call.and_then(|call| call.ticket.as_deref()), label, given)?
            }
        };
        let has_changed = replace(value, seen);
        key.into_iter().for_each(|key| self.note_sent(key, has_changed.then_some(value)));
        Ok(has_changed)
    }

    /// As `observe`, for a result that is a text or a list of content blocks.
    pub fn observe_content(
        &mut self,
        decision: &Decision,
        content: &mut Value,
        (failed, may_sign): (bool, bool),
        host: &dyn Host,
    ) -> Result<bool> {
        let loaded = self.engines.loaded.clone();
        let tool = self.end_call(&loaded, decision)?;
        let source = Source::Returned { tool: Some(&tool), call: Some(decision), failed };
        let has_changed = self.read(content, source, may_sign)?.has_changed;
        self.record_result(decision, content, failed, host).map(|()| has_changed)
    }

    /// A result in a history without its unlisted fields, if it has any: the program may have supplied it itself. Plain
    /// text stays, since it may be a denial.
    pub fn trim(&self, tool: &str, result: &Value) -> Option<Value> {
        let tool = self.engines.loaded.policy.catalogue.resolve(tool)?;
        let (fields, parsed) = (tool.fields.as_ref()?, result.as_str().and_then(|text| parse_json(text).ok()));
        let data = Some(parsed.as_ref().unwrap_or(result)).filter(|data| data.is_object() || data.is_array())?;
        (fields.trim(data) != *data).then(|| fields.trim(result))
    }

    pub(super) fn hide_said(&mut self, label: &str, value: &Value, author: Author) -> Result<Value> {
        if author == Author::Other && self.vault.has_lost_number {
            self.hide_long_numbers(value)?;
        }
        self.hide_value(if author == Author::Other { Origin::Model } else { Origin::User }, label, value)
    }
}
