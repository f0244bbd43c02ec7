//! The page for counsel: what is done, what is open, and the policy in plain English.

mod checks;
mod loosenings;
mod permissions;
mod questions;
mod tables;

use std::collections::BTreeSet;

use serde::Serialize;
use sha2::{Digest, Sha256};

pub use super::trials::TriedCall;
pub use permissions::Permission;

use crate::authorize::spec::Afterwards;
use crate::authorize::{Listing, Tool};
use crate::config::civil_date;
use crate::runtime::spec::Spec;
use crate::text::{among, hex, identifier_words, json};
use crate::{Effect, Guard, Host, Result};

/// What the host found beside the policy.
#[derive(Default)]
pub struct Repository {
    /// The whole of a git repository was searched for secrets, and not only the policy's folder.
    pub is_in_git: bool,
    pub secrets_found: usize,
    /// Findings that are excused by their fingerprints.
    pub secrets_allowed: usize,
    pub hook: Hook,
    /// Those of `documents` that are files with something in them.
    pub documents: BTreeSet<String>,
    pub overdue_files: usize,
    /// Those under `retention` that do not exist.
    pub missing_folders: Vec<String>,
    pub log: Option<Log>,
}

impl Repository {
    /// A link cannot be followed from here.
    fn may_have(&self, document: &str) -> bool {
        document.contains("://") && !is_stand_in(document) || self.documents.contains(document)
    }
}

/// Whether pushes are scanned for secrets.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hook {
    #[default]
    Missing,
    /// A hook is installed that mentions the scan, but may skip it or ignore its answer.
    Unproven,
    Installed,
}

pub enum Log {
    /// With the tools of which a call was allowed.
    Intact {
        records: u64,
        used: BTreeSet<String>,
    },
    Broken(String),
    Unverified(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Done,
    Open,
    /// Only a person's word can settle it.
    NeedsPerson,
}

#[derive(Serialize)]
pub struct Item {
    pub name: &'static str,
    pub status: Status,
    pub answer: String,
    pub next_step: Option<String>,
}

#[derive(Serialize)]
pub struct Section {
    pub title: &'static str,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

#[derive(Serialize)]
pub struct Review {
    pub agent: Option<String>,
    pub owner: Option<String>,
    /// The day of the review, in UTC.
    pub date: String,
    pub fingerprint: String,
    /// Names the rules, whoever has signed them off. It belongs in `review.counsel_saw`.
    pub edition: String,
    pub checks: Vec<Item>,
    pub questions: Vec<Item>,
    pub tools: Vec<Permission>,
    /// Things that deserve a second look.
    pub flags: Vec<String>,
    /// Allowed tools that the audit log never shows in use. `None` without a log.
    pub unused_permissions: Option<Vec<String>>,
    pub sections: Vec<Section>,
}

impl Review {
    pub fn count(&self, status: Status) -> usize {
        self.checks.iter().chain(&self.questions).filter(|item| item.status == status).count()
    }
}

/// What the checks and the questions draw on.
struct Inquiry<'a> {
    guard: &'a Guard,
    repository: &'a Repository,
    host: &'a dyn Host,
    now: f64,
    edition: String,
    permissions: Vec<Permission>,
}

impl Inquiry<'_> {
    fn spec(&self) -> &Spec {
        &self.guard.engines.loaded.spec
    }
}

/// Whether it only holds the place of an answer, as `TODO` and `<fill in>` do.
fn is_stand_in(text: &str) -> bool {
    let words = identifier_words(text);
    let is_marker = |word: &String| among(word, "todo tbd tbc tba fixme xxx placeholder changeme lorem");
    let is_filler = |word: &String| {
        among(
            word,
            "n a na none unknown pending later to be do determined decided confirmed defined fill me in here ask legal counsel not yet by with our the",
        )
    };
    let is_bracketed = text.trim().starts_with(['<', '[', '{']) && text.trim().ends_with(['>', ']', '}']);
    is_bracketed || text.contains("??") || words.iter().any(is_marker) || words.iter().all(is_filler)
}

/// A tool that can do whatever its arguments say.
fn is_generic(tool: &Tool) -> bool {
    let words = identifier_words(tool.name.split_once('.').map_or("", |(_, name)| name));
    tool.effects.changes()
        && words.iter().any(|word| {
            among(word, "run execute exec query sql shell bash command eval script raw request http api graphql")
        })
}

/// The files that the policy points to as evidence.
pub fn documents(guard: &Guard) -> impl Iterator<Item = &str> {
    guard.engines.loaded.spec.documents()
}

