//! Plans the prefilter: what a sentence must contain before it is worth reading, and for which entries.
//!
//! Each need gets a bit. A feature carries the bits of the needs that it meets, and a clause lists the bits that one
//! phrase needs together. Sharing a bit only lets more through, so the pass stays sound.

use std::hint::select_unpredictable;
use std::rc::Rc;

use fearless_simd::Simd;

use super::feature::{Feature, FeatureMap, Filter, Flags};
use super::needs::Need;
use super::outline::Outliner;
use super::sweep::Word;
use crate::check::matcher::bits::{BITS, Bits};
use crate::check::matcher::index::Index;
use crate::check::matcher::program::Program;
use crate::check::matcher::program::Role;
use crate::text::Map;

const NEEDS_PER_CLAUSE: usize = 4;

/// How a clause stands to topics, as a bit.
pub(crate) mod standing {
    pub const ALONE: u8 = 1;
    pub const TOPIC: u8 = 2;
    pub const AFTER_TOPIC: u8 = 4;
    /// Alone too, but it only calls for a notice.
    pub const TRIGGER: u8 = 8;
}

/// A word that meets the rarest need of some clauses, alone or with the word before it.
pub(crate) struct Anchor {
    pub at: usize,
    pub standings: u8,
}

pub(crate) struct Clause {
    /// Repeated to fill the places. The first is the rarest: the anchor, which the pass over the whole text looks for.
    needs: [u16; NEEDS_PER_CLAUSE],
    pub entry: u32,
    pub role: Role,
    pub standing: u8,
}

pub(crate) struct Prefilter {
    /// The features of the anchors.
    rare: Filter,
    /// For each of those: the standings of the clauses that it anchors.
    anchoring: Flags,
    /// Those of all needs.
    known: Filter,
    /// Features that meet the same needs share a class.
    features: FeatureMap,
    classes: Vec<Bits>,
    clauses: Vec<Clause>,
    anchors: Bits,
    by_anchor: Index,
    /// How many rules have phrases that call for their notice.
    pub triggered_rules: usize,
}

/// Each need in use, with the standings of the clauses that it anchors.
type Needs = Vec<(Rc<Need>, u8)>;

/// `None` if some phrase has nothing to look for.
fn plan(program: &Program) -> Option<(Vec<Clause>, Needs)> {
    let mut outliner = Outliner::new(&program.patterns, &program.vocabulary);
    let (mut clauses, mut used, mut numbers) = (Vec::new(), Needs::new(), Map::default());
    for (entry, id) in program.entries.iter().zip(0..) {
        let (phrase, conditions) = (outliner.outline(entry.node), &program.conditions[entry.conditions as usize]);
        let standing = match entry.role {
            Role::Topic(_) => standing::TOPIC,
            _ if !conditions.about.is_empty() => standing::AFTER_TOPIC,
            Role::Trigger(_) => standing::TRIGGER,
            _ => standing::ALONE,
        };
        // Only the sentence of a topic is read for its sake, and only that of a phrase is held against topics.
        let mut around = conditions.unless.iter().chain(&conditions.near).chain(&conditions.not_near);
        if phrase.crosses_sentences && matches!(standing, standing::TOPIC | standing::AFTER_TOPIC)
            || standing == standing::TOPIC && around.any(|&node| outliner.outline(node).crosses_sentences)
        {
            return None;
        }
        // A phrase that crosses sentences may meet `near` in its last one.
        let near = conditions.near.iter().chain(&conditions.concepts).filter(|_| !phrase.crosses_sentences);
        let near: Vec<_> = near.map(|&near| outliner.outline(near)).collect();
        for way in phrase.ways() {
            let mut all: Vec<&Rc<Need>> = way.iter().chain(near.iter().flat_map(|near| &near.needs)).collect();
            all.sort_by_key(|need| need.cost);
            // A topic's reach is counted from its phrase, so its anchor must lie in that.
            let anchor = all
                .iter()
                .position(|&need| standing != standing::TOPIC || way.iter().any(|own| Rc::ptr_eq(own, need)))?;
            all[..=anchor].rotate_right(1);
            let mut needs = [0; NEEDS_PER_CLAUSE];
            for (index, &need) in all.iter().take(NEEDS_PER_CLAUSE).enumerate() {
                let number = *numbers.entry(Rc::as_ptr(need)).or_insert(used.len());
                used.extend((number == used.len()).then(|| (need.clone(), 0)));
                used[number].1 |= if index == 0 { standing } else { 0 };
                needs[index..].fill((number % BITS) as u16);
            }
            clauses.push(Clause { needs, entry: id, role: entry.role, standing });
        }
    }
    Some((clauses, used))
}

