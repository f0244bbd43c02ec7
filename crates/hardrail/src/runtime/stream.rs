//! Checks and redacts text as it arrives, and releases it as soon as no rule or detector could still claim it.

use crate::check::{Matcher, Report};
use crate::limits::{MAX_TEXT, text_too_large};
use crate::redact::{Flow, MAX_PLACEHOLDER, Piece};
use crate::runtime::audit::Event;
use crate::runtime::outgoing;
use crate::runtime::reply::Audience;
use crate::text::{Counter, Window};
use crate::{Error, ErrorCode, Guard, Host, Result, Verdict};

/// Bytes that gather in the buffer before the part no longer needed is dropped.
const SLACK: usize = 8 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Release {
    /// As early as is safe. A rejected draft stops before the phrase and ends with the fallback.
    #[default]
    Early,
    /// All at once, from `finish`, and only if approved. A rejected draft gives nothing, so it can be rewritten.
    OnApproval,
}

enum Stage {
    Open,
    /// The fallback has been released. The rest is still checked, for the verdict.
    Stopped,
    Finished(Verdict),
    Failed,
}

/// Dropping a stream releases nothing that it holds.
pub struct Stream {
    guard: Guard,
    audience: Audience,
    release: Release,
    stage: Stage,
    buffer: String,
    base: u64,
    /// The buffer's length at which to drop its stale part.
    trim_at: usize,
    check: Matcher,
    redaction: Flow,
    counter: Counter,
    reports: Vec<Report>,
    /// The start of the first forbidden phrase.
    barrier: Option<u64>,
    has_released: bool,
    output: String,
}

pub fn stream_ended() -> Error {
    Error::new(ErrorCode::InvalidState, "the stream has ended")
}

impl Guard {
    pub fn stream(&self, release: Release) -> Result<Stream> {
        self.stream_for(Audience::default(), release)
    }

    pub(crate) fn stream_for(&self, audience: Audience, release: Release) -> Result<Stream> {
        self.redactor()?;
        Ok(Stream {
            guard: self.clone(),
            audience,
            release,
            stage: Stage::Open,
            buffer: String::new(),
            base: 0,
            trim_at: SLACK,
            check: Matcher::default(),
            redaction: Flow::default(),
            counter: Counter::new(self.unit),
            reports: Vec::new(),
            barrier: None,
            has_released: false,
            output: String::new(),
        })
    }
}

impl Stream {
    /// Returns the text that may now be shown.
    pub fn push(&mut self, chunk: &str) -> Result<&str> {
        self.begin_step()?;
        if chunk.len() > MAX_TEXT || self.buffer.len() > MAX_TEXT + SLACK || self.output.len() > MAX_TEXT {
            self.stage = Stage::Failed;
            return Err(text_too_large().with_help("a stream can neither take nor hold back more than that at once"));
        }
        self.buffer.push_str(chunk);
        self.advance(false);
        if self.buffer.len() >= self.trim_at {
            self.trim();
        }
        Ok(if self.release == Release::Early { &self.output } else { "" })
    }

    /// Returns the rest, with any missing notice.
    pub fn finish(&mut self, host: &dyn Host) -> Result<&str> {
        self.begin_step()?;
        self.advance(true);
        let checker = &self.guard.loaded.checker;
        let verdict = checker.verdict(checker.ruling(&self.check, std::mem::take(&mut self.reports)));
        match outgoing::notices(checker, &self.check, &verdict) {
            Some(notices) if notices.is_empty() => {}
            Some(notices) => self.append_paragraph(&notices),
            None if matches!(self.stage, Stage::Open) => self.stop(),
            None => {}
        }
        self.stage = Stage::Failed;
        self.guard.record(|| Event::verdict(&verdict), self.audience.session.as_deref(), host)?;
        self.stage = Stage::Finished(verdict);
        Ok(&self.output)
    }

    /// The verdict on the draft as it was written, once the stream is finished.
    pub fn verdict(&self) -> Option<&Verdict> {
        if let Stage::Finished(verdict) = &self.stage { Some(verdict) } else { None }
    }

