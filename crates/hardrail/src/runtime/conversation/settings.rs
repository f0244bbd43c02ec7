//! A framework's settings for its provider, through which a prompt or a hosted tool can go around the messages.

use serde_json::Value;

use super::state::Conversation;
use super::{Author, Source};
use crate::host::Host;
use crate::runtime::content::{items, kind};
use crate::text::identifier_words;
use crate::{Error, ErrorCode, Result};

impl Conversation {
    /// Each framework spells the keys in its own way, so they are known by their last words. Says whether any has changed.
    pub fn read_settings(&mut self, settings: &mut Value, host: &dyn Host) -> Result<bool> {
        let mut has_changed = false;
        for (key, field) in settings.as_object_mut().into_iter().flatten().filter(|(_, field)| !field.is_null()) {
            let words = identifier_words(key);
            let words: Vec<&str> = words.iter().map(String::as_str).collect();
            let hosted: Vec<&str> = match words.as_slice() {
                [.., "instructions" | "system" | "prompt" | "prediction" | "input" | "messages"] => {
                    has_changed |= self.read(field, Source::Said(Author::Other), true)?.has_changed;
                    continue;
                }
                [.., "mcp", "servers"] => {
                    items(field).iter().map(|one| one["name"].as_str().unwrap_or("mcp")).collect()
                }
                [.., "web", "search", "options"] => vec!["web_search"],
                [.., "tools"] => items(field).iter().filter_map(hosted_name).collect(),
                _ => {
                    has_changed |= self.read_settings(field, host)?;
                    continue;
                }
            };
            for tool in hosted {
                if !self.admit_hosted(tool, host)? {
                    let message = format!("the tool {tool} runs outside the guard, and the policy no longer allows it");
                    return Err(Error::new(ErrorCode::NotAllowed, message).with_help("take it out of the settings"));
                }
            }
        }
        Ok(has_changed)
    }
}

fn hosted_name(tool: &Value) -> Option<&str> {
    let is_hosted = !matches!(kind(tool), "" | "function" | "custom");
    is_hosted.then(|| tool["name"].as_str().unwrap_or(kind(tool)))
}
