//! A history that the provider keeps, and that therefore has what the program never got.

use serde_json::Value;

use super::{Format, listed};
use crate::Result;
use crate::runtime::content::{items, string};
use crate::runtime::conversation::Conversation;

/// The name of a conversation to which the provider adds every request and response.
pub(super) fn conversation_id(request: &Value) -> Option<&str> {
    request["conversation"].as_str().or(request["conversation"]["id"].as_str())
}

/// Makes a request go on from where the provider's history really ends. Says whether that has changed it.
pub(super) fn go_on(conversation: &Conversation, format: &dyn Format, request: &mut Value) -> bool {
    let mut has_changed = false;
    let previous = format.previous().and_then(|pointer| request.pointer_mut(pointer)).map(|id| {
        if let Some(last) = conversation.kept(&["ends in", id.as_str().unwrap_or_default()]) {
            (*id, has_changed) = ((*last).clone(), true);
        }
        id.clone()
    });
    let place = conversation_id(request).or(previous.as_ref().and_then(Value::as_str));
    if let Some(answers) = place.and_then(|place| conversation.kept(&["owed", place])) {
        request[format.history()] = [items(&answers), &listed(&request[format.history()])].concat().into();
        has_changed = true;
    }
    has_changed
}

/// Notes the answers to calls that the program did not get, which the provider wants in the next request.
pub(super) fn owe(
    conversation: &mut Conversation,
    request: &Value,
    response: &Value,
    answers: Vec<Value>,
) -> Result<()> {
    let place = conversation_id(request).unwrap_or(string(response, "id"));
    conversation.keep(&["owed", place], Some(answers.into()))
}

/// A conversation takes its answers once.
pub(super) fn note_answered(conversation: &mut Conversation, request: &Value) -> Result<()> {
    conversation_id(request).map_or(Ok(()), |place| conversation.keep(&["owed", place], None))
}

/// A stream keeps the id that it began with, though it ends with another response.
pub(super) fn note_ending(conversation: &mut Conversation, first: &Value, last: &Value) -> Result<()> {
    match first["id"].as_str().filter(|_| first["id"] != last["id"]) {
        Some(id) => conversation.keep(&["ends in", id], Some(last["id"].clone())),
        None => Ok(()),
    }
}
