//! Every word that some rule uses, numbered so that matching compares integers.

use serde::{Deserialize, Serialize};

use crate::text::Map;
use crate::text::fold::skeleton;
use crate::text::packed::Packed;
use crate::text::reader::{Kind, Token, flag};

/// A word that no rule uses.
pub(crate) const UNKNOWN: u32 = 0;
/// The number of an ASCII mark is its code, and that of a sentence end is a newline's.
pub(crate) const FIRST_WORD: u32 = 128;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Vocabulary {
    /// In the order of their numbers, each followed by a newline.
    spellings: String,
    /// For the first words: their roles in a sentence, as `grammar` bits.
    pub roles: Vec<u32>,
    /// Each with a bit for the lists that it is in.
    endings: Vec<(String, u16)>,
    ending_lists: u32,
    /// The accented words of the packs, each after its plain spelling, where that is a word too.
    pub twins: Vec<(u32, u32)>,
    /// For each last letter of an ending: a bit for each letter that stands before it.
    #[serde(skip)]
    last_letters: [u32; 32],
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
        self.note_last_letters();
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
        let is_twin = |(spelling, other): (&str, u32)| {
            other != word && self.find_exact(&skeleton(spelling)) == word && !self.twins.contains(&(word, other))
        };
        word >= FIRST_WORD && self.words().any(is_twin)
    }

    #[inline]
    pub fn roles_of(&self, token: &Token) -> u32 {
        self.roles.get(token.word as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub fn has_role(&self, token: &Token, role: u32) -> bool {
        self.roles_of(token) & role != 0
    }

    /// Gives the bit by which tokens show that they end in one of these. `None` if there is no bit left.
    pub fn add_endings(&mut self, endings: &[&str]) -> Option<u16> {
        let bit = 1u16.checked_shl(self.ending_lists)?;
        self.ending_lists += 1;
        self.endings.extend(endings.iter().map(|ending| (skeleton(ending), bit)));
        self.note_last_letters();
        Some(bit)
    }

    fn note_last_letters(&mut self) {
        for (ending, _) in &self.endings {
            if let [.., before, last] = ending.as_bytes() {
                self.last_letters[usize::from(last % 32)] |= 1 << (before % 32);
            }
        }
    }

    /// The lists with an ending that this word has, after at least two other letters.
    #[inline]
    pub fn endings_of(&self, skeleton: &str) -> u16 {
        let [_, _, _, .., before, last] = skeleton.as_bytes() else { return 0 };
        if self.last_letters[usize::from(last % 32)] >> (before % 32) & 1 == 0 {
            return 0;
        }
        let has = |ending: &&(String, u16)| {
            ending.0.as_bytes().last() == Some(last)
                && skeleton.len() > ending.0.len() + 1
                && skeleton.ends_with(&ending.0)
        };
        self.endings.iter().filter(has).fold(0, |lists, ending| lists | ending.1)
    }

    /// Fills in what a token is to the rules.
    #[inline]
    pub fn identify(&self, token: Token, exact: &str, skeleton: &str) -> Token {
        let word = self.find(token.kind, exact, skeleton);
        let is_foreign = |c| ('\u{370}'..'\u{1e00}').contains(&c) || c > '\u{2e7f}';
        let is_other_script =
            token.kind == Kind::Word && exact.starts_with(is_foreign) && (word == UNKNOWN || exact.len() == 3);
        Token {
            word,
            endings: self.endings_of(skeleton),
            flags: token.flags | if is_other_script { flag::OTHER_SCRIPT } else { 0 },
            ..token
        }
    }
}
