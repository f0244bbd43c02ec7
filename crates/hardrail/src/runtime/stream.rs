//! Checks and redacts text as it arrives, and releases it as soon as no rule or detector could still claim it.

use super::exit::{Destination, Exit};
use super::notices::notices;
use super::voice::Voice;
use crate::check::{Hit, Language, Matcher, Report, Verdict};
use crate::host::Host;
use crate::limits::{MAX_TEXT, text_too_large};
use crate::redact::{Flow, Piece};
use crate::text::{Counter, Window};
use crate::{Error, ErrorCode, Result};

/// Bytes that gather in the buffer before the part no longer needed is dropped.
const SLACK: usize = 8 << 10;

/// When a stream gives out its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Release {
    /// As early as is safe. A rejected draft stops before the phrase and ends with the fallback.
    #[default]
    Early,
    /// All at once, from `finish`, and only if approved. A rejected draft gives nothing, so it can be rewritten.
    OnApproval,
}

#[derive(Clone)]
enum Stage {
    Open,
    /// The fallback has been released. The rest is still checked, for the verdict.
    Stopped,
    Finished(Verdict),
    Failed,
}

/// Checks and redacts text as it arrives. Dropping a stream releases nothing that it holds.
#[derive(Clone)]
pub struct Stream {
    voice: Voice,
    release: Release,
    stage: Stage,
    /// The text as it was written. Positions count its bytes, apart from the matcher's.
    written: Buffer,
    /// The same with placeholders restored, which is what the matcher reads, up to `restored_to`.
    restored: Buffer,
    restored_to: u64,
    /// The length at which to drop the buffers' stale parts.
    trim_at: usize,
    matcher: Matcher,
    redaction: Flow,
    exit: Exit,
    counter: Counter,
    /// Hits that wait until it is known which of their words are hidden.
    unquoted: Vec<Hit>,
    reports: Vec<Report>,
    /// The start of the first forbidden phrase.
    barrier: Option<u64>,
    /// That of the text up to there.
    barrier_language: Option<Language>,
    /// No rule or detector can claim anything before this.
    settled: u64,
    has_released: bool,
    output: String,
}

/// The part of a text that is still needed.
#[derive(Clone, Default)]
struct Buffer {
    text: String,
    base: u64,
}

impl Buffer {
    fn window(&self, done: bool) -> Window<'_> {
        Window { text: &self.text, base: self.base, done }
    }

    fn floor(&self, position: u64) -> u64 {
        let index = position.saturating_sub(self.base).min(self.text.len() as u64);
        self.base + self.text.floor_char_boundary(index as usize) as u64
    }

    fn drop_before(&mut self, position: u64) {
        let position = self.floor(position);
        self.text.drain(..(position - self.base) as usize);
        self.base = position;
    }
}

/// The error for a stream that is used after its end.
pub fn stream_ended() -> Error {
    Error::new(ErrorCode::InvalidState, "the stream has ended")
}

impl Stream {
    pub(super) fn new(voice: Voice, release: Release) -> Result<Self> {
        voice.engines.redactor()?;
        Ok(Self {
            release,
            stage: Stage::Open,
            written: Buffer::default(),
            restored: Buffer::default(),
            restored_to: 0,
            trim_at: SLACK,
            matcher: Matcher::default(),
            redaction: Flow::default(),
            exit: Exit::new(Destination::Reader, &voice.vault),
            counter: Counter::new(voice.engines.unit),
            unquoted: Vec::new(),
            reports: Vec::new(),
            barrier: None,
            barrier_language: None,
            settled: 0,
            has_released: false,
            output: String::new(),
            voice,
        })
    }

    /// Returns the text that may now be shown.
    pub fn push(&mut self, chunk: &str) -> Result<&str> {
        self.read(chunk, false)?;
        self.release(u64::MAX);
        Ok(if self.release == Release::Early { &self.output } else { "" })
    }

