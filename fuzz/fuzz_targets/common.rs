#![allow(dead_code, reason = "each target uses a part")]

use hardrail::{Guard, NoHost, Release, Verdict};

/// A stream reads every word, so its verdict is that of the plain path.
pub fn streamed(guard: &Guard, mut text: &str, sizes: &[u8]) -> (String, Verdict) {
    let (mut stream, mut output) = (guard.stream(Release::Early).unwrap(), String::new());
    for size in sizes.iter().map(|size| usize::from(size % 16)).chain([text.len()]) {
        let (chunk, rest) = text.split_at(text.ceil_char_boundary(size));
        output += stream.push(chunk).unwrap();
        text = rest;
    }
    output += stream.finish(&NoHost).unwrap();
    (output, stream.verdict().unwrap().clone())
}

/// A guard takes up its candidate pass only once it has checked enough text.
pub fn warmed(guard: Guard) -> Guard {
    guard.check(&" ".repeat(1 << 15)).unwrap();
    guard
}
