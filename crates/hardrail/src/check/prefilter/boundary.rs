//! Finds sentence ends from the bytes around them, where those leave no doubt of what the reader would say.

use std::ops::Range;

use crate::text::blocks::{BLOCK, low_bits};
use crate::text::markup::Ahead;
use crate::text::packed::Packed;
use crate::text::reader::is_abbreviation;

#[derive(Clone, Copy)]
pub(crate) struct Boundaries<'a> {
    pub text: &'a [u8],
    /// For each block: a bit at each newline, and at each full stop or question mark that no letter or digit follows.
    pub stops: &'a [u64],
    /// Markup, in order. No sentence ends inside it.
    pub skipped: &'a [Range<usize>],
}

impl Boundaries<'_> {
    pub fn first(&self, range: Range<usize>) -> Option<usize> {
        let (mut block, mut wanted) = (range.start / BLOCK, !low_bits(range.start % BLOCK));
        while block * BLOCK < range.end {
            let mut stops = self.stops.get(block)? & wanted & low_bits(range.end - block * BLOCK);
            while stops != 0 {
                if let Some(end) = self.end_at(block * BLOCK + stops.trailing_zeros() as usize) {
                    return Some(end);
                }
                stops &= stops - 1;
            }
            (block, wanted) = (block + 1, u64::MAX);
        }
        None
    }

    pub fn last(&self, range: Range<usize>) -> Option<usize> {
        let mut block = range.end.div_ceil(BLOCK).min(self.stops.len());
        while block * BLOCK > range.start {
            block -= 1;
            let inside = low_bits(range.end - block * BLOCK) & !low_bits(range.start.saturating_sub(block * BLOCK));
            let mut stops = self.stops[block] & inside;
            while let Some(offset) = stops.checked_ilog2() {
                if let Some(end) = self.end_at(block * BLOCK + offset as usize) {
                    return Some(end);
                }
                stops ^= 1 << offset;
            }
        }
        None
    }

    fn end_at(&self, at: usize) -> Option<usize> {
        let after = &self.text[at + 1..];
        // A stop right after markup may belong to an abbreviation before that.
        let (first, end) = match (self.text[at], after) {
            (b'\n', _) if opens_block(after) => (at, at),
            (b'?', [b' ' | b'\n' | b'\r', ..]) => (at, at + 1),
            (b'.', [b' ' | b'\n' | b'\r', ..]) if !may_be_abbreviation(&self.text[..at]) => (at - 1, at + 1),
            _ => return None,
        };
        self.is_outside_markup(first, at).then_some(end)
    }

    /// The start of the last line that begins in the range.
    pub fn last_line(&self, range: Range<usize>) -> Option<usize> {
        let mut newlines = memchr::memrchr_iter(b'\n', &self.text[range.clone()]).map(|offset| range.start + offset);
        newlines.find(|&at| self.is_outside_markup(at, at)).map(|at| at + 1)
    }

    #[inline(always)]
    fn is_outside_markup(&self, first: usize, last: usize) -> bool {
        let markup = self.skipped.get(self.skipped.partition_point(|markup| markup.end <= first));
        markup.is_none_or(|markup| markup.start > last)
    }
}

#[inline(always)]
fn opens_block(mut line: &[u8]) -> bool {
    while let [b' ' | b'\r', rest @ ..] = line {
        line = rest;
    }
    match line {
        [b'\n', ..] => true,
        [b'a'..=b'z' | b'A'..=b'Z', ..] => false,
        _ => matches!(Ahead::new(line, true).block(), Ok(Some(_))),
    }
}

#[inline(always)]
fn may_be_abbreviation(before: &[u8]) -> bool {
    let Some(&tail) = before.last_chunk() else { return true };
    let (word, length) = Packed::trailing_letters(tail);
    match (tail[7usize.saturating_sub(length)], length) {
        (_, 7..) | (b'0'..=b'9' | b')' | b'%' | b'"', 0) => false,
        (b' ' | b'\n' | b'-' | b'(' | b'/', 1..) => is_abbreviation(word),
        _ => true,
    }
}
