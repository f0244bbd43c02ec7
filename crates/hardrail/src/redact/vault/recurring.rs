//! Finds a session's hidden values again where no detector would: without their label, inside a longer word, or respelt.

use std::ops::Range;
use std::sync::Arc;

use super::Exposure;
use super::respellings::Reading;
use crate::redact::engine::redactor::Redactor;
use crate::redact::kind::{LITERAL, Span};
use crate::text::SharedMap;
use crate::text::fold::{self, Class};

/// Values are looked up by this many of their first bytes.
const PREFIX: usize = 4;
/// A longer value is left to the detector that found it.
const MAX_LENGTH: usize = 256;
/// With this many letters and digits, a value does not turn up by chance as a word, or inside one.
const DISTINCT_AS_A_WORD: usize = 7;
const DISTINCT_ANYWHERE: usize = 9;
/// The same in its own letter case.
const DISTINCT_AS_WRITTEN: usize = 5;
/// The digits of a phone number with its dialling prefix and an extension.
const MAX_PHONE: usize = 24;
const BLOCK: usize = 64;
const FILTER_BITS: usize = 1 << 14;

/// The letters and digits of a text, in lower case and without accents.
#[derive(Default)]
struct Folded {
    bytes: Vec<u8>,
    /// For each byte: where its character stands in the text. A gap between two is punctuation or a space.
    places: Vec<Range<u32>>,
}

/// Reads the character or the escape that a text begins with into `letters`. Gives its length, and whether it only
/// marks the letter before it.
fn read(text: &str, reading: Reading, letters: &mut String) -> (usize, bool) {
    let (c, length) = reading.first(text);
    let mut is_mark = false;
    letters.clear();
    fold::decompose(c, |part| match fold::classify(part) {
        Class::Letter | Class::Digit | Class::Glyph => fold::push_caseless(letters, part),
        class => is_mark |= matches!(class, Class::Accent | Class::Invisible),
    });
    (length, is_mark && letters.is_empty())
}

impl Folded {
    fn new(text: &str, reading: Reading) -> Self {
        let (mut folded, mut letters, mut at) = (Self::default(), String::new(), 0);
        while let Some(&byte) = text.as_bytes().get(at) {
            let start = at as u32;
            if reading.is_plain(byte) {
                at += 1;
                folded.bytes.extend(byte.is_ascii_alphanumeric().then_some(byte.to_ascii_lowercase()));
            } else {
                let (length, is_mark) = read(&text[at..], reading, &mut letters);
                at += length;
                folded.bytes.extend(letters.bytes());
                if let Some(last) = folded.places.last_mut().filter(|last| is_mark && last.end == start) {
                    last.end = at as u32;
                }
            }
            folded.places.resize(folded.bytes.len(), start..at as u32);
        }
        folded
    }

    fn has_gap_before(&self, index: usize) -> bool {
        index == 0 || self.places.get(index).is_none_or(|place| place.start > self.places[index - 1].end)
    }

    fn range(&self, indexes: Range<usize>) -> Range<usize> {
        self.places[indexes.start].start as usize..self.places[indexes.end - 1].end as usize
    }
}

#[derive(Clone)]
struct Known {
    kind: Arc<str>,
    value: Arc<str>,
    exposure: Exposure,
}

#[derive(Clone, Default)]
pub(super) struct Recurring {
    by_letters: SharedMap<Arc<[u8]>, Known>,
    /// For each prefix, the lengths of the values that have it.
    lengths: SharedMap<u32, Vec<u16>>,
    /// A bit for the hash of each prefix.
    filter: Arc<Vec<u64>>,
    /// A bit for each length that some prefix has.
    prefix_lengths: u8,
}

fn prefix(letters: &[u8]) -> u32 {
    letters.iter().fold(0, |prefix, &byte| prefix << 8 | u32::from(byte))
}

fn filter_bit(prefix: u32) -> (usize, u64) {
    let bit = (prefix.wrapping_mul(0x9e37_79b1) >> (32 - FILTER_BITS.ilog2())) as usize;
    (bit / 64, 1 << (bit % 64))
}

