//! Drives the scan over only those sentences in which the vector pass saw everything that some phrase needs.

use std::ops::Range;

use super::gate::{Bits, Clause, Gate, Standing, has_all};
use super::judge::TOPIC_REACH;
use super::rules::Checker;
use super::scan::Scan;
use super::sweep::{Sighting, Sweep};
use crate::text::reader::is_abbreviation;
use crate::text::{Window, sort_by};

/// One or more whole sentences.
struct Candidate {
    span: Range<usize>,
    seen: Bits,
    has_topic: bool,
}

pub(super) fn scan_candidates(checker: &Checker, gate: &Gate, text: &str, scan: &mut Scan) {
    read_candidates(checker, gate, text, scan);
    if !checker.regexes.is_empty() {
        pass_over(checker, text, usize::MAX >> 1, scan);
    }
}

fn read_candidates(checker: &Checker, gate: &Gate, text: &str, scan: &mut Scan) {
    let mut sweep = Sweep::new(gate, &checker.vocabulary, text);
    sweep.cover(0..text.len(), &gate.rare);
    let mut sightings = std::mem::take(&mut sweep.sightings);
    let live = live_clauses(gate, &sightings);
    if live.is_empty() {
        return;
    }
    sort_by(&mut sightings, |sighting| sighting.0.into());
    let (mut topics, mut last_topic) = (Vec::new(), None);
    let reaches = |end: usize, start: usize| start as u64 <= end as u64 + TOPIC_REACH;
    for Candidate { span, mut seen, has_topic } in candidates(gate, text.as_bytes(), &sightings, &live) {
        last_topic = if has_topic { Some(span.end) } else { last_topic.filter(|&end| reaches(end, span.start)) };
        let (mut entries, mut is_wanted, mut needs_topic) = (Bits::default(), false, false);
        let (swept, mut is_complete) = (seen, seen == Bits::ALL);
        for clause in live.iter().filter(|clause| has_all(&swept, clause.swept)) {
            let is_possible = match clause.standing {
                Standing::Alone => true,
                Standing::Topic => false,
                Standing::AfterTopic => last_topic.is_some(),
            };
            if !is_possible || !scan.wants(clause.role) {
                continue;
            }
            if !has_all(&seen, clause.all) && !is_complete {
                sweep.sightings.reserve(64);
                sweep.cover(span.clone(), &gate.common);
                sweep.sightings.drain(..).for_each(|sighting| seen.add(gate.bits(sighting.1)));
                is_complete = true;
            }
            if has_all(&seen, clause.all) {
                entries.insert(clause.entry);
                (is_wanted, needs_topic) = (true, needs_topic || clause.standing == Standing::AfterTopic);
            }
        }
        if !is_wanted && swept != Bits::ALL {
            topics.extend(has_topic.then_some(span));
            continue;
        }
        // The scan cannot go back, so it reads the topics on its way if this phrase or a later one may need them.
        let may_need_topic = needs_topic || live.iter().any(|clause| clause.standing == Standing::AfterTopic);
        for topic in topics.drain(..).filter(|topic| may_need_topic && reaches(topic.end, span.start)) {
            read(checker, text, topic, Bits::default(), scan);
        }
        read(checker, text, span, entries, scan);
    }
}

fn read(checker: &Checker, text: &str, span: Range<usize>, entries: Bits, scan: &mut Scan) {
    if span.start as u64 > scan.position() {
        pass_over(checker, text, span.start, scan);
    }
    if span.end as u64 >= scan.position() {
        scan.focus(span.end, entries);
        scan.advance(checker, Window::whole(text), span.end as u64);
    }
}

/// No phrase matches before `end`. A regex may, so then the words are read for its sake alone.
fn pass_over(checker: &Checker, text: &str, end: usize, scan: &mut Scan) {
    if checker.regexes.is_empty() {
        return scan.skip_to(text, end);
    }
    scan.focus(end, Bits::default());
    scan.advance(checker, Window::whole(text), end as u64);
}

/// The clauses whose rare needs the text has somewhere. Topics and the phrases that need them count only together.
fn live_clauses<'a>(gate: &'a Gate, sightings: &[Sighting]) -> Vec<&'a Clause> {
    let (mut seen, mut live) = (Bits::default(), Vec::new());
    sightings.iter().for_each(|sighting| seen.add(gate.bits(sighting.1)));
    gate.passing(Standing::Topic, &seen, &mut live);
    let topics = live.len();
    if topics > 0 {
        gate.passing(Standing::AfterTopic, &seen, &mut live);
    }
    if live.len() == topics {
        live.clear();
    }
    gate.passing(Standing::Alone, &seen, &mut live);
    live
}

fn candidates<'a>(
    gate: &'a Gate,
    text: &'a [u8],
    mut rest: &'a [Sighting],
    live: &'a [&Clause],
) -> impl Iterator<Item = Candidate> {
    let (mut anchors, mut floor) = (Bits::default(), 0);
    live.iter().for_each(|clause| anchors.insert(clause.swept[0]));
    std::iter::from_fn(move || {
        let at = rest.iter().find(|sighting| gate.bits(sighting.1).meets(&anchors))?.0 as usize;
        let stops = |range: Range<usize>| {
            let start = range.start;
            memchr::memchr2_iter(b'.', b'\n', &text[range]).filter_map(move |offset| sure_end(text, start + offset))
        };
        let start = stops(floor..at).next_back().unwrap_or(floor);
        let end = stops(at..text.len()).next().unwrap_or(text.len());
        let (inside, after) =
            rest.split_at(rest.iter().take_while(|sighting| (sighting.0 as usize) < end.max(at + 1)).count());
        let mut seen = Bits::default();
        inside
            .iter()
            .filter(|sighting| sighting.0 as usize >= start)
            .for_each(|sighting| seen.add(gate.bits(sighting.1)));
        let mut topics = live.iter().take_while(|clause| clause.standing == Standing::Topic);
        (floor, rest) = (end, after);
        Some(Candidate { span: start..end, has_topic: topics.any(|clause| has_all(&seen, clause.swept)), seen })
    })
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
