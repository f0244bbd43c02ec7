//! One request of a program, from its way in to the last byte that the program gets.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::endpoint::{Endpoint, endpoint};
use super::events::{Reader, Writer};
use super::request::Redaction;
use super::{Answer, Format, Heard, Piece, Place, append, stored};
use crate::authorize::Decision;
use crate::host::Host;
use crate::limits::{admit_text, admit_value};
use crate::runtime::content::{is_call, items, spoken, typed};
use crate::runtime::conversation::{Conversation, Detour};
use crate::runtime::turn::{Released, Turn};
use crate::runtime::voice::Voice;
use crate::text::{among, parse_json};
use crate::{Error, ErrorCode, Result};

/// The fields of a response that repeat its request, or hold no words.
const ECHOED: &str = "id model previous_response_id instructions tools tool_choice text reasoning metadata prompt user safety_identifier \
    prompt_cache_key conversation usage object system_fingerprint service_tier container choices";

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

#[derive(Clone)]
pub(super) struct Exchange {
    pub format: &'static dyn Format,
    pub caller: Caller,
    /// As the program wrote it, and redacted.
    pub body: Arc<str>,
    pub request: Arc<Value>,
    pub is_stream: bool,
    pub is_json: bool,
    /// The words with which the program has begun the reply.
    pub prefill: String,
    pub detour: Detour,
    /// Of the responses before this one.
    pub usage: Value,
    pub writer: Writer,
    pub round: Round,
}

/// One response of the provider.
#[derive(Clone)]
pub(super) struct Round {
    pub text: String,
    reader: Reader,
    pub answer: Answer,
    pub voice: Voice,
    pub turn: Turn,
    /// The blocks before this have been written, and this one is open.
    pub written: usize,
    is_open: bool,
    pub has_failed: bool,
    /// It comes from the session, and not from the provider.
    pub was_held: bool,
}

impl Round {
    pub fn next(conversation: &Conversation, is_json: bool, detour: &Detour, prefill: &str) -> Result<Self> {
        let mut round = Self::new(conversation.voice(), is_json, conversation.may_rewrite(detour));
        round.turn = round.turn.continuing(if detour.denials == 0 { prefill } else { "" })?;
        Ok(round)
    }

    pub fn new(voice: Voice, is_json: bool, may_rewrite: bool) -> Self {
        let (text, reader, answer, written, is_open, has_failed, was_held) = Default::default();
        let turn = Turn::new(voice.clone(), is_json, may_rewrite);
        Self { text, reader, answer, voice, turn, written, is_open, has_failed, was_held }
    }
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
        let mut request =
            parse_json(body).map_err(|error| Error::input(format!("the request is {}", error.message)))?;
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
        let mut round = Round::next(conversation, is_json, &detour, &prefill)?;
        (step.action, step.is_stream) = (RelayAction::Send, is_stream);
        if let Some(held) = held {
            (round.text, round.was_held, step.action) = (held.response, true, RelayAction::Settle);
        }
        let (body, request, writer) = (body.into(), request.into(), Writer::default());
        let exchange =
            Exchange { format, caller, body, request, is_stream, is_json, prefill, detour, usage, writer, round };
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

/// A history as a list. Responses also takes a bare text.
pub(super) fn listed(history: &Value) -> Vec<Value> {
    if history.is_string() { vec![json!({"role": "user", "content": history})] } else { items(history).to_vec() }
}

impl Exchange {
    pub fn read_events(&mut self, is_whole: bool) -> Result<()> {
        while let Some(data) = self.round.reader.next(&self.round.text, is_whole)? {
            if data.trim() == "[DONE]" || self.round.has_failed {
                continue;
            }
            let event = parse_json(&data).ok().filter(Value::is_object);
            let event = event.ok_or_else(|| Error::input("an event of the provider's stream is no JSON object"))?;
            let known = self.round.answer.blocks.len();
            let heard = self.format.absorb(&mut self.round.answer, event)?;
            let Round { answer, turn, .. } = &mut self.round;
            (known..answer.blocks.len()).filter(|part| is_call(&answer.blocks[*part])).for_each(|part| turn.hold(part));
            match heard {
                Heard::Nothing => {}
                Heard::Ping => self.writer.text.push_str(": ping\n\n"),
                Heard::Text(part, text) => {
                    let released = turn.hear(part, &text)?;
                    self.write(&released, None)?;
                }
                Heard::Failure(mut event) => {
                    if !self.round.answer.envelope.is_null() {
                        self.begin()?;
                    }
                    self.round.voice.clean(&mut event)?;
                    event.get_mut("response").into_iter().for_each(|response| self.keep_id(response));
                    self.writer.event(&event);
                    self.round.has_failed = true;
                }
            }
        }
        Ok(())
    }

