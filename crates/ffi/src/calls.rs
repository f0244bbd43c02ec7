//! Every call of a binding, with its types. `cargo xtask generate` writes the same signatures for Python and TypeScript.

use hardrail::audit::{self, Event, Tail};
use hardrail::internal::{Author, Consent, Delivery, Exchange, Response, StoreReply, StoreRequest, stream_ended};
use hardrail::tools::digest::{self, DigestOptions, Table};
use hardrail::{
    Asked, ComplianceResult, Decision, Error, Finding, Guard, Host, Next, PendingCall, Reply, Request, Result,
    Rewriting, Session, Verdict, Violation,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::handles::Flow;
use crate::typed;

/// A call as other languages declare it.
#[cfg(feature = "schema")]
pub struct Signature {
    pub name: &'static str,
    pub arguments: Vec<(&'static str, Value)>,
    pub result: Value,
}

macro_rules! calls {
    ($call:ident, |$target:ident: $type:ty, $host:ident| { $(fn $name:ident($($argument:ident: $of:ty),*) -> $result:ty $body:block)* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        #[expect(non_camel_case_types, reason = "each has the name of its function")]
        pub enum $call {
            $($name { $($argument: $of),* }),*
        }

        impl $call {
            pub(crate) fn run(self, $target: $type, $host: &dyn Host) -> Result<Value> {
                match self {
                    $(Self::$name { $($argument),* } => {
                        let result: Result<$result> = $body;
                        serde_json::to_value(result?).map_err(|error| Error::input(error.to_string()))
                    })*
                }
            }

            #[cfg(feature = "schema")]
            pub fn signatures(schemas: &mut schemars::SchemaGenerator) -> Vec<Signature> {
                vec![$(Signature {
                    name: stringify!($name),
                    arguments: vec![$((stringify!($argument), schemas.subschema_for::<$of>().to_value())),*],
                    result: schemas.subschema_for::<$result>().to_value(),
                }),*]
            }
        }
    };
}

macro_rules! results {
    ($($item:item)*) => { $(
        #[derive(Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $item
    )* };
}

results! {
    /// What a binding needs to know of a guard that it has opened.
    pub struct Info {
        variables: Vec<String>,
        audit_log: Option<String>,
        fallback: String,
        fingerprint: String,
    }

    /// A rule's words, as a violation with no place.
    pub struct Wording {
        blocks: bool,
        violation: Violation,
    }

    /// Where a rewrite loop stands. It has either feedback or a reply.
    pub struct Step {
        state: Value,
        feedback: Option<String>,
        reply: Option<Reply>,
    }

    /// The same for a framework's response. It has either an exchange or a delivery.
    pub struct TurnStep {
        state: Value,
        exchange: Option<Exchange>,
        delivery: Option<Delivery>,
    }

    /// A session's decision, and the arguments if the call is allowed.
    pub struct Decided {
        decision: Decision,
        args: Value,
    }

    /// The end of a stream.
    pub struct Ending {
        rest: String,
        verdict: Option<Verdict>,
    }
}

fn decided(decision: Result<Decision>) -> Result<Decided> {
    decision.map(|mut decision| Decided { args: decision.take_args(), decision })
}

fn request<'a>(tool: &'a str, args: &'a Value, facts: &'a Value) -> Request<'a> {
    Request::new(tool, args).with_facts(facts)
}

/// The state of a loop is null at first.
fn rewrite<T>(state: Value, turn: impl FnOnce(&mut Rewriting) -> Result<T>) -> Result<(Value, T)> {
    let mut rewriting = typed::<Option<Rewriting>>(state)?.unwrap_or_default();
    turn(&mut rewriting).map(|next| (serde_json::json!(rewriting), next))
}

fn submit(state: Value, turn: impl FnOnce(&mut Rewriting) -> Result<Next>) -> Result<Step> {
    rewrite(state, turn).map(|(state, next)| match next {
        Next::Feedback(feedback) => Step { state, feedback: Some(feedback), reply: None },
        Next::Reply(reply) => Step { state: Value::Null, feedback: None, reply: Some(reply) },
    })
}

calls!(GuardCall, |guard: &Guard, host| {
    fn info() -> Info {
        Ok(Info {
            variables: guard.internal().env_names().map(Into::into).collect(),
            audit_log: guard.internal().audit_file().map(Into::into),
            fallback: guard.fallback().into(),
            fingerprint: guard.fingerprint().into(),
        })
    }
    fn wording(number: usize) -> Wording {
        guard.internal().wording(number).map(|(blocks, violation)| Wording { blocks, violation })
    }
    fn check_compliance(draft: String) -> ComplianceResult {
        guard.check_compliance(&draft)
    }
    fn scan(text: String) -> Vec<Finding> {
        guard.scan(&text)
    }
    fn redact(value: Value) -> Value {
        guard.redact_value(&value)
    }
    fn copy(value: Value) -> Value {
        Ok(value)
    }
    fn offers(tool: String) -> bool {
        Ok(guard.offers(&tool))
    }
    fn handoff(name: String, value: Value) -> () {
        guard.handoff(&name, &value).map(drop)
    }
    fn validate_tools(schemas: Value) -> () {
        guard.validate_tools(
            schemas.as_object().ok_or_else(|| Error::input("the schemas must be an object, by tool name"))?,
        )
    }
    fn digest(records: Vec<Value>, options: DigestOptions) -> Table {
        digest::of_records(guard, &records, &options, host)
    }
    fn submit(state: Value, draft: Value) -> Step {
        submit(state, |rewriting| guard.submit_value(rewriting, &draft, host))
    }
    fn seal(event: Value, last: Option<String>) -> String {
        audit::seal(guard.internal().audit_key()?, &typed::<Event>(event)?, last.as_deref())
    }
    fn continue_log(tail: Vec<u8>, event: Value) -> Tail {
        audit::continue_log(guard.internal().audit_key()?, &tail, typed(event)?)
    }
});

calls!(SessionCall, |session: &mut Session, host| {
    fn id() -> String {
        Ok(session.id().into())
    }
    fn step(answer: Value, failure: Option<String>) -> StoreRequest {
        session.internal(host).step(match (failure, answer) {
            (Some(cause), _) => StoreReply::Failed(cause),
            (_, Value::Null) => StoreReply::Nothing,
            (_, Value::String(text)) => StoreReply::Text(text),
            (_, Value::Bool(swapped)) => StoreReply::Swapped(swapped),
            _ => StoreReply::Mistyped,
        })
    }
    fn dump() -> String {
        session.dump(host)
    }
    fn user_message(text: String) -> String {
        session.user_message(&text, host)
    }
    fn hide(kind: String, values: Vec<String>) -> () {
        session.hide(&kind, &values, host)
    }
    fn mark_untrusted() -> () {
        session.mark_untrusted(host)
    }
    fn redact(value: Value) -> Value {
        session.redact_value(&value, host)
    }
    fn restore(value: Value) -> Value {
        session.restore_value(&value, host)
    }
    fn check_compliance(draft: String) -> ComplianceResult {
        session.internal(host).check_compliance(&draft)
    }
    fn submit(state: Value, draft: Value) -> Step {
        submit(state, |rewriting| session.submit_value(rewriting, &draft, host))
    }
    fn authorize(tool: String, args: Value, facts: Value) -> Decided {
        decided(session.authorize(request(&tool, &args, &facts), host))
    }
    fn commit(tool: String, args: Value, facts: Value, call_id: Option<String>) -> Decided {
        decided(session.commit(request(&tool, &args, &facts), call_id.as_deref(), host))
    }
    fn pending() -> Vec<PendingCall> {
        session.pending(host)
    }
    fn answer(decision: Decision, consent: Consent) -> () {
        session.internal(host).answer(Asked::Decision(&decision), &consent)
    }
    fn answer_id(id: String, consent: Consent) -> () {
        session.internal(host).answer(Asked::Id(&id), &consent)
    }
    fn observe(tool: Option<String>, ticket: Option<String>, args: Value, result: Value) -> Value {
        session.observe(&Decision::allowed(tool, ticket, args), &result, host)
    }
    fn observe_error(tool: Option<String>, ticket: Option<String>, args: Value, message: String) -> String {
        session.observe_error(&Decision::allowed(tool, ticket, args), &message, host)
    }
    fn abandon(tool: Option<String>, ticket: Option<String>) -> () {
        session.abandon(&Decision::allowed(tool, ticket, Value::Null), host)
    }
    fn recall(part: Value, author: Author, tool: Option<String>) -> Value {
        session.internal(host).recall(&part, author, tool.as_deref())
    }
    fn hear(text: String) -> () {
        session.internal(host).hear(&text)
    }
    fn note_results(call_ids: Vec<String>) -> () {
        session.internal(host).note_results(&call_ids)
    }
    fn recall_json(text: String) -> String {
        session.internal(host).recall_json(&text)
    }
    fn admit_hosted(tool: String) -> bool {
        session.internal(host).admit_hosted(&tool)
    }
    fn respond(state: Value, text: String, outputs: Vec<Value>, is_json: bool) -> TurnStep {
        let response = Response { text: &text, outputs: &outputs, is_json };
        rewrite(state, |rewriting| session.internal(host).respond(rewriting, response)).map(
            |(state, next)| match next {
                Ok(delivery) => TurnStep { state: Value::Null, exchange: None, delivery: Some(delivery) },
                Err(exchange) => TurnStep { state, exchange: Some(exchange), delivery: None },
            },
        )
    }
    fn restore_arguments(tool: String, args: Value) -> Value {
        session.internal(host).restore_arguments(Request::new(&tool, &args)).map(Option::unwrap_or_default)
    }
    fn restore_json_arguments(tool: String, args: String) -> Option<String> {
        session.internal(host).restore_json_arguments(&tool, &args)
    }
    fn pause(tool: String, args: Value, facts: Value, call_id: String) -> Decided {
        decided(session.internal(host).pause(request(&tool, &args, &facts), &call_id))
    }
    fn resume(tool: String, args: Value, facts: Value, call_id: String, consent: Option<Consent>) -> Decided {
        decided(session.internal(host).resume(request(&tool, &args, &facts), &call_id, consent.as_ref()))
    }
});

calls!(StreamCall, |flow: &mut Flow, host| {
    fn finish() -> Ending {
        let Flow::Plain(stream) = flow else { return Err(stream_ended()) };
        Ok(Ending { rest: stream.finish(host)?.to_owned(), verdict: stream.verdict().cloned() })
    }
    fn finish_turn(text: String, outputs: Vec<Value>) -> Delivery {
        let Flow::Turn(turn) = flow else { return Err(stream_ended()) };
        turn.finish(&text, &outputs, host)
    }
    fn may_show(text: String) -> bool {
        let Flow::Turn(turn) = flow else { return Err(stream_ended()) };
        turn.may_show(&text)
    }
});
