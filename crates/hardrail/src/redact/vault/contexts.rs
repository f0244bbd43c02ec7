//! The words around a placeholder, by which a session knows its own text when that comes back.

use std::ops::Range;

use super::{Mention, Vault};
use crate::redact::engine::redactor::Redactor;

/// Words on each side, and the bytes in which they are looked for.
const WORDS: usize = 3;
const REACH: usize = 64;

/// The nearest words come first.
pub(super) struct Context<'a> {
    mention: &'a Mention,
    before: Vec<&'a str>,
    after: Vec<&'a str>,
}

impl<'a> Context<'a> {
    pub fn of(text: &'a str, mention: &'a Mention) -> Self {
        let Range { start, end } = mention.range;
        let words = |text: &'a str| text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let before = words(&text[text.ceil_char_boundary(start.saturating_sub(REACH))..start]).rev();
        let after = words(&text[end..text.floor_char_boundary(end + REACH)]);
        Self { mention, before: before.take(WORDS).collect(), after: after.take(WORDS).collect() }
    }

    /// FNV-1a, which is the same on every platform. It is cut to what JavaScript's numbers hold.
    fn hash(&self, before: usize, after: usize) -> u64 {
        let placeholder = self.mention.placeholder.to_string();
        let words =
            self.before[..before].iter().copied().chain([&*placeholder]).chain(self.after[..after].iter().copied());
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

/// What a vault must note to know the placeholders in this text as its own.
pub(crate) fn contexts(vault: &Vault, redactor: &Redactor, text: &str) -> Vec<u64> {
    let issued = vault.mentions(redactor, text).filter(|mention| vault.has_issued(&mention.placeholder));
    let hashes = issued.filter_map(|mention| {
        let context = Context::of(text, &mention);
        let (before, after) = (context.before.len(), context.after.len());
        (before + after > 0).then(|| context.hash(before, after))
    });
    hashes.filter(|hash| !vault.contexts.contains(hash)).collect()
}