    /// Writes released text, and the blocks before it. `shown` has the blocks once they are judged.
    pub fn write(&mut self, released: &[Released], shown: Option<&[Value]>) -> Result<()> {
        for Released { part, text } in released {
            self.write_before(*part, shown)?;
            self.open(shown);
            self.format.write(&mut self.writer, Piece::Text(text));
        }
        Ok(())
    }

    pub fn write_before(&mut self, end: usize, shown: Option<&[Value]>) -> Result<()> {
        self.begin()?;
        for part in self.round.written..end {
            let Round { answer, turn, .. } = &self.round;
            let block = shown
                .map_or_else(|| turn.show(part, &answer.blocks[part], &self.detour), |shown| Ok(shown[part].clone()))?;
            if spoken(&block).is_some() {
                self.open(shown);
            }
            if !block.is_null() {
                let place = self.round.place(part);
                self.format.write(&mut self.writer, Piece::Close(&block, &place));
                self.writer.shown.blocks.push(block);
                self.writer.shown.places.push(place);
            }
            (self.round.written, self.round.is_open) = (part + 1, false);
        }
        Ok(())
    }

    fn begin(&mut self) -> Result<()> {
        if self.writer.events == 0 {
            let envelope = self.round.envelope()?;
            self.format.write(&mut self.writer, Piece::Begin(&envelope));
            self.writer.shown.envelope = envelope;
        }
        Ok(())
    }

    /// An SDK refuses a stream whose id changes.
    pub fn keep_id(&self, envelope: &mut Value) {
        if let Some((id, first)) = envelope.get_mut("id").zip(self.writer.shown.envelope.get("id")) {
            *id = first.clone();
        }
    }

    fn open(&mut self, shown: Option<&[Value]>) {
        if !std::mem::replace(&mut self.round.is_open, true) {
            // Its other fields are yet to be read, and come when it closes.
            let block = &shown.unwrap_or(&self.round.answer.blocks)[self.round.written];
            let empty = json!({"type": block["type"], "text": ""});
            self.format.write(&mut self.writer, Piece::Open(&empty, &self.round.place(self.round.written)));
        }
    }

    /// The request again, with these messages after its history, or in its place if the provider keeps that.
    pub fn again(&self, messages: &[Value]) -> String {
        let (key, mut request) = (self.format.history(), (*self.request).clone());
        let mut history = Value::from(if self.is_kept() { Vec::new() } else { listed(&request[key]) });
        append(&mut history, messages.into());
        if !self.prefill.is_empty() && self.detour.denials == 0 {
            append(&mut history, json!([{"role": "assistant", "content": self.prefill}]));
        }
        request[key] = history;
        // A call that the provider's own code has made is answered in that code's container.
        if let Some(id) =
            self.round.answer.envelope["container"].get("id").filter(|_| !request["container"].is_object())
        {
            request["container"] = id.clone();
        }
        // It may be made to call the very tool that is denied.
        if self.detour.denials > 0 {
            request.as_object_mut().map(|fields| fields.shift_remove("tool_choice"));
        }
        request.to_string()
    }

    /// Whether the provider adds each response to a conversation of its own.
    pub fn is_kept(&self) -> bool {
        stored::conversation_id(&self.request).is_some()
    }
}

impl Round {
    pub fn place(&self, part: usize) -> Place {
        self.answer.places.get(part).cloned().unwrap_or_default()
    }

    /// The envelope as it may be shown: a field that is not known could hold the model's words.
    pub fn envelope(&self) -> Result<Value> {
        let mut envelope = self.answer.envelope.clone();
        for (key, field) in envelope.as_object_mut().into_iter().flatten() {
            let is_name = |text: &str| text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
            if !field.is_number() && !field.as_str().is_some_and(is_name) && !among(key, ECHOED) {
                self.voice.clean(field)?;
            }
        }
        Ok(envelope)
    }
}
