//! What the candidate pass knows a word by, and the tables in which it looks those up.

use crate::text::reader::Kind;

/// The hash of a word's first eight bytes, or of two words in a row. A number, `%` and a currency sign are words here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Feature(pub u32);

impl Feature {
    /// Of any other mark.
    pub const NONE: Self = Self(0);
    pub const DIGIT: Self = Self::of_codes(2 * (b'0' | 15) as u64);
    pub const PERCENT: Self = Self::of_codes(2 * b'%' as u64);
    pub const CURRENCY: Self = Self::of_codes(2 * b'$' as u64);

    /// A code is twice its byte, and one more for a letter.
    #[inline(always)]
    pub const fn of_codes(codes: u64) -> Self {
        Self((codes.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32)
    }

    pub fn of(kind: Kind, exact: &str) -> Self {
        match (kind, exact) {
            (Kind::Word, _) => {
                Self::of_codes(exact.bytes().take(8).rfold(0, |codes, byte| codes << 8 | u64::from(byte << 1 | 1)))
            }
            (Kind::Number, _) => Self::DIGIT,
            (_, "%") => Self::PERCENT,
            (_, "$" | "€" | "£" | "¥") => Self::CURRENCY,
            _ => Self::NONE,
        }
    }

    #[inline(always)]
    pub fn followed_by(self, next: Self) -> Self {
        Self(self.0.rotate_left(13) ^ next.0)
    }
}

const FILTER_BITS: u32 = 13;

/// A set of features that errs only by saying yes.
pub(super) struct Filter(Box<[u32; 1 << FILTER_BITS]>);

impl Default for Filter {
    fn default() -> Self {
        Self(Box::new([0; _]))
    }
}

impl Filter {
    pub fn insert(&mut self, Feature(hash): Feature) {
        self.0[(hash >> (32 - FILTER_BITS)) as usize] |= 1 << (hash % 32);
    }

    /// The lowest bit is the answer.
    #[inline(always)]
    pub fn test(&self, Feature(hash): Feature) -> u32 {
        self.0[(hash >> (32 - FILTER_BITS)) as usize] >> (hash % 32)
    }
}

/// A number for each feature, which is zero until it is set. A feature is a hash already, so this is quicker than a map.
pub(super) struct FeatureMap(Vec<(u32, u32)>);

impl FeatureMap {
    pub fn new(most: usize) -> Self {
        Self(vec![(0, 0); (2 * most + 1).next_power_of_two()])
    }

    /// The feature's slot, or the empty one that it would take.
    #[inline(always)]
    fn find(&self, Feature(hash): Feature) -> usize {
        let mut index = ((u64::from(hash) * self.0.len() as u64) >> 32) as usize;
        while (self.0[index].0 != hash) & (self.0[index].1 != 0) {
            index = (index + 1) & (self.0.len() - 1);
        }
        index
    }

    #[inline(always)]
    pub fn get(&self, feature: Feature) -> u32 {
        self.0[self.find(feature)].1
    }

    pub fn slot(&mut self, feature: Feature) -> &mut u32 {
        let index = self.find(feature);
        self.0[index].0 = feature.0;
        &mut self.0[index].1
    }
}
