//! Has the matcher read only those sentences of a text that hold everything which some phrase needs.

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::boundary::Boundaries;
use super::plan::standing::{AFTER_TOPIC, ALONE, TOPIC, TRIGGER};
use super::plan::{Anchor, Clause, Prefilter};
use super::sweep::{Sweep, Word, Workspace};
use crate::check::matcher::bits::Bits;
use crate::check::matcher::judge::TOPIC_REACH;
use crate::check::matcher::program::Program;
use crate::check::matcher::run::{Focus, Matcher};
use crate::text::Window;

/// Words that are kept before the sentences among them are dealt with.
const KEPT_WORDS: usize = 4096;

/// Kept from one text to the next, since making it anew shows in the time of a check.
type Memory = (Workspace, Vec<Anchor>);

/// Whole sentences and their words.
struct Stretch<'a> {
    start: usize,
    end: usize,
    words: &'a [Word],
    boundaries: Boundaries<'a>,
    /// What the words meet that were dropped from an overlong first sentence.
    dropped: Option<&'a Bits>,
}

impl Stretch<'_> {
    /// One sentence, or more where their ends are in doubt.
    fn around(&self, anchor: &Anchor) -> Range<usize> {
        let start = self.boundaries.last(self.start..anchor.at).unwrap_or(self.start);
        start..self.boundaries.first(anchor.at + 1..self.end).unwrap_or(self.end)
    }
}

struct Candidates<'a> {
    program: &'a Program,
    prefilter: &'a Prefilter,
    text: &'a str,
    matcher: &'a mut Matcher,
    /// Those that the last candidate met.
    clauses: Vec<&'a Clause>,
    /// The end of the last sentence that was read and may hold a topic.
    last_topic: Option<usize>,
}

fn reaches(topic: usize, start: usize) -> bool {
    start as u64 <= topic as u64 + TOPIC_REACH
}

#[inline(always)]
fn has_topic_for(anchors: &[Anchor], start: usize) -> bool {
    anchors.iter().rev().take_while(|anchor| reaches(anchor.at, start)).any(|anchor| anchor.standings & TOPIC != 0)
}

#[inline(never)]
pub(crate) fn search(program: &Program, prefilter: &Prefilter, text: &str, matcher: &mut Matcher) {
    let mut candidates = Candidates { program, prefilter, text, matcher, clauses: Vec::new(), last_topic: None };
    thread_local!(static KEPT: Cell<Option<Box<Memory>>> = const { Cell::new(None) });
    let mut kept = KEPT.take().unwrap_or_default();
    let (mut sweep, anchors) = (Sweep::new(&program.vocabulary, text, &mut kept.0), &mut kept.1);
    dispatch!(Level::new(), simd => candidates.run(simd, &mut sweep, anchors));
    KEPT.set((text.len() <= 1 << 20).then_some(kept));
    if !program.regexes.is_empty() {
        candidates.read_for_regexes(usize::MAX >> 1);
    }
    matcher.tally_if_needed(program, text);
}

