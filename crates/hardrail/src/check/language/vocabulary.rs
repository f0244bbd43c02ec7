//! Every word that some rule uses, numbered so that matching compares integers.

use serde::{Deserialize, Serialize};

use crate::text::Map;
use crate::text::fold::skeleton;
use crate::text::packed::Packed;
use crate::text::reader::{Kind, Token};

/// A word that no rule uses.
pub(crate) const UNKNOWN: u32 = 0;
/// The number of an ASCII mark is its code, and that of a sentence end is a newline's.
pub(crate) const FIRST_WORD: u32 = 128;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Vocabulary {
    /// In the order of their numbers, each followed by a newline.
    spellings: String,
    /// For the first words: their roles in a sentence, as `grammar` bits.
    pub roles: Vec<u16>,
    #[serde(skip)]
    short: Map<Packed, u32>,
    #[serde(skip)]
    long: Map<Box<str>, u32>,
}

impl Vocabulary {
    /// Rebuilds what is not stored.
    #[inline(never)]
    pub fn restore(&mut self) {
        let spellings = std::mem::take(&mut self.spellings);
        self.short.reserve(spellings.len() / 6);
        spellings.split_ascii_whitespace().for_each(|word| self.enter(word));
        self.spellings = spellings;
    }

    pub fn len(&self) -> usize {
        FIRST_WORD as usize + self.short.len() + self.long.len()
    }

    pub fn words(&self) -> impl Iterator<Item = (&str, u32)> {
        self.spellings.split_ascii_whitespace().zip(FIRST_WORD..)
    }

    fn enter(&mut self, word: &str) {
        let number = self.len() as u32;
        match Packed::new(word.as_bytes()) {
            Some(packed) => self.short.insert(packed, number),
            None => self.long.insert(word.into(), number),
        };
    }

    pub fn add(&mut self, kind: Kind, exact: &str) -> u32 {
        match self.find(kind, exact, exact) {
            UNKNOWN => {
                self.enter(exact);
                self.spellings.extend([exact, "\n"]);
                self.len() as u32 - 1
            }
            number => number,
        }
    }

    #[inline]
    pub fn find_packed(&self, word: Packed) -> u32 {
        self.short.get(&word).copied().unwrap_or(UNKNOWN)
    }

    pub fn find_exact(&self, word: &str) -> u32 {
        match Packed::new(word.as_bytes()) {
            Some(packed) => self.find_packed(packed),
            None => self.long.get(word).copied().unwrap_or(UNKNOWN),
        }
    }

    /// The word as it is spelt, or else the word that it looks like.
    #[inline]
    pub fn find(&self, kind: Kind, exact: &str, skeleton: &str) -> u32 {
        match (kind, exact.as_bytes()) {
            (Kind::Mark | Kind::End, &[mark]) => u32::from(mark),
            _ => match self.find_exact(exact) {
                UNKNOWN if !std::ptr::eq(exact, skeleton) => self.find_exact(skeleton),
                number => number,
            },
        }
    }

    /// Whether some accented or look-alike spelling of this word is a different word to the rules.
    pub fn has_twin(&self, word: u32) -> bool {
        word >= FIRST_WORD
            && self.words().any(|(spelling, other)| other != word && self.find_exact(&skeleton(spelling)) == word)
    }

    #[inline]
    pub fn has_role(&self, token: &Token, role: u16) -> bool {
        self.roles.get(token.word as usize).is_some_and(|roles| roles & role != 0)
    }
}
