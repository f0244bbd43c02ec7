//! Plans the candidate pass: what a sentence must contain before it is worth reading, and for which entries.
//!
//! Each need gets a bit. A feature carries the bits of the needs that it meets, and a clause lists the bits that one
//! phrase needs together. Sharing a bit only lets more through, so the pass stays sound.

use std::rc::Rc;

use super::bits::{BITS, Bits};
use super::checker::Checker;
use super::feature::{Feature, FeatureMap, Filter};
use super::index::Index;
use super::needs::{Need, Outliner};
use super::rules::Role;
use crate::text::{Map, sort_by};

const NEEDS_PER_CLAUSE: usize = 4;

/// How a clause stands to topics, as a bit.
pub(super) mod standing {
    pub const ALONE: u8 = 1;
    pub const TOPIC: u8 = 2;
    pub const AFTER_TOPIC: u8 = 4;
}

pub(super) struct Clause {
    /// Repeated to fill the places. The first is the rarest: the anchor, which the pass over the whole text looks for.
    needs: [u16; NEEDS_PER_CLAUSE],
    pub entry: u32,
    pub role: Role,
    pub standing: u8,
}

pub(super) struct Gate {
    /// The features of the anchors.
    pub rare: Filter,
    /// Those of all needs.
    pub known: Filter,
    /// Features that meet the same needs share a class.
    features: FeatureMap,
    classes: Vec<Bits>,
    /// For each class: the standings of the clauses whose anchor it meets.
    anchoring: Vec<u8>,
    clauses: Vec<Clause>,
    anchors: Bits,
    by_anchor: Index,
}

/// Each need in use, with the standings of the clauses that it anchors.
type Needs = Vec<(Rc<Need>, u8)>;

/// `None` if some phrase has nothing to look for.
fn plan(checker: &Checker) -> Option<(Vec<Clause>, Needs)> {
    let mut outliner = Outliner::new(&checker.patterns, &checker.vocabulary);
    let (mut clauses, mut used, mut numbers) = (Vec::new(), Needs::new(), Map::default());
    for (entry, id) in checker.entries.iter().zip(0..) {
        let (phrase, conditions) = (outliner.outline(entry.node), &checker.conditions[entry.conditions as usize]);
        let standing = match entry.role {
            Role::Topic(_) => standing::TOPIC,
            _ if conditions.about.is_empty() => standing::ALONE,
            _ if phrase.crosses_sentences => return None,
            _ => standing::AFTER_TOPIC,
        };
        // A phrase that crosses sentences may meet `near` in its last one.
        let near = conditions.near.filter(|_| !phrase.crosses_sentences).map(|near| outliner.outline(near));
        for way in phrase.ways() {
            let mut all: Vec<&Rc<Need>> = way.iter().chain(near.iter().flat_map(|near| &near.needs)).collect();
            sort_by(&mut all, |need| need.cost.into());
            all.first()?;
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

impl Gate {
    pub fn new(checker: &Checker) -> Option<Self> {
        let (clauses, needs) = plan(checker)?;
        let mut count = 0;
        needs.iter().for_each(|need| need.0.for_each(&mut |_| count += 1));
        let by_anchor = clauses.iter().zip(0..).map(|(clause, id)| (Some(clause.needs[0].into()), id));
        let mut gate = Self {
            rare: Filter::default(),
            known: Filter::default(),
            features: FeatureMap::new(count),
            classes: vec![Bits::default()],
            anchoring: vec![0],
            anchors: Bits::default(),
            by_anchor: Index::new(by_anchor.collect(), BITS),
            clauses,
        };
        gate.clauses.iter().for_each(|clause| gate.anchors.insert(clause.needs[0].into()));
        // For each class: the need that was last added to it, and the class that this gave.
        let mut successors = vec![(u32::MAX, 0)];
        for ((need, anchoring), number) in needs.iter().zip(0..) {
            need.for_each(&mut |feature| {
                let class = gate.features.slot(feature);
                let (old, fresh) = (*class as usize, gate.classes.len() as u32);
                if successors[old].0 != number {
                    successors[old] = (number, fresh);
                    successors.push((number, fresh));
                    gate.classes.push(gate.classes[old]);
                    gate.classes[fresh as usize].insert(number);
                    gate.anchoring.push(gate.anchoring[old] | anchoring);
                }
                *class = successors[old].1;
                gate.known.insert(feature);
                if *anchoring != 0 {
                    gate.rare.insert(feature);
                }
            });
        }
        Some(gate)
    }

    /// The standings of the clauses whose anchor this feature meets.
    #[inline(always)]
    pub fn anchoring(&self, feature: Feature) -> u8 {
        self.anchoring[self.features.get(feature) as usize]
    }

    /// The needs that this feature meets.
    #[inline(always)]
    pub fn bits(&self, feature: Feature) -> &Bits {
        &self.classes[self.features.get(feature) as usize]
    }

    /// Adds the clauses of these standings whose needs were all seen.
    #[inline]
    pub fn passing<'a>(&'a self, seen: &Bits, standings: u8, clauses: &mut Vec<&'a Clause>) {
        seen.for_each_shared(&self.anchors, |anchor| {
            for &id in self.by_anchor.beginning_with(anchor) {
                let clause = &self.clauses[id as usize];
                let [_, second, third, fourth] = clause.needs.map(|need| seen.contains(need.into()));
                if second & third & fourth & (clause.standing & standings != 0) {
                    clauses.push(clause);
                }
            }
        });
    }
}
