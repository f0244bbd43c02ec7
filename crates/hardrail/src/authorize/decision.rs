//! The answer to a tool call.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, ErrorCode, Result};

/// From most to least permissive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Allow,
    Ask,
    Deny,
}

impl Outcome {
    /// As policies and logs write it.
    pub fn name(self) -> &'static str {
        ["allow", "ask", "deny"][self as usize]
    }
}

/// Whether a call may run, and why.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Decision {
    /// Whether the call may run, waits for a person, or is denied.
    pub outcome: Outcome,
    /// The part of the policy that decided, such as `deny_list` or `gate.send`.
    pub rule: Cow<'static, str>,
    /// In plain words. It quotes no argument, so the model may read it.
    pub reason: Cow<'static, str>,
    /// What the agent should do, unless the call is allowed.
    pub instead: Option<Cow<'static, str>>,
    /// As `group.tool`, if the policy knows it.
    pub tool: Option<String>,
    /// The call with its real values, for the person who approves it. Set for an ask and for a routine's proposal.
    pub preview: Option<String>,
    /// In a session, names this exact call to `approve` and `reject`.
    pub ticket: Option<String>,
    /// The arguments with placeholders restored, if a session allowed the call.
    #[serde(skip)]
    pub(crate) allowed_args: Option<Value>,
}

impl Decision {
    pub(crate) fn new(
        outcome: Outcome,
        rule: impl Into<Cow<'static, str>>,
        reason: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self {
            outcome,
            rule: rule.into(),
            reason: reason.into(),
            instead: None,
            tool: None,
            preview: None,
            ticket: None,
            allowed_args: None,
        }
    }

    pub(crate) fn deny(
        rule: impl Into<Cow<'static, str>>,
        reason: impl Into<Cow<'static, str>>,
        instead: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self { instead: Some(instead.into()), ..Self::new(Outcome::Deny, rule, reason) }
    }

    pub(crate) fn ask(
        rule: impl Into<Cow<'static, str>>,
        reason: impl Into<Cow<'static, str>>,
        instead: &'static str,
    ) -> Self {
        Self { outcome: Outcome::Ask, ..Self::deny(rule, reason, instead) }
    }

    /// For a binding, which keeps the arguments of an allowed call itself.
    #[doc(hidden)]
    pub fn take_args(&mut self) -> Value {
        self.allowed_args.take().unwrap_or_default()
    }

    #[doc(hidden)]
    pub fn allowed(tool: Option<String>, ticket: Option<String>, args: Value) -> Self {
        Self { tool, ticket, allowed_args: Some(args), ..Self::new(Outcome::Allow, "", "") }
    }

    /// The arguments to run the tool with. An error unless a session allowed the call.
    pub fn args(&self) -> Result<&Value> {
        self.allowed_args
            .as_ref()
            .filter(|_| self.outcome == Outcome::Allow)
            .ok_or_else(|| Error::new(ErrorCode::NotAllowed, self.explanation()))
    }

    /// The reason and what to do instead, for the model to read in place of a result.
    pub fn explanation(&self) -> String {
        self.instead.as_ref().map_or_else(|| self.reason.to_string(), |instead| format!("{} {instead}", self.reason))
    }
}

/// Leaves out the fields that hold real values.
impl std::fmt::Debug for Decision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Decision")
            .field("outcome", &self.outcome)
            .field("rule", &self.rule)
            .field("reason", &self.reason)
            .finish_non_exhaustive()
    }
}
