//! Sets of plain phrases, as trees of words in one flat list.

use std::collections::VecDeque;
use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default)]
pub(crate) struct Branch {
    /// The word that leads here.
    pub word: u32,
    pub ends_phrase: bool,
    first_child: u32,
    children: u32,
    /// The `sign`s of the words that may follow, which spare most searches.
    pub next_words: u64,
}

impl Branch {
    pub fn children(&self) -> Range<u32> {
        self.first_child..self.first_child + self.children
    }
}

/// A word's bit in a filter of words.
#[inline(always)]
pub(crate) fn sign(word: u32) -> u64 {
    1 << (word % 64)
}

/// Each tree lies level by level, and the children of a branch lie in the order of their words.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Tries(Vec<Branch>);

impl Tries {
    /// Returns the root of the new tree.
    pub fn add(&mut self, mut phrases: Vec<Vec<u32>>) -> u32 {
        let root = self.0.len();
        // No word leads to a root. Repeating the last one stores best.
        let mut waiting = VecDeque::from([(self.0.last().map_or(0, |last| last.word), 0, &mut phrases[..])]);
        while let Some((word, depth, phrases)) = waiting.pop_front() {
            phrases.sort_by_key(|phrase| phrase.get(depth).map_or(0, |&word| u64::from(word) + 1));
            let mut branch = Branch { word, ..Branch::default() };
            for alike in phrases.chunk_by_mut(|one, other| one.get(depth) == other.get(depth)) {
                match alike[0].get(depth) {
                    Some(&next) => {
                        waiting.push_back((next, depth + 1, alike));
                        branch.children += 1;
                    }
                    None => branch.ends_phrase = true,
                }
            }
            self.0.push(branch);
        }
        self.link(root);
        root as u32
    }

    #[inline(never)]
    fn link(&mut self, from: usize) {
        let mut next = 0;
        for index in from..self.0.len() {
            let first = next.max(index + 1);
            next = first + self.0[index].children as usize;
            self.0[index].first_child = first as u32;
            for child in first..next {
                self.0[index].next_words |= sign(self.0[child].word);
            }
        }
    }

    #[inline(always)]
    pub fn branch(&self, at: u32) -> &Branch {
        &self.0[at as usize]
    }

    #[inline(always)]
    pub fn children(&self, branch: &Branch) -> &[Branch] {
        &self.0[branch.first_child as usize..][..branch.children as usize]
    }

    #[inline(always)]
    pub fn follow(&self, branch: &Branch, word: u32) -> Option<&Branch> {
        if branch.next_words & sign(word) == 0 {
            return None;
        }
        let children = self.children(branch);
        children.binary_search_by_key(&word, |child| child.word).ok().map(|index| &children[index])
    }

    fn below(&self, level: Range<u32>) -> Range<u32> {
        self.branch(level.start).first_child..self.branch(level.end - 1).children().end
    }

    /// Where the next tree begins.
    pub fn end(&self, root: u32) -> u32 {
        let mut level = root..root + 1;
        while !level.is_empty() {
            level = self.below(level);
        }
        level.end
    }

    /// The length of the shortest phrase.
    pub fn shortest(&self, root: u32) -> usize {
        let (mut level, mut length) = (root..root + 1, 0);
        while !level.is_empty() && level.clone().all(|at| !self.branch(at).ends_phrase) {
            (level, length) = (self.below(level), length + 1);
        }
        length
    }

    pub fn for_each_phrase(&self, at: u32, words: &mut Vec<u32>, visit: &mut dyn FnMut(&[u32])) {
        if self.branch(at).ends_phrase {
            visit(words);
        }
        for child in self.branch(at).children() {
            words.push(self.branch(child).word);
            self.for_each_phrase(child, words, visit);
            words.pop();
        }
    }
}

/// Two columns of small numbers, which compress well.
#[derive(Serialize, Deserialize)]
struct Stored {
    /// From each branch's word to the next one's.
    steps: Vec<i32>,
    /// Twice the children, and one more at the end of a phrase.
    shapes: Vec<u32>,
}

impl From<Tries> for Stored {
    fn from(Tries(branches): Tries) -> Self {
        let mut last = 0;
        let step = |branch: &Branch| branch.word as i32 - std::mem::replace(&mut last, branch.word as i32);
        Self {
            steps: branches.iter().map(step).collect(),
            shapes: branches.iter().map(|branch| 2 * branch.children + u32::from(branch.ends_phrase)).collect(),
        }
    }
}

impl From<Stored> for Tries {
    #[inline(never)]
    fn from(Stored { steps, shapes }: Stored) -> Self {
        let (mut tries, mut word) = (Self(vec![Branch::default(); shapes.len()]), 0);
        for ((branch, step), shape) in tries.0.iter_mut().zip(steps).zip(shapes) {
            word += step;
            (branch.word, branch.children, branch.ends_phrase) = (word as u32, shape / 2, shape % 2 == 1);
        }
        tries.link(0);
        tries
    }
}
