//! Addresses that stand in running text, where a renderer or a mail program makes links of them.

use super::hosts::{MAX_HOST, is_host, is_host_character};
use crate::text::among;
use crate::text::escapes::{MAX_ESCAPE, unescaped};
use crate::text::fold::{self, Class};

/// These need no slashes.
const SCHEMES: [&str; 7] = ["http", "https", "ftp", "ws", "wss", "mailto", "xmpp"];

/// The text since the last space, with its escapes read.
#[derive(Clone, Default)]
pub(super) struct Word {
    /// A character reference or a JSON escape that is not complete yet.
    escape: String,
    /// The last run of the characters that a host name may have, and the two characters before it.
    run: String,
    before: [char; 2],
    /// The length of a `mailto:` or `tel:` that has just ended.
    contact_scheme: Option<usize>,
    /// A host name has gone by, which a slash would make an address: after `www.`, or before a port.
    expects_path: bool,
    /// Markdown makes a link of `<anything@anything>` and of `<scheme:anything>`.
    in_angle: bool,
    /// The address has a bracket or a quote, and then a tag: a renderer may run on to the mark's partner.
    has_opener: bool,
    encloses_tag: bool,
    has_colon: bool,
    has_query: bool,
    has_host: bool,
    has_text: bool,
    is_address: bool,
    is_absolute: bool,
}

impl Word {
    pub fn is_link(text: &str) -> bool {
        let mut word = Self::default();
        text.chars().chain([' ']).for_each(|c| word.feed(c));
        word.has_host || word.is_address && !text.starts_with("mailto:")
    }

    pub fn clear(&mut self) {
        self.run.clear();
        *self = Self { run: std::mem::take(&mut self.run), ..Self::default() };
    }

    pub fn is_empty(&self) -> bool {
        !self.has_text
    }

    /// Whatever is added to it is part of a link.
    pub fn is_address(&self) -> bool {
        self.is_address
    }

    /// It begins with its scheme.
    pub fn is_absolute(&self) -> bool {
        self.is_absolute
    }

    /// Whatever is added to it lengthens a host name.
    pub fn ends_in_host(&self) -> bool {
        self.run.ends_with(|c: char| c.is_ascii_alphabetic()) && self.escape.is_empty() && is_host(&self.run, false)
            || self.in_angle && self.before[1] == '@'
    }

    pub fn encloses_tag(&self) -> bool {
        self.encloses_tag
    }

    pub fn is_in_angle(&self) -> bool {
        self.in_angle
    }

    pub fn contact_scheme(&self) -> Option<usize> {
        self.contact_scheme.filter(|_| self.escape.is_empty())
    }

    pub fn feed(&mut self, c: char) {
        self.has_text = true;
        if self.escape.is_empty() && c != '&' && c != '\\' {
            return self.read(c);
        }
        self.escape.push(c);
        while let Ok(Some((c, length))) = unescaped(&self.escape, self.escape.len() >= MAX_ESCAPE) {
            self.escape.drain(..length);
            self.read(c);
        }
    }

    fn read(&mut self, c: char) {
        self.contact_scheme = None;
        if is_host_character(c) {
            if self.run.len() > 2 * MAX_HOST {
                self.run.drain(..self.run.floor_char_boundary(MAX_HOST));
            }
            self.run.push(c);
            if c == '.' && ends_with_word(&self.run, "www.") {
                // In a row of a table, the comma after such a name ends it.
                let is_cell = ",;|\"".contains(self.before[1]);
                (self.expects_path, self.is_address) = (true, self.is_address || !is_cell);
            }
            return;
        }
        if fold::classify(c) == Class::Invisible {
            return;
        }
        // What follows `@` belongs to an email address, and what follows a slash to a path.
        let may_be_host = !matches!(self.before[1], '@' | '/');
        let is_path = matches!(c, '/' | '?' | '#') || c == '\\' && self.before[1] == '\\';
        let is_host = may_be_host && is_host(&self.run, is_path);
        let is_scheme = c == ':' && SCHEMES.iter().any(|scheme| ends_with_word(&self.run, scheme));
        let has_slashes = c == '/' && self.run.is_empty() && self.before[1] == '/' && !self.before[0].is_alphanumeric();
        let has_port = self.before[0].is_ascii_alphabetic() && self.before[1] == ':' && self.run.parse::<u16>().is_ok();
        self.encloses_tag |= self.has_opener && c == '<';
        self.has_opener |= self.is_address && "([{\"'".contains(c);
        self.is_absolute |= is_scheme && self.before[1] == '\0' || has_slashes && self.before[0] == ':';
        self.is_address |= is_scheme
            || has_slashes
            || is_path && (is_host || has_port || self.expects_path)
            || c == '=' && self.has_query
            || c == '(' && self.run.eq_ignore_ascii_case("url");
        self.has_host |= is_host && c != '@';
        self.expects_path |= is_host && c == ':';
        self.has_query |= c == '?' && self.has_colon;
        self.has_colon |= c == ':';
        self.in_angle = c == '<' || self.in_angle && c != '>';
        self.contact_scheme = (c == ':' && among(&self.run, "mailto tel")).then_some(self.run.len() + 1);
        self.before = [self.run.chars().next_back().unwrap_or(self.before[1]), c];
        self.run.clear();
    }
}

/// In any letter case, and not as the end of a longer word.
fn ends_with_word(run: &str, word: &str) -> bool {
    let Some((before, end)) = run.as_bytes().split_at_checked(run.len().wrapping_sub(word.len())) else { return false };
    end.eq_ignore_ascii_case(word.as_bytes()) && !before.last().is_some_and(u8::is_ascii_alphabetic)
}
