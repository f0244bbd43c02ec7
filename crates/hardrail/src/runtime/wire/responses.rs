//! OpenAI's Responses. Each part of a message is a block, and so is each other item.

use serde_json::{Value, json};

use super::{
    Answer, Call, Ending, Format, Heard, Piece, Place, Returned, Writer, append, number, set_function_arguments, take,
    take_list, unguardable, unreadable, with,
};
use crate::Result;
use crate::runtime::content::{is_call, items, kind, spoken, string};

pub(super) struct Responses;

/// Where a call of one of OpenAI's own kinds has its arguments.
const ACTIONS: [&str; 2] = ["action", "operation"];

fn put(answer: &mut Answer, key: (u64, u64), block: Value) -> usize {
    let Some(part) = answer.find(key) else { return answer.add(key, block) };
    answer.blocks[part] = block;
    part
}

fn put_item(answer: &mut Answer, index: u64, mut item: Value) {
    if kind(&item) != "message" {
        put(answer, (index, 0), item);
        return;
    }
    take_list(&mut item, "content").into_iter().zip(0..).for_each(|(block, at)| _ = put(answer, (index, at), block));
    let places = answer.places.iter_mut().rev().skip_while(|place| place.key.0 != index);
    places.take_while(|place| place.key.0 == index).for_each(|place| place.frame = item.clone());
    // Its parts may be yet to come.
    answer.announced = item;
}

fn put_part(answer: &mut Answer, key: (u64, u64), block: Value) -> usize {
    let part = put(answer, key, block);
    answer.places[part].frame = answer.announced.clone();
    part
}

/// The fallback has no message of its own if the response had no text.
fn framed(block: Value, frame: &Value) -> (Value, Value) {
    match spoken(&block) {
        Some(text) if frame.is_null() => (
            json!({"type": "output_text", "text": text, "annotations": items(&block["annotations"])}),
            json!({"type": "message", "id": "msg_fallback", "role": "assistant", "status": "completed"}),
        ),
        _ => (block, frame.clone()),
    }
}

fn output(answer: Answer) -> Vec<Value> {
    let (mut output, mut last) = (Vec::<Value>::new(), None);
    for (block, Place { key, frame, .. }) in answer.blocks.into_iter().zip(answer.places) {
        let (block, frame) = framed(block, &frame);
        let place = Some((key.0, frame["id"].clone()));
        match output.last_mut() {
            _ if frame.is_null() => output.push(block),
            Some(message) if last == place => append(&mut message["content"], json!([block])),
            _ => output.push(with(&frame, json!({"content": [block]}))),
        }
        last = place.filter(|_| !frame.is_null());
    }
    output
}

fn event(writer: &mut Writer, name: &str, fields: Value) {
    writer.event(&with(&json!({"type": format!("response.{name}"), "sequence_number": writer.events}), fields));
}

/// An event about the item that is being written.
fn item_event(writer: &mut Writer, name: &str, fields: Value) {
    event(writer, name, with(&json!({"item_id": writer.frame["id"], "output_index": writer.key.0}), fields));
}

fn part_event(writer: &mut Writer, name: &str, fields: Value) {
    item_event(writer, name, with(&json!({"content_index": writer.key.1}), fields));
}

/// `empty` has the fields that later events fill.
fn open_item(writer: &mut Writer, item: &Value, mut empty: Value) {
    close_item(writer);
    if item["status"] == "completed" {
        empty["status"] = "in_progress".into();
    }
    event(writer, "output_item.added", json!({"output_index": writer.key.0, "item": with(item, empty)}));
    writer.frame = item.clone();
}

fn close_item(writer: &mut Writer) {
    let item = writer.frame.take();
    if !item.is_null() {
        event(writer, "output_item.done", json!({"output_index": writer.key.0, "item": item}));
        writer.key = (writer.key.0 + 1, 0);
    }
}

fn open_part(writer: &mut Writer, block: &Value, place: &Place, empty: Value) {
    let (block, frame) = framed(block.clone(), &place.frame);
    if place.key.1 == 0 || kind(&writer.frame) != "message" || writer.frame["id"] != frame["id"] {
        open_item(writer, &with(&frame, json!({"content": []})), json!({}));
    }
    part_event(writer, "content_part.added", json!({"part": with(&block, empty)}));
}

fn close_part(writer: &mut Writer, block: &Value, place: &Place) {
    let (block, frame) = framed(block.clone(), &place.frame);
    if let Some(text) = spoken(&block) {
        for (index, annotation) in items(&block["annotations"]).iter().enumerate() {
            let fields = json!({"annotation_index": index, "annotation": annotation});
            part_event(writer, "output_text.annotation.added", fields);
        }
        part_event(writer, "output_text.done", json!({"text": text, "logprobs": []}));
    } else if kind(&block) == "refusal" {
        open_part(writer, &block, place, json!({"refusal": ""}));
        part_event(writer, "refusal.delta", json!({"delta": block["refusal"]}));
        part_event(writer, "refusal.done", json!({"refusal": block["refusal"]}));
    } else {
        open_part(writer, &block, place, json!({}));
    }
    part_event(writer, "content_part.done", json!({"part": block}));
    let mut content = take_list(&mut writer.frame, "content");
    content.push(block);
    (writer.frame, writer.key.1) = (with(&frame, json!({"content": content})), writer.key.1 + 1);
}

