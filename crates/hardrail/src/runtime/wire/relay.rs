//! One request of a program, from its way in to the last byte that the program gets.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::endpoint::{Endpoint, endpoint};
use super::events::Writer;
use super::exchange::{Exchange, Round};
use super::request::Redaction;
use super::{Format, stored};
use crate::authorize::Decision;
use crate::host::Host;
use crate::limits::{admit_text, admit_value};
use crate::runtime::content::{items, typed};
use crate::runtime::conversation::{Conversation, Detour};
use crate::text::parse_json;
use crate::{Error, ErrorCode, Result};

/// Who makes a request.
#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Caller {
    /// It wants to be asked for the facts of each call.
    pub has_facts: bool,
    /// It is an adapter, which decides each call when it runs it.
    pub runs_tools: bool,
}

/// What the host does next.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RelayStep {
    pub action: RelayAction,
    /// What the program gets first.
    pub output: String,
    /// To send, or to give as the whole response. Null stands for the one that the host has.
    pub body: Option<String>,
    pub is_stream: bool,
    /// What ends a stream if the provider refuses this request.
    pub otherwise: Option<String>,
    pub calls: Vec<ToolCall>,
    pub decision: Option<Decision>,
}

/// Send and leave the response alone; send, push the response and settle; settle, with the facts of `calls`; raise
/// `decision`; or nothing more.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum RelayAction {
    Pass,
    Send,
    Settle,
    Wait,
    #[default]
    Done,
}

/// A call with its placeholders restored.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ToolCall {
    pub tool: String,
    pub args: Value,
}

/// A response whose call waits for a person, as the session keeps it for the same request.
#[derive(Serialize, Deserialize)]
pub(super) struct Held {
    pub response: String,
    pub detour: Detour,
    pub usage: Value,
}

/// A guarded request. The host follows its steps.
#[derive(Clone)]
pub struct Relay {
    pub(super) step: RelayStep,
    pub(super) exchange: Option<Exchange>,
}

impl Relay {
    pub(crate) fn open(
        conversation: &mut Conversation,
        (method, path, body): (&str, &str, &str),
        caller: Caller,
        host: &dyn Host,
    ) -> Result<Self> {
        let mut step = RelayStep { action: RelayAction::Pass, ..RelayStep::default() };
        let (format, is_answered) = match endpoint(method, path, !body.is_empty())? {
            Endpoint::Textless => return Ok(Self { step, exchange: None }),
            Endpoint::Reader(format) => (format, false),
            Endpoint::Model(format) => (format, true),
        };
        admit_text(body)?;
        let mut request = parse_json(body).map_err(|error| {
            Error::input(format!("the request is {}", error.message))
                .with_help("a text that is cut inside an emoji has this effect")
        })?;
        if !request.is_object() {
            return Err(Error::input("the request is no JSON object"));
        }
        admit_value(&request)?;
        let (is_json, is_stream) = (format.examine(&request)?, request["stream"] == true);
        // Few sessions have held a response, and the others need no look at the request for that.
        let held = conversation.kept(&["held"]).and_then(|_| conversation.kept(&["held", &essence(format, &request)]));
        let mut redaction = Redaction { conversation, format, caller, host, has_changed: false };
        redaction.request(&mut request)?;
        let has_changed = redaction.has_changed;
        let has_changed = stored::go_on(conversation, format, &mut request) || has_changed;
        step.body = has_changed.then(|| request.to_string());
        if !is_answered {
            return Ok(Self { step, exchange: None });
        }
        let held = held.and_then(|held| Held::deserialize(&*held).ok());
        let (detour, usage) = held.as_ref().map(|held| (held.detour.clone(), held.usage.clone())).unwrap_or_default();
        let last = items(&request[format.history()]).last().filter(|_| format.takes_prefill());
        let prefill: String =
            last.filter(|message| message["role"] == "assistant").into_iter().flat_map(typed).collect();
        let mut round = Round::next(conversation, is_json, &detour, if detour.denials == 0 { &prefill } else { "" })?;
        (step.action, step.is_stream) = (RelayAction::Send, is_stream);
        if let Some(held) = held {
            (round.text, round.was_held, step.action) = (held.response, true, RelayAction::Settle);
        }
        let (body, request, writer) = (body.into(), request.into(), Writer::default());
        let mut exchange =
            Exchange { format, caller, body, request, is_stream, is_json, prefill, detour, usage, writer, round };
        // Its calls are committed only once the program has read up to them.
        if exchange.round.was_held && is_stream {
            exchange.read_events(false)?;
            exchange.begin()?;
            step.output = std::mem::take(&mut exchange.writer.text);
        }
        Ok(Self { step, exchange: Some(exchange) })
    }

    /// What the host must do next. It is given once.
    pub fn step(&mut self) -> RelayStep {
        std::mem::take(&mut self.step)
    }

    /// Takes more of the provider's response, and returns what the program may have of a stream.
    pub fn push(&mut self, chunk: &str) -> Result<&str> {
        let exchange = self.exchange.as_mut().ok_or_else(ended)?;
        exchange.writer.text.clear();
        exchange.round.text.push_str(chunk);
        if exchange.is_stream {
            exchange.read_events(false)?;
        } else {
            admit_text(&exchange.round.text)?;
        }
        Ok(&exchange.writer.text)
    }
}

pub(super) fn ended() -> Error {
    Error::new(ErrorCode::InvalidState, "the request has ended")
}

/// What makes two requests the same, as the program wrote them. A trace id, or the like, does not count.
pub(super) fn essence(format: &dyn Format, request: &Value) -> String {
    // The results of calls mark a place in the conversation, also where the history before them is left to the provider.
    let mut last = items(&request[format.history()]).last().cloned().unwrap_or_default();
    let fields = [format.history(), "system", "instructions", "previous_response_id", "thread", "conversation"];
    let place = if format.results(&mut last).is_empty() { json!(fields.map(|key| &request[key])) } else { last };
    json!([place, request["model"], request["stream"] == true]).to_string()
}
