//! Server-sent events, read and written.

use serde_json::Value;

use super::Answer;
use crate::Result;
use crate::limits::admit_text;
use crate::runtime::content::kind;

/// Reads the events of a text that grows.
#[derive(Clone, Default)]
pub(super) struct Reader {
    /// The start of the line that is not whole yet, and how far it has been searched for its end.
    line: usize,
    searched: usize,
    data: String,
}

impl Reader {
    /// The data of the next event. With `is_whole`, one needs no empty line after it.
    pub fn next(&mut self, text: &str, is_whole: bool) -> Result<Option<String>> {
        while let Some(length) = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[self.searched..])
            .or_else(|| (is_whole && self.line < text.len()).then_some(text.len() - self.searched))
        {
            let end = self.searched + length;
            let is_half_a_break = end == self.line && text[end..].starts_with('\n') && text[..end].ends_with('\r');
            let line = text[self.line..end].trim_start_matches('\u{feff}');
            self.line = text.len().min(end + 1);
            self.searched = self.line;
            if let Some(data) = line.strip_prefix("data:") {
                self.data.extend([data, "\n"]);
                admit_text(&self.data)?;
            } else if line.is_empty() && !is_half_a_break && !self.data.is_empty() {
                return Ok(Some(std::mem::take(&mut self.data)));
            }
        }
        self.searched = text.len();
        Ok((is_whole && !self.data.is_empty()).then(|| std::mem::take(&mut self.data)))
    }
}

/// The stream that the program gets, which may go on over several responses.
#[derive(Clone, Default)]
pub(super) struct Writer {
    pub text: String,
    /// The blocks that have closed, with the envelope that it began with.
    pub shown: Answer,
    pub events: u64,
    /// The numbers of the item and of the part in it that are being written.
    pub key: (u64, u64),
    /// The item that is being written.
    pub frame: Value,
}

impl Writer {
    /// Named by its `type`, if it has one.
    pub fn event(&mut self, event: &Value) {
        if !kind(event).is_empty() && !kind(event).contains(['\r', '\n']) {
            self.text.extend(["event: ", kind(event), "\n"]);
        }
        self.data(&event.to_string());
    }

    pub fn data(&mut self, data: &str) {
        self.text.extend(["data: ", data, "\n\n"]);
        self.events += 1;
    }
}