fn write_item(writer: &mut Writer, item: &Value) {
    let mut spell = |name: &str, key: &str| {
        open_item(writer, item, json!({key: ""}));
        item_event(writer, &format!("{name}.delta"), json!({"delta": item[key]}));
        item_event(writer, &format!("{name}.done"), json!({"name": item["name"], key: item[key]}));
    };
    match kind(item) {
        "function_call" => spell("function_call_arguments", "arguments"),
        "custom_tool_call" => spell("custom_tool_call_input", "input"),
        "reasoning" => {
            let content = item["content"].as_array().map(|_| ("content", json!([])));
            open_item(writer, item, [("summary", json!([]))].into_iter().chain(content).collect());
            write_reasoning(writer, item, ["summary", "reasoning_summary_part", "reasoning_summary_text"]);
            write_reasoning(writer, item, ["content", "content_part", "reasoning_text"]);
        }
        _ => open_item(writer, item, json!({})),
    }
    close_item(writer);
}

fn write_reasoning(writer: &mut Writer, item: &Value, [list, part_name, text_name]: [&str; 3]) {
    for (index, part) in items(&item[list]).iter().enumerate() {
        let mut event = |name: &str, step: &str, key: &str, value: &Value| {
            item_event(writer, &format!("{name}.{step}"), json!({format!("{list}_index"): index, key: value}));
        };
        event(part_name, "added", "part", &with(part, json!({"text": ""})));
        event(text_name, "delta", "delta", &part["text"]);
        event(text_name, "done", "text", &part["text"]);
        event(part_name, "done", "part", part);
    }
}

