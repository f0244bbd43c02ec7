//! Every call of a binding, with its types. `cargo xtask generate` writes the same signatures for Python and TypeScript.

use hardrail::audit::{self, Event, Tail};
use hardrail::internal::{
    Author, Consent, Delivery, Detour, RelayStep, Released, StoreReply, StoreRequest, stream_ended,
};
use hardrail::tools::digest::{self, DigestOptions, Table};
use hardrail::{
    Asked, ComplianceResult, Decision, Error, Finding, Guard, Host, Next, PendingCall, Reply, Request, Result,
    Rewriting, Session, Verdict, Violation,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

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
    ($call:ident, |$target:ident: $type:ty, $host:ident| { $(fn $name:ident($($argument:ident: $of:ty),* $(,)?) -> $result:ty $body:block)* }) => {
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

    /// The same for a framework's response. Without a delivery, ask again with the messages after the history.
    pub struct TurnStep {
        state: Value,
        messages: Vec<Value>,
        delivery: Option<Delivery>,
    }

    /// Content as the model may read it, if that differs, and the messages that must go before it.
    pub struct Seen {
        content: Value,
        has_changed: bool,
        before: Vec<Value>,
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

/// How a framework holds a tool's result: as the tool's own value, or as a text or blocks, which may report an error.
#[derive(PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ResultForm {
    Data,
    Content,
    Error,
}

fn seen(has_changed: bool, content: Value, before: Vec<Value>) -> Seen {
    Seen { content: if has_changed { content } else { Value::Null }, has_changed, before }
}

fn decided(decision: Result<Decision>) -> Result<Decided> {
    decision.map(|mut decision| Decided { args: decision.take_args(), decision })
}

fn request<'a>(tool: &'a str, args: &'a Value, facts: &'a Value) -> Request<'a> {
    Request::new(tool, args).with_facts(facts)
}

/// The state of a loop is null at first.
fn submit(state: Value, turn: impl FnOnce(&mut Rewriting) -> Result<Next>) -> Result<Step> {
    let mut rewriting = typed::<Option<Rewriting>>(state)?.unwrap_or_default();
    Ok(match turn(&mut rewriting)? {
        Next::Feedback(feedback) => Step { state: json!(rewriting), feedback: Some(feedback), reply: None },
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
    fn observe_result(
        tool: Option<String>,
        ticket: Option<String>,
        args: Value,
        result: Value,
        form: ResultForm,
    ) -> Seen {
        let decision = Decision::allowed(tool, ticket, args);
        let content = match form {
            ResultForm::Data => session.observe(&decision, &result, host),
            _ => session.internal(host).observe_content(&decision, &result, form == ResultForm::Error),
        }?;
        Ok(seen(content != result, content, Vec::new()))
    }
    fn read(content: Value, author: Author, is_data: bool) -> Seen {
        let (content, recalled) = session.internal(host).read(&content, author, is_data)?;
        Ok(seen(recalled.has_changed, content, recalled.detour.messages))
    }
    fn read_settings(settings: Value) -> Seen {
        let (settings, has_changed) = session.internal(host).read_settings(&settings)?;
        Ok(seen(has_changed, settings, Vec::new()))
    }
    fn clean_notes(notes: Value, has_changed: bool) -> Seen {
        let shown = session.internal(host).clean_notes(&notes, has_changed)?;
        Ok(seen(shown != notes, shown, Vec::new()))
    }
    fn trim(tool: String, result: Value) -> Seen {
        let trimmed = session.internal(host).trim(&tool, &result)?;
        Ok(seen(trimmed.is_some(), trimmed.unwrap_or_default(), Vec::new()))
    }
    fn note_use(tool: String) -> () {
        session.internal(host).note_use(&tool)
    }
    fn note_turn() -> () {
        session.internal(host).note_turn()
    }
    fn has_turns() -> bool {
        session.internal(host).has_turns()
    }
    fn overhear(text: String) -> () {
        session.internal(host).overhear(&text)
    }
    fn lists(tool: String) -> bool {
        session.internal(host).lists(&tool)
    }
    fn note_results(call_ids: Vec<String>) -> () {
        session.internal(host).note_results(&call_ids)
    }
    fn admit_hosted(tool: String) -> bool {
        session.internal(host).admit_hosted(&tool)
    }
    fn respond(state: Value, blocks: Vec<Value>, is_json: bool) -> TurnStep {
        let detour = typed::<Option<Detour>>(state)?.unwrap_or_default();
        let (detour, delivery) = session.internal(host).respond(&detour, &blocks, is_json)?;
        Ok(TurnStep { state: json!(detour), messages: detour.messages, delivery })
    }
    fn keep_signed(written: Vec<Value>, shown: Vec<Value>) -> () {
        session.internal(host).keep_signed(&written, &shown)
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
    fn repeat(tool: String, args: Value, facts: Value, call_id: String) -> Decided {
        decided(session.internal(host).repeat(request(&tool, &args, &facts), &call_id))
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
    fn hear(part: usize, text: String) -> Vec<Released> {
        flow.turn()?.hear(part, &text)
    }
    fn hold(part: usize) -> () {
        flow.turn().map(|turn| turn.hold(part))
    }
    fn show(part: usize, block: Value) -> Value {
        flow.turn()?.show(part, &block, &Detour::default())
    }
    fn finish_turn(blocks: Vec<Value>) -> Delivery {
        flow.turn()?.finish(&blocks, host)
    }
    fn next_step() -> RelayStep {
        let Flow::Relay(relay) = flow else { return Err(stream_ended()) };
        Ok(relay.step())
    }
});
