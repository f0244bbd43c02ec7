//! Drives the scan over a whole text, and where it can, over the candidate sentences alone.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::bits::Bits;
use super::candidates::Candidates;
use super::checker::Checker;
use super::gate::{Gate, standing};
use super::judge::TOPIC_REACH;
use super::scan::Scan;
use crate::text::Window;

/// Reading this many bytes word by word takes about as long as planning the candidate pass.
const WORTH_A_GATE: usize = 16 << 10;

/// Planned once it pays, so that a guard which checks one short draft never does.
#[derive(Default)]
pub(super) struct LazyGate {
    gate: OnceLock<Option<Gate>>,
    bytes_read: AtomicUsize,
}

impl Checker {
    pub(crate) fn scan(&self, text: &str) -> Scan {
        let mut scan = Scan::default();
        match self.gate_for(text) {
            Some(gate) => self.scan_candidates(&Candidates::find(gate, &self.vocabulary, text), text, &mut scan),
            None => scan.advance(self, Window::whole(text), u64::MAX),
        }
        scan
    }

    fn gate_for(&self, text: &str) -> Option<&Gate> {
        let LazyGate { gate, bytes_read } = &self.gate;
        if gate.get().is_none() && bytes_read.fetch_add(text.len(), Ordering::Relaxed) + text.len() < WORTH_A_GATE {
            return None;
        }
        gate.get_or_init(|| Gate::new(self)).as_ref()
    }

    fn scan_candidates(&self, Candidates { list, clauses, .. }: &Candidates, text: &str, scan: &mut Scan) {
        let reaches = |end: usize, start: usize| start as u64 <= end as u64 + TOPIC_REACH;
        let mut last_topic = None;
        for (index, candidate) in list.iter().enumerate() {
            let (span, has_topic) = (&candidate.span, candidate.standings & standing::TOPIC != 0);
            last_topic = if has_topic { Some(span.end) } else { last_topic.filter(|&end| reaches(end, span.start)) };
            let possible = standing::ALONE | if last_topic.is_some() { standing::AFTER_TOPIC } else { 0 };
            let (mut entries, mut is_wanted) = (Bits::default(), false);
            for clause in &clauses[candidate.clauses.clone()] {
                if clause.standing & possible != 0 && scan.wants(clause.role) {
                    entries.insert(clause.entry);
                    is_wanted = true;
                }
            }
            // The scan cannot go back, so it reads a topic on its way if a later phrase may need it.
            let mut later = list[index + 1..].iter().take_while(|later| reaches(span.end, later.span.start));
            if is_wanted || has_topic && later.any(|later| later.standings & standing::AFTER_TOPIC != 0) {
                if span.start as u64 > scan.position() {
                    self.pass_over(text, span.start, scan);
                }
                if span.end as u64 >= scan.position() {
                    scan.focus(span.end, entries);
                    scan.advance(self, Window::whole(text), span.end as u64);
                }
            }
        }
        if !self.regexes.is_empty() {
            self.pass_over(text, usize::MAX >> 1, scan);
        }
    }

    /// No phrase matches before `end`. A regex may, so then the words are read for its sake alone.
    fn pass_over(&self, text: &str, end: usize, scan: &mut Scan) {
        if self.regexes.is_empty() {
            return scan.skip_to(text, end);
        }
        scan.focus(end, Bits::default());
        scan.advance(self, Window::whole(text), end as u64);
    }
}
