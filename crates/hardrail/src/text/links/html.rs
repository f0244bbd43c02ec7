//! The places in HTML from which a browser takes an address.

use crate::text::among;

/// These hold addresses, or code that can. Any other attribute is a link once it holds an absolute address.
const ADDRESS_ATTRIBUTES: &str = "href xlink:href src srcset imagesrcset srcdoc action formaction poster data background ping cite \
    longdesc lowsrc dynsrc manifest codebase style content";
/// These can send their content anywhere, and a browser may not take their end tag for one.
const SENDING_ELEMENTS: &str = "script form";
/// A form sends their attributes, even from afar.
const CONTROLS: &str = "input button select textarea";
/// A longer tag is not examined, and so ends no address.
const MAX_TAG: usize = 2048;

/// The text from `="` or `='` to the next such quote.
#[derive(Clone, Copy, Default, PartialEq)]
enum Quoted {
    #[default]
    No,
    Text,
    Address,
    /// Markdown has ended its block of HTML, and writes later quotes as entities, so a browser may read on for ever.
    Unending,
}

#[derive(Clone, Default)]
pub(super) struct Html {
    previous: char,
    line_has_text: bool,
    may_be_in_tag: bool,
    /// The text from the last `<`, if no quote was open there.
    tag: Option<String>,
    /// The last run of the characters that a name may have, and whether `<` or `</` came before it.
    name: String,
    name_has_ended: bool,
    opener: &'static str,
    /// A value comes next. Whether it is an address.
    expected: Option<bool>,
    in_unquoted_address: bool,
    /// For double and for single quotes.
    quoted: [Quoted; 2],
    /// In Markdown's `<scheme:...>`.
    in_autolink: bool,
    in_style: bool,
    in_control_tag: bool,
    after_sending_element: bool,
}

impl Html {
    pub fn is_inside(&self, is_shown: bool) -> bool {
        self.expected == Some(true)
            || self.in_unquoted_address
            || self.in_autolink
            || self.quoted.iter().any(|quoted| matches!(quoted, Quoted::Address | Quoted::Unending))
            || is_shown && (self.in_style || self.in_control_tag || self.after_sending_element)
    }

    /// Says whether `c` ends a well-formed tag, where every renderer ends an address.
    pub fn feed(&mut self, c: char, in_address: bool) -> bool {
        let previous = std::mem::replace(&mut self.previous, c);
        if c == '<' {
            self.tag = (self.quoted == [Quoted::No; 2] && previous != '\\').then(String::new);
        }
        self.may_be_in_tag |= previous == '<' && (c.is_ascii_alphabetic() || c == '/');
        self.tag.take_if(|tag| tag.len() > MAX_TAG || c == '`' || c == '|' || tag.len() == 2 && !self.may_be_in_tag);
        self.tag.iter_mut().for_each(|tag| tag.push(c));
        let ends_line = c == '\r' || c == '\n' && previous != '\r';
        // At the start of a line, `>` marks a quotation, and the browser never sees it.
        let is_space = c.is_ascii_whitespace() || c == '>' && !self.line_has_text;
        let mut has_ended = false;
        if self.may_be_in_tag {
            self.read_name(c, previous);
            self.read_value(c, is_space, in_address, ends_line && !self.line_has_text);
            if c == '>' && !is_space {
                has_ended = self.tag.take().is_some_and(|tag| is_well_formed(&tag));
                if has_ended {
                    self.quoted = [Quoted::No; 2];
                }
                self.may_be_in_tag = self.quoted != [Quoted::No; 2];
                self.in_control_tag &= self.may_be_in_tag;
            }
        }
        self.line_has_text = !ends_line && (self.line_has_text || !is_space);
        has_ended
    }

    fn read_name(&mut self, c: char, previous: char) {
        if is_name_character(c) {
            if !is_name_character(previous) {
                self.name.clear();
                self.opener = match previous {
                    '<' => "<",
                    '/' if self.opener == "</" && self.name_has_ended => "</",
                    _ => "",
                };
            }
            self.name_has_ended = false;
            self.name.extend((self.name.len() < 64).then_some(c));
            self.in_autolink |= c == ':' && self.opener == "<";
            return;
        }
        self.in_autolink &= c != '>' && !c.is_ascii_whitespace();
        if !std::mem::replace(&mut self.name_has_ended, true) && !self.opener.is_empty() {
            let is_open = std::mem::take(&mut self.opener) == "<";
            self.in_style = if among(&self.name, "style") { is_open } else { self.in_style };
            self.in_control_tag |= is_open && among(&self.name, CONTROLS);
            self.after_sending_element |= is_open && among(&self.name, SENDING_ELEMENTS);
        }
        if (previous, c) == ('<', '/') {
            self.opener = "</";
        }
    }

    fn read_value(&mut self, c: char, is_space: bool, in_address: bool, ends_paragraph: bool) {
        for quoted in &mut self.quoted {
            *quoted = match *quoted {
                Quoted::Text if in_address => Quoted::Address,
                Quoted::Address if ends_paragraph => Quoted::Unending,
                same => same,
            };
        }
        let expected = self.expected.take_if(|_| !is_space);
        match "\"'".find(c) {
            Some(quote) if self.quoted[quote] == Quoted::Unending => {}
            Some(quote) => {
                self.quoted[quote] =
                    expected.map_or(Quoted::No, |is_address| if is_address { Quoted::Address } else { Quoted::Text });
            }
            None => self.in_unquoted_address |= expected == Some(true),
        }
        self.in_unquoted_address &= !is_space && c != '>';
        if c == '=' {
            self.after_sending_element |= self.in_control_tag && among(&self.name, "form");
            let is_handler = self.name.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("on"));
            self.expected = Some(is_handler || among(&self.name, ADDRESS_ATTRIBUTES));
        }
    }
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | ':' | '.' | '+')
}

/// A tag on one line, in the strictest form: every value is quoted.
fn is_well_formed(tag: &str) -> bool {
    fn after_name(text: &str) -> Option<&str> {
        let is_name = text.starts_with(|c: char| c.is_ascii_alphabetic());
        is_name.then(|| text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-'))
    }
    let rest = || {
        if let Some(closing) = tag.strip_prefix("</") {
            return after_name(closing).filter(|rest| *rest == ">");
        }
        let mut rest = after_name(&tag[1..])?;
        while let Some(after) = rest.strip_prefix(' ').and_then(|rest| after_name(rest.trim_start_matches(' '))) {
            rest = match after.strip_prefix('=') {
                Some(value) => value.get(1..)?.split_once(value.chars().next().filter(|c| "\"'".contains(*c))?)?.1,
                None => after,
            };
        }
        Some(rest.trim_start_matches(' '))
    };
    !tag.contains(['\n', '\r']) && matches!(rest(), Some(">" | "/>"))
}