impl Candidates<'_> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, sweep: &mut Sweep, anchors: &mut Vec<Anchor>) {
        let (mut start, mut searched, mut dropped) = (0, 0, None);
        let mut is_last = self.text.is_empty();
        while !is_last {
            is_last = sweep.advance(simd);
            let (words, boundaries) = (sweep.words(), sweep.boundaries());
            let Some(position) = sweep.position().filter(|_| is_last || words.len() >= KEPT_WORDS) else { continue };
            let unsearched = std::mem::replace(&mut searched, position)..position;
            let Some(end) = (if is_last { Some(position) } else { boundaries.last(unsearched) }) else {
                self.prefilter.add_needs_met(simd, words, dropped.get_or_insert_default());
                // The last word may yet grow, and then makes a new pair with the one before it.
                sweep.forget(words.len() - 2);
                continue;
            };
            let words = &words[..words.iter().rposition(|word| (word.at as usize) < end).map_or(0, |last| last + 1)];
            anchors.clear();
            anchors.extend(dropped.and(words.first()).map(|word| Anchor { at: word.at as usize, standings: !0 }));
            self.prefilter.add_anchors(words, anchors);
            if !anchors.is_empty() {
                self.settle(&Stretch { start, end, words, boundaries, dropped: dropped.as_ref() }, anchors, is_last);
            }
            if !is_last {
                (start, dropped) = (end, None);
                sweep.forget(words.len());
            }
        }
    }

    #[inline(always)]
    fn settle(&mut self, stretch: &Stretch, anchors: &[Anchor], is_last: bool) {
        let has_topics = self.last_topic.is_some() || anchors.iter().any(|anchor| anchor.standings & TOPIC != 0);
        // The topics among the anchors from `unread` on are read only if a phrase turns out to need them.
        let (mut unread, mut next, mut wanted) = (0, 0, self.wanted());
        while let Some(anchor) = anchors.get(next) {
            let first = next;
            next += 1;
            if anchor.standings & (wanted | if has_topics { AFTER_TOPIC } else { 0 }) == 0 {
                continue;
            }
            let span = stretch.around(anchor);
            next += anchors[next..].iter().take_while(|later| later.at < span.end).count();
            let may_follow_topic = self.follows_topic(&span) || has_topic_for(&anchors[unread..next], span.start);
            let possible = wanted | if may_follow_topic { AFTER_TOPIC } else { 0 };
            if anchors[first..next].iter().all(|inside| inside.standings & possible == 0) {
                continue;
            }
            let standings = self.examine(stretch, &span);
            if standings & possible == 0 {
                continue;
            }
            // The matcher cannot go back, so it reads topics on its way if this phrase or a later one may need them.
            if has_topic_for(&anchors[unread..first], span.start) {
                let clauses = std::mem::take(&mut self.clauses);
                if standings & AFTER_TOPIC != 0 || !is_last || self.has_follower(stretch, &anchors[next..], span.start)
                {
                    self.read_topics(stretch, &anchors[unread..first], span.start);
                }
                self.clauses = clauses;
            }
            self.read_candidate(stretch, span, standings);
            (unread, wanted) = (next, self.wanted());
        }
        if !is_last {
            self.read_topics(stretch, &anchors[unread..], stretch.end);
        }
    }

    /// The standings that count with or without a topic. A notice need be called for only once.
    fn wanted(&self) -> u8 {
        if self.matcher.triggers < self.prefilter.triggered_rules { ALONE | TRIGGER } else { ALONE }
    }

    fn follows_topic(&self, span: &Range<usize>) -> bool {
        self.last_topic.is_some_and(|topic| reaches(topic, span.start))
    }

    /// Finds the clauses that a sentence meets and that could still matter, and returns their standings.
    #[inline(never)]
    fn examine(&mut self, stretch: &Stretch, span: &Range<usize>) -> u8 {
        let first = stretch.words.partition_point(|word| (word.at as usize) < span.start);
        let last = stretch.words.partition_point(|word| (word.at as usize) < span.end);
        let mut seen = stretch.dropped.filter(|_| first == 0).copied().unwrap_or_default();
        self.clauses.clear();
        dispatch!(Level::new(), simd => {
            self.prefilter.add_needs_met(simd, &stretch.words[first..last], &mut seen);
            self.prefilter.add_passing(&seen, &mut self.clauses);
        });
        self.clauses.retain(|clause| self.matcher.wants(clause.role));
        self.clauses.iter().fold(0, |standings, clause| standings | clause.standing)
    }

    /// Whether a sentence within reach of a topic before `topics_end` may hold a phrase that needs one.
    #[inline(never)]
    fn has_follower(&mut self, stretch: &Stretch, anchors: &[Anchor], topics_end: usize) -> bool {
        let mut examined = 0;
        for anchor in anchors.iter().filter(|anchor| anchor.standings & AFTER_TOPIC != 0) {
            if anchor.at >= examined {
                let span = stretch.around(anchor);
                if !reaches(topics_end, span.start) {
                    break;
                }
                if self.examine(stretch, &span) & AFTER_TOPIC != 0 {
                    return true;
                }
                examined = span.end;
            }
        }
        false
    }

    #[inline(never)]
    fn read_topics(&mut self, stretch: &Stretch, anchors: &[Anchor], before: usize) {
        let mut examined = 0;
        for anchor in anchors.iter().filter(|anchor| anchor.standings & TOPIC != 0 && reaches(anchor.at, before)) {
            if (examined..before).contains(&anchor.at) {
                let span = stretch.around(anchor);
                examined = span.end;
                if self.examine(stretch, &span) & TOPIC != 0 {
                    self.last_topic = Some(span.end);
                    self.read(stretch, span, Focus::default());
                }
            }
        }
    }

    #[inline(never)]
    fn read_candidate(&mut self, stretch: &Stretch, span: Range<usize>, standings: u8) {
        if standings & TOPIC != 0 {
            self.last_topic = Some(span.end);
        }
        let possible = ALONE | TRIGGER | if self.follows_topic(&span) { AFTER_TOPIC } else { 0 };
        if standings & possible != 0 {
            let mut focus = Focus::default();
            for clause in self.clauses.iter().filter(|clause| clause.standing & possible != 0) {
                focus.add(self.program, clause.entry);
            }
            self.read(stretch, span, focus);
        }
    }

    fn read(&mut self, stretch: &Stretch, span: Range<usize>, focus: Focus) {
        let between = self.matcher.position() as usize..span.start;
        if !between.is_empty() && self.program.regexes.is_empty() {
            self.matcher.skip_to(self.text, span.start, stretch.boundaries.last_line(between));
        } else if !between.is_empty() {
            self.read_for_regexes(span.start);
        }
        if span.end as u64 >= self.matcher.position() {
            self.matcher.focus(span.end, focus);
            self.matcher.advance(self.program, Window::whole(self.text), span.end as u64);
        }
    }

    /// No phrase matches before `end`, but a regex may.
    fn read_for_regexes(&mut self, end: usize) {
        self.matcher.focus(end, Focus::default());
        self.matcher.advance(self.program, Window::whole(self.text), end as u64);
    }
}