impl Recurring {
    /// Whether the value would be looked for more closely after this exposure.
    pub fn widens(&self, value: &str, exposure: Exposure) -> bool {
        let letters = Folded::new(value, Reading::AsWritten).bytes;
        self.by_letters.get(&*letters).map_or((1..PREFIX).contains(&letters.len()), |known| known.exposure < exposure)
    }

    pub fn insert(&mut self, kind: &Arc<str>, value: &Arc<str>, exposure: Exposure) {
        let letters = Folded::new(value, Reading::AsWritten).bytes;
        // A phone number is also written without its calling code.
        if &**kind == "phone" && (DISTINCT_ANYWHERE + 1..=MAX_PHONE).contains(&letters.len()) {
            let national = String::from_utf8_lossy(&letters[1..]);
            self.insert(kind, &national.into(), exposure);
        }
        let shortest = if exposure == Exposure::None { PREFIX } else { 1 };
        let is_known = self.by_letters.get(&*letters).is_some_and(|known| known.exposure >= exposure);
        if is_known || &**kind == LITERAL || !(shortest..=MAX_LENGTH).contains(&letters.len()) {
            return;
        }
        let (length, prefix_length) = (letters.len() as u16, letters.len().min(PREFIX));
        let prefix = prefix(&letters[..prefix_length]);
        let known = self.lengths.get(&prefix).map_or(&[][..], Vec::as_slice);
        if !known.contains(&length) {
            self.lengths.insert_mut(prefix, [known, &[length]].concat());
            let (filter, (word, bit)) = (Arc::make_mut(&mut self.filter), filter_bit(prefix));
            filter.resize(FILTER_BITS / 64, 0);
            filter[word] |= bit;
            self.prefix_lengths |= 1 << prefix_length;
        }
        self.by_letters.insert_mut(letters.into(), Known { kind: kind.clone(), value: value.clone(), exposure });
    }

    pub fn find(&self, redactor: &Redactor, text: &str) -> Vec<Span> {
        let mut spans = Vec::new();
        for reading in Reading::ALL {
            if !self.by_letters.is_empty() && reading.may_add(text) && self.may_hold(text, reading) {
                self.search(redactor, text, &Folded::new(text, reading), &mut spans);
            }
        }
        spans
    }

    fn has_prefix(&self, prefix: u32) -> bool {
        let (word, bit) = filter_bit(prefix);
        self.filter[word] & bit != 0 && self.lengths.contains_key(&prefix)
    }

    /// A quick pass that keeps nothing, since most texts have no value's prefix.
    fn may_hold(&self, text: &str, reading: Reading) -> bool {
        let (mut window, mut letters, mut at) = (0, String::new(), 0);
        let mut is_found = self.prefix_lengths != 1 << PREFIX;
        while let Some(&byte) = text.as_bytes().get(at).filter(|_| !is_found) {
            let is_plain = |block: &&[u8; BLOCK]| reading == Reading::AsWritten && block.is_ascii();
            if let Some(block) = text.as_bytes()[at..].first_chunk().filter(is_plain) {
                at += BLOCK;
                is_found = self.block_has_prefix(block, &mut window);
            } else if reading.is_plain(byte) {
                at += 1;
                let longer = window << 8 | u32::from(byte | 0x20);
                window = std::hint::select_unpredictable(byte.is_ascii_alphanumeric(), longer, window);
                is_found = self.has_prefix(window);
            } else {
                at += read(&text[at..], reading, &mut letters).0;
                is_found = letters.bytes().any(|letter| {
                    window = window << 8 | u32::from(letter);
                    self.has_prefix(window)
                });
            }
        }
        is_found
    }

    /// The letters and digits are gathered first, so that no test waits for the one before it.
    fn block_has_prefix(&self, block: &[u8; BLOCK], window: &mut u32) -> bool {
        let (mut letters, mut count) = ([0; 2 * BLOCK], PREFIX);
        letters[..PREFIX].copy_from_slice(&window.to_be_bytes());
        let is_kept = block.map(|byte| u8::from(byte.is_ascii_alphanumeric()));
        for (byte, is_kept) in block.iter().zip(is_kept) {
            letters[count % letters.len()] = byte | 0x20;
            count += usize::from(is_kept);
        }
        *window = prefix(&letters[count - PREFIX..count]);
        let mut prefixes = letters[1..count].windows(PREFIX).filter_map(|four| four.first_chunk().copied());
        prefixes.any(|four| self.has_prefix(u32::from_be_bytes(four)))
    }

