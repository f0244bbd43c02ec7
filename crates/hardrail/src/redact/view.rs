//! The bytes that a detector looks at. Reading past their end is noted, so that a stream can wait for more.

use std::cell::Cell;

/// Bytes before an anchor that any detector may read.
pub(crate) const LOOK_BEHIND: usize = 512;

pub(crate) struct View<'a> {
    pub bytes: &'a [u8],
    /// Context words are not looked for before this: the end of the last finding.
    pub floor: usize,
    /// No more text will follow.
    pub is_complete: bool,
    pub starved: Cell<bool>,
}

impl<'a> View<'a> {
    /// Zero past the end.
    #[inline]
    pub fn at(&self, index: usize) -> u8 {
        self.bytes.get(index).copied().unwrap_or_else(|| {
            self.starved.set(true);
            0
        })
    }

    /// The byte `back` places before `index`, or zero before the start.
    #[inline]
    pub fn before(&self, index: usize, back: usize) -> u8 {
        index.checked_sub(back).map_or(0, |index| self.bytes[index])
    }

    /// The end of the run from `start`, which is at most `most` bytes.
    #[inline]
    pub fn run(&self, start: usize, most: usize, test: impl Fn(u8) -> bool) -> usize {
        (start..start + most).find(|&index| self.at(index) == 0 || !test(self.bytes[index])).unwrap_or(start + most)
    }

    /// The start of the run that ends at `end`, which is at most `most` bytes.
    #[inline]
    pub fn run_back(&self, end: usize, most: usize, test: impl Fn(u8) -> bool) -> usize {
        end - self.bytes[..end].iter().rev().take(most).take_while(|&&byte| test(byte)).count()
    }

    #[inline]
    pub fn has(&self, start: usize, text: &str) -> bool {
        text.bytes().zip(start..).all(|(byte, index)| self.at(index) == byte)
    }

    /// `text` is in lower case.
    pub fn has_any_case(&self, start: usize, text: &str) -> bool {
        text.bytes().zip(start..).all(|(byte, index)| self.at(index).to_ascii_lowercase() == byte)
    }

    pub fn follows(&self, index: usize, text: &str) -> bool {
        self.bytes[..index].ends_with(text.as_bytes())
    }

    /// Empty if the bytes are not UTF-8.
    pub fn text(&self, start: usize, end: usize) -> &'a str {
        str::from_utf8(&self.bytes[start..end]).unwrap_or_default()
    }

    /// The character at `index` and its length. A stray byte reads as U+FFFD.
    pub fn char_at(&self, index: usize) -> (char, usize) {
        let length = match self.at(index) {
            byte @ ..0x80 => return (char::from(byte), 1),
            byte => byte.leading_ones().min(4) as usize,
        };
        let whole = (1..length).all(|offset| self.at(index + offset) & 0xc0 == 0x80);
        whole
            .then(|| self.text(index, index + length).chars().next())
            .flatten()
            .map_or(('\u{fffd}', 1), |c| (c, length))
    }

    pub fn char_before(&self, index: usize) -> (char, usize) {
        match self.before(index, 1) {
            byte @ ..0x80 => (char::from(byte), 1),
            _ => {
                let start = self.run_back(index, 3, |byte| byte & 0xc0 == 0x80).saturating_sub(1);
                self.text(start, index).chars().next_back().map_or(('\u{fffd}', 1), |c| (c, c.len_utf8()))
            }
        }
    }

    /// The length of an escape that ends at `index` and whose last bytes are letters or digits: `\n`, `%20`, `\u003c`.
    pub fn escape_before(&self, index: usize) -> usize {
        let hex = |count| (1..=count).all(|back| self.before(index, back).is_ascii_hexdigit());
        match () {
            () if self.before(index, 2) == b'\\' && matches!(self.before(index, 1), b'n' | b'r' | b't') => 2,
            () if self.before(index, 3) == b'%' && matches!(self.before(index, 2), b'0' | b'2' | b'3') && hex(2) => 3,
            () if self.before(index, 6) == b'\\' && self.before(index, 5) == b'u' && hex(4) => 6,
            // A terminal colour, such as ESC[32m.
            () if self.before(index, 1) == b'm' => {
                let digits = self.run_back(index - 1, 16, |byte| byte.is_ascii_digit() || byte == b';');
                if self.follows(digits, "\u{1b}[") { index - digits + 2 } else { 0 }
            }
            () => 0,
        }
    }

    /// Whether a value can begin here without being the tail of a longer word.
    pub fn starts_word(&self, index: usize) -> bool {
        !self.before(index, 1).is_ascii_alphanumeric() || index == self.floor || self.escape_before(index) > 0
    }
}
