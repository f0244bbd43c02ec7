//! Merges what the detectors find into one ordered list. `scan`, `redact` and streams all drive this one scan.

use super::built_in::BuiltIn;
use super::redactor::Redactor;
use crate::redact::kind::{Kind, MAX_PLACEHOLDER, NAMED, Span, placeholder};
use crate::redact::view::LOOK_BEHIND;
use crate::text::Window;
use crate::text::regex::{Extent, Search};

#[derive(Clone, Default)]
pub(crate) struct Scan {
    built_in: BuiltIn,
    secrets_from: u64,
    names_from: Vec<u64>,
    searches: Vec<Search>,
    /// Found, but something that begins earlier may still be.
    pending: Vec<Span>,
    settled: u64,
}

impl Scan {
    /// Appends the findings that are now certain. One that overlaps the last given out extends it.
    pub fn advance(&mut self, redactor: &Redactor, window: Window<[u8]>, found: &mut Vec<Span>) {
        let mut settled = self.built_in.advance(window, &mut self.pending);
        if redactor.has_own_detectors {
            settled = settled.min(self.own_detectors(redactor, window));
        }
        self.pending.sort_by_key(|span| (span.range.start, span.kind));
        let ready = self.pending.partition_point(|span| span.range.start < settled);
        for mut span in self.pending.drain(..ready).filter(|span| redactor.hides(span, window)) {
            // A detector that stops at a limit may stop inside a character.
            span.range.end += window.text[window.index(span.range.end)..]
                .iter()
                .take(3)
                .take_while(|&byte| byte & 0xc0 == 0x80)
                .count() as u64;
            if !found.last_mut().is_some_and(|last| last.absorb(&span)) {
                found.push(span);
            }
        }
        self.settled = self.settled.max(self.pending.first().map_or(settled, |span| span.range.start.min(settled)));
    }

    fn own_detectors(&mut self, redactor: &Redactor, window: Window<[u8]>) -> u64 {
        redactor.secrets.advance(window, &mut self.secrets_from, &mut self.pending);
        self.names_from.resize(redactor.names.len(), 0);
        for (names, from) in redactor.names.iter().zip(&mut self.names_from) {
            names.advance(window, from, &mut self.pending);
        }
        self.searches.resize_with(redactor.patterns.len(), Search::default);
        for (search, (regex, kind)) in self.searches.iter_mut().zip(&redactor.patterns) {
            while let Some((start, end)) =
                search.next(regex, window, Extent::Unbounded).unwrap_or_else(|_| search.take_long_match())
            {
                self.pending.push(Span { format: NAMED, ..Span::new(start..end, *kind) });
            }
            if window.done {
                search.release(regex);
            }
        }
        let mut settled = self
            .searches
            .iter()
            .map(Search::settled)
            .chain(self.names_from.iter().copied())
            .fold(self.secrets_from, u64::min);
        // A match inside a placeholder is no finding, so an open bracket waits for its end.
        let tail = &window.text[window.text.len().saturating_sub(MAX_PLACEHOLDER)..];
        let open = tail.iter().rev().take_while(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')).count();
        if !window.done && tail[..tail.len() - open].ends_with(b"[") {
            settled = settled.min(window.position(window.text.len() - open - 1));
        }
        settled
    }

    /// No finding still to come begins before this.
    pub fn settled(&self) -> u64 {
        self.settled
    }

    /// The scan will never again need the text before this.
    pub fn needed_from(&self) -> u64 {
        self.settled.saturating_sub(LOOK_BEHIND as u64)
    }
}

impl Redactor {
    pub(super) fn hides(&self, span: &Span, window: Window<[u8]>) -> bool {
        let (start, end) = (window.index(span.range.start), window.index(span.range.end));
        let in_placeholder = || {
            let open = window.text[..=start]
                .iter()
                .rev()
                .take(MAX_PLACEHOLDER)
                .position(|&byte| byte == b'[')
                .map(|back| start - back);
            open.and_then(|open| placeholder(&window.text[open..]).filter(|found| open + found.0 >= end))
                .is_some_and(|found| self.is_placeholder_name(found.1))
        };
        let is_wanted = if span.format == NAMED { !in_placeholder() } else { self.is_enabled(span.kind) };
        is_wanted
            && (span.format == NAMED && span.kind == Kind::SECRET || !self.keeps(span.kind, &window.text[start..end]))
    }
}
