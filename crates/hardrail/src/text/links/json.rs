//! The strings of compact JSON, quoted CSV and lists in code, which end an address though no space follows.

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Outside,
    /// After a bracket that may open JSON.
    Opening,
    Between,
    String,
    Escape,
    AfterString,
}

#[derive(Clone, Default)]
pub(super) struct Json {
    place: Place,
    previous: char,
    /// The mark that opened the string.
    quote: char,
    /// Prose stands before this on its line, and not in a way that opens code.
    follows_prose: bool,
}

impl Json {
    pub fn is_in_string(&self) -> bool {
        matches!(self.place, Place::String | Place::Escape)
    }

    /// Says whether `c` is the punctuation after a string. On a page, JSON counts only as a line or a code span of its
    /// own: in prose, a renderer runs an address on through the quotes.
    pub fn feed(&mut self, c: char, in_address: bool, is_shown: bool) -> bool {
        let ends_string = self.place == Place::AfterString && ",:}]".contains(c);
        let is_quote = c == '"' || c == '\'' && !is_shown;
        self.quote = if self.is_in_string() { self.quote } else { c };
        self.place = match (self.place, c) {
            (Place::String, '\\') => Place::Escape,
            (Place::String, _) if c == self.quote => Place::AfterString,
            (Place::String | Place::Escape, '\n') => Place::Outside,
            (Place::String | Place::Escape, _) => Place::String,
            (Place::Opening | Place::Between, _) if is_quote => Place::String,
            (Place::Opening, '{' | '[') => Place::Opening,
            (Place::AfterString, _) if ends_string => Place::Between,
            (Place::Opening | Place::Between | Place::AfterString, _) if c.is_ascii_whitespace() => self.place,
            (Place::Between, _) if "{}[],:+-.0123456789Etruefalsn".contains(c) => Place::Between,
            (_, '{' | '[') if !(in_address || is_shown && self.follows_prose) => Place::Opening,
            // A row of quoted cells.
            _ if is_quote && !is_shown && !in_address && matches!(self.previous, '\0' | '\n' | ',' | '(') => {
                Place::String
            }
            _ => Place::Outside,
        };
        self.follows_prose = !matches!(c, '\n' | '`') && (self.follows_prose || !c.is_ascii_whitespace());
        self.previous = c;
        ends_string
    }
}
