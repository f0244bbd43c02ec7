//! Plans the candidate pass: which words and pairs of words a sentence must contain before it is worth reading.
//!
//! Each requirement gets a bit. A word carries the bits of the requirements that it meets, and a clause lists the
//! bits that one rule phrase needs together. Sharing a bit only lets more through, so the pass stays sound.

use std::rc::Rc;

use super::compile::Shape;
use super::rules::Role;
use crate::text::Map;

pub(super) type Bits = u128;

/// Met by a forbidden phrase that needs nothing else.
const ENOUGH: Bits = 1;
/// Past this, a second requirement costs more to look for than it saves.
const TOO_COMMON: u32 = 9_000;

/// The hash of a word, or of two words in a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Feature(u64);

impl Feature {
    #[inline(always)]
    pub fn word(key: u64) -> Self {
        Self(key.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    #[inline(always)]
    pub fn pair(first: u64, second: u64) -> Self {
        Self::word(first).followed_by(Self::word(second))
    }

    #[inline(always)]
    pub fn followed_by(self, next: Self) -> Self {
        Self(self.0.rotate_left(23) ^ next.0)
    }
}

/// Features of which a match has at least one.
#[derive(Clone)]
pub(super) struct Need {
    features: Rc<[(Feature, u32)]>,
    /// A guess at how often one of them turns up in ordinary text.
    pub cost: u32,
}

impl Need {
    pub fn new(mut features: Vec<(Feature, u32)>) -> Self {
        features.sort_unstable();
        features.dedup_by_key(|feature| feature.0);
        Self {
            cost: features.iter().fold(0, |cost, feature| cost.saturating_add(feature.1)),
            features: features.into(),
        }
    }

    pub fn union(needs: &[&Need]) -> Self {
        Self::new(needs.iter().flat_map(|need| need.features.iter().copied()).collect())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Clause {
    pub bits: Bits,
    /// The rarest of the bits.
    pub anchor: Bits,
    pub role: Role,
    pub needs_topic: bool,
}

#[derive(Default)]
pub(super) struct Planner {
    bits: Map<Rc<[(Feature, u32)]>, Bits>,
    features: Map<Feature, Bits>,
    clauses: Vec<Clause>,
    seen: crate::text::Set<Clause>,
    /// Some phrase has no word to look for.
    is_blind: bool,
}

impl Planner {
    pub fn add(&mut self, role: Role, shape: &Shape, near: Option<&Shape>, topics: &[u32]) {
        let mut needs: Vec<&Need> = shape.needs.iter().collect();
        // A phrase that crosses sentences may meet `near` in its last one.
        needs.extend(near.filter(|_| !shape.crosses_sentences).into_iter().flat_map(|near| &near.needs));
        needs.sort_by_key(|need| need.cost);
        needs.truncate(3.min(1.max(needs.partition_point(|need| need.cost < TOO_COMMON))));
        self.is_blind |= needs.is_empty() || shape.crosses_sentences && !topics.is_empty();
        let (role, needs_topic) =
            (if matches!(role, Role::Forbid(_)) { Role::Forbid(0) } else { role }, !topics.is_empty());
        let is_enough = needs.len() == 1 && role == Role::Forbid(0) && !needs_topic;
        let bits: Vec<Bits> = needs.iter().map(|need| self.assign(need, is_enough)).collect();
        let clause = Clause {
            bits: bits.iter().fold(0, |all, bit| all | bit),
            anchor: bits.first().copied().unwrap_or(0),
            role,
            needs_topic,
        };
        if self.seen.insert(clause) {
            self.clauses.push(clause);
        }
    }

    fn assign(&mut self, need: &Need, is_enough: bool) -> Bits {
        let fresh = 2 << (self.bits.len() % 127);
        let bit = if is_enough { ENOUGH } else { *self.bits.entry(need.features.clone()).or_insert(fresh) };
        need.features.iter().for_each(|(feature, _)| *self.features.entry(*feature).or_default() |= bit);
        bit
    }

    pub fn finish(self) -> Option<Gate> {
        let slots = (self.features.len() * 64).next_power_of_two().clamp(1 << 16, 1 << 23);
        let shift = 64 - slots.trailing_zeros();
        let mut filter = vec![0; slots / 64];
        self.features
            .keys()
            .map(|feature| feature.0 >> shift)
            .for_each(|slot| filter[slot as usize / 64] |= 1 << (slot % 64));
        (!self.is_blind).then_some(Gate { filter, shift, features: self.features, clauses: self.clauses })
    }
}

pub(super) struct Gate {
    filter: Vec<u64>,
    shift: u32,
    features: Map<Feature, Bits>,
    pub clauses: Vec<Clause>,
}

impl Gate {
    /// Wrong about one time in a hundred, and only by saying yes.
    #[inline(always)]
    pub fn may_have(&self, feature: Feature) -> bool {
        let slot = feature.0 >> self.shift;
        self.filter[slot as usize / 64] >> (slot % 64) & 1 != 0
    }

    #[inline]
    pub fn bits(&self, feature: Feature) -> Bits {
        if self.may_have(feature) { self.features.get(&feature).copied().unwrap_or(0) } else { 0 }
    }
}
