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
/// second reading, with gaps between the parts and with escapes read.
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
    open_escape: String,
}

/// Reads JSON's escapes, which never makes a text longer. `open` is the escape that the last chunk has begun.
fn unescaped(chunk: &str, open: &mut String) -> String {
    let mut read = String::with_capacity(chunk.len());
    for c in chunk.chars() {
        if open.is_empty() && c != '\\' {
            read.push(c);
            continue;
        }
        open.push(c);
        match open.as_bytes() {
            [_] => continue,
            [_, b'u', digits @ ..] if digits.len() < 4 && digits.iter().all(u8::is_ascii_hexdigit) => continue,
            [_, b'n'] => read.push_str(" \n"),
            [_, b't' | b'r'] => read.push_str("  "),
            _ => match open.strip_prefix("\\u").and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
                Some(code) => read.push(char::from_u32(code).unwrap_or(' ')),
                None => read.extend([" ", &open[1..]]),
            },
        }
        open.clear();
    }
    read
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
            open_escape: String::new(),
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
            apart.push(&unescaped(chunk, &mut self.open_escape))?;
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
