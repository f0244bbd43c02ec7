//! The order of steps before a tool runs: resolve it, restore placeholders, judge its text, evaluate the policy.

use std::borrow::Cow;
use std::fmt::Write;

use serde_json::{Map, Value};

use super::engines::Engines;
use super::exit::{Destination, Exit, Memory, Refusal};
use crate::authorize::{Call, Decision, Effect, Effects, History, Outcome, Policy, Tool, Usage};
use crate::host::Host;
use crate::limits::admit_value;
use crate::redact::vault::{Entry, Vault};
use crate::text::fold::{self, Class};
use crate::text::links::Medium;
use crate::text::{among, identifier_words};
use crate::{Error, Result};

/// A tool call as the model asked for it, and what the host knows about it.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// As `group.tool`, `mcp__group__tool`, or a bare name that one group lists.
    pub tool: &'a str,
    /// An object, in which placeholders may stand.
    pub args: &'a Value,
    /// What the host knows, for the policy's conditions.
    pub facts: &'a Value,
    /// An effect that the host believes the tool has. It counts only if it is worse than the policy's.
    pub hint: Option<Effect>,
}

impl<'a> Request<'a> {
    /// A call with no facts.
    pub fn new(tool: &'a str, args: &'a Value) -> Self {
        Self { tool, args, facts: &Value::Null, hint: None }
    }

    /// Adds an object of facts, by the names that the policy declares.
    pub fn with_facts(self, facts: &'a Value) -> Self {
        Self { facts, ..self }
    }
}

/// A decision, with what a session needs in order to act on it.
pub(crate) struct Assessment<'a> {
    pub decision: Decision,
    pub args: Cow<'a, Value>,
    pub effects: Effects,
    pub usage: Option<Usage>,
    /// What the vault must note if the call runs.
    pub notes: Vec<Entry>,
    pub is_reader: bool,
}

impl Engines {
    pub fn offers(&self, tool: &str) -> bool {
        self.loaded.policy.catalogue.resolve(tool).is_some_and(|tool| tool.is_admitted())
    }

    pub fn assess<'a>(
        &self,
        request: Request<'a>,
        vault: &Vault,
        history: Option<&History>,
        host: &dyn Host,
    ) -> Result<Assessment<'a>> {
        self.redactor()?;
        for (name, value) in [("arguments", request.args), ("facts", request.facts)] {
            if !value.is_object() && !value.is_null() {
                return Err(Error::input(format!("the {name} of a call must be an object")));
            }
            admit_value(value)?;
        }
        let tool = self.loaded.policy.catalogue.resolve(request.tool);
        let effects = tool.as_ref().map_or(Effects::default(), |tool| {
            tool.effects.with(
                request
                    .hint
                    .filter(|hint| tool.effects.worst().is_some_and(|worst| worst < *hint))
                    .map(Effects::of)
                    .unwrap_or_default(),
            )
        });
        let (mut args, mut usage, mut notes) = (Cow::Borrowed(request.args), None, Vec::new());
        let mut decision = match (Policy::refusal(tool.as_deref()), tool.as_deref()) {
            (None, Some(tool)) => {
                let mut inspector = Inspector::new(self, vault, tool, effects);
                match inspector.inspect(request.args) {
                    Err(denial) => *denial,
                    Ok(restored) => {
                        (args, notes) = (restored.map_or(args, Cow::Owned), inspector.notes);
                        let call = Call { tool, effects, args: &args, facts: request.facts, history, host };
                        usage = history.map(|_| call.usage());
                        self.loaded.policy.evaluate(&call)?
                    }
                }
            }
            (refusal, _) => refusal.ok_or_else(|| Error::input("the tool is unknown"))?,
        };
        if decision.outcome != Outcome::Allow {
            decision.reason = self.conceal(decision.reason, Some(vault));
            decision.instead = decision.instead.map(|instead| self.conceal(instead, Some(vault)));
        }
        decision.tool = tool.as_ref().map(|tool| tool.name.clone());
        if decision.outcome == Outcome::Ask || decision.rule == "routine" {
            decision.preview = decision.tool.as_ref().map(|tool| preview(tool, &args)).transpose()?;
        }
        Ok(Assessment { decision, args, effects, usage, notes, is_reader: tool.is_some_and(|tool| tool.is_reader) })
    }
}

/// Nothing in the call is left out or invisible, so that the approver sees all of what they approve.
fn preview(tool: &str, args: &Value) -> Result<String> {
    let json = crate::text::json(args)?;
    let mut preview = [tool, " "].concat();
    if json.is_ascii() {
        return Ok(preview + &json);
    }
    for c in json.chars() {
        if !c.is_ascii() && fold::classify(c) == Class::Invisible {
            // Writing to a string cannot fail.
            let _ = write!(preview, "\\u{{{:x}}}", u32::from(c));
        } else {
            preview.push(c);
        }
    }
    Ok(preview)
}

/// Walks the strings of a call's arguments, or of a request that is no call.
pub(super) struct Inspector<'a, 'v> {
    engines: &'a Engines,
    vault: &'a Vault,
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
    pub fn new(engines: &'a Engines, vault: &'a Vault, tool: &'a Tool, effects: Effects) -> Self {
        Self { engines, vault, tool, effects, keys: Vec::new(), judges_words: true, notes: Vec::new() }
    }

    pub fn ignoring_words(self) -> Self {
        Self { judges_words: false, ..self }
    }

    pub fn inspect(&mut self, value: &'v Value) -> Inspected<Value> {
        let mut changed: Option<Value> = None;
        match value {
            Value::String(text) => return Ok(self.string(text, false)?.map(Value::String)),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    if let Some(restored) = self.inspect(item)? {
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
                    let (new_key, restored) =
                        (if is_name { None } else { self.string(key, true)? }, self.inspect(field)?);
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

    /// Restores placeholders where that is safe, refuses secrets, and judges the words that go to people.
    fn string(&mut self, text: &str, is_key: bool) -> Inspected<String> {
        let memory = Memory { redactor: &self.engines.redactor, vault: self.vault };
        let is_text = !is_key && self.tool.text.iter().any(|path| path.covers(&self.keys));
        let is_message = is_text || self.effects.has(Effect::Send) || self.effects.has(Effect::Publish);
        let mut exit = Exit::argument(self.destination(text, is_message), memory, text, is_key);
        if let Some(refusal) = exit.refusal {
            return Err(refused(refusal));
        }
        let restored = exit.restored(text);
        if memory.redactor.holds_secret(&restored) {
            let instead = "Leave it out: the tool reads its own keys from its environment.";
            return Err(Decision::deny("secret", "An argument holds a secret.", instead).into());
        }
        let is_field_name = is_key && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
        if is_message && !is_field_name && self.judges_words {
            self.judge_wording(text, &restored, &exit, is_text)?;
        }
        self.notes.append(&mut exit.notes);
        Ok(if let Cow::Owned(restored) = restored { Some(restored) } else { None })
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

pub(super) fn refused(refusal: Refusal) -> Box<Decision> {
    let (reason, instead) = refusal.words();
    Decision::deny("placeholder", reason, instead).into()
}
