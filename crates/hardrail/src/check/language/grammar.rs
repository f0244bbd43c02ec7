//! The little grammar that rules rely on: where a clause ends, what denies it, and what a number is.

use super::vocabulary::{FIRST_WORD, Vocabulary};
use crate::text::reader::{Kind, Token, flag};

pub(crate) const NUMBER: u32 = 1;
const NEGATOR: u32 = 1 << 1;
const SHORT_NEGATOR: u32 = 1 << 2;
const LATE_NEGATOR: u32 = 1 << 3;
const CONTRACTED_NOT: u32 = 1 << 4;
const COMMAND: u32 = 1 << 5;
const EMPHASIS: u32 = 1 << 6;
const DOUBT: u32 = 1 << 7;
const BRIDGE: u32 = 1 << 8;
const PERSON: u32 = 1 << 9;
const OWN: u32 = 1 << 10;
const CONJUNCTION: u32 = 1 << 11;
const TURN: u32 = 1 << 12;
const CONDITION: u32 = 1 << 13;
const ALTERNATIVE: u32 = 1 << 14;
const ARTICLE: u32 = 1 << 15;
const ORNAMENT: u32 = 1 << 16;
const PREPOSITION: u32 = 1 << 24;
const LINK: u32 = 1 << 25;
pub(crate) const FREQUENT: u32 = 1 << 17;
/// In the order of `Language::ALL`, and then any other.
pub(crate) const LANGUAGES: [u32; 5] = [1 << 18, 1 << 19, 1 << 20, 1 << 21, 1 << 22];

/// The plain spelling of an accented word of the packs.
pub(crate) const TWIN: u32 = 1 << 23;

/// As the files in `packs/languages` call them. The English one says what each means.
#[allow(dead_code, reason = "only the build script teaches the roles")]
pub(crate) const ROLES: [(&str, u32); 20] = [
    ("number", NUMBER),
    ("negator", NEGATOR),
    ("short_negator", SHORT_NEGATOR),
    ("late_negator", LATE_NEGATOR),
    ("contracted_not", CONTRACTED_NOT),
    ("command", COMMAND),
    ("emphasis", EMPHASIS),
    ("doubt", DOUBT),
    ("bridge", BRIDGE),
    ("person", PERSON),
    ("own", OWN),
    ("conjunction", CONJUNCTION),
    ("turn", TURN),
    ("condition", CONDITION),
    ("alternative", ALTERNATIVE),
    ("article", ARTICLE),
    ("ornament", ORNAMENT),
    ("preposition", PREPOSITION),
    ("link", LINK),
    ("frequent", FREQUENT),
];

/// How far back a denial reaches, in words.
const NEGATION_WORDS: usize = 14;
/// So near, it needs no verb such as "promise" to carry it.
const NEAR_WORDS: usize = 3;

/// The words that spell a number.
pub(crate) fn number_words(vocabulary: &Vocabulary) -> impl Iterator<Item = u32> {
    vocabulary.roles.iter().zip(0..).filter(|(roles, _)| *roles & NUMBER != 0).map(|(_, word)| word)
}

/// The tokens read so far, with the words' roles.
#[derive(Clone, Copy)]
pub(crate) struct Sentence<'a> {
    pub tokens: &'a [Token],
    pub vocabulary: &'a Vocabulary,
}