impl Prefilter {
    #[inline(never)]
    pub fn new(program: &Program) -> Option<Self> {
        let (clauses, needs) = plan(program)?;
        let mut triggered: Vec<Role> = clauses.iter().map(|clause| clause.role).collect();
        triggered.dedup();
        let by_anchor = clauses.iter().zip(0..).map(|(clause, id)| (Some(clause.needs[0].into()), id));
        let mut prefilter = Self {
            rare: Filter::default(),
            known: Filter::default(),
            features: FeatureMap::default(),
            classes: vec![Bits::default()],
            anchoring: Flags::default(),
            anchors: Bits::default(),
            by_anchor: Index::new(by_anchor.collect(), BITS),
            triggered_rules: triggered.iter().filter(|role| matches!(role, Role::Trigger(_))).count(),
            clauses,
        };
        prefilter.clauses.iter().for_each(|clause| prefilter.anchors.insert(clause.needs[0].into()));
        // For each class: the need that was last added to it, and the class that this gave.
        let mut successors = vec![(u32::MAX, 0)];
        for ((need, anchoring), number) in needs.iter().zip(0..) {
            need.for_each(&mut |feature| {
                let class = prefilter.features.slot(feature);
                let (old, fresh) = (*class as usize, prefilter.classes.len() as u32);
                if successors[old].0 != number {
                    successors[old] = (number, fresh);
                    successors.push((number, fresh));
                    prefilter.classes.push(prefilter.classes[old]);
                    prefilter.classes[fresh as usize].insert(number);
                }
                *class = successors[old].1;
                prefilter.known.insert(feature);
                if *anchoring != 0 {
                    prefilter.rare.insert(feature);
                    prefilter.anchoring.add(feature, *anchoring);
                }
            });
        }
        Some(prefilter)
    }

    #[inline(always)]
    fn standings(&self, feature: Feature) -> u8 {
        select_unpredictable(self.rare.test(feature) & 1 != 0, self.anchoring.get(feature), 0)
    }

    #[inline(always)]
    pub fn add_anchors(&self, words: &[Word], anchors: &mut Vec<Anchor>) {
        let mut previous = Feature::NONE;
        for (number, chunk) in words.chunks(64).enumerate() {
            let mut hits = 0u64;
            for word in chunk {
                let hit = self.rare.test(word.feature) | self.rare.test(previous.followed_by(word.feature));
                (hits, previous) = (2 * hits + u64::from(hit & 1), word.feature);
            }
            while hits != 0 {
                let back = hits.ilog2() as usize;
                let index = 64 * number + chunk.len() - 1 - back;
                let (Word { at, feature }, before) = (words[index], words[index.saturating_sub(1)].feature);
                let standings = self.standings(feature) | self.standings(before.followed_by(feature));
                anchors.push(Anchor { at: at as usize, standings });
                // The filter is often wrong, and a branch on that would be too.
                anchors.truncate(anchors.len() - usize::from(standings == 0));
                hits ^= 1 << back;
            }
        }
    }

    #[inline(always)]
    pub fn add_needs_met<S: Simd>(&self, simd: S, words: &[Word], seen: &mut Bits) {
        let (mut met, mut previous) = (seen.load(simd), Feature::NONE);
        for (number, chunk) in words.chunks(32).enumerate() {
            let mut hits = 0u64;
            for word in chunk {
                let (alone, paired) =
                    (self.known.test(word.feature), self.known.test(previous.followed_by(word.feature)));
                (hits, previous) = (4 * hits + u64::from(alone & 1 | (paired & 1) << 1), word.feature);
            }
            while hits != 0 {
                let bit = hits.trailing_zeros() as usize;
                let index = 32 * number + chunk.len() - 1 - bit / 2;
                let (word, before) = (words[index].feature, words[index.saturating_sub(1)].feature);
                let feature = select_unpredictable(bit & 1 == 0, word, before.followed_by(word));
                met |= self.classes[self.features.get(feature) as usize].load(simd);
                hits &= hits - 1;
            }
        }
        seen.store(met);
    }

    /// Adds the clauses whose needs were all seen.
    #[inline(always)]
    pub fn add_passing<'a>(&'a self, seen: &Bits, clauses: &mut Vec<&'a Clause>) {
        for anchor in seen.shared(&self.anchors) {
            for &id in self.by_anchor.beginning_with(anchor) {
                let clause = &self.clauses[id as usize];
                let [_, second, third, fourth] = clause.needs;
                if seen.contains(second.into()) & seen.contains(third.into()) & seen.contains(fourth.into()) {
                    clauses.push(clause);
                }
            }
        }
    }
}
