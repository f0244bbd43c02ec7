//! Finds sentence ends from the bytes around them, where those leave no doubt of what the reader would say.

use std::ops::Range;

use crate::text::markup::Ahead;
use crate::text::reader::{Packed, is_abbreviation};

#[derive(Clone, Copy)]
pub(super) struct Boundaries<'a> {
    pub text: &'a [u8],
    /// Markup, in order. No sentence ends inside it.
    pub skipped: &'a [Range<usize>],
}

impl Boundaries<'_> {
    pub fn first(self, range: Range<usize>) -> Option<usize> {
        self.stops(range).find_map(|at| self.end_at(at))
    }

    pub fn last(self, range: Range<usize>) -> Option<usize> {
        self.stops(range).rev().find_map(|at| self.end_at(at))
    }

    #[inline(always)]
    fn stops(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
        let start = range.start;
        memchr::memchr3_iter(b'.', b'\n', b'?', &self.text[range]).map(move |offset| start + offset)
    }

    fn end_at(self, at: usize) -> Option<usize> {
        let (before, after) = (&self.text[..at], &self.text[at + 1..]);
        let is_sure = match self.text[at] {
            b'\n' => {
                let line = &after[after.iter().take(64).take_while(|byte| matches!(byte, b' ' | b'\r')).count()..];
                matches!(Ahead::new(line, true).block(), Ok(Some(_)))
            }
            stop => matches!(after, [b' ' | b'\n' | b'\r', ..]) && (stop == b'?' || !may_be_abbreviation(before)),
        };
        // A stop right after markup may belong to an abbreviation before that.
        let (first, end) = if self.text[at] == b'\n' { (at, at) } else { (at.saturating_sub(1), at + 1) };
        let markup = self.skipped.get(self.skipped.partition_point(|markup| markup.end <= first));
        (is_sure && markup.is_none_or(|markup| markup.start > at)).then_some(end)
    }
}

fn may_be_abbreviation(before: &[u8]) -> bool {
    let mut letters = [0; 16];
    let length = before.iter().rev().take(7).take_while(|byte| byte.is_ascii_alphabetic()).count();
    let (before, word) = before.split_at(before.len() - length);
    match (before.last(), length) {
        (_, 7) | (Some(b'0'..=b'9' | b')' | b'%' | b'"'), 0) => false,
        (Some(b' ' | b'\n' | b'-' | b'(' | b'/'), 1..) => {
            letters[..length].copy_from_slice(word);
            is_abbreviation(Packed::leading_letters(&letters).0)
        }
        _ => true,
    }
}
