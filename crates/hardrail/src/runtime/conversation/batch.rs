//! The calls of one response, which a program gets all together or not at all.

use serde_json::{Value, json};

use super::messages::Source;
use super::state::{Conversation, Deferred};
use crate::authorize::{Decision, Outcome, Tool};
use crate::host::Host;
use crate::runtime::call::Request;
use crate::runtime::content;
use crate::{Error, ErrorCode, Result};

pub(crate) enum Batch {
    /// Each is committed.
    Allowed(Vec<Decision>),
    /// The first call that waits.
    Waiting(Decision),
    /// For each call, its denial if it has one.
    Denied(Vec<Option<Decision>>),
}

impl Conversation {
    /// Each call is decided as if those before it had run, so that they cannot pass a budget together.
    pub fn commit_all(&mut self, requests: &[Request], host: &dyn Host) -> Result<Batch> {
        let (mut trial, mut stopped) = (self.clone(), Vec::<Option<Decision>>::new());
        let mut events = Vec::new();
        for (index, request) in requests.iter().enumerate() {
            trial.deferred = Some(Deferred::default());
            let mut decision = match request.args.is_object() {
                true => trial.commit(*request, None, host)?,
                false => Decision::deny("arguments", "The arguments are no JSON object.", "Make the call again."),
            };
            let is_repeat = || requests[..index].iter().any(|one| (one.tool, one.args) == (request.tool, request.args));
            if decision.outcome == Outcome::Ask && is_repeat() {
                decision = Decision::deny(
                    "replay",
                    "The same call was made twice at once.",
                    "Make it once now, and again after its result if you need it twice.",
                );
            }
            let is_stopped = decision.outcome != Outcome::Allow;
            events
                .extend(trial.deferred.take().filter(|_| is_stopped).into_iter().flat_map(|deferred| deferred.events));
            stopped.push(is_stopped.then_some(decision));
        }
        events.into_iter().try_for_each(|event| self.record(|_| event, host))?;
        if stopped.iter().flatten().any(|decision| decision.outcome == Outcome::Deny) {
            let denials = stopped.into_iter().map(|one| one.filter(|decision| decision.outcome == Outcome::Deny));
            return Ok(Batch::Denied(denials.collect()));
        }
        stopped.iter().flatten().try_for_each(|decision| self.note_outcome(decision))?;
        if let Some(decision) = stopped.into_iter().flatten().next() {
            return Ok(Batch::Waiting(decision));
        }
        requests.iter().map(|request| self.commit(*request, None, host)).collect::<Result<_>>().map(Batch::Allowed)
    }

    /// Keeps a response for the same request, while one of its calls waits.
    pub fn hold(&mut self, request: &str, response: Value) -> Result<()> {
        self.keep(&["held"], Some(Value::Bool(true)))?;
        self.keep(&["held", request], Some(response))
    }

    /// Of two workers that have the same held response, only one goes on with it.
    pub fn release_held(&mut self, request: &str) -> Result<()> {
        match self.kept(&["held", request]) {
            Some(_) => self.keep(&["held", request], None),
            None => Err(Error::new(ErrorCode::InvalidState, "another request has just taken this approved call")),
        }
    }

    /// Notes a call that the program has been given, whose result will come in a later request.
    pub fn expect_result(&mut self, call_id: &str, decision: &Decision) -> Result<()> {
        let call = json!({"tool": decision.tool, "ticket": decision.ticket, "args": decision.args()?});
        self.keep(&["call", call_id], Some(call))
    }

    /// Redacts the result of a call in a history. `tool` is the call's name, if the history has it. The first time that
    /// the latest result with an id is seen, it is observed.
    pub fn read_result(
        &mut self,
        content: &mut Value,
        ResultOf { call_id, tool, is_latest, failed }: ResultOf,
        may_sign: bool,
        host: &dyn Host,
    ) -> Result<bool> {
        let (loaded, call) = (self.engines.loaded.clone(), self.kept(&["call", call_id]).unwrap_or_default());
        let has_rules = |tool: &Tool| tool.is_reader || tool.fields.is_some();
        if tool.is_none() && call.is_null() && loaded.policy.catalogue.tools.iter().any(has_rules) {
            let message = "the request has the result of a call that neither its history nor this session knows";
            return Err(Error::new(ErrorCode::InvalidState, message).with_help("keep the session that made the call"));
        }
        let tool = loaded.policy.catalogue.resolve(tool.unwrap_or_else(|| content::string(&call, "tool")));
        let name = tool.as_ref().map(|tool| tool.name.clone());
        let ticket = call["ticket"].as_str().map(str::to_owned);
        if is_latest && call["args"].is_object() && name.is_some() && name.as_deref() == call["tool"].as_str() {
            self.keep(&["call", call_id], Some(json!({"tool": name, "ticket": ticket})))?;
            let decision = Decision::allowed(name, ticket, call["args"].clone());
            return self.observe_content(&decision, content, (failed, may_sign), host);
        }
        // Another worker may have observed it.
        self.local.lock().end_call(ticket.as_deref());
        if tool.as_ref().is_some_and(|tool| tool.is_reader) {
            self.mark_untrusted()?;
        }
        Ok(self.read(content, Source::Returned { tool: tool.as_deref(), call: None, failed }, may_sign)?.has_changed)
    }
}

/// What a history says of a result.
#[derive(Clone, Copy)]
pub(crate) struct ResultOf<'a> {
    pub call_id: &'a str,
    pub tool: Option<&'a str>,
    pub is_latest: bool,
    pub failed: bool,
}
