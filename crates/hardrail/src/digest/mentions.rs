//! Hides a row's own identifying values where its free text mentions them.

use std::borrow::Cow;
use std::ops::Range;

use crate::text::among;
use crate::text::fold::{self, Class};

/// Parts of a name that are also everyday words. They are hidden only beside another part.
const PARTICLES: &str = "mr mrs ms dr de du la le van von der den el al da di of the and jr sr";
/// A shorter id would match quantities.
const MIN_ID: usize = 4;

/// The words of a text. In a script without spaces each character is one.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut at = 0;
    std::iter::from_fn(move || {
        let class = |c: char| {
            if c.is_ascii() {
                if c.is_ascii_alphanumeric() { Class::Letter } else { Class::Space }
            } else {
                fold::classify(c)
            }
        };
        let (offset, first) = text[at..]
            .char_indices()
            .find(|(_, c)| matches!(class(*c), Class::Letter | Class::Digit | Class::Glyph))?;
        let start = at + offset;
        let length = if class(first) == Class::Glyph {
            Some(first.len_utf8())
        } else {
            text[start..].find(|c| !matches!(class(c), Class::Letter | Class::Accent))
        };
        at = length.map_or(text.len(), |length| start + length);
        Some(start..at)
    })
}

fn same_word(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || (!a.is_ascii() || !b.is_ascii()) && fold::skeleton(a) == fold::skeleton(b)
}

/// What one row says of its person. The buffers are used again for the next row.
#[derive(Default)]
pub(super) struct Mentions<'a> {
    /// The words of each value in turn, with its kind, and whether the word alone gives it away.
    words: Vec<Word<'a>>,
    /// A bit for the first letter and the length of each word that can begin a mention.
    filter: u64,
}

struct Word<'a> {
    text: &'a str,
    kind: &'static str,
    is_enough: bool,
    /// For the first word of a value: how many it has.
    value_length: usize,
}

fn bit(word: &str) -> u64 {
    if word.is_ascii() { 1 << ((usize::from(word.as_bytes()[0] | 0x20) * 5 + word.len()) % 64) } else { u64::MAX }
}

impl<'a> Mentions<'a> {
    pub fn clear(&mut self) {
        self.words.clear();
        self.filter = 0;
    }

    pub fn add(&mut self, kind: &'static str, value: &'a str) {
        if kind != "name" && value.trim().len() < MIN_ID {
            return;
        }
        let first = self.words.len();
        for text in words(value).take(32).map(|range| &value[range]) {
            let is_enough =
                kind == "name" && text.chars().nth(1).is_some() && (text.len() > 3 || !among(text, PARTICLES));
            self.filter |= if is_enough || self.words.len() == first { bit(text) } else { 0 };
            self.words.push(Word { text, kind, is_enough, value_length: 0 });
        }
        let length = self.words.len() - first;
        if let Some(word) = self.words.get_mut(first).filter(|word| length > 1 || word.text.len() > 1) {
            word.value_length = length;
        }
    }

    /// Placeholders that are already in the text stay as they are.
    pub fn hide<'t>(&self, text: Cow<'t, str>) -> Cow<'t, str> {
        let (mut output, mut copied, mut last_kind) = (String::new(), 0, "");
        let mut rest = words(&text);
        while let Some(range) = rest.next() {
            let word = &text[range.clone()];
            if range.start < copied
                || self.filter & bit(word) == 0
                || text[..range.start].ends_with('[')
                    && text[range.end..].starts_with(']')
                    && word.bytes().all(|byte| byte.is_ascii_lowercase())
            {
                continue;
            }
            let matches = self.words.iter().enumerate().filter(|(_, known)| same_word(known.text, word)).filter_map(
                |(index, known)| {
                    let mut following = rest.clone();
                    let others = self.words.get(index + 1..index + known.value_length);
                    let whole = others.and_then(|others| {
                        others.iter().try_fold(range.end, |_, other| {
                            following
                                .next()
                                .filter(|next| same_word(other.text, &text[next.clone()]))
                                .map(|next| next.end)
                        })
                    });
                    Some((whole.or(known.is_enough.then_some(range.end))?, known.kind))
                },
            );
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
