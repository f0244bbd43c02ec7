//! A tool call in a session: authorize, approve, commit, observe.

use std::sync::{Arc, MutexGuard, PoisonError};

use serde_json::{Value, json};

use super::Session;
use super::state::Answer;
use crate::config::Amount;
use crate::limits::admit_value;
use crate::redact::Key;
use crate::runtime::audit::Event;
use crate::runtime::call::{Assessment, Memory};
use crate::text::Map;
use crate::{Decision, Error, ErrorCode, Host, Outcome, Request, Result};

/// A decision, and the approval that it rests on.
struct Plan<'a> {
    assessment: Assessment<'a>,
    binding: String,
    approval: Option<Answer>,
}

impl Session {
    /// Decides a call and changes nothing.
    pub fn authorize(&mut self, request: Request, host: &dyn Host) -> Result<Decision> {
        self.refresh(host)?;
        Ok(self.plan(request, None, host)?.into_decision())
    }

    /// Decides again and, if the call is allowed, uses up its approval, its id and its share of the budgets.
    pub fn commit(&mut self, request: Request, call_id: Option<&str>, host: &dyn Host) -> Result<Decision> {
        let plan = self.recorded(
            host,
            |session| session.plan(request, call_id, host),
            Self::call_event,
            |session, plan| session.apply(plan, call_id),
        )?;
        if let (Some(approval), Some(ticket)) = (&plan.approval, &plan.assessment.decision.ticket) {
            let now = host.now()?;
            let mut used = self.used_tickets();
            if used.len().is_power_of_two() {
                used.retain(|_, expires| *expires > now);
            }
            // Two copies of one dump may race in this process.
            if used.insert(ticket.clone(), approval.expires).is_some() {
                return Ok(Decision { tool: plan.assessment.decision.tool, ..replayed() });
            }
        }
        Ok(plan.into_decision())
    }

    /// For the host to call on a person's word. Never offer it as a tool.
    pub fn approve(&mut self, decision: &Decision, by: &str, host: &dyn Host) -> Result<()> {
        self.answer(decision, true, by, host)
    }

    pub fn reject(&mut self, decision: &Decision, by: &str, host: &dyn Host) -> Result<()> {
        self.answer(decision, false, by, host)
    }

    /// Takes in the result of an allowed call, and returns what the model may read of it.
    pub fn observe(&mut self, decision: &Decision, result: &Value, host: &dyn Host) -> Result<Value> {
        self.take_in(decision, result, false, host)
    }

    /// Takes in the message with which an allowed call failed, and returns what the model may read of it.
    pub fn observe_error(&mut self, decision: &Decision, message: &str, host: &dyn Host) -> Result<String> {
        Ok(self.take_in(decision, &message.into(), true, host)?.as_str().unwrap_or_default().to_owned())
    }

    /// As `observe`, for a call that ran where no decision was kept. The tool need not be in the policy.
    pub fn observe_external(&mut self, tool: &str, args: &Value, result: &Value, host: &dyn Host) -> Result<Value> {
        let Some(tool) = self.guard.loaded.policy.catalogue.resolve(tool).map(|tool| tool.name.clone()) else {
            return self.redact_value(result, host);
        };
        let decision =
            Decision { tool: Some(tool), allowed_args: Some(args.clone()), ..Decision::new(Outcome::Allow, "", "") };
        self.observe(&decision, result, host)
    }

    /// Commits, calls and observes. A call that is not allowed, or that fails, is an error whose message the model may read.
    pub fn run(
        &mut self,
        request: Request,
        call_id: Option<&str>,
        host: &dyn Host,
        call: impl FnOnce(&Value) -> Result<Value, String>,
    ) -> Result<Value> {
        let decision = self.commit(request, call_id, host)?;
        match call(decision.args()?) {
            Ok(result) => self.observe(&decision, &result, host),
            Err(message) => Err(Error::new(ErrorCode::ToolFailed, self.observe_error(&decision, &message, host)?)),
        }
    }

    /// Counts as a read of untrusted content that came by another way than a tool.
    pub fn mark_untrusted(&mut self, host: &dyn Host) -> Result<()> {
        self.change(host, |session| {
            session.state.history.has_read_untrusted = true;
            Ok(())
        })
    }

