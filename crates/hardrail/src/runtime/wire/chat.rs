//! OpenAI's Chat Completions. A message becomes a block for its text, one for each call, and one for the rest.

use serde_json::{Value, json};

use super::{
    Answer, Call, Ending, Format, Heard, Piece, Returned, Writer, append, number, set_function_arguments, take,
    take_list, unguardable, unreadable, with,
};
use crate::Result;
use crate::runtime::content::{items, kind, spoken, string};
use crate::text::among;

pub(super) struct Chat;

const TEXT: u64 = 0;
const CALL: u64 = 1;
const REST: u64 = 2;
/// The number of the one call that the older `functions` give.
const FUNCTION: u64 = u64::MAX;

/// Adds a delta. Items of a list that share an `index` are pieces of one.
fn merge(field: &mut Value, more: Value) {
    match (field, more) {
        (Value::Object(fields), Value::Object(more)) => more.into_iter().for_each(|(key, more)| {
            let is_repeated = among(&key, "id type format");
            let field = fields.entry(key).or_insert(Value::Null);
            if !is_repeated || field.is_null() || *field == "" {
                merge(field, more);
            }
        }),
        (Value::Array(items), Value::Array(more)) => more.into_iter().for_each(|more| {
            let is_same = |item: &&mut Value| more["index"].is_u64() && item["index"] == more["index"];
            match items.last_mut().filter(is_same).filter(|item| item["type"] == more["type"]) {
                Some(item) => merge(item, more),
                None => items.push(more),
            }
        }),
        (field, more) => append(field, more),
    }
}

/// Takes a whole message or a delta, and gives the text that it adds.
fn add(answer: &mut Answer, mut message: Value) -> Heard {
    // Some servers give the text as a list of parts.
    let parts: Option<String> = message["content"].as_array().and_then(|parts| parts.iter().map(spoken).collect());
    parts.into_iter().for_each(|text| message["content"] = text.into());
    let text = if message["content"].is_string() { take(&mut message, "content") } else { Value::Null };
    let (annotations, function) = (take(&mut message, "annotations"), take(&mut message, "function_call"));
    let calls = take_list(&mut message, "tool_calls");
    let mut rest = message.as_object().cloned().unwrap_or_default();
    rest.retain(|key, field| key != "role" && !field.is_null() && *field != "");
    // What comes after the text has begun cannot join a block that has been shown.
    let is_late = answer.find((TEXT, 0)).is_some();
    let mut add_to = |key: (u64, u64), block: Value| match answer.find(key) {
        Some(part) => {
            merge(&mut answer.blocks[part], block);
            part
        }
        None => answer.add(key, block),
    };
    if !rest.is_empty() {
        add_to((REST, is_late.into()), json!({"type": "rest", "fields": rest}));
    }
    let mut heard = Heard::Nothing;
    let text = text.as_str().unwrap_or_default();
    if !text.is_empty() || !items(&annotations).is_empty() {
        let part = add_to((TEXT, 0), json!({"type": "text", "text": text, "annotations": annotations}));
        heard = Heard::Text(part, text.to_owned());
    }
    for mut call in calls {
        let index =
            call.as_object_mut().and_then(|fields| fields.shift_remove("index")).and_then(|index| index.as_u64());
        add_to((CALL, index.unwrap_or(0)), json!({"type": "tool_call", "call": call}));
    }
    if function.is_object() {
        add_to((CALL, FUNCTION), json!({"type": "function_call", "call": {"function": function}}));
    }
    heard
}

fn message(blocks: Vec<Value>) -> Value {
    let mut message = json!({"role": "assistant", "content": null});
    for mut block in blocks {
        let fields = match kind(&block) {
            "text" if block["annotations"].is_null() => json!({"content": block["text"]}),
            "text" => json!({"content": block["text"], "annotations": block["annotations"]}),
            "tool_call" => json!({"tool_calls": [block["call"]]}),
            "function_call" => json!({"function_call": block["call"]["function"]}),
            _ => take(&mut block, "fields"),
        };
        merge(&mut message, fields);
    }
    message
}

