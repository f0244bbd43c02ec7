//! Decides whether an entry holds at a token: its phrase, the other concepts of its claim, and its topic.

use std::cell::Cell;
use std::ops::Range;

use super::attempt::Attempt;
use super::bits::Bits;
use super::excuses::Excuse;
use super::pattern::{ENDINGS, NodeId, kind_word};
use super::program::{Conditions, Entry, Role};
use super::program::{Program, TOPICS};
use crate::check::language::grammar::Sentence;
use crate::check::language::spec::Scope;
use crate::check::language::vocabulary::UNKNOWN;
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

pub(super) type OrStarved<T> = Result<T, Starved>;

pub(crate) const MAX_CONCEPTS: usize = 4;

/// The words that make a phrase or a claim, as tokens, and what excuses them.
#[derive(Clone, Default)]
pub(crate) struct Case {
    /// The first is the entry's own. Those that the claim does not need are empty.
    pub concepts: [Range<usize>; MAX_CONCEPTS],
    pub excuse: Option<(Excuse, Range<usize>)>,
}

impl Case {
    pub fn end(&self) -> usize {
        self.concepts.iter().map(|concept| concept.end).max().unwrap_or_default()
    }
}

impl<'a> Judge<'a> {
    pub(super) fn sentence(&self) -> Sentence<'a> {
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
        let by_ending = index.beginning_with(if token.endings == 0 { UNKNOWN } else { ENDINGS });
        let ids = index
            .beginning_with(token.word)
            .iter()
            .chain(index.beginning_with(kind_word(token)))
            .chain(by_ending)
            .chain(anywhere);
        ids.filter(|&&id| among.contains(id)).map(|&id| &program.entries[id as usize])
    }

    /// The index past the shortest match at `start` and the concepts after it, if the entry's conditions hold for it.
    pub fn holds(&self, entry: &Entry, start: usize) -> OrStarved<Option<usize>> {
        Ok(self.case(entry, start)?.filter(|case| case.excuse.is_none()).map(|case| case.end()))
    }

    pub fn case(&self, entry: &Entry, start: usize) -> OrStarved<Option<Case>> {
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
        end.map_or(Ok(None), |end| self.weigh(conditions, start..end))
    }

    /// `None` if a concept or the topic is missing. Each test may settle the matter without the rest of the sentence,
    /// so all are tried before waiting for it.
    pub fn weigh(&self, conditions: &Conditions, found: Range<usize>) -> OrStarved<Option<Case>> {
        let (mut case, mut is_waiting) = (Case::default(), false);
        case.concepts[0] = found.clone();
        for (index, &node) in conditions.concepts.iter().enumerate() {
            match self.concept(conditions, node, &case.concepts[..=index]) {
                Ok(Some(concept)) => case.concepts[index + 1] = concept,
                Ok(None) if !is_waiting => return Ok(None),
                _ => is_waiting = true,
            }
        }
        let end = || self.sentence_end(found.end);
        let near = conditions
            .near
            .iter()
            .map(|&node| Ok(self.in_sentence(node, self.sentence_start(found.start), end(), false)?.is_some()));
        let about = conditions.about.iter().map(|&topic| self.is_about(topic, found.start, end()));
        for answer in near.chain(about).take(if is_waiting { 0 } else { usize::MAX }) {
            match answer {
                Ok(false) => return Ok(None),
                Ok(true) => {}
                Err(Starved) => is_waiting = true,
            }
        }
        case.excuse = self.excuse(conditions, &case, !is_waiting)?;
        if is_waiting && case.excuse.is_none() { Err(Starved) } else { Ok(Some(case)) }
    }

    /// The nearest match before the first of `taken`, or else after it, that shares no word with them.
    fn concept(
        &self,
        conditions: &Conditions,
        node: NodeId,
        taken: &[Range<usize>],
    ) -> OrStarved<Option<Range<usize>>> {
        let (first, sentence) = (&taken[0], self.sentence());
        let (mut start, mut end) = (self.sentence_start(first.start), self.sentence_end(first.end));
        if conditions.scope == Scope::Clause {
            start = (start..=first.start).rev().find(|&index| sentence.starts_clause(index)).unwrap_or(start);
            end = (first.end..end.unwrap_or(self.tokens.len()))
                .find(|&index| sentence.starts_clause(index))
                .map_or(end, Ok);
        }
        let openers = self.program.patterns.openers(node, &self.program.vocabulary);
        let places = (start..first.start).rev().chain(first.end..end.unwrap_or(self.tokens.len()));
        for at in places.filter(|&at| openers.include(&self.tokens[at])) {
            let Some(found) = self.first_match(node, at, at)? else { continue };
            // "It guarantees no return."
            let is_denied = conditions.negation && at > first.end && sentence.follows_negator(at);
            let is_taken = taken.iter().any(|other| other.start < found.end && found.start < other.end);
            if !is_denied && !is_taken && self.overlap(&conditions.unless, &found)?.is_none() {
                return Ok(Some(found));
            }
        }
        end.map(|_| None)
    }

    pub(super) fn sentence_start(&self, at: usize) -> usize {
        let from = at.saturating_sub(SENTENCE_REACH);
        self.tokens[from..at].iter().rposition(|token| token.kind == Kind::End).map_or(from, |end| from + end + 1)
    }

    pub(super) fn sentence_end(&self, at: usize) -> OrStarved<usize> {
        let rest = &self.tokens[at..self.tokens.len().min(at + SENTENCE_REACH)];
        match rest.iter().position(|token| token.kind == Kind::End) {
            Some(offset) => Ok(at + offset),
            None if rest.len() == SENTENCE_REACH || self.done => Ok(at + rest.len()),
            None => Err(Starved),
        }
    }

    /// The shortest match at `start` that ends after the token `past`.
    fn first_match(&self, node: NodeId, start: usize, past: usize) -> OrStarved<Option<Range<usize>>> {
        self.attempt(start, false, |attempt| attempt.ends(node).find(|&end| end > past).map(|end| start..end))
    }

    /// Any match that begins at one of `starts`, and whose end passes the test.
    pub(super) fn any_match(
        &self,
        node: NodeId,
        starts: impl Iterator<Item = usize>,
        minds_negation: bool,
        test: impl Fn(usize, usize) -> bool,
    ) -> OrStarved<Option<Range<usize>>> {
        let openers = self.program.patterns.openers(node, &self.program.vocabulary);
        any(starts.filter(|&start| openers.include(&self.tokens[start])).map(|start| {
            self.attempt(start, minds_negation, |attempt| {
                attempt.ends(node).find(|&end| test(start, end)).map(|end| start..end)
            })
        }))
    }

    /// Any match from `start` to the end of the sentence.
    pub(super) fn in_sentence(
        &self,
        node: NodeId,
        start: usize,
        end: OrStarved<usize>,
        unless_denied: bool,
    ) -> OrStarved<Option<Range<usize>>> {
        let starts = (start..end.unwrap_or(self.tokens.len()))
            .filter(|&at| !(unless_denied && self.sentence().follows_negator(at)));
        self.any_match(node, starts, false, |_, _| true)?.map_or(end.map(|_| None), |found| Ok(Some(found)))
    }

    /// Any match of these that shares a word with `found`.
    pub(super) fn overlap(&self, nodes: &[NodeId], found: &Range<usize>) -> OrStarved<Option<Range<usize>>> {
        let starts = || self.sentence_start(found.start)..found.end;
        any(nodes.iter().map(|&node| self.any_match(node, starts(), false, |_, end| end > found.start)))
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
            Ok(None) => sentence_end.map(|_| false),
            answer => answer.map(|_| true),
        }
    }
}

/// One match is enough, even if another attempt is still waiting for text.
pub(super) fn any<T>(answers: impl Iterator<Item = OrStarved<Option<T>>>) -> OrStarved<Option<T>> {
    let mut outcome = Ok(None);
    for answer in answers {
        match answer {
            Ok(None) => {}
            Ok(found) => return Ok(found),
            Err(starved) => outcome = Err(starved),
        }
    }
    outcome
}
