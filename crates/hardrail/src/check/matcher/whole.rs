//! Reads a whole text into tokens at once, for the questions that are no check.

use std::ops::Range;

use super::bits::Bits;
use super::excuses::Excuse;
use super::judge::Judge;
use super::program::{BLOCKING, Program, REPORTING, Role};
use crate::check::language::tongues::{Language, SAMPLE, Tally};
use crate::check::language::vocabulary::{UNKNOWN, Vocabulary};
use crate::text::Window;
use crate::text::reader::{Reader, Sink, Token};

/// Words that make a phrase or a claim of a rule, by their places in the text.
pub(crate) struct Sighting {
    pub rule: u32,
    pub claim: Option<u8>,
    pub calls_for_notice: bool,
    pub concepts: Vec<Range<u64>>,
    pub excuse: Option<(Excuse, Range<u64>)>,
}

/// Hands each token to a function, until that returns false.
struct Each<'a, F>(&'a Vocabulary, F, bool);

impl<F: FnMut(Token) -> bool> Sink for Each<'_, F> {
    fn token(&mut self, token: Token, exact: &str, skeleton: &str) {
        self.2 = self.2 && self.1(self.0.identify(token, exact, skeleton));
    }

    fn knows(&self, word: &str) -> bool {
        self.0.find_exact(word) != UNKNOWN
    }

    fn is_full(&self, _: u64) -> bool {
        !self.2
    }
}

impl Program {
    fn read(&self, text: &str, take: &mut dyn FnMut(Token) -> bool) {
        Reader::default().read(Window::whole(text), &mut Each(&self.vocabulary, take, true));
    }

    pub(super) fn tokens(&self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.read(text, &mut |token| {
            tokens.push(token);
            true
        });
        tokens
    }

    /// How many words of a draft are counted. Any of them may show that it is in a language which is not allowed.
    pub(super) fn sample(&self) -> u32 {
        if self.language_rule.is_some() { u32::MAX } else { SAMPLE }
    }

    pub(crate) fn tally(&self, text: &str) -> Tally {
        let mut tally = Tally::default();
        self.read(text, &mut |token| {
            tally.take(&self.vocabulary, &token);
            tally.words < self.sample()
        });
        tally
    }

    pub fn language_of(&self, text: &str) -> Language {
        self.tally(text).likeliest(&self.languages)
    }

    /// Every phrase and claim in the text, excused or not.
    pub fn sightings(&self, text: &str) -> Vec<Sighting> {
        let tokens = &self.tokens(text);
        let (judge, mut sightings) = (Judge { program: self, tokens, done: true }, Vec::new());
        let place = |found: &Range<usize>| tokens[found.start].start..tokens[found.end - 1].end;
        for (at, lane) in (0..tokens.len()).flat_map(|at| [(at, BLOCKING), (at, REPORTING)]) {
            for entry in judge.entries(lane, at, &Bits::ALL) {
                let (Role::Forbid(rule) | Role::Trigger(rule)) = entry.role else { continue };
                sightings.extend(judge.case(entry, at).ok().flatten().map(|case| Sighting {
                    rule,
                    claim: self.conditions[entry.conditions as usize].claim,
                    calls_for_notice: entry.role == Role::Trigger(rule),
                    concepts: case.concepts.iter().filter(|concept| !concept.is_empty()).map(place).collect(),
                    excuse: case.excuse.map(|(excuse, words)| (excuse, place(&words))),
                }));
            }
        }
        sightings
    }
}
