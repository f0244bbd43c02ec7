//! Calls that wait for a person: who is asked, what they answer, and how a framework's pause resumes.

use serde::Deserialize;
use serde_json::{Value, json};

use super::calls::replayed;
use super::state::{Change, Conversation, Pause, PendingCall, Signature, Waiting};
use crate::authorize::{Decision, History, Outcome};
use crate::host::{Event, Host};
use crate::runtime::call::Request;
use crate::{Error, ErrorCode, Result};

/// What a person answered when a framework or a client put a call to them.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Consent {
    pub approved: bool,
    pub by: String,
}

fn refusal(message: &str) -> Error {
    Error::new(ErrorCode::InvalidState, message)
}

impl Conversation {
    pub fn pending(&self) -> Vec<PendingCall> {
        let is_current = |waiting: &&Waiting| waiting.policy == self.engines.loaded.fingerprint;
        let mut waiting: Vec<&Waiting> = self.waiting.values().filter(is_current).collect();
        waiting.sort_by_key(|waiting| waiting.order);
        waiting.into_iter().map(|waiting| waiting.call.clone()).collect()
    }

    /// Keeps a call among the pending ones for as long as it asks.
    pub(super) fn note_outcome(&mut self, decision: &Decision) -> Result<()> {
        let Some(id) = decision.ticket.clone() else { return Ok(()) };
        match (decision.outcome, self.waiting.contains_key(&id)) {
            (Outcome::Ask, false) => {
                let (tool, preview) =
                    (decision.tool.clone().unwrap_or_default(), decision.preview.clone().unwrap_or_default());
                let call = PendingCall { id: id.clone(), tool, preview, reason: decision.reason.to_string() };
                let policy = self.engines.loaded.fingerprint.clone();
                self.change(Change::Waiting(
                    id,
                    Some(Waiting { call, order: self.last_order + 1, policy, pause: None }),
                ))
            }
            // A replay shares its ticket with the same call under a new id, which may still wait.
            (Outcome::Allow | Outcome::Deny, true) if decision.rule != "replay" => {
                self.change(Change::Waiting(id, None))
            }
            _ => Ok(()),
        }
    }

    pub fn answer_decision(&mut self, decision: &Decision, consent: &Consent, host: &dyn Host) -> Result<()> {
        let ticket = decision.ticket.as_ref().filter(|_| decision.outcome == Outcome::Ask);
        let ticket = ticket.ok_or_else(|| refusal("only a session's decision to ask can be approved or rejected"))?;
        self.sign(ticket, decision.tool.clone(), consent, host)
    }

    /// Until it has run, a call may be given the same answer again, as by a second worker. A yes may be taken back; a no not.
    pub fn answer_id(&mut self, id: &str, consent: &Consent, host: &dyn Host) -> Result<()> {
        let waiting = self.waiting.get(id).filter(|waiting| waiting.policy == self.engines.loaded.fingerprint);
        let now = host.now()?;
        let signed = || self.signatures.get(id).filter(|signature| signature.expires > now);
        match waiting.map(|waiting| Some(waiting.call.tool.clone())).or_else(|| Some(signed()?.tool.clone())) {
            Some(tool) => self.sign(id, tool, consent, host),
            None => Err(refusal("no call of this session waits under this id: it is unknown, or has run")
                .with_help("take the id from `pending`")),
        }
    }

    fn sign(&mut self, ticket: &str, tool: Option<String>, consent: &Consent, host: &dyn Host) -> Result<()> {
        let Consent { approved, by } = consent.clone();
        if by.trim().is_empty() {
            return Err(Error::input("say who approves or rejects the call"));
        }
        if self.ticket(ticket.split('-').next().unwrap_or_default()) != ticket || self.engines.has_used(ticket) {
            return Err(refusal("this decision was already approved and its call has run")
                .with_help("to run it again, authorize it again"));
        }
        let (now, name) = (host.now()?, if approved { "approval" } else { "rejection" });
        if approved && self.signatures.get(ticket).is_some_and(|earlier| !earlier.approved && earlier.expires > now) {
            return Err(refusal("a person has rejected this call")
                .with_help("it can ask again when `approvals.expire_after` has passed, or with other arguments"));
        }
        self.record(|_| Event::new(name, json!({"tool": tool, "call": ticket, "by": by})), host)?;
        for (expired, _) in self.signatures.clone().iter().filter(|(_, signature)| signature.expires <= now) {
            self.change(Change::Signed(expired.clone(), None))?;
        }
        let signed_pause = || self.signatures.get(ticket)?.pause.clone();
        let pause = self.waiting.get(ticket).map_or_else(signed_pause, |waiting| waiting.pause.clone());
        if self.waiting.contains_key(ticket) {
            self.change(Change::Waiting(ticket.to_owned(), None))?;
        }
        let expires = now + self.engines.loaded.spec.approvals.expire_after.seconds as f64;
        self.change(Change::Signed(ticket.to_owned(), Some(Signature { approved, by, expires, tool, pause })))
    }

