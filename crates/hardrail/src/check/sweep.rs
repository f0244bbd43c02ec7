//! The vector pass of the checker: finds every word and looks it up, alone and with the word or number before it.
//!
//! Where markup or a character outside ASCII may change what a word is, the real reader takes over for a moment.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::gate::{Filter, Gate};
use super::needs::Feature;
use super::vocabulary::{self, Vocabulary};
use crate::text::Window;
use crate::text::blocks::{BLOCK, Block, low_bits, set, window};
use crate::text::fold::{self, Class};
use crate::text::reader::{Kind, Reader, Sink, Token};

/// The pass moves on by less than a block, so that the block shows eight bytes of every word that it visits.
const STRIDE: usize = BLOCK - 8;
const LOWER_CASE: u64 = u64::from_le_bytes([0x20; 8]);

/// Where a feature stands, and its class.
pub(super) type Sighting = (u32, u32);

pub(super) struct Sweep<'a> {
    gate: &'a Gate,
    filter: &'a Filter,
    vocabulary: &'a Vocabulary,
    text: &'a str,
    is_aside: bool,
    /// The word or number before the next word.
    previous: Feature,
    /// Where the reader last handed back, and the word before that point.
    floor: (usize, Feature),
    until: u64,
    reader: Reader,
    /// Nearly in order. A word may be in it twice, and so may one that the reader would not see.
    pub sightings: Vec<Sighting>,
}

impl<'a> Sweep<'a> {
    pub fn new(gate: &'a Gate, vocabulary: &'a Vocabulary, text: &'a str) -> Self {
        Self {
            gate,
            filter: &gate.rare,
            vocabulary,
            text,
            is_aside: false,
            previous: Feature::NONE,
            floor: (0, Feature::NONE),
            until: 0,
            reader: Reader::default(),
            sightings: Vec::with_capacity(64),
        }
    }

    /// Adds the sightings of a span that begins between words, and perhaps of a little more.
    pub fn cover(&mut self, span: Range<usize>, filter: &'a Filter) {
        (self.filter, self.previous, self.floor) = (filter, Feature::NONE, (span.start, Feature::NONE));
        dispatch!(Level::new(), simd => self.run(simd, span));
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, span: Range<usize>) {
        let (text, filter) = (self.text, self.filter);
        let wants_digits = if filter.has_digits { u64::MAX } else { 0 };
        let (mut at, mut after_letter, mut spare) = (span.start, 0, [b' '; BLOCK]);
        let mut features = [[Feature::NONE; 2]; BLOCK];
        while at < span.end {
            let bytes = window(text.as_bytes(), at, 0, &mut spare);
            let block = Block::load(simd, bytes);
            let letters = block.lower().within(b'a', b'z').to_bitmask();
            let joiners = block.is_in(&const { set(b"*_`~[") }).to_bitmask();
            let strange = block.within(0x7f, 0xff) | block.within(0, 8) | block.within(0x0e, 0x1f);
            let special = (strange | block.is_in(&const { set(b"<&]") })).to_bitmask();
            let follows_letter = letters << 1 | after_letter;
            let inside = low_bits(STRIDE.min(span.end - at));
            // The carry runs through emphasis marks that follow a letter, and lands on the byte after them.
            let (past_joiners, runs_on) = (follows_letter & joiners & inside).overflowing_add(joiners);
            let spills = runs_on || past_joiners & letters & !inside != 0;
            let mut odd = (special | past_joiners & letters) & inside | (u64::from(spills) << (STRIDE - 1));
            let first_odd = loop {
                let offset = odd.trailing_zeros() as usize;
                match if offset < BLOCK { self.harmless(at + offset) } else { 0 } {
                    0 => break offset,
                    length => odd &= !low_bits(offset + length),
                }
            };
            let plain = low_bits(first_odd) & inside;
            let digits = block.within(b'0', b'9').to_bitmask() & plain;
            let symbols = block.within(b'$', b'%').to_bitmask() & plain | digits & !(digits << 1) & wants_digits;
            // Here the carry runs from a digit to the next letter, or out of the block.
            let (after_digits, ends_after_digit) = (!letters | !plain).overflowing_add(digits);
            let (mut starts, mut previous, mut hits) = (letters & !follows_letter & plain, self.previous, 0);
            // This loop has no branch that the processor could guess wrongly.
            while starts != 0 {
                let offset = (starts.trailing_zeros() as usize).min(STRIDE);
                let length = (!letters >> offset | 1 << 8).trailing_zeros();
                let raw = bytes[offset..].first_chunk().map_or(0, |raw| u64::from_le_bytes(*raw));
                let word = Feature::word((raw | LOWER_CASE) << (64 - 8 * length));
                let before = select_unpredictable(after_digits >> offset & 1 != 0, Feature::DIGIT, previous);
                features[offset] = [word, before.followed_by(word)];
                hits |= (filter.may_have(features[offset][0]) | filter.may_have(features[offset][1])) << offset;
                (starts, previous) = (starts & (starts - 1), word);
            }
            self.previous = select_unpredictable(ends_after_digit, Feature::DIGIT, previous);
            hits |= symbols;
            while hits != 0 {
                let offset = hits.trailing_zeros() as usize;
                match bytes[offset] {
                    b'A'.. => {
                        self.sight(at + offset, features[offset][0]);
                        self.sight(at + offset, features[offset][1]);
                    }
                    b'$' => self.sight(at + offset, Feature::CURRENCY),
                    b'%' => self.sight(at + offset, Feature::PERCENT),
                    _ => self.sight(at + offset, Feature::DIGIT),
                }
                hits &= hits - 1;
            }
            (at, after_letter) = match first_odd {
                BLOCK => (at + STRIDE, letters >> (STRIDE - 1) & 1),
                _ => (self.read_around(at + first_odd), 0),
            };
        }
    }

