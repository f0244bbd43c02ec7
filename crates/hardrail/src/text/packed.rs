//! A short word as two integers, which are hashed and compared without a loop.

use std::hash::{Hash, Hasher};

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// Up to 16 bytes, none of them zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Packed(u64, u64);

impl Hash for Packed {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0 ^ self.1.rotate_left(29));
    }
}

/// Up to eight bytes, from the lowest up.
pub(crate) const fn pack(bytes: &[u8]) -> u64 {
    let (mut packed, mut index) = (0, bytes.len());
    while index > 0 {
        index -= 1;
        packed = packed << 8 | bytes[index] as u64;
    }
    packed
}

/// A mask of the bytes before the first that is not an ASCII letter.
#[inline(always)]
fn letters(bytes: u64) -> u64 {
    let lower = bytes | (0x20 * ONES);
    // A sum carries only out of a byte that is no letter, and so disturbs only those after it.
    let others = (!lower.wrapping_add(0x1f * ONES) | lower.wrapping_add(0x05 * ONES)) & (0x80 * ONES);
    ((others & others.wrapping_neg()) >> 7).wrapping_sub(1)
}

impl Packed {
    pub const fn new(word: &[u8]) -> Option<Self> {
        match word.split_at_checked(8) {
            None => Some(Self(pack(word), 0)),
            Some((head, tail)) if tail.len() <= 8 => Some(Self(pack(head), pack(tail))),
            Some(_) => None,
        }
    }

    /// Words with a space between each two.
    pub const fn list<const N: usize>(words: &str) -> [Self; N] {
        let (mut list, mut rest, mut count) = ([Self(0, 0); N], words.as_bytes(), 0);
        while !rest.is_empty() {
            let mut length = 0;
            while length < rest.len() && rest[length] != b' ' {
                length += 1;
            }
            let (word, after) = rest.split_at(length);
            (list[count], rest, count) =
                (Self::new(word).expect("a word is too long"), after.trim_ascii_start(), count + 1);
        }
        assert!(count == N, "there are too few words");
        list
    }

    pub fn to_ascii_lowercase(self) -> Self {
        let lower = |half: u64| u64::from_le_bytes(half.to_le_bytes().map(|byte| byte.to_ascii_lowercase()));
        Self(lower(self.0), lower(self.1))
    }

    /// The ASCII letters that the bytes begin with, in lower case; how many they are; and whether one was so already.
    #[inline(always)]
    pub fn leading_letters(bytes: &[u8; 16]) -> (Self, usize, bool) {
        let both = u128::from_le_bytes(*bytes);
        let (head, tail) = (both as u64, (both >> 64) as u64);
        let first = letters(head);
        let second = letters(tail) & ((first as i64) >> 63) as u64;
        let length = (first.trailing_ones() + second.trailing_ones()) as usize / 8;
        let word = Self((head | (0x20 * ONES)) & first, (tail | (0x20 * ONES)) & second);
        (word, length, (head & first | tail & second) & (0x20 * ONES) != 0)
    }

    /// The ASCII letters that the bytes end with, in lower case, and how many they are.
    #[inline(always)]
    pub fn trailing_letters(bytes: [u8; 8]) -> (Self, usize) {
        let bits = letters(u64::from_be_bytes(bytes)).trailing_ones();
        (Self((u64::from_le_bytes(bytes) | (0x20 * ONES)).unbounded_shr(64 - bits), 0), bits as usize / 8)
    }

    /// The first eight bytes, from the lowest up.
    #[inline(always)]
    pub fn head(self) -> u64 {
        self.0
    }

    pub fn unpack(self, take: impl FnOnce(&str)) {
        let both = u128::from(self.1) << 64 | u128::from(self.0);
        take(str::from_utf8(&both.to_le_bytes()[..16 - both.leading_zeros() as usize / 8]).unwrap_or_default());
    }
}

#[test]
fn leading_letters_stop_at_every_other_byte() {
    for (length, stop) in (0..16).flat_map(|length| (0..=255u8).map(move |stop| (length, stop))) {
        let mut bytes = *b"AZazAZazQrstUvwX";
        bytes[length] = stop;
        let word: Vec<u8> = bytes.iter().copied().take_while(u8::is_ascii_alphabetic).collect();
        let has_lower = word.iter().any(u8::is_ascii_lowercase);
        let expected = (Packed::new(&word.to_ascii_lowercase()).unwrap(), word.len(), has_lower);
        assert!(Packed::leading_letters(&bytes) == expected, "{bytes:?}");
    }
}