    /// Takes a person's answer to a call, if it asks or a no takes back a yes, and commits it.
    pub fn settle(
        &mut self,
        request: Request,
        call_id: Option<&str>,
        consent: &Consent,
        host: &dyn Host,
    ) -> Result<Decision> {
        let decision = self.decide(request, call_id, host)?;
        let is_open = decision.outcome == Outcome::Ask || decision.rule == "approval" && !consent.approved;
        if let Some(ticket) = decision.ticket.filter(|_| is_open) {
            self.sign(&ticket, decision.tool, consent, host)?;
        }
        self.commit(request, call_id, host)
    }

    /// Decides a call and, if it asks, notes that the framework will put exactly this call to a person.
    pub fn pause(&mut self, request: Request, call_id: &str, host: &dyn Host) -> Result<Decision> {
        let key = self.pause_key(request, call_id);
        let decision = self.decide(request, Some(&key), host)?;
        if decision.outcome == Outcome::Ask {
            self.note_outcome(&decision)?;
            self.note_pause(&decision, call_id, &key)?;
            if !self.paused.contains(&key) {
                self.change(Change::Paused(key, true))?;
            }
        }
        Ok(decision)
    }

    /// Commits a framework's call, or pauses it. A yes that the framework reports holds only for a call that was
    /// paused, and once.
    pub fn resume(
        &mut self,
        request: Request,
        call_id: &str,
        consent: Option<&Consent>,
        host: &dyn Host,
    ) -> Result<Decision> {
        let key = self.pause_key(request, call_id);
        let was_paused = self.paused.contains(&key);
        let decision = match consent {
            Some(consent) if was_paused || !consent.approved => self.settle(request, Some(&key), consent, host)?,
            Some(_) => return self.commit(request, Some(&key), host),
            None if was_paused => self.commit(request, Some(&key), host)?,
            None if self.call_ids.contains(&key) => return Ok(replayed()),
            None => self.commit(request, None, host)?,
        };
        self.note_pause(&decision, call_id, &key)?;
        if was_paused != (decision.outcome == Outcome::Ask) {
            self.change(Change::Paused(key, !was_paused))?;
        }
        Ok(decision)
    }

    /// Commits a call that an untrusted history resumes. Its yes counts for nothing, and the call runs only once.
    pub fn repeat(&mut self, request: Request, call_id: &str, host: &dyn Host) -> Result<Decision> {
        let key = self.pause_key(request, call_id);
        if self.paused.contains(&key) {
            self.resume(request, call_id, None, host)
        } else {
            self.commit(request, Some(&key), host)
        }
    }

    fn note_pause(&mut self, decision: &Decision, call_id: &str, key: &str) -> Result<()> {
        let pause = Some(Pause { call_id: call_id.into(), key: key.into() });
        let waiting = decision.ticket.as_ref().and_then(|ticket| self.waiting.get(ticket));
        match waiting.filter(|waiting| decision.outcome == Outcome::Ask && waiting.pause != pause).cloned() {
            Some(waiting) => self.change(Change::Waiting(waiting.call.id.clone(), Some(Waiting { pause, ..waiting }))),
            None => Ok(()),
        }
    }

    /// A framework that is told no writes the call's result itself. A call with a result in the history waits no longer,
    /// and neither a later yes nor an earlier one resumes it.
    pub fn note_results(&mut self, call_ids: &[String]) -> Result<()> {
        let waiting = self.waiting.iter().map(|(id, one)| (&one.pause, Change::Waiting(id.clone(), None)));
        let approved = self.signatures.iter().filter(|(_, one)| one.approved);
        let approved = approved.map(|(id, one)| (&one.pause, Change::Signed(id.clone(), None)));
        let ended = waiting.chain(approved).filter_map(|(pause, removal)| {
            let pause = pause.as_ref().filter(|pause| call_ids.contains(&pause.call_id))?;
            Some([removal, Change::Paused(pause.key.clone(), false)])
        });
        Vec::from_iter(ended.flatten()).into_iter().try_for_each(|change| self.change(change))
    }

    /// Some models give every call the same id, so the key of a call also covers its tool and arguments.
    fn pause_key(&self, request: Request, call_id: &str) -> String {
        self.binding(call_id, request.tool, request.args)
    }

    /// Whether the model may now be offered a tool that its provider runs, where no call can be stopped.
    pub fn admit_hosted(&mut self, tool: &str, host: &dyn Host) -> Result<bool> {
        let is_allowed = self.decide(Request::new(tool, &Value::Null), None, host)?.outcome == Outcome::Allow;
        // What a session has read or spent takes the tool away. Any other refusal is a fault of the set-up.
        let History { has_read_untrusted, spent, records, .. } = &self.history;
        let is_unused = !has_read_untrusted && spent.0.is_zero() && records.0.is_zero();
        if !is_allowed && (is_unused || !self.engines.offers(tool)) {
            let message = format!("the tool {tool} runs outside the guard, and the policy does not allow it outright");
            return Err(Error::new(ErrorCode::NotAllowed, message).with_help(
                "remove it, or list it under `tools` and give it an effect that asks nobody under `describe`",
            ));
        }
        if is_allowed {
            self.local.lock().withdrawn.remove(tool);
            self.note_use(tool)?;
        } else {
            self.local.lock().withdrawn.insert(tool.to_owned());
        }
        Ok(is_allowed)
    }
}