    #[inline(always)]
    fn sight(&mut self, at: usize, feature: Feature) {
        if self.filter.may_have(feature) != 0 {
            self.look_up(at, feature);
        }
    }

    #[inline(never)]
    fn look_up(&mut self, at: usize, feature: Feature) {
        if let Some(class) = self.gate.class(feature) {
            self.sightings.push((at as u32, class));
        }
    }

    fn word(&mut self, at: usize, word: Feature) {
        self.sight(at, word);
        self.sight(at, self.previous.followed_by(word));
        self.previous = word;
    }

    /// The bytes from `at` that only separate words, as ASCII punctuation does.
    #[inline(never)]
    fn harmless(&self, at: usize) -> usize {
        let (text, bytes) = (self.text, self.text.as_bytes());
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
                    | '\u{ff08}'
                    | '\u{ff09}'
                    | '\u{ff0c}'
                    | '\u{ff1a}' => fold::classify(c) != Class::Letter && !('\u{2776}'..='\u{2793}').contains(&c),
                    '\u{1f300}'..='\u{1faff}' => true,
                    // Only after an emoji: between letters, it would join them.
                    '\u{fe0f}' => !bytes[at..].starts_with("\u{fe0f}".as_bytes()),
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
    fn read_around(&mut self, odd: usize) -> usize {
        let (text, mut end) = (self.text, odd);
        while let Some(glyph) = text.get(end..end + 3).filter(|glyph| glyph.starts_with(fold::is_common_glyph)) {
            self.word(end, vocabulary::feature(Kind::Word, glyph));
            end += 3;
        }
        if end > odd {
            self.floor = (end, self.previous);
            return end;
        }
        let before = &text.as_bytes()[self.floor.0..odd];
        let run =
            |end: usize, test: fn(&u8) -> bool| end - before[..end].iter().rev().take_while(|byte| test(byte)).count();
        let in_word: fn(&u8) -> bool = |byte| byte.is_ascii_alphabetic() || b"*_`~[\\".contains(byte);
        let start = run(run(run(before.len(), in_word), |byte| !byte.is_ascii_alphabetic()), in_word);
        self.previous = if start == 0 { self.floor.1 } else { Feature::NONE };
        self.until = odd as u64;
        let mut reader = std::mem::take(&mut self.reader);
        reader.restart((self.floor.0 + start) as u64, false);
        reader.read(Window::whole(text), self);
        (self.floor, self.reader) = ((reader.position() as usize, self.previous), reader);
        self.floor.0
    }
}

impl Sink for Sweep<'_> {
    fn token(&mut self, token: Token, exact: &str, skeleton: &str) {
        let feature = if token.kind == Kind::Word && !exact.is_ascii() {
            self.vocabulary.feature(self.vocabulary.find(token.kind, exact, skeleton))
        } else {
            vocabulary::feature(token.kind, skeleton)
        };
        if token.kind == Kind::Word {
            self.word(token.start as usize, feature);
        } else if feature != Feature::NONE {
            self.sight(token.start as usize, feature);
            self.previous = if token.kind == Kind::Number { feature } else { self.previous };
        }
    }

    fn markup(&mut self, whole: Range<u64>, asides: &mut dyn Iterator<Item = Range<u64>>) {
        let (markup, mut asides) = (&self.text[whole.start as usize..whole.end as usize], asides.peekable());
        // Where it seems to hold the end of a sentence, the sentences at both its ends are in doubt.
        if markup.contains('\n') || markup.contains(". ") || self.is_aside && asides.peek().is_some() {
            return self.sightings.extend([whole.start, whole.end - 1].map(|at| (at as u32, Gate::OPAQUE)));
        }
        for aside in asides {
            let text = &self.text[..aside.end as usize];
            let mut sweep = Self { is_aside: true, ..Self::new(self.gate, self.vocabulary, text) };
            sweep.cover(aside.start as usize..text.len(), self.filter);
            self.sightings.append(&mut sweep.sightings);
        }
    }

    fn is_full(&self, position: u64) -> bool {
        position > self.until
    }
}
