//! Text as a reader sees it, and the scanning tools that both text engines share.

pub(crate) mod blocks;
pub(crate) mod escapes;
pub(crate) mod fold;
mod json_text;
pub(crate) mod links;
pub(crate) mod markup;
mod offsets;
pub(crate) mod packed;
pub(crate) mod reader;
pub(crate) mod regex;
pub(crate) mod utf16;
pub(crate) mod visibility;

pub(crate) use json_text::json;
pub use json_text::parse_json;
pub(crate) use offsets::Counter;
pub use offsets::{Unit, excerpt};

/// A hash map with a fixed seed: the core uses no randomness.
pub(crate) type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;
pub(crate) type Set<K> = std::collections::HashSet<K, foldhash::fast::FixedState>;

/// A map that a copy shares with its original, so that copying costs the same however much it holds.
pub(crate) type SharedMap<K, V> = rpds::HashTrieMapSync<K, V, foldhash::fast::FixedState>;

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

/// The answer depends on text that has not arrived yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Starved;

/// The part of a text that is in memory. Positions count bytes from the start of the whole text.
pub(crate) struct Window<'a, T: ?Sized = str> {
    pub text: &'a T,
    /// The position of the window's first byte.
    pub base: u64,
    /// No more text will follow.
    pub done: bool,
}

impl<T: ?Sized> Copy for Window<'_, T> {}

impl<T: ?Sized> Clone for Window<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T: ?Sized> Window<'a, T> {
    pub fn whole(text: &'a T) -> Self {
        Self { text, base: 0, done: true }
    }

    pub fn index(&self, position: u64) -> usize {
        (position - self.base) as usize
    }

    pub fn position(&self, index: usize) -> u64 {
        self.base + index as u64
    }
}

/// The indexes of the bytes that pass a simple test. Blocks with none are skipped by vector instructions.
pub(crate) fn positions(bytes: &[u8], test: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let is_clear = |block: &&[u8; 32]| block.iter().fold(0, |any, &byte| any | u8::from(test(byte))) == 0;
        from += 32 * bytes[from..].as_chunks().0.iter().take_while(is_clear).count();
        from += bytes[from..].iter().position(|&byte| test(byte))? + 1;
        Some(from - 1)
    })
}

/// Whether `word` is one of the space-separated `words`.
pub(crate) fn among(word: &str, words: &str) -> bool {
    let (word, words) = (word.as_bytes(), words.as_bytes());
    let Some(first) = word.first().filter(|_| !word.contains(&b' ')) else { return false };
    let is_edge = |index: usize| words.get(index).is_none_or(u8::is_ascii_whitespace);
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), words).any(|start| {
        let end = start + word.len();
        is_edge(start.wrapping_sub(1))
            && is_edge(end)
            && words.get(start..end).is_some_and(|known| known.eq_ignore_ascii_case(word))
    })
}

/// The words of an identifier in lower case: `getAPIKey` and `get_api-key` both give get, api, key.
pub(crate) fn identifier_words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (i, &letter) in letters.iter().enumerate() {
        let hump = letter.is_uppercase()
            && i > 0
            && (!letters[i - 1].is_uppercase() || letters.get(i + 1).is_some_and(|next| next.is_lowercase()));
        if hump || !letter.is_alphabetic() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
