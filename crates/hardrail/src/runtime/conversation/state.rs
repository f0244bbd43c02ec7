//! What a session remembers, as the sum of its changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use rpds::{RedBlackTreeMapSync, RedBlackTreeSetSync};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::Result;
use crate::authorize::{Hashes, History, Trust};
use crate::config::{Amount, Text};
use crate::host::Event;
use crate::redact::LITERAL;
use crate::redact::vault::{Entry, Placeholder, Vault};
use crate::runtime::engines::Engines;
use crate::runtime::local::Local;
use crate::text::hex;

/// A call that waits for a person.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PendingCall {
    /// Names it to `approve` and `reject`, in any process.
    pub id: String,
    /// As `group.tool`.
    pub tool: String,
    /// The call with its real values, for the person who approves it.
    pub preview: String,
    /// Why it waits.
    pub reason: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Waiting {
    pub call: PendingCall,
    pub order: u64,
    /// The fingerprint under which it was asked. Under another, its id would approve nothing.
    pub policy: String,
    pub pause: Option<Pause>,
}

/// A framework's id for a call that it has paused, and the session's key for that pause.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pause {
    pub call_id: String,
    pub key: String,
}

/// A person's yes or no.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Signature {
    pub approved: bool,
    pub by: String,
    pub expires: f64,
    #[serde(default)]
    pub tool: Option<String>,
    pub pause: Option<Pause>,
}

/// These are what dumps and stores hold.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Routine(String),
    ReadUntrusted,
    /// The money and the records used so far.
    Used(Amount, Amount),
    Typed(Hashes),
    Returned(Hashes),
    Vault(Entry),
    /// Values of a kind that the host named for hiding.
    Named(Arc<str>, Vec<Arc<str>>),
    /// By ticket. `None` takes one away.
    Waiting(String, Option<Waiting>),
    Signed(String, Option<Signature>),
    /// How many approvals a call has used. A ticket includes the count, so a used one never matches again.
    Approvals(String, u64),
    CallId(String),
    /// Whether a framework has paused this call for a person.
    Paused(String, bool),
    /// What a later request to the model needs, by the hash of its name. `None` takes one away.
    Kept(Vec<(String, Option<Arc<Value>>)>),
}

/// One conversation or run. Copying it costs the same however long it has run.
#[derive(Clone)]
pub(crate) struct Conversation {
    pub id: Arc<str>,
    /// Its redactor also hides the values named in this session.
    pub engines: Engines,
    pub local: Local,
    pub(super) history: History,
    pub(super) vault: Vault,
    pub(super) named: RedBlackTreeSetSync<(Arc<str>, Arc<str>)>,
    pub(super) waiting: RedBlackTreeMapSync<String, Waiting>,
    /// The order of the last call that waited.
    pub(super) last_order: u64,
    pub(super) signatures: RedBlackTreeMapSync<String, Signature>,
    pub(super) approvals_used: RedBlackTreeMapSync<String, u64>,
    pub(super) call_ids: RedBlackTreeSetSync<String>,
    pub(super) paused: RedBlackTreeSetSync<String>,
    pub(super) kept: RedBlackTreeMapSync<String, Arc<Value>>,
    journal: Vec<Change>,
    /// Set while a store has yet to take the changes: what must happen only if it does.
    pub deferred: Option<Deferred>,
}

#[derive(Clone, Default)]
pub(crate) struct Deferred {
    pub events: Vec<Event>,
    /// With their expiry.
    pub used_tickets: Vec<(String, f64)>,
    /// The ticket of each call, with the text like a placeholder that its tool gets.
    pub started: Vec<(String, Vec<Placeholder>)>,
}

impl Conversation {
    /// Without an id, it gets one from the salt.
    pub fn new(engines: &Engines, id: Option<&str>, salt: &str) -> Self {
        let mut conversation = Self {
            id: "".into(),
            engines: engines.clone(),
            local: Local::default(),
            history: History { trust: Trust::new(salt.into()), ..History::default() },
            vault: Vault::default(),
            named: Default::default(),
            waiting: Default::default(),
            last_order: 0,
            signatures: Default::default(),
            approvals_used: Default::default(),
            call_ids: Default::default(),
            paused: Default::default(),
            kept: Default::default(),
            journal: Vec::new(),
            deferred: None,
        };
        conversation.id = id.map_or_else(|| conversation.log_name().into(), Into::into);
        conversation
    }

    pub fn salt(&self) -> &Arc<str> {
        &self.history.trust.salt
    }

    pub(super) fn change(&mut self, change: Change) -> Result<()> {
        self.apply(&change)?;
        self.journal.push(change);
        Ok(())
    }

    /// The changes since this was last called.
    pub fn take_changes(&mut self) -> Vec<Change> {
        self.journal.extend(self.vault.journal.drain(..).map(Change::Vault));
        std::mem::take(&mut self.journal)
    }

