//! Every word that some rule uses, numbered so that matching compares integers.

use crate::text::Map;
use crate::text::fold::skeleton;
use crate::text::reader::{Kind, Token};

/// A word that no rule uses.
pub(super) const UNKNOWN: u32 = 0;
/// The number of an ASCII mark is its code, and that of a sentence end is a newline's.
const FIRST_WORD: u32 = 128;

pub(super) struct Vocabulary {
    numbers: Map<Box<str>, u32>,
    /// For each word: its `key`, or zero for what is not made of letters.
    keys: Vec<u64>,
    /// For each word: its roles in a sentence, as `grammar` bits.
    pub roles: Vec<u16>,
    /// For each word: a guess at how often it turns up.
    pub commonness: Vec<u16>,
    pub has_glyphs: bool,
}

/// The first eight bytes of a word, by which the candidate pass knows it.
pub(super) fn key(skeleton: &str) -> u64 {
    skeleton.bytes().take(8).rev().fold(0, |key, byte| key << 8 | u64::from(byte))
}

impl Vocabulary {
    pub fn new() -> Self {
        let marks = FIRST_WORD as usize;
        Self {
            numbers: Map::default(),
            keys: vec![0; marks],
            roles: vec![0; marks],
            commonness: vec![0; marks],
            has_glyphs: false,
        }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn key(&self, word: u32) -> u64 {
        self.keys[word as usize]
    }

    pub fn add(&mut self, kind: Kind, exact: &str, skeleton: &str) -> u32 {
        match self.find(kind, exact, exact) {
            UNKNOWN => {
                let number = self.keys.len() as u32;
                self.numbers.insert(exact.into(), number);
                self.keys.push(if kind == Kind::Word { key(skeleton) } else { 0 });
                self.roles.push(0);
                self.commonness.push([40, 40, 30, 12, 6, 4, 3, 2][exact.len().min(7)]);
                self.has_glyphs |= exact.chars().any(crate::text::fold::is_glyph);
                number
            }
            number => number,
        }
    }

    /// The word as it is spelt, or else the word that it looks like.
    #[inline]
    pub fn find(&self, kind: Kind, exact: &str, skeleton: &str) -> u32 {
        match (kind, exact.as_bytes()) {
            (Kind::Mark | Kind::End, &[mark]) => u32::from(mark),
            _ => {
                let look_alike = || if std::ptr::eq(exact, skeleton) { None } else { self.numbers.get(skeleton) };
                self.numbers.get(exact).or_else(look_alike).copied().unwrap_or(UNKNOWN)
            }
        }
    }

    /// Whether some accented or look-alike spelling of this word is a different word to the rules.
    pub fn has_twin(&self, word: u32) -> bool {
        self.key(word) != 0
            && self
                .numbers
                .iter()
                .any(|(spelling, &other)| other != word && self.numbers.get(skeleton(spelling).as_str()) == Some(&word))
    }

    pub fn has_role(&self, token: &Token, role: u16) -> bool {
        self.roles[token.word as usize] & role != 0
    }
}
