//! Decides whether an entry holds at a token: its phrase, then its exceptions, negation and topic.

use std::cell::Cell;
use std::ops::Range;

use super::attempt::Attempt;
use super::bits::Bits;
use super::pattern::{NodeId, kind_word};
use super::program::{Conditions, Entry, Role};
use super::program::{Program, TOPICS};
use crate::check::language::grammar::Sentence;
use crate::text::Starved;
use crate::text::reader::{Kind, Token, flag};

/// Tokens on each side of a match that count as its sentence.
const SENTENCE_REACH: usize = 32;
/// Bytes before a match in which a topic still counts.
pub(crate) const TOPIC_REACH: u64 = 700;

#[derive(Clone, Copy)]
pub(crate) struct Judge<'a> {
    pub program: &'a Program,
    pub tokens: &'a [Token],
    /// These are all the tokens there will be.
    pub done: bool,
}

type OrStarved<T> = Result<T, Starved>;

impl<'a> Judge<'a> {
    fn sentence(&self) -> Sentence<'a> {
        Sentence { tokens: self.tokens, vocabulary: &self.program.vocabulary }
    }

    fn attempt<T>(
        &self,
        start: usize,
        minds_negation: bool,
        find: impl FnOnce(&Attempt) -> Option<T>,
    ) -> OrStarved<Option<T>> {
        let starved = Cell::new(false);
        let found = find(&Attempt {
            patterns: &self.program.patterns,
            sentence: self.sentence(),
            start,
            minds_negation,
            starved: &starved,
        });
        if found.is_none() && starved.get() && !self.done { Err(Starved) } else { Ok(found) }
    }

    /// The entries of one index that can begin at this token.
    #[inline]
    pub fn entries(&self, lane: usize, at: usize, among: &'a Bits) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let (program, token) = (self.program, &self.tokens[at]);
        let index = &program.indexes[lane];
        let anywhere = if token.kind == Kind::End { &[][..] } else { &index.anywhere };
        let ids = index.beginning_with(token.word).iter().chain(index.beginning_with(kind_word(token))).chain(anywhere);
        ids.filter(|&&id| among.contains(id)).map(|&id| &program.entries[id as usize])
    }

    /// The index past the shortest match at `start`, if the entry's conditions hold for it.
    pub fn holds(&self, entry: &Entry, start: usize) -> OrStarved<Option<usize>> {
        let conditions = &self.program.conditions[entry.conditions as usize];
        let end = self.attempt(start, conditions.negation, |attempt| match &entry.notice[..] {
            [] => attempt.ends(entry.node).next(),
            words => {
                let rest = &self.tokens[start..];
                let agrees =
                    !rest[0].has(flag::ATTACHED) && rest.iter().zip(words).all(|(token, word)| token.word == *word);
                attempt.starved.set(agrees && rest.len() < words.len());
                Some(start + words.len()).filter(|&end| agrees && end <= self.tokens.len() && attempt.ends_word(end))
            }
        })?;
        match end {
            Some(end) if self.allows(conditions, start..end)? => Ok(Some(end)),
            _ => Ok(None),
        }
    }

    /// Each test may settle the matter without the rest of the sentence, so all are tried before waiting for it.
    pub fn allows(&self, conditions: &Conditions, found: Range<usize>) -> OrStarved<bool> {
        if conditions.negation && self.sentence().is_denied(found.start, found.end) {
            return Ok(false);
        }
        let start = self.sentence_start(found.start);
        let end = self.sentence_end(found.end);
        let in_sentence = |node, start, unless_denied| match self.any_match(
            node,
            start..end.unwrap_or(self.tokens.len()),
            start,
            unless_denied,
        ) {
            Ok(false) => end.map(|_| false),
            answer => answer,
        };
        let near = conditions.near.iter().map(|&node| in_sentence(node, start, false));
        let unless = conditions
            .unless
            .iter()
            .map(|&node| self.any_match(node, start..found.end, found.start, false).map(|hit| !hit));
        let about = conditions.about.iter().map(|&topic| self.is_about(topic, found.start, end));
        // "Scams abound, but our returns are guaranteed": an earlier statement excuses nothing.
        let statement = || self.sentence().statement_start(start, found.start);
        let not_near = conditions.not_near.iter().map(|&node| in_sentence(node, statement(), true).map(|hit| !hit));
        let mut outcome = Ok(true);
        for answer in near.chain(unless).chain(about).chain(not_near) {
            match answer {
                Ok(false) => return Ok(false),
                Ok(true) => {}
                Err(starved) => outcome = Err(starved),
            }
        }
        outcome
    }

    fn sentence_start(&self, at: usize) -> usize {
        let from = at.saturating_sub(SENTENCE_REACH);
        self.tokens[from..at].iter().rposition(|token| token.kind == Kind::End).map_or(from, |end| from + end + 1)
    }

    fn sentence_end(&self, at: usize) -> OrStarved<usize> {
        let rest = &self.tokens[at..self.tokens.len().min(at + SENTENCE_REACH)];
        match rest.iter().position(|token| token.kind == Kind::End) {
            Some(offset) => Ok(at + offset),
            None if rest.len() == SENTENCE_REACH || self.done => Ok(at + rest.len()),
            None => Err(Starved),
        }
    }

    /// Whether one of the phrases begins within `starts` and ends after the token `past`.
    fn any_match(&self, node: NodeId, starts: Range<usize>, past: usize, unless_denied: bool) -> OrStarved<bool> {
        let openers = self.program.patterns.openers(node, &self.program.vocabulary);
        let candidates = starts.filter(|&start| openers.include(&self.tokens[start]));
        let candidates = candidates.filter(|&start| !(unless_denied && self.sentence().follows_negator(start)));
        any(candidates.map(|start| self.attempt(start, false, |attempt| attempt.ends(node).find(|&end| end > past))))
    }

    fn is_about(&self, topic: u32, at: usize, sentence_end: OrStarved<usize>) -> OrStarved<bool> {
        let horizon = self.tokens[at].start.saturating_sub(TOPIC_REACH);
        let earlier = (0..at).rev().take_while(|&index| self.tokens[index].start >= horizon);
        let places = earlier.chain(at..sentence_end.unwrap_or(self.tokens.len()));
        let entries = places.flat_map(|place| self.entries(TOPICS, place, &Bits::ALL).map(move |entry| (entry, place)));
        match any(entries
            .filter(|(entry, _)| entry.role == Role::Topic(topic))
            .map(|(entry, place)| self.holds(entry, place)))
        {
            Ok(false) => sentence_end.map(|_| false),
            answer => answer,
        }
    }
}

/// One match is enough, even if another attempt is still waiting for text.
fn any(answers: impl Iterator<Item = OrStarved<Option<usize>>>) -> OrStarved<bool> {
    let mut outcome = Ok(false);
    for answer in answers {
        match answer {
            Ok(Some(_)) => return Ok(true),
            Ok(None) => {}
            Err(starved) => outcome = Err(starved),
        }
    }
    outcome
}