    fn used_tickets(&self) -> MutexGuard<'_, Map<String, f64>> {
        self.guard.loaded.used_tickets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Nothing changes unless its record is written. A shared session must win the swap first, so that a loser leaves
    /// no record; if the record then fails, the change is spent but the caller gets an error and does not act.
    fn recorded<T>(
        &mut self,
        host: &dyn Host,
        mut decide: impl FnMut(&Self) -> Result<T>,
        event: impl Fn(&Self, &T) -> Event,
        apply: impl Fn(&mut Self, &T),
    ) -> Result<T> {
        let is_shared = self.stored.is_some();
        let record = |session: &Self, decided: &T| {
            session.guard.record(|| event(session, decided), Some(&session.log_name()), host)
        };
        let decided = self.change(host, |session| {
            let decided = decide(session)?;
            if !is_shared {
                record(session, &decided)?;
            }
            apply(session, &decided);
            Ok(decided)
        })?;
        if is_shared {
            record(self, &decided)?;
        }
        Ok(decided)
    }

    fn plan<'a>(&self, request: Request<'a>, call_id: Option<&str>, host: &dyn Host) -> Result<Plan<'a>> {
        let state = &self.state;
        let memory = Memory { redactor: self.guard.redactor()?, vault: &state.vault, history: Some(&state.history) };
        let mut assessment = self.guard.assess(request, memory, host)?;
        let tool = assessment.decision.tool.take();
        let binding = state.binding(self.guard.fingerprint(), tool.as_deref().unwrap_or_default(), &assessment.args);
        let (ticket, mut approval) = (state.ticket(&binding), None);
        let decision = &mut assessment.decision;
        if call_id.is_some_and(|id| state.call_ids.contains(id)) {
            *decision = replayed();
        }
        if let Some(answer) = state.answers.get(&ticket).filter(|_| decision.outcome != Outcome::Deny) {
            let holds = host.now()? < answer.expires && !self.used_tickets().contains_key(&ticket);
            if holds && !answer.approved {
                *decision = Decision::deny(
                    "rejected",
                    "A person rejected this call.",
                    "Do not try it again; ask the user how to go on.",
                );
            } else if holds && decision.outcome == Outcome::Ask {
                (*decision, approval) =
                    (Decision::new(Outcome::Allow, "approval", "A person approved this call."), Some(answer.clone()));
            }
        }
        (decision.tool, decision.ticket) = (tool, Some(ticket));
        Ok(Plan { assessment, binding, approval })
    }

    fn apply(&mut self, plan: &Plan, call_id: Option<&str>) {
        let (state, Assessment { decision, effects, usage, is_reader, .. }) = (&mut self.state, &plan.assessment);
        let (Outcome::Allow, Some(usage)) = (decision.outcome, usage) else { return };
        let history = &mut state.history;
        history.spent = Amount(history.spent.0.saturating_add(usage.amount.unwrap_or_default()));
        history.records =
            Amount(history.records.0.saturating_add(usage.records.filter(|_| effects.changes()).unwrap_or_default()));
        history.has_read_untrusted |= is_reader;
        state.call_ids.extend(call_id.map(str::to_owned));
        if plan.approval.is_some() {
            state.answers.remove(&state.ticket(&plan.binding));
            *state.approvals_used.entry(plan.binding.clone()).or_default() += 1;
        }
    }

    fn call_event(&self, plan: &Plan) -> Event {
        let Assessment { decision, args, effects, usage, .. } = &plan.assessment;
        let number = |number: Option<rust_decimal::Decimal>| {
            number.filter(|number| !number.is_zero()).map(|number| number.to_string())
        };
        let fields = json!({
            "tool": decision.tool,
            "effect": effects.worst(),
            "outcome": decision.outcome,
            "rule": decision.rule,
            "call": decision.ticket,
            "arguments": self.field_names(args),
            "records": number(usage.and_then(|usage| usage.records)),
            "amount": number(usage.and_then(|usage| usage.amount)),
            "approved_by": plan.approval.as_ref().map(|approval| &approval.by),
        });
        Event::new("call", fields)
    }

    /// The names of the fields of an object, or of a list's first one. A key that could be data is left out.
    fn field_names<'a>(&self, value: &'a Value) -> Vec<&'a str> {
        let is_name = |key: &&str| {
            key.len() <= 40
                && key.starts_with(|c: char| c.is_ascii_lowercase())
                && key.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
                && self.guard.redactor.find(key.as_bytes()).is_empty()
        };
        value
            .get(0)
            .unwrap_or(value)
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.keys().map(String::as_str))
            .filter(is_name)
            .take(64)
            .collect()
    }

    fn answer(&mut self, decision: &Decision, approved: bool, by: &str, host: &dyn Host) -> Result<()> {
        let refuse = |message: &str| Error::new(ErrorCode::InvalidState, message);
        let ticket = decision
            .ticket
            .as_ref()
            .filter(|_| decision.outcome == Outcome::Ask)
            .ok_or_else(|| refuse("only a session's decision to ask can be approved or rejected"))?;
        if by.trim().is_empty() {
            return Err(Error::input("say who approves or rejects the call"));
        }
        let now = host.now()?;
        let answer = Answer {
            approved,
            by: by.to_owned(),
            expires: now + self.guard.loaded.spec.approvals.expire_after.seconds as f64,
        };
        let is_current = |session: &Self| {
            let is_fresh = session.state.ticket(ticket.split('-').next().unwrap_or_default()) == *ticket
                && !session.used_tickets().contains_key(ticket);
            if is_fresh {
                Ok(())
            } else {
                Err(refuse("this decision was already approved and its call has run")
                    .with_help("to run it again, authorize it again"))
            }
        };
        let event = |_: &Self, (): &()| {
            Event::new(
                if approved { "approval" } else { "rejection" },
                json!({"tool": decision.tool, "call": ticket, "by": by}),
            )
        };
        self.recorded(host, is_current, event, |session, ()| {
            session.state.answers.retain(|_, answer| answer.expires > now);
            session.state.answers.insert(ticket.clone(), answer.clone());
        })
    }

    fn take_in(&mut self, decision: &Decision, result: &Value, failed: bool, host: &dyn Host) -> Result<Value> {
        let args = decision.args()?;
        admit_value(result)?;
        let loaded = self.guard.loaded.clone();
        let tool = decision
            .tool
            .as_ref()
            .and_then(|tool| loaded.policy.catalogue.resolve(tool))
            .ok_or_else(|| Error::input("this decision was made under another policy"))?;
        let trimmed = tool.fields.as_ref().filter(|_| !failed).map(|fields| fields.trim(result));
        let seen = self.change(host, |session| {
            let state = &mut session.state;
            state.history.has_read_untrusted |= tool.is_reader;
            if tool.vouches && !failed {
                let parsed = result
                    .as_str()
                    .and_then(|text| serde_json::from_str::<Value>(text).ok())
                    .filter(|parsed| parsed.is_array() || parsed.is_object());
                state.history.trust.learn(args, parsed.as_ref().unwrap_or(result));
            }
            Ok(session.guard.redactor()?.redact_value(
                &Key::default(),
                trimmed.as_ref().unwrap_or(result),
                Some(Arc::make_mut(&mut state.vault)),
            ))
        })?;
        let event = || {
            Event::new(
                "result",
                json!({"tool": tool.name, "call": decision.ticket, "failed": failed, "fields": self.field_names(&seen), "items": seen.as_array().map(Vec::len)}),
            )
        };
        self.guard.record(event, Some(&self.log_name()), host)?;
        Ok(seen)
    }
}

pub(super) fn replayed() -> Decision {
    Decision::deny("replay", "This call has already run.", "Use its earlier result.")
}

impl Plan<'_> {
    fn into_decision(self) -> Decision {
        let Assessment { decision, args, .. } = self.assessment;
        let args = if args.is_null() { json!({}) } else { args.into_owned() };
        Decision { allowed_args: (decision.outcome == Outcome::Allow).then_some(args), ..decision }
    }
}
