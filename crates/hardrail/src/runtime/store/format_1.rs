//! The first format of a dump, which held the whole state as one object.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use crate::authorize::Hashes;
use crate::config::Amount;
use crate::redact::vault::Entry;
use crate::runtime::conversation::{Change, Signature};

type ByKind = BTreeMap<Arc<str>, Vec<Arc<str>>>;

#[derive(Deserialize)]
pub(super) struct Dump {
    pub id: Arc<str>,
    history: History,
    vault: ByKind,
    named: ByKind,
    answers: BTreeMap<String, Signature>,
    approvals_used: BTreeMap<String, u64>,
    call_ids: Vec<String>,
    paused: Vec<String>,
}

#[derive(Deserialize)]
struct History {
    routine: Option<String>,
    has_read_untrusted: bool,
    spent: Amount,
    records: Amount,
    trust: Trust,
}

#[derive(Deserialize)]
struct Trust {
    salt: Arc<str>,
    /// A zero ends each message, and a history repeats its messages.
    typed: Vec<u64>,
    returned: Vec<u64>,
}

impl Dump {
    pub fn salt(&self) -> Arc<str> {
        self.history.trust.salt.clone()
    }

    pub fn changes(self) -> Vec<Change> {
        let History { routine, has_read_untrusted, spent, records, trust } = self.history;
        let mut messages: Vec<&[u64]> =
            trust.typed.split(|&word| word == 0).filter(|words| !words.is_empty()).collect();
        messages.sort_unstable();
        messages.dedup();
        let mut changes = vec![Change::Used(spent, records), Change::Returned(Hashes(trust.returned.into()))];
        changes.extend(routine.map(Change::Routine));
        changes.extend(has_read_untrusted.then_some(Change::ReadUntrusted));
        changes.extend(messages.into_iter().map(|words| Change::Typed(Hashes(words.into()))));
        changes.extend(self.named.into_iter().map(|(kind, values)| Change::Named(kind, values)));
        // Format 1 does not say whether a secret was replaced.
        changes.push(Change::Vault(Entry::Secret));
        changes.extend(self.vault.into_iter().map(|(kind, values)| Change::Vault(Entry::Values(kind, values))));
        changes.extend(self.answers.into_iter().map(|(ticket, signature)| Change::Signed(ticket, Some(signature))));
        changes.extend(self.approvals_used.into_iter().map(|(binding, count)| Change::Approvals(binding, count)));
        changes.extend(self.call_ids.into_iter().map(Change::CallId));
        changes.extend(self.paused.into_iter().map(|key| Change::Paused(key, true)));
        changes
    }
}
