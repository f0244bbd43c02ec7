//! The providers' message formats, and one guarded request in any of them. The host does only the HTTP.

mod chat;
mod endpoint;
mod events;
mod exchange;
mod messages;
mod relay;
mod request;
mod responses;
mod settle;
mod stored;

use serde_json::{Value, json};

use super::content::{items, kind, string};
use crate::text::parse_json;
use crate::{Error, Result};
use events::Writer;
pub use relay::{Caller, Relay, RelayAction, RelayStep, ToolCall};

/// A response taken apart, whole or as far as it has been streamed.
#[derive(Clone, Default)]
struct Answer {
    /// All but the blocks.
    envelope: Value,
    blocks: Vec<Value>,
    /// For each block: where the format has it.
    places: Vec<Place>,
    /// The latest item that a stream has announced.
    announced: Value,
    is_whole: bool,
}

#[derive(Clone, Default)]
struct Place {
    /// The numbers by which the events of a stream name the block.
    key: (u64, u64),
    /// The item around it, without its content.
    frame: Value,
    /// Its arguments, while they are no whole JSON.
    partial: String,
}

impl Answer {
    fn add(&mut self, key: (u64, u64), block: Value) -> usize {
        self.blocks.push(block);
        self.places.push(Place { key, ..Place::default() });
        self.blocks.len() - 1
    }

    fn find(&self, key: (u64, u64)) -> Option<usize> {
        self.places.iter().rposition(|place| place.key == key)
    }
}

/// What an event of a stream means for the user.
enum Heard {
    Nothing,
    Text(usize, String),
    /// It holds none of the response, and passes at once.
    Ping,
    /// The provider's own error, which ends the stream.
    Failure(Value),
}

/// One step in writing a stream.
enum Piece<'a> {
    Begin(&'a Value),
    /// A text block opens, takes its text, and closes. Any other is written whole when it closes.
    Open(&'a Value, &'a Place),
    Text(&'a str),
    Close(&'a Value, &'a Place),
    End(&'a Value),
}

/// A call that the program would run.
struct Call {
    /// The number of its block.
    part: usize,
    /// The type of its block.
    kind: String,
    id: String,
    name: String,
    args: Value,
}

impl Call {
    fn new((part, block): (usize, &Value), id: &str, name: &str, args: Value) -> Self {
        Self { part, kind: kind(block).to_owned(), id: id.to_owned(), name: name.to_owned(), args }
    }

    /// From the fields of an OpenAI function or custom tool.
    fn of_function(place: (usize, &Value), id: &str, fields: &Value) -> Self {
        let args = match (&fields["arguments"], &fields["input"]) {
            (Value::String(text), _) if text.trim().is_empty() => json!({}),
            (Value::String(text), _) => parse_json(text).unwrap_or_default(),
            (Value::Null, Value::String(input)) => json!({"input": input}),
            (args, _) => args.clone(),
        };
        let name = [string(fields, "namespace"), string(fields, "name")].join(".");
        Self::new(place, id, name.trim_start_matches('.'), args)
    }
}

/// The reverse of [`Call::of_function`].
fn set_function_arguments(fields: &mut Value, args: &Value) {
    match &fields["arguments"] {
        Value::Null => fields["input"] = args["input"].clone(),
        Value::String(_) => fields["arguments"] = args.to_string().into(),
        _ => fields["arguments"] = args.clone(),
    }
}

/// The result of a call in a request's history.
struct Returned<'a> {
    call_id: String,
    /// If the result itself names it.
    tool: Option<String>,
    failed: bool,
    content: &'a mut Value,
}

/// What one API does differently from the others.
trait Format: Sync {
    /// The request's field that holds the conversation.
    fn history(&self) -> &'static str;
    /// The request's fields for the provider alone, which may hold its credentials.
    fn settings(&self) -> &'static str;
    /// Refuses what cannot be guarded, and says whether the reply is to be JSON.
    fn examine(&self, request: &Value) -> Result<bool>;
    /// Whether its reasoning is valid only after the very text that it followed.
    fn binds_reasoning(&self) -> bool {
        false
    }
    /// Whether its reply goes on from a last message that is the assistant's.
    fn takes_prefill(&self) -> bool {
        false
    }
    /// The policy's name for a tool that the provider runs.
    fn hosted<'a>(&self, tool: &'a Value) -> Option<&'a str>;
    /// The id and the name of each call in a message of the history.
    fn names(&self, message: &Value) -> Vec<(String, String)>;
    fn results<'a>(&self, message: &'a mut Value) -> Vec<Returned<'a>>;

    fn split(&self, body: Value) -> Result<Answer>;
    fn join(&self, answer: Answer) -> Value;
    /// Makes the envelope fit blocks that have changed.
    fn amend(&self, answer: &mut Answer, ending: Ending);
    /// Whether the model was stopped by a limit, perhaps inside a call.
    fn is_cut_short(&self, envelope: &Value) -> bool;
    fn calls(&self, blocks: &[Value]) -> Vec<Call>;
    fn set_arguments(&self, block: &mut Value, args: &Value);
    /// The response as messages of a history.
    fn echo(&self, answer: Answer, request: &Value) -> Vec<Value>;
    /// The messages that answer calls with these texts. `None` if one takes no text.
    fn answers(&self, answers: &[(&Call, String)]) -> Option<Vec<Value>>;
    /// A JSON pointer to where a request names the response that it goes on from, if the provider keeps the history.
    fn previous(&self) -> Option<&'static str> {
        None
    }

    fn absorb(&self, answer: &mut Answer, event: Value) -> Result<Heard>;
    fn write(&self, writer: &mut Writer, piece: Piece);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Approved,
    Fallback,
    /// The fallback, where the program expects JSON.
    Refusal,
}

fn unguardable(what: &str, help: &str) -> Error {
    Error::input(format!("hardrail cannot guard {what}")).with_help(help.to_owned())
}

fn unreadable(format: &str) -> Error {
    Error::input(format!("the provider's response is not in the {format} format"))
}

fn number(event: &Value, key: &str) -> u64 {
    event[key].as_u64().unwrap_or_default()
}

/// Null if it is not there.
fn take(object: &mut Value, key: &str) -> Value {
    object.get_mut(key).map(Value::take).unwrap_or_default()
}

fn take_list(object: &mut Value, key: &str) -> Vec<Value> {
    if let Value::Array(items) = take(object, key) { items } else { Vec::new() }
}

/// To a text or a list.
fn append(field: &mut Value, more: Value) {
    match (field, more) {
        (Value::String(text), Value::String(more)) => text.push_str(&more),
        (Value::Array(items), Value::Array(more)) => items.extend(more),
        (_, Value::Null) => {}
        (field, more) => *field = more,
    }
}

/// A copy of an object with these fields set.
fn with(object: &Value, fields: Value) -> Value {
    let mut object = object.as_object().cloned().unwrap_or_default();
    if let Value::Object(fields) = fields {
        object.extend(fields);
    }
    object.into()
}

/// A history as a list. Responses also takes a bare text.
fn listed(history: &Value) -> Vec<Value> {
    if history.is_string() { vec![json!({"role": "user", "content": history})] } else { items(history).to_vec() }
}
