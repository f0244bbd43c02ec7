//! Hides a row's own identifying values where its free text mentions them.

use std::borrow::Cow;
use std::ops::Range;

use crate::text::fold::{self, Class};
use crate::text::{Map, among};

/// Parts of a name that are also everyday words. They are hidden only beside another part.
const PARTICLES: &str = "mr mrs ms dr de du la le van von der den el al da di of the and jr sr";
/// A shorter id would match quantities.
const MIN_ID: usize = 4;

fn class_at(text: &str, at: usize) -> (Class, usize) {
    text[at..].chars().next().map_or((Class::Space, 1), |c| (fold::classify(c), c.len_utf8()))
}

/// The words of a text. In a script without spaces each character is one.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let mut start = at;
        loop {
            at += bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            let (class, length) = match bytes.get(at) {
                None => return (at > start).then_some(start..at),
                Some(0..0x80) => (Class::Space, 1),
                Some(_) => class_at(text, at),
            };
            match class {
                Class::Letter => at += length,
                Class::Accent if at > start => at += length,
                _ if at > start => return Some(start..at),
                Class::Glyph => {
                    at += length;
                    return Some(start..at);
                }
                _ => (start, at) = (at + length, at + length),
            }
        }
    })
}

/// The word without accents and look-alikes. Letter case is left to the comparison.
fn folded(word: &str) -> Cow<'_, str> {
    if word.is_ascii() { word.into() } else { fold::skeleton(word).into() }
}

/// What one row says of its person. The buffers are used again for the next row.
#[derive(Default)]
pub(super) struct Mentions<'a> {
    /// Every word of a name, and the first word of any other value.
    words: Vec<Word<'a>>,
    /// By the hash of a word, the last one that has it.
    last: Map<u64, usize>,
    /// A bit for the first letter and the length of each word that can begin a mention.
    filter: u64,
}

struct Word<'a> {
    text: Cow<'a, str>,
    kind: &'static str,
    /// For the first word of a value: the rest of it.
    rest: Option<&'a str>,
    /// The one before it with the same hash.
    earlier: Option<usize>,
}

impl Word<'_> {
    fn gives_name_away(&self) -> bool {
        self.kind == "name" && self.text.chars().nth(1).is_some() && !among(&self.text, PARTICLES)
    }
}

fn bit(word: &str) -> u64 {
    1 << ((word.bytes().next().map_or(0, |first| usize::from(first | 0x20)) * 5 + word.len()) % 64)
}

fn hash(word: &str) -> u64 {
    word.bytes().fold(0, |hash: u64, byte| hash.wrapping_mul(131).wrapping_add(u64::from(byte | 0x20)))
}

impl<'a> Mentions<'a> {
    fn like(&self, word: &str) -> impl Iterator<Item = &Word<'a>> {
        let last = self.last.get(&hash(word)).map(|&index| &self.words[index]);
        let hashed_alike = std::iter::successors(last, |known| Some(&self.words[known.earlier?]));
        hashed_alike.filter(move |known| known.text.eq_ignore_ascii_case(word))
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.last.clear();
        self.filter = 0;
    }

    pub fn add(&mut self, kind: &'static str, value: &'a str) {
        if kind != "name" && value.trim().len() < MIN_ID {
            return;
        }
        for (index, range) in words(value).take(if kind == "name" { 32 } else { 1 }).enumerate() {
            let (text, rest) = (folded(&value[range.clone()]), &value[range.end..]);
            let begins_value = index == 0 && (text.len() > 1 || words(rest).next().is_some());
            let rest = begins_value.then_some(rest);
            if !self.like(&text).any(|known| known.kind == kind && known.rest == rest) {
                self.filter |= bit(&text);
                let earlier = self.last.insert(hash(&text), self.words.len());
                self.words.push(Word { text, kind, rest, earlier });
            }
        }
    }

    /// Placeholders that are already in the text stay as they are.
    pub fn hide<'t>(&self, text: Cow<'t, str>) -> Cow<'t, str> {
        if self.words.is_empty() {
            return text;
        }
        let (mut output, mut copied, mut last_kind) = (String::new(), 0, "");
        let mut rest = words(&text);
        while let Some(range) = rest.next() {
            let word = &*folded(&text[range.clone()]);
            if range.start < copied
                || self.filter & bit(word) == 0
                || text[..range.start].ends_with('[')
                    && text[range.end..].starts_with(']')
                    && word.bytes().all(|byte| byte.is_ascii_lowercase())
            {
                continue;
            }
            let matches = self.like(word).filter_map(|known| {
                let mut following = rest.clone();
                let whole = known.rest.and_then(|others| {
                    words(others).take(31).try_fold(range.end, |_, other| {
                        let (other, next) = (folded(&others[other]), following.next()?);
                        other.eq_ignore_ascii_case(&folded(&text[next.clone()])).then_some(next.end)
                    })
                });
                Some((whole.or_else(|| known.gives_name_away().then_some(range.end))?, known.kind))
            });
            if let Some((end, kind)) = matches.max() {
                if kind != last_kind || !matches!(&text[copied..range.start], " " | "-" | "'") {
                    output.extend([&text[copied..range.start], "[", kind, "]"]);
                }
                (copied, last_kind) = (end, kind);
            }
        }
        drop(rest);
        if copied == 0 { text } else { Cow::Owned(output + &text[copied..]) }
    }
}
