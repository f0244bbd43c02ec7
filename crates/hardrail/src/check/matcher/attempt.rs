//! Runs a pattern over tokens. It carries the set of all positions that it may have reached, so it never backtracks.

use std::cell::Cell;

use super::pattern::{MAX_TOKENS, Node, NodeId, Patterns};
use super::trie::sign;
use crate::check::language::grammar::{NUMBER, Sentence};
use crate::check::language::vocabulary::UNKNOWN;
use crate::text::reader::{Kind, Token, flag};

/// Bit `n` stands for the position `n` tokens after the start of the match.
type Positions = u128;

/// A table, because wasm has no shift of this width.
static POSITIONS: [Positions; 128] = {
    let (mut positions, mut offset) = ([0; 128], 0);
    while offset < 128 {
        (positions[offset], offset) = (1 << offset, offset + 1);
    }
    positions
};

#[inline(always)]
fn position(offset: usize) -> Positions {
    POSITIONS[offset % 128]
}

fn each(mut positions: Positions) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let offset = (positions != 0).then(|| positions.trailing_zeros() as usize);
        positions &= positions.wrapping_sub(1);
        offset
    })
}

/// One attempt to match at one token.
pub(crate) struct Attempt<'a> {
    pub patterns: &'a Patterns,
    pub sentence: Sentence<'a>,
    pub start: usize,
    /// A gap may not hold a negator: "returns are not guaranteed" is no match for "returns ... guaranteed".
    pub minds_negation: bool,
    /// Set once the attempt has wanted a token that is not read yet.
    pub starved: &'a Cell<bool>,
}

