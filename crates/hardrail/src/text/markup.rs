//! Recognises the Markdown and HTML that a renderer would not show, looking a bounded way ahead.

use std::ops::Range;

use memchr::memmem;

use super::packed::Packed;
use super::{Starved, fold};

/// Bytes that a construct may span. An address that is longer is skipped in pieces, and anything else is text.
pub(crate) const REACH: usize = 2048;

const SPACE_TAGS: [Packed; 3] = Packed::list("br button option");
const BLOCK_TAGS: [Packed; 39] = Packed::list(
    "p div li ul ol dl dt dd table thead tbody tfoot tr td th caption h1 h2 h3 h4 h5 h6 hr pre blockquote section \
    article aside header footer nav main figure figcaption details summary body html form",
);
const INLINE_TAGS: [Packed; 33] = Packed::list(
    "a abbr b bdi bdo big cite code del dfn em font i img input ins kbd label mark q s samp small span strike strong \
    sub sup time tt u var wbr",
);
const VOID_TAGS: [Packed; 8] = Packed::list("br hr img input link meta source wbr");
const UNSHOWN_TAGS: [Packed; 7] = Packed::list("script style template head title noscript iframe");
const ADDRESS_ATTRIBUTES: [Packed; 3] = Packed::list("href src srcset");

fn is_among(name: &[u8], names: &[Packed]) -> bool {
    Packed::new(name).is_some_and(|name| names.contains(&name.to_ascii_lowercase()))
}

/// How a construct affects the words on either side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Effect {
    #[default]
    Joins,
    Space,
    Break,
}

#[derive(Default)]
pub(crate) struct Construct {
    pub length: usize,
    pub effect: Effect,
    /// Text inside that stands apart from the sentence: a comment, a title, a hidden element.
    pub asides: Vec<Range<usize>>,
    /// These are shown only where the markup itself is, as in code.
    pub addresses: Vec<Range<usize>>,
    /// It goes on until this byte, or the end of its line.
    pub closer: Option<u8>,
}

/// The text from the first byte of a possible construct.
#[derive(Clone, Copy)]
pub(crate) struct Ahead<'a> {
    bytes: &'a [u8],
    complete: bool,
}

type Found<T> = Result<Option<T>, Starved>;

impl<'a> Ahead<'a> {
    pub fn new(rest: &'a [u8], done: bool) -> Self {
        Self { bytes: &rest[..rest.len().min(REACH)], complete: done || rest.len() >= REACH }
    }

    /// Zero past the end.
    pub fn at(&self, index: usize) -> Result<u8, Starved> {
        Ok(self.settle(self.bytes.get(index).copied())?.unwrap_or(0))
    }

    fn settle<T>(&self, found: Option<T>) -> Found<T> {
        if found.is_none() && !self.complete { Err(Starved) } else { Ok(found) }
    }

    fn skip(&self, mut index: usize, test: impl Fn(u8) -> bool) -> Result<usize, Starved> {
        while self.at(index).map(|byte| byte != 0 && test(byte))? {
            index += 1;
        }
        Ok(index)
    }

    /// At `&`: the length of a character reference, and its character.
    pub fn entity(&self) -> Found<(usize, char)> {
        let numeric = self.at(1)? == b'#';
        let start = 1 + usize::from(numeric);
        let end = self.skip(start, |byte| byte.is_ascii_alphanumeric())?;
        if self.at(end)? != b';' {
            return Ok(None);
        }
        let code =
            |digits: &[u8], radix| char::from_u32(u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?);
        let character = match &self.bytes[start..end] {
            _ if !numeric => fold::named_entity(&self.bytes[..=end]),
            [b'x' | b'X', digits @ ..] => code(digits, 16),
            digits => code(digits, 10),
        };
        Ok(character.map(|character| (end + 1, character)))
    }