fn function_key(call: &Value) -> &'static str {
    if call["custom"].is_object() { "custom" } else { "function" }
}

fn chunk(envelope: &Value, choices: Value) -> Value {
    with(envelope, json!({"choices": choices}))
}

impl Format for Chat {
    fn history(&self) -> &'static str {
        "messages"
    }

    fn settings(&self) -> &'static str {
        "tool_choice function_call logit_bias stream_options"
    }

    fn examine(&self, request: &Value) -> Result<bool> {
        if number(request, "n") > 1 {
            return Err(unguardable("several choices in one request", "leave `n` out, and make a request for each"));
        }
        if items(&request["modalities"]).iter().any(|modality| modality != "text") {
            return Err(unguardable("a reply in audio", "leave `modalities` out"));
        }
        Ok(kind(&request["response_format"]).starts_with("json"))
    }

    fn hosted<'a>(&self, tool: &'a Value) -> Option<&'a str> {
        Some(kind(tool)).filter(|kind| !matches!(*kind, "function" | "custom" | ""))
    }

    fn names(&self, message: &Value) -> Vec<(String, String)> {
        let named = |call: &Value| (string(call, "id").into(), string(&call[function_key(call)], "name").into());
        items(&message["tool_calls"]).iter().map(named).collect()
    }

    fn results<'a>(&self, message: &'a mut Value) -> Vec<Returned<'a>> {
        let tool = match string(message, "role") {
            "tool" => None,
            "function" => Some(string(message, "name").to_owned()),
            _ => return Vec::new(),
        };
        let call_id = string(message, "tool_call_id").to_owned();
        Vec::from_iter(message.get_mut("content").map(|content| Returned { call_id, tool, failed: false, content }))
    }

    fn split(&self, mut envelope: Value) -> Result<Answer> {
        let only_choice = envelope.get_mut("choices").and_then(Value::as_array_mut).filter(|all| all.len() == 1);
        let mut message = only_choice.map(|choices| take(&mut choices[0], "message")).unwrap_or_default();
        if !message.is_object() {
            return Err(unreadable("Chat Completions"));
        }
        let calls = message.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten();
        calls.filter(|call| call.is_object()).zip(0u64..).for_each(|(call, index)| call["index"] = index.into());
        let mut answer = Answer { envelope, is_whole: true, ..Answer::default() };
        add(&mut answer, message);
        Ok(answer)
    }

    fn join(&self, Answer { mut envelope, blocks, .. }: Answer) -> Value {
        envelope["choices"][0]["message"] = message(blocks);
        envelope
    }

    fn amend(&self, answer: &mut Answer, ending: Ending) {
        let choice = &mut answer.envelope["choices"][0];
        choice["logprobs"] = Value::Null;
        match ending {
            Ending::Approved => {}
            Ending::Fallback => choice["finish_reason"] = "stop".into(),
            Ending::Refusal => choice["finish_reason"] = "content_filter".into(),
        }
    }

    fn is_cut_short(&self, envelope: &Value) -> bool {
        envelope["choices"][0]["finish_reason"] == "length"
    }

    fn calls(&self, blocks: &[Value]) -> Vec<Call> {
        let calls = blocks.iter().enumerate().filter_map(|(part, block)| Some(((part, block), block.get("call")?)));
        calls.map(|(place, call)| Call::of_function(place, string(call, "id"), &call[function_key(call)])).collect()
    }

    fn set_arguments(&self, block: &mut Value, args: &Value) {
        let key = function_key(&block["call"]);
        set_function_arguments(&mut block["call"][key], args);
    }

    fn echo(&self, answer: Answer, _: &Value) -> Vec<Value> {
        let mut message = message(answer.blocks);
        message.as_object_mut().map(|fields| fields.shift_remove("annotations"));
        vec![message]
    }

    fn answers(&self, answers: &[(&Call, String)]) -> Option<Vec<Value>> {
        let answer = |(call, text): &(&Call, String)| match call.kind.as_str() {
            "tool_call" => json!({"role": "tool", "tool_call_id": call.id, "content": text}),
            _ => json!({"role": "function", "name": call.name, "content": text}),
        };
        Some(answers.iter().map(answer).collect())
    }

    fn absorb(&self, answer: &mut Answer, mut event: Value) -> Result<Heard> {
        if !event["error"].is_null() {
            return Ok(Heard::Failure(json!({"error": event["error"]})));
        }
        let mut choice = take_list(&mut event, "choices").into_iter().next().unwrap_or_default();
        let (delta, finish_reason) = (take(&mut choice, "delta"), take(&mut choice, "finish_reason"));
        answer.is_whole |= finish_reason.is_string();
        if answer.envelope.is_null() {
            answer.envelope = json!({"choices": [{"index": 0, "delta": {}, "logprobs": null, "finish_reason": null}]});
        }
        let Value::Object(fields) = event else { return Err(unreadable("Chat Completions")) };
        for (key, field) in fields.into_iter().filter(|(key, field)| !field.is_null() && key != "obfuscation") {
            answer.envelope[key] = field;
        }
        if finish_reason.is_string() {
            answer.envelope["choices"][0]["finish_reason"] = finish_reason;
        }
        // Some servers give every call the same index, or none.
        let mut delta = if delta.is_object() { delta } else { json!({}) };
        let mut calls: Vec<(u64, String)> = Vec::new();
        for call in delta.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten() {
            let known = answer.places.iter().zip(&answer.blocks).filter(|(place, _)| place.key.0 == CALL);
            let known = known.map(|(place, block)| (place.key.1, string(&block["call"], "id")));
            let known: Vec<_> = known.chain(calls.iter().map(|(index, id)| (*index, id.as_str()))).collect();
            let (id, last) = (string(call, "id").to_owned(), known.last().map(|(index, _)| *index));
            let index = match known.iter().find(|(_, known)| !id.is_empty() && *known == id) {
                Some((index, _)) => call["index"].as_u64().unwrap_or(*index),
                None if id.is_empty() => call["index"].as_u64().or(last).unwrap_or(0),
                None => call["index"].as_u64().unwrap_or(0).max(last.map_or(0, |last| last.saturating_add(1))),
            };
            calls.push((index, id));
            *call = with(call, json!({"index": index}));
        }
        Ok(add(answer, delta))
    }

    fn write(&self, writer: &mut Writer, piece: Piece) {
        let delta = match piece {
            Piece::Begin(envelope) => {
                writer.frame = with(envelope, json!({"usage": null}));
                json!({"role": "assistant", "content": ""})
            }
            Piece::Open(..) if writer.shown.blocks.iter().any(|block| spoken(block).is_some()) => {
                json!({"content": "\n\n"})
            }
            Piece::Text(text) => json!({"content": text}),
            Piece::Close(block, _) if kind(block) == "tool_call" => {
                writer.key.0 += 1;
                json!({"tool_calls": [with(&block["call"], json!({"index": writer.key.0 - 1}))]})
            }
            Piece::Close(block, _) if kind(block) == "function_call" => {
                json!({"function_call": block["call"]["function"]})
            }
            Piece::Close(block, _) if kind(block) == "rest" => block["fields"].clone(),
            Piece::Close(block, _) if !items(&block["annotations"]).is_empty() => {
                json!({"annotations": block["annotations"]})
            }
            Piece::Open(..) | Piece::Close(..) => return,
            Piece::End(envelope) => {
                writer.event(&with(envelope, json!({"usage": null})));
                if !envelope["usage"].is_null() {
                    writer.event(&chunk(envelope, json!([])));
                }
                return writer.data("[DONE]");
            }
        };
        let choices = json!([{"index": 0, "delta": delta, "logprobs": null, "finish_reason": null}]);
        writer.event(&chunk(&writer.frame, choices));
    }
}
