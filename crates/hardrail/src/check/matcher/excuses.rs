//! What cancels a match. Apart from `not_near`, an exception must govern the words: deny them, report them or overlap them.

use std::ops::Range;

use super::judge::{Case, Judge, OrStarved, any};
use super::program::Conditions;
use crate::text::Starved;

/// Tokens that may stand between a claim and the words that govern it.
const REACH: usize = 10;

/// By the key of the rule that allows it.
#[derive(Clone, Copy)]
pub(crate) enum Excuse {
    Negation,
    Unless,
    NotNear,
    NotAfter,
    NotBefore,
}

type Found = OrStarved<Option<Range<usize>>>;

impl Judge<'_> {
    /// Until the case `is_complete`, only what does not depend on its later concepts is tried.
    pub(super) fn excuse(
        &self,
        conditions: &Conditions,
        case: &Case,
        is_complete: bool,
    ) -> OrStarved<Option<(Excuse, Range<usize>)>> {
        let (found, sentence) = (&case.concepts[0], self.sentence());
        let whole_word = |at: usize| at.saturating_sub(2 * usize::from(sentence.is_contracted_not(at)))..at + 1;
        let denial = || {
            sentence
                .denial(found.start, if is_complete { case.end() } else { found.end }, conditions.claim.is_some())
                .map(whole_word)
        };
        let tests: [(Excuse, bool, &dyn Fn() -> Found); 6] = [
            (Excuse::Negation, conditions.negation, &|| Ok(denial())),
            (Excuse::Unless, !conditions.unless.is_empty(), &|| self.overlap(&conditions.unless, found)),
            (Excuse::NotAfter, !conditions.not_after.is_empty(), &|| self.preceding(conditions, found.start)),
            (Excuse::NotNear, !conditions.not_near.is_empty(), &|| self.nearby(conditions, found)),
            (Excuse::Negation, conditions.negation && is_complete, &|| self.late_denial(found.end)),
            (Excuse::NotBefore, !conditions.not_before.is_empty() && is_complete, &|| {
                self.following(conditions, found.end)
            }),
        ];
        any(tests.iter().filter(|test| test.1).map(|(excuse, _, test)| Ok(test()?.map(|words| (*excuse, words)))))
    }

    fn nearby(&self, conditions: &Conditions, found: &Range<usize>) -> Found {
        // "Scams abound, but our returns are guaranteed": an earlier statement excuses nothing.
        let start = self.sentence().statement_start(self.sentence_start(found.start), found.start);
        any(conditions.not_near.iter().map(|&node| self.in_sentence(node, start, self.sentence_end(found.end), true)))
    }

    /// A phrase that takes what begins at `at` as its object, and is not itself denied.
    fn preceding(&self, conditions: &Conditions, at: usize) -> Found {
        let sentence = self.sentence();
        let governs = |start, end: usize| {
            (at.saturating_sub(REACH)..=at).contains(&end)
                && sentence.reaches(end, at)
                && !sentence.has_speaker(start + 1..end)
                && sentence.denial(start, end, true).is_none()
        };
        // Whatever ends before `at` is in sight, so an attempt that wants more text is for something else.
        let matches = |&node| self.any_match(node, self.sentence_start(at)..at, true, governs).ok().flatten();
        Ok(conditions.not_after.iter().find_map(matches))
    }

    /// A phrase whose subject ends before `from`.
    fn following(&self, conditions: &Conditions, from: usize) -> Found {
        let (rest, is_whole) = self.rest_of_clause(from);
        let governs = |start, _| self.sentence().reaches(from, start);
        let found = any(conditions.not_before.iter().map(|&node| self.any_match(node, rest.clone(), true, governs)))?;
        if found.is_none() && !is_whole { Err(Starved) } else { Ok(found) }
    }

    fn late_denial(&self, from: usize) -> Found {
        let (rest, is_whole) = self.rest_of_clause(from);
        if !is_whole {
            return Err(Starved);
        }
        Ok(rest.into_iter().find(|&at| self.sentence().is_late_negator(at)).map(|at| at..at + 1))
    }

    /// The tokens from `from` that are in reach and in its clause, and whether they and the next are all read.
    fn rest_of_clause(&self, from: usize) -> (Range<usize>, bool) {
        let sentence = self.sentence();
        let is_last = |&at: &usize| at == from + REACH || sentence.is_mark(at, b"\n") || sentence.starts_clause(at);
        let end = (from..self.tokens.len()).find(is_last);
        (from..end.unwrap_or(self.tokens.len()), end.is_some() || self.done)
    }
}
