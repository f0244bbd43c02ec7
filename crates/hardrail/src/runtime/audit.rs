//! The audit log: JSON Lines in which each record carries the hash of the one before.

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::engines::Engines;
use crate::check::Verdict;
use crate::config::civil_date;
pub use crate::host::Event;
use crate::host::{self, Host};
use crate::text::hex;
use crate::{Error, Result};

/// The format of a record.
const VERSION: u64 = 1;
const HASH_FIELD: &str = ",\"hash\":\"";

impl Event {
    /// Fields that are null are left out.
    pub(crate) fn new(name: &str, fields: Value) -> Self {
        let fields = if let Value::Object(fields) = fields { fields } else { Map::new() };
        Self([("event".to_owned(), name.into())].into_iter().chain(fields).filter(|field| !field.1.is_null()).collect())
    }

    pub(crate) fn verdict(verdict: &Verdict) -> Self {
        let rules = |violations: &[crate::check::Violation]| {
            let mut rules: Vec<String> = violations.iter().map(|violation| violation.rule.clone()).collect();
            rules.sort();
            rules.dedup();
            rules
        };
        Self::new(
            "verdict",
            json!({"approved": verdict.approved, "violations": rules(&verdict.violations), "warnings": rules(&verdict.warnings)}),
        )
    }
}

/// The fields that link a record into the chain.
#[derive(Deserialize)]
struct Link {
    v: u64,
    seq: u64,
    prev: Option<String>,
    keyed: bool,
    hash: String,
}

fn digest(body: &str, key: Option<&str>) -> String {
    match key.and_then(|key| Hmac::<Sha256>::new_from_slice(key.as_bytes()).ok()) {
        Some(mac) => hex(&mac.chain_update(body).finalize().into_bytes()),
        None => hex(&Sha256::digest(body)),
    }
}

/// How to change the end of a log file.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tail {
    /// Bytes of a record that its writer never finished.
    pub remove: u64,
    pub text: String,
}

/// Hands an event to the host. A session must record if the policy has an audit log; other callers do if they can.
pub(crate) fn record(
    engines: &Engines,
    event: impl FnOnce() -> Event,
    session: Option<&str>,
    host: &dyn Host,
) -> Result<()> {
    let is_required = session.is_some() && engines.loaded.spec.audit.is_some();
    if !host.keeps_records() {
        return if is_required { Err(host::missing("an audit log")) } else { Ok(()) };
    }
    let seconds = host.now()? as i64;
    let (date, time) = (civil_date(seconds.div_euclid(86_400)), seconds.rem_euclid(86_400));
    let time = format!("{date}T{:02}:{:02}:{:02}Z", time / 3600, time / 60 % 60, time % 60);
    let context = [
        ("time", Some(time.as_str())),
        ("agent", engines.loaded.spec.agent.as_deref()),
        ("policy", Some(engines.loaded.fingerprint.as_str())),
        ("session", session),
    ];
    host.record(&Event(
        context
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value?.into())))
            .chain(event().0)
            .collect(),
    ))
}

/// The key of the audit log, if the policy asks for one.
pub(crate) fn key(engines: &Engines) -> Result<Option<&str>> {
    match (engines.loaded.spec.audit.as_ref().and_then(|audit| audit.key_from_env.as_ref()), &engines.audit_key) {
        (Some(name), None) => Err(host::missing(&format!("the environment variable {name}"))),
        (_, key) => Ok(key.as_deref()),
    }
}

/// After a crash, a file system may leave zeros in place of what was being written.
fn opens_record(text: &[u8]) -> bool {
    text.iter().zip(b"{\"v\":").all(|(byte, opening)| byte == opening || *byte == 0)
}

/// Adds an event to a log whose end, from before its last whole line, is `tail`.
pub fn continue_log(key: Option<&str>, tail: &[u8], mut event: Event) -> Result<Tail> {
    let (lines, unfinished) = tail.split_at(memchr::memrchr(b'\n', tail).map_or(0, |newline| newline + 1));
    let is_torn =
        serde_json::from_str::<Link>(&String::from_utf8_lossy(unfinished)).is_err() && opens_record(unfinished);
    let (remove, kept) = if is_torn { (unfinished.len() as u64, lines) } else { (0, tail) };
    if remove > 0 {
        event.0.insert("torn_bytes_removed".into(), remove.into());
    }
    let kept = String::from_utf8_lossy(kept);
    let line = seal(key, &event, kept.trim_end().lines().next_back())?;
    Ok(Tail { remove, text: [if is_torn { "" } else { "\n" }, &line, "\n"].concat() })
}

