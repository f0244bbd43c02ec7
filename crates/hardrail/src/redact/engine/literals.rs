//! Exact values to hide: secrets from the environment, and values that the policy or the host names.

use std::cell::Cell;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use crate::redact::kind::{Kind, NAMED, Span};
use crate::redact::view::View;
use crate::text::fold::{self, Class};
use crate::text::{Starved, Window};

/// A shorter piece of an encoding would turn up by chance.
const MIN_ENCODED: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Literals {
    /// Sorted, so that narrowing by binary search walks them like a trie.
    entries: Vec<(Arc<[u8]>, Kind)>,
    /// A bit for each first and second byte, in lower case, of an entry.
    openings: Vec<u64>,
    /// Names match as whole words, in any case and with any accents or spacing. Secrets match byte for byte.
    are_names: bool,
}

fn opening(first: u8, second: u8) -> usize {
    usize::from(first.to_ascii_lowercase()) << 8 | usize::from(second.to_ascii_lowercase())
}

impl Literals {
    pub fn secrets<'a>(values: impl Iterator<Item = &'a str>) -> Self {
        Self::new(values.flat_map(encodings).map(|form| (form.as_bytes().into(), Kind::SECRET)).collect(), false)
    }

    pub fn names<'a>(values: impl Iterator<Item = (&'a str, Kind)>) -> Self {
        let fold = |value: &str| {
            fold::caseless(value).split([' ', '\n']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        };
        Self::new(values.map(|(value, kind)| (fold(value).as_bytes().into(), kind)).collect(), true)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn merged(&self, other: &Self) -> Self {
        Self::new([&self.entries[..], &other.entries].concat(), self.are_names)
    }

    fn new(mut entries: Vec<(Arc<[u8]>, Kind)>, are_names: bool) -> Self {
        entries.retain(|entry| !entry.0.is_empty());
        entries.sort();
        entries.dedup_by(|a, b| a.0 == b.0);
        let mut openings = vec![0; if entries.is_empty() || are_names { 0 } else { 1024 }];
        for (value, _) in entries.iter().filter(|_| !are_names) {
            for index in
                value.get(1).map_or(0..=u8::MAX, |&second| second..=second).map(|second| opening(value[0], second))
            {
                openings[index / 64] |= 1 << (index % 64);
            }
        }
        Self { entries, openings, are_names }
    }

    /// Adds the matches from `next` on, and moves it to the first position that is undecided.
    pub fn advance(&self, window: Window<[u8]>, next: &mut u64, found: &mut Vec<Span>) {
        let view = View { bytes: window.text, floor: 0, is_complete: window.done, starved: Cell::new(false) };
        let mut at = if self.entries.is_empty() { window.text.len() } else { window.index(*next) };
        while let Some(start) = (at..window.text.len()).find(|&start| self.may_begin(&view, start)) {
            match self.longest(&view, start) {
                Ok(Some((end, kind))) => {
                    found.push(Span { format: NAMED, ..Span::new(window.position(start)..window.position(end), kind) })
                }
                Ok(None) => {}
                Err(Starved) => return *next = window.position(start),
            }
            at = start + 1;
        }
        *next = window.position(window.text.len());
    }

    #[inline]
    fn may_begin(&self, view: &View, at: usize) -> bool {
        let byte = view.bytes[at];
        if self.are_names {
            return byte > b' ' && byte & 0xc0 != 0x80 && (byte >= 0x80 || view.starts_word(at));
        }
        view.bytes
            .get(at + 1)
            .map(|&second| opening(byte, second))
            .is_none_or(|index| self.openings[index / 64] >> (index % 64) & 1 != 0)
    }

    fn longest(&self, view: &View, start: usize) -> Result<Option<(usize, Kind)>, Starved> {
        let is_letter = |c: char| matches!(fold::classify(c), Class::Letter | Class::Digit | Class::Accent);
        view.starved.set(false);
        let (mut live, mut depth, mut at, mut longest) = (&self.entries[..], 0, start, None);
        if self.are_names
            && is_letter(view.char_at(start).0)
            && is_letter(view.char_before(start).0)
            && view.escape_before(start) == 0
        {
            live = &[];
        }
        while !live.is_empty() && at - start < 2 * depth + 64 {
            let (c, length) = if self.are_names { view.char_at(at) } else { ('\0', 1) };
            if live[0].0.len() == depth && !(self.are_names && is_letter(c) && is_letter(view.char_before(at).0)) {
                longest = Some((at, live[0].1));
            }
            if live.len() == 1 && live[0].0.len() == depth && !(self.are_names && fold::classify(c) == Class::Accent)
                || view.at(at) == 0
            {
                break;
            }
            let folded;
            let bytes = match self.are_names {
                false => &view.bytes[at..=at],
                true if c.is_whitespace() => &b" "[..usize::from(!view.char_before(at).0.is_whitespace())],
                true if c.is_ascii() => &[c.to_ascii_lowercase() as u8][..],
                true => {
                    folded = fold::caseless(c.encode_utf8(&mut [0; 4]));
                    folded.as_bytes()
                }
            };
            for byte in bytes {
                live = &live[live.partition_point(|entry| entry.0.get(depth) < Some(byte))..];
                live = &live[..live.partition_point(|entry| entry.0.get(depth) == Some(byte))];
                depth += 1;
            }
            at += length;
        }
        if view.starved.get() && !view.is_complete { Err(Starved) } else { Ok(longest) }
    }
}

/// The value as it is, and as URLs, JSON and base64 write it.
fn encodings(value: &str) -> Vec<String> {
    let percent = |safe: &str, space: &str, is_upper: bool| -> String {
        let encode = |byte: u8| match byte {
            b' ' => space.to_owned(),
            _ if byte.is_ascii_alphanumeric() || safe.as_bytes().contains(&byte) => char::from(byte).to_string(),
            _ if is_upper => format!("%{byte:02X}"),
            _ => format!("%{byte:02x}"),
        };
        value.bytes().map(encode).collect()
    };
    let json = serde_json::Value::from(value).to_string();
    let json = &json[1..json.len() - 1];
    let ascii_json = json
        .encode_utf16()
        .map(|unit| if unit < 0x80 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") })
        .collect();
    let mut forms =
        vec![value.to_owned(), value.trim().to_owned(), json.to_owned(), json.replace('/', "\\/"), ascii_json];
    for safe in ["-._~", "-._~/", "-._~!*'()", "-._*", "-._"] {
        forms.extend(
            [("%20", true), ("+", true), ("%20", false), ("+", false)]
                .map(|(space, is_upper)| percent(safe, space, is_upper)),
        );
    }
    // Inside a longer base64 text the value may begin at any of three offsets, and its edges mix with its neighbours.
    for (engine, offset) in
        [&STANDARD_NO_PAD, &URL_SAFE_NO_PAD].into_iter().flat_map(|engine| (0..3).map(move |offset| (engine, offset)))
    {
        let encoded = engine.encode([&[0; 2][..offset], value.as_bytes()].concat());
        let own = &encoded[[0, 2, 3][offset].min(encoded.len())..];
        let spare = (3 - (offset + value.len()) % 3) % 3;
        let pieces = [
            own[..own.len().saturating_sub(spare.min(1))].to_owned(),
            own.to_owned(),
            format!("{own}{}", "=".repeat(spare)),
        ];
        let escaped = pieces.clone().map(|piece| piece.replace('+', "%2B").replace('/', "%2F").replace('=', "%3D"));
        forms.extend(pieces.into_iter().chain(escaped).filter(|piece| piece.len() >= MIN_ENCODED));
    }
    forms
}
