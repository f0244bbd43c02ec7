//! The order of steps before a tool runs: resolve it, restore placeholders, judge its text, evaluate the policy.

use std::borrow::Cow;
use std::fmt::Write;

use serde_json::Value;

use crate::authorize::destinations::is_link;
use crate::authorize::{Call, Effects, History, Policy, Tool, Usage};
use crate::limits::admit_value;
use crate::redact::{Mention, Redactor, Vault};
use crate::text::fold::{self, Class};
use crate::{Decision, Effect, Error, Guard, Host, Outcome, Result};

/// A tool call as the model asked for it, and what the host knows about it.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub tool: &'a str,
    pub args: &'a Value,
    pub facts: &'a Value,
    /// An effect that the host believes the tool has. It counts only if it is worse than the policy's.
    pub hint: Option<Effect>,
}

impl<'a> Request<'a> {
    pub fn new(tool: &'a str, args: &'a Value) -> Self {
        Self { tool, args, facts: &Value::Null, hint: None }
    }

    pub fn with_facts(self, facts: &'a Value) -> Self {
        Self { facts, ..self }
    }
}

/// What a policy says of a whole group of tools.
#[derive(Clone, Copy)]
pub struct GroupRules {
    pub has_paths: bool,
    pub has_readers: bool,
}

/// A decision, with what a session needs in order to act on it.
pub(crate) struct Assessment<'a> {
    pub decision: Decision,
    pub args: Cow<'a, Value>,
    pub effects: Effects,
    pub usage: Option<Usage>,
    pub is_reader: bool,
}

/// What a session adds to a decision.
#[derive(Clone, Copy)]
pub(crate) struct Memory<'a> {
    pub redactor: &'a Redactor,
    pub vault: &'a Vault,
    pub history: Option<&'a History>,
}

impl Guard {
    /// Decides a call with no history: it assumes that an untrusted reader has run, and cannot keep a budget.
    pub fn authorize(&self, request: Request, host: &dyn Host) -> Result<Decision> {
        Ok(self
            .assess(request, Memory { redactor: self.redactor()?, vault: &Vault::default(), history: None }, host)?
            .decision)
    }

    /// Whether any call of this tool could be allowed or approved.
    pub fn offers(&self, tool: &str) -> bool {
        self.loaded.policy.catalogue.resolve(tool).is_some_and(|tool| tool.is_admitted())
    }

    /// Whether any list of the policy has this tool.
    pub fn lists(&self, tool: &str) -> bool {
        self.loaded.policy.catalogue.lists(tool)
    }

    pub fn group_rules(&self, name: &str) -> Result<GroupRules> {
        let groups = &self.loaded.spec.tools;
        let (_, group) = groups.iter().find(|(known, _)| known.as_str() == name).ok_or_else(|| {
            Error::input(format!("the policy has no group `{name}` under `tools`"))
                .suggest(name, groups.keys().map(|known| known.as_str()))
        })?;
        let is_its_reader = |tool: &Tool| tool.is_reader && tool.name.split('.').next() == Some(name);
        Ok(GroupRules {
            has_paths: group.has_paths(),
            has_readers: self.loaded.policy.catalogue.tools.iter().any(is_its_reader),
        })
    }

    pub(crate) fn assess<'a>(&self, request: Request<'a>, memory: Memory, host: &dyn Host) -> Result<Assessment<'a>> {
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
        let (mut args, mut usage) = (Cow::Borrowed(request.args), None);
        let mut decision = match (Policy::refusal(tool.as_deref()), tool.as_deref()) {
            (None, Some(tool)) => {
                let mut inspector = Inspector { guard: self, memory, tool, effects, keys: Vec::new() };
                match inspector.inspect(request.args) {
                    Err(denial) => *denial,
                    Ok(restored) => {
                        args = restored.map_or(args, Cow::Owned);
                        let call =
                            Call { tool, effects, args: &args, facts: request.facts, history: memory.history, host };
                        usage = memory.history.map(|_| call.usage());
                        self.loaded.policy.evaluate(&call)?
                    }
                }
            }
            (refusal, _) => refusal.ok_or_else(|| Error::input("the tool is unknown"))?,
        };
        decision.tool = tool.as_ref().map(|tool| tool.name.clone());
        if decision.outcome == Outcome::Ask || decision.rule == "routine" {
            decision.preview = decision.tool.as_ref().map(|tool| preview(tool, &args));
        }
        Ok(Assessment { decision, args, effects, usage, is_reader: tool.is_some_and(|tool| tool.is_reader) })
    }
}

/// Nothing in the call is left out or invisible, so that the approver sees all of what they approve.
fn preview(tool: &str, args: &Value) -> String {
    let json = serde_json::to_string(args).unwrap_or_default();
    let mut preview = [tool, " "].concat();
    if json.is_ascii() {
        return preview + &json;
    }
    for c in json.chars() {
        if !c.is_ascii() && fold::classify(c) == Class::Invisible {
            // Writing to a string cannot fail.
            let _ = write!(preview, "\\u{{{:x}}}", u32::from(c));
        } else {
            preview.push(c);
        }
    }
    preview
}

