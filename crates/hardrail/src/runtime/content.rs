//! Finds the text in a message's content, in the blocks of any provider or framework.
//!
//! A field is text unless it is known to be something else, so a block of a new kind never passes unread.

use serde_json::{Map, Value};

use crate::Result;

/// Their value is the protocol's own, if it is one token.
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "type", "role", "status", "phase", "id", "call_id", "tool_call_id", "tool_use_id", "toolCallId", "item_id",
    "itemId", "file_id", "container_id", "approval_request_id", "approvalId", "previous_response_id", "model",
    "detail", "format", "media_type", "mime_type", "mediaType", "toolName", "namespace", "fingerprint", "redactedData",
];
/// Settings, and tokens of the model, which are too short to hold anything.
const SKIPPED: &[&str] = &["cache_control", "logprobs", "index"];
/// The program's own data, in which every key and value counts.
const DATA: &[&str] = &["input", "args", "arguments", "json", "value", "metadata", "action", "operation"];
/// What a block is there to carry. Any other field is read with its key as a label.
#[rustfmt::skip]
const BODIES: &[&str] = &[
    "text", "content", "output", "data", "thinking", "reasoning", "refusal", "stdout", "stderr", "instructions",
    "system",
];
/// Blocks that carry a file, and their fields that hold it or its address.
#[rustfmt::skip]
const MEDIA: &[&str] = &[
    "image", "image_url", "input_image", "audio", "input_audio", "video", "file", "input_file", "base64", "url",
    "text-plain", "media", "computer_screenshot", "image_generation_call", "image-data",
    "image-url", "file-data", "file-url", "reasoning-file",
];
const PAYLOADS: &[&str] = &["data", "base64", "url", "image", "image_url", "file_url", "file_data", "result"];
/// What the program or its framework runs.
const CALLS: &[&str] = &["tool_use", "tool_call", "tool-call", "function_call", "tool_call_chunk", "invalid_tool_call"];

/// Each may be changed in place.
pub(crate) enum Field<'a> {
    Body(&'a mut Value),
    Labelled(&'a str, &'a mut Value),
    /// The arguments of a call as JSON text.
    Arguments(&'a mut Value),
    /// Reasoning that its provider takes back only as it was. The block is removed if it is set to null.
    Signed(&'a mut Value),
}

/// Says whether it has changed the field.
pub(crate) type Visitor<'v> = &'v mut dyn FnMut(Field) -> Result<bool>;

pub(crate) fn kind(block: &Value) -> &str {
    string(block, "type")
}

/// Empty unless the field is a string.
pub(crate) fn string<'a>(object: &'a Value, key: &str) -> &'a str {
    object.get(key).and_then(Value::as_str).unwrap_or_default()
}

pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The words of the reply in a block.
pub(crate) fn spoken(block: &Value) -> Option<&str> {
    block.get("text")?.as_str().filter(|_| matches!(kind(block), "text" | "output_text"))
}

/// What the writer of a message has typed, as opposed to the documents that come with it.
pub(crate) fn typed(message: &Value) -> impl Iterator<Item = &str> {
    let content = if message.get("role").is_some() { &message["content"] } else { message };
    let blocks = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
    blocks.iter().filter_map(|block| match kind(block) {
        "text" | "input_text" => block["text"].as_str(),
        _ => block.as_str(),
    })
}

pub(crate) fn is_call(block: &Value) -> bool {
    let is_own_kind = kind(block).ends_with("_call") && !string(block, "call_id").is_empty();
    (CALLS.contains(&kind(block)) || is_own_kind) && block["providerExecuted"] != true
}

pub(crate) fn signature(block: &Value) -> Option<&str> {
    fn within(value: &Value, depth: usize) -> Option<&str> {
        let own = ["signature", "redactedData"].map(|key| string(value, key)).into_iter().find(|own| !own.is_empty());
        own.or_else(|| value.as_object().filter(|_| depth > 0)?.values().find_map(|field| within(field, depth - 1)))
    }
    match kind(block) {
        "redacted_thinking" => block["data"].as_str(),
        kind if ["thinking", "reasoning", "compaction"].iter().any(|word| kind.starts_with(word)) => within(block, 2),
        _ => None,
    }
}

