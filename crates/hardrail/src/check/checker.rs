//! Chooses how to search a whole text: word by word, or by way of the prefilter.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::language::spec::Compliance;
use super::matcher::program::Program;
use super::matcher::run::Matcher;
use super::prefilter::candidates;
use super::prefilter::plan::Prefilter;
use crate::Result;
use crate::text::Window;

/// Reading this many bytes word by word takes about as long as planning the prefilter.
const WORTH_A_PREFILTER: usize = 16 << 10;

pub(crate) struct Checker {
    program: Program,
    /// Planned once it pays, so that a guard which checks one short draft never does.
    prefilter: OnceLock<Option<Prefilter>>,
    bytes_read: AtomicUsize,
}

impl std::ops::Deref for Checker {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.program
    }
}

impl Checker {
    pub fn new(spec: &Compliance, compiled_packs: &[u8]) -> Result<Self> {
        Ok(Self {
            program: Program::new(spec, compiled_packs)?,
            prefilter: OnceLock::new(),
            bytes_read: AtomicUsize::new(0),
        })
    }

    pub fn search(&self, text: &str) -> Matcher {
        let mut matcher = Matcher::default();
        self.search_into(text, &mut matcher);
        matcher
    }

    /// A matcher is large enough that moving it shows in the time of a check.
    pub fn search_into(&self, text: &str, matcher: &mut Matcher) {
        match self.prefilter_for(text) {
            Some(prefilter) => candidates::search(self, prefilter, text, matcher),
            None => matcher.advance(self, Window::whole(text), u64::MAX),
        }
    }

    fn prefilter_for(&self, text: &str) -> Option<&Prefilter> {
        let is_early = || self.bytes_read.fetch_add(text.len(), Ordering::Relaxed) + text.len() < WORTH_A_PREFILTER;
        if self.prefilter.get().is_none() && is_early() {
            return None;
        }
        self.prefilter.get_or_init(|| Prefilter::new(self)).as_ref()
    }
}
