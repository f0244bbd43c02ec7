//! What a text must contain for a phrase to match in it: words, pairs of neighbouring words, and a few symbols.

use std::rc::Rc;

use super::feature::Feature;
use super::grammar;
use super::pattern::{END, Node, NodeId, Patterns};
use super::vocabulary::{FIRST_WORD, Vocabulary};
use crate::text::fold::{self, Class};
use crate::text::reader::Kind;
use crate::text::sort_by;

/// The commonest words of English replies, commonest first. They steer the candidate pass, and change no verdict.
const COMMON_WORDS: &str = include_str!("common_words.txt");
const DIGIT: Word = (Feature::DIGIT, 15_000);
const SIGN_COMMONNESS: u32 = 800;

/// Words that one end of a phrase may have, and pairs that a junction may have, before they are not worth listing.
const MAX_EDGE: usize = 80;
const MAX_PAIRS: usize = 700;

/// A word, and a guess at how often it turns up in half a million words.
type Word = (Feature, u32);

fn word_cost(commonness: u32) -> u32 {
    10 * commonness
}

fn pair_cost(first: u32, second: u32) -> u32 {
    1 + first.saturating_mul(second) / 5000
}

/// Features of which a match has at least one. They are listed only if the gate picks this need.
pub(super) struct Need {
    /// A guess at how often one of them turns up in five million words.
    pub cost: u32,
    members: Members,
}

enum Members {
    Listed(Vec<Feature>),
    Pairs(Rc<[Word]>, Rc<[Word]>),
    Union(Vec<Rc<Need>>),
}

impl Need {
    fn listed(mut features: Vec<(Feature, u32)>) -> Rc<Self> {
        sort_by(&mut features, |feature| feature.0.0.into());
        features.dedup_by_key(|feature| feature.0);
        let cost = features.iter().fold(0, |cost, feature| feature.1.saturating_add(cost));
        Rc::new(Self { cost, members: Members::Listed(features.into_iter().map(|feature| feature.0).collect()) })
    }

    fn union(needs: Vec<Rc<Need>>) -> Rc<Self> {
        let cost = needs.iter().fold(0, |cost, need| need.cost.saturating_add(cost));
        Rc::new(Self { cost, members: Members::Union(needs) })
    }

    /// The pairs across the junction of two parts of a phrase, which are far rarer than the words of either.
    fn junction(before: &Edge, after: &Edge) -> Option<Rc<Self>> {
        let (before, after) = (before.certain()?, after.certain()?);
        let total = |words: &[Word]| words.iter().map(|word| word.1).sum();
        (before.len() * after.len() <= MAX_PAIRS).then(|| {
            let cost = pair_cost(total(before), total(after));
            Rc::new(Self { cost, members: Members::Pairs(before.clone(), after.clone()) })
        })
    }

    pub fn for_each(&self, visit: &mut dyn FnMut(Feature)) {
        match &self.members {
            Members::Listed(features) => features.iter().copied().for_each(visit),
            Members::Pairs(before, after) => {
                before.iter().for_each(|first| after.iter().for_each(|second| visit(first.0.followed_by(second.0))))
            }
            Members::Union(needs) => needs.iter().for_each(|need| need.for_each(visit)),
        }
    }
}

/// The words that a match can have at one of its ends, marks aside.
#[derive(Clone, Default)]
struct Edge {
    /// `None` if it can be any word.
    words: Option<Rc<[Word]>>,
    may_be_wordless: bool,
}

impl Edge {
    fn new(mut words: Vec<Word>, may_be_wordless: bool) -> Self {
        sort_by(&mut words, |word| word.0.0.into());
        words.dedup();
        Self { words: (words.len() <= MAX_EDGE).then(|| words.into()), may_be_wordless }
    }

    fn certain(&self) -> Option<&Rc<[Word]>> {
        self.words.as_ref().filter(|_| !self.may_be_wordless)
    }

