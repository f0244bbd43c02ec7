//! What the core needs from the world. It asks only when a decision depends on it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, ErrorCode, Result};

/// The fields of a record before it takes its place in the chain.
#[derive(Clone, Serialize, Deserialize)]
pub struct Event(pub(crate) Map<String, Value>);

/// A file that a policy names.
#[derive(Deserialize)]
pub struct File {
    /// Its content.
    pub text: String,
    /// Seconds since 1970.
    pub modified: Option<f64>,
}

/// What lies at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// A file, or anything else that is no folder.
    File,
    /// A folder.
    Folder,
}

impl From<&Event> for Value {
    fn from(event: &Event) -> Self {
        event.0.clone().into()
    }
}

pub(crate) fn missing(what: &str) -> Error {
    Error::new(ErrorCode::MissingResource, format!("the policy needs {what}, which the host did not supply"))
        .with_help("load the policy from its file, or pass env, files, clock and audit to the guard")
}

/// Whatever a host leaves out is an error in the operations that need it.
pub trait Host {
    /// Seconds since 1970.
    fn now(&self) -> Result<f64> {
        Err(missing("a clock"))
    }

    /// A file that the policy names, or `None` if there is no such file.
    fn read(&self, name: &str) -> Result<Option<File>> {
        Err(missing(&format!("the file {name}")))
    }

    /// The real, absolute folders from which a relative path may be opened: the policy's, then the working one.
    /// A host without a file system has none.
    fn folders(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// The target of the link at this absolute path, or `None` if nothing or something else is there.
    fn read_link(&self, _path: &str) -> Result<Option<String>> {
        Ok(None)
    }

    /// What is at this absolute path, if anything. Only a host with folders is asked; without an answer, every write
    /// counts as overwriting.
    fn entry(&self, _path: &str) -> Result<Option<Entry>> {
        Err(missing("a file system"))
    }

    /// Whether there is an audit log.
    fn keeps_records(&self) -> bool {
        false
    }

    /// Seals the event with [`crate::audit::seal`] and stores the line durably.
    fn record(&self, _event: &Event) -> Result<()> {
        Err(missing("an audit log"))
    }

    /// What the store holds under this key.
    fn load(&self, _id: &str) -> Result<Option<String>> {
        Err(missing("a store"))
    }

    /// Asks the store to remove the session this many seconds from now, unless it changes before.
    fn expire(&self, _id: &str, _seconds: u64) -> Result<()> {
        Ok(())
    }

    /// Stores `state` if the store still holds `expected`, and says whether it did.
    fn swap(&self, _id: &str, _expected: Option<&str>, _state: &str) -> Result<bool> {
        Err(missing("a store"))
    }
}

/// A host with nothing to offer, which is enough for a policy that names no resource.
pub struct NoHost;

impl Host for NoHost {}
