//! Drives the scan over only those sentences in which the vector pass saw everything that some phrase needs.

use std::ops::Range;

use super::gate::{Bits, Clause, Gate};
use super::judge::TOPIC_REACH;
use super::rules::{Checker, Role};
use super::scan::Scan;
use super::sweep::{OPAQUE, sweep};
use crate::text::Window;
use crate::text::reader::is_abbreviation;

/// One or more whole sentences, and the bits seen in them.
struct Candidate {
    span: Range<usize>,
    bits: Bits,
}

pub(super) fn scan_candidates(checker: &Checker, gate: &Gate, text: &str, scan: &mut Scan) {
    let sightings = sweep(gate, &checker.vocabulary, text);
    let seen = sightings.iter().fold(0, |seen, sighting| seen | sighting.1);
    let is_topic = |clause: &Clause| matches!(clause.role, Role::Topic(_));
    let mut live: Vec<&Clause> = gate.clauses.iter().filter(|clause| clause.bits & !seen == 0).collect();
    if !live.iter().any(|clause| is_topic(clause)) {
        live.retain(|clause| !clause.needs_topic);
    }
    if !live.iter().any(|clause| clause.needs_topic) {
        live.retain(|clause| !is_topic(clause));
    }
    let anchors = live.iter().fold(0, |anchors, clause| anchors | clause.anchor);
    let candidates = group(text.as_bytes(), &sightings, anchors, &live);
    let passing = |candidate: &Candidate| {
        let bits = candidate.bits;
        live.iter().filter(move |clause| clause.bits & !bits == 0)
    };
    // A topic is read only for the sake of a phrase shortly after it, and such a phrase only shortly after a topic.
    let (mut dependent, mut last_topic) = (0, None);
    for (index, candidate) in candidates.iter().enumerate() {
        let near = |end: usize, start: usize| start as u64 <= end as u64 + TOPIC_REACH;
        let mut is_wanted = false;
        if passing(candidate).any(|clause| is_topic(clause)) {
            dependent = dependent.max(index);
            while candidates.get(dependent).is_some_and(|later| !passing(later).any(|clause| clause.needs_topic)) {
                dependent += 1;
            }
            is_wanted = candidates.get(dependent).is_some_and(|later| near(candidate.span.end, later.span.start));
            last_topic = Some(candidate.span.end);
        }
        let has_topic = last_topic.is_some_and(|end| near(end, candidate.span.start));
        let matters =
            |clause: &&Clause| !is_topic(clause) && (has_topic || !clause.needs_topic) && scan.wants(clause.role);
        if is_wanted || candidate.bits == OPAQUE || passing(candidate).any(matters) {
            if candidate.span.start as u64 > scan.position() {
                scan.skip_to(text, candidate.span.start);
            }
            if candidate.span.end as u64 >= scan.position() {
                scan.advance(checker, Window::whole(text), candidate.span.end as u64);
            }
        }
    }
}

fn group(text: &[u8], sightings: &[(usize, Bits)], anchors: Bits, live: &[&Clause]) -> Vec<Candidate> {
    let (mut candidates, mut floor, mut rest) = (Vec::new(), 0, sightings);
    while let Some(&(at, _)) = rest.iter().find(|sighting| sighting.1 & anchors != 0 || sighting.1 == OPAQUE) {
        let stops = |range: Range<usize>| {
            let start = range.start;
            memchr::memchr2_iter(b'.', b'\n', &text[range]).filter_map(move |offset| sure_end(text, start + offset))
        };
        let start = stops(floor..at).next_back().unwrap_or(floor);
        let end = stops(at..text.len()).next().unwrap_or(text.len());
        let (inside, after) = rest.split_at(rest.partition_point(|sighting| sighting.0 < end));
        let bits = inside.iter().filter(|sighting| sighting.0 >= start).fold(0, |bits, sighting| bits | sighting.1);
        if bits == OPAQUE || live.iter().any(|clause| clause.bits & !bits == 0) {
            candidates.push(Candidate { span: start..end, bits });
        }
        (floor, rest) = (end, after);
    }
    candidates
}

/// At a full stop or a newline: where the sentence ends, if the bytes around leave no doubt that it does.
fn sure_end(text: &[u8], at: usize) -> Option<usize> {
    let after = &text[at + 1..];
    if text[at] == b'\n' {
        let indent = after.iter().take(8).take_while(|&&byte| byte == b' ').count();
        return matches!(after[indent..], [b'\n' | b'|', ..] | [b'\r', b'\n', ..] | [b'-' | b'*', b' ', ..])
            .then_some(at);
    }
    let word = &text[at - text[..at].iter().rev().take(8).take_while(|byte| byte.is_ascii_lowercase()).count()..at];
    let is_whole =
        word.len() == 8 || word.len() >= 2 && text[..at - word.len()].ends_with(b" ") && !is_abbreviation(word);
    (is_whole && matches!(after, [b' ' | b'\n', ..])).then_some(at + 1)
}
