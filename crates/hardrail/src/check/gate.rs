//! Plans the candidate pass: what a sentence must contain before it is worth reading, and for which phrases.
//!
//! Each need gets a bit. A feature carries the bits of the needs that it meets, and a clause lists the bits that one
//! phrase needs together. Sharing a bit only lets more through, so the pass stays sound.

use std::rc::Rc;

use super::needs::{Feature, Need, Outline};
use super::rules::{Index, Role};
use crate::text::{Map, sort_by};

const WORDS: usize = 8;
const BITS: usize = 64 * WORDS;
const NEEDS_PER_CLAUSE: usize = 4;
/// Sightings of a feature that cost as much as one closer look at a sentence.
const CLOSER_LOOK: u32 = 12;

/// A set of small numbers, in which larger ones share a place.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Bits([u64; WORDS]);

impl Bits {
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    #[inline]
    pub fn insert(&mut self, member: u32) {
        self.0[member as usize % BITS / 64] |= 1 << (member % 64);
    }

    #[inline(always)]
    pub fn contains(&self, member: u32) -> bool {
        self.0[member as usize % BITS / 64] >> (member % 64) & 1 != 0
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |common, (own, other)| common | own & other) != 0
    }

    #[inline]
    pub fn for_each_shared(&self, other: &Self, mut visit: impl FnMut(u32)) {
        for index in 0..WORDS {
            let mut common = self.0[index] & other.0[index];
            while common != 0 {
                visit(64 * index as u32 + common.trailing_zeros());
                common &= common - 1;
            }
        }
    }
}

/// How a clause stands to topics.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Alone,
    Topic,
    AfterTopic,
}

pub(super) struct Clause {
    /// The needs that the pass over the whole text looks for, rarest first, and repeated to fill the places.
    pub swept: [u32; NEEDS_PER_CLAUSE],
    pub all: [u32; NEEDS_PER_CLAUSE],
    pub entry: u32,
    pub role: Role,
    pub standing: Standing,
}

#[derive(Default)]
pub(super) struct Planner {
    /// Each need in use, and whether the pass over the whole text looks for it.
    needs: Vec<(Rc<Need>, bool)>,
    numbers: Map<*const Need, u32>,
    clauses: Vec<Clause>,
    /// Some phrase has nothing to look for.
    is_blind: bool,
}

impl Planner {
    pub fn add(&mut self, entry: u32, role: Role, phrase: &Outline, near: Option<&Outline>, needs_topic: bool) {
        self.is_blind |= phrase.crosses_sentences && needs_topic;
        let standing = match role {
            Role::Topic(_) => Standing::Topic,
            _ if needs_topic => Standing::AfterTopic,
            _ => Standing::Alone,
        };
        // A phrase that crosses sentences may meet `near` in its last one.
        let near = near.filter(|_| !phrase.crosses_sentences).map_or(&[][..], |near| &near.needs);
        for way in phrase.ways() {
            let mut needs: Vec<&Rc<Need>> = way.iter().chain(near).collect();
            sort_by(&mut needs, |need| need.cost.into());
            let (mut swept, mut all) = ([0; NEEDS_PER_CLAUSE], [0; NEEDS_PER_CLAUSE]);
            for (index, need) in needs.iter().take(NEEDS_PER_CLAUSE).enumerate() {
                // The others are looked for only in the sentences that meet these. Most sentences follow no topic.
                let worth = if needs_topic || index > 1 { 1 } else { CLOSER_LOOK };
                let is_swept = need.cost <= needs[0].cost.saturating_mul(worth);
                let number = self.number(need, is_swept);
                all[index..].fill(number);
                if is_swept {
                    swept[index..].fill(number);
                }
            }
            self.is_blind |= needs.is_empty();
            self.clauses.push(Clause { swept, all, entry, role, standing });
        }
    }

    fn number(&mut self, need: &Rc<Need>, is_swept: bool) -> u32 {
        let number = *self.numbers.entry(Rc::as_ptr(need)).or_insert_with(|| {
            self.needs.push((need.clone(), false));
            self.needs.len() as u32 - 1
        });
        self.needs[number as usize].1 |= is_swept;
        number % BITS as u32
    }

