//! The vector pass of the checker: lists every word of a text by its feature.
//!
//! Where markup or a character outside ASCII may change what a word is, the real reader takes over for a moment.

use std::ops::Range;

use fearless_simd::Simd;

use super::boundary::Boundaries;
use super::classes::{BATCH, Carry, Classes, Marks};
use super::feature::Feature;
use crate::check::language::vocabulary::{UNKNOWN, Vocabulary};
use crate::text::Window;
use crate::text::blocks::{BLOCK, low_bits};
use crate::text::fold::{self, Class};
use crate::text::markup::Ahead;
use crate::text::packed::Packed;
use crate::text::reader::{Reader, Sink, Token};

#[derive(Clone, Copy, Default)]
pub(crate) struct Word {
    pub at: u32,
    pub feature: Feature,
}

/// The memory that a sweep works in.
#[derive(Default)]
pub(crate) struct Workspace {
    classes: Classes,
    /// Only the first `Sweep::count` mean anything.
    words: Vec<Word>,
    /// It keeps the room that it has made for words.
    reader: Reader,
    stops: Vec<u64>,
}

pub(crate) struct Sweep<'a> {
    vocabulary: &'a Vocabulary,
    text: &'a str,
    /// The next block begins here.
    next: usize,
    carry: Carry,
    /// The odd bytes before this are dealt with.
    resume: usize,
    /// Where the reader last handed back.
    floor: usize,
    until: u64,
    asides: Vec<Range<u64>>,
    space: &'a mut Workspace,
    count: usize,
    /// The markup that the reader skipped, in order.
    skipped: Vec<Range<usize>>,
}

/// Takes the lowest of the starts, and gives the word there. With none left, it gives nonsense.
#[inline(always)]
fn take_word(codes: &[u8; 2 * BLOCK], at: usize, starts: &mut u64) -> Word {
    let offset = starts.trailing_zeros() as usize;
    *starts &= starts.wrapping_sub(1);
    let Some(&codes) = codes[offset..].first_chunk() else { return Word::default() };
    let codes = u64::from_le_bytes(codes);
    // The sum carries through the letters.
    let filled = codes | u64::from_le_bytes([0xfe; 8]);
    Word { at: (at + offset) as u32, feature: Feature::of_codes(codes & (filled ^ filled.wrapping_add(1) | 0xff)) }
}

impl<'a> Sweep<'a> {
    pub fn new(vocabulary: &'a Vocabulary, text: &'a str, space: &'a mut Workspace) -> Self {
        space.stops.clear();
        Self {
            vocabulary,
            text,
            next: 0,
            carry: Carry::default(),
            resume: 0,
            floor: 0,
            until: 0,
            asides: Vec::new(),
            space,
            count: 0,
            skipped: Vec::new(),
        }
    }

    /// Words that are neighbours to the reader are neighbours here. They are in order from sentence to sentence.
    #[inline(always)]
    pub fn words(&self) -> &[Word] {
        &self.space.words[..self.count]
    }