    /// Whether a forbidden phrase has been found, so that the source may as well be cancelled.
    pub fn is_blocked(&self) -> bool {
        self.barrier.is_some()
    }

    fn begin_step(&mut self) -> Result<()> {
        if self.release == Release::Early {
            self.output.clear();
        }
        match self.stage {
            Stage::Open | Stage::Stopped => Ok(()),
            Stage::Finished(_) | Stage::Failed => Err(stream_ended()),
        }
    }

    fn advance(&mut self, done: bool) {
        let (checker, redactor) = (&self.guard.loaded.checker, &*self.guard.redactor);
        let window = Window { text: self.buffer.as_str(), base: self.base, done };
        let bytes = Window { text: self.buffer.as_bytes(), base: self.base, done };
        self.check.advance(checker, window, u64::MAX);
        let redacted_to = self.redaction.advance(redactor, bytes);
        // A phrase is quoted only once it is known which of its words are hidden.
        self.check.hits.retain(|hit| {
            if !hit.is_trigger && checker.rules[hit.rule as usize].blocks {
                self.barrier = Some(self.barrier.map_or(hit.span.start, |barrier| barrier.min(hit.span.start)));
            }
            let is_ready = hit.span.end <= redacted_to;
            self.reports
                .extend(is_ready.then(|| self.guard.report(hit, window, self.redaction.spans(), &mut self.counter)));
            !is_ready
        });
        let settled = redacted_to.min(self.check.settled(checker));
        if !matches!(self.stage, Stage::Open) {
            return self.redaction.discard(settled);
        }
        let mut limit =
            window.text.floor_char_boundary(window.index(self.barrier.map_or(settled, |barrier| barrier.min(settled))));
        if self.audience.restorer.is_some() && (!done || self.barrier.is_some()) {
            let name = bytes.text[..limit]
                .iter()
                .rev()
                .take(MAX_PLACEHOLDER)
                .take_while(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
                .count();
            limit -= if bytes.text[..limit - name].ends_with(b"[") { name + 1 } else { 0 };
        }
        let (output, mut restorer) = (&mut self.output, self.audience.restorer.as_mut());
        self.redaction.write(redactor, bytes, window.position(limit), |piece| {
            let placeholder;
            let text = match piece {
                Piece::Text(range) => &window.text[range],
                Piece::Placeholder(name) => {
                    placeholder = ["[", name, "]"].concat();
                    &placeholder
                }
            };
            match &mut restorer {
                Some(restorer) => restorer.restore(redactor, text, output),
                None => output.push_str(text),
            }
        });
        self.has_released |= !self.output.is_empty();
        if self.barrier.is_some_and(|barrier| barrier <= settled) {
            self.stop();
        }
    }

    fn stop(&mut self) {
        self.stage = Stage::Stopped;
        match self.release {
            Release::OnApproval => self.output.clear(),
            Release::Early => self.output.extend([if self.has_released { "\n\n" } else { "" }, self.guard.fallback()]),
        }
    }

    fn append_paragraph(&mut self, text: &str) {
        let closer = self.check.closer(Window { text: &self.buffer, base: self.base, done: true });
        self.output.extend([closer.as_str(), if self.has_released { "\n\n" } else { "" }, text]);
    }

    fn trim(&mut self) {
        let window = Window { text: self.buffer.as_str(), base: self.base, done: false };
        let unquoted = self.check.hits.iter().map(|hit| hit.span.start);
        let wanted_from =
            unquoted.min().unwrap_or(u64::MAX).min(self.check.release(&self.guard.loaded.checker, window));
        let stale = window.text.floor_char_boundary(window.index(self.redaction.release(wanted_from).max(self.base)));
        self.counter.convert(window, window.position(stale));
        self.buffer.drain(..stale);
        self.base += stale as u64;
        self.trim_at = (2 * self.buffer.len() + SLACK).min(self.buffer.len() + (1 << 20));
    }
}
