//! A tool call in a session: decide, commit, observe.

use serde_json::{Value, json};

use super::state::{Change, Conversation, Signature};
use crate::authorize::{Decision, Effect, Effects, Outcome, Resolved, Tool};
use crate::config::Amount;
use crate::host::{Event, Host};
use crate::limits::admit_value;
use crate::redact::LITERAL;
use crate::redact::vault::{Origin, Placeholder};
use crate::runtime::audit;
use crate::runtime::call::{Assessment, Request};
use crate::runtime::engines::Loaded;
use crate::runtime::exit::Refusal;
use crate::runtime::inspector::{Inspector, refused};
use crate::text::parse_json;
use crate::{Error, ErrorCode, Result};

/// A decision, and the approval that it rests on.
struct Plan<'a> {
    assessment: Assessment<'a>,
    binding: String,
    approval: Option<Signature>,
}

impl Conversation {
    /// Whether any list of the policy has this tool.
    pub fn lists(&self, tool: &str) -> bool {
        self.engines.loaded.policy.catalogue.lists(tool)
    }

    /// Changes nothing.
    pub fn decide(&self, request: Request, call_id: Option<&str>, host: &dyn Host) -> Result<Decision> {
        Ok(self.plan(request, call_id, host)?.into_decision())
    }

    pub fn commit(&mut self, request: Request, call_id: Option<&str>, host: &dyn Host) -> Result<Decision> {
        let mut plan = self.plan(request, call_id, host)?;
        self.record(|conversation| conversation.call_event(&plan), host)?;
        self.note_outcome(&plan.assessment.decision)?;
        let Assessment { decision, effects, usage, notes, is_reader, .. } = &mut plan.assessment;
        let (Outcome::Allow, Some(usage), Some(ticket)) = (decision.outcome, usage, decision.ticket.clone()) else {
            return Ok(plan.into_decision());
        };
        if let Some(approval) = &plan.approval {
            let used = (ticket.clone(), approval.expires);
            match &mut self.deferred {
                Some(deferred) => deferred.used_tickets.push(used),
                // Two copies of one dump may race in this process.
                None if !self.engines.use_ticket(used, host.now()?) => {
                    return Ok(Decision { tool: decision.tool.take(), ..replayed() });
                }
                None => {}
            }
            let count = self.approvals_used.get(&plan.binding).map_or(1, |count| count.saturating_add(1));
            self.change(Change::Signed(ticket.clone(), None))?;
            self.change(Change::Approvals(plan.binding.clone(), count))?;
        }
        let (spent, records) =
            (usage.amount.unwrap_or_default(), usage.records.filter(|_| effects.changes()).unwrap_or_default());
        if !spent.is_zero() || !records.is_zero() {
            let totals = (self.history.spent.0.saturating_add(spent), self.history.records.0.saturating_add(records));
            self.change(Change::Used(Amount(totals.0), Amount(totals.1)))?;
        }
        if *is_reader {
            self.mark_untrusted()?;
        }
        call_id.map(|id| self.change(Change::CallId(id.to_owned()))).transpose()?;
        self.add_notes(std::mem::take(notes));
        self.note_model_messages(request.args, true);
        let mut planted = Vec::new();
        if self.vault.has_kind(LITERAL) {
            self.collect_mentions(&plan.assessment.args, &mut planted);
        }
        match &mut self.deferred {
            Some(deferred) => deferred.started.push((ticket, planted)),
            None => self.local.lock().start_call(&ticket, planted),
        }
        Ok(plan.into_decision())
    }

    /// The arguments with placeholders restored, for a framework or a person who needs them before the call is decided.
    /// `None` if they would be refused.
    pub fn restore_arguments(&mut self, request: Request) -> Result<Option<Value>> {
        admit_value(request.args)?;
        let loaded = self.engines.loaded.clone();
        let Some(tool) = loaded.policy.catalogue.resolve(request.tool) else { return Ok(None) };
        Ok(self.inspected(&tool, request.args).ok())
    }

