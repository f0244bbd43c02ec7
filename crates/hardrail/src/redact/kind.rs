//! The kinds of thing that are hidden, and the placeholders that stand for them.

use std::ops::Range;

use serde::Serialize;

/// An index into a redactor's names: the built-in kinds, then the policy's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kind(pub u16);

impl Kind {
    pub const SECRET: Self = Self(0);
    pub const EMAIL: Self = Self(1);
    pub const IBAN: Self = Self(2);
    pub const CARD: Self = Self(3);
    pub const SSN: Self = Self(4);
    pub const NATIONAL_ID: Self = Self(5);
    pub const IP: Self = Self(6);
    pub const PHONE: Self = Self(7);
}

/// Of two findings that begin together, the kind listed first names the placeholder.
pub(crate) const BUILT_IN: [&str; 8] = ["secret", "email", "iban", "card", "ssn", "national_id", "ip", "phone"];

/// Stands for incoming text that itself looks like a placeholder.
pub(crate) const LITERAL: &str = "literal";
/// The format of whatever the policy or the host named, as against what a built-in detector found.
pub(crate) const NAMED: &str = "named";
pub(crate) const MAX_NAME: usize = 32;
pub(crate) const MAX_PLACEHOLDER: usize = MAX_NAME + 12;

/// A value that the model must not see. It never holds the value itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Finding {
    /// `email`, `phone`, `card`, `iban`, `ssn`, `national_id`, `ip`, `secret`, or a name from the policy.
    pub kind: String,
    /// With `end`, slices the text in the caller's own language.
    pub start: u64,
    pub end: u64,
}

/// A finding inside the engine, in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub range: Range<u64>,
    pub kind: Kind,
    /// A secret overlaps it, so it may never be restored.
    pub has_secret: bool,
    /// For a secret: its format.
    pub format: &'static str,
}

impl Span {
    /// Whether any of these spans, which are in order, overlaps the range.
    pub fn any_overlaps(spans: &[Self], range: &Range<usize>) -> bool {
        let next = spans.get(spans.partition_point(|span| span.range.end <= range.start as u64));
        next.is_some_and(|span| span.range.start < range.end as u64)
    }

    pub fn new(range: Range<u64>, kind: Kind) -> Self {
        Self { range, kind, has_secret: kind == Kind::SECRET, format: "" }
    }

    /// Grows to cover `next`, which begins no earlier, if the two overlap.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let overlaps = next.range.start < self.range.end;
        if overlaps {
            (self.range.end, self.has_secret) =
                (self.range.end.max(next.range.end), self.has_secret || next.has_secret);
        }
        overlaps
    }
}

/// `[name]` or `[name_7]` at the start of `text`: its length, the name, and the number.
pub(crate) fn placeholder(text: &[u8]) -> Option<(usize, &str, Option<&str>)> {
    let inside = text.strip_prefix(b"[")?;
    let length = inside
        .iter()
        .take(MAX_PLACEHOLDER - 2)
        .take_while(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
        .count();
    let name =
        str::from_utf8(&inside[..length]).ok().filter(|name| !name.is_empty() && inside.get(length) == Some(&b']'))?;
    Some(match name.rsplit_once('_') {
        Some((name, number)) if !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()) => {
            (length + 2, name, Some(number))
        }
        _ => (length + 2, name, None),
    })
}