impl Sentence<'_> {
    fn is(&self, index: usize, role: u32) -> bool {
        self.tokens.get(index).is_some_and(|token| self.vocabulary.has_role(token, role))
    }

    pub fn is_mark(&self, index: usize, marks: &[u8]) -> bool {
        self.tokens.get(index).is_some_and(|token| token.word < FIRST_WORD && marks.contains(&(token.word as u8)))
    }

    /// Whether this token is the "t" of "can't".
    pub fn is_contracted_not(&self, index: usize) -> bool {
        self.is(index, CONTRACTED_NOT)
            && index > 0
            && self.is_mark(index - 1, b"'")
            && !self.tokens[index].has(flag::SPACE)
    }

    pub fn is_negator(&self, index: usize) -> bool {
        self.is(index, NEGATOR | SHORT_NEGATOR) || self.is_contracted_not(index)
    }

    /// As in "no scam" and "not a scam".
    pub fn follows_negator(&self, index: usize) -> bool {
        let has_article = index >= 2 && self.is(index - 1, ARTICLE);
        index > 0 && self.is_negator(index - 1 - usize::from(has_article))
    }

    /// A sign such as ™, which belongs to the word before it.
    pub fn is_ornament(&self, index: usize) -> bool {
        self.is(index, ORNAMENT)
    }

    pub fn starts_clause(&self, index: usize) -> bool {
        index == 0
            || self.tokens[index].has(flag::NEW_CLAUSE)
            || self.is_mark(index - 1, b"\n;:-()|")
            || self.is_mark(index - 1, b",") && !self.is(index, LINK)
            || self.is(index - 1, CONJUNCTION)
            || self.tokens[index - 1].kind == Kind::Mark
                && !(1..FIRST_WORD).contains(&self.tokens[index - 1].word)
                && !self.is_ornament(index - 1)
                && self.tokens[index].has(flag::CAPITAL)
    }

    /// Where the statement that holds token `at` begins, looking back no further than `from`.
    pub fn statement_start(&self, from: usize, at: usize) -> usize {
        let turns = |&index: &usize| {
            self.is_mark(index, b";") || self.is(index, TURN) && self.is_mark(index.saturating_sub(1), b",-")
        };
        (from..at).rev().find(turns).unwrap_or(from)
    }

    /// Whether what ends before token `from` takes what begins at `to` as its object or its subject.
    pub fn reaches(&self, from: usize, to: usize) -> bool {
        // "promises of high returns and no risk"
        let is_next_item = |index: usize| index == to && self.is(to - 1, CONJUNCTION) && !self.is(to - 1, TURN);
        (from + 1..=to).all(|index| !self.starts_clause(index) || is_next_item(index))
            && (from..to).all(|index| !self.is(index, OWN | DOUBT))
    }

    /// The negator by which the clause denies the tokens `start..end`. Strictly, a far one must be the subject, as in
    /// "No fund that I know of", or be carried by a verb, as in "I cannot promise that".
    pub fn denial(&self, start: usize, end: usize, is_strict: bool) -> Option<usize> {
        // "does not treat, cure or prevent": the denial carries over the commas of a list of short items.
        let mut in_list = (start..end).any(|index| self.is(index, ALTERNATIVE));
        let (mut words, mut item_words, mut between, mut denial) = (0, 0, 0, None);
        for index in (start.saturating_sub(3 * NEGATION_WORDS)..start).rev() {
            let is_list_comma = in_list && denial.is_none() && item_words <= 3 && self.is_mark(index, b",");
            if self.starts_clause(index + 1) && !is_list_comma {
                break;
            }
            if self.tokens[index].kind == Kind::Mark {
                (item_words, between) = (0, between | if is_list_comma { BRIDGE } else { 0 });
                continue;
            }
            // "If the pain does not ease take ...", "Why not ...": the negator belongs to something else.
            if denial.is_some() && self.is(index, CONDITION) {
                return None;
            }
            in_list |= self.is(index, ALTERNATIVE);
            if words <= NEGATION_WORDS && self.is_negator(index) && self.governs(index, words, between, is_strict) {
                denial = Some(index);
            }
            between |= self.vocabulary.roles_of(&self.tokens[index]);
            (words, item_words) = (words + 1, item_words + 1);
        }
        denial
    }

    /// `between` are the roles of the `words` that part the negator from what it may deny.
    fn governs(&self, negator: usize, words: usize, between: u32, is_strict: bool) -> bool {
        let is_first = self.starts_clause(negator) || negator > 0 && self.is_mark(negator - 1, b"\"");
        let opens_clause = |index: &usize| self.starts_clause(*index);
        let first = (negator.saturating_sub(2)..=negator).rev().find(opens_clause);
        let is_command = first.is_some_and(|first| self.is(first, COMMAND));
        let is_subject = is_first || self.is(negator, SHORT_NEGATOR) && self.follows_is(negator);
        let before = |back: usize, role| !is_first && negator >= back && self.is(negator - back, role);
        let is_in_word = self.tokens[negator + 1].flags & (flag::HYPHEN | flag::SPACE) == flag::HYPHEN;
        match () {
            // "not only", "don't miss", "ne manquez pas", "no scam", "like it or not".
            () if self.is(negator + 1, EMPHASIS) || between & DOUBT != 0 => false,
            () if before(1, DOUBT | ALTERNATIVE) || before(1, PERSON) && before(2, DOUBT) => false,
            // "a no-load fund", "a herb with no side effects", "un thé sans sucre".
            () if is_in_word || self.is(negator, PREPOSITION) || before(1, PREPOSITION) => {
                words == 0 || self.is(negator + 1, BRIDGE | ARTICLE) && words <= NEAR_WORDS
            }
            () if between & (BRIDGE | ALTERNATIVE) != 0 => true,
            () if between & OWN != 0 => false,
            () if is_command => words <= 1,
            () if words <= NEAR_WORDS => true,
            () if is_strict => is_subject && between & PERSON == 0,
            () => !self.is(negator, SHORT_NEGATOR) || is_subject || words == NEAR_WORDS + 1,
        }
    }

    /// Whether the speaker names itself among these tokens.
    pub fn has_speaker(&self, mut tokens: std::ops::Range<usize>) -> bool {
        tokens.any(|index| self.is(index, OWN))
    }

    /// Whether this token denies what stands before it in its clause, as German's "nicht" does.
    pub fn is_late_negator(&self, index: usize) -> bool {
        self.is(index, LATE_NEGATOR) && !self.is(index + 1, EMPHASIS | DOUBT) && !self.is(index - 1, DOUBT)
    }

    /// "There is no ...", "I make no ...": a short negator early in its clause denies all of it.
    fn follows_is(&self, index: usize) -> bool {
        let sentence = (index.saturating_sub(4)..index).rev().take_while(|&earlier| !self.is_mark(earlier, b"\n"));
        sentence.skip(1).any(|earlier| self.starts_clause(earlier))
    }
}