impl Attempt<'_> {
    /// The index past each match, shortest first. A match takes whole words.
    pub fn ends(&self, node: NodeId) -> impl Iterator<Item = usize> {
        let whole_start = !self.sentence.tokens[self.start].has(flag::ATTACHED);
        let reached = if whole_start { self.step(node, 1) & !1 } else { 0 };
        each(reached).map(|offset| self.start + offset).filter(|&end| self.ends_word(end))
    }

    pub fn ends_word(&self, end: usize) -> bool {
        let next = |index: usize| self.sentence.tokens.get(index).or_else(|| self.starve());
        match next(end) {
            _ if self.sentence.tokens[end - 1].kind == Kind::End => true,
            None => false,
            Some(token) if token.word == u32::from(b'\'') && !token.has(flag::SPACE) => {
                next(end + 1).is_some() && !self.sentence.is_contracted_not(end + 1)
            }
            Some(token) => !token.has(flag::ATTACHED),
        }
    }

    fn starve<T>(&self) -> Option<T> {
        self.starved.set(true);
        None
    }

    #[inline]
    fn token(&self, offset: usize) -> Option<&Token> {
        if offset >= MAX_TOKENS {
            None
        } else {
            self.sentence.tokens.get(self.start + offset).or_else(|| self.starve())
        }
    }

    fn step(&self, id: NodeId, from: Positions) -> Positions {
        let mut reached = 0;
        match self.patterns.node(id) {
            Node::Sequence(parts) => {
                reached = from;
                for part in self.patterns.parts(id, parts) {
                    let from = self.past_decorations(reached);
                    if self.patterns.facts(part).first_signs & self.signs(from) == 0 {
                        return 0;
                    }
                    reached = self.step(part, from);
                }
            }
            Node::Choice(parts) => {
                let signs = self.signs(from);
                for part in self.patterns.parts(id, parts) {
                    if self.patterns.facts(part).first_signs & signs != 0 {
                        reached |= self.step(part, from);
                    }
                }
            }
            node => each(from).for_each(|offset| reached |= self.leaf(node, offset)),
        }
        reached
    }

    /// Those of the tokens at these positions. Where one is missing, each pattern must find that out for itself.
    #[inline(always)]
    fn signs(&self, at: Positions) -> u64 {
        let mut signs = 0;
        for offset in each(at) {
            signs |= self.sentence.tokens.get(self.start + offset).map_or(u64::MAX, |token| sign(token.word));
        }
        signs
    }

    /// A quotation mark, or a symbol such as an emoji that no rule uses, unless a new clause begins after it.
    #[inline]
    fn is_decoration(&self, offset: usize) -> bool {
        let index = self.start + offset;
        let Some(mark) = self.sentence.tokens.get(index).filter(|token| token.kind == Kind::Mark) else { return false };
        let is_apostrophe = mark.word == u32::from(b'\'');
        (is_apostrophe || [UNKNOWN, u32::from(b'"')].contains(&mark.word) || self.sentence.is_ornament(index))
            && self
                .token(offset + 1)
                .is_some_and(|next| !is_apostrophe || (mark.flags | next.flags) & (flag::SPACE | flag::HYPHEN) != 0)
            && !self.sentence.starts_clause(index + 1)
    }

    /// Inside a match, the next word may stand behind decorations.
    #[inline]
    fn past_decorations(&self, from: Positions) -> Positions {
        let mut reached = from;
        for mut offset in each(from & !1) {
            while self.is_decoration(offset) {
                offset += 1;
                reached |= position(offset);
            }
        }
        reached
    }

    #[inline]
    fn leaf(&self, node: Node, offset: usize) -> Positions {
        let one =
            |test: fn(&Token) -> bool| if self.token(offset).is_some_and(test) { position(offset + 1) } else { 0 };
        match node {
            Node::Phrases(root) => self.phrases(root, offset),
            Node::Gap(words) => self.gap(words, offset),
            Node::Number => self.number(offset),
            Node::AnyWord => one(|token| matches!(token.kind, Kind::Word | Kind::Number)),
            Node::Capitalised => one(|token| token.has(flag::CAPITAL)),
            Node::Ticker => one(|token| {
                token.has(flag::CAPITAL) && !token.has(flag::HAS_LOWER) && (2..=5).contains(&(token.end - token.start))
            }),
            Node::Symbol => {
                one(|token| token.kind == Kind::Word && !token.has(flag::SPACE) && token.end - token.start <= 6)
            }
            Node::Ending(list) if self.token(offset).is_some_and(|token| token.endings & list != 0) => {
                position(offset + 1)
            }
            Node::ClauseStart if self.token(offset).is_some() && self.sentence.starts_clause(self.start + offset) => {
                position(offset)
            }
            Node::Ending(_) | Node::ClauseStart | Node::Sequence(_) | Node::Choice(_) => 0,
        }
    }

    fn phrases(&self, root: u32, mut offset: usize) -> Positions {
        let tries = &self.patterns.tries;
        let (mut branch, mut reached, start, mut is_fresh) = (tries.branch(root), 0, offset, true);
        loop {
            reached |= if branch.ends_phrase && is_fresh { position(offset) } else { 0 };
            let token = if branch.next_words != 0 { self.token(offset) } else { None };
            match token.and_then(|token| tries.follow(branch, token.word)) {
                Some(next) => (branch, offset, is_fresh) = (next, offset + 1, true),
                None if token.is_some() && offset > start && self.is_decoration(offset) => {
                    (offset, is_fresh) = (offset + 1, false)
                }
                None => return reached,
            }
        }
    }

    /// Marks are free, but a gap stops at the end of a sentence and at a semicolon.
    fn gap(&self, mut words: u8, mut offset: usize) -> Positions {
        let mut reached = position(offset);
        while let Some(token) = self.token(offset) {
            let index = self.start + offset;
            let is_word = token.kind != Kind::Mark && !token.has(flag::ATTACHED);
            if self.sentence.is_mark(index, b"\n;")
                || is_word && words == 0
                || self.minds_negation && self.sentence.is_negator(index)
            {
                break;
            }
            (words, offset) = (words - u8::from(is_word), offset + 1);
            reached |= position(offset);
        }
        reached
    }

    /// Digits or words, and ranges of them: "2,000", "twenty five", "200-400", "1/2".
    fn number(&self, start: usize) -> Positions {
        let mut reached = 0;
        for offset in start..start + 6 {
            let Some(token) = self.token(offset) else { break };
            if token.kind == Kind::Number || self.sentence.vocabulary.has_role(token, NUMBER) {
                reached |= position(offset + 1);
            } else if offset == start || !self.sentence.is_mark(self.start + offset, b"/-") {
                break;
            }
        }
        reached
    }
}
