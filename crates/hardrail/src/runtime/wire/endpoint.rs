//! What a request's address says of its content.

use super::chat::Chat;
use super::messages::Messages;
use super::responses::Responses;
use super::{Format, unguardable};
use crate::Result;

pub(super) enum Endpoint {
    /// A model answers.
    Model(&'static dyn Format),
    /// It takes a model's request, and gives no reply: a count of tokens, or a sealed summary.
    Reader(&'static dyn Format),
    Textless,
}

/// `path` may have any prefix, as a gateway or Azure gives it.
pub(super) fn endpoint(method: &str, path: &str, has_body: bool) -> Result<Endpoint> {
    let path = path.split(['?', '#']).next().unwrap_or_default();
    let segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    Ok(match (method.to_ascii_uppercase().as_str(), segments.as_slice()) {
        ("POST", [.., "chat", "completions"]) => Endpoint::Model(&Chat),
        ("POST", [.., "responses"]) => Endpoint::Model(&Responses),
        ("POST", [.., "responses", "input_tokens" | "compact"]) => Endpoint::Reader(&Responses),
        ("POST", [before @ .., "messages"]) if !before.contains(&"threads") => Endpoint::Model(&Messages),
        ("POST", [.., "messages", "count_tokens"] | [.., "anthropic", "models", "count-tokens:rawPredict"]) => {
            Endpoint::Reader(&Messages)
        }
        ("POST", [.., "anthropic", "models", model]) if model.ends_with("awPredict") => Endpoint::Model(&Messages),
        ("POST", [.., "oauth", "token"]) => Endpoint::Textless,
        ("POST", [.., "batches", _, "cancel"]) | ("DELETE" | "HEAD" | "OPTIONS", _) if !has_body => Endpoint::Textless,
        ("GET", [.., "models" | "files" | "batches"] | [.., "models" | "files" | "batches", _]) => Endpoint::Textless,
        (method, _) => {
            let help = "a guarded client serves Chat Completions, Responses and Messages; for anything else, redact the \
                text with the session and use the plain client";
            // An id in the path may be an address or a key.
            let is_word =
                |segment: &&str| segment.len() < 20 && segment.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'_'));
            let shown = Vec::from_iter(segments.iter().map(|segment| Some(*segment).filter(is_word).unwrap_or("*")));
            return Err(unguardable(&format!("{method} /{}", shown.join("/")), help));
        }
    })
}
