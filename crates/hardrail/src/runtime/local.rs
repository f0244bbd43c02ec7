//! What the copies of one session share within a process, and never store.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use super::conversation::Detour;
use crate::redact::vault::{Entry, Placeholder};
use crate::text::{Map, Set};

/// The latest calls whose start is remembered.
const MAX_CALLS: usize = 256;

#[derive(Clone, Default)]
pub(crate) struct Local(Arc<Mutex<Shared>>);

#[derive(Default)]
pub(crate) struct Shared {
    /// What replies and streams have left for the session's next operation to note.
    pub notes: Vec<Entry>,
    /// By the hash of each text that has gone to the model: a list of the form that it went in, unless that is its own.
    pub sent: BTreeMap<String, Value>,
    /// By signature: reasoning that an unfinished stream has shown, as written and as shown.
    pub unkept: Map<String, (Value, Value, Detour)>,
    /// The provider's own tools that the policy no longer lets the model have.
    pub withdrawn: BTreeSet<String>,
    /// The tickets of the calls that have not ended.
    running: Vec<String>,
    /// How many calls have started.
    clock: u64,
    started: VecDeque<(String, u64)>,
    /// By ticket: the text like a placeholder that a running tool has been given, and may pass to another tool.
    planted: Vec<(String, Placeholder)>,
    /// When each placeholder was last handed out.
    shown: Map<Placeholder, u64>,
}

impl Local {
    pub fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shared {
    pub fn start_call(&mut self, ticket: &str, planted: Vec<Placeholder>) {
        self.planted.extend(planted.into_iter().map(|text| (ticket.to_owned(), text)));
        self.running.drain(..self.running.len().saturating_sub(MAX_CALLS));
        self.running.push(ticket.to_owned());
        self.clock += 1;
        self.started.truncate(MAX_CALLS - 1);
        self.started.push_front((ticket.to_owned(), self.clock));
    }

    pub fn end_call(&mut self, ticket: Option<&str>) {
        self.planted.retain(|(own, _)| Some(own.as_str()) != ticket);
        let ended = self.running.iter().position(|own| Some(own.as_str()) == ticket);
        ended.into_iter().for_each(|index| _ = self.running.remove(index));
    }

    /// For calls whose results were never taken in.
    pub fn end_all_calls(&mut self) {
        self.planted.clear();
        self.running.clear();
    }

    pub fn has_running_call(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn planted(&self) -> Set<Placeholder> {
        self.planted.iter().map(|(_, text)| text.clone()).collect()
    }

    pub fn start_of(&self, ticket: &str) -> Option<u64> {
        self.started.iter().find(|(known, _)| known == ticket).map(|(_, start)| *start)
    }

    pub fn note_shown(&mut self, placeholders: Vec<Placeholder>) {
        let now = self.clock;
        self.shown.extend(placeholders.into_iter().filter(|_| now > 0).map(|placeholder| (placeholder, now)));
    }

    pub fn was_shown_since(&self, placeholder: &Placeholder, start: u64) -> bool {
        self.shown.get(placeholder).is_some_and(|shown| *shown >= start)
    }
}
