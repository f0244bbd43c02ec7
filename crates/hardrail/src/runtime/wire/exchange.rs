//! The responses to one request as they arrive, and the stream that the program gets of them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::events::{Reader, Writer};
use super::{Answer, Caller, Format, Heard, Piece, Place, append, listed, stored};
use crate::runtime::content::{is_call, spoken};
use crate::runtime::conversation::{Conversation, Detour};
use crate::runtime::turn::{Released, Turn};
use crate::runtime::voice::Voice;
use crate::text::{among, parse_json};
use crate::{Error, Result};

/// The fields of a response that repeat its request, or hold no words.
const ECHOED: &str = "id model previous_response_id instructions tools tool_choice text reasoning metadata prompt user safety_identifier \
    prompt_cache_key conversation usage object system_fingerprint service_tier container choices";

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
    /// `start` is the text that it goes on from, as the user reads it.
    pub fn next(conversation: &Conversation, is_json: bool, detour: &Detour, start: &str) -> Result<Self> {
        let mut round = Self::new(conversation.voice(), is_json, conversation.may_rewrite(detour));
        round.turn = round.turn.continuing(start)?;
        Ok(round)
    }

    pub fn new(voice: Voice, is_json: bool, may_rewrite: bool) -> Self {
        let (text, reader, answer, written, is_open, has_failed, was_held) = Default::default();
        let turn = Turn::new(voice.clone(), is_json, may_rewrite);
        Self { text, reader, answer, voice, turn, written, is_open, has_failed, was_held }
    }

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

    pub fn begin(&mut self) -> Result<()> {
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
