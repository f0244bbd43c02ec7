//! Adapts a rule's regex to the text as it is read.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

use crate::Result;
use crate::text::fold;
use crate::text::regex::{self, Regex};

pub(crate) fn compile(pattern: &str) -> Result<Regex> {
    Regex::new(&regex::rewrite(&regex::parse(pattern, true)?, &as_read))
}

/// A regex runs on folded text, so its own characters are folded too, and a hyphen equals a space.
fn as_read(leaf: &Hir) -> Hir {
    let class = |chars: &mut dyn Iterator<Item = char>| ClassUnicode::new(chars.map(|c| ClassUnicodeRange::new(c, c)));
    let separator = || class(&mut " -".chars());
    match leaf.kind() {
        HirKind::Literal(literal) => {
            let folded = fold::skeleton(&String::from_utf8_lossy(&literal.0));
            let part = |c: char| {
                if c == ' ' || c == '-' {
                    Hir::class(Class::Unicode(separator()))
                } else {
                    Hir::literal(c.to_string().into_bytes())
                }
            };
            Hir::concat(folded.chars().map(part).collect())
        }
        HirKind::Class(Class::Unicode(original)) => {
            let members = || original.iter().flat_map(|range| range.start()..=range.end());
            let mut widened = original.clone();
            if members().nth(512).is_none() {
                widened.union(&class(
                    &mut members().filter_map(|c| fold::skeleton(c.encode_utf8(&mut [0; 4])).parse().ok()),
                ));
                if members().any(|c| c == ' ') {
                    widened.union(&separator());
                }
            }
            Hir::class(Class::Unicode(widened))
        }
        _ => leaf.clone(),
    }
}
