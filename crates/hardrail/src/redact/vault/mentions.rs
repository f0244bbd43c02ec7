//! Placeholders as models write them: exactly, altered but beyond doubt, or only alike.

use std::ops::Range;

use super::Placeholder;
use crate::redact::kind::{MAX_NAME, MAX_PLACEHOLDER};
use crate::text::escapes::unescaped;
use crate::text::fold::{self, Class};
use crate::text::{Starved, positions};

/// A numbered placeholder in any letter case, with spaces inside its brackets, with wide brackets, or escaped.
pub(crate) struct Mention {
    pub range: Range<usize>,
    pub placeholder: Placeholder,
}

/// The first mention from `from` on. Otherwise, the index before which none can begin, even when more text arrives.
pub(crate) fn first_mention(
    text: &str,
    from: usize,
    done: bool,
    is_kind: impl Fn(&str) -> bool,
) -> Result<Mention, usize> {
    // The wide brackets begin with the last two.
    let may_open = |byte| (byte == b'[') | (byte == b'\\') | (byte == b'&') | (byte == 0xe3) | (byte == 0xef);
    for start in positions(text.as_bytes().get(from..).unwrap_or_default(), may_open).map(|at| from + at) {
        match mention(&text[start..], done) {
            Ok(Some((length, placeholder))) if is_kind(&placeholder.0) => {
                return Ok(Mention { range: start..start + length, placeholder });
            }
            Ok(_) => {}
            Err(Starved) => return Err(start),
        }
    }
    Err(text.len())
}

fn mention(text: &str, done: bool) -> Result<Option<(usize, Placeholder)>, Starved> {
    let Some(('[' | '［' | '【', opener)) = unescaped(text, done)? else { return Ok(None) };
    let (mut name, mut at, mut has_ended) = (String::new(), opener, false);
    for _ in 0..MAX_PLACEHOLDER {
        let Some((c, length)) = unescaped(&text[at..], done)? else { break };
        at += length;
        // Full-width letters and digits.
        let c = char::from_u32(u32::from(c).wrapping_sub(0xfee0)).filter(char::is_ascii_graphic).unwrap_or(c);
        match c {
            _ if !c.is_ascii() && fold::classify(c) == Class::Invisible => {}
            ' ' => has_ended = !name.is_empty(),
            // In `C:\Users\[name_1]`, the backslash is no escape.
            ']' | '】' if text.starts_with("\\[") && length == 1 => break,
            // No code has such brackets, so this needs no look at what stands around it.
            ']' | '】' if name == "secret" && opener > 2 => return Ok(Some((at, Placeholder(name.into(), 0)))),
            ']' | '】' => {
                let parts =
                    name.rsplit_once('_').filter(|(_, digits)| digits.bytes().all(|byte| byte.is_ascii_digit()));
                let placeholder = parts.filter(|(_, digits)| !digits.is_empty());
                return Ok(
                    placeholder.map(|(kind, digits)| (at, Placeholder(kind.into(), digits.parse().unwrap_or(0))))
                );
            }
            _ if !has_ended && (c.is_ascii_alphanumeric() || c == '_') => name.push(c.to_ascii_lowercase()),
            _ => break,
        }
    }
    Ok(None)
}

/// What may be a mangled placeholder, or may be ordinary text: `[email]`, `[email 1]`, `<email_1>`, `email_1`.
pub(crate) struct Lookalike {
    pub range: Range<usize>,
    pub kind: String,
    pub number: Option<usize>,
}

impl Lookalike {
    pub fn name(&self) -> String {
        self.number.map_or_else(|| self.kind.clone(), |number| format!("{}_{number}", self.kind))
    }
}

const BRACKETS: [(&str, &str); 4] = [("[", "]"), ("<", ">"), ("{", "}"), ("%5B", "%5D")];

/// The lookalikes in a text that holds no mention.
pub(crate) fn lookalikes(text: &str, is_kind: impl Fn(&str) -> bool) -> impl Iterator<Item = Lookalike> {
    let bytes = text.as_bytes();
    let anchors =
        positions(bytes, |byte| (byte == b'[') | (byte == b'<') | (byte == b'{') | (byte == b'%') | (byte == b'_'));
    anchors
        .filter_map(move |at| if bytes[at] == b'_' { word(bytes, at, &is_kind) } else { bracketed(text, at, &is_kind) })
}

fn digits(bytes: &[u8]) -> Option<(usize, usize)> {
    let length = bytes.iter().take(10).take_while(|byte| byte.is_ascii_digit()).count();
    Some((length, str::from_utf8(&bytes[..length]).ok()?.parse().ok()?))
}

/// `email_1` as a whole word, or after a percent-encoded bracket.
fn word(bytes: &[u8], underscore: usize, is_kind: impl Fn(&str) -> bool) -> Option<Lookalike> {
    let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let (length, number) = digits(&bytes[underscore + 1..])?;
    let end = underscore + 1 + length;
    let before = bytes[..underscore].strip_suffix(b"\\").unwrap_or(&bytes[..underscore]);
    let mut start = before.len() - before.iter().rev().take(MAX_NAME + 2).take_while(is_name).count();
    start += if before[..start].ends_with(b"%") { 2 } else { 0 };
    let kind = String::from_utf8_lossy(before.get(start..)?).to_ascii_lowercase();
    (is_kind(&kind) && bytes.get(end).filter(is_name).is_none()).then_some(Lookalike {
        range: start..end,
        kind,
        number: Some(number),
    })
}

/// A kind in brackets, misspelt, with no number, or with one that no underscore joins to it.
fn bracketed(text: &str, open: usize, is_kind: impl Fn(&str) -> bool) -> Option<Lookalike> {
    let bytes = text.as_bytes();
    let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || b" _-#:\\".contains(byte);
    let has = |at: usize, mark: &str| text.get(at..at + mark.len()).is_some_and(|own| own.eq_ignore_ascii_case(mark));
    let (opening, closing) = BRACKETS.into_iter().find(|(opening, _)| has(open, opening))?;
    let start = open + opening.len();
    let close = start + bytes[start..].iter().take(MAX_PLACEHOLDER).take_while(is_inside).count();
    if !has(close, closing) {
        return None;
    }
    let inside = text[start..close].replace('\\', "").trim().to_ascii_lowercase();
    let stem = if is_kind(&inside) { &inside } else { inside.trim_end_matches(|c: char| c.is_ascii_digit()) };
    let number = digits(&inside.as_bytes()[stem.len()..]).map(|(_, number)| number);
    let words: Vec<&str> = stem.split([' ', '-', '#', ':', '_']).filter(|word| !word.is_empty()).collect();
    // As in `[national-id 1]`, `[e-mail_1]` and `[email_address_1]`.
    let first = words.first().filter(|_| number.is_some()).map(|word| (*word).to_owned());
    let kind = [words.join("_"), words.concat()].into_iter().chain(first).find(|kind| is_kind(kind))?;
    let is_marked = number.is_some() || matches!(opening, "[" | "%5B") || opening == "<" && kind == "secret";
    is_marked.then_some(Lookalike { range: open..close + closing.len(), kind, number })
}
