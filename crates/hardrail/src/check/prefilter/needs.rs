//! What a text must contain for a phrase to match in it: one of some words, or of some pairs of neighbouring words.

use std::rc::Rc;

use super::feature::Feature;

/// Words that one end of a phrase may have, and pairs that a junction may have, before they are not worth listing.
const MAX_EDGE: usize = 160;
const MAX_PAIRS: usize = 700;

/// A word, and a guess at how often it turns up in half a million words.
pub(crate) type Word = (Feature, u32);
/// A word or a pair, and a guess at how often it turns up in five million words.
pub(crate) type Clue = (Feature, u32);

pub(crate) fn alone((feature, commonness): Word) -> Clue {
    // The count of the rarest words is rounded up.
    (feature, 10 * commonness - 5)
}

pub(crate) fn paired(first: Word, second: Word) -> Clue {
    (first.0.followed_by(second.0), pair_cost(first.1, second.1))
}

/// Ten times what chance would give, since the words of a phrase go together.
fn pair_cost(first: u32, second: u32) -> u32 {
    1 + first.saturating_mul(second) / 5000
}

/// Features of which a match has at least one. They are listed only if the prefilter picks this need.
pub(crate) struct Need {
    /// As of a `Clue`.
    pub cost: u32,
    members: Members,
}

enum Members {
    Listed(Vec<Feature>),
    Pairs(Vec<Word>, Vec<Word>),
    Union(Vec<Rc<Need>>),
}

fn total(features: &[(Feature, u32)]) -> u32 {
    features.iter().fold(0, |total, feature| feature.1.saturating_add(total))
}

fn distinct(mut features: Vec<(Feature, u32)>) -> Vec<(Feature, u32)> {
    features.sort_by_key(|feature| feature.0.0);
    features.dedup_by_key(|feature| feature.0);
    features
}

impl Need {
    pub fn listed(clues: Vec<Clue>) -> Rc<Self> {
        let clues = distinct(clues);
        Rc::new(Self { cost: total(&clues), members: Members::Listed(clues.into_iter().map(|clue| clue.0).collect()) })
    }

    pub fn union(needs: Vec<Rc<Need>>) -> Rc<Self> {
        let cost = needs.iter().fold(0, |cost, need| need.cost.saturating_add(cost));
        Rc::new(Self { cost, members: Members::Union(needs) })
    }

    /// The pairs across the junction of two parts of a phrase, which are far rarer than the words of either. A part
    /// that has a still rarer clue of its own, as "climb to" has, stands for itself.
    pub fn junction(before: &Edge, after: &Edge) -> Option<Rc<Self>> {
        let (before, after, mut own) = (before.certain()?, after.certain()?, Vec::new());
        let mut to_pair = |tips: &[Tip], others: &[Word]| {
            let (others, mut words) = (total(others), Vec::new());
            for tip in tips {
                if tip.rarest.1 <= pair_cost(tip.word.1, others) { own.push(tip.rarest) } else { words.push(tip.word) }
            }
            distinct(words)
        };
        let before = to_pair(before, &distinct(after.iter().map(|tip| tip.word).collect()));
        let after = to_pair(after, &before);
        (before.len() * after.len() <= MAX_PAIRS).then(|| {
            let pairs = Self { cost: pair_cost(total(&before), total(&after)), members: Members::Pairs(before, after) };
            Self::union(vec![pairs.into(), Self::listed(own)])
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

/// The word at one end of a plain phrase, and the rarest clue in that phrase.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tip {
    pub word: Word,
    pub rarest: Clue,
}

/// The words that a match can have at one of its ends, marks aside.
#[derive(Clone, Default)]
pub(crate) struct Edge {
    /// `None` if it can be any word.
    words: Option<Rc<[Tip]>>,
    pub may_be_wordless: bool,
}

impl Edge {
    pub fn new(mut words: Vec<Tip>, may_be_wordless: bool) -> Self {
        words.sort_by_key(|tip| u64::from(tip.word.0.0) << 32 | u64::from(tip.rarest.0.0));
        words.dedup();
        Self { words: (words.len() <= MAX_EDGE).then(|| words.into()), may_be_wordless }
    }

    fn certain(&self) -> Option<&Rc<[Tip]>> {
        self.words.as_ref().filter(|_| !self.may_be_wordless)
    }

    pub fn union(edges: &[&Edge], may_be_wordless: bool) -> Self {
        if let [only] = edges {
            return Self { words: only.words.clone(), may_be_wordless };
        }
        let words: Option<Vec<&[Tip]>> = edges.iter().map(|edge| edge.words.as_deref()).collect();
        words.map_or_else(Self::default, |words| Self::new(words.concat(), may_be_wordless))
    }

    /// The edge of parts in a row, given from that edge inwards.
    pub fn of_row(row: &mut dyn Iterator<Item = &Edge>) -> Self {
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
