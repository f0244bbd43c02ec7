//! What adapters need beyond single calls: a framework sends the whole history each time, and pauses by itself.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::Session;
use super::calls::replayed;
use crate::limits::admit_value;
use crate::redact::Key;
use crate::{Decision, Error, ErrorCode, Host, Outcome, Request, Result};

/// Who wrote a part of a conversation.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    /// Their words vouch for destinations.
    User,
    /// The model, a tool or the application, in whose text the session's placeholders may already stand.
    Other,
}

impl Session {
    /// Redacts a part of the history, with the same result however often it is seen. If it is the result of an untrusted
    /// `tool`, that counts as a read, also where the session that made the call is lost.
    pub fn recall(&mut self, part: &Value, author: Author, tool: Option<&str>, host: &dyn Host) -> Result<Value> {
        admit_value(part)?;
        let is_untrusted =
            tool.and_then(|tool| self.guard.loaded.policy.catalogue.resolve(tool)).is_some_and(|tool| tool.is_reader);
        self.change(host, |session| {
            part.as_str().filter(|_| author == Author::User).map(|text| session.hear(text)).transpose()?;
            session.state.history.has_read_untrusted |= is_untrusted;
            let (redactor, vault) = (session.guard.redactor()?, Arc::make_mut(&mut session.state.vault));
            vault.is_recalling = author == Author::Other;
            let redacted = redactor.redact_value(&Key::default(), part, Some(vault));
            vault.is_recalling = false;
            Ok(redacted)
        })
    }

    /// Decides a call and, if it asks, notes that the framework will put exactly this call to a person.
    pub fn pause(&mut self, request: Request, call_id: &str, host: &dyn Host) -> Result<Decision> {
        let (decision, key) = self.decide_once(request, call_id, host)?;
        if decision.outcome == Outcome::Ask {
            self.change(host, |session| Ok(session.state.paused.insert(key.clone())))?;
        }
        Ok(decision)
    }

    /// Commits a call that the framework reports as approved. That holds only for a call noted by `pause`, and once.
    pub fn resume(&mut self, request: Request, call_id: &str, by: &str, host: &dyn Host) -> Result<Decision> {
        let (decision, key) = self.decide_once(request, call_id, host)?;
        if decision.outcome == Outcome::Ask && self.change(host, |session| Ok(session.state.paused.remove(&key)))? {
            self.approve(&decision, by, host)?;
        }
        self.commit(request, Some(&key), host)
    }

    /// Some models give every call the same id, so the key of a call also covers its tool and arguments.
    fn decide_once(&mut self, request: Request, call_id: &str, host: &dyn Host) -> Result<(Decision, String)> {
        let decision = self.authorize(request, host)?;
        let key = self.state.binding(call_id, request.tool, request.args);
        Ok((if self.state.call_ids.contains(&key) { replayed() } else { decision }, key))
    }

    /// Whether the model may now be offered a tool that its provider runs, where no call can be stopped.
    pub fn admit_hosted(&mut self, tool: &str, host: &dyn Host) -> Result<bool> {
        if !self.guard.offers(tool) {
            let error = Error::new(
                ErrorCode::NotAllowed,
                format!("the tool {tool} runs outside the guard, and the policy does not allow it"),
            );
            return Err(error.with_help("remove it, or list it under `tools` and give its effect under `describe`"));
        }
        let is_allowed = self.authorize(Request::new(tool, &Value::Null), host)?.outcome == Outcome::Allow;
        self.recall(&Value::Null, Author::Other, is_allowed.then_some(tool), host)?;
        Ok(is_allowed)
    }

    /// Whether text beside the reply, such as reasoning, holds neither a forbidden phrase nor a secret.
    pub fn may_show(&self, text: &str) -> Result<bool> {
        let is_clean = self.guard.check(text)?.violations.iter().all(|violation| violation.notice.is_some());
        Ok(is_clean && !self.guard.redactor()?.holds_secret(text))
    }
}