/// The field of a signed block that its signature covers.
pub(crate) fn signed_key(block: &Value) -> Option<&'static str> {
    ["thinking", "reasoning", "text", "content"].into_iter().find(|key| block[key].is_string())
}

/// Visits every text of a message, a block or a list of blocks. Says whether any has changed.
pub(crate) fn visit(content: &mut Value, visitor: Visitor) -> Result<bool> {
    walk("text", content, None, visitor)
}

/// `media` is the media type, perhaps empty, inside a block that carries a file.
fn walk(key: &str, value: &mut Value, media: Option<&str>, visitor: Visitor) -> Result<bool> {
    match value {
        Value::Null | Value::Bool(_) => Ok(false),
        Value::String(_) if media.is_some() && PAYLOADS.contains(&key) => {
            super::file::visit(value, media.unwrap_or_default(), visitor)
        }
        Value::String(_) | Value::Number(_) if BODIES.contains(&key) => visitor(Field::Body(value)),
        Value::String(_) | Value::Number(_) => visitor(Field::Labelled(key, value)),
        Value::Array(blocks) => {
            let mut has_changed = false;
            for mut block in std::mem::take(blocks) {
                let was_null = block.is_null();
                has_changed |= walk(key, &mut block, media, visitor)?;
                blocks.extend((was_null || !block.is_null()).then_some(block));
            }
            Ok(has_changed)
        }
        Value::Object(fields) if !fields.keys().all(|key| is_field_name(key)) => visitor(Field::Body(value)),
        Value::Object(_) => block(value, media, visitor),
    }
}

fn block(block: &mut Value, media: Option<&str>, visitor: Visitor) -> Result<bool> {
    let is_signed = signature(block).is_some();
    let mut has_changed = is_signed && visitor(Field::Signed(block))?;
    let covered = signed_key(block).filter(|_| is_signed);
    let declared = ["media_type", "mime_type", "mediaType"].iter().find_map(|key| block.get(key)?.as_str());
    let media = match kind(block) {
        "text" => None,
        kind if media.is_some() || MEDIA.contains(&kind) => Some(declared.or(media).unwrap_or_default().to_owned()),
        _ => None,
    };
    let is_sealed_whole = kind(block) == "redacted_thinking";
    let Some(fields) = block.as_object_mut() else { return Ok(has_changed) };
    let has_person = has_person(fields);
    let holds_blocks = fields.get("type").is_some_and(|kind| kind == "content");
    for (key, field) in fields.iter_mut().filter(|(key, _)| Some(key.as_str()) != covered) {
        let key = key.as_str();
        let is_own = || TOKENS.contains(&key) || is_sealed(key) || is_sealed_whole || key == "name" && !has_person;
        has_changed |= match field {
            Value::String(text) if is_own() && is_token(text) => false,
            Value::String(_) if key == "arguments" || key == "partial_json" => visitor(Field::Arguments(field))?,
            _ if SKIPPED.contains(&key) => false,
            _ if DATA.contains(&key) && !holds_blocks => visitor(Field::Body(field))?,
            _ => walk(key, field, media.as_deref(), visitor)?,
        };
    }
    Ok(has_changed)
}

/// Whether `name` is that of whoever wrote a message, and not that of a tool.
fn has_person(fields: &Map<String, Value>) -> bool {
    fields.get("role").is_some_and(|role| role != "tool" && role != "function")
}

fn is_field_name(key: &str) -> bool {
    key.starts_with(|c: char| !c.is_ascii_digit())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn is_sealed(key: &str) -> bool {
    key.contains("ncrypted") || key.contains("ignature")
}

pub(super) fn is_token(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'@') && text.contains(char::is_alphabetic)
}

/// Says whether that has changed it.
pub(crate) fn replace(value: &mut Value, new: Value) -> bool {
    std::mem::replace(value, new) != *value
}