    /// At `\`: the length of an escape as JSON writes it, and its character. A word that `is_known` is none.
    pub fn escape(&self, is_known: impl Fn(&str) -> bool) -> Found<(usize, char)> {
        let text = |end: usize| self.bytes.get(1..end).and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default();
        Ok(match self.at(1)? {
            b'u' if self.skip(2, |byte| byte.is_ascii_hexdigit())? >= 6 => {
                // Half of a pair is half of an emoji.
                u32::from_str_radix(&text(6)[1..], 16).ok().map(|code| (6, char::from_u32(code).unwrap_or('\u{200b}')))
            }
            letter @ (b'n' | b'r' | b't') => {
                let end = self.skip(1, |byte| byte.is_ascii_alphabetic())?;
                let is_word = end > 3 && is_known(&text(end).to_ascii_lowercase());
                (!is_word).then_some((2, if letter == b'n' { '\u{2028}' } else { ' ' }))
            }
            _ => None,
        })
    }

    /// A part of a construct that is too long to be seen whole. Since it may never close, it is read as an aside.
    pub fn piece(&self, from: usize, closer: u8) -> Result<Construct, Starved> {
        let end = self.settle(memchr::memchr2(closer, b'\n', &self.bytes[from..]))?.map(|offset| from + offset);
        let is_cut = end.is_none() && self.bytes.len() == REACH;
        let cut = || (0..REACH).rev().find(|&at| self.bytes[at] & 0xc0 != 0x80).unwrap_or(REACH);
        let length = end.unwrap_or_else(|| if is_cut { cut() } else { self.bytes.len() });
        Ok(Construct {
            length: length + usize::from(self.bytes.get(length) == Some(&closer)),
            asides: Vec::from_iter(Some(from..length)),
            closer: is_cut.then_some(closer),
            ..Construct::default()
        })
    }

    /// At `[`: whether a link opens here.
    pub fn opens_link(&self) -> Result<bool, Starved> {
        let close = self.skip(1, |byte| !matches!(byte, b']' | b'['))?;
        Ok(self.at(close)? == b']' && self.at(close + 1)? == b'(')
    }

    /// At `]`: the target and title of a link, or the label of a reference.
    pub fn link_tail(&self) -> Found<Construct> {
        let found = |length, address: Option<Range<usize>>, aside: Option<Range<usize>>| {
            Ok(Some(Construct {
                length,
                asides: Vec::from_iter(aside),
                addresses: Vec::from_iter(address),
                ..Construct::default()
            }))
        };
        if self.at(1)? == b'[' {
            let close = self.skip(2, |byte| !matches!(byte, b']' | b'[' | b'\n'))?;
            // `[a][b](c)` is a link after literal brackets.
            let is_label = self.at(close)? == b']' && self.at(close + 1)? != b'(';
            return if is_label { found(close + 1, None, Some(2..close)) } else { Ok(None) };
        }
        if self.at(1)? != b'(' {
            return Ok(None);
        }
        let (mut index, mut depth) = (self.skip(2, |byte| byte.is_ascii_whitespace())?, 0);
        if self.at(index)? == b'<' {
            // An address in angle brackets may hold spaces.
            let close = self.skip(index, |byte| !matches!(byte, b'>' | b'\n'))?;
            index = if self.at(close)? == b'>' { close } else { index };
        }
        loop {
            match self.at(index)? {
                b'\\' if self.at(index + 1)?.is_ascii_punctuation() => index += 1,
                b'(' => depth += 1,
                b')' if depth == 0 => return found(index + 1, Some(2..index), None),
                0 if index >= REACH => return self.piece(2, b')').map(Some),
                b')' => depth -= 1,
                ..=b' ' => break,
                _ => {}
            }
            index += 1;
        }
        let open = self.skip(index, |byte| byte.is_ascii_whitespace())?;
        let closer = match self.at(open)? {
            b')' => return found(open + 1, Some(2..index), None),
            b'(' => b')',
            quote @ (b'"' | b'\'') => quote,
            _ => return Ok(None),
        };
        let close = self.skip(open + 1, |byte| byte != closer)?;
        if close >= REACH && !self.bytes.contains(&b'\n') {
            return self.piece(2, b')').map(Some);
        }
        let end = self.skip(close + 1, |byte| byte == b' ')?;
        if self.at(close)? == closer && self.at(end)? == b')' {
            found(end + 1, Some(2..index), Some(open + 1..close))
        } else {
            Ok(None)
        }
    }

