//! The vector pass of the checker: finds the start of every word and looks it up, alone and with the word before.
//!
//! Where markup or a character outside ASCII may change what a word is, the real reader takes over for a moment.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::gate::{Bits, Feature, Gate};
use super::vocabulary::Vocabulary;
use crate::text::Window;
use crate::text::blocks::{BLOCK, Block, low_bits};
use crate::text::fold::{self, Class};
use crate::text::reader::{Kind, Reader, Sink, Token};

/// The bits of a construct that the pass cannot see into.
pub(super) const OPAQUE: Bits = Bits::MAX;

pub(super) struct Sweep<'a> {
    gate: &'a Gate,
    vocabulary: &'a Vocabulary,
    /// The word before the next one.
    previous: Feature,
    /// Where the reader last handed back, and the word before that point.
    floor: (usize, Feature),
    until: u64,
    reader: Reader,
    sightings: Vec<(usize, Bits)>,
}

/// The places where the text has a word that some rule needs, in order.
pub(super) fn sweep(gate: &Gate, vocabulary: &Vocabulary, text: &str) -> Vec<(usize, Bits)> {
    let none = Feature::word(0);
    let mut sweep = Sweep {
        gate,
        vocabulary,
        previous: none,
        floor: (0, none),
        until: 0,
        reader: Reader::default(),
        sightings: Vec::new(),
    };
    dispatch!(Level::new(), simd => sweep.run(simd, text));
    sweep.sightings
}

/// Up to eight letters from `at`, in lower case.
#[inline(always)]
fn key_at(bytes: &[u8], at: usize) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    let raw = match bytes[at..].first_chunk() {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => bytes[at..].iter().rev().fold(0, |raw, &byte| raw << 8 | u64::from(byte)),
    };
    let lower = raw & (ONES * 0x7f) | (ONES * 0x20);
    let others = (!(lower + ONES * 0x1f) | (lower + ONES * 0x05) | raw) & (ONES * 0x80);
    lower & ((others & others.wrapping_neg()) >> 7).wrapping_sub(1)
}

