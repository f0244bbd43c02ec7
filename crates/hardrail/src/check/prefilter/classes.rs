//! Sorts the bytes of a batch of blocks into letters, digits and the few other kinds that the sweep tells apart.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use crate::text::blocks::{BLOCK, set, window};

/// Blocks in a batch. One more is classified, which shows the end of the last word.
pub(crate) const BATCH: usize = 32;
const BYTES: usize = (BATCH + 1) * BLOCK;

/// For one block.
#[derive(Clone, Copy)]
pub(crate) struct Marks {
    /// A bit at the start of each word.
    pub starts: u64,
    /// A bit at each byte that the reader may have to judge.
    pub odd: u64,
    /// As `Boundaries` wants them.
    pub stops: u64,
}

/// Whether the block before ended in a letter, in a digit, and in emphasis marks after a letter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Carry(u64, u64, bool);

pub(crate) struct Classes {
    /// Each byte as `Feature::of_codes` wants it.
    pub codes: [u8; BYTES],
    /// A bit for each byte that is a letter, a digit, `$` or `%`, an emphasis mark, something special, and a stop.
    /// A newline is both of the last two, and an underscore both of the two before the last.
    planes: [[u8; BYTES / 8]; 6],
}

impl Default for Classes {
    fn default() -> Self {
        Self { codes: [0; _], planes: [[0; _]; _] }
    }
}

impl Classes {
    /// Takes the start of the text, and returns how many blocks of the batch that fills.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, text: &[u8]) -> usize {
        let (whole, mut spare) = ((text.len() / BLOCK * BLOCK).min(BYTES), [b' '; BLOCK]);
        let last = if whole < BYTES { &window(text, whole, 0, &mut spare)[..] } else { &[] };
        // V8 would build each known constant anew in every round.
        let [case, to_letters, to_digits, one, percent, nibble, backslash] =
            black_box([0x20, 0x1f, 0x50, 1, b'%', 15, b'\\']).map(|byte| S::u8s::splat(simd, byte));
        let [letter_limit, digit_limit, control_limit] =
            black_box([-102, -118, 0x21]).map(|limit| S::i8s::splat(simd, limit));
        let sets = black_box(&const { [set(b"*_`~["), set(b"\t<&]_"), set(b"\n.?")] });
        let [joiners, specials, stops] =
            [0, 1, 2].map(|index| S::u8s::block_splat(u8x16::from_slice(simd, &sets[index])));
        let mut at = 0;
        for part in [&text[..whole], last] {
            for bytes in part.chunks_exact(S::u8s::LEN) {
                let bytes = S::u8s::from_slice(simd, bytes);
                let (lower, key) = (bytes | case, bytes & nibble);
                // Each sum moves the first of a range to the lowest signed byte.
                let letters = (lower + to_letters).bitcast::<S::i8s>().simd_lt(letter_limit);
                let digits = (bytes + to_digits).bitcast::<S::i8s>().simd_lt(digit_limit);
                let unprintable = (bytes + one).bitcast::<S::i8s>().simd_lt(control_limit);
                let merged = lower | digits.to_vector().bitcast::<S::u8s>() & nibble;
                let at_most = at.min(BYTES - S::u8s::LEN);
                (merged + merged - letters.to_vector().bitcast::<S::u8s>())
                    .store_slice(&mut self.codes[at_most..][..S::u8s::LEN]);
                self.store::<S>(0, at_most, letters);
                self.store::<S>(1, at_most, digits);
                self.store::<S>(2, at_most, (bytes | one).simd_eq(percent));
                self.store::<S>(3, at_most, bytes.simd_eq(joiners.swizzle_dyn_within_blocks(key)));
                self.store::<S>(
                    4,
                    at_most,
                    bytes.simd_eq(specials.swizzle_dyn_within_blocks(key)) ^ unprintable | bytes.simd_eq(backslash),
                );
                self.store::<S>(5, at_most, bytes.simd_eq(stops.swizzle_dyn_within_blocks(key)));
                at += S::u8s::LEN;
            }
        }
        (at / BLOCK).min(BATCH)
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, plane: usize, at: usize, mask: S::mask8s) {
        let length = S::u8s::LEN / 8;
        self.planes[plane][at / 8..][..length].copy_from_slice(&mask.to_bitmask().to_le_bytes()[..length]);
    }

    #[inline(always)]
    fn bits(&self, plane: usize, block: usize) -> u64 {
        u64::from_le_bytes(self.planes[plane].as_chunks().0[block % BATCH])
    }

    /// To be called for one block after another.
    #[inline(always)]
    pub fn marks(&self, block: usize, carry: &mut Carry) -> Marks {
        let (letters, digits, signs) = (self.bits(0, block), self.bits(1, block), self.bits(2, block));
        let (joiners, special, stops) = (self.bits(3, block), self.bits(4, block), self.bits(5, block));
        let (follows_letter, follows_digit, newlines) =
            (letters << 1 | carry.0, digits << 1 | carry.1, special & stops);
        // An underscore between two letters joins nothing.
        let joining = follows_letter & joiners & !(special & letters >> 1);
        // The sum carries through emphasis marks that follow a letter, and lands on the byte after them.
        let (past_joiners, runs_on) = (joining | u64::from(carry.2)).overflowing_add(joiners);
        *carry = Carry(letters >> 63, digits >> 63, runs_on);
        // The reader cuts a very long word into pieces.
        Marks {
            starts: letters & !follows_letter | digits & !follows_digit | signs,
            odd: special & !newlines & !joiners | past_joiners & letters | u64::from(letters == u64::MAX),
            stops: stops & !((letters | digits) >> 1 & !newlines),
        }
    }
}