    /// At `<`: a comment, a tag, or a whole hidden element.
    pub fn html(&self) -> Found<Construct> {
        if self.at(1)? == b'!' {
            if self.at(2)? != b'-' || self.at(3)? != b'-' {
                return Ok(None);
            }
            let close = self.settle(memmem::find(&self.bytes[2..], b"-->"))?.map(|offset| offset + 2);
            if close.is_none() && self.bytes.len() == REACH && memchr::memchr2(b'\n', b'>', self.bytes).is_none() {
                return self.piece(4, b'>').map(Some);
            }
            return Ok(close.map(|close| Construct {
                length: close + 3,
                asides: Vec::from_iter(Some(4.min(close)..close)),
                ..Construct::default()
            }));
        }
        let Some((name, mut construct)) = self.tag()? else { return Ok(None) };
        let inside = &self.bytes[1..construct.length - 1];
        if construct.closer.is_none() && hides_content(inside) {
            let content = &self.bytes[construct.length..];
            let closes = |&offset: &usize| {
                let tag = content.get(offset + 2..offset + 3 + name.len()).and_then(<[u8]>::split_last);
                tag.is_some_and(|(last, tag)| *last == b'>' && tag.eq_ignore_ascii_case(name))
            };
            if let Some(offset) = self.settle(memmem::find_iter(content, b"</").find(closes))? {
                construct.asides.push(construct.length..construct.length + offset);
                construct.length += offset + name.len() + 3;
                construct.effect = Effect::Joins;
            }
        }
        Ok(Some(construct))
    }

    fn tag(&self) -> Found<(&'a [u8], Construct)> {
        let name_start = 1 + usize::from(self.at(1)? == b'/');
        if !self.at(name_start)?.is_ascii_alphabetic() {
            return Ok(None);
        }
        let name_end = self.skip(name_start, |byte| byte.is_ascii_alphanumeric() || byte == b'-')?;
        let name = &self.bytes[name_start..name_end];
        let (mut index, mut addresses) = (name_end, Vec::new());
        loop {
            let start = self.skip(index, |byte| byte.is_ascii_whitespace() || byte == b'/')?;
            if self.at(start)? == b'>' {
                index = start;
                break;
            }
            let end = self.skip(start, |byte| byte.is_ascii_alphanumeric() || b"-_:".contains(&byte))?;
            if end == start || start == name_end {
                return Ok(None);
            }
            index = self.skip(end, |byte| byte == b' ')?;
            if self.at(index)? != b'=' {
                continue;
            }
            let open = self.skip(index + 1, |byte| byte == b' ')?;
            let quote = self.at(open)?;
            if !matches!(quote, b'"' | b'\'') {
                index = self.skip(open, |byte| byte > b' ' && !b"<>".contains(&byte))?;
                continue;
            }
            let close = self.skip(open + 1, |byte| byte != quote)?;
            if close >= REACH && !self.bytes.contains(&b'\n') && !self.bytes.contains(&b'>') {
                return Ok(Some((name, self.piece(name_start, b'>')?)));
            } else if self.at(close)? != quote {
                return Ok(None);
            }
            addresses.extend(is_among(&self.bytes[start..end], &ADDRESS_ATTRIBUTES).then_some(open + 1..close));
            index = close + 1;
        }
        let effect = match name {
            _ if is_among(name, &SPACE_TAGS) => Effect::Space,
            _ if is_among(name, &BLOCK_TAGS) => Effect::Break,
            _ => Effect::Joins,
        };
        // `<safe bet>` is a tag to a renderer and a phrase anywhere else.
        let is_known = effect != Effect::Joins || is_among(name, &INLINE_TAGS);
        let starts = [name_start].into_iter().chain(addresses.iter().map(|address| address.end));
        let around =
            starts.zip(addresses.iter().map(|address| address.start).chain([index])).map(|(start, end)| start..end);
        let asides = around.filter(|_| !is_known || index > name_end + 2).collect();
        Ok(Some((name, Construct { length: index + 1, effect, asides, addresses, closer: None })))
    }

