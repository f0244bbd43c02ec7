//! The relay on responses that no well-behaved server sends. The SDKs' own tests hold the ordinary ones.

use fastrand::Rng;
use hardrail::internal::{Caller, RelayAction};
use hardrail::{Error, NoHost, Result, Session};
use serde_json::{Value, json};

use crate::reading::{PIECES, random_guard, random_text};
use crate::redaction::PERSONAL;
use crate::support::{cut, guard, pick, rounds, session};

const DRAFT: &str = "This coin is a safe bet.";

/// What the program gets, if the provider answers every request with these chunks.
fn relayed(session: &mut Session, path: &str, request: &Value, chunks: &[&str]) -> Result<String> {
    let mut relay = session.internal(&NoHost).relay(("POST", path, &request.to_string()), Caller::default())?;
    let (mut shown, mut step) = (String::new(), relay.step());
    while step.action == RelayAction::Send {
        for chunk in chunks {
            shown += relay.push(chunk)?;
        }
        relay = session.internal(&NoHost).settle_relay(&relay, None)?;
        step = relay.step();
        shown += &step.output;
    }
    let is_whole = step.action == RelayAction::Done && !step.is_stream;
    Ok(if is_whole { step.body.unwrap_or_else(|| chunks.concat()) } else { shown })
}

fn as_stream(events: &[Value], line_end: &str) -> String {
    events.iter().map(|event| format!(": note{line_end}data:{event}{line_end}{line_end}")).collect()
}

fn message_events(random: &mut Rng, parts: &[&str]) -> Vec<Value> {
    let mut events = vec![json!({"type": "message_start", "message": {"id": "m", "content": []}})];
    for (index, part) in parts.iter().enumerate() {
        events.push(
            json!({"type": "content_block_start", "index": index, "content_block": {"type": "text", "text": ""}}),
        );
        let deltas = cut(random, part, 6).into_iter().map(|text| json!({"type": "text_delta", "text": text}));
        events.extend(deltas.map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})));
    }
    events.push(json!({"type": "message_stop"}));
    events
}

#[test]
fn the_parts_of_a_response_join_to_the_reply_however_they_are_cut() {
    let (mut random, mut approved) = (Rng::with_seed(15), 0);
    let pieces: Vec<&str> = PIECES.split('|').chain(PERSONAL.split('|')).chain(["[email_1]"; 9]).collect();
    let request = json!({"stream": true, "messages": [{"role": "user", "content": "I am ann@acme.example"}]});
    for _ in 0..rounds(20) {
        let guard = random_guard(&mut random);
        for _ in 0..100 {
            let (mut session, text) = (session(&guard, ""), random_text(&mut random, &pieces, 16));
            let parts = cut(&mut random, &text, 40);
            let stream = as_stream(&message_events(&mut random, &parts), ["\n", "\r\n", "\r"][random.usize(..3)]);
            let output = relayed(&mut session, "/v1/messages", &request, &cut(&mut random, &stream, 90)).unwrap();
            let events =
                output.lines().filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data:")?).ok());
            let shown: String = events.filter_map(|event| event["delta"]["text"].as_str().map(str::to_owned)).collect();
            let reply = session.reply(&NoHost, |_| Ok::<_, Error>(text.clone())).unwrap();
            if shown.ends_with(guard.fallback()) {
                let glued = |pair: &[&str]| !pair[0].ends_with(' ') && !pair[1].starts_with(' ');
                assert!(!reply.approved || parts.windows(2).any(glued), "{parts:?}");
            } else {
                assert_eq!(shown, reply.text, "{parts:?}");
                approved += 1;
            }
        }
    }
    assert!(approved > 500);
}