    #[inline(always)]
    pub fn boundaries(&self) -> Boundaries<'_> {
        Boundaries { text: self.text.as_bytes(), stops: &self.space.stops, skipped: &self.skipped }
    }

    /// The blocks so far end here. `None` if the reader has run on past that.
    pub fn position(&self) -> Option<usize> {
        (self.floor <= self.next).then_some(self.next)
    }

    /// Drops the first words.
    pub fn forget(&mut self, count: usize) {
        self.space.words.copy_within(count..self.count, 0);
        self.count -= count;
    }

    /// Lists the words of the next batch of blocks, and returns whether that was the last.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S) -> bool {
        let (text, base) = (self.text.as_bytes(), self.next);
        let blocks = self.space.classes.fill(simd, &text[base..]);
        self.next = text.len().min(base + BATCH * BLOCK);
        for index in 0..blocks {
            let Marks { mut starts, odd, stops } = self.space.classes.marks(index, &mut self.carry);
            let at = base + index * BLOCK;
            self.space.stops.push(stops);
            if odd != 0 || self.floor > at {
                starts = self.list_around_odd(index, at, starts, odd);
            }
            self.list(index, at, starts);
        }
        self.next == text.len()
    }

    #[inline(always)]
    fn list(&mut self, block: usize, at: usize, mut starts: u64) {
        self.make_room(BLOCK);
        let (Workspace { classes, words, .. }, count) = (&mut *self.space, starts.count_ones() as usize);
        let Some(codes) = classes.codes[block * BLOCK..].first_chunk() else { return };
        let words = &mut words[self.count..][..BLOCK];
        // Four at a time, so that the processor guesses the end of the loop right more often.
        let mut listed = 0;
        while listed < count {
            let Some([first, second, third, fourth]) = words[listed..].first_chunk_mut() else { break };
            *first = take_word(codes, at, &mut starts);
            *second = take_word(codes, at, &mut starts);
            *third = take_word(codes, at, &mut starts);
            *fourth = take_word(codes, at, &mut starts);
            listed += 4;
        }
        self.count += count;
    }

    #[inline(always)]
    fn make_room(&mut self, words: usize) {
        if self.space.words.len() < self.count + words {
            self.space.words.resize(2 * (self.count + words), Word::default());
        }
    }

    fn push(&mut self, at: usize, feature: Feature) {
        self.make_room(1);
        self.space.words[self.count] = Word { at: at as u32, feature };
        self.count += 1;
    }

    /// Lists a block's words up to its last odd byte, and returns the starts after that.
    #[inline(never)]
    fn list_around_odd(&mut self, block: usize, at: usize, mut starts: u64, mut odd: u64) -> u64 {
        loop {
            starts &= !low_bits(self.floor.saturating_sub(at));
            let stop = self.first_odd(at, &mut odd);
            if stop == BLOCK {
                return starts;
            }
            self.list(block, at, starts & low_bits(stop));
            self.read_around(at + stop);
        }
    }

    /// The offset of the first odd byte that the reader must judge, or `BLOCK`.
    #[inline(always)]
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
            b'\\' => !matches!(bytes.get(at + 1), Some(b'n' | b'r' | b't' | b'u')),
            b'&' => ahead(at).entity() == Ok(None),
            b']' => matches!(ahead(at).link_tail(), Ok(None)),
            // A letter after emphasis marks. Those of `snake_case` and `list[index]` join nothing.
            b'A'..=b'Z' | b'a'..=b'z' => match bytes[..at] {
                [.., letter, b'_'] => letter.is_ascii_alphabetic(),
                [.., letter, b'['] => letter.is_ascii_alphabetic() && ahead(at - 1).opens_link() == Ok(false),
                _ => false,
            },
            ..0x80 => false,
            // Dashes and quotation marks, by far the commonest of those below.
            0xe2 if matches!(bytes[at + 1..], [0x80, 0x90..=0xa7, ..]) => return 3,
            0xe5..=0xe9 => false,
            _ => {
                let Some(c) = self.text[at..].chars().next().filter(|&c| separates(c)) else { return 0 };
                // The selector that follows many emoji would join two letters.
                return c.len_utf8() + if matches!(bytes[at + c.len_utf8()..], [0xef, 0xb8, 0x8f, ..]) { 3 } else { 0 };
            }
        })
    }

    /// Lets the reader read from the start of the word at `odd` to a gap after it.
    #[inline(never)]
    fn read_around(&mut self, odd: usize) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        self.resume = odd;
        // Han characters, each of which is a word and folds to itself.
        while let &[first @ 0xe4..=0xe9, second, third, ..] = &bytes[self.resume..]
            && (first, second) >= (0xe4, 0xb8)
        {
            self.push(self.resume, Feature::of_letters(u32::from_le_bytes([first, second, third, 0]).into(), 3));
            self.resume += 3;
        }
        if self.resume == odd {
            let in_word =
                |byte: &&u8| byte.is_ascii_alphabetic() || matches!(byte, b'*' | b'_' | b'`' | b'~' | b'[' | b'\\');
            let start = odd - bytes[self.floor..odd].iter().rev().take_while(in_word).count();
            self.count -= self.words().iter().rev().take_while(|word| word.at as usize >= start).count();
            self.resume = self.read(start as u64, odd as u64, Window::whole(text)) as usize;
            self.read_asides();
        }
        self.floor = self.resume;
    }

    fn read(&mut self, start: u64, until: u64, window: Window) -> u64 {
        let mut reader = std::mem::take(&mut self.space.reader);
        reader.restart(start, false);
        self.until = until;
        reader.read(window, self);
        self.space.reader = reader;
        self.space.reader.position()
    }

    /// Adds the words of comments, titles and the like, and then the last word again for the one that follows it.
    fn read_asides(&mut self) {
        let (last, skipped) = (self.words().last().filter(|_| !self.asides.is_empty()).copied(), self.skipped.len());
        while let Some(aside) = self.asides.pop() {
            self.read(aside.start, u64::MAX, Window::whole(&self.text[..aside.end as usize]));
        }
        if let Some(last) = last {
            self.push(self.resume - 1, last.feature);
        }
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
            self.push(token.start as usize, feature);
        }
    }

    fn packed_word(&mut self, token: Token, word: Packed) {
        let length = (token.end - token.start).min(8) as usize;
        self.push(token.start as usize, Feature::of_letters(word.head(), length));
    }

    fn markup(&mut self, whole: Range<u64>, asides: &mut dyn Iterator<Item = Range<u64>>) {
        self.skipped.push(whole.start as usize..whole.end as usize);
        self.asides.extend(asides);
    }

    fn reads_addresses(&self) -> bool {
        true
    }

    fn knows(&self, word: &str) -> bool {
        self.vocabulary.find_exact(word) != UNKNOWN
    }

    fn is_full(&self, position: u64) -> bool {
        position > self.until
    }
}

#[test]
fn what_separates_words_here_does_so_for_the_reader() {
    use crate::text::reader::Kind;

    let (vocabulary, mut space) = (Vocabulary::default(), Workspace::default());
    for c in ('\u{80}'..=char::MAX).filter(|&c| separates(c)) {
        let text = format!("a{c}b");
        let mut sweep = Sweep::new(&vocabulary, &text, &mut space);
        sweep.read(0, u64::MAX, Window::whole(&text));
        let features = Vec::from_iter(sweep.words().iter().map(|word| word.feature));
        assert!(features == ["a", "b"].map(|word| Feature::of(Kind::Word, word)), "{c:?}");
    }
}
