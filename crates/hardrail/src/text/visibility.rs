//! Follows the constructs that can hide any length of text, so that a hidden notice does not count.

use super::markup::{REACH, hides_content};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Text,
    /// Inside `<...>`, and perhaps inside a quoted value.
    Tag(Option<u8>),
    Comment,
    /// Until this byte or a blank line: the description of an image, or the target and title of a link.
    Until(u8),
    /// Inside brackets at the start of a line.
    Label,
    /// A link definition, which is never shown.
    Definition,
    InlineCode,
    Fence,
}

#[derive(Clone, Default)]
pub(crate) struct Visibility {
    state: State,
    /// The last three bytes, newest last.
    recent: [u8; 3],
    line_has_text: bool,
    tag: Vec<u8>,
    /// The name of the open hidden element, and how many of that name are open.
    hidden: Option<(Vec<u8>, usize)>,
}

impl Visibility {
    pub fn is_visible(&self) -> bool {
        self.hidden.is_none()
            && !matches!(self.state, State::Tag(Some(_)) | State::Comment | State::Until(_) | State::Definition)
    }

    /// What to write so that a following paragraph is shown.
    pub fn closer(&self) -> String {
        let element =
            self.hidden.iter().map(|(name, open)| format!("</{}>", String::from_utf8_lossy(name)).repeat(*open));
        std::iter::once(if self.state == State::Comment { "-->" } else { "" }.to_owned()).chain(element).collect()
    }

    pub fn feed(&mut self, mut bytes: &[u8]) {
        while let Some((&byte, rest)) = bytes.split_first() {
            self.step(byte);
            bytes = rest;
            if self.state == State::Text && self.line_has_text && byte.is_ascii_alphabetic() {
                let plain =
                    bytes.iter().take_while(|byte| !matches!(byte, b'<' | b'!' | b']' | b'`' | b'\n' | b'\\')).count();
                bytes = &bytes[plain..];
            }
        }
    }

    fn step(&mut self, byte: u8) {
        let [_, second_last, last] = self.recent;
        let blank_line = byte == b'\n' && !self.line_has_text;
        let fence = byte == b'`' && last == b'`' && second_last == b'`';
        self.state = match (self.state, byte) {
            (State::Comment, b'>') if last == b'-' && second_last == b'-' => State::Text,
            (State::Fence, _) if fence => State::Text,
            (State::Comment | State::Fence, _) => self.state,
            (State::Text | State::InlineCode, _) if fence && matches!(self.recent[0], 0 | b'\n' | b' ') => State::Fence,
            _ if blank_line => State::Text,
            (State::InlineCode, b'`' | b'\n') => State::Text,
            (State::Text, b'`') if last != b'\\' => State::InlineCode,
            (State::Text | State::Tag(None), b'<') if last != b'\\' => {
                self.tag.clear();
                State::Tag(None)
            }
            (State::Tag(quote), _) => self.in_tag(quote, byte),
            (State::Text, b'[') if last == b'!' => State::Until(b']'),
            (State::Text, b'[') if !self.line_has_text => State::Label,
            (State::Label, b':') if last == b']' => State::Definition,
            (State::Text | State::Label, b'(') if last == b']' => State::Until(b')'),
            // A footnote is shown.
            (State::Label, _) if last == b']' || (last == b'[' && byte == b'^') => return self.retry(byte),
            (State::Until(closer), _) if byte == closer => State::Text,
            (State::Definition, _) if !self.line_has_text && !b" \t\r\"'([".contains(&byte) => return self.retry(byte),
            (state, _) => state,
        };
        self.recent = [second_last, last, byte];
        self.line_has_text = byte != b'\n' && (self.line_has_text || !b" \t\r>".contains(&byte));
    }

    fn retry(&mut self, byte: u8) {
        self.state = State::Text;
        self.step(byte);
    }

    fn in_tag(&mut self, quote: Option<u8>, byte: u8) -> State {
        if self.tag.is_empty() && !(byte.is_ascii_alphabetic() || byte == b'/' || byte == b'!') {
            return State::Text;
        }
        if quote.is_none() && byte == b'>' {
            self.close_tag();
            return State::Text;
        }
        let opens_value = self.tag.trim_ascii_end().ends_with(b"=") && matches!(byte, b'"' | b'\'');
        // Of a very long tag, the name and the latest attributes are kept.
        if self.tag.len() > 2 * REACH {
            self.tag.drain(REACH / 2..REACH);
        }
        if !(byte == b' ' && self.tag.ends_with(b" ")) {
            self.tag.push(byte);
        }
        match quote {
            _ if self.tag == b"!--" => State::Comment,
            None if opens_value => State::Tag(Some(byte)),
            Some(quote) if quote == byte => State::Tag(None),
            _ => State::Tag(quote),
        }
    }

    fn close_tag(&mut self) {
        let closing = self.tag.starts_with(b"/");
        let name = self.tag[usize::from(closing)..].iter().take_while(|byte| byte.is_ascii_alphanumeric());
        let name: Vec<u8> = name.map(u8::to_ascii_lowercase).collect();
        match &mut self.hidden {
            Some((hidden, 1)) if *hidden == name && closing => self.hidden = None,
            Some((hidden, open)) if *hidden == name => *open = if closing { *open - 1 } else { *open + 1 },
            // A collapsed section hides its content until the reader opens it.
            None if hides_content(&self.tag) || self.tag.eq_ignore_ascii_case(b"details") => {
                self.hidden = Some((name, 1))
            }
            _ => {}
        }
    }
}
