//! Redacts what a server sends, and leaves the protocol's own values whole.

use std::collections::HashSet;

use hardrail::{Decision, Result, Session};
use serde_json::{Map, Value, json};

use crate::System;

const WITHHELD: &str = "[withheld: binary content cannot be redacted]";
/// Values that mean something only to the protocol, some of which look like tokens or phone numbers.
const OPAQUE: [&str; 12] = [
    "nextCursor",
    "requestState",
    "progressToken",
    "requestId",
    "elicitationId",
    "io.modelcontextprotocol/subscriptionId",
    "progress",
    "total",
    "ttlMs",
    "size",
    "code",
    "maxTokens",
];
/// Fields that hold more of the protocol's objects. Any other is redacted as data.
const ENVELOPES: [&str; 10] =
    ["result", "error", "params", "content", "contents", "resource", "resources", "messages", "inputRequests", "_meta"];

pub struct Scrubber<'a> {
    pub system: &'a System,
    pub session: &'a mut Session,
    pub pass_binary: bool,
    pub listed_uris: &'a mut HashSet<String>,
    pub has_observed: bool,
    /// The call whose result this is, and whether it failed.
    pub call: Option<(&'a Decision, bool)>,
}

impl Scrubber<'_> {
    pub fn scrub(&mut self, value: &mut Value) -> Result<()> {
        match value {
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.scrub(item)),
            Value::Object(fields) => self.object(fields),
            _ => self.session.internal(self.system).take_in(value).map(|redacted| *value = redacted),
        }
    }

    fn object(&mut self, fields: &mut Map<String, Value>) -> Result<()> {
        let is_media = fields.get("type").is_some_and(|kind| kind == "image" || kind == "audio");
        let binary = if is_media { "data" } else { "blob" };
        let is_withheld = fields.contains_key(binary) && !self.pass_binary;
        for (key, mut field) in std::mem::take(fields) {
            match key.as_str() {
                _ if key == binary || OPAQUE.contains(&key.as_str()) && !field.is_object() && !field.is_array() => {}
                "inputRequests" if field.is_object() => {
                    field
                        .as_object_mut()
                        .into_iter()
                        .flat_map(Map::values_mut)
                        .try_for_each(|request| self.scrub(request))?;
                }
                _ if ENVELOPES.contains(&key.as_str()) => self.scrub(&mut field)?,
                "text" | "structuredContent" if self.call.is_some() => self.observe(&mut field)?,
                _ => {
                    let redacted = self.session.internal(self.system).take_in(&json!({key: field}))?;
                    let uri = redacted["uri"].as_str().filter(|uri| field.as_str() != Some(uri));
                    self.listed_uris.extend(uri.map(str::to_owned));
                    fields.extend(redacted.as_object().cloned().unwrap_or_default());
                    continue;
                }
            }
            fields.insert(key, field);
        }
        if is_withheld {
            fields.retain(|key, _| key == "uri");
            fields.extend(is_media.then(|| ("type".to_owned(), "text".into())));
            fields.insert("text".to_owned(), WITHHELD.into());
        }
        Ok(())
    }

    fn observe(&mut self, part: &mut Value) -> Result<()> {
        // Python's SDK wraps a result that is no object.
        let is_wrapped = part.as_object().is_some_and(|fields| fields.len() == 1 && fields.contains_key("result"));
        let part = if is_wrapped { &mut part["result"] } else { part };
        self.has_observed |= self.call.is_some_and(|(_, failed)| !failed || part.is_string());
        *part = match (self.call, part.as_str()) {
            (Some((decision, false)), _) => self.session.observe(decision, part, self.system)?,
            (Some((decision, true)), Some(text)) => self.session.observe_error(decision, text, self.system)?.into(),
            _ => self.session.internal(self.system).take_in(part)?,
        };
        Ok(())
    }
}