    /// The same as JSON text, for a framework that will put the restored arguments to the session again. `None` also
    /// if nothing changes, or if restoring them a second time would change them.
    pub fn restore_json_arguments(&mut self, tool: &str, args: &str) -> Result<Option<String>> {
        let Some(args) = parse_json(args).ok().filter(Value::is_object) else { return Ok(None) };
        let restored = self.restore_arguments(Request::new(tool, &args))?;
        let is_settled = |restored: &Value| *restored != args && self.restore_value(restored).as_ref() == Ok(restored);
        Ok(restored.filter(is_settled).map(|restored| restored.to_string()))
    }

    /// The same for what a relay passes to a server outside a call. An error says why it must not pass.
    pub fn restore_request(&mut self, value: &Value, is_address: bool) -> Result<Value> {
        admit_value(value)?;
        self.engines.redactor()?;
        let tool =
            Tool { effects: Effects::of(if is_address { Effect::Fetch } else { Effect::Read }), ..Tool::default() };
        self.inspected(&tool, value).map_err(|denial| Error::new(ErrorCode::NotAllowed, denial.explanation()))
    }

    /// Only placeholders and secrets count here: the words are judged with the call.
    fn inspected(&mut self, tool: &Tool, value: &Value) -> Result<Value, Box<Decision>> {
        let mut inspector =
            Inspector::new(&self.engines, &self.vault, Some(&self.history.trust), tool, tool.effects).ignoring_words();
        let (restored, notes) = (inspector.arguments(value)?, inspector.notes);
        self.add_notes(notes);
        Ok(restored.unwrap_or_else(|| value.clone()))
    }

    /// Nothing changes unless its record is written. In a store the change must win its swap first, so that a loser
    /// leaves no record; if the record then fails, the change is spent, but the caller gets an error and does not act.
    pub fn record(&mut self, event: impl FnOnce(&Self) -> Event, host: &dyn Host) -> Result<()> {
        if self.engines.loaded.spec.audit.is_none() && !host.keeps_records() {
            return Ok(());
        }
        let event = event(self);
        match &mut self.deferred {
            Some(deferred) => deferred.events.push(event),
            None => audit::record(&self.engines, || event, Some(&self.log_name()), host)?,
        }
        Ok(())
    }

