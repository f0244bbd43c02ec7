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

/// The character that a text begins with as `%C3%A9`, `\xc3\xa9`, `\xe9` or `\u00e9`, and the length of that. The escape may
/// itself be escaped, as in an address inside an address.
pub(crate) fn encoded(text: &str) -> Option<(char, usize)> {
    // The digits of the escape at `at`, and where it ends.
    let number = |at: usize, letter: u8, digits: usize| {
        let bytes = text.as_bytes().get(at..)?;
        let starts: &[usize] = match bytes.iter().take(8).take_while(|&&byte| byte == b'\\').count() {
            0 if bytes.first() == Some(&b'%') && letter == b'x' => &[5, 3, 1],
            count if count > 0 && bytes.get(count) == Some(&letter) => &[count + 1],
            _ => &[],
        };
        let is_prefix = |start: &&usize| bytes[0] != b'%' || b"%2525".starts_with(&bytes[..bytes.len().min(**start)]);
        let read = |start: &usize| Some((hexadecimal(text.get(at + start..at + start + digits))?, at + start + digits));
        starts.iter().filter(is_prefix).find_map(read)
    };
    if let Some((code, end)) = number(0, b'u', 4) {
        return char::from_u32(code).map(|c| (c, end));
    }
    let (first, first_end) = number(0, b'x', 2)?;
    let (mut bytes, mut end) = (vec![first as u8], first_end);
    while let Some((byte, next)) =
        number(end, b'x', 2).filter(|_| bytes.len() < (first as u8).leading_ones().min(4) as usize)
    {
        bytes.push(byte as u8);
        end = next;
    }
    let as_utf8 = str::from_utf8(&bytes).ok().and_then(|text| text.chars().next());
    Some(as_utf8.map_or((char::from(first as u8), first_end), |c| (c, end)))
}

fn hexadecimal(digits: Option<&str>) -> Option<u32> {
    digits?.chars().try_fold(0, |number, digit| Some(16 * number + digit.to_digit(16)?))
}