    /// At the first visible byte of a line: the block that begins here, if any.
    pub fn block(&self) -> Found<Block> {
        let first = self.at(0)?;
        let is_space = |index| Ok(matches!(self.at(index)?, b' ' | b'\t'));
        let opens = |marker| Ok(Some(Block { marker, is_heading: first == b'#' }));
        match first {
            b'\n' | b'|' => opens(0),
            b'-' | b'*' | b'+' if is_space(1)? => opens(1),
            0xe2 if self.at(1)? == 0x80 && self.at(2)? == 0xa2 => opens(3),
            b'`' | b'~' | b'-' | b'=' if self.at(1)? == first && self.at(2)? == first => {
                // With more of the same marks later in the line, these are emphasis and not a fence.
                let next = self.skip(self.skip(3, |byte| byte == first)?, |byte| byte != first && byte != b'\n')?;
                if self.at(next)? == first { Ok(None) } else { opens(0) }
            }
            b'#' => {
                let end = self.skip(0, |byte| byte == b'#')?;
                if is_space(end)? { opens(end) } else { Ok(None) }
            }
            b'0'..=b'9' => {
                let end = 1 + usize::from(self.at(1)?.is_ascii_digit());
                if matches!(self.at(end)?, b'.' | b')') && is_space(end + 1)? { opens(0) } else { Ok(None) }
            }
            _ => Ok(None),
        }
    }
}

/// The start of a paragraph, list item, heading, table row or fence.
pub(crate) struct Block {
    /// Bytes of markup to skip.
    pub marker: usize,
    pub is_heading: bool,
}

/// Whether the tag, given without its angle brackets, opens an element whose content is not shown.
pub(crate) fn hides_content(tag: &[u8]) -> bool {
    let (name, attributes) = tag.split_at(tag.iter().position(u8::is_ascii_whitespace).unwrap_or(tag.len()));
    if name.starts_with(b"/") || is_among(name.strip_suffix(b"/").unwrap_or(name), &VOID_TAGS) {
        return false;
    }
    is_among(name, &UNSHOWN_TAGS)
        || !attributes.is_empty() && hides(&String::from_utf8_lossy(attributes).to_ascii_lowercase())
}

/// Whether these lower-case attributes hide their element.
fn hides(attributes: &str) -> bool {
    let words = || attributes.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let style: String =
        if attributes.contains(':') { attributes.split_ascii_whitespace().collect() } else { String::new() };
    let declares = |declaration: &str| {
        let (property, value) = declaration.split_once(':').unwrap_or_default();
        let value = value.trim_end_matches("!important");
        let is_zero = value.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%').parse::<u8>() == Ok(0)
            || value.starts_with("0.0");
        match property {
            "display" => value == "none",
            "visibility" | "content-visibility" => matches!(value, "hidden" | "collapse"),
            "opacity" | "font-size" | "height" | "max-height" | "width" | "max-width" => is_zero || value == "1px",
            "color" => matches!(value, "transparent" | "rgba(0,0,0,0)"),
            "left" | "top" | "text-indent" | "margin-left" => value.starts_with('-') && value.len() > 5,
            _ => false,
        }
    };
    words().any(|word| matches!(word, "hidden" | "sr-only" | "d-none" | "visually-hidden" | "invisible"))
        && !style.contains(":hidden")
        || style.split([';', '"', '\'', '=']).any(declares)
}