    fn search(&self, redactor: &Redactor, text: &str, folded: &Folded, spans: &mut Vec<Span>) {
        for prefix_length in (1..=PREFIX).filter(|length| self.prefix_lengths >> length & 1 != 0) {
            for (start, prefix) in folded.bytes.windows(prefix_length).map(prefix).enumerate() {
                if !self.has_prefix(prefix) {
                    continue;
                }
                for &length in self.lengths.get(&prefix).into_iter().flatten() {
                    let indexes = start..start + usize::from(length);
                    let Some(known) =
                        folded.bytes.get(indexes.clone()).and_then(|letters| self.by_letters.get(letters))
                    else {
                        continue;
                    };
                    let found = known.place(text, folded, indexes).zip(redactor.kind_named(&known.kind));
                    spans.extend(found.map(|(range, kind)| Span::new(range.start as u64..range.end as u64, kind)));
                }
            }
        }
    }
}

impl Known {
    /// Where the value stands, if these letters and digits are the value and no coincidence.
    fn place(&self, text: &str, folded: &Folded, indexes: Range<usize>) -> Option<Range<usize>> {
        let (own, mut range) = (Folded::new(&self.value, Reading::AsWritten), folded.range(indexes.clone()));
        let core = own.range(0..own.bytes.len());
        let is_verbatim = text[range.clone()].eq_ignore_ascii_case(&self.value[core.clone()]);
        let digits = own.bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
        // Other dots make another IP address, and a few digits in other groups another number.
        let is_rigid = &*self.kind == "ip" || digits == own.bytes.len() && digits < DISTINCT_AS_A_WORD;
        let keeps_gaps =
            (1..own.bytes.len()).all(|at| own.has_gap_before(at) || !folded.has_gap_before(indexes.start + at));
        let is_compact = || text[range.clone()].split_whitespace().map(str::len).sum::<usize>() <= 6 * self.value.len();
        let is_respelt = !is_rigid && (keeps_gaps || digits >= DISTINCT_AS_A_WORD) && is_compact();
        let is_distinct = match self.exposure {
            Exposure::Joined => true,
            Exposure::Sent => {
                let is_as_written = !is_rigid && text[range.clone()] == self.value[core.clone()];
                own.bytes.len() >= DISTINCT_AS_A_WORD
                    || is_as_written
                        && (own.bytes.len() >= DISTINCT_AS_WRITTEN
                            || (1..own.bytes.len()).any(|at| own.has_gap_before(at)))
            }
            Exposure::None => {
                keeps_gaps
                    && !is_rigid
                    && own.bytes.len() >= DISTINCT_ANYWHERE
                    && (digits > 0 || self.value.contains('@'))
            }
        };
        let is_edge = |index: usize| {
            let pair = || (folded.bytes[index - 1].is_ascii_digit(), folded.bytes[index].is_ascii_digit());
            let letter = |index: usize| text[folded.range(index..index + 1)].chars().next().unwrap_or_default();
            // A tool may build an identifier, as in `IDAnn` or `ann7`.
            let is_seam = || pair().0 != pair().1 || letter(index).is_uppercase();
            folded.has_gap_before(index)
                || fold::is_glyph(letter(index)) && folded.places[index] != folded.places[index - 1]
                || fold::is_glyph(letter(index - 1)) && folded.places[index] != folded.places[index - 1]
                || self.exposure == Exposure::Sent && is_seam()
        };
        if !(is_verbatim || is_respelt) || !(is_distinct || is_edge(indexes.start) && is_edge(indexes.end)) {
            return None;
        }
        // With the marks at its ends, as in `+44 …`, it gets the placeholder that it already has.
        let (lead, trail) = (&self.value[..core.start], &self.value[core.end..]);
        range.start -= if text[..range.start].ends_with(lead) { lead.len() } else { 0 };
        range.end += if text[range.end..].starts_with(trail) { trail.len() } else { 0 };
        Some(range)
    }
}
