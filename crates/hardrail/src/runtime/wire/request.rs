//! Redacts a request in its place.

use serde_json::{Value, json};

use super::{Caller, Format, Returned, take};
use crate::Result;
use crate::host::Host;
use crate::runtime::content::{items, kind, string};
use crate::runtime::conversation::{Author, Conversation, ResultOf, Source};
use crate::text::{Map, among};

/// The fields of a tool's definition that hold words or values. The rest is its schema's own grammar.
const DESCRIBING: &str = "required description title $comment enum const default examples input_examples definition";
/// The first fields that the model reads, so that placeholders count in that order.
const LEADING: [&str; 2] = ["system", "instructions"];

pub(super) struct Redaction<'a> {
    pub conversation: &'a mut Conversation,
    pub format: &'static dyn Format,
    pub caller: Caller,
    pub host: &'a dyn Host,
    pub has_changed: bool,
}

impl Redaction<'_> {
    pub fn request(&mut self, request: &mut Value) -> Result<()> {
        self.tools(request)?;
        request.pointer_mut("/metadata/user_id").map(|id| self.identifier(id)).transpose()?;
        for field in LEADING {
            request.get_mut(field).map(|text| self.read(text, Author::Other)).transpose()?;
        }
        match request.get_mut(self.format.history()) {
            Some(Value::Array(messages)) => self.history(messages)?,
            Some(text) => self.read(text, Author::User)?,
            None => {}
        }
        for (key, field) in request.as_object_mut().into_iter().flatten() {
            let is_done = LEADING.contains(&key.as_str()) || key == self.format.history();
            match key.as_str() {
                _ if is_done || among(key, self.format.settings()) || field.is_number() || field.is_boolean() => {}
                "model" | "tools" | "previous_response_id" => {}
                "functions" | "response_format" | "text" | "output_config" | "output_format" => {
                    self.definition(field, false)?;
                }
                "user" | "safety_identifier" | "prompt_cache_key" => self.identifier(field)?,
                _ => {
                    let mut labelled = json!({key: field.take()});
                    self.read(&mut labelled, Author::Unknown)?;
                    *field = labelled
                        .as_object_mut()
                        .and_then(|one| one.values_mut().next())
                        .map(Value::take)
                        .unwrap_or_default();
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, content: &mut Value, author: Author) -> Result<()> {
        self.has_changed |=
            self.conversation.read(content, Source::Said(author), self.format.binds_reasoning())?.has_changed;
        Ok(())
    }

    /// A provider tells users apart by these, so one placeholder must not stand for all of them.
    fn identifier(&mut self, id: &mut Value) -> Result<()> {
        let redactor = self.conversation.engines.redactor()?;
        if let Some(text) = id.as_str().filter(|text| !redactor.find(text.as_bytes()).is_empty()) {
            *id = self.conversation.hash(&["user", text]).into();
            self.has_changed = true;
        }
        Ok(())
    }

    /// Of a request, or of an item that adds more.
    fn tools(&mut self, holder: &mut Value) -> Result<()> {
        let mut admits = |name: &str| self.conversation.admit_hosted(name, self.host);
        if holder.get("web_search_options").is_some_and(Value::is_object) && !admits("web_search")? {
            holder.as_object_mut().map(|fields| fields.shift_remove("web_search_options"));
            self.has_changed = true;
        }
        let mut has_lost_tool = false;
        for list in ["tools", "mcp_servers"] {
            let Some(tools) = holder.get_mut(list).and_then(Value::as_array_mut) else { continue };
            for mut tool in std::mem::take(tools) {
                match self.format.hosted(&tool) {
                    Some(name) if !self.conversation.admit_hosted(name, self.host)? => has_lost_tool = true,
                    _ => self.definition(&mut tool, false).map(|()| tools.push(tool))?,
                }
            }
        }
        if let Some(fields) = holder.as_object_mut().filter(|_| has_lost_tool) {
            fields.shift_remove("tool_choice");
            self.has_changed = true;
        }
        Ok(())
    }

    fn definition(&mut self, value: &mut Value, is_read: bool) -> Result<()> {
        match value {
            Value::String(_) if is_read => self.read(value, Author::Other),
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.definition(item, is_read)),
            Value::Object(fields) => {
                if let Some(Value::Object(properties)) = fields.get_mut("properties") {
                    for (name, schema) in std::mem::take(properties) {
                        let mut name = Value::from(name);
                        self.read(&mut name, Author::Other)?;
                        properties.insert(name.as_str().unwrap_or_default().to_owned(), schema);
                    }
                }
                fields.iter_mut().try_for_each(|(key, field)| self.definition(field, is_read || among(key, DESCRIBING)))
            }
            _ => Ok(()),
        }
    }

    fn history(&mut self, messages: &mut Vec<Value>) -> Result<()> {
        // Some servers use an id again.
        let (mut names, mut to_come) = (Map::default(), Map::<String, usize>::default());
        let results = messages.iter_mut().flat_map(|message| self.format.results(message));
        results.for_each(|result| *to_come.entry(result.call_id).or_default() += 1);
        if self.caller.runs_tools {
            self.conversation.note_results(&Vec::from_iter(to_come.keys().cloned()))?;
        }
        for mut message in std::mem::take(messages) {
            names.extend(self.format.names(&message));
            let is_observed = self.caller.runs_tools && kind(&message) == "function_call_output";
            // Results are read on their own, and put back once the rest of their message has been.
            let mut results = Vec::new();
            for Returned { call_id, tool, failed, content } in self.format.results(&mut message) {
                let tool = tool.as_deref().or_else(|| names.get(&call_id).map(String::as_str));
                let left = to_come.get_mut(&call_id).map(|count| std::mem::replace(count, *count - 1));
                let result = ResultOf { call_id: &call_id, tool, is_latest: left == Some(1), failed };
                if is_observed {
                    self.conversation.note_use(tool.unwrap_or_default())?;
                    self.read(content, Author::Other)?;
                } else {
                    self.has_changed |=
                        self.conversation.read_result(content, result, self.format.binds_reasoning(), self.host)?;
                }
                results.push((kind(content) != "tool_result").then(|| content.take()));
            }
            self.tools(&mut message)?;
            let tools = take(&mut message, "tools");
            let author = if string(&message, "role") == "user" { Author::User } else { Author::Other };
            let recalled = self.conversation.read(&mut message, Source::Said(author), self.format.binds_reasoning())?;
            for (place, result) in self.format.results(&mut message).into_iter().zip(results) {
                result.into_iter().for_each(|result| *place.content = result);
            }
            if !tools.is_null() {
                message["tools"] = tools;
            }
            if let Some(blocks) = message.get_mut("content").and_then(Value::as_array_mut) {
                blocks.drain(..recalled.detour.shown.min(blocks.len().saturating_sub(1)));
            }
            self.has_changed |= recalled.has_changed || !recalled.detour.messages.is_empty();
            messages.extend(recalled.detour.messages);
            let is_emptied =
                recalled.has_changed && message["content"].is_array() && items(&message["content"]).is_empty();
            messages.extend((!message.is_null() && !is_emptied).then_some(message));
        }
        Ok(())
    }
}
