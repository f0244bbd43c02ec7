//! Numbers filed under other numbers, in two flat lists.

/// Entries by the word that they can begin with.
#[derive(Default)]
pub(crate) struct Index {
    bounds: Vec<u32>,
    entries: Vec<u32>,
    pub anywhere: Vec<u32>,
}

impl Index {
    /// `pairs` are in the order of their entries.
    #[inline(never)]
    pub fn new(pairs: Vec<(Option<u32>, u32)>, words: usize) -> Self {
        let (mut bounds, mut last_entry) = (vec![0; words + 2], vec![u32::MAX; words]);
        let (mut by_word, mut anywhere) = (Vec::with_capacity(pairs.len()), Vec::new());
        for (word, entry) in pairs {
            match word {
                Some(word) if std::mem::replace(&mut last_entry[word as usize], entry) == entry => {}
                Some(word) => by_word.push((word as usize, entry)),
                None => anywhere.push(entry),
            }
        }
        // A counting sort, in which each word's bound moves from its start to its end as its entries are placed.
        by_word.iter().for_each(|pair| bounds[pair.0 + 2] += 1);
        (1..bounds.len()).for_each(|word| bounds[word] += bounds[word - 1]);
        let mut entries = vec![0; by_word.len()];
        for (word, entry) in by_word {
            entries[bounds[word + 1] as usize] = entry;
            bounds[word + 1] += 1;
        }
        Self { bounds, entries, anywhere }
    }

    #[inline(always)]
    pub fn beginning_with(&self, word: u32) -> &[u32] {
        &self.entries[self.bounds[word as usize] as usize..self.bounds[word as usize + 1] as usize]
    }
}
