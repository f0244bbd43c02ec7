//! JavaScript's strings as UTF-8. V8 copies UTF-16 far faster than it encodes, and this is twice as fast as `encoding_rs`.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x16, u8x32};

use super::blocks::{BLOCK, window};

const UNITS: usize = BLOCK / 2;
/// A larger buffer is not kept between calls.
const KEPT_BYTES: usize = 1 << 20;

/// `units` are little-endian. A lone surrogate becomes U+FFFD.
#[inline]
pub fn with_utf16<T>(units: &[u8], work: impl FnOnce(&str) -> T) -> T {
    thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let mut buffer = BUFFER.take();
    let result = work(transcode(units, &mut buffer));
    if buffer.len() <= KEPT_BYTES {
        BUFFER.set(buffer);
    }
    result
}

#[inline(never)]
fn transcode<'a>(units: &[u8], buffer: &'a mut Vec<u8>) -> &'a str {
    let length = dispatch!(Level::new(), simd => write(simd, &units[..units.len() & !1], buffer));
    // SAFETY: `write` counts only bytes below 0x80, and those of `char::encode_utf8`.
    #[expect(unsafe_code, reason = "validating would take as long as writing")]
    unsafe {
        str::from_utf8_unchecked(&buffer[..length])
    }
}

#[inline(always)]
fn write<S: Simd>(simd: S, units: &[u8], buffer: &mut Vec<u8>) -> usize {
    let (mut read, mut written, mut spare) = (0, 0, [0; BLOCK]);
    while read < units.len() {
        // Room for the rest if it is ASCII, and for a last vector.
        let room = written + (units.len() - read) / 2 + UNITS;
        if buffer.len() < room {
            buffer.resize(room + room / 2, 0);
        }
        let mut wide = 0;
        for (block, bytes) in units[read..].as_chunks().0.iter().zip(buffer[written..].as_chunks_mut().0) {
            wide = narrow(simd, block, bytes);
            if wide != 0 {
                break;
            }
            (read, written) = (read + BLOCK, written + UNITS);
        }
        if let (0, Some(bytes)) = (wide, buffer[written..].first_chunk_mut()) {
            wide = narrow(simd, window(units, read, 0, &mut spare), bytes);
        }
        let plain = (wide.trailing_zeros() as usize).min((units.len() - read) / 2);
        (read, written) = (read + 2 * plain, written + plain);
        while let Some(c) = wide_char(&units[read..]).filter(|_| written + 4 <= buffer.len()) {
            (read, written) = (read + 2 * c.len_utf16(), written + c.encode_utf8(&mut buffer[written..]).len());
        }
    }
    written
}

/// Writes each unit as a byte, and returns a bit for each from 0x7f up. The unsigned narrowing miscompiles for wasm.
#[inline(always)]
fn narrow<S: Simd>(simd: S, units: &[u8; BLOCK], bytes: &mut [u8; UNITS]) -> u64 {
    let low = u8x32::from_slice(simd, &units[..UNITS]).bitcast::<i16x16<S>>();
    let narrowed = low.saturating_narrow(u8x32::from_slice(simd, &units[UNITS..]).bitcast());
    narrowed.bitcast::<u8x32<S>>().store_slice(bytes);
    (narrowed + 1).simd_lt(1).to_bitmask()
}

/// The first character, if it is from 0x7f up.
#[inline(always)]
fn wide_char(units: &[u8]) -> Option<char> {
    let first = u32::from(u16::from_le_bytes(*units.first_chunk()?));
    let code = match (first, units) {
        (..0x7f, _) => return None,
        (0xd800..0xdc00, &[_, _, low, high @ 0xdc..0xe0, ..]) => {
            0x1_0000 + ((first & 0x3ff) << 10 | u32::from(high & 3) << 8 | u32::from(low))
        }
        _ => first,
    };
    Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
}

#[test]
fn it_agrees_with_the_standard_library() {
    let edges =
        [0, 0x7f, 0x80, 0xff, 0x100, 0x7ff, 0x800, 0x7fff, 0x8000, 0xd7ff, 0xd800, 0xdbff, 0xdc00, 0xdfff, 0xffff];
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..20_000 {
        let odds = 1 + round % 50;
        let units = Vec::from_iter((0..random.usize(..200)).map(|_| match random.usize(..odds) {
            0 => edges[random.usize(..edges.len())],
            1 => random.u16(..),
            _ => random.u16(..0x80),
        }));
        let bytes = Vec::from_iter(units.iter().flat_map(|unit| unit.to_le_bytes()));
        assert_eq!(transcode(&bytes, &mut Vec::new()).as_bytes(), String::from_utf16_lossy(&units).as_bytes());
    }
}
