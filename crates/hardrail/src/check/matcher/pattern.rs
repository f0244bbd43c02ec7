//! Compiled phrases, and what follows from their shape.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::trie::{Tries, sign};
use crate::check::language::grammar;
use crate::check::language::vocabulary::{UNKNOWN, Vocabulary};
use crate::text::reader::{Kind, Token, flag};

/// Tokens that one match may span.
pub(crate) const MAX_TOKENS: usize = 127;
/// The word of a sentence end.
pub(crate) const END: u32 = b'\n' as u32;
/// Among first words, these stand for any number in digits and any capitalised word. Neither is a mark's number.
const DIGITS: u32 = b'0' as u32;
const CAPITALS: u32 = b'A' as u32;
/// Likewise for any word with an ending that some list has.
pub(crate) const ENDINGS: u32 = b'E' as u32;

/// The first word that stands for all tokens of this one's kind, or `UNKNOWN`, with which nothing begins.
#[inline(always)]
pub(crate) fn kind_word(token: &Token) -> u32 {
    match token.kind {
        Kind::Number => DIGITS,
        _ if token.has(flag::CAPITAL) => CAPITALS,
        _ => UNKNOWN,
    }
}

/// A node comes after its parts.
pub(crate) type NodeId = u32;

/// Where a node's parts lie in the list of all parts.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Parts {
    #[serde(skip)]
    start: u32,
    count: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Node {
    /// Any of the phrases under this root of the tries.
    Phrases(#[serde(skip)] u32),
    Sequence(Parts),
    Choice(Parts),
    Gap(u8),
    Number,
    AnyWord,
    Capitalised,
    Ticker,
    /// A word of up to six letters that touches what is before it.
    Symbol,
    /// A word with an ending from the list that has this bit.
    Ending(u16),
    ClauseStart,
}

#[derive(Clone, Copy)]
pub(crate) struct Facts {
    /// The `sign`s of the tokens at which it can match. All of them, if it can match no token at all.
    pub first_signs: u64,
    /// Tokens in the shortest match.
    pub shortest: u32,
    /// Steps that matching may take.
    pub work: u16,
    /// It holds something other than fixed words: a gap, a number, a test of letter case.
    pub has_wildcards: bool,
}

/// A bit for each word that a match can begin with; empty if any can.
pub(crate) struct Openers(Vec<u64>);

impl Openers {
    #[inline]
    pub fn include(&self, token: &Token) -> bool {
        let has = |word: u32| self.0.get(word as usize / 64).is_some_and(|bits| bits & sign(word) != 0);
        has(token.word) || has(kind_word(token)) || token.endings != 0 && has(ENDINGS) || self.0.is_empty()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Patterns {
    pub tries: Tries,
    nodes: Vec<Node>,
    /// How far each lies before its whole, which is a small number and so stores well.
    parts: Vec<u32>,
    #[serde(skip)]
    facts: Vec<Facts>,
    #[serde(skip)]
    openers: Vec<OnceLock<Openers>>,
}

impl Patterns {
    /// Works out what is not stored.
    #[inline(never)]
    pub fn restore(&mut self) {
        let (mut next_root, mut next_part) = (0, 0);
        for mut node in std::mem::take(&mut self.nodes) {
            match &mut node {
                Node::Phrases(root) => (*root, next_root) = (next_root, self.tries.end(next_root)),
                Node::Sequence(parts) | Node::Choice(parts) => {
                    (parts.start, next_part) = (next_part, next_part + parts.count)
                }
                _ => {}
            }
            self.add(node);
        }
    }

    #[inline(never)]
    pub fn add(&mut self, node: Node) -> NodeId {
        let id = self.len() as NodeId;
        self.nodes.push(node);
        self.facts.push(self.study(id));
        self.openers.push(OnceLock::new());
        id
    }

    /// Adds a `Sequence` or a `Choice`.
    pub fn join(&mut self, whole: fn(Parts) -> Node, parts: &[NodeId]) -> NodeId {
        let start = self.parts.len() as u32;
        self.parts.extend(parts.iter().map(|part| self.nodes.len() as u32 - part));
        self.add(whole(Parts { start, count: parts.len() as u32 }))
    }

    #[inline(always)]
    pub fn parts(&self, whole: NodeId, parts: Parts) -> impl Iterator<Item = NodeId> {
        self.parts[parts.start as usize..][..parts.count as usize].iter().map(move |back| whole - back)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id as usize]
    }

    #[inline(always)]
    pub fn facts(&self, id: NodeId) -> &Facts {
        &self.facts[id as usize]
    }

    fn study(&self, id: NodeId) -> Facts {
        let node = self.node(id);
        let mut facts = Facts { first_signs: u64::MAX, shortest: 1, work: 1, has_wildcards: true };
        match node {
            Node::Phrases(root) => {
                facts.first_signs = self.tries.branch(root).next_words;
                (facts.shortest, facts.has_wildcards) = (self.tries.shortest(root) as u32, false);
            }
            Node::Sequence(parts) | Node::Choice(parts) => {
                let is_choice = matches!(node, Node::Choice(_));
                let shortest = if is_choice { u32::MAX } else { 0 };
                facts = Facts { first_signs: 0, shortest, work: 0, has_wildcards: false };
                for id in self.parts(id, parts) {
                    let part = self.facts(id);
                    if is_choice || facts.shortest == 0 && !matches!(self.node(id), Node::ClauseStart) {
                        facts.first_signs |= part.first_signs;
                    }
                    facts.shortest = if is_choice {
                        facts.shortest.min(part.shortest)
                    } else {
                        facts.shortest.saturating_add(part.shortest)
                    };
                    facts.work = facts.work.saturating_add(part.work);
                    facts.has_wildcards |= part.has_wildcards;
                }
            }
            Node::Gap(_) | Node::ClauseStart => facts.shortest = 0,
            Node::Number | Node::AnyWord | Node::Capitalised | Node::Ticker | Node::Symbol | Node::Ending(_) => {}
        }
        if facts.shortest == 0 {
            facts.first_signs = u64::MAX;
        }
        facts
    }

    /// Adds the words that a match can begin with. It gives up and returns false if that can be any word.
    pub fn first_words(&self, id: NodeId, vocabulary: &Vocabulary, words: &mut Vec<u32>) -> bool {
        match self.node(id) {
            Node::Phrases(root) => {
                words.extend(self.tries.children(self.tries.branch(root)).iter().map(|child| child.word));
            }
            Node::Sequence(parts) => {
                let optional = self.parts(id, parts).take_while(|&part| self.facts(part).shortest == 0).count();
                return self.parts(id, parts).take(optional + 1).all(|part| self.first_words(part, vocabulary, words));
            }
            Node::Choice(parts) => return self.parts(id, parts).all(|part| self.first_words(part, vocabulary, words)),
            Node::Number => words.extend(grammar::number_words(vocabulary).chain([DIGITS])),
            Node::ClauseStart => {}
            Node::Capitalised | Node::Ticker => words.push(CAPITALS),
            Node::Ending(_) => words.push(ENDINGS),
            Node::Gap(_) | Node::AnyWord | Node::Symbol => return false,
        }
        true
    }

    #[inline]
    pub fn openers(&self, id: NodeId, vocabulary: &Vocabulary) -> &Openers {
        self.openers[id as usize].get_or_init(|| {
            let (mut words, mut bits) = (Vec::new(), Vec::new());
            if self.first_words(id, vocabulary, &mut words) {
                bits.resize(words.iter().max().map_or(0, |&last| last as usize / 64 + 1), 0);
                words.iter().for_each(|&word| bits[word as usize / 64] |= sign(word));
            }
            Openers(bits)
        })
    }
}