/// Walks the strings of a call's arguments.
struct Inspector<'a, 'v> {
    guard: &'a Guard,
    memory: Memory<'a>,
    tool: &'a Tool,
    effects: Effects,
    keys: Vec<&'v str>,
}

/// The restored form of something, if it differs; or the denial.
type Inspected<T> = Result<Option<T>, Box<Decision>>;

impl<'v> Inspector<'_, 'v> {
    fn inspect(&mut self, value: &'v Value) -> Inspected<Value> {
        let mut changed: Option<Value> = None;
        match value {
            Value::String(text) => return Ok(self.string(text)?.map(Value::String)),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    if let Some(restored) = self.inspect(item)? {
                        changed.get_or_insert_with(|| value.clone())[index] = restored;
                    }
                }
            }
            Value::Object(fields) => {
                for (key, field) in fields {
                    self.keys.push(key);
                    let (restored_key, restored) = (
                        if key.len() > 16 || key.contains('[') { self.hidden_values(key)? } else { None },
                        self.inspect(field)?,
                    );
                    self.keys.pop();
                    if let Some(restored) = restored {
                        changed.get_or_insert_with(|| value.clone())[key] = restored;
                    }
                    if let Some((new_key, Value::Object(fields))) =
                        restored_key.map(|new_key| (new_key, changed.get_or_insert_with(|| value.clone())))
                    {
                        let field = fields.remove(key).unwrap_or_default();
                        fields.insert(new_key, field);
                    }
                }
            }
            _ => {}
        }
        Ok(changed)
    }

    fn string(&self, text: &str) -> Inspected<String> {
        let restored = self.hidden_values(text)?;
        let is_text = self.tool.text.iter().any(|path| path.covers(&self.keys));
        if is_text || self.effects.has(Effect::Send) || self.effects.has(Effect::Publish) {
            let text = restored.as_deref().unwrap_or(text);
            if let Some(denial) = self.guard.wording_denial(text, is_text) {
                return Err(denial.into());
            }
        }
        Ok(restored)
    }

    /// Restores placeholders where that is safe, and refuses secrets.
    fn hidden_values(&self, text: &str) -> Inspected<String> {
        let Memory { redactor, vault, .. } = self.memory;
        let is_listed = || self.tool.restore.iter().any(|path| path.covers(&self.keys));
        let goes_public = self.effects.has(Effect::Fetch) || self.effects.has(Effect::Publish);
        for mention in vault.mentions(redactor, text) {
            let (reason, instead) = match mention.value {
                None => (
                    "The arguments hold a placeholder that this session does not know.",
                    "Use only placeholders that you were given.",
                ),
                Some(_) if (goes_public || in_link(text, &mention)) && !is_listed() => (
                    "A placeholder inside a link, a fetch or a publish would leak the personal value behind it.",
                    "Leave the placeholder out.",
                ),
                Some(_) => continue,
            };
            return Err(Decision::deny("placeholder", reason, instead).into());
        }
        let restored = vault.restore(redactor, text, |_| true);
        if redactor.holds_secret(&restored) {
            return Err(Decision::deny(
                "secret",
                "An argument holds a secret.",
                "Leave it out: the tool reads its own keys from its environment.",
            )
            .into());
        }
        Ok(if let Cow::Owned(restored) = restored { Some(restored) } else { None })
    }
}

fn in_link(text: &str, mention: &Mention) -> bool {
    const REACH: usize = 2048;
    let before = &text[text.floor_char_boundary(mention.range.start.saturating_sub(REACH))..mention.range.start];
    let after = &text[mention.range.end..text.floor_char_boundary(mention.range.end + 256)];
    let (head, tail) = (
        before.rsplit(char::is_whitespace).next().unwrap_or_default(),
        after.split(char::is_whitespace).next().unwrap_or_default(),
    );
    let mut tracker = crate::runtime::outgoing::LinkTracker::default();
    tracker.feed(before);
    tracker.is_inside()
        || head.len() + 4 > REACH
        || is_link(&format!("{head}x{}", tail.trim_end_matches(['.', ',', ')', '!', '?'])))
}

impl Guard {
    /// Any violation counts in a `text` argument. Elsewhere only a forbidden phrase does: a subject needs no notice.
    fn wording_denial(&self, text: &str, is_text: bool) -> Option<Decision> {
        let checker = &self.loaded.checker;
        let mut scan = checker.search(text);
        scan.hits.retain(|hit| is_text || !hit.is_trigger);
        if scan.hits.is_empty() && !is_text {
            return None;
        }
        let verdict = checker.verdict(self.rule_on(text, &mut scan));
        let violation = verdict.violations.iter().find(|violation| is_text || violation.end > 0)?;
        Some(Decision::deny(
            violation.rule.clone(),
            format!("An argument breaks a compliance rule. {}", violation.message),
            verdict.instruction.clone().unwrap_or_default(),
        ))
    }
}
