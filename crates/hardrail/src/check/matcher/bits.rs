//! A set of small numbers in a few vector registers.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

const WORDS: usize = 8;
pub(crate) const BITS: usize = 64 * WORDS;

/// Larger numbers share a place with smaller ones.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Bits([u64; WORDS]);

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

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::from_slice(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, bits: u64x8<S>) {
        bits.store_slice(&mut self.0);
    }

    #[inline(always)]
    pub fn shared<'a>(&'a self, other: &'a Self) -> Shared<'a> {
        let mut places = 0;
        for index in 0..WORDS {
            places |= u32::from(self.0[index] & other.0[index] != 0) << index;
        }
        Shared { sets: [self, other], places, index: 0, members: 0 }
    }
}

/// The members that two sets share.
pub(crate) struct Shared<'a> {
    sets: [&'a Bits; 2],
    /// A bit for each later word that has any.
    places: u32,
    index: usize,
    members: u64,
}

impl Iterator for Shared<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.members == 0 {
            self.index = self.places.trailing_zeros() as usize;
            self.members = self.sets[0].0.get(self.index)? & self.sets[1].0[self.index];
            self.places &= self.places - 1;
        }
        let member = 64 * self.index as u32 + self.members.trailing_zeros();
        self.members &= self.members - 1;
        Some(member)
    }
}
