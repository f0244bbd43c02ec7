//! JSON-RPC messages, one a line. They stay plain JSON, so that fields unknown here are not lost.

use std::io::{self, BufRead, Read, Write};

use hardrail::internal::parse_json;
use hardrail::limits::MAX_TEXT;
use serde_json::{Value, json};

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const UNKNOWN_METHOD: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;

pub const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";

/// The lines that are not blank. One past the limit is cut, and so fails to parse.
pub fn lines(mut reader: impl BufRead) -> impl Iterator<Item = Vec<u8>> {
    let next = move || {
        let mut line = Vec::new();
        let length = reader.by_ref().take(MAX_TEXT as u64).read_until(b'\n', &mut line).ok()?;
        if length == MAX_TEXT && !line.ends_with(b"\n") {
            reader.skip_until(b'\n').ok()?;
        }
        (length > 0).then_some(line)
    };
    std::iter::from_fn(next).filter(|line| !line.trim_ascii().is_empty())
}

pub fn send(out: &mut dyn Write, message: &Value) -> io::Result<()> {
    out.write_all(format!("{message}\n").as_bytes())?;
    out.flush()
}

/// A message, or the error with which to answer the line.
pub fn parse(line: &[u8]) -> Result<Value, Value> {
    #[derive(serde::Deserialize)]
    struct Header {
        id: Value,
    }
    let message = parse_json(&String::from_utf8_lossy(line)).map_err(|problem| {
        // Skipping a value takes less than reading it, so the sender may still learn which message failed.
        let id = serde_json::from_slice::<Header>(line).map(|header| header.id).unwrap_or_default();
        error(&id, PARSE_ERROR, &problem.message)
    })?;
    let is_call = message["method"].is_string() && (message["params"].is_object() || message["params"].is_null());
    let answers = ["result", "error"].iter().filter(|key| message.get(key).is_some()).count();
    match message.get("method") {
        Some(_) if is_call && answers == 0 => Ok(message),
        None if answers == 1 => Ok(message),
        _ => Err(error(&message["id"], INVALID_REQUEST, "expected one JSON-RPC message; batches are refused")),
    }
}

pub fn error(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

/// Whether the request is of the era without a handshake, in which each one names its version.
pub fn is_stateless(request: &Value) -> bool {
    request["params"]["_meta"][VERSION_KEY].is_string() || request["method"] == "server/discover"
}

pub fn answer(request: &Value, mut result: Value) -> Value {
    if is_stateless(request) && result.get("resultType").is_none() {
        result["resultType"] = "complete".into();
    }
    json!({"jsonrpc": "2.0", "id": request["id"], "result": result})
}

/// A failed tool call, whose text the model reads.
pub fn tool_error(request: &Value, text: &str) -> Value {
    answer(request, json!({"content": [{"type": "text", "text": text}], "isError": true}))
}

pub fn take(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.shift_remove(key)
}
