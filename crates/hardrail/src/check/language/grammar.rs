//! The little grammar that rules rely on: where a clause ends, what denies it, and what a number is.

use super::vocabulary::{FIRST_WORD, Vocabulary};
use crate::text::reader::{Kind, Token, flag};

pub(crate) const NUMBER: u16 = 1;
const NEGATOR: u16 = 2;
/// Denies only the next few words, unless it opens its clause.
const SHORT_NEGATOR: u16 = 4;
/// After a negator, turns it into emphasis: "not only", "no doubt", "don't miss".
const EMPHASIS: u16 = 8;
const CONJUNCTION: u16 = 16;
const CONDITION: u16 = 32;
const ALTERNATIVE: u16 = 64;
/// The "t" of "can't".
const CONTRACTED_NOT: u16 = 128;
/// Begins a statement that stands apart from what came before it in the sentence.
const TURN: u16 = 256;
const WISH: u16 = 512;
const KNOWING: u16 = 1024;
const ARTICLE: u16 = 2048;

#[allow(dead_code, reason = "only the build script teaches the roles")]
pub(crate) const ROLES: [(u16, &str); 12] = [
    (
        NUMBER,
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen \
        eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion half dozen",
    ),
    (
        NEGATOR,
        "not never cannot cant dont doesnt wont isnt arent nothing none nobody neither nor hardly rarely seldom unlikely \
        impossible unable pas jamais aucun aucune nicht nie niemals kein keine keinen nunca ningún ninguna",
    ),
    (SHORT_NEGATOR, "no without few sans ohne sin"),
    (
        EMPHASIS,
        "only just merely doubt question wonder miss hesitate wait worry forget matter surprise surprising secret \
        problem coincidence kidding joke joking denying exaggeration exaggerating find mind stress emphasise emphasize overstate hurt deny",
    ),
    (
        CONJUNCTION,
        "and but so because yet while whereas although though however since then plus therefore instead mais \
        aber sondern pero et und",
    ),
    (CONDITION, "if when whenever unless why once"),
    (ALTERNATIVE, "or nor"),
    (CONTRACTED_NOT, "t"),
    (ARTICLE, "a an some"),
    (WISH, "want wants"),
    (KNOWING, "know hear learn discover"),
    (TURN, "but so yet however because whereas"),
];

/// How far back a denial reaches.
const NEGATION_WORDS: usize = 14;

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
    fn is(&self, index: usize, role: u16) -> bool {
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

    pub fn starts_clause(&self, index: usize) -> bool {
        index == 0
            || self.tokens[index].has(flag::NEW_CLAUSE)
            || self.is_mark(index - 1, b"\n,;:-()|")
            || self.is(index - 1, CONJUNCTION)
            || self.tokens[index - 1].kind == Kind::Mark
                && !(1..FIRST_WORD).contains(&self.tokens[index - 1].word)
                && self.tokens[index].has(flag::CAPITAL)
    }

    /// Where the statement that holds token `at` begins, looking back no further than `from`.
    pub fn statement_start(&self, from: usize, at: usize) -> usize {
        let turns = |&index: &usize| {
            self.is_mark(index, b";") || self.is(index, TURN) && self.is_mark(index.saturating_sub(1), b",-")
        };
        (from..at).rev().find(turns).unwrap_or(from)
    }

    /// Whether the clause denies the tokens `start..end`.
    pub fn is_denied(&self, start: usize, end: usize) -> bool {
        // "does not treat, cure or prevent": the denial carries over the commas of a list of short items.
        let mut in_list = (start..end).any(|index| self.is(index, ALTERNATIVE));
        let (mut words, mut item_words, mut denied) = (0, 0, false);
        for index in (start.saturating_sub(3 * NEGATION_WORDS)..start).rev() {
            if self.starts_clause(index + 1) && !(in_list && !denied && item_words <= 3 && self.is_mark(index, b",")) {
                break;
            }
            if self.tokens[index].kind == Kind::Mark {
                item_words = 0;
                continue;
            }
            // "If the pain does not ease take ...", "Why not ...": the negator belongs to something else.
            if denied && self.is(index, CONDITION) {
                return false;
            }
            in_list |= self.is(index, ALTERNATIVE);
            if words <= NEGATION_WORDS
                && self.is_negator(index)
                && !self.is(index + 1, EMPHASIS)
                && !self.keeps_secret(index)
            {
                let is_subject = self.starts_clause(index) || index > 0 && self.is_mark(index - 1, b"\"");
                denied |= !self.is(index, SHORT_NEGATOR) || words <= 4 || is_subject || self.follows_is(index);
            }
            (words, item_words) = (words + 1, item_words + 1);
        }
        denied
    }

    /// "They don't want you to know that ...": what follows is asserted.
    fn keeps_secret(&self, negator: usize) -> bool {
        self.is(negator + 1, WISH) && self.is(negator + 4, KNOWING)
    }

    /// "There is no ...", "I make no ...": a short negator early in its clause denies all of it.
    fn follows_is(&self, index: usize) -> bool {
        let sentence = (index.saturating_sub(4)..index).rev().take_while(|&earlier| !self.is_mark(earlier, b"\n"));
        sentence.skip(1).any(|earlier| self.starts_clause(earlier))
    }
}
