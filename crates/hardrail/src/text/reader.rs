//! Turns text into the words, numbers and marks that a reader sees. It can pause at any byte and resume.

use std::ops::Range;

use super::fold::{self, Class};
use super::markup::{Ahead, Construct, Effect};
use super::packed::Packed;
use super::{Starved, Window};

/// Bytes in a word. A longer one is cut into attached pieces, so that a stream never has to hold it whole.
pub(crate) const MAX_WORD: usize = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Word,
    Number,
    Mark,
    /// The end of a sentence or paragraph. It has no width.
    End,
}

/// What lies before a token, and how it is written.
pub(crate) mod flag {
    /// Part of the same word as the token before, like both halves of `b2b` or `stock_price`.
    pub const ATTACHED: u8 = 1;
    pub const SPACE: u8 = 2;
    pub const HYPHEN: u8 = 4;
    /// After a long dash, or capitalised at the start of a line.
    pub const NEW_CLAUSE: u8 = 8;
    pub const NEW_LINE: u8 = 16;
    pub const CAPITAL: u8 = 32;
    pub const HAS_LOWER: u8 = 64;
    /// For the sink to set: its letters are not Latin ones.
    pub const OTHER_SCRIPT: u8 = 128;
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Token {
    pub start: u64,
    pub end: u64,
    /// For the sink to fill in.
    pub word: u32,
    /// Likewise: a bit for each list of endings that it has one of.
    pub endings: u16,
    pub kind: Kind,
    pub flags: u8,
}

impl Token {
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

pub(crate) trait Sink {
    /// `exact` is in lower case; `skeleton` also lacks accents and look-alikes.
    fn token(&mut self, token: Token, exact: &str, skeleton: &str);

    /// A word of ASCII letters, for a sink that has a quicker way with those.
    fn packed_word(&mut self, token: Token, word: Packed) {
        word.unpack(|exact| self.token(token, exact, exact));
    }

    /// Markup was skipped. It may hold `asides`: text that stands apart from the sentence.
    fn markup(&mut self, _whole: Range<u64>, _asides: &mut dyn Iterator<Item = Range<u64>>) {}

    /// Whether it takes the addresses of links for asides too, where a renderer would hide them.
    fn reads_addresses(&self) -> bool {
        false
    }

    /// Whether this is a word to it, so that `\never` has no escape in it.
    fn knows(&self, _word: &str) -> bool {
        false
    }

    /// Asked between words.
    fn is_full(&self, _position: u64) -> bool {
        false
    }
}

#[derive(Clone, Default)]
pub(crate) struct Reader {
    position: u64,
    /// The word being read, if `exact` is not empty.
    token: Token,
    exact: String,
    /// Kept only while `has_skeleton`: once the word has a character outside ASCII.
    skeleton: String,
    has_skeleton: bool,
    is_glyph: bool,
    /// Flags for the next token.
    gap: u8,
    /// Where a dash stands that has a space before it. With a space after it too, it is punctuation.
    loose_dash: Option<(u64, u64)>,
    mid_line: bool,
    in_heading: bool,
    mid_sentence: bool,
    after_abbreviation: bool,
    /// The next space ends the sentence.
    after_stop: bool,
    /// In this sentence: how many square brackets are open, and whether a code span is.
    brackets: u8,
    in_code: bool,
    /// The byte that closes a construct which is too long to be seen whole.
    closer: Option<u8>,
    /// The last step read an escape, whose letter the next word touches.
    after_escape: bool,
}

/// Whether a full stop after this word leaves the sentence open.
#[inline]
pub(crate) fn is_abbreviation(word: Packed) -> bool {
    const ABBREVIATIONS: [Packed; 10] = Packed::list("vs approx dr mr mrs inc corp ltd ca cf");
    let is_initial = (u64::from(b'a')..=u64::from(b'w')).contains(&word.head());
    ABBREVIATIONS.iter().fold(is_initial, |found, known| found | (known.head() == word.head()))
}

/// Whether this byte ends the word before it, whatever follows.
fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b',' | b'.' | b'\n' | b':' | b'-' | b'\'' | b'"' | b'(' | b')' | b'/' | b';' | b'?' | b'!')
}

impl Reader {
    /// A reader in the middle of a line, between sentences.
    pub fn restart(&mut self, position: u64, in_heading: bool) {
        let (mut exact, skeleton) = (std::mem::take(&mut self.exact), std::mem::take(&mut self.skeleton));
        exact.clear();
        *self = Self { position, exact, skeleton, mid_line: true, in_heading, ..Self::default() };
    }

