//! `check`, `scan`, `redact` and `authorize` for JavaScript, which writes their input straight into a buffer.

use std::borrow::Cow;
use std::collections::HashMap;

use hardrail::{Decision, Error, Guard, Request, Result};
use serde_json::{Value, json};

use crate::{Ask, GuardHandle, mistyped};

/// The first bytes of the buffer.
pub fn written(buffer: &[u8], length: usize) -> Result<&[u8]> {
    buffer.get(..length).ok_or_else(not_written)
}

pub fn not_written() -> Error {
    Error::input("the text was not written")
}

/// `None` for a draft that is approved with nothing to report. Otherwise a JSON list of 1 for approved or 0, and then
/// of each find's wording, start and end; and straight after it the instruction, which is thus spared escaping.
pub fn check(guard: &Guard, draft: &str) -> Result<Option<String>> {
    let verdict = guard.internal().check(draft)?;
    if verdict.approved && verdict.places.is_empty() {
        return Ok(None);
    }
    let numbers = [&[verdict.approved.into()], verdict.places.as_flattened()].concat();
    Ok(Some(
        serde_json::to_string(&numbers).map_err(|_| mistyped())? + verdict.instruction.as_deref().unwrap_or_default(),
    ))
}

/// The findings as JSON text, if there are any.
pub fn scan(guard: &Guard, text: &str) -> Result<Option<String>> {
    guard.scan(text).map(|findings| (!findings.is_empty()).then(|| json!(findings).to_string()))
}

/// `None` for a text with nothing to hide.
pub fn redact(guard: &Guard, text: &str) -> Result<Option<String>> {
    guard.redact(text).map(|redacted| if let Cow::Owned(redacted) = redacted { Some(redacted) } else { None })
}

/// Numbers the wordings of a guard's decisions, so that JavaScript has to decode each only once.
#[derive(Default)]
pub struct Wordings {
    numbers: HashMap<Vec<u8>, u32, foldhash::fast::FixedState>,
    key: Vec<u8>,
    last: Option<Decision>,
}

impl Wordings {
    const MOST: usize = 1024;

    /// Keeps the decision, and returns the number of its wording. That is zero for one that is not worth keeping.
    pub fn number(&mut self, decision: Decision) -> u32 {
        let Decision { outcome, rule, reason, instead, tool, preview, .. } = &decision;
        self.key.clear();
        self.key.extend([*outcome as u8, preview.is_some().into(), instead.is_some().into()]);
        for text in [rule, reason, instead.as_deref().unwrap_or_default(), tool.as_deref().unwrap_or_default()] {
            // No text holds this byte.
            self.key.push(0xff);
            self.key.extend_from_slice(text.as_bytes());
        }
        self.last = Some(decision);
        match (self.numbers.get(&self.key), self.numbers.len()) {
            (Some(&number), _) => number,
            (None, count) if count >= Self::MOST || self.key.len() > Self::MOST => 0,
            (None, count) => *self.numbers.entry(self.key.clone()).or_insert(count as u32 + 1),
        }
    }

    /// The last decision.
    pub fn last(&self) -> Value {
        json!(self.last)
    }

    pub fn take_preview(&mut self) -> Option<String> {
        self.last.take()?.preview
    }
}

/// `call` is `[tool, args, facts]`.
pub fn parse_call(buffer: &[u8], length: usize) -> Result<Value> {
    crate::parse_json(str::from_utf8(written(buffer, length)?).map_err(|_| not_written())?)
}

pub fn authorize(handle: &GuardHandle, call: &Value, ask: Ask) -> Result<Decision> {
    let tool = call[0].as_str().ok_or_else(mistyped)?;
    handle.authorize(Request::new(tool, &call[1]).with_facts(&call[2]), ask)
}
