//! Picks out the sentences that hold everything which some phrase needs.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::bits::Bits;
use super::boundary::Boundaries;
use super::feature::Feature;
use super::gate::standing::{AFTER_TOPIC, ALONE, TOPIC};
use super::gate::{Clause, Gate};
use super::sweep::{Sweep, Word};
use super::vocabulary::Vocabulary;

/// Words that are kept before the sentences among them are dealt with.
const KEPT_WORDS: usize = 4096;

/// One or more whole sentences.
pub(super) struct Candidate {
    pub span: Range<usize>,
    /// Its part of `Candidates::clauses`.
    pub clauses: Range<usize>,
    pub standings: u8,
}

pub(super) struct Candidates<'a> {
    gate: &'a Gate,
    pub list: Vec<Candidate>,
    pub clauses: Vec<&'a Clause>,
    /// The end of the last sentence that was dealt with.
    floor: usize,
    /// What the dropped words of an overlong sentence at `floor` meet.
    dropped: Option<Bits>,
}

impl<'a> Candidates<'a> {
    pub fn find(gate: &'a Gate, vocabulary: &Vocabulary, text: &str) -> Self {
        let mut candidates = Self { gate, list: Vec::new(), clauses: Vec::new(), floor: 0, dropped: None };
        let mut sweep = Sweep::new(vocabulary, text);
        dispatch!(Level::new(), simd => candidates.run(simd, &mut sweep, text.as_bytes()));
        candidates
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, sweep: &mut Sweep, text: &[u8]) {
        let mut searched = 0;
        while sweep.position < text.len() {
            sweep.advance(simd);
            let is_last = sweep.position == text.len();
            if !is_last && sweep.words.len() < KEPT_WORDS {
                continue;
            }
            let boundaries = Boundaries { text, skipped: &sweep.skipped };
            let end = if is_last { Some(text.len()) } else { boundaries.last(searched..sweep.position) };
            let count = match end {
                Some(end) => {
                    let count =
                        sweep.words.iter().rposition(|word| (word.at as usize) < end).map_or(0, |last| last + 1);
                    self.settle(&sweep.words[..count], boundaries, end, is_last && searched == 0);
                    count
                }
                None => {
                    self.dropped = Some(self.needs_met(&sweep.words));
                    // The last word may yet grow, and then makes a new pair with the one before it.
                    sweep.words.len() - 2
                }
            };
            sweep.words.drain(..count);
            searched = sweep.position;
        }
    }

    /// Deals with the sentences up to `end`, whose words these are.
    #[inline(always)]
    fn settle(&mut self, words: &[Word], boundaries: Boundaries, end: usize, is_whole: bool) {
        let mut anchors = self.anchors(words);
        let found = anchors.iter().fold(0, |found, anchor| found | anchor.1);
        // Topics and the phrases that need them count only together.
        let wanted = if is_whole && found & (TOPIC | AFTER_TOPIC) != TOPIC | AFTER_TOPIC { ALONE } else { u8::MAX };
        if self.dropped.is_some() {
            anchors.insert(0, (0, ALONE));
        }
        let mut next = 0;
        for (index, standings) in anchors {
            if index < next || standings & wanted == 0 {
                continue;
            }
            let at = if self.dropped.is_some() { self.floor } else { words[index].at as usize };
            let start = boundaries.last(self.floor..at).unwrap_or(self.floor);
            self.floor = boundaries.first((at + 1).min(end)..end).unwrap_or(end);
            let first = index - words[next..index].iter().rev().take_while(|word| word.at as usize >= start).count();
            next = index + words[index..].iter().take_while(|word| (word.at as usize) < self.floor).count();
            let (seen, known) = (self.needs_met(&words[first..next]), self.clauses.len());
            self.gate.passing(&seen, wanted, &mut self.clauses);
            let standings = self.clauses[known..].iter().fold(0, |standings, clause| standings | clause.standing);
            if standings != 0 {
                self.list.push(Candidate { span: start..self.floor, clauses: known..self.clauses.len(), standings });
            }
        }
        self.floor = end;
    }

    /// The index of each word that meets an anchor, alone or with the word before it, and the standings of its clauses.
    #[inline(always)]
    fn anchors(&self, words: &[Word]) -> Vec<(usize, u8)> {
        let (gate, mut anchors, mut previous) = (self.gate, Vec::new(), Feature::NONE);
        for (chunk, base) in words.chunks(64).zip((0..).step_by(64)) {
            let mut hits = 0u64;
            for word in chunk {
                let hit = gate.rare.test(word.feature) | gate.rare.test(previous.followed_by(word.feature));
                (hits, previous) = (hits >> 1 | u64::from(hit) << 63, word.feature);
            }
            hits >>= 64 - chunk.len();
            while hits != 0 {
                let index = base + hits.trailing_zeros() as usize;
                let (word, before) = (words[index].feature, words[index.saturating_sub(1)].feature);
                let standings = gate.anchoring(word) | gate.anchoring(before.followed_by(word));
                if standings != 0 {
                    anchors.reserve(32);
                    anchors.push((index, standings));
                }
                hits &= hits - 1;
            }
        }
        anchors
    }

    #[inline(always)]
    fn needs_met(&mut self, words: &[Word]) -> Bits {
        let (gate, mut seen, mut previous) = (self.gate, self.dropped.take().unwrap_or_default(), Feature::NONE);
        for chunk in words.chunks(31) {
            // Each feature is written, and kept only if the filter knows it: there is no branch to guess wrongly.
            let (mut features, mut count) = ([Feature::NONE; 64], 0);
            for word in chunk {
                for feature in [word.feature, previous.followed_by(word.feature)] {
                    features[count % 64] = feature;
                    count += gate.known.test(feature) as usize & 1;
                }
                previous = word.feature;
            }
            features[..count].iter().for_each(|&feature| seen.add(gate.bits(feature)));
        }
        seen
    }
}
