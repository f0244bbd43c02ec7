//! Anthropic's Messages.

use serde_json::{Value, json};

use super::{
    Answer, Call, Ending, Format, Heard, Piece, Returned, Writer, append, number, take, take_list, unguardable,
    unreadable, with,
};
use crate::Result;
use crate::runtime::content::{items, kind, spoken, string};
use crate::text::parse_json;

pub(super) struct Messages;

/// Tools of Anthropic's design that the program runs, so that each call can be judged.
const CLIENT_TOOLS: [&str; 5] = ["custom", "bash_", "text_editor_", "computer_", "memory_"];
/// The envelope's fields that a stream gives last.
const ENDING: [&str; 4] = ["stop_reason", "stop_sequence", "stop_details", "container"];

fn add_delta(answer: &mut Answer, part: usize, mut delta: Value) -> Heard {
    let (block, kind) = (&mut answer.blocks[part], take(&mut delta, "type"));
    match kind.as_str().unwrap_or_default() {
        "input_json_delta" => answer.places[part].partial.push_str(string(&delta, "partial_json")),
        "citations_delta" => append(&mut block["citations"], json!([delta["citation"]])),
        _ => {
            let fields = delta.as_object().into_iter().flatten().filter(|(_, field)| !field.is_null());
            fields.for_each(|(key, field)| append(&mut block[key], field.clone()));
        }
    }
    match spoken(block) {
        Some(_) => Heard::Text(part, string(&delta, "text").to_owned()),
        None => Heard::Nothing,
    }
}

fn start(writer: &mut Writer, block: Value) {
    let index = writer.shown.blocks.len();
    writer.event(&json!({"type": "content_block_start", "index": index, "content_block": block}));
}

fn delta(writer: &mut Writer, delta: Value) {
    writer.event(&json!({"type": "content_block_delta", "index": writer.shown.blocks.len(), "delta": delta}));
}

