//! Redaction of text that arrives in pieces.

use std::ops::Range;

use super::redactor::Redactor;
use super::scan::Scan;
use crate::redact::kind::Span;
use crate::text::Window;

pub(crate) enum Piece<'a> {
    /// Indexes into the window.
    Text(Range<usize>),
    Placeholder(&'a str),
}

#[derive(Clone, Default)]
pub(crate) struct Flow {
    scan: Scan,
    /// The findings that are still of use, of which the first `replaced` have been written.
    spans: Vec<Span>,
    replaced: usize,
    written: u64,
}

impl Flow {
    /// Returns the position before which all findings are known.
    pub fn advance(&mut self, redactor: &Redactor, window: Window<[u8]>) -> u64 {
        self.scan.advance(redactor, window, &mut self.spans);
        self.scan.settled()
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Gives out what comes before `limit`, which must be settled.
    pub fn write<'a>(
        &mut self,
        redactor: &'a Redactor,
        window: Window<[u8]>,
        limit: u64,
        mut emit: impl FnMut(Piece<'a>),
    ) {
        loop {
            // The last finding written may have grown since.
            self.written = self.written.max(self.spans[..self.replaced].last().map_or(0, |span| span.range.end));
            let next = self.spans.get(self.replaced).filter(|span| span.range.start < limit);
            let end = next.map_or(limit, |span| span.range.start);
            if end > self.written {
                emit(Piece::Text(window.index(self.written)..window.index(end)));
                self.written = end;
            }
            let Some(span) = next else { return };
            emit(Piece::Placeholder(redactor.name(span.kind)));
            self.replaced += 1;
        }
    }

    /// Gives up on the text before `limit` without writing it.
    pub fn discard(&mut self, limit: u64) {
        (self.written, self.replaced) = (self.written.max(limit), self.spans.len());
    }

    /// Forgets what lies before `wanted_from`, as far as it can, and returns the first position that it still needs.
    pub fn release(&mut self, wanted_from: u64) -> u64 {
        let from = wanted_from.min(self.written).min(self.scan.needed_from());
        let stale = self.spans[..self.replaced.saturating_sub(1)].partition_point(|span| span.range.end <= from);
        self.spans.drain(..stale);
        self.replaced -= stale;
        from
    }
}