    pub fn apply(&mut self, change: &Change) -> Result<()> {
        match change.clone() {
            Change::Routine(routine) => self.history.routine = Some(routine),
            Change::ReadUntrusted => self.history.has_read_untrusted = true,
            Change::Used(spent, records) => (self.history.spent, self.history.records) = (spent, records),
            Change::Typed(words) => self.history.trust.add_typed(&words),
            Change::Returned(values) => self.history.trust.add_returned(&values),
            Change::Vault(entry) => {
                // The policy may have lost the kind since, and the session's values must stay hidden.
                if let Entry::Values(kind, _) = &entry
                    && &**kind != LITERAL
                    && self.engines.redactor.kind_named(kind).is_none()
                {
                    Arc::make_mut(&mut self.engines.redactor).kind(&(**kind).into())?;
                }
                self.vault.apply(&entry);
            }
            Change::Named(kind, values) => {
                let texts: Vec<Text> = values.iter().map(|value| (**value).into()).collect();
                Arc::make_mut(&mut self.engines.redactor).hide(&(*kind).into(), &texts)?;
                values.into_iter().for_each(|value| self.named.insert_mut((kind.clone(), value)));
            }
            Change::Waiting(ticket, Some(waiting)) => {
                self.last_order = self.last_order.max(waiting.order);
                self.waiting.insert_mut(ticket, waiting);
            }
            Change::Waiting(ticket, None) => _ = self.waiting.remove_mut(&ticket),
            Change::Signed(ticket, Some(signature)) => self.signatures.insert_mut(ticket, signature),
            Change::Signed(ticket, None) => _ = self.signatures.remove_mut(&ticket),
            Change::Approvals(binding, count) => self.approvals_used.insert_mut(binding, count),
            Change::CallId(id) => self.call_ids.insert_mut(id),
            Change::Paused(key, true) => self.paused.insert_mut(key),
            Change::Paused(key, false) => _ = self.paused.remove_mut(&key),
            Change::Kept(entries) => entries.into_iter().for_each(|(key, value)| match value {
                Some(value) => self.kept.insert_mut(key, value),
                None => _ = self.kept.remove_mut(&key),
            }),
        }
        Ok(())
    }

    /// The fewest changes from which a new conversation becomes this one.
    pub fn changes(&self) -> Vec<Change> {
        let History { routine, has_read_untrusted, spent, records, trust } = &self.history;
        let mut named: BTreeMap<Arc<str>, Vec<Arc<str>>> = BTreeMap::new();
        self.named.iter().for_each(|(kind, value)| named.entry(kind.clone()).or_default().push(value.clone()));
        let mut changes = vec![Change::Used(*spent, *records)];
        changes.extend(routine.clone().map(Change::Routine));
        changes.extend(has_read_untrusted.then_some(Change::ReadUntrusted));
        changes.extend(trust.messages().map(Change::Typed).chain(trust.returned().map(Change::Returned)));
        changes.extend(named.into_iter().map(|(kind, values)| Change::Named(kind, values)));
        changes.extend(self.vault.entries().map(Change::Vault));
        changes.extend(self.waiting.iter().map(|(ticket, one)| Change::Waiting(ticket.clone(), Some(one.clone()))));
        changes.extend(self.signatures.iter().map(|(ticket, one)| Change::Signed(ticket.clone(), Some(one.clone()))));
        changes.extend(self.approvals_used.iter().map(|(binding, count)| Change::Approvals(binding.clone(), *count)));
        changes.extend(self.call_ids.iter().cloned().map(Change::CallId));
        changes.extend(self.paused.iter().map(|key| Change::Paused(key.clone(), true)));
        changes.extend(self.kept.iter().map(|(key, value)| Change::Kept(vec![(key.clone(), Some(value.clone()))])));
        changes
    }

    pub fn kept(&self, name: &[&str]) -> Option<Arc<Value>> {
        if self.kept.is_empty() { None } else { self.kept.get(&self.hash(name)).cloned() }
    }

    /// `None` takes it away.
    pub fn keep(&mut self, name: &[&str], value: Option<Value>) -> Result<()> {
        let (key, value) = (self.hash(name), value.map(Arc::new));
        if self.kept.get(&key) == value.as_ref() { Ok(()) } else { self.change(Change::Kept(vec![(key, value)])) }
    }

    /// Salted, so that nobody who reads the audit log can guess the arguments from it.
    pub fn hash(&self, parts: &[&str]) -> String {
        let hasher = parts.iter().fold(Sha256::new().chain_update(&**self.salt()), |hasher, part| {
            hasher.chain_update([0xff]).chain_update(part)
        });
        hex(&hasher.finalize()[..16])
    }

    /// The host's id may itself be personal, so the audit log gets a hash.
    pub fn log_name(&self) -> String {
        self.hash(&["id"])
    }

    /// Binds an approval to the policy, the tool and the final arguments, in whatever order their keys come.
    pub(super) fn binding(&self, fingerprint: &str, tool: &str, args: &Value) -> String {
        let mut sorted = args.clone();
        sorted.sort_all_objects();
        self.hash(&[fingerprint, tool, &sorted.to_string()])
    }

    pub(super) fn ticket(&self, binding: &str) -> String {
        format!("{binding}-{}", self.approvals_used.get(binding).copied().unwrap_or(0))
    }
}
