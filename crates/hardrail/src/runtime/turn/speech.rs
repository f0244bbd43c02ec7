//! The text parts of one response, judged together and released each in its own place.

use std::collections::VecDeque;

use serde::Serialize;

use crate::Result;
use crate::check::Verdict;
use crate::runtime::stream::{Release, Stream};
use crate::runtime::voice::Voice;

const GAP: &str = "\n\n";

/// Text that may now be shown.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Released {
    /// The number of the block that it belongs to.
    pub part: usize,
    pub text: String,
}

/// A program may show the parts joined or apart, and may parse JSON out of them. So a forbidden phrase also counts in a
/// second reading, with gaps between the parts and with `\n` as a line break.
#[derive(Clone)]
pub(super) struct Speech {
    joined: Stream,
    /// The second reading once it differs, and the bytes of gaps put into it.
    apart: Option<(Stream, u64)>,
    /// The part that is being released, and each later one with its start. Text before the first is only judged.
    part: Option<usize>,
    later: VecDeque<(usize, u64)>,
    length: u64,
    ends_in_space: bool,
    ends_in_backslash: bool,
}

/// JSON's escapes for layout as what they stand for, padded so that no position moves.
fn unescaped(chunk: &str, is_escaped: &mut bool) -> String {
    let read = |c| match (std::mem::replace(is_escaped, c == '\\'), c) {
        (_, '\\') | (true, 't' | 'r') => ' ',
        (true, 'n') => '\n',
        _ => c,
    };
    chunk.chars().map(read).collect()
}

impl Speech {
    pub fn new(voice: Voice) -> Result<Self> {
        let joined = Stream::new(voice, Release::Early)?;
        Ok(Self {
            joined,
            apart: None,
            part: None,
            later: VecDeque::new(),
            length: 0,
            ends_in_space: true,
            ends_in_backslash: false,
        })
    }

    pub fn continuing(voice: Voice, start: &str) -> Result<Self> {
        let mut speech = Self::new(voice)?;
        speech.read(start, &mut Vec::new()).map(|()| speech)
    }

    /// Text for an earlier part goes to the last one.
    pub fn push(&mut self, part: usize, chunk: &str, released: &mut Vec<Released>) -> Result<()> {
        if Some(part) > self.later.back().map(|(last, _)| *last).or(self.part) {
            self.later.push_back((part, self.length));
            if !self.ends_in_space && !chunk.starts_with(char::is_whitespace) {
                let (apart, gaps) = self.apart.get_or_insert_with(|| (self.joined.clone(), 0));
                apart.push(GAP)?;
                *gaps += GAP.len() as u64;
            }
        }
        self.read(chunk, released)
    }

    fn read(&mut self, chunk: &str, released: &mut Vec<Released>) -> Result<()> {
        (self.length, self.ends_in_space) = (self.length + chunk.len() as u64, chunk.ends_with(char::is_whitespace));
        if chunk.contains('\\') {
            self.apart.get_or_insert_with(|| (self.joined.clone(), 0));
        }
        if let Some((apart, _)) = &mut self.apart {
            apart.push(&unescaped(chunk, &mut self.ends_in_backslash))?;
        }
        self.joined.read(chunk, false)?;
        let ceiling = self.apart.as_ref().map_or(u64::MAX, |(apart, gaps)| apart.settled().saturating_sub(*gaps));
        self.release(ceiling, released);
        Ok(())
    }

    pub fn is_blocked(&self) -> bool {
        self.joined.is_blocked()
    }

    /// Releases the rest, and gives the verdict and whether the text was sent.
    pub fn finish(&mut self, released: &mut Vec<Released>) -> Result<(Verdict, bool)> {
        self.apart.as_mut().map(|(apart, _)| apart.read("", true)).transpose()?;
        self.joined.read("", true)?;
        self.release(u64::MAX, released);
        let (verdict, was_sent) = self.joined.conclude();
        self.take_output(released);
        Ok(match &mut self.apart {
            Some((apart, _)) if apart.is_blocked() => (apart.conclude().0, false),
            _ => (verdict, was_sent),
        })
    }

    fn release(&mut self, ceiling: u64, released: &mut Vec<Released>) {
        if let Some((barrier, gaps)) = self.apart.as_ref().and_then(|(apart, gaps)| Some((apart.barrier()?, *gaps))) {
            self.joined.bar(barrier.saturating_sub(gaps));
        }
        loop {
            let next = self.later.front().copied().filter(|(_, start)| *start <= ceiling);
            let has_reached = self.joined.release(next.map_or(ceiling, |(_, start)| start));
            self.take_output(released);
            let Some((part, _)) = next.filter(|_| has_reached) else { return };
            self.part = Some(part);
            self.later.pop_front();
        }
    }

    fn take_output(&mut self, released: &mut Vec<Released>) {
        let text = self.joined.take_output();
        released.extend(self.part.filter(|_| !text.is_empty()).map(|part| Released { part, text }));
    }
}
