//! Sixty-four bytes at a time, in the widest vector instructions that the machine has.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, mask8x64, u8x16, u8x64};

pub(crate) const BLOCK: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Block<S: Simd>(pub u8x64<S>);

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub fn load(simd: S, bytes: &[u8]) -> Self {
        Self(u8x64::from_slice(simd, &bytes[..BLOCK]))
    }

    /// Lower-cases letters; other bytes may change too.
    #[inline(always)]
    pub fn lower(self) -> Self {
        Self(self.0 | 0x20)
    }

    #[inline(always)]
    pub fn is(self, byte: u8) -> mask8x64<S> {
        self.0.simd_eq(byte)
    }

    /// Where a byte is the one that the table holds for the low four bits of its key.
    #[inline(always)]
    pub fn is_at(self, table: &Table, keys: Self) -> mask8x64<S> {
        let table = u8x64::block_splat(u8x16::from_slice(self.0.simd, table));
        self.0.simd_eq(table.swizzle_dyn_within_blocks(keys.0 & 15))
    }

    /// Where a byte is in a `set`.
    #[inline(always)]
    pub fn is_in(self, set: &Table) -> mask8x64<S> {
        self.is_at(set, self)
    }

    #[inline(always)]
    pub fn within(self, low: u8, high: u8) -> mask8x64<S> {
        // Signed bytes compare in one instruction everywhere.
        (self.0 + 0x80u8.wrapping_sub(low)).bitcast::<i8x64<S>>().simd_lt((high - low + 1).wrapping_add(0x80) as i8)
    }
}

pub(crate) type Table = [u8; 16];

/// A table of bytes that differ in their low four bits.
pub(crate) const fn set(members: &[u8]) -> Table {
    let (first, others) = members.split_first().expect("a set needs a member");
    let (mut table, mut index) = ([*first; 16], 0);
    while index < others.len() {
        let slot = others[index] as usize % 16;
        assert!(table[slot] == *first && slot != *first as usize % 16, "two members share a slot");
        (table[slot], index) = (others[index], index + 1);
    }
    table
}

/// The `N` bytes that begin `back` bytes before `at`. Near the text's ends they are copied to `spare`, among spaces.
#[inline(always)]
pub(crate) fn window<'a, const N: usize>(
    text: &'a [u8],
    at: usize,
    back: usize,
    spare: &'a mut [u8; N],
) -> &'a [u8; N] {
    if let Some(bytes) = text.get(at.wrapping_sub(back)..).and_then(<[u8]>::first_chunk) {
        return bytes;
    }
    let (lead, rest) = (back.saturating_sub(at), &text[at.saturating_sub(back)..]);
    let length = rest.len().min(N - lead);
    *spare = [b' '; N];
    spare[lead..lead + length].copy_from_slice(&rest[..length]);
    spare
}

/// A mask of the lowest `count` bits.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count >= BLOCK { u64::MAX } else { (1 << count) - 1 }
}
