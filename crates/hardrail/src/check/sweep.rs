//! The vector pass of the checker: lists every word of a text by its feature.
//!
//! Where markup or a character outside ASCII may change what a word is, the real reader takes over for a moment.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::feature::Feature;
use super::vocabulary::{UNKNOWN, Vocabulary};
use crate::text::Window;
use crate::text::blocks::{BLOCK, Block, low_bits, set, window};
use crate::text::fold::{self, Class};
use crate::text::markup::Ahead;
use crate::text::reader::{Kind, Reader, Sink, Token};

/// Blocks that are classified before their words are listed.
const BATCH: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Word {
    pub at: u32,
    pub feature: Feature,
}

/// For one block, a bit at the start of each word, and at each byte that the reader may have to judge.
#[derive(Clone, Copy, Default)]
struct Marks {
    starts: u64,
    odd: u64,
}

/// Whether the block before ended in a letter, in a digit, and in emphasis marks after a letter.
#[derive(Clone, Copy, Default)]
struct Carry(u64, u64, bool);

pub(super) struct Sweep<'a> {
    vocabulary: &'a Vocabulary,
    text: &'a str,
    /// The next block begins here.
    pub position: usize,
    carry: Carry,
    /// The odd bytes before this are dealt with.
    resume: usize,
    /// Where the reader last handed back.
    floor: usize,
    until: u64,
    reader: Reader,
    asides: Vec<Range<u64>>,
    /// Words that are neighbours to the reader are neighbours here. They are in order from sentence to sentence.
    pub words: Vec<Word>,
    /// The markup that the reader skipped, in order.
    pub skipped: Vec<Range<usize>>,
}

#[inline(always)]
fn classify<S: Simd>(simd: S, bytes: &[u8; BLOCK], carry: &mut Carry, codes: &mut [u8; BLOCK]) -> Marks {
    let block = Block::load(simd, bytes);
    let (lower, zero) = (block.lower(), u8x64::splat(simd, 0));
    let (letters, digits) = (lower.within(b'a', b'z'), block.within(b'0', b'9'));
    let tags = letters.select(u8x64::splat(simd, 1), zero) | digits.select(u8x64::splat(simd, 2 * 15), zero);
    ((lower.0 + lower.0) | tags).store_slice(codes);

    let (letters, digits) = (letters.to_bitmask(), digits.to_bitmask());
    let joiners = block.is_in(&const { set(b"*_`~[") }).to_bitmask();
    let special = !block.within(b' ', b'~') ^ block.is_in(&const { set(b"\t\n<&]") });
    let (follows_letter, follows_digit) = (letters << 1 | carry.0, digits << 1 | carry.1);
    // The sum carries through emphasis marks that follow a letter, and lands on the byte after them.
    let (past_joiners, runs_on) = (follows_letter & joiners | u64::from(carry.2)).overflowing_add(joiners);
    *carry = Carry(letters >> 63, digits >> 63, runs_on);
    Marks {
        starts: letters & !follows_letter | digits & !follows_digit | block.within(b'$', b'%').to_bitmask(),
        odd: special.to_bitmask() | past_joiners & letters,
    }
}

/// The feature of the word that these codes begin with.
#[inline(always)]
fn leading_word(codes: u64) -> Feature {
    let filled = codes | u64::from_le_bytes([0xfe; 8]);
    Feature::of_codes(codes & (filled ^ filled.wrapping_add(1) | 0xff))
}

impl<'a> Sweep<'a> {
    pub fn new(vocabulary: &'a Vocabulary, text: &'a str) -> Self {
        Self {
            vocabulary,
            text,
            position: 0,
            carry: Carry::default(),
            resume: 0,
            floor: 0,
            until: 0,
            reader: Reader::default(),
            asides: Vec::new(),
            words: Vec::with_capacity((text.len() / 4).clamp(64, 8192)),
            skipped: Vec::new(),
        }
    }

