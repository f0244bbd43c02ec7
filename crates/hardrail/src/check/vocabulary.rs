//! Every word that some rule uses, numbered so that matching compares integers.

use super::needs::Feature;
use crate::text::Map;
use crate::text::fold::skeleton;
use crate::text::reader::{Kind, Token};

/// A word that no rule uses.
pub(super) const UNKNOWN: u32 = 0;
/// The number of an ASCII mark is its code, and that of a sentence end is a newline's.
const FIRST_WORD: u32 = 128;
pub(super) const NUMBER_COMMONNESS: u16 = 1500;
const MARK_COMMONNESS: u16 = 80;
/// The commonest words of English replies, commonest first. They steer the candidate pass, and change no verdict.
const COMMON_WORDS: &str = include_str!("common_words.txt");

pub(super) struct Vocabulary {
    numbers: Map<Box<str>, u32>,
    /// For each word: what the candidate pass knows it by.
    features: Vec<Feature>,
    /// For each word: its roles in a sentence, as `grammar` bits.
    pub roles: Vec<u16>,
    /// For each word: a guess at how often it turns up in 50,000 words.
    pub commonness: Vec<u16>,
    pub has_glyphs: bool,
    ranks: Map<&'static str, u16>,
}

/// The candidate pass knows a word by its first eight bytes.
pub(super) fn feature(kind: Kind, skeleton: &str) -> Feature {
    match kind {
        Kind::Word => Feature::word(skeleton.bytes().take(8).fold(0, |key, byte| key >> 8 | u64::from(byte) << 56)),
        Kind::Number => Feature::DIGIT,
        Kind::Mark | Kind::End => Feature::of_mark(skeleton).unwrap_or(Feature::NONE),
    }
}

impl Vocabulary {
    pub fn new() -> Self {
        let marks = FIRST_WORD as usize;
        Self {
            numbers: Map::default(),
            features: (0..marks as u8)
                .map(|mark| feature(Kind::Mark, char::from(mark).encode_utf8(&mut [0])))
                .collect(),
            roles: vec![0; marks],
            commonness: vec![MARK_COMMONNESS; marks],
            has_glyphs: false,
            ranks: COMMON_WORDS.split_ascii_whitespace().zip(2..).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.features.len()
    }

    pub fn feature(&self, word: u32) -> Feature {
        self.features[word as usize]
    }

    pub fn is_letters(&self, word: u32) -> bool {
        ![Feature::NONE, Feature::DIGIT, Feature::PERCENT, Feature::CURRENCY].contains(&self.feature(word))
    }

    pub fn add(&mut self, kind: Kind, exact: &str, skeleton: &str) -> u32 {
        match self.find(kind, exact, exact) {
            UNKNOWN => {
                let number = self.features.len() as u32;
                self.numbers.insert(exact.into(), number);
                self.features.push(feature(kind, skeleton));
                self.roles.push(0);
                self.commonness.push(match kind {
                    // By Zipf's law, or else by length.
                    Kind::Word => {
                        self.ranks.get(exact).map_or([8, 8, 5, 3, 2, 2, 1][exact.len().min(6)], |rank| 6000 / rank)
                    }
                    Kind::Number => NUMBER_COMMONNESS,
                    Kind::Mark | Kind::End => MARK_COMMONNESS,
                });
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
        self.is_letters(word)
            && self
                .numbers
                .iter()
                .any(|(spelling, &other)| other != word && self.numbers.get(skeleton(spelling).as_str()) == Some(&word))
    }

    pub fn has_role(&self, token: &Token, role: u16) -> bool {
        self.roles[token.word as usize] & role != 0
    }
}
