//! The page for counsel: what is done, what is open, and the policy in plain English.

mod checks;
mod tables;

use std::collections::BTreeSet;

use serde::Serialize;

use crate::authorize::{Listing, Tool};
use crate::text::{among, identifier_words};
use crate::{Effect, Guard, Host, Result};

/// What the host found beside the policy.
#[derive(Default)]
pub struct Repository {
    pub secrets_found: usize,
    pub blocks_pushes: bool,
    /// Those of `Guard::documents` that exist.
    pub documents: BTreeSet<String>,
    pub overdue_files: usize,
    pub log: Option<Log>,
}

pub struct Log {
    pub fault: Option<String>,
    pub records: u64,
    /// Tools of which a call was allowed.
    pub used: BTreeSet<String>,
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
    pub fingerprint: String,
    pub checks: Vec<Item>,
    pub questions: Vec<Item>,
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
    let spec = &guard.engines.loaded.spec;
    spec.vendors.iter().filter_map(|vendor| vendor.agreement.as_deref()).chain(spec.review.revoke_key.as_deref())
}

pub fn review(guard: &Guard, repository: &Repository, host: &dyn Host) -> Result<Review> {
    let spec = &guard.engines.loaded.spec;
    let now = host.now()?;
    let unused = |log: &Log| {
        let listed = guard
            .admitted_tools()
            .filter(|tool| tool.listing != Listing::ByPath && !log.used.contains(&tool.name))
            .map(|tool| tool.name.clone());
        let is_used = |group: &str, changes| {
            log.used
                .iter()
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
    Ok(Review {
        agent: spec.agent.clone(),
        owner: spec.review.owner.clone(),
        fingerprint: guard.fingerprint().to_owned(),
        checks: guard.checks(repository, now),
        questions: guard.questions(repository, host)?,
        flags: guard.flags(now),
        unused_permissions: repository.log.as_ref().filter(|log| log.fault.is_none() && log.records > 0).map(unused),
        sections: guard.sections()?,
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
        fields
            .filter(|(.., why)| why.trim().is_empty() || among(why.trim(), "todo tbd ? - n/a"))
            .map(|(tool, field, _)| format!("{tool}: {field}"))
            .collect()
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
            let is_unexplained = |because: &str| because.trim().is_empty();
            flags.extend(
                tool.conditions
                    .iter()
                    .any(|(_, condition)| condition.because.as_deref().is_none_or(is_unexplained))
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
                    .extend((is_unexplained(&exception.because) || is_unexplained(&exception.approved_by)).then(
                        || format!("The exception for {name} in {routine} has no justification or no approver."),
                    ));
            }
        }
        flags.extend(self.unjustified_fields().iter().map(|field| format!("The field {field} has no justification.")));
        flags
    }
}
