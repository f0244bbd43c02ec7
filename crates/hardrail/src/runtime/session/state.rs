//! What a session remembers, and its dump.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::authorize::History;
use crate::config::{Table, Text};
use crate::redact::Vault;
use crate::text::hex;
use crate::{Error, ErrorCode, Result};

/// The format of a dump.
const VERSION: u64 = 1;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    version: u64,
    pub id: String,
    pub history: History,
    pub vault: Arc<Vault>,
    /// Values that the host named for hiding, by kind.
    pub named: BTreeMap<String, Vec<String>>,
    /// What people have answered, by ticket.
    pub answers: BTreeMap<String, Answer>,
    /// How many approvals each call has used. A ticket includes the count, so a used one never matches again.
    pub approvals_used: BTreeMap<String, u64>,
    pub call_ids: BTreeSet<String>,
    /// The calls that a framework has paused for a person.
    pub paused: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Answer {
    pub approved: bool,
    pub by: String,
    pub expires: f64,
}

impl State {
    pub fn new(id: String, history: History) -> Self {
        Self {
            version: VERSION,
            id,
            history,
            vault: Arc::default(),
            named: BTreeMap::new(),
            answers: BTreeMap::new(),
            approvals_used: BTreeMap::new(),
            call_ids: BTreeSet::new(),
            paused: BTreeSet::new(),
        }
    }

    pub fn dump(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// The errors quote nothing, since a dump holds personal data.
    pub fn parse(dump: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        let damaged = |error: serde_json::Error| {
            Error::new(
                ErrorCode::InvalidState,
                format!("this is not a session dump, or it is damaged near byte {}", error.column()),
            )
        };
        match serde_json::from_str::<Header>(dump).map_err(damaged)?.version {
            VERSION => serde_json::from_str(dump).map_err(damaged),
            version => Err(Error::new(
                ErrorCode::InvalidState,
                format!("this session dump is in format {version}, and this release reads format {VERSION}"),
            )),
        }
    }

    pub fn named_values(&self) -> Table<Vec<Text>> {
        self.named
            .iter()
            .map(|(kind, values)| (kind.as_str().into(), values.iter().map(|value| value.as_str().into()).collect()))
            .collect()
    }

    /// Salted, so that nobody who reads the audit log can guess the arguments from it.
    pub fn hash(&self, parts: &[&str]) -> String {
        let hasher = parts.iter().fold(Sha256::new().chain_update(&self.history.trust.salt), |hasher, part| {
            hasher.chain_update([0xff]).chain_update(part)
        });
        hex(&hasher.finalize()[..16])
    }

    /// Binds an approval to the policy, the tool and the final arguments, in whatever order their keys come.
    pub fn binding(&self, fingerprint: &str, tool: &str, args: &Value) -> String {
        let mut sorted = args.clone();
        sorted.sort_all_objects();
        self.hash(&[fingerprint, tool, &sorted.to_string()])
    }

    pub fn ticket(&self, binding: &str) -> String {
        format!("{binding}-{}", self.approvals_used.get(binding).copied().unwrap_or(0))
    }
}