    pub fn at_line(position: u64) -> Self {
        Self { position, ..Self::default() }
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn in_heading(&self) -> bool {
        self.in_heading
    }

    /// No token still to come begins before this.
    pub fn settled(&self) -> u64 {
        let word = if self.exact.is_empty() { self.position } else { self.token.start };
        self.loose_dash.map_or(word, |dash| dash.0.min(word))
    }

    /// Reads until the sink is full or the window is used up. Returns whether the whole text has been read.
    pub fn read(&mut self, window: Window, sink: &mut impl Sink) -> bool {
        loop {
            if self.exact.is_empty() && self.closer.is_none() && !self.after_escape && sink.is_full(self.position) {
                return false;
            }
            let rest = &window.text[window.index(self.position)..];
            if rest.is_empty() {
                if window.done {
                    self.end_sentence(sink);
                }
                return window.done;
            }
            match self.step(rest, window.done, sink) {
                Ok(length) => self.position += length as u64,
                Err(Starved) => return false,
            }
        }
    }

    /// Reads one character, run of letters or construct, and returns its length.
    #[inline]
    fn step(&mut self, rest: &str, done: bool, sink: &mut impl Sink) -> Result<usize, Starved> {
        let bytes = rest.as_bytes();
        self.after_escape = false;
        if let Some(closer) = self.closer {
            return Ok(self.skip(Ahead::new(bytes, done).piece(0, closer)?, sink));
        }
        match bytes[0] {
            b'a'..=b'z' | b'A'..=b'Z' => {
                return Ok(self.whole_word(bytes, sink).unwrap_or_else(|| self.letters(rest, sink)));
            }
            b' ' | b'\t' | b'\r' => {
                self.space(sink);
                return Ok(1);
            }
            _ => {}
        }
        let ahead = Ahead::new(bytes, done);
        if !self.mid_line {
            if bytes[0] == b'>' {
                return Ok(1);
            }
            if let Some(block) = ahead.block()? {
                self.end_sentence(sink);
                self.in_heading |= block.is_heading;
                if block.marker > 0 {
                    return Ok(block.marker);
                }
            }
        }
        let length = self.symbol(rest, ahead, sink)?;
        self.mid_line = bytes[0] != b'\n';
        Ok(length)
    }

    fn symbol(&mut self, rest: &str, ahead: Ahead, sink: &mut impl Sink) -> Result<usize, Starved> {
        let touches_word = !self.exact.is_empty() && self.token.end == self.position;
        let (mut character, mut length) = rest.chars().next().map_or((' ', 1), |c| (c, c.len_utf8()));
        match character {
            '_' if touches_word && ahead.at(1)?.is_ascii_alphanumeric() => {
                self.end_word(sink);
                self.gap |= flag::ATTACHED;
                self.mark('_', self.position + 1, sink);
                self.gap |= flag::ATTACHED;
                return Ok(1);
            }
            '*' | '_' | '`' | '~' => {
                self.in_code ^= character == '`' && ahead.at(1)? != b'`';
                return Ok(1);
            }
            '[' => {
                if self.exact.is_empty() || !ahead.opens_link()? {
                    self.end_word(sink);
                }
                self.brackets = self.brackets.saturating_add(1);
                return Ok(1);
            }
            ']' => {
                let tail = ahead.link_tail()?;
                let is_opened = self.brackets > 0;
                self.brackets = self.brackets.saturating_sub(1);
                let Some(mut construct) = tail else {
                    self.end_word(sink);
                    return Ok(1);
                };
                // With no opening bracket there is no link, and the address is shown.
                construct.asides.extend(
                    construct.addresses.drain(..).filter(|_| !is_opened || self.in_code || sink.reads_addresses()),
                );
                return Ok(self.skip(construct, sink));
            }
            '<' => {
                if let Some(mut construct) = ahead.html()? {
                    construct
                        .asides
                        .extend(construct.addresses.drain(..).filter(|_| self.in_code || sink.reads_addresses()));
                    return Ok(self.skip(construct, sink));
                }
            }
            '&' => (length, character) = ahead.entity()?.unwrap_or((1, '&')),
            '\\' => match ahead.at(1)? {
                b'\n' | b'\r' => character = ' ',
                escaped if escaped.is_ascii_punctuation() => (length, character) = (2, char::from(escaped)),
                _ => {
                    if let Some(escape) = ahead.escape(|word| sink.knows(word))? {
                        ((length, character), self.after_escape) = (escape, true);
                    }
                }
            },
            '.' | ',' if touches_word && self.token.kind == Kind::Number && ahead.at(1)?.is_ascii_digit() => {
                self.extend(Kind::Number, character, self.position + 1, sink);
                return Ok(1);
            }
            _ => {}
        }
        let end = self.position + length as u64;
        if character.is_ascii() {
            self.character(character, true, end, sink);
        } else {
            fold::decompose(character, |part| self.character(part, false, end, sink));
        }
        Ok(length)
    }

    fn skip(&mut self, construct: Construct, sink: &mut impl Sink) -> usize {
        let place = |range: &Range<usize>| self.position + range.start as u64..self.position + range.end as u64;
        sink.markup(place(&(0..construct.length)), &mut construct.asides.iter().map(place));
        self.closer = construct.closer;
        match construct.effect {
            Effect::Joins => {}
            Effect::Space => self.line_break(sink),
            Effect::Break => self.end_sentence(sink),
        }
        construct.length
    }

    /// The common case, without copying: a short word whose end is in sight. It takes a space after it too.
    #[inline(always)]
    fn whole_word(&mut self, rest: &[u8], sink: &mut impl Sink) -> Option<usize> {
        let ahead = rest.first_chunk().filter(|_| self.exact.is_empty())?;
        let (word, length, has_lower) = Packed::leading_letters(ahead);
        let next = *ahead.get(length).filter(|&&next| next == b' ' || ends_word(next))?;
        self.open_token(Kind::Word, rest[0].is_ascii_uppercase(), false);
        self.token.flags |= if has_lower { flag::HAS_LOWER } else { 0 };
        self.token.end += length as u64;
        sink.packed_word(self.token, word);
        self.close_word(is_abbreviation(word));
        (self.mid_line, self.gap) = (true, if next == b' ' { flag::SPACE } else { 0 });
        Some(length + usize::from(next == b' '))
    }

    fn letters(&mut self, rest: &str, sink: &mut impl Sink) -> usize {
        if self.exact.is_empty() || self.token.kind != Kind::Word || self.is_glyph || self.exact.len() >= MAX_WORD {
            self.begin_word(Kind::Word, rest.as_bytes()[0].is_ascii_uppercase(), true, sink);
        }
        let room = MAX_WORD - self.exact.len();
        let run = &rest[..rest.bytes().take(room).take_while(u8::is_ascii_alphabetic).count()];
        if run.bytes().any(|byte| byte.is_ascii_lowercase()) {
            self.token.flags |= flag::HAS_LOWER;
        }
        let known = self.exact.len();
        self.exact.push_str(run);
        self.exact[known..].make_ascii_lowercase();
        if self.has_skeleton {
            self.skeleton.push_str(&self.exact[known..]);
        }
        self.token.end = self.position + run.len() as u64;
        self.mid_line = true;
        run.len()
    }

    fn character(&mut self, c: char, is_plain: bool, end: u64, sink: &mut impl Sink) {
        match fold::classify(c) {
            Class::Invisible => {}
            Class::Space => self.space(sink),
            Class::Newline if std::mem::take(&mut self.in_heading) || c == '\u{2029}' => self.end_sentence(sink),
            Class::Newline => self.line_break(sink),
            class @ (Class::Hyphen | Class::Dash) => {
                self.end_word(sink);
                if self.gap & (flag::SPACE | flag::HYPHEN) == flag::SPACE {
                    self.loose_dash = Some((self.position, end));
                }
                self.gap |= flag::HYPHEN | if class == Class::Dash { flag::NEW_CLAUSE } else { 0 };
            }
            Class::Digit => {
                if self.exact.is_empty() || self.token.kind != Kind::Number {
                    self.begin_word(Kind::Number, false, is_plain, sink);
                }
                self.extend(Kind::Number, c, end, sink);
            }
            Class::Letter => {
                if self.exact.is_empty() || self.token.kind != Kind::Word || self.is_glyph {
                    self.begin_word(Kind::Word, c.is_uppercase(), is_plain, sink);
                }
                self.extend(Kind::Word, c, end, sink);
            }
            Class::Glyph => {
                // Korean typed letter by letter reads the same as whole syllables.
                let last = self.exact.chars().next_back().filter(|_| self.is_glyph);
                let syllable = last.and_then(|last| fold::compose_syllable(last, c));
                if syllable.is_some() {
                    self.exact.clear();
                    self.has_skeleton = false;
                } else {
                    self.begin_word(Kind::Word, false, false, sink);
                }
                self.is_glyph = true;
                self.extend(Kind::Word, syllable.unwrap_or(c), end, sink);
            }
            // A pile of accents must not push the rest of the word past the longest that is looked up.
            Class::Accent if self.token.kind == Kind::Word && !self.exact.is_empty() => {
                let accents = self.exact.chars().rev().take(2).filter(|&c| fold::classify(c) == Class::Accent).count();
                if accents < 2 {
                    self.extend(Kind::Word, c, end, sink);
                }
            }
            Class::Accent => {}
            Class::Mark(mark) => {
                self.end_word(sink);
                self.mark(mark, end, sink);
            }
        }
    }

    #[inline]
    fn begin_word(&mut self, kind: Kind, is_capital: bool, is_plain: bool, sink: &mut impl Sink) {
        // A footnote number, as in "returns[1]" or "returns¹", is not part of the word.
        let touches = !self.exact.is_empty() && !self.is_glyph && self.token.end == self.position && is_plain;
        let is_cut = self.exact.len() >= MAX_WORD;
        self.end_word(sink);
        self.open_token(kind, is_capital, touches || is_cut);
    }

    #[inline(always)]
    fn open_token(&mut self, kind: Kind, is_capital: bool, is_attached: bool) {
        let mut flags = std::mem::take(&mut self.gap);
        if is_attached {
            flags |= flag::ATTACHED;
        }
        if is_capital {
            flags |= flag::CAPITAL | if flags & flag::NEW_LINE != 0 { flag::NEW_CLAUSE } else { 0 };
        }
        self.token = Token { start: self.position, end: self.position, word: 0, endings: 0, kind, flags };
        (self.loose_dash, self.after_stop, self.is_glyph) = (None, false, false);
    }

    fn extend(&mut self, kind: Kind, c: char, end: u64, sink: &mut impl Sink) {
        if self.exact.len() >= MAX_WORD {
            self.begin_word(kind, false, true, sink);
        }
        if !c.is_ascii() && !fold::is_common_glyph(c) && !self.has_skeleton {
            self.skeleton.clone_from(&self.exact);
            self.has_skeleton = true;
        }
        if self.has_skeleton {
            fold::push_skeleton(&mut self.skeleton, c);
        }
        if !self.is_glyph && !self.token.has(flag::HAS_LOWER) && c.is_lowercase() {
            self.token.flags |= flag::HAS_LOWER;
        }
        fold::push_exact(&mut self.exact, c);
        self.token.end = end;
    }

    #[inline]
    fn end_word(&mut self, sink: &mut impl Sink) {
        if self.exact.is_empty() {
            return;
        }
        let skeleton = if std::mem::take(&mut self.has_skeleton) { &self.skeleton } else { &self.exact };
        sink.token(self.token, &self.exact, skeleton);
        self.close_word(self.exact.len() < 8 && Packed::new(self.exact.as_bytes()).is_some_and(is_abbreviation));
        self.exact.clear();
    }

    #[inline(always)]
    fn close_word(&mut self, is_abbreviation: bool) {
        // The "s" of "that's." is no initial.
        self.after_abbreviation =
            is_abbreviation & (self.token.has(flag::SPACE) | self.after_abbreviation | !self.mid_sentence);
        self.mid_sentence = true;
    }

    fn mark(&mut self, mark: char, end: u64, sink: &mut impl Sink) {
        let token = Token {
            start: self.position,
            end,
            word: 0,
            endings: 0,
            kind: Kind::Mark,
            flags: std::mem::take(&mut self.gap),
        };
        let mut buffer = [0; 4];
        let text = mark.encode_utf8(&mut buffer);
        sink.token(token, text, text);
        (self.mid_sentence, self.loose_dash) = (true, None);
        match mark {
            '。' | '।' => self.end_sentence(sink),
            '.' => self.after_stop = !self.after_abbreviation,
            '!' | '?' => self.after_stop = true,
            '"' | '\'' | ')' => {}
            _ => self.after_stop = false,
        }
        self.after_abbreviation &= mark == '.';
    }

    #[inline]
    fn space(&mut self, sink: &mut impl Sink) {
        self.end_word(sink);
        if self.after_stop {
            self.end_sentence(sink);
        } else if let Some((start, end)) = self.loose_dash.take() {
            sink.token(Token { start, end, word: 0, endings: 0, kind: Kind::Mark, flags: flag::SPACE }, "-", "-");
            (self.gap, self.mid_sentence) = (0, true);
        }
        if self.mid_sentence {
            self.gap |= flag::SPACE;
        }
    }

    fn line_break(&mut self, sink: &mut impl Sink) {
        self.space(sink);
        if self.mid_sentence {
            self.gap |= flag::NEW_LINE;
        }
    }

    fn end_sentence(&mut self, sink: &mut impl Sink) {
        self.end_word(sink);
        if std::mem::take(&mut self.mid_sentence) {
            sink.token(
                Token { start: self.position, end: self.position, kind: Kind::End, ..Token::default() },
                "\n",
                "\n",
            );
        }
        (self.gap, self.loose_dash, self.after_stop, self.after_abbreviation) = (0, None, false, false);
        (self.brackets, self.in_code) = (0, false);
    }
}
