//! The vector pass of the redactor: finds the few places at which a detector need run.
//!
//! Whether a byte is an anchor depends only on the bytes before it, so a stream finds the same ones however it is cut.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::text::blocks::{BLOCK, Block, Table, low_bits, set, window};

/// Every credential without a label has at least this many token characters in a row.
pub(crate) const TOKEN_RUN: usize = 16;

/// Beside "pw": three letters, in any case, from each word that can label a secret; and the start of a PEM block.
const STEMS: [[u8; 3]; 12] =
    [*b"key", *b"pas", *b"tok", *b"ecr", *b"rer", *b"uth", *b"ede", *b"nnw", *b"se\xe3", *b"lav", *b"oki", *b"--b"];

/// One letter of each stem, in the slot that the stem's three letters pick.
const fn letters(position: usize) -> Table {
    let (mut table, mut index) = ([0; 16], 0);
    while index < STEMS.len() {
        let [first, second, third] = STEMS[index];
        let slot = ((first << 2) ^ second).wrapping_add(third) as usize % 16;
        assert!(table[slot] == 0, "two stems share a slot");
        (table[slot], index) = (STEMS[index][position], index + 1);
    }
    table
}

/// For one block, a bit at each anchor of each sort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Anchors {
    /// A digit with another digit among the two to four bytes before it, in a stretch that has at least four.
    pub digits: u64,
    /// `@`, the end of `%4`, `&#` or `\u`, a `/`, a colon or a hex digit after a colon, the end of `(at)` or `[at]`, and the flags ` -u` and ` -p`.
    pub signs: u64,
    /// The last of `TOKEN_RUN` token characters that begin a word.
    pub tokens: u64,
    /// The last letter of a stem.
    pub stems: u64,
}

/// Calls `visit` with each block from `from` that has anchors, until it returns false.
pub(crate) fn for_each(bytes: &[u8], from: usize, visit: &mut dyn FnMut(usize, Anchors) -> bool) {
    dispatch!(Level::new(), simd => blocks(simd, bytes, from, visit));
}

#[inline(always)]
fn blocks<S: Simd>(simd: S, bytes: &[u8], from: usize, visit: &mut dyn FnMut(usize, Anchors) -> bool) {
    // Starting early fills the masks that look behind.
    let mut at = from.saturating_sub(TOKEN_RUN + 1);
    let (mut wanted, mut spare) = (!low_bits(from - at), [b' '; BLOCK + 2]);
    let (mut last_digits, mut last_tokens, mut last_starts, mut last_alphanumeric, mut last_colon) = (0, 0, 0, 0, 0);
    while at < bytes.len() {
        let window = window(bytes, at, 2, &mut spare);
        let (block, one_back, two_back) =
            (Block::load(simd, &window[2..]), Block::load(simd, &window[1..]), Block::load(simd, window));
        let (first, second, third) = (two_back.lower(), one_back.lower(), block.lower());
        let digit = block.within(b'0', b'9');
        let alphanumeric = digit | third.within(b'a', b'z');
        let tokens = (alphanumeric | block.within(b'-', b'/') | block.is_in(&const { set(b"_+~=") })).to_bitmask();
        let doubled = first.0 + first.0;
        let slots = Block(((doubled + doubled) ^ second.0) + third.0);
        let stems = second.is(b'p') & third.is(b'w')
            | first.is_at(&const { letters(0) }, slots)
                & second.is_at(&const { letters(1) }, slots)
                & third.is_at(&const { letters(2) }, slots);
        let colons = block.is(b':').to_bitmask();
        let address = (block.within(b'/', b':') | third.within(b'a', b'f')).to_bitmask() & (colons << 1 | last_colon);
        let signs = block.is(b'@')
            | one_back.is(b'%') & block.is(b'4')
            | one_back.is(b'&') & block.is(b'#')
            | one_back.is(b'\\') & block.is(b'u')
            | two_back.is(b' ') & one_back.is(b'-') & (block.is(b'u') | block.is(b'p'))
            | first.is(b'a') & second.is(b't') & (block.is(b')') | block.is(b']'));

        let (digits, alphanumeric) = (digit.to_bitmask(), alphanumeric.to_bitmask());
        let starts = alphanumeric & !(alphanumeric << 1 | last_alphanumeric);
        // The end of the block before goes in front, in two halves so that each fits a register.
        let low = look_behind(digits << 16 | last_digits >> 48, tokens << 16 | last_tokens >> 48);
        let high = look_behind(digits >> 16, tokens >> 16);
        let join = |low: u64, high: u64| low >> 16 | high >> 32 << 48;
        let anchors = Anchors {
            digits: join(low.0, high.0) & wanted,
            signs: (signs.to_bitmask() | address) & wanted,
            tokens: join(low.1, high.1) & (starts << (TOKEN_RUN - 1) | last_starts >> (65 - TOKEN_RUN)) & wanted,
            stems: stems.to_bitmask() & wanted,
        };
        if anchors.digits | anchors.signs | anchors.tokens | anchors.stems != 0 && !visit(at, anchors) {
            return;
        }
        (last_digits, last_tokens, last_starts, last_alphanumeric, last_colon) =
            (digits, tokens, starts, alphanumeric >> 63, colons >> 63);
        (at, wanted) = (at + BLOCK, u64::MAX);
    }
}