    /// Lists the words of the next batch of blocks.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S) {
        let (text, base, mut spare) = (self.text.as_bytes(), self.position, [b' '; BLOCK]);
        let (mut codes, mut marks) = ([[0; BLOCK]; BATCH + 1], [Marks::default(); BATCH + 1]);
        // One more block shows the end of the last word.
        let (blocks, mut carry) = ((text.len() - base).div_ceil(BLOCK).min(BATCH + 1), self.carry);
        for index in 0..blocks {
            self.carry = carry;
            let bytes = window(text, base + index * BLOCK, 0, &mut spare);
            marks[index] = classify(simd, bytes, &mut carry, &mut codes[index]);
        }
        self.position = text.len().min(base + BATCH * BLOCK);
        for index in 0..blocks.min(BATCH) {
            let (at, Marks { mut starts, mut odd }) = (base + index * BLOCK, marks[index]);
            let codes = &codes.as_flattened()[index * BLOCK..][..2 * BLOCK];
            loop {
                let mut stop = BLOCK;
                if odd != 0 || self.resume > at {
                    starts &= !low_bits(self.floor.saturating_sub(at));
                    stop = self.first_odd(at, &mut odd);
                }
                let mut plain = starts & low_bits(stop);
                self.words.extend((0..plain.count_ones()).map(|_| {
                    let offset = plain.trailing_zeros() as usize;
                    plain &= plain.wrapping_sub(1);
                    let codes = codes[offset..].first_chunk().map_or(0, |codes| u64::from_le_bytes(*codes));
                    Word { at: (at + offset) as u32, feature: leading_word(codes) }
                }));
                if stop == BLOCK {
                    break;
                }
                self.read_around(at + stop);
            }
        }
    }

    /// The offset of the first odd byte that the reader must judge, or `BLOCK`.
    #[inline(never)]
    fn first_odd(&mut self, at: usize, odd: &mut u64) -> usize {
        loop {
            *odd &= !low_bits(self.resume.saturating_sub(at));
            let offset = odd.trailing_zeros() as usize;
            match if offset < BLOCK { self.harmless(at + offset) } else { 0 } {
                0 => return offset,
                length => self.resume = at + offset + length,
            }
        }
    }

    /// The bytes from `at` that only separate words, as ASCII punctuation does.
    #[inline(always)]
    fn harmless(&self, at: usize) -> usize {
        let bytes = self.text.as_bytes();
        let ahead = |from: usize| Ahead::new(&bytes[from..], true);
        usize::from(match bytes[at] {
            b'\r' => true,
            b'<' => matches!(ahead(at).html(), Ok(None)),
            b'&' => ahead(at).entity() == Ok(None),
            b']' => matches!(ahead(at).link_tail(), Ok(None)),
            // A letter after emphasis marks. Those of `snake_case` and `list[index]` join nothing.
            b'A'..=b'Z' | b'a'..=b'z' if bytes[at - 2].is_ascii_alphabetic() => {
                bytes[at - 1] == b'_' || bytes[at - 1] == b'[' && ahead(at - 1).opens_link() == Ok(false)
            }
            ..0x80 => false,
            _ => {
                // The selector that follows many emoji would join two letters.
                let is_gap = |&(offset, c): &(usize, char)| separates(c) || c == '\u{fe0f}' && offset > 0;
                return self.text[at..].char_indices().take_while(is_gap).map(|(_, c)| c.len_utf8()).sum();
            }
        })
    }

    /// Lets the reader read from the start of the word at `odd` to a gap after it.
    #[inline(never)]
    fn read_around(&mut self, odd: usize) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        self.resume = odd;
        while let Some(glyph) = text.get(self.resume..self.resume + 3).filter(|c| c.starts_with(fold::is_common_glyph))
        {
            self.words.push(Word { at: self.resume as u32, feature: Feature::of(Kind::Word, glyph) });
            self.resume += 3;
        }
        if self.resume == odd {
            let in_word =
                |byte: &&u8| byte.is_ascii_alphabetic() || matches!(byte, b'*' | b'_' | b'`' | b'~' | b'[' | b'\\');
            let start = odd - bytes[self.floor..odd].iter().rev().take_while(in_word).count();
            while self.words.pop_if(|word| word.at as usize >= start).is_some() {}
            self.resume = self.read(start as u64, odd as u64, Window::whole(text)) as usize;
            self.read_asides();
        }
        self.floor = self.resume;
    }

    fn read(&mut self, start: u64, until: u64, window: Window) -> u64 {
        let mut reader = std::mem::take(&mut self.reader);
        reader.restart(start, false);
        self.until = until;
        reader.read(window, self);
        self.reader = reader;
        self.reader.position()
    }

    /// Adds the words of comments, titles and the like, and then the last word again for the one that follows it.
    fn read_asides(&mut self) {
        let (last, skipped) = (self.words.last().filter(|_| !self.asides.is_empty()).copied(), self.skipped.len());
        while let Some(aside) = self.asides.pop() {
            self.read(aside.start, u64::MAX, Window::whole(&self.text[..aside.end as usize]));
        }
        self.words.extend(last.map(|word| Word { at: self.resume as u32 - 1, ..word }));
        self.skipped.truncate(skipped);
    }
}

/// Characters outside ASCII that are common in replies, and that are no part of any word.
fn separates(c: char) -> bool {
    match c {
        '\u{2010}'..='\u{2027}' | '\u{2190}'..='\u{22ff}' | '\u{1f300}'..='\u{1faff}' => true,
        '\u{a0}' | '°' | '±' | '·' | '«' | '»' | '\u{202f}' | '、' | '。' | '（' | '）' | '，' | '：' | '；' => {
            true
        }
        '\u{2500}'..='\u{2775}' | '\u{2794}'..='\u{27bf}' => fold::classify(c) != Class::Letter,
        _ => false,
    }
}

impl Sink for Sweep<'_> {
    fn token(&mut self, token: Token, exact: &str, skeleton: &str) {
        let is_look_alike = !std::ptr::eq(exact, skeleton) && self.vocabulary.find_exact(exact) == UNKNOWN;
        let feature = Feature::of(token.kind, if is_look_alike { skeleton } else { exact });
        if feature != Feature::NONE {
            self.words.push(Word { at: token.start as u32, feature });
        }
    }

    fn markup(&mut self, whole: Range<u64>, asides: &mut dyn Iterator<Item = Range<u64>>) {
        self.skipped.push(whole.start as usize..whole.end as usize);
        self.asides.extend(asides);
    }

    fn is_full(&self, position: u64) -> bool {
        position > self.until
    }
}

#[test]
fn what_separates_words_here_does_so_for_the_reader() {
    let vocabulary = Vocabulary::default();
    for c in ('\u{80}'..=char::MAX).filter(|&c| separates(c)) {
        let text = format!("a{c}b");
        let mut sweep = Sweep::new(&vocabulary, &text);
        sweep.read(0, u64::MAX, Window::whole(&text));
        let features = Vec::from_iter(sweep.words.iter().map(|word| word.feature));
        assert!(features == ["a", "b"].map(|word| Feature::of(Kind::Word, word)), "{c:?}");
    }
}
