//! One response of a model on its way to the user, as a framework has it: a text, and perhaps the arguments of output
//! tools, which are the answer in structured form. Its tool calls may go on only if it is approved.

use serde::Serialize;
use serde_json::{Value, json};

use super::reply::{Next, Record, Rewriting};
use super::stream::{Release, Stream};
use super::voice::Voice;
use crate::host::Host;
use crate::{Result, text};

/// What a model gave.
#[derive(Clone, Copy)]
pub struct Response<'a> {
    pub text: &'a str,
    pub outputs: &'a [Value],
    /// The text was asked for as JSON, and is judged by its strings.
    pub is_json: bool,
}

/// What takes the place of a response.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Delivery {
    /// Whether the response's tool calls may go on. If not, `text` ends with the fallback.
    pub approved: bool,
    /// At the end of a stream, only what has not been released yet.
    pub text: String,
    pub outputs: Vec<Value>,
}

/// A rejected draft and the feedback on it, which the next request adds to the history.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Exchange {
    pub draft: String,
    pub feedback: String,
}

impl Voice {
    /// One turn of the rewrite loop. The draft in an exchange is not redacted yet.
    pub(super) fn respond(
        &self,
        rewriting: &mut Rewriting,
        response: Response,
        record: Record,
    ) -> Result<Result<Delivery, Exchange>> {
        let Response { text, outputs, is_json } = response;
        let parsed = is_json.then(|| text::parse_json(text).ok()).flatten().filter(|value| !value.is_string());
        let is_plain = parsed.is_none() && outputs.is_empty();
        if is_plain && text.is_empty() {
            return Ok(Ok(Delivery { approved: true, text: String::new(), outputs: Vec::new() }));
        }
        let (verdict, mut said) = match is_plain {
            true => self.say(text).map(|(verdict, said)| (verdict, said.map(|text| json!([text]))))?,
            false => self.say_value(
                &[parsed.unwrap_or_else(|| text.into())].into_iter().chain(outputs.iter().cloned()).collect(),
            )?,
        };
        let mut parts =
            said.take().and_then(|said| if let Value::Array(parts) = said { Some(parts.into_iter()) } else { None });
        let shown = parts.as_mut().and_then(Iterator::next).map(|first| match first {
            Value::String(text) => text,
            json => json.to_string(),
        });
        Ok(match self.conclude(rewriting, verdict, shown, record)? {
            Next::Reply(reply) => Ok(Delivery {
                approved: reply.approved,
                text: reply.text,
                outputs: parts.into_iter().flatten().collect(),
            }),
            Next::Feedback(feedback) => {
                let lines: Vec<String> =
                    [text.to_owned()].into_iter().chain(outputs.iter().map(Value::to_string)).collect();
                Err(Exchange { draft: lines.join("\n").trim().to_owned(), feedback })
            }
        })
    }
}

/// A response that is streamed, so that no rewrite is possible. JSON is held until it is whole.
pub struct StreamedTurn {
    voice: Voice,
    stream: Option<Stream>,
    has_text: bool,
    has_shown: bool,
}

impl StreamedTurn {
    pub(crate) fn new(voice: Voice, is_json: bool) -> Result<Self> {
        let stream = (!is_json).then(|| Stream::new(voice.clone(), Release::Early)).transpose()?;
        Ok(Self { voice, stream, has_text: false, has_shown: false })
    }

    /// Returns the text that may now be shown.
    pub fn push(&mut self, chunk: &str) -> Result<&str> {
        self.has_text |= !chunk.is_empty();
        let released = self.stream.as_mut().map_or(Ok(""), |stream| stream.push(chunk))?;
        self.has_shown |= !released.is_empty();
        Ok(released)
    }

    /// `text` is all of the response's text. It is read only if none was pushed, or if it is JSON.
    pub fn finish(&mut self, mut text: &str, outputs: &[Value], host: &dyn Host) -> Result<Delivery> {
        let (is_json, mut rest) = (self.stream.is_none(), String::new());
        if let Some(stream) = self.stream.as_mut().filter(|_| self.has_text) {
            (rest, text) = (stream.finish(host)?.to_owned(), "");
            if !stream.was_sent() {
                return Ok(Delivery { approved: false, text: rest, outputs: Vec::new() });
            }
        }
        let delivery =
            self.voice.respond(&mut Rewriting::last(), Response { text, outputs, is_json }, &mut |verdict| {
                self.voice.record(verdict, host)
            })?;
        let delivery = delivery.map_err(|_| crate::Error::input("a streamed response cannot be rewritten"))?;
        let gap = if (self.has_shown || !rest.is_empty()) && !delivery.text.is_empty() { "\n\n" } else { "" };
        Ok(Delivery { text: rest + gap + &delivery.text, ..delivery })
    }

    /// Whether text beside the reply, such as reasoning, holds neither a forbidden phrase nor a secret.
    pub fn may_show(&self, text: &str) -> Result<bool> {
        self.voice.may_show(text)
    }
}