/// The line, without its newline, that follows `last` in the log.
pub fn seal(key: Option<&str>, event: &Event, last: Option<&str>) -> Result<String> {
    let unreadable = |_| {
        Error::input("the last line of the audit log is not a record")
            .with_help("run `hardrail audit verify`, and move a damaged log aside")
    };
    let last = last.map(serde_json::from_str::<Link>).transpose().map_err(unreadable)?;
    if last.as_ref().is_some_and(|last| last.keyed != key.is_some()) {
        return Err(Error::input("the audit log cannot change between keyed and unkeyed").with_help("start a new file"));
    }
    let mut record = Map::from_iter([
        ("v".to_owned(), VERSION.into()),
        ("seq".to_owned(), last.as_ref().map_or(1, |last| last.seq.saturating_add(1)).into()),
    ]);
    record.extend(event.0.clone());
    record.extend([("keyed".to_owned(), key.is_some().into()), ("prev".to_owned(), last.map(|last| last.hash).into())]);
    let mut line = Value::Object(record).to_string();
    line.pop();
    let hash = digest(&line, key);
    Ok([&line, HASH_FIELD, &hash, "\"}"].concat())
}

/// What is wrong with a log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fault {
    /// Counted from 1.
    pub line: u64,
    /// `edited`, `removed`, `reordered`, `cut` or `empty`.
    pub kind: &'static str,
    pub message: String,
}

/// What a [`Verifier`] found.
#[derive(Debug, Serialize)]
pub struct Verification {
    pub intact: bool,
    /// Records before the first fault.
    pub records: u64,
    /// Keep it somewhere else, to be able to tell later whether the end was cut off.
    pub last_hash: Option<String>,
    /// The log ends in a record that its writer never finished. The next writer removes it.
    pub torn_tail: bool,
    pub fault: Option<Fault>,
}

/// Checks a log a line at a time.
pub struct Verifier<'a> {
    key: Option<&'a str>,
    /// A hash that the log once ended with, until it is seen.
    known_hash: Option<&'a str>,
    lines: u64,
    result: Verification,
}

impl<'a> Verifier<'a> {
    /// `known_hash` is one that the log once ended with, to find a cut tail.
    pub fn new(key: Option<&'a str>, known_hash: Option<&'a str>) -> Self {
        Self {
            key,
            known_hash,
            lines: 0,
            result: Verification { intact: true, records: 0, last_hash: None, torn_tail: false, fault: None },
        }
    }

    /// `line` has its newline, unless the file ends without one.
    pub fn feed(&mut self, line: &str) -> Result<()> {
        self.lines += 1;
        let (text, expected) = (line.trim_start_matches('\u{feff}').trim_end(), self.result.records + 1);
        let link = serde_json::from_str::<Link>(text).ok();
        if let Some(fault) = &mut self.result.fault {
            if fault.kind == "removed" && link.is_some_and(|link| link.seq == expected) {
                (fault.kind, fault.message) = (
                    "reordered",
                    format!(
                        "record {expected} was reordered: it belongs on line {} and stands on line {}",
                        fault.line, self.lines
                    ),
                );
            }
            return Ok(());
        }
        let (kind, message) = match link {
            None if text.is_empty() => return Ok(()),
            None if !line.ends_with('\n') && opens_record(text.as_bytes()) => {
                self.result.torn_tail = true;
                return Ok(());
            }
            None if expected == 1 => ("edited", "this is no audit log, or its first record was edited".to_owned()),
            None => ("edited", format!("record {expected} was edited: it can no longer be read")),
            Some(link) if link.v > VERSION => {
                return Err(Error::input(format!(
                    "record {expected} is in format {}, which is newer than this release reads",
                    link.v
                )));
            }
            Some(link) if link.keyed && self.key.is_none() && expected == 1 => {
                return Err(Error::input("this log is keyed").with_help("supply its key"));
            }
            Some(link)
                if text.rsplit_once(HASH_FIELD).is_none_or(|(body, rest)| {
                    digest(body, self.key) != link.hash || rest.len() != link.hash.len() + 2
                }) =>
            {
                (
                    "edited",
                    format!(
                        "record {expected} was edited{}",
                        if self.key.is_some() { ", or sealed with another key" } else { "" }
                    ),
                )
            }
            Some(link) if link.seq > expected => ("removed", format!("record {expected} was removed")),
            Some(link) if link.seq < expected => {
                ("reordered", format!("record {} was repeated or reordered", link.seq))
            }
            Some(link) if link.prev != self.result.last_hash => (
                "edited",
                format!(
                    "record {} was edited and sealed again, or record {expected} comes from another log",
                    expected - 1
                ),
            ),
            Some(link) => {
                self.known_hash = self.known_hash.filter(|known| !known.eq_ignore_ascii_case(&link.hash));
                (self.result.records, self.result.last_hash) = (expected, Some(link.hash));
                return Ok(());
            }
        };
        self.result.fault = Some(Fault { line: self.lines, kind, message });
        Ok(())
    }

    /// Call it after the last line.
    pub fn finish(mut self) -> Verification {
        if self.result.fault.is_none() && self.known_hash.is_some() {
            let message = format!(
                "the log was cut or rewritten: it ends at record {} without reaching the known hash",
                self.result.records
            );
            self.result.fault = Some(Fault { line: self.lines + 1, kind: "cut", message });
        }
        if self.result.fault.is_none() && self.result.records == 0 && !self.result.torn_tail {
            self.result.fault = Some(Fault { line: 1, kind: "empty", message: "the log holds no record".to_owned() });
        }
        Verification { intact: self.result.fault.is_none(), ..self.result }
    }
}