impl Format for Messages {
    fn history(&self) -> &'static str {
        "messages"
    }

    fn settings(&self) -> &'static str {
        "thread tool_choice thinking mcp_servers container fallback_credit_token"
    }

    fn examine(&self, request: &Value) -> Result<bool> {
        if kind(&request["resumption"]) == "enabled" {
            return Err(unguardable("a response that is resumed", "leave `resumption` out"));
        }
        Ok(request["output_config"]["format"].is_object() || request["output_format"].is_object())
    }

    fn binds_reasoning(&self) -> bool {
        true
    }

    fn takes_prefill(&self) -> bool {
        true
    }

    fn hosted<'a>(&self, tool: &'a Value) -> Option<&'a str> {
        let is_local = kind(tool).is_empty() || CLIENT_TOOLS.iter().any(|start| kind(tool).starts_with(start));
        ["name", "mcp_server_name", "type"].iter().find_map(|key| tool[key].as_str()).filter(|_| !is_local)
    }

    fn names(&self, message: &Value) -> Vec<(String, String)> {
        let calls = items(&message["content"]).iter().filter(|block| kind(block) == "tool_use");
        calls.map(|call| (string(call, "id").into(), string(call, "name").into())).collect()
    }

    fn results<'a>(&self, message: &'a mut Value) -> Vec<Returned<'a>> {
        let blocks = message.get_mut("content").and_then(Value::as_array_mut).into_iter().flatten();
        let results = blocks.filter(|block| kind(block) == "tool_result").map(|block| Returned {
            call_id: string(block, "tool_use_id").to_owned(),
            tool: None,
            failed: block["is_error"] == true,
            // A result may have no content.
            content: if block.get("content").is_some() { &mut block["content"] } else { block },
        });
        results.collect()
    }

    fn split(&self, mut envelope: Value) -> Result<Answer> {
        let Value::Array(blocks) = take(&mut envelope, "content") else { return Err(unreadable("Messages")) };
        Ok(Answer {
            envelope,
            places: vec![Default::default(); blocks.len()],
            blocks,
            is_whole: true,
            ..Answer::default()
        })
    }

    fn join(&self, Answer { mut envelope, blocks, .. }: Answer) -> Value {
        envelope["content"] = blocks.into();
        envelope
    }

    fn amend(&self, answer: &mut Answer, ending: Ending) {
        match ending {
            Ending::Approved => {}
            Ending::Fallback => answer.envelope["stop_reason"] = "end_turn".into(),
            Ending::Refusal => answer.envelope["stop_reason"] = "refusal".into(),
        }
    }

    fn previous(&self) -> Option<&'static str> {
        Some("/thread/previous_message_id")
    }

    fn is_cut_short(&self, envelope: &Value) -> bool {
        matches!(string(envelope, "stop_reason"), "max_tokens" | "model_context_window_exceeded" | "refusal")
    }

    fn calls(&self, blocks: &[Value]) -> Vec<Call> {
        let calls = blocks.iter().enumerate().filter(|(_, block)| kind(block) == "tool_use");
        calls
            .map(|(part, call)| {
                Call::new((part, call), string(call, "id"), string(call, "name"), call["input"].clone())
            })
            .collect()
    }

    fn set_arguments(&self, block: &mut Value, args: &Value) {
        block["input"] = args.clone();
    }

    fn echo(&self, mut answer: Answer, _: &Value) -> Vec<Value> {
        answer.blocks.retain(|block| spoken(block).is_none_or(|text| !text.trim().is_empty()));
        let inputs = answer.blocks.iter_mut().filter_map(|block| block.get_mut("input"));
        inputs.filter(|input| !input.is_object()).for_each(|input| *input = json!({}));
        vec![json!({"role": "assistant", "content": answer.blocks})]
    }

    fn answers(&self, answers: &[(&Call, String)]) -> Option<Vec<Value>> {
        let results = answers.iter().map(
            |(call, text)| json!({"type": "tool_result", "tool_use_id": call.id, "is_error": true, "content": text}),
        );
        Some(vec![json!({"role": "user", "content": Value::from_iter(results)})])
    }

    fn absorb(&self, answer: &mut Answer, mut event: Value) -> Result<Heard> {
        let key = (number(&event, "index"), 0);
        match (kind(&event), answer.find(key)) {
            ("ping", _) => return Ok(Heard::Ping),
            ("error", _) => return Ok(Heard::Failure(event)),
            ("message_start", _) if answer.envelope.is_null() && event["message"].is_object() => {
                answer.envelope = take(&mut event, "message");
                let blocks = take_list(&mut answer.envelope, "content");
                blocks.into_iter().zip(0..).for_each(|(block, index)| _ = answer.add((index, 0), block));
            }
            (_, _) if answer.envelope.is_null() => return Err(unreadable("Messages")),
            ("content_block_start", _) if event["content_block"].is_object() => {
                let part = answer.add(key, take(&mut event, "content_block"));
                return Ok(spoken(&answer.blocks[part]).map_or(Heard::Nothing, |text| Heard::Text(part, text.into())));
            }
            ("content_block_delta", Some(part)) if answer.blocks[part].is_object() => {
                return Ok(add_delta(answer, part, take(&mut event, "delta")));
            }
            ("content_block_stop", Some(part)) if !answer.places[part].partial.is_empty() => {
                answer.blocks[part]["input"] = parse_json(&answer.places[part].partial).unwrap_or_default();
            }
            ("message_delta", _) => {
                let (delta, mut usage) = (take(&mut event, "delta"), take(&mut event, "usage"));
                for fields in [&mut event, &mut usage].into_iter().filter_map(Value::as_object_mut) {
                    fields.retain(|key, field| key != "type" && !field.is_null());
                }
                event["usage"] = with(&answer.envelope["usage"], usage);
                answer.envelope = with(&with(&answer.envelope, delta), event);
            }
            ("message_stop", _) => answer.is_whole = true,
            _ => {}
        }
        Ok(Heard::Nothing)
    }

    fn write(&self, writer: &mut Writer, piece: Piece) {
        match piece {
            Piece::Begin(envelope) => {
                let message = with(envelope, json!({"content": [], "stop_reason": null, "stop_sequence": null}));
                writer.event(&json!({"type": "message_start", "message": message}));
            }
            Piece::Open(block, _) => start(writer, block.clone()),
            Piece::Text(text) => delta(writer, json!({"type": "text_delta", "text": text})),
            Piece::Close(block, _) => {
                match kind(block) {
                    "text" => items(&block["citations"])
                        .iter()
                        .for_each(|citation| delta(writer, json!({"type": "citations_delta", "citation": citation}))),
                    "thinking" => {
                        start(writer, with(block, json!({"thinking": "", "signature": ""})));
                        delta(writer, json!({"type": "thinking_delta", "thinking": string(block, "thinking")}));
                        delta(writer, json!({"type": "signature_delta", "signature": string(block, "signature")}));
                    }
                    _ if block["input"].is_object() => {
                        start(writer, with(block, json!({"input": {}})));
                        delta(writer, json!({"type": "input_json_delta", "partial_json": block["input"].to_string()}));
                    }
                    _ => start(writer, block.clone()),
                }
                writer.event(&json!({"type": "content_block_stop", "index": writer.shown.blocks.len()}));
            }
            Piece::End(envelope) => {
                let present = |keys: &[&str]| {
                    Value::from_iter(keys.iter().filter_map(|key| Some((*key, envelope.get(key)?.clone()))))
                };
                let event = json!({"type": "message_delta", "delta": present(&ENDING)});
                writer.event(&with(&event, present(&["usage", "context_management", "input_transformations"])));
                writer.event(&json!({"type": "message_stop"}));
            }
        }
    }
}