    /// Returns the rest, with any missing notice.
    pub fn finish(&mut self, host: &dyn Host) -> Result<&str> {
        self.read("", true)?;
        self.release(u64::MAX);
        let (verdict, _) = self.conclude();
        self.voice.record(&verdict, host)?;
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

    pub(super) fn barrier(&self) -> Option<u64> {
        self.barrier
    }

    /// Nothing from this position on will be released.
    pub(super) fn bar(&mut self, position: u64) {
        self.barrier = Some(self.barrier.map_or(position, |barrier| barrier.min(position)));
    }

    pub(super) fn settled(&self) -> u64 {
        self.settled
    }

    pub(super) fn take_output(&mut self) -> String {
        std::mem::take(&mut self.output)
    }

    /// Takes a chunk, and releases nothing.
    pub(super) fn read(&mut self, chunk: &str, done: bool) -> Result<()> {
        self.begin_step()?;
        if self.written.text.len() >= self.trim_at {
            self.trim();
        }
        let is_full = self.written.text.len() > MAX_TEXT + SLACK || self.output.len() > MAX_TEXT;
        if chunk.len() > MAX_TEXT || is_full && !done {
            self.stage = Stage::Failed;
            return Err(text_too_large().with_help("a stream can neither take nor hold back more than that at once"));
        }
        self.written.text.push_str(chunk);
        self.advance(done);
        Ok(())
    }

    /// Once all is read and released: adds any missing notice, and gives the verdict and whether the draft was sent.
    pub(super) fn conclude(&mut self) -> (Verdict, bool) {
        let (engines, reports) = (&self.voice.engines, std::mem::take(&mut self.reports));
        let verdict = engines.loaded.checker.verdict(engines.conclude(&self.matcher, reports, Some(&self.voice.vault)));
        match notices(&engines.loaded.checker, &self.matcher, &verdict) {
            _ if !matches!(self.stage, Stage::Open) => {}
            Some(notices) if notices.is_empty() => {}
            Some(notices) => self.append_paragraph(&notices),
            None => self.stop(),
        }
        (verdict, matches!(std::mem::replace(&mut self.stage, Stage::Failed), Stage::Open))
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
        let (engines, memory, window) = (&self.voice.engines, self.voice.memory(), self.written.window(done));
        let (checker, bytes) =
            (&engines.loaded.checker, Window { text: window.text.as_bytes(), base: window.base, done });
        let redacted_to = self.written.floor(self.redaction.advance(memory.redactor, bytes));
        self.exit.advance(memory, window, self.redaction.spans(), redacted_to);
        self.voice.note(&mut self.exit);
        let known_to = self.exit.known_to(memory, window, self.restored_to);
        self.exit.write(window, std::mem::replace(&mut self.restored_to, known_to)..known_to, &mut self.restored.text);

        self.matcher.advance(checker, self.restored.window(done), u64::MAX);
        for hit in self.matcher.hits.drain(..) {
            let span = self.exit.as_written(hit.span);
            let blocks = !hit.is_trigger && checker.rules[hit.rule as usize].blocks;
            if blocks && self.barrier.is_none_or(|barrier| span.start < barrier) {
                (self.barrier, self.barrier_language) = (Some(span.start), Some(hit.language));
            }
            self.unquoted.push(Hit { span, ..hit });
        }
        let quotable = self.unquoted.extract_if(.., |hit| hit.span.end <= redacted_to);
        self.reports
            .extend(quotable.map(|hit| engines.report(&hit, window, self.redaction.spans(), &mut self.counter)));

        let checked_to = self.matcher.settled(checker);
        self.settled = redacted_to.min(self.exit.decided()).min(self.exit.as_written(checked_to..checked_to).start);
    }

    /// Adds to the output what is settled before `ceiling`. Says whether it got there.
    pub(super) fn release(&mut self, ceiling: u64) -> bool {
        if !matches!(self.stage, Stage::Open) {
            self.redaction.discard(self.settled);
            return false;
        }
        let (memory, window, settled) = (self.voice.memory(), self.written.window(false), self.settled.min(ceiling));
        let bytes = Window { text: window.text.as_bytes(), base: window.base, done: false };
        let limit = self.barrier.map_or(settled, |barrier| barrier.min(settled));
        let limit = self.written.floor(self.exit.before_placeholder(limit));
        self.redaction.write(memory.redactor, bytes, limit, |piece| match piece {
            Piece::Text(range) => {
                self.exit.write(window, window.position(range.start)..window.position(range.end), &mut self.output);
            }
            Piece::Placeholder(name) => self.output.extend(["[", name, "]"]),
        });
        self.has_released |= !self.output.is_empty();
        if self.barrier.is_some_and(|barrier| barrier <= settled) {
            self.stop();
            return false;
        }
        settled == ceiling
    }

    fn stop(&mut self) {
        self.stage = Stage::Stopped;
        let loaded = &self.voice.engines.loaded;
        let fallback = loaded.fallback(
            self.barrier_language.unwrap_or_else(|| self.matcher.tally().likeliest(&loaded.checker.languages)),
        );
        match self.release {
            Release::OnApproval => self.output.clear(),
            Release::Early => self.output.extend([if self.has_released { "\n\n" } else { "" }, fallback]),
        }
    }

    fn append_paragraph(&mut self, text: &str) {
        let closer = self.matcher.closer(self.restored.window(true));
        self.output.extend([closer.as_str(), if self.has_released { "\n\n" } else { "" }, text]);
    }

    fn trim(&mut self) {
        let unread = self.matcher.release(&self.voice.engines.loaded.checker, self.restored.window(false));
        let unquoted = self.unquoted.iter().map(|hit| hit.span.start);
        let wanted_from = unquoted.fold(self.exit.as_written(unread..unread).start.min(self.exit.decided()), u64::min);
        // The exit looks at the character before a placeholder.
        let stale = self.written.floor(self.redaction.release(wanted_from).saturating_sub(1));
        self.counter.convert(self.written.window(false), stale);
        self.written.drop_before(stale);
        self.restored.drop_before(unread);
        self.exit.release(stale);
        let length = self.written.text.len();
        self.trim_at = (2 * length + SLACK).min(length + (1 << 20));
    }
}
