//! Characters as Markdown, HTML, JSON and URLs escape them.

use super::Starved;
use super::markup::Ahead;

/// No escape is longer.
pub(crate) const MAX_ESCAPE: usize = 40;

/// The first character of `text` and its length. A character reference or a backslash escape reads as what it stands for.
pub(crate) fn unescaped(text: &str, done: bool) -> Result<Option<(char, usize)>, Starved> {
    let Some(first) = text.chars().next() else { return if done { Ok(None) } else { Err(Starved) } };
    if first != '&' && first != '\\' {
        return Ok(Some((first, first.len_utf8())));
    }
    let bytes = &text.as_bytes()[..text.len().min(MAX_ESCAPE)];
    let ahead = Ahead::new(bytes, done || bytes.len() == MAX_ESCAPE);
    let escape = match (first, ahead.at(1)?) {
        ('&', _) => ahead.entity()?.map(|(length, c)| (c, length)),
        (_, b'u') => ahead.at(5).map(|_| hexadecimal(text.get(2..6)))?.and_then(char::from_u32).map(|c| (c, 6)),
        (_, b'n' | b'r' | b't') => Some(('\n', 2)),
        (_, mark) => mark.is_ascii_punctuation().then_some((char::from(mark), 2)),
    };
    Ok(escape.or(Some((first, 1))))
}

/// The character that a text begins with in percent-encoded UTF-8, and the length of that.
pub(crate) fn percent_decoded(text: &str) -> Option<(char, usize)> {
    let byte = |index: usize| Some(hexadecimal(text.get(3 * index..3 * index + 3)?.strip_prefix('%'))? as u8);
    let count = (byte(0)?.leading_ones() as usize).clamp(1, 4);
    let bytes: Vec<u8> = (0..count).map(byte).collect::<Option<_>>()?;
    Some((str::from_utf8(&bytes).ok()?.chars().next()?, 3 * count))
}

fn hexadecimal(digits: Option<&str>) -> Option<u32> {
    digits?.chars().try_fold(0, |number, digit| Some(16 * number + digit.to_digit(16)?))
}
