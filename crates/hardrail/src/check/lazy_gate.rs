//! Chooses how to scan a whole text: word by word, or by way of the candidate pass.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::candidates;
use super::checker::Checker;
use super::gate::Gate;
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
        self.scan_into(text, &mut scan);
        scan
    }

    /// A scan is large enough that moving it shows in the time of a check.
    pub(crate) fn scan_into(&self, text: &str, scan: &mut Scan) {
        match self.gate_for(text) {
            Some(gate) => candidates::scan(self, gate, text, scan),
            None => scan.advance(self, Window::whole(text), u64::MAX),
        }
    }

    fn gate_for(&self, text: &str) -> Option<&Gate> {
        let LazyGate { gate, bytes_read } = &self.gate;
        if gate.get().is_none() && bytes_read.fetch_add(text.len(), Ordering::Relaxed) + text.len() < WORTH_A_GATE {
            return None;
        }
        gate.get_or_init(|| Gate::new(self)).as_ref()
    }
}
