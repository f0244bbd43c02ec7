//! The destinations of Markdown's links, images and reference definitions.

use super::hosts::MAX_HOST;
use crate::text::Starved;
use crate::text::markup::Ahead;

#[derive(Clone, Default)]
pub(super) struct Markdown {
    previous: char,
    is_escaped: bool,
    /// The line has more than indentation and the marks of lists and quotes.
    line_has_text: bool,
    /// The open bracket began its line, and so may begin a definition.
    label_opens_line: bool,
    label_has_closed: bool,
    /// The link since the open bracket has nothing over which renderers differ.
    is_plain: bool,
    /// A destination comes next, unless two lines end first. With the line ends so far.
    expected: Option<u8>,
    is_for_definition: bool,
    /// In a link's destination: the parentheses that are open, and its first characters.
    parentheses: usize,
    opening: String,
    in_definition: bool,
    /// In a destination in angle brackets, which may hold spaces.
    in_angle: bool,
}

impl Markdown {
    pub fn is_inside(&self) -> bool {
        self.parentheses > 0 || self.in_angle || self.expected.is_some() && !self.is_for_definition
    }

    /// Whether a value written here would be in the destination of a definition. After `[INFO]:`, more words follow.
    pub fn is_definition(&self, after: &str, done: bool) -> Result<bool, Starved> {
        if !self.in_definition && self.expected.is_none() {
            return Ok(false);
        }
        let ahead = Ahead::new(after.as_bytes(), done);
        let mut has_space = false;
        for index in 0..MAX_HOST {
            match ahead.at(index)? {
                b' ' | b'\t' => has_space = true,
                0 | b'\n' | b'\r' => break,
                byte if has_space => return Ok(b"\"'(".contains(&byte)),
                _ => {}
            }
        }
        Ok(true)
    }

    /// Says whether `c` ends what is a link to every renderer, so that none would go on with its address.
    pub fn feed(&mut self, c: char, in_address: bool) -> bool {
        let previous = std::mem::replace(&mut self.previous, c);
        let is_escaped = std::mem::replace(&mut self.is_escaped, false);
        self.is_escaped = c == '\\' && !is_escaped;
        let ends_line = c == '\r' || c == '\n' && previous != '\r';
        match self.expected {
            Some(lines) if c.is_ascii_whitespace() || c == '>' && !self.line_has_text => {
                self.expected = Some(lines + u8::from(ends_line)).filter(|lines| *lines < 2);
            }
            Some(_) => {
                self.expected = None;
                self.in_angle |= c == '<';
                self.in_definition |= self.is_for_definition;
                self.parentheses = self.parentheses.max((!self.is_for_definition).into());
            }
            None if c.is_ascii_whitespace() => (self.parentheses, self.in_definition) = (0, false),
            None => {}
        }
        if self.parentheses > 0 && self.opening.len() < 4 {
            self.opening.push(c);
        }
        self.in_angle &= !ends_line && (c != '>' || is_escaped);
        self.is_plain &= !c.is_control() && !"`<>\\|^".contains(c) && (previous != ']' || c == '(');
        let mut has_ended = false;
        match c {
            '[' if !is_escaped => {
                self.label_opens_line = !self.line_has_text;
                self.is_plain = previous != ']' && !in_address && !self.is_inside();
            }
            '(' if previous == ']' => {
                self.is_plain &= self.parentheses == 0;
                self.parentheses += usize::from(self.parentheses > 0);
                (self.expected, self.is_for_definition) = (Some(0), false);
                self.opening.clear();
            }
            ':' if previous == ']' && self.label_opens_line => {
                (self.expected, self.is_for_definition) = (Some(0), true)
            }
            '(' if self.parentheses > 0 && !is_escaped => self.parentheses += 1,
            ')' if self.parentheses > 0 && !is_escaped => {
                self.parentheses -= 1;
                has_ended = self.parentheses == 0 && std::mem::take(&mut self.is_plain) && self.opening == "http";
            }
            _ => {}
        }
        self.label_opens_line &= !std::mem::replace(&mut self.label_has_closed, c == ']' && !is_escaped);
        self.line_has_text = !ends_line && (self.line_has_text || !" \t\n>-*+.)0123456789".contains(c));
        has_ended
    }
}