impl Format for Responses {
    fn history(&self) -> &'static str {
        "input"
    }

    fn settings(&self) -> &'static str {
        "tool_choice reasoning conversation include stream_options"
    }

    fn examine(&self, request: &Value) -> Result<bool> {
        if request["background"] == true {
            return Err(unguardable("a response in the background", "leave `background` out"));
        }
        Ok(kind(&request["text"]["format"]).starts_with("json"))
    }

    fn hosted<'a>(&self, tool: &'a Value) -> Option<&'a str> {
        Some(kind(tool)).filter(|kind| !matches!(*kind, "function" | "custom" | "namespace"))
    }

    fn names(&self, item: &Value) -> Vec<(String, String)> {
        let calls = self.calls(std::slice::from_ref(item));
        calls.into_iter().map(|call| (call.id, call.name)).collect()
    }

    fn results<'a>(&self, item: &'a mut Value) -> Vec<Returned<'a>> {
        let (call_id, failed) = (string(item, "call_id").to_owned(), item["status"] == "failed");
        let is_result = kind(item).ends_with("_call_output");
        let content = item.get_mut("output").filter(|_| is_result);
        Vec::from_iter(content.map(|content| Returned { call_id, tool: None, failed, content }))
    }

    fn split(&self, mut envelope: Value) -> Result<Answer> {
        let Value::Array(output) = take(&mut envelope, "output") else { return Err(unreadable("Responses")) };
        let mut answer = Answer { envelope, is_whole: true, ..Answer::default() };
        output.into_iter().zip(0..).for_each(|(item, index)| put_item(&mut answer, index, item));
        Ok(answer)
    }

    fn join(&self, mut answer: Answer) -> Value {
        let mut envelope = answer.envelope.take();
        envelope["output"] = output(answer).into();
        envelope
    }

    fn amend(&self, answer: &mut Answer, _: Ending) {
        // Some servers repeat the text here.
        answer.envelope.as_object_mut().map(|fields| fields.shift_remove("output_text"));
    }

    fn is_cut_short(&self, envelope: &Value) -> bool {
        envelope["status"] == "incomplete"
    }

    fn calls(&self, blocks: &[Value]) -> Vec<Call> {
        let has_run = |call: &Value| {
            blocks.iter().any(|item| kind(item).ends_with("_output") && item["call_id"] == call["call_id"])
        };
        let calls = blocks.iter().enumerate().filter(|(_, item)| is_call(item));
        let calls = calls.filter(|(_, item)| item["name"].is_string() || !has_run(item)).map(|(part, item)| {
            let (id, name) = (string(item, "call_id"), kind(item).trim_end_matches("_call"));
            let args =
                ACTIONS.iter().chain(&["arguments"]).find_map(|key| item.get(key).filter(|args| args.is_object()));
            match item["name"].is_string() {
                true => Call::of_function((part, item), id, item),
                false => Call::new(
                    (part, item),
                    id,
                    name,
                    args.cloned().unwrap_or_else(|| json!({"actions": item["actions"]})),
                ),
            }
        });
        calls.collect()
    }

    fn set_arguments(&self, item: &mut Value, args: &Value) {
        match ACTIONS.into_iter().find(|key| item[key].is_object()) {
            Some(key) => item[key] = args.clone(),
            None if item["actions"].is_array() => item["actions"] = args["actions"].clone(),
            None => set_function_arguments(item, args),
        }
    }

    fn echo(&self, answer: Answer, request: &Value) -> Vec<Value> {
        let mut output = output(answer);
        // Reasoning that is neither stored nor sealed cannot go back, and then nor can the ids of what followed it.
        let is_lost = |item: &Value| kind(item) == "reasoning" && !item["encrypted_content"].is_string();
        if request["store"] == false && output.iter().any(is_lost) {
            output.retain(|item| !is_lost(item));
            output.iter_mut().filter_map(Value::as_object_mut).for_each(|fields| _ = fields.shift_remove("id"));
        }
        output
    }

    fn answers(&self, answers: &[(&Call, String)]) -> Option<Vec<Value>> {
        let answer = |(call, text): &(&Call, String)| {
            let kind = call.kind.as_str();
            let fields = match kind {
                "function_call" | "custom_tool_call" | "local_shell_call" => json!({"output": text}),
                "apply_patch_call" => json!({"status": "failed", "output": text}),
                "shell_call" => {
                    json!({"output": [{"stdout": "", "stderr": text, "outcome": {"type": "exit", "exit_code": 1}}]})
                }
                _ => return None,
            };
            Some(with(&json!({"type": format!("{kind}_output"), "call_id": call.id}), fields))
        };
        answers.iter().map(answer).collect()
    }

    fn previous(&self) -> Option<&'static str> {
        Some("/previous_response_id")
    }

    fn absorb(&self, answer: &mut Answer, mut event: Value) -> Result<Heard> {
        let key = (number(&event, "output_index"), number(&event, "content_index"));
        let is_of_message = answer.find((key.0, 0)).is_none_or(|part| !answer.places[part].frame.is_null());
        match kind(&event).trim_start_matches("response.") {
            "error" => return Ok(Heard::Failure(event)),
            "keepalive" => return Ok(Heard::Ping),
            "failed" if event["response"].is_object() => {
                event["response"]["output"] = json!([]);
                return Ok(Heard::Failure(event));
            }
            "created" | "in_progress" | "queued" if event["response"].is_object() => {
                answer.envelope = with(&event["response"], json!({"output": null}));
            }
            "output_item.added" | "output_item.done" => put_item(answer, key.0, take(&mut event, "item")),
            "content_part.added" | "content_part.done" if is_of_message => {
                put_part(answer, key, take(&mut event, "part"));
            }
            "output_text.delta" => {
                let empty = || json!({"type": "output_text", "text": "", "annotations": []});
                let part = answer.find(key).unwrap_or_else(|| put_part(answer, key, empty()));
                if spoken(&answer.blocks[part]).is_some() {
                    append(&mut answer.blocks[part]["text"], string(&event, "delta").into());
                    return Ok(Heard::Text(part, string(&event, "delta").to_owned()));
                }
            }
            "completed" | "incomplete" => {
                let last = self.split(take(&mut event, "response"))?;
                // Its items count if they are those that were streamed, since the text was released by their numbers.
                let mut kinds = last.blocks.iter().map(kind);
                match answer.blocks.iter().all(|block| kinds.next() == Some(kind(block))) {
                    true => *answer = last,
                    false => (answer.envelope, answer.is_whole) = (last.envelope, true),
                }
            }
            _ => {}
        }
        Ok(Heard::Nothing)
    }

    fn write(&self, writer: &mut Writer, piece: Piece) {
        match piece {
            Piece::Begin(envelope) => {
                let response = with(envelope, json!({"status": "in_progress", "output": [], "usage": null}));
                event(writer, "created", json!({"response": response}));
                event(writer, "in_progress", json!({"response": response}));
            }
            Piece::Open(block, place) => open_part(writer, block, place, json!({"text": "", "annotations": []})),
            Piece::Text(text) => part_event(writer, "output_text.delta", json!({"delta": text, "logprobs": []})),
            Piece::Close(block, place) if spoken(block).is_some() || !place.frame.is_null() => {
                close_part(writer, block, place);
            }
            Piece::Close(item, _) => write_item(writer, item),
            Piece::End(envelope) => {
                close_item(writer);
                let name = if envelope["status"] == "incomplete" { "incomplete" } else { "completed" };
                let response = self.join(Answer { envelope: envelope.clone(), ..writer.shown.clone() });
                event(writer, name, json!({"response": response}));
            }
        }
    }
}
