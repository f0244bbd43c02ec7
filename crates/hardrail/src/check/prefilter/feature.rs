//! What the prefilter knows a word by, and the tables in which it looks those up.

use std::hint::select_unpredictable;

use crate::text::fold::is_common_glyph;
use crate::text::packed::pack;
use crate::text::reader::Kind;

/// The hash of a word's first eight bytes, or of two words in a row. A number, `%` and a currency sign are words here.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Feature(pub u32);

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

    /// `head` holds the first one to eight bytes of a word, from the lowest up.
    #[inline(always)]
    pub fn of_letters(head: u64, length: usize) -> Self {
        Self::of_codes((head << 1 | u64::from_le_bytes([1; 8])) & u64::MAX >> (64 - 8 * length))
    }

    pub fn of(kind: Kind, exact: &str) -> Self {
        match (kind, exact) {
            (Kind::Word, _) => {
                // The sweep lists a Han character without the accents that may follow it.
                let length = if exact.starts_with(is_common_glyph) { 3 } else { exact.len().min(8) };
                let head = &exact.as_bytes()[..length];
                Self::of_letters(pack(head), head.len())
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
pub(crate) struct Filter(Box<[u32; 1 << FILTER_BITS]>);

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

const FLAG_SLOTS: usize = 1 << 15;
const ANY_TAG: u16 = 0xfff0;

/// Four flags for each feature. It errs only by giving too many, and seldom where a `Filter` does.
pub(crate) struct Flags(Box<[u16; FLAG_SLOTS]>);

impl Default for Flags {
    fn default() -> Self {
        Self(Box::new([0; _]))
    }
}

impl Flags {
    /// A slot holds a tag above its flags, or `ANY_TAG` if features share it.
    #[inline(always)]
    fn slot_and_tag(Feature(hash): Feature) -> (usize, u16) {
        ((hash >> 4) as usize % FLAG_SLOTS, (hash >> 16) as u16 & ANY_TAG)
    }

    pub fn add(&mut self, feature: Feature, flags: u8) {
        let (index, tag) = Self::slot_and_tag(feature);
        let slot = &mut self.0[index];
        *slot |= u16::from(flags) | if *slot == 0 || *slot & ANY_TAG == tag { tag } else { ANY_TAG };
    }

    #[inline(always)]
    pub fn get(&self, feature: Feature) -> u8 {
        let (index, tag) = Self::slot_and_tag(feature);
        let slot = self.0[index];
        select_unpredictable((slot & ANY_TAG == tag) | (slot >= ANY_TAG), (slot & !ANY_TAG) as u8, 0)
    }
}

/// A number for each feature, which is zero until it is set. A feature is a hash already, so this is quicker than a map.
pub(crate) struct FeatureMap {
    slots: Vec<(u32, u32)>,
    taken: usize,
}

impl Default for FeatureMap {
    fn default() -> Self {
        Self { slots: vec![(0, 0); 1 << 12], taken: 0 }
    }
}

impl FeatureMap {
    /// The feature's slot, or the empty one that it would take.
    #[inline(always)]
    fn find(&self, Feature(hash): Feature) -> usize {
        let mut index = ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize;
        while (self.slots[index].0 != hash) & (self.slots[index].1 != 0) {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    #[inline(always)]
    pub fn get(&self, feature: Feature) -> u32 {
        self.slots[self.find(feature)].1
    }

    /// The caller must leave a number other than zero in it.
    pub fn slot(&mut self, feature: Feature) -> &mut u32 {
        if 2 * self.taken >= self.slots.len() {
            let larger = vec![(0, 0); 2 * self.slots.len()];
            for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.1 != 0) {
                let index = self.find(Feature(slot.0));
                self.slots[index] = slot;
            }
        }
        let index = self.find(feature);
        self.taken += usize::from(self.slots[index].1 == 0);
        self.slots[index].0 = feature.0;
        &mut self.slots[index].1
    }
}
