//! A host whose resources come partly from another language, and otherwise from the standard host.

use std::collections::BTreeMap;

use hardrail::audit::Event;
use hardrail::internal::host_failed;
use hardrail::{Entry, File, Guard, Host, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What the core may ask of another language.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Now,
    Read,
    Folders,
    Link,
    Entry,
    Record,
}

pub struct Question {
    pub topic: Topic,
    /// The name of a file, a path, or an audit event.
    pub subject: Value,
}

/// Gives the answer, or the cause of its failure.
pub type Ask<'a> = &'a dyn Fn(Question) -> Result<Value, String>;

/// JavaScript answers `{"value": ...}` or `{"error": "..."}`. `None` stands for a callback that could not be called.
pub fn answer(reply: Option<Value>) -> Result<Value, String> {
    let mut reply = reply.filter(Value::is_object).ok_or("the callback threw")?;
    reply["error"].as_str().map(str::to_owned).map_or_else(|| Ok(reply["value"].take()), Err)
}

/// What a program supplies to a guard.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Resources {
    pub env: Option<BTreeMap<String, Option<String>>>,
    /// For the standard host, which wasm does not have.
    pub folder: Option<String>,
    pub audit_log: Option<String>,
    /// What the other language answers itself.
    pub topics: Vec<Topic>,
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn standard(
    guard: &Guard,
    folder: Option<String>,
    log: Option<String>,
) -> Result<impl Host + Send + Sync + use<>> {
    let mut system = hardrail_host::System::new(guard.clone());
    system = if let Some(folder) = folder { system.with_files(folder)? } else { system };
    if let Some(log) = log { system.with_audit_log(log) } else { Ok(system) }
}

#[cfg(target_family = "wasm")]
pub(crate) fn standard(_: &Guard, _: Option<String>, _: Option<String>) -> Result<impl Host + Send + Sync + use<>> {
    Ok(hardrail::NoHost)
}

pub(crate) struct Foreign<'a> {
    pub standard: &'a dyn Host,
    pub topics: &'a [Topic],
    pub ask: Ask<'a>,
}

impl Foreign<'_> {
    /// `None` if the standard host is to answer.
    fn ask<T: DeserializeOwned>(&self, topic: Topic, subject: impl Into<Value>) -> Option<Result<T>> {
        let what = match topic {
            Topic::Now => "the clock failed",
            Topic::Record => "the audit record could not be written",
            Topic::Read | Topic::Folders | Topic::Link | Topic::Entry => "a file could not be read",
        };
        let answer = self.topics.contains(&topic).then(|| (self.ask)(Question { topic, subject: subject.into() }))?;
        let mistyped = |_| "it gave a value of the wrong type".to_owned();
        Some(
            answer
                .and_then(|answer| serde_json::from_value(answer).map_err(mistyped))
                .map_err(|cause| host_failed(what, &cause)),
        )
    }
}

impl Host for Foreign<'_> {
    fn now(&self) -> Result<f64> {
        self.ask(Topic::Now, ()).unwrap_or_else(|| self.standard.now())
    }

    fn read(&self, name: &str) -> Result<Option<File>> {
        self.ask(Topic::Read, name).unwrap_or_else(|| self.standard.read(name))
    }

    fn folders(&self) -> Result<Vec<String>> {
        self.ask(Topic::Folders, ()).unwrap_or_else(|| self.standard.folders())
    }

    fn read_link(&self, path: &str) -> Result<Option<String>> {
        self.ask(Topic::Link, path).unwrap_or_else(|| self.standard.read_link(path))
    }

    fn entry(&self, path: &str) -> Result<Option<Entry>> {
        self.ask(Topic::Entry, path).unwrap_or_else(|| self.standard.entry(path))
    }

    fn keeps_records(&self) -> bool {
        self.topics.contains(&Topic::Record) || self.standard.keeps_records()
    }

    fn record(&self, event: &Event) -> Result<()> {
        self.ask(Topic::Record, event).unwrap_or_else(|| self.standard.record(event))
    }
}
