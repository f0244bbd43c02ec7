//! What a tool may do to the spelling of a value that it echoes: encode it, or highlight it.

use crate::text::escapes::{encoded, unescaped};

/// It begins a terminal's colour code.
const ESCAPE: u8 = 0x1b;
const MAX_MARKUP: usize = 64;
/// The characters of the longest escape, which is four percent-encoded bytes or a pair of surrogates.
const MAX_INNER: usize = 12;

/// Each reading counts: in `%53`, the digits may be an escape or the start of a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    AsWritten,
    Decoded,
    /// Through two encodings, and without markup.
    Unwrapped,
}

impl Reading {
    pub const ALL: [Self; 3] = [Self::AsWritten, Self::Decoded, Self::Unwrapped];

    /// Whether it may find what the readings before it do not.
    pub fn may_add(self, text: &str) -> bool {
        self == Self::AsWritten
            || memchr::memchr3(b'%', b'&', b'\\', text.as_bytes()).is_some()
            || self == Self::Unwrapped && memchr::memchr2(b'<', ESCAPE, text.as_bytes()).is_some()
    }

    /// Whether the byte stands for itself.
    pub fn is_plain(self, byte: u8) -> bool {
        match byte {
            b'%' | b'&' | b'\\' => self == Self::AsWritten,
            b'<' | ESCAPE => self != Self::Unwrapped,
            _ => byte.is_ascii(),
        }
    }

    /// The first character of a text, and its length.
    pub fn first(self, text: &str) -> (char, usize) {
        match self {
            Self::Unwrapped => markup(text).map_or_else(|| decoded_twice(text), |length| (' ', length)),
            _ => decoded(text).unwrap_or(('\0', 1)),
        }
    }
}

fn decoded(text: &str) -> Option<(char, usize)> {
    encoded(text).or_else(|| unescaped(text, true).ok()?)
}

/// The first character of a text and its length, through one encoding inside another, as with JSON in a URL.
fn decoded_twice(text: &str) -> (char, usize) {
    let first = decoded(text).unwrap_or(('\0', 1));
    if !matches!(first.0, '%' | '&' | '\\') {
        return first;
    }
    let (mut inner, mut ends, mut at) = (String::new(), [0; MAX_INNER], 0);
    while let Some((c, length)) = decoded(&text[at..]).filter(|(c, _)| c.is_ascii() && inner.len() < MAX_INNER) {
        at += length;
        ends[inner.len()] = at;
        inner.push(c);
    }
    decoded(&inner).map_or(first, |(c, length)| (c, ends[length - 1]))
}

/// The length of the tag or colour code that a text begins with. A tag with an escape in it may hold a value.
fn markup(text: &str) -> Option<usize> {
    let bytes = &text.as_bytes()[..text.len().min(MAX_MARKUP)];
    let last = match bytes {
        [ESCAPE, b'[', rest @ ..] => 2 + rest.iter().position(|byte| !byte.is_ascii_digit() && *byte != b';')?,
        [b'<', rest @ ..] => 1 + rest.iter().position(|byte| b"<>%&\\".contains(byte))?,
        _ => return None,
    };
    let is_whole = if bytes[0] == ESCAPE { bytes[last].is_ascii_alphabetic() } else { bytes[last] == b'>' };
    is_whole.then_some(last + 1)
}
