//! The order of steps before a tool runs: resolve it, restore placeholders, judge its text, evaluate the policy.

use std::borrow::Cow;
use std::fmt::Write;

use serde_json::Value;

use super::engines::Engines;
use super::inspector::Inspector;
use crate::authorize::{Call, Decision, Effect, Effects, Evaluation, History, Outcome, Policy, Usage};
use crate::host::Host;
use crate::limits::admit_value;
use crate::redact::vault::{Entry, Vault};
use crate::text::fold::{self, Class};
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
        let mut effects = tool.as_ref().map_or(Effects::default(), |tool| {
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
                let mut inspector = Inspector::new(self, vault, history.map(|history| &history.trust), tool, effects);
                match inspector.arguments(request.args) {
                    Err(denial) => *denial,
                    Ok(restored) => {
                        (args, notes) = (restored.map_or(args, Cow::Owned), inspector.notes);
                        let call = Call { tool, effects, args: &args, facts: request.facts, history, host };
                        let Evaluation { decision, effects: all, usage: taken } = self.loaded.policy.evaluate(&call)?;
                        (effects, usage) = (all, history.map(|_| taken));
                        decision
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
