//! A set of small numbers in a few vector registers.

const WORDS: usize = 8;
pub(super) const BITS: usize = 64 * WORDS;

/// Larger numbers share a place with smaller ones.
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
