//! The format of a dump, of a head and of a part. The errors quote nothing, since each holds personal data.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{cipher, format_1};
use crate::host::{self, Host};
use crate::runtime::conversation::{Change, Conversation};
use crate::runtime::engines::Engines;
use crate::text::json;
use crate::{Error, ErrorCode, Result};

const VERSION: u64 = 2;

/// A dump is a head with no part before it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    version: u64,
    pub id: Arc<str>,
    pub salt: Arc<str>,
    /// Seconds since 1970, if the policy lets sessions expire.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    changed: Option<f64>,
    /// The name of the part before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier: Option<String>,
    pub changes: Vec<Arc<Change>>,
    #[serde(skip)]
    is_encrypted: bool,
}

pub(super) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidState, message)
}

/// The key of the sessions, if the policy asks for one.
pub(super) fn key(engines: &Engines) -> Result<Option<&str>> {
    match (&engines.loaded.spec.sessions.key_from_env, &engines.session_key) {
        (Some(name), None) => Err(host::missing(&format!("the environment variable {name}"))),
        (_, key) => Ok(key.as_deref()),
    }
}

pub(crate) fn dump(conversation: &Conversation, host: &dyn Host) -> Result<String> {
    Record::new(conversation, None, conversation.changes())
        .stamped(&conversation.engines, host)?
        .write(key(&conversation.engines)?)
}

impl Record {
    pub(super) fn new(conversation: &Conversation, earlier: Option<String>, changes: Vec<Change>) -> Self {
        let (id, salt, changes) =
            (conversation.id.clone(), conversation.salt().clone(), changes.into_iter().map(Arc::new).collect());
        Self { version: VERSION, id, salt, changed: None, earlier, changes, is_encrypted: false }
    }

    /// As it is written now, under this policy.
    pub(super) fn stamped(self, engines: &Engines, host: &dyn Host) -> Result<Self> {
        let changed = engines.loaded.spec.sessions.lifetime().map(|_| host.now()).transpose()?;
        Ok(Self { changed, is_encrypted: key(engines)?.is_some(), ..self })
    }

    /// Whether it was written before the policy had its key or its expiry.
    pub(super) fn is_behind(&self, engines: &Engines) -> bool {
        let sessions = &engines.loaded.spec.sessions;
        sessions.key_from_env.is_some() && !self.is_encrypted
            || sessions.expire_after.is_some() && self.changed.is_none()
    }

    pub fn has_expired(&self, engines: &Engines, host: &dyn Host) -> Result<bool> {
        let Some((changed, lifetime)) = self.changed.zip(engines.loaded.spec.sessions.lifetime()) else {
            return Ok(false);
        };
        Ok(host.now()? >= changed + lifetime as f64)
    }

    pub(super) fn write(&self, key: Option<&str>) -> Result<String> {
        let text = json(self)?;
        match key {
            Some(key) => json(&json!({"version": VERSION, "encrypted": cipher::encrypt(key, &text)?})),
            None => Ok(text),
        }
    }

    /// Reads a head or a dump, with the policy's key.
    pub fn open(text: &str, engines: &Engines) -> Result<Self> {
        Self::read(text, key(engines)?)
    }

    pub(super) fn read(text: &str, key: Option<&str>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
            encrypted: Option<String>,
        }
        let damaged = |error: serde_json::Error| {
            invalid(format!(
                "this is not a session dump in a known format, or it is damaged near byte {}",
                error.column()
            ))
        };
        let Header { version, encrypted } = serde_json::from_str(text).map_err(damaged)?;
        match (version, encrypted, key) {
            (1, ..) => {
                let dump: format_1::Dump = serde_json::from_str(text).map_err(damaged)?;
                let (id, salt, changes) =
                    (dump.id.clone(), dump.salt(), dump.changes().into_iter().map(Arc::new).collect());
                Ok(Self { version: VERSION, id, salt, changed: None, earlier: None, changes, is_encrypted: false })
            }
            (VERSION, None, _) => serde_json::from_str(text).map_err(damaged),
            (VERSION, Some(_), None) => {
                Err(invalid("this session is encrypted")
                    .with_help("name its key's variable under sessions.key_from_env"))
            }
            (VERSION, Some(encrypted), Some(key)) => {
                let text = cipher::decrypt(key, &encrypted);
                let text =
                    text.ok_or_else(|| invalid("this session was encrypted with another key, or it is damaged"))?;
                Ok(Self { is_encrypted: true, ..serde_json::from_str(&text).map_err(damaged)? })
            }
            _ => Err(invalid(format!(
                "this session dump is in format {version}, and this release reads formats 1 to {VERSION}"
            ))),
        }
    }

    /// The conversation before any of its changes.
    pub fn empty(&self, engines: &Engines) -> Conversation {
        Conversation::new(engines, Some(&self.id), &self.salt)
    }

    pub fn applied_to(&self, mut conversation: Conversation) -> Result<Conversation> {
        let applied = self.changes.iter().try_for_each(|change| conversation.apply(change));
        applied
            .map(|()| conversation)
            .map_err(|_| invalid("this session dump is damaged: it names a kind that cannot be"))
    }
}