impl Sweep<'_> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, text: &str) {
        let bytes = text.as_bytes();
        let (mut at, mut after_letter) = (0, 0);
        while at < bytes.len() {
            let block = Block::load(simd, bytes, at, 0);
            let letters = block.lower().within(b'a', b'z').to_bitmask();
            let joiners = (block.is(b'*') | block.within(b'_', b'`') | block.is(b'~') | block.is(b'[')).to_bitmask();
            let strange = block.within(0x7f, 0xff) | block.within(0, 8) | block.within(0x0e, 0x1f);
            let special = (strange | block.is(b'<') | block.is(b'&') | block.is(b']')).to_bitmask();
            let follows_letter = letters << 1 | after_letter;
            // The carry runs through emphasis marks that follow a letter, and lands on the byte after them.
            let (past_joiners, runs_on) = (follows_letter & joiners).overflowing_add(joiners);
            let mut odd = special | past_joiners & letters | u64::from(runs_on) << 63;
            let first_odd = loop {
                let offset = odd.trailing_zeros() as usize;
                match if offset < BLOCK { self.harmless(text, at + offset) } else { 0 } {
                    0 => break offset,
                    length => odd &= !low_bits(offset + length),
                }
            };
            let (mut starts, mut previous) = (letters & !follows_letter & low_bits(first_odd), self.previous);
            while starts != 0 {
                let start = at + starts.trailing_zeros() as usize;
                let word = Feature::word(key_at(bytes, start));
                if self.gate.may_have(word) | self.gate.may_have(previous.followed_by(word)) {
                    self.sight(start, previous, word);
                }
                (starts, previous) = (starts & (starts - 1), word);
            }
            self.previous = previous;
            (at, after_letter) = if first_odd < BLOCK {
                (self.read_around(text, at + first_odd), 0)
            } else {
                (at + BLOCK, letters >> 63)
            };
        }
    }

    #[inline(never)]
    fn sight(&mut self, at: usize, previous: Feature, word: Feature) {
        let bits = self.gate.bits(word) | self.gate.bits(previous.followed_by(word));
        if bits != 0 {
            if self.sightings.capacity() == 0 {
                self.sightings.reserve(30);
            }
            self.sightings.push((at, bits));
        }
    }

    /// The bytes from `at` that only separate words, as ASCII punctuation does.
    #[inline(never)]
    fn harmless(&mut self, text: &str, at: usize) -> usize {
        let bytes = text.as_bytes();
        let next = bytes.get(at + 1).copied().unwrap_or(b' ');
        match bytes[at] {
            b'<' => usize::from(!next.is_ascii_alphabetic() && next != b'/' && next != b'!'),
            b'&' => usize::from(!next.is_ascii_alphabetic() && next != b'#'),
            b']' => usize::from(next != b'(' && next != b'['),
            b'a'..=b'z' | b'A'..=b'Z' => {
                usize::from(at >= 2 && bytes[at - 1] == b'_' && bytes[at - 2].is_ascii_alphabetic())
            }
            0x80..=0xbf => 1,
            _ => {
                let separates = |c: char| match c {
                    '\u{2010}'..='\u{2027}'
                    | '\u{2190}'..='\u{21ff}'
                    | '\u{2500}'..='\u{27bf}'
                    | '\u{a0}'
                    | '\u{3001}'
                    | '\u{3002}'
                    | '\u{ff0c}'
                    | '\u{ff1a}' => fold::classify(c) != Class::Letter && !('\u{2776}'..='\u{2793}').contains(&c),
                    '\u{1f300}'..='\u{1faff}' => true,
                    _ => fold::is_common_glyph(c) && !self.vocabulary.has_glyphs,
                };
                text[at..]
                    .char_indices()
                    .take(32)
                    .take_while(|(_, c)| separates(*c))
                    .last()
                    .map_or(0, |(offset, c)| offset + c.len_utf8())
            }
        }
    }

    /// Lets the reader read from the last whole word before `odd` to a gap after it, and returns where it stopped.
    #[inline(never)]
    fn read_around(&mut self, text: &str, odd: usize) -> usize {
        let before = &text.as_bytes()[self.floor.0..odd];
        let run =
            |end: usize, test: fn(&u8) -> bool| end - before[..end].iter().rev().take_while(|byte| test(byte)).count();
        let in_word: fn(&u8) -> bool = |byte| byte.is_ascii_alphabetic() || b"*_`~[\\".contains(byte);
        let start = run(run(run(before.len(), in_word), |byte| !byte.is_ascii_alphabetic()), in_word);
        self.previous = if start == 0 { self.floor.1 } else { Feature::word(0) };
        self.until = odd as u64;
        let (mut reader, known) = (std::mem::take(&mut self.reader), self.sightings.len());
        reader.restart((self.floor.0 + start) as u64, false);
        reader.read(Window::whole(text), self);
        let from = self.sightings[..known].partition_point(|sighting| sighting.0 < self.floor.0 + start);
        self.sightings[from..].sort_unstable_by_key(|sighting| sighting.0);
        (self.floor, self.reader) = ((reader.position() as usize, self.previous), reader);
        self.floor.0
    }
}

impl Sink for Sweep<'_> {
    fn token(&mut self, token: Token, exact: &str, skeleton: &str) {
        if token.kind == Kind::Word {
            let key = if exact.is_ascii() {
                super::vocabulary::key(exact)
            } else {
                self.vocabulary.key(self.vocabulary.find(token.kind, exact, skeleton))
            };
            let word = Feature::word(key);
            self.sight(token.start as usize, self.previous, word);
            self.previous = word;
        }
    }

    fn markup(&mut self, whole: Range<u64>, asides: &mut dyn Iterator<Item = Range<u64>>, has_spaces: bool) {
        if has_spaces || asides.next().is_some() {
            self.sightings.push((whole.start as usize, OPAQUE));
        }
    }

    fn is_full(&self, position: u64) -> bool {
        position > self.until
    }
}
