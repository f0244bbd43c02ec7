//! The words around a placeholder, by which a session knows its own text when that comes back.

use std::ops::Range;

use super::{Mention, Vault};
use crate::redact::engine::redactor::Redactor;
use crate::text::escapes::unescaped;
use crate::text::fold;

/// Words on each side, the characters of each that count, and the bytes in which they are looked for.
const WORDS: usize = 3;
const LETTERS: usize = 12;
const REACH: usize = 96;

/// The nearest words come first.
pub(super) struct Context<'a> {
    mention: &'a Mention,
    before: Vec<String>,
    after: Vec<String>,
}

/// A program may put the text into JSON before it comes back.
fn characters(mut text: &str) -> impl Iterator<Item = char> {
    std::iter::from_fn(move || {
        let (c, length) = unescaped(text, true).ok()??;
        text = &text[length..];
        Some(c)
    })
}

/// The first words. A long one is the last, so that they do not depend on where the reach ends.
fn words(characters: impl Iterator<Item = char>) -> Vec<String> {
    let (mut words, mut word, mut count) = (Vec::new(), String::new(), 0);
    for c in characters.chain([' ']) {
        if c.is_alphanumeric() {
            word.push(c);
            count += 1;
        }
        if !word.is_empty() && (!c.is_alphanumeric() || fold::is_glyph(c) || count == LETTERS) {
            words.push(std::mem::take(&mut word));
            if std::mem::take(&mut count) == LETTERS || words.len() == WORDS {
                break;
            }
        }
    }
    words
}

impl<'a> Context<'a> {
    pub fn of(text: &str, mention: &'a Mention) -> Self {
        let Range { start, end } = mention.range;
        let before = &text[text.ceil_char_boundary(start.saturating_sub(REACH))..start];
        let before = match before.contains(['\\', '&']) {
            true => words(characters(before).collect::<String>().chars().rev()),
            false => words(before.chars().rev()),
        };
        Self { mention, before, after: words(characters(&text[end..text.floor_char_boundary(end + REACH)])) }
    }

    /// FNV-1a, which is the same on every platform. It is cut to what JavaScript's numbers hold.
    fn hash(&self, before: usize, after: usize) -> u64 {
        let placeholder = self.mention.placeholder.to_string();
        let words = self.before[..before].iter().chain([&placeholder]).chain(self.after[..after].iter());
        let bytes = words.flat_map(|word| word.bytes().chain([0]));
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
            >> 16
    }

    /// Whether it was written with at least this many of the same words around it. A text that was joined to others
    /// has more words than it had.
    pub fn is_known(&self, vault: &Vault, least: usize) -> bool {
        let shapes = (0..=self.before.len())
            .rev()
            .flat_map(|before| (0..=self.after.len()).rev().map(move |after| (before, after)));
        shapes
            .filter(|(before, after)| before + after >= least)
            .any(|(before, after)| vault.contexts.contains(&self.hash(before, after)))
    }
}

/// What a vault must note to know the placeholders in this text as its own. With `even_alone`, one that has no
/// words around it is known among any words from then on.
pub(crate) fn contexts(vault: &Vault, redactor: &Redactor, text: &str, even_alone: bool) -> Vec<u64> {
    let issued = vault.mentions(redactor, text).filter(|mention| vault.has_issued(&mention.placeholder));
    let hashes = issued.filter_map(|mention| {
        let context = Context::of(text, &mention);
        let (before, after) = (context.before.len(), context.after.len());
        (before + after > 0 || even_alone).then(|| context.hash(before, after))
    });
    hashes.filter(|hash| !vault.contexts.contains(hash)).collect()
}