    fn plan<'a>(&self, request: Request<'a>, call_id: Option<&str>, host: &dyn Host) -> Result<Plan<'a>> {
        let mut assessment = self.engines.assess(request, &self.vault, Some(&self.history), host)?;
        let tool = assessment.decision.tool.take();
        if assessment.decision.outcome != Outcome::Deny && self.repeats_planted(request.args) {
            assessment.decision = *refused(Refusal::Planted);
        }
        let binding =
            self.binding(&self.engines.loaded.fingerprint, tool.as_deref().unwrap_or_default(), &assessment.args);
        let (ticket, mut approval) = (self.ticket(&binding), None);
        let decision = &mut assessment.decision;
        if call_id.is_some_and(|id| self.call_ids.contains(id)) {
            *decision = replayed();
        }
        if let Some(answer) = self.signatures.get(&ticket).filter(|_| decision.outcome != Outcome::Deny) {
            let holds = host.now()? < answer.expires && !self.engines.has_used(&ticket);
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

    fn collect_mentions(&self, value: &Value, found: &mut Vec<Placeholder>) {
        let read = |text: &str, found: &mut Vec<Placeholder>| {
            found.extend(self.vault.mentions(&self.engines.redactor, text).map(|mention| mention.placeholder));
        };
        match value {
            Value::String(text) => read(text, found),
            Value::Array(items) => items.iter().for_each(|item| self.collect_mentions(item, found)),
            Value::Object(fields) => fields.iter().for_each(|(key, field)| {
                read(key, found);
                self.collect_mentions(field, found);
            }),
            _ => {}
        }
    }

    /// A tool gets a literal as its text. If it passes that on to a guarded tool, it must not restore a second time.
    fn repeats_planted(&self, args: &Value) -> bool {
        let (planted, mut mentioned) = (self.local.lock().planted(), Vec::new());
        if !planted.is_empty() {
            self.collect_mentions(args, &mut mentioned);
        }
        mentioned.iter().any(|placeholder| planted.contains(placeholder))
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
                && self.engines.redactor.find(key.as_bytes()).is_empty()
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

    /// Takes in the result of an allowed call, or the message with which it failed.
    pub fn observe(&mut self, decision: &Decision, result: &Value, failed: bool, host: &dyn Host) -> Result<Value> {
        admit_value(result)?;
        let loaded = self.engines.loaded.clone();
        let tool = self.end_call(&loaded, decision)?;
        if !failed {
            self.learn(&tool, decision.args()?, result)?;
        }
        let trimmed = tool.fields.as_ref().filter(|_| !failed).map(|fields| fields.trim(result));
        let seen = self.hide_result(decision.ticket.as_deref(), "", trimmed.as_ref().unwrap_or(result))?;
        self.record_result(decision, &seen, failed, host).map(|()| seen)
    }

    pub(super) fn end_call<'a>(&mut self, loaded: &'a Loaded, decision: &Decision) -> Result<Resolved<'a>> {
        decision.args()?;
        let tool = decision.tool.as_ref().and_then(|tool| loaded.policy.catalogue.resolve(tool));
        let tool = tool.ok_or_else(|| Error::input("this decision was made under another policy"))?;
        self.local.lock().end_call(decision.ticket.as_deref());
        if tool.is_reader {
            self.mark_untrusted()?;
        }
        Ok(tool)
    }

    /// Takes the values for which a tool's result vouches.
    pub(super) fn learn(&mut self, tool: &Tool, args: &Value, result: &Value) -> Result<()> {
        if !tool.vouches {
            return Ok(());
        }
        let parsed = result.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        let parsed = parsed.filter(|parsed| parsed.is_array() || parsed.is_object());
        let values = self.history.trust.unlearnt(args, parsed.as_ref().unwrap_or(result));
        values.map_or(Ok(()), |values| self.change(Change::Returned(values)))
    }

    pub(super) fn record_result(&mut self, call: &Decision, seen: &Value, failed: bool, host: &dyn Host) -> Result<()> {
        let event = |conversation: &Self| {
            let parsed = seen.as_str().and_then(|text| parse_json(text).ok());
            let seen = parsed.as_ref().unwrap_or(seen);
            let (fields, items) = (conversation.field_names(seen), seen.as_array().map(Vec::len));
            Event::new(
                "result",
                json!({"tool": call.tool, "call": call.ticket, "failed": failed, "fields": fields, "items": items}),
            )
        };
        self.record(event, host)
    }

    /// As `observe`, for a call that ran where no decision was kept. The tool need not be in the policy.
    pub fn observe_external(&mut self, tool: &str, args: &Value, result: &Value, host: &dyn Host) -> Result<Value> {
        let Some(tool) = self.engines.loaded.policy.catalogue.resolve(tool).map(|tool| tool.name.clone()) else {
            return self.take_in(result);
        };
        let decision = Decision::allowed(Some(tool), None, args.clone());
        self.observe(&decision, result, false, host)
    }

    /// Redacts what came from outside, and is the result of no call.
    pub fn take_in(&mut self, value: &Value) -> Result<Value> {
        admit_value(value)?;
        self.hide_result(None, "", value)
    }

    /// One guarded tool may call another, and return the placeholders that it was given.
    pub(super) fn hide_result(&mut self, ticket: Option<&str>, label: &str, result: &Value) -> Result<Value> {
        let local = self.local.clone();
        let start = ticket.and_then(|ticket| local.lock().start_of(ticket));
        let was_handed_out = |own: &Placeholder| start.is_some_and(|start| local.lock().was_shown_since(own, start));
        self.hide_value(Origin::Tool(&was_handed_out), label, result)
    }

    /// Records that an allowed call ended with no result that could be taken in.
    pub fn abandon(&self, decision: &Decision, host: &dyn Host) -> Result<()> {
        self.local.lock().end_call(decision.ticket.as_deref());
        let fields = json!({"tool": decision.tool, "call": decision.ticket, "failed": true, "cancelled": true});
        audit::record(&self.engines, || Event::new("result", fields), Some(&self.log_name()), host)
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