    fn union(edges: &[&Edge], may_be_wordless: bool) -> Self {
        if let [only] = edges {
            return Self { words: only.words.clone(), may_be_wordless };
        }
        let words: Option<Vec<&[Word]>> = edges.iter().map(|edge| edge.words.as_deref()).collect();
        words.map_or_else(Self::default, |words| Self::new(words.concat(), may_be_wordless))
    }

    /// The edge of parts in a row, given from that edge inwards.
    fn of_row(row: &mut dyn Iterator<Item = &Edge>) -> Self {
        let mut edges = Vec::new();
        for edge in row {
            edges.push(edge);
            if !edge.may_be_wordless {
                return Self::union(&edges, false);
            }
        }
        Self::union(&edges, true)
    }
}

/// What is known of every match of a phrase. The default knows nothing.
#[derive(Clone, Default)]
pub(super) struct Outline {
    /// A match meets all of these.
    pub needs: Vec<Rc<Need>>,
    /// Of a choice: the needs of each alternative.
    alternatives: Rc<[Vec<Rc<Need>>]>,
    head: Edge,
    tail: Edge,
    /// It can run into a second sentence. Its needs are then those of the first.
    pub crosses_sentences: bool,
}

impl Outline {
    fn wordless() -> Self {
        let edge = Edge::new(Vec::new(), true);
        Self { head: edge.clone(), tail: edge, ..Self::default() }
    }

    fn one_of(words: Vec<Word>) -> Self {
        let need = Need::listed(words.iter().map(|word| (word.0, word_cost(word.1))).collect());
        let edge = Edge::new(words, false);
        Self { needs: vec![need], head: edge.clone(), tail: edge, ..Self::default() }
    }

    fn sequence(parts: &[&Outline]) -> Self {
        let crossing = parts.iter().position(|part| part.crosses_sentences);
        let first_sentence = &parts[..crossing.map_or(parts.len(), |crossing| crossing + 1)];
        let head = |parts: &[&Outline]| Edge::of_row(&mut parts.iter().map(|part| &part.head));
        let tail = |parts: &[&Outline]| Edge::of_row(&mut parts.iter().rev().map(|part| &part.tail));
        let mut needs: Vec<Rc<Need>> = first_sentence.iter().flat_map(|part| part.needs.iter().cloned()).collect();
        for (before, after) in (1..first_sentence.len()).map(|index| first_sentence.split_at(index)) {
            needs.extend(Need::junction(&tail(before), &head(after)));
        }
        let (head, tail) = if crossing.is_some() { Default::default() } else { (head(parts), tail(parts)) };
        Self { needs, alternatives: Rc::default(), head, tail, crosses_sentences: crossing.is_some() }
    }

    fn choice(choices: &[&Outline]) -> Self {
        let rarest = choices.iter().map(|choice| choice.needs.iter().min_by_key(|need| need.cost).cloned());
        let edge = |pick: fn(&Outline) -> &Edge| {
            let edges: Vec<&Edge> = choices.iter().map(|choice| pick(choice)).collect();
            Edge::union(&edges, edges.iter().any(|edge| edge.may_be_wordless))
        };
        Self {
            needs: rarest.collect::<Option<Vec<_>>>().map(Need::union).into_iter().collect(),
            alternatives: choices.iter().flat_map(|choice| choice.ways().iter().cloned()).collect(),
            head: edge(|choice| &choice.head),
            tail: edge(|choice| &choice.tail),
            crosses_sentences: choices.iter().any(|choice| choice.crosses_sentences),
        }
    }

    /// A match meets all the needs of one of these.
    pub fn ways(&self) -> &[Vec<Rc<Need>>] {
        if self.alternatives.is_empty() { std::slice::from_ref(&self.needs) } else { &self.alternatives }
    }
}

/// Works out the outline of each node once.
pub(super) struct Outliner<'a> {
    patterns: &'a Patterns,
    vocabulary: &'a Vocabulary,
    /// By their numbers.
    words: Vec<Word>,
    known: Vec<Option<Rc<Outline>>>,
    /// Shared by every number, and so are its needs.
    number: Option<Rc<Outline>>,
}

