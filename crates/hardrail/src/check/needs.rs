//! What a text must contain for a phrase to match in it: words, pairs of neighbouring words, and a few symbols.

use std::rc::Rc;

use super::compile::END;
use super::vocabulary::{NUMBER_COMMONNESS, Vocabulary};
use crate::text::sort_by;

/// Words that one end of a phrase may have, and pairs that a junction may have, before they are not worth listing.
const MAX_EDGE: usize = 80;
const MAX_PAIRS: usize = 700;

/// The hash of a word, of a word with the word or number before it, or of a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Feature(pub u64);

impl Feature {
    pub const NONE: Self = Self::word(0);
    pub const DIGIT: Self = Self::word(1);
    pub const PERCENT: Self = Self::word(2);
    pub const CURRENCY: Self = Self::word(3);

    #[inline(always)]
    pub const fn word(key: u64) -> Self {
        // A short word fills the high bytes, which a product alone would not spread.
        Self((key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    #[inline(always)]
    pub fn followed_by(self, next: Self) -> Self {
        Self(self.0.rotate_left(23) ^ next.0)
    }

    pub fn of_mark(mark: &str) -> Option<Self> {
        match mark {
            "%" => Some(Self::PERCENT),
            "$" | "€" | "£" | "¥" => Some(Self::CURRENCY),
            _ => None,
        }
    }
}

/// A word, and a guess at how often it turns up.
type Word = (Feature, u32);

fn word_cost(commonness: u32) -> u32 {
    100 * commonness
}

fn pair_cost(first: u32, second: u32) -> u32 {
    1 + first.saturating_mul(second) / 50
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
        sort_by(&mut features, |feature| feature.0.0);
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

/// The words that a match can have at one of its ends, marks aside. Only a tail may have a number, since no pair ends in one.
#[derive(Clone, Default)]
struct Edge {
    /// `None` if it can be any word.
    words: Option<Rc<[Word]>>,
    may_be_wordless: bool,
}

impl Edge {
    fn new(mut words: Vec<Word>, may_be_wordless: bool) -> Self {
        sort_by(&mut words, |word| word.0.0);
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
    pub fn wordless() -> Self {
        let edge = Edge::new(Vec::new(), true);
        Self { head: edge.clone(), tail: edge, ..Self::default() }
    }

    pub fn number(vocabulary: &Vocabulary, spelt: &[u32]) -> Self {
        let words = spelt.iter().map(|&word| (vocabulary.feature(word), vocabulary.commonness[word as usize].into()));
        let words: Vec<Word> = words.chain([(Feature::DIGIT, NUMBER_COMMONNESS.into())]).collect();
        let need = Need::listed(words.iter().map(|word| (word.0, word_cost(word.1))).collect());
        Self { needs: vec![need], tail: Edge::new(words, false), ..Self::default() }
    }

    pub fn literals(vocabulary: &Vocabulary, phrases: &[Vec<u32>]) -> Self {
        let (mut rarest, mut heads, mut tails) = (Vec::new(), Vec::new(), Vec::new());
        for phrase in phrases {
            let (mut best, mut previous) = (None::<(Feature, u32)>, None::<Word>);
            let mut offer = |feature, cost| best = best.filter(|best| best.1 <= cost).or(Some((feature, cost)));
            for &word in phrase.iter().take_while(|&&word| word != END) {
                let (feature, commonness) = (vocabulary.feature(word), u32::from(vocabulary.commonness[word as usize]));
                if feature != Feature::NONE {
                    offer(feature, word_cost(commonness));
                }
                if vocabulary.is_letters(word) || feature == Feature::DIGIT {
                    match previous.replace((feature, commonness)) {
                        Some(_) if feature == Feature::DIGIT => {}
                        Some(first) => offer(first.0.followed_by(feature), pair_cost(first.1, commonness)),
                        None => heads.push((feature, commonness)),
                    }
                }
            }
            rarest.extend(best);
            tails.extend(previous);
        }
        let crosses_sentences = phrases.iter().any(|words| words.contains(&END));
        let may_be_wordless = heads.len() < phrases.len();
        let edge = |words| if crosses_sentences { Edge::default() } else { Edge::new(words, may_be_wordless) };
        Self {
            needs: if rarest.len() == phrases.len() { vec![Need::listed(rarest)] } else { Vec::new() },
            alternatives: Rc::default(),
            head: if heads.iter().any(|head| head.0 == Feature::DIGIT) { Edge::default() } else { edge(heads) },
            tail: edge(tails),
            crosses_sentences,
        }
    }

    pub fn sequence(parts: &[&Outline]) -> Self {
        if let [only] = parts {
            return (*only).clone();
        }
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

    pub fn choice(choices: &[&Outline]) -> Self {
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