pub fn review(guard: &Guard, repository: &Repository, host: &dyn Host) -> Result<Review> {
    let spec = &guard.engines.loaded.spec;
    let now = host.now()?;
    let unused = |used: &BTreeSet<String>| {
        let listed = guard
            .admitted_tools()
            .filter(|tool| tool.listing != Listing::ByPath && !used.contains(&tool.name))
            .map(|tool| tool.name.clone());
        let is_used = |group: &str, changes| {
            used.iter()
                .filter_map(|name| guard.engines.loaded.policy.catalogue.resolve(name))
                .any(|tool| tool.name.split('.').next() == Some(group) && tool.effects.changes() == changes)
        };
        let paths = spec.tools.iter().flat_map(|(name, group)| {
            [(name, "allow_read", &group.allow_read, false), (name, "allow_write", &group.allow_write, true)]
        });
        listed
            .chain(
                paths
                    .filter(|(name, _, roots, changes)| roots.is_some() && !is_used(name, *changes))
                    .map(|(name, key, ..)| format!("{name}: {key}")),
            )
            .collect()
    };
    // It begins with a letter and a hyphen, so that YAML never takes it for a number.
    let rules =
        json(&(Spec { review: Default::default(), ..spec.clone() }, &guard.engines.loaded.checker.pack_digests))?;
    let edition = format!("r-{}", hex(&Sha256::digest(rules)[..6]));
    let inquiry = Inquiry { guard, repository, host, now, edition, permissions: guard.permissions(host)? };
    Ok(Review {
        agent: spec.agent.clone(),
        owner: spec.review.owner.clone().filter(|owner| !is_stand_in(owner)),
        date: civil_date((now as i64).div_euclid(86_400)),
        fingerprint: guard.fingerprint().to_owned(),
        checks: inquiry.checks()?,
        questions: inquiry.questions()?,
        flags: guard.flags(now),
        unused_permissions: match &repository.log {
            Some(Log::Intact { records: 1.., used }) => Some(unused(used)),
            _ => None,
        },
        sections: guard.sections(&inquiry.permissions, now)?,
        edition: inquiry.edition,
        tools: inquiry.permissions,
    })
}

impl Guard {
    fn admitted_tools(&self) -> impl Iterator<Item = &Tool> {
        self.engines.loaded.policy.catalogue.tools.iter().filter(|tool| tool.is_admitted())
    }

    /// As `tool: field`.
    fn unjustified_fields(&self) -> Vec<String> {
        let fields = self
            .engines
            .loaded
            .spec
            .data
            .fields
            .iter()
            .flat_map(|(tool, fields)| fields.iter().map(move |(field, why)| (tool, field, why)));
        fields.filter(|(.., why)| is_stand_in(why)).map(|(tool, field, _)| format!("{tool}: {field}")).collect()
    }

    fn flags(&self, now: f64) -> Vec<String> {
        let guessed: Vec<String> = self
            .guessed_effects()
            .iter()
            .map(|guess| format!("{} ({})", guess.tool, guess.effect.map_or("unknown", Effect::name)))
            .collect();
        let mut flags = Vec::from_iter(
            (!guessed.is_empty())
                .then(|| format!("Guessed effects, to confirm under describe: {}.", guessed.join(", "))),
        );
        for tool in self.admitted_tools() {
            let name = &tool.name;
            flags.extend(
                is_generic(tool).then(|| format!("{name} is a generic write tool: replace it with narrow ones.")),
            );
            flags.extend(
                (tool.is_reader && tool.effects.changes())
                    .then(|| format!("{name} reads untrusted content and can also write.")),
            );
            flags.extend(
                tool.conditions
                    .iter()
                    .any(|(_, condition)| condition.because.as_deref().is_none_or(is_stand_in))
                    .then(|| format!("A condition on {name} has no justification.")),
            );
            for (routine, _, exception) in &tool.exceptions {
                flags.extend(
                    exception
                        .expires
                        .is_past(now)
                        .then(|| format!("The exception for {name} in {routine} expired on {}.", exception.expires)),
                );
                flags
                    .extend((is_stand_in(&exception.because) || is_stand_in(&exception.approved_by)).then(|| {
                        format!("The exception for {name} in {routine} has no justification or no approver.")
                    }));
            }
        }
        let spec = &self.engines.loaded.spec;
        let vouchers = &spec.untrusted.vouched_by;
        let idle = [
            (
                spec.limits.spend.bounds().next().is_some()
                    && self.admitted_tools().all(|tool| !tool.effects.has(Effect::Spend)),
                "There is a limit on spending, but no tool is known to spend, so it holds nothing back.",
            ),
            (
                spec.untrusted.afterwards != Afterwards::AskUnlessVouched
                    && vouchers.tools.len() + vouchers.known.len() > 0,
                "untrusted.vouched_by counts only under ask_unless_vouched.",
            ),
        ];
        flags.extend(idle.into_iter().filter(|idle| idle.0).map(|idle| idle.1.to_owned()));
        flags.extend(self.unjustified_fields().iter().map(|field| format!("The field {field} has no justification.")));
        flags
    }
}