impl<'a> Outliner<'a> {
    pub fn new(patterns: &'a Patterns, vocabulary: &'a Vocabulary) -> Self {
        let word = |spelling: &str| match spelling.chars().next().map(fold::classify) {
            Some(Class::Digit) => DIGIT,
            Some(Class::Letter | Class::Glyph) => {
                (Feature::of(Kind::Word, spelling), [60, 60, 20, 8, 6, 4, 2][spelling.len().min(6)])
            }
            _ => (Feature::of(Kind::Mark, spelling), SIGN_COMMONNESS),
        };
        let marks = (0..FIRST_WORD as u8).map(|mark| word(char::from(mark).encode_utf8(&mut [0])));
        let mut words: Vec<Word> = marks.chain(vocabulary.words().map(|known| word(known.0))).collect();
        for (common, rank) in COMMON_WORDS.split_ascii_whitespace().zip(2..) {
            // By Zipf's law.
            words[vocabulary.find_exact(common) as usize].1 = 60_000 / rank;
        }
        Self { patterns, vocabulary, words, known: vec![None; patterns.len()], number: None }
    }

    pub fn outline(&mut self, node: NodeId) -> Rc<Outline> {
        if let Some(known) = &self.known[node as usize] {
            return known.clone();
        }
        let outline = match self.patterns.node(node) {
            Node::Phrases(root) => self.phrases(root),
            whole @ (Node::Sequence(parts) | Node::Choice(parts)) => {
                let parts: Vec<Rc<Outline>> = self.patterns.parts(node, parts).map(|part| self.outline(part)).collect();
                let parts: Vec<&Outline> = parts.iter().map(|part| &**part).collect();
                if matches!(whole, Node::Choice(_)) { Outline::choice(&parts) } else { Outline::sequence(&parts) }
            }
            Node::Number => {
                let words = grammar::number_words(self.vocabulary).map(|word| self.words[word as usize]).chain([DIGIT]);
                return self.number.get_or_insert_with(|| Outline::one_of(words.collect()).into()).clone();
            }
            Node::ClauseStart => Outline::wordless(),
            Node::Gap(_) | Node::AnyWord | Node::Capitalised | Node::Ticker => Outline::default(),
        };
        self.known[node as usize].insert(outline.into()).clone()
    }

    fn phrases(&self, root: u32) -> Outline {
        let (mut rarest, mut heads, mut tails) = (Vec::new(), Vec::new(), Vec::new());
        let (mut may_be_wordless, mut crosses_sentences) = (false, false);
        self.patterns.tries.for_each_phrase(root, &mut Vec::new(), &mut |phrase| {
            let (mut best, mut previous) = (None::<(Feature, u32)>, None::<Word>);
            let mut offer = |feature, cost| best = best.filter(|best| best.1 <= cost).or(Some((feature, cost)));
            let words = phrase.iter().take_while(|&&word| word != END).map(|&word| self.words[word as usize]);
            for (feature, commonness) in words.filter(|word| word.0 != Feature::NONE) {
                offer(feature, word_cost(commonness));
                match previous.replace((feature, commonness)) {
                    Some(first) => offer(first.0.followed_by(feature), pair_cost(first.1, commonness)),
                    None => heads.push((feature, commonness)),
                }
            }
            may_be_wordless |= previous.is_none();
            crosses_sentences |= phrase.contains(&END);
            rarest.extend(best);
            tails.extend(previous);
        });
        let edge = |words| if crosses_sentences { Edge::default() } else { Edge::new(words, may_be_wordless) };
        Outline {
            needs: if may_be_wordless { Vec::new() } else { vec![Need::listed(rarest)] },
            alternatives: Rc::default(),
            head: edge(heads),
            tail: edge(tails),
            crosses_sentences,
        }
    }
}