/// The digits that end a chain of four, and the token characters that end a run of `TOKEN_RUN`.
#[inline(always)]
fn look_behind(digits: u64, tokens: u64) -> (u64, u64) {
    #[inline(always)]
    fn near(earlier: u64) -> u64 {
        let two = earlier << 1 | earlier << 2;
        two | two << 2
    }
    let two = tokens & tokens << 1;
    let four = two & two << 2;
    let eight = four & four << 4;
    (digits & near(digits & near(digits & near(digits))), eight & eight << 8)
}

pub(crate) fn is_stem(bytes: [u8; 3]) -> bool {
    let lower = bytes.map(|byte| byte | 0x20);
    lower.ends_with(b"pw") || STEMS.contains(&lower)
}

pub(crate) fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-'..=b'/' | b'_' | b'+' | b'~' | b'=')
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same definitions, a byte at a time.
    fn plainly(bytes: &[u8], at: usize) -> [bool; 4] {
        fn chain(bytes: &[u8], at: usize, links: usize) -> bool {
            bytes[at].is_ascii_digit()
                && (links == 0 || (at.saturating_sub(4)..at).any(|earlier| chain(bytes, earlier, links - 1)))
        }
        let back = |count: usize| at.checked_sub(count).map_or(b' ', |index| bytes[index]);
        let address = back(1) == b':' && (back(0).is_ascii_hexdigit() || b"/:".contains(&back(0)));
        let sign = back(0) == b'@'
            || matches!(&[back(1), back(0)], b"%4" | b"&#" | b"\\u")
            || [back(2), back(1)] == *b" -" && b"up".contains(&back(0))
            || [back(2) | 0x20, back(1) | 0x20] == *b"at" && b")]".contains(&back(0))
            || address;
        let token = (0..TOKEN_RUN).all(|count| is_token_byte(back(count)))
            && back(TOKEN_RUN - 1).is_ascii_alphanumeric()
            && !back(TOKEN_RUN).is_ascii_alphanumeric();
        let stem = is_stem([back(2), back(1), back(0)]);
        [chain(bytes, at, 3), sign, token, stem]
    }

    #[test]
    fn the_vector_pass_agrees_with_the_plain_definitions() {
        let pieces = [
            "KEY", "pas", "12", "7", " ", "-", "u", ":", "/", "@", "%", "4", "abcdefgh", "_", ".", "é", "--B", "pw",
            "at", ")", "&#", "\\", "señ", "f",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..random.usize(1..120)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let (bytes, from) = (text.as_bytes(), random.usize(..text.len()));
            let mut found = vec![[false; 4]; bytes.len()];
            for_each(bytes, from, &mut |at, anchors| {
                for (offset, found) in found[at..].iter_mut().take(BLOCK).enumerate() {
                    *found = [anchors.digits, anchors.signs, anchors.tokens, anchors.stems]
                        .map(|bits| bits >> offset & 1 != 0);
                }
                true
            });
            let expected: Vec<_> =
                (0..bytes.len()).map(|at| if at < from { [false; 4] } else { plainly(bytes, at) }).collect();
            assert_eq!(found, expected, "{text:?} from {from}");
        }
    }
}
