//! Email addresses, found from their `@`.

use std::ops::Range;

use crate::redact::view::View;
use crate::text::among;
use crate::text::fold::{self, Class};

const MAX_LOCAL: usize = 160;
/// A local part in a script without spaces has no visible start, so only this many bytes of it are taken.
const MAX_GLYPH_LOCAL: usize = 24;

/// Endings that make `name@2x.png` or `getty@tty1.service` something other than an address.
const NOT_DOMAINS: &str = "png jpg jpeg gif svg webp avif ico css scss js mjs jsx ts tsx json yaml yml toml txt csv pdf html htm \
    xml lock log gz tgz tar exe dll service socket timer target mount slice scope device path woff ttf mp3 mp4 conf";

fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || !c.is_ascii() && matches!(fold::classify(c), Class::Letter | Class::Accent | Class::Invisible) && c != '×'
}

fn is_glyph(c: char) -> bool {
    !c.is_ascii() && fold::is_glyph(c)
}

/// The earliest byte of an address whose `@` stands at `end`.
pub(crate) fn local_start(view: &View, end: usize) -> usize {
    let (glyphs, mut start) = (is_glyph(view.char_before(end).0), end);
    while start > 0 && end - start < if glyphs { MAX_GLYPH_LOCAL } else { MAX_LOCAL } {
        let (c, length) = view.char_before(start);
        let belongs = match c {
            _ if glyphs => is_glyph(c),
            '.' => view.before(start, 2) != b'.',
            '_' | '-' | '+' | '%' => true,
            '\'' | '’' => view.before(start - length, 1).is_ascii_alphabetic(),
            // Markdown escapes an underscore.
            '\\' => view.bytes.get(start) == Some(&b'_'),
            _ => {
                is_letter(c)
                    && (view.escape_before(start) == 0
                        || view.bytes[..start].ends_with(b"%2B")
                        || is_escaped_letter(view, start))
            }
        };
        if !belongs {
            break;
        }
        start -= if is_escaped_letter(view, start) { 6 } else { length };
    }
    start
}

/// JSON may write `é` as `\u00e9`.
fn is_escaped_letter(view: &View, end: usize) -> bool {
    view.escape_before(end) == 6
        && u32::from_str_radix(view.text(end - 4, end), 16)
            .ok()
            .and_then(char::from_u32)
            .is_some_and(|c| !c.is_ascii() && is_letter(c))
}

/// `sign` is the `@`, or its form in a URL, HTML or JSON, or `(at)`.
pub(crate) fn find(view: &View, sign: Range<usize>) -> Option<Range<usize>> {
    let mut start = local_start(view, sign.start);
    while start < sign.start && b".-+%_".contains(&view.bytes[start]) {
        start += 1;
    }
    if start == sign.start {
        return None;
    }
    let glyphs = is_glyph(view.char_at(sign.end).0);
    let (mut at, mut label, mut end) = (sign.end, sign.end, None);
    while at - sign.end < 255 {
        let (c, length) = view.char_at(at);
        if c == '\\'
            && view.at(at + 1) == b'u'
            && view.run(at + 2, 4, |byte| byte.is_ascii_hexdigit()) == at + 6
            && is_escaped_letter(view, at + 6)
        {
            at += 6;
            continue;
        }
        if is_letter(c)
            || c == '-' && at > label
            || is_glyph(c) && glyphs && (at == label || is_glyph(view.char_before(at).0))
        {
            at += length;
            continue;
        }
        if label > sign.end {
            end = top_level_end(view, label, at).map(|end| (label, end)).or(end);
        }
        let is_spelt = sign.len() == 4 && (view.has_any_case(at, "(dot)") || view.has_any_case(at, "[dot]"));
        if c != '.' && !is_spelt || at == label {
            break;
        }
        at += if is_spelt { 5 } else { 1 };
        label = at;
    }
    let (top_level, end) = end?;
    let is_version = view.bytes[sign.end].is_ascii_digit()
        && view.bytes[sign.end..top_level]
            .split(|&byte| byte == b'.')
            .take(2)
            .all(|part| part.iter().all(u8::is_ascii_digit))
        && view.bytes[sign.end..top_level - 1].contains(&b'.');
    // `git@host:path` and `scheme://user@host` name an account on a machine.
    // Spanish writes "tod@s" for "todos y todas".
    let is_word = view.has(sign.end, "s.") && view.bytes[top_level].is_ascii_uppercase();
    let is_login =
        ["://", "ssh ", "sftp "].iter().any(|lead| view.follows(start, lead)) || view.text(start, sign.start) == "git";
    (!is_version && !is_word && !is_login && !among(view.text(top_level, end), NOT_DOMAINS)).then_some(start..end)
}

/// A top-level domain is letters, or punycode. In `acme.com-which` or `acme.com2` it ends early.
fn top_level_end(view: &View, start: usize, end: usize) -> Option<usize> {
    let label = &view.bytes[start..end];
    let letters = if label.starts_with(b"xn--") {
        label.len()
    } else {
        label.iter().take_while(|byte| byte.is_ascii_alphabetic() || **byte >= 0x80).count()
    };
    let is_mixed = !label[..letters].is_ascii() && label[0].is_ascii_uppercase();
    (letters >= 2 && !is_mixed).then_some(start + letters)
}
