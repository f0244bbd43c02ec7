//! Unquoted text that YAML reads as something else than its author meant.

use std::ops::Range;

use crate::{Error, Result};

const QUOTES: [(char, char); 6] = [('“', '”'), ('‘', '’'), ('„', '“'), ('«', '»'), ('»', '«'), ('”', '”')];
const BULLETS: [char; 6] = ['-', '–', '—', '•', '·', '▪'];

/// Without the quotation marks that a word processor has put around the whole of it.
pub(crate) fn without_curly_quotes(text: &str) -> &str {
    let inside = |&(open, close): &(char, char)| {
        let inner = text.strip_prefix(open)?.strip_suffix(close)?;
        // The closing single mark is also the apostrophe.
        (!inner.contains(open) && (close == '’' || !inner.contains(close))).then(|| inner.trim())
    };
    QUOTES.iter().find_map(inside).filter(|inner| !inner.is_empty()).unwrap_or(text)
}

/// An item in curly quotes, also without the full stop or the comma that the sentence has put inside them.
pub(super) fn unquoted_item(text: &str) -> &str {
    let inner = without_curly_quotes(text);
    inner.strip_suffix(['.', ',']).filter(|rest| inner.len() < text.len() && !rest.contains('.')).unwrap_or(inner)
}

/// Whether it begins as an item of a list that was pasted from a document.
pub(super) fn has_bullet(text: &str) -> bool {
    text.strip_prefix(BULLETS).is_some_and(|rest| rest.starts_with(|c: char| c.is_whitespace() || c.is_alphabetic()))
}

fn is_number(text: &str) -> bool {
    text.parse::<serde_json::Number>().is_ok()
}

/// `text` is an unquoted scalar, which stands at `range` of the source.
pub(super) fn refuse(text: &str, source: &[char], range: Range<usize>, is_item: bool) -> Result<()> {
    let (written, after) = (source.get(range.clone()).unwrap_or_default(), source.get(range.end..).unwrap_or_default());
    let slip = |message: &str, help: &str| Err(Error::policy(message).with_help(help));
    let spaces = after.iter().take_while(|c| matches!(c, ' ' | '\t')).count();
    if let ['#', next, ..] = after[spaces..] {
        let is_prose = is_item || text.contains(' ') || next.is_ascii_digit();
        if next.is_alphanumeric() && is_prose && !is_number(text) && !text.is_empty() {
            let help = "put quotes around the whole text, or a space after the `#` if it starts a comment";
            return slip("YAML takes the `#` after this for a comment, and cuts the text short", help);
        }
    }
    if let ([',', '0'..='9', ..], true) = (after, text.ends_with(|c: char| c.is_ascii_digit())) {
        let next: String = after[1..].iter().take_while(|c| !",]}\n".contains(**c)).take(64).collect();
        if !is_number(text) || !is_number(next.trim()) {
            let help = "put quotes around text that holds a comma, write a number without one, or put a space after it";
            return slip("inside brackets the comma in this number starts a new item", help);
        }
    }
    let mut lines = written.split(|c| *c == '\n').skip(1).map(|line| line.iter().collect::<String>());
    if lines
        .any(|line| line.trim_start().strip_prefix(BULLETS).is_some_and(|rest| rest.starts_with(char::is_whitespace)))
    {
        return slip(
            "YAML joins this line and the next into one text",
            "start each item with a plain `- `, equally indented",
        );
    }
    let is_several = |&(open, close): &(char, char)| {
        text.starts_with(open)
            && text.ends_with(close)
            && text[open.len_utf8()..text.len() - close.len_utf8()].contains(open)
    };
    if is_item && (text.contains("; ") || text.chars().nth(1).is_some() && QUOTES.iter().any(is_several)) {
        return slip(
            "this is one item, though it seems to be several",
            "put commas between them, or straight quotes around one",
        );
    }
    if is_item && text.starts_with(['•', '·', '▪']) {
        return slip("this bullet would be part of the text", "remove it");
    }
    let is_open = |&(open, close): &(char, char)| text.strip_prefix(open).is_some_and(|rest| !rest.contains(close));
    let opens = |&(open, _): &(char, char)| text.starts_with(open);
    if QUOTES.iter().any(opens) && QUOTES.iter().filter(|quotes| opens(quotes)).all(is_open) {
        return slip(
            "YAML knows no curly quotation marks, so this one is never closed",
            "use straight ones: \"like this\"",
        );
    }
    Ok(())
}
