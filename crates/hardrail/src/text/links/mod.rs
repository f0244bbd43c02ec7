//! The one recogniser of links. It errs towards a link wherever renderers differ.
//!
//! Each syntax is followed on its own, and a place is in a link if any of them says so. An opening in a code span
//! therefore cannot put one syntax out of step and hide a real link from another.

mod bare;
mod hosts;
mod html;
mod json;
mod markdown;

pub(crate) use hosts::{DomainPattern, domain};

use super::Starved;
use super::escapes::unescaped;
use bare::Word;
use html::Html;
use json::Json;
use markdown::Markdown;

/// What becomes of a text, which decides what can be a link in it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Medium {
    /// It may be shown to a person as Markdown or HTML.
    #[default]
    Page,
    /// A program takes it, and may parse the whole of it as one address.
    Data,
    /// The same, and its name says that it is an address.
    Address,
}

/// Follows whether a text, which may arrive in pieces, is inside a link.
#[derive(Clone, Default)]
pub(crate) struct Links {
    medium: Medium,
    word: Word,
    markdown: Markdown,
    html: Html,
    json: Json,
    /// The words that have ended, and whether the first was an absolute address.
    words: usize,
    opens_with_address: bool,
    /// The end of a JSON string has cut an address short since the last space.
    follows_cut_address: bool,
    /// The characters since the present link began.
    depth: usize,
}

impl Links {
    pub fn new(medium: Medium) -> Self {
        Self { medium, ..Self::default() }
    }

    pub fn feed(&mut self, text: &str) {
        // A URL parser drops these wherever they stand.
        let is_dropped = |c: &char| matches!(c, '\t' | '\n' | '\r');
        let is_address = self.medium == Medium::Address;
        for c in text.chars().filter(|c| !(is_address && is_dropped(c))) {
            self.depth = if self.is_inside() { self.depth + 1 } else { 0 };
            let was_address = self.word.is_address();
            let ends_string = self.json.feed(c, was_address, self.medium == Medium::Page);
            let ends_link = self.markdown.feed(c, was_address);
            let ends_tag = self.html.feed(c, was_address) && !self.word.encloses_tag();
            self.follows_cut_address =
                !c.is_ascii_whitespace() && (self.follows_cut_address || ends_string && was_address);
            if c.is_ascii_whitespace() && !self.word.is_empty() {
                self.opens_with_address |= self.words == 0 && (self.word.is_absolute() || is_address && was_address);
                self.words += 1;
            }
            if c.is_ascii_whitespace() || ends_string || ends_link || ends_tag {
                self.word.clear();
            } else {
                self.word.feed(c);
            }
        }
    }

    fn is_inside(&self) -> bool {
        // A URL parser takes spaces and drops line ends, so only prose ends an argument's leading address.
        let in_argument = self.opens_with_address
            && match self.medium {
                Medium::Page => false,
                Medium::Data => self.words <= 2,
                Medium::Address => true,
            };
        in_argument
            || self.word.is_address()
            || self.markdown.is_inside()
            || self.html.is_inside(self.medium == Medium::Page)
    }

    /// Whether a value written here, before `after`, would be part of a link. An email address or a phone number
    /// (`is_contact`) may be the whole of a `mailto:` or `tel:` link, which leads only to its owner.
    pub fn would_hold(&self, is_contact: bool, after: &str, done: bool) -> Result<bool, Starved> {
        if !self.is_inside() {
            return Ok(self.word.ends_in_host()
                || self.medium == Medium::Page && self.follows_cut_address && !self.json.is_in_string()
                || hosts::follows(after, done)?
                || self.word.is_in_angle() && after.starts_with(':')
                || self.markdown.is_definition(after, done)?);
        }
        let is_own = is_contact && self.word.contact_scheme().is_some_and(|length| self.depth <= length + 1);
        Ok(!(is_own && ends_contact(after, done)?))
    }
}

/// Whether nothing is added to the address before its link ends.
fn ends_contact(after: &str, done: bool) -> Result<bool, Starved> {
    let mut rest = after;
    for _ in 0..4 {
        match unescaped(rest, done)? {
            None | Some((')' | '>' | '<' | ' ' | '\n' | '\r', 1)) => return Ok(true),
            Some(('"' | '\'' | '.' | ',' | ']', 1)) => rest = &rest[1..],
            Some(_) => break,
        }
    }
    Ok(false)
}

/// The links in a text, with or without a scheme.
pub(crate) fn find(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "<>\"`".contains(c)).flat_map(|word| word.split("]("));
    let words = words.map(|word| {
        word.trim_start_matches(['(', '[', '\'', '*', '!'])
            .trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '\'', '*'])
    });
    words.filter(|word| word.contains(['.', ':', '。', '&']) && Word::is_link(word))
}