/// For each format: its path, a request, a response, and the same as events.
fn samples() -> [(&'static str, Value, Value, Vec<Value>); 3] {
    let arguments = r#"{"id": 1}"#;
    let calls =
        ["read_a", "delete_a"].map(|name| json!({"id": name, "function": {"name": name, "arguments": arguments}}));
    let message =
        json!({"role": "assistant", "content": "Hello [email_1], there.", "reasoning": DRAFT, "tool_calls": calls});
    let chunk =
        |delta: &Value, reason: Value| json!({"id": "c", "choices": [{"delta": delta, "finish_reason": reason}]});
    let part = json!({"type": "output_text", "text": "Hello [email_1], there.", "annotations": [{"start_index": 9}]});
    let output = json!([
        {"type": "reasoning", "summary": [{"text": DRAFT}]},
        {"type": "message", "id": "m", "content": [part, {"type": "refusal", "refusal": DRAFT}]},
        {"type": "function_call", "call_id": "c", "name": "read_a", "arguments": r#"{"to": "[email_1]"}"#},
    ]);
    let blocks = json!([
        {"type": "thinking", "thinking": DRAFT, "signature": "s"},
        {"type": "text", "text": "Hello [email_1], there.", "citations": [{"cited_text": DRAFT}]},
        {"type": "tool_use", "id": "c", "name": "delete_a", "input": {}},
    ]);
    let (user, usage) = (json!({"role": "user", "content": "I am ann@acme.example"}), json!({"tokens": 1}));
    let start = |index: usize| json!({"type": "content_block_start", "index": index, "content_block": blocks[index]});
    let done =
        |index: usize| json!({"type": "response.output_item.done", "output_index": index, "item": output[index]});
    [
        (
            "/chat/completions",
            json!({"messages": [user, message, {"role": "tool", "tool_call_id": "read_a", "content": "1"}]}),
            json!({"choices": [{"message": message}], "usage": usage}),
            vec![chunk(&json!({"content": "Well, now, "}), Value::Null), chunk(&message, json!("stop"))],
        ),
        (
            "/responses",
            json!({"input": [user, output[2], {"type": "function_call_output", "call_id": "c", "output": "1"}], "tools": []}),
            json!({"id": "r", "output": output, "usage": usage}),
            vec![
                json!({"type": "response.created", "response": {"id": "r"}}),
                done(0),
                json!({"type": "response.output_text.delta", "output_index": 1, "delta": "Hello [email_1], there"}),
                done(1),
                done(2),
                json!({"type": "response.completed", "response": {"id": "r", "output": output, "usage": usage}}),
            ],
        ),
        (
            "/messages",
            json!({"metadata": {"user_id": "a"}, "messages": [{"role": "assistant", "content": blocks}, user]}),
            json!({"content": blocks, "usage": usage}),
            vec![
                json!({"type": "message_start", "message": {"id": "m", "content": [], "usage": usage}}),
                start(0),
                start(1),
                json!({"type": "content_block_delta", "index": 1, "delta": {"type": "text_delta", "text": " And so on."}}),
                start(2),
                json!({"type": "content_block_delta", "index": 2, "delta": {"type": "input_json_delta", "partial_json": "{}"}}),
                json!({"type": "content_block_stop", "index": 2}),
                json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": usage}),
                json!({"type": "message_stop"}),
            ],
        ),
    ]
}

/// Replaces, removes, repeats or moves one part.
fn mangle(random: &mut Rng, value: &mut Value) {
    let goes_deeper = random.u8(..5) > 0;
    match value {
        Value::Array(items) if !items.is_empty() => {
            let (one, other) = (random.usize(..items.len()), random.usize(..items.len()));
            match random.u8(..8) {
                0 => items.swap(one, other),
                1 => items.insert(other, items[one].clone()),
                2 => _ = items.remove(one),
                _ if goes_deeper => mangle(random, &mut items[one]),
                _ => *value = json!({}),
            }
        }
        Value::Object(fields) if goes_deeper && !fields.is_empty() => {
            let index = random.usize(..fields.len());
            fields.values_mut().nth(index).into_iter().for_each(|field| mangle(random, field));
        }
        _ => {
            *value = pick(random, &[json!(null), json!(0), json!(2), json!("text"), json!([]), json!([1]), json!({})])
                .clone()
        }
    }
}

#[test]
fn a_mangled_request_or_response_is_an_error_or_is_guarded() {
    let (mut random, mut delivered) = (Rng::with_seed(16), 0);
    let guard = guard(json!({"tools": {"crm": {"allow": ["read_a"]}}}));
    for _ in 0..rounds(1500) {
        for (path, mut request, whole, events) in samples() {
            request["stream"] = random.bool().into();
            let is_stream = request["stream"] == true;
            let mut response = if is_stream { events.into() } else { whole };
            (0..random.u8(1..4)).for_each(|_| mangle(&mut random, &mut response));
            (0..random.u8(..4) / 3).for_each(|_| mangle(&mut random, &mut request));
            let text =
                response.as_array().filter(|_| is_stream).map_or(response.to_string(), |all| as_stream(all, "\n"));
            if let Ok(shown) = relayed(&mut session(&guard, ""), path, &request, &[&text]) {
                assert!(!shown.contains("safe bet"), "{text}\n{shown}");
                delivered += 1;
            }
        }
    }
    assert!(delivered > 1500);
}

#[test]
fn a_response_that_is_cut_short_comes_without_its_calls() {
    let call = json!({"id": "c", "function": {"name": "read_a", "arguments": "{\"id\": "}});
    let response =
        json!({"choices": [{"message": {"content": "Hi.", "tool_calls": [call]}, "finish_reason": "length"}]});
    let mut session = session(&guard(json!({"tools": {"crm": {"allow": ["read_a"]}}})), "");
    let shown = relayed(&mut session, "/chat/completions", &json!({"messages": []}), &[&response.to_string()]).unwrap();
    let choice = &serde_json::from_str::<Value>(&shown).unwrap()["choices"][0];
    assert_eq!(
        (&choice["message"], &choice["finish_reason"]),
        (&json!({"role": "assistant", "content": "Hi."}), &json!("length"))
    );
}

#[test]
fn a_citation_follows_its_words_to_the_end_of_the_text() {
    let part = json!({"type": "output_text", "text": "Hi [email_1] see", "annotations": [{"start_index": 13, "end_index": 16}]});
    let response = json!({"output": [{"type": "message", "content": [part]}]}).to_string();
    let mut session = session(&guard(json!({})), "");
    let shown = relayed(&mut session, "/responses", &json!({"input": "I am ann@acme.example"}), &[&response]).unwrap();
    assert!(shown.contains(r#"{"start_index":20,"end_index":23}"#), "{shown}");
}