    pub fn finish(self) -> Option<Gate> {
        if self.is_blind {
            return None;
        }
        let mut count = 0;
        self.needs.iter().for_each(|need| need.0.for_each(&mut |_| count += 1));
        // Features that meet the same needs share a class.
        let (mut features, mut classes) = (Classes::new(count), vec![Bits::default(), Bits::ALL]);
        let (mut swept, mut unswept) = (Vec::new(), Vec::new());
        let mut successors = vec![(u32::MAX, 0); 2];
        for ((need, is_swept), number) in self.needs.iter().zip(0..) {
            need.for_each(&mut |feature| {
                let class: &mut u32 = features.slot(feature);
                if successors[*class as usize].0 != number {
                    let mut bits = classes[*class as usize];
                    bits.insert(number);
                    successors[*class as usize] = (number, classes.len() as u32);
                    successors.push((number, classes.len() as u32));
                    classes.push(bits);
                }
                *class = successors[*class as usize].1;
                if *is_swept { &mut swept } else { &mut unswept }.push(feature);
            });
        }
        let mut anchors = [Bits::default(); 3];
        self.clauses.iter().for_each(|clause| anchors[clause.standing as usize].insert(clause.swept[0]));
        let by_anchor =
            self.clauses.iter().zip(0..).map(|(clause, id)| (Some(Gate::slot(clause.standing, clause.swept[0])), id));
        Some(Gate {
            rare: Filter::new(&swept),
            common: Filter::new(&unswept),
            by_anchor: Index::new(by_anchor.collect(), 3 * BITS),
            clauses: self.clauses,
            features,
            classes,
            anchors,
        })
    }
}

/// A set of features that is wrong about one time in a hundred, and only by saying yes.
pub(super) struct Filter {
    slots: Vec<u64>,
    shift: u32,
    pub has_digits: bool,
}

impl Filter {
    fn new(features: &[Feature]) -> Self {
        let size = (features.len() * 32).next_power_of_two().clamp(1 << 12, 1 << 23);
        let (mut slots, shift) = (vec![0; size / 64], 64 - size.trailing_zeros());
        features
            .iter()
            .map(|feature| feature.0 >> shift)
            .for_each(|slot| slots[slot as usize / 64] |= 1 << (slot % 64));
        Self { slots, shift, has_digits: features.contains(&Feature::DIGIT) }
    }

    #[inline(always)]
    pub fn may_have(&self, feature: Feature) -> u64 {
        let slot = feature.0 >> self.shift;
        self.slots[slot as usize / 64] >> (slot % 64) & 1
    }
}

/// The class of each feature, which is never zero. A feature is a hash already, so this is far quicker than a map.
struct Classes {
    slots: Vec<(u32, u32)>,
}

impl Classes {
    fn new(features: usize) -> Self {
        Self { slots: vec![(0, 0); (2 * features + 1).next_power_of_two()] }
    }

    /// The feature's slot, or the empty one that it would take. Features with the same upper half share one.
    #[inline(always)]
    fn find(&self, feature: Feature) -> usize {
        let (key, last) = ((feature.0 >> 32) as u32, self.slots.len() - 1);
        let mut index = ((u64::from(key) * self.slots.len() as u64) >> 32) as usize;
        while (self.slots[index].0 != key) & (self.slots[index].1 != 0) {
            index = (index + 1) & last;
        }
        index
    }

    fn slot(&mut self, feature: Feature) -> &mut u32 {
        let index = self.find(feature);
        self.slots[index].0 = (feature.0 >> 32) as u32;
        &mut self.slots[index].1
    }
}

pub(super) struct Gate {
    /// The features that the pass over the whole text looks for.
    pub rare: Filter,
    /// Those that only a closer look at a sentence does.
    pub common: Filter,
    features: Classes,
    classes: Vec<Bits>,
    clauses: Vec<Clause>,
    /// For each standing: the rarest needs of its clauses.
    anchors: [Bits; 3],
    by_anchor: Index,
}

impl Gate {
    /// The class of a construct that the pass cannot see into.
    pub const OPAQUE: u32 = 1;

    fn slot(standing: Standing, anchor: u32) -> u32 {
        standing as u32 * BITS as u32 + anchor
    }

    #[inline(always)]
    pub fn class(&self, feature: Feature) -> Option<u32> {
        Some(self.features.slots[self.features.find(feature)].1).filter(|&class| class != 0)
    }

    #[inline]
    pub fn bits(&self, class: u32) -> &Bits {
        &self.classes[class as usize]
    }

    /// Adds the clauses of one standing whose swept needs were all seen.
    pub fn passing<'a>(&'a self, standing: Standing, seen: &Bits, clauses: &mut Vec<&'a Clause>) {
        seen.for_each_shared(&self.anchors[standing as usize], |anchor| {
            let anchored = self.by_anchor.beginning_with(Self::slot(standing, anchor));
            clauses.extend(
                anchored.iter().map(|&id| &self.clauses[id as usize]).filter(|clause| has_all(seen, clause.swept)),
            );
        });
    }
}

#[inline(always)]
pub(super) fn has_all(seen: &Bits, needs: [u32; NEEDS_PER_CLAUSE]) -> bool {
    let [first, second, third, fourth] = needs;
    seen.contains(first) && seen.contains(second) & seen.contains(third) & seen.contains(fourth)
}
