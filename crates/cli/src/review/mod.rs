//! Gathers what the review needs from the repository.

mod page;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use hardrail::audit::Verifier;
use hardrail::tools::review::{self, Log, Repository, Status};
use serde_json::Value;

use crate::args::{ReviewFormat, ReviewOptions};
use crate::secrets::{Scanner, hook_state, repository_of};
use crate::{Exit, System, commands};

pub fn review(system: &System, options: &ReviewOptions, json: bool, out: &mut dyn Write) -> Result<Exit> {
    let (guard, folder) = (&system.guard, system.folder());
    let own_log = guard.internal().audit_file().map(|file| folder.join(file)).filter(|file| file.exists());
    // Counsel's machine has none of the agent's keys, and needs none.
    let mut without_env = system.clone();
    without_env.guard = guard.internal().without_env_secrets();
    let (top, scanner) = (repository_of(folder)?, Scanner::new(&without_env, &[])?);
    let has_content = |name: &&str| folder.join(name).metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    let retained = guard.internal().retention().map(|(name, _)| name);
    let repository = Repository {
        is_in_git: top.is_some(),
        secrets_found: scanner.walk(&[top.as_deref().unwrap_or(folder).to_owned()])?.len(),
        secrets_allowed: scanner.allowed(),
        hook: top.as_deref().map(hook_state).transpose()?.unwrap_or_default(),
        documents: review::documents(guard).filter(has_content).map(str::to_owned).collect(),
        overdue_files: commands::overdue(system)?.len(),
        missing_folders: retained.filter(|name| !folder.join(name).is_dir()).map(str::to_owned).collect(),
        log: options.audit.as_ref().or(own_log.as_ref()).map(|path| read_log(system, path)).transpose()?,
    };
    let review = review::review(&without_env.guard, &repository, system)?;
    let text = match options.format {
        format if json || format == ReviewFormat::Json => serde_json::to_string_pretty(&review)? + "\n",
        ReviewFormat::Html => page::html(&review),
        _ => page::markdown(&review),
    };
    out.write_all(text.as_bytes())?;
    Ok(Exit::fine_if(review.count(Status::Open) == 0))
}

fn read_log(system: &System, path: &Path) -> Result<Log> {
    let key = match system.guard.internal().audit_key() {
        Ok(key) => key,
        Err(error) => return Ok(Log::Unverified(error.message.clone())),
    };
    let mut used = BTreeSet::new();
    let verification = commands::verify_file(path, Verifier::new(key, None), |line| {
        let record: Value = serde_json::from_slice(line).unwrap_or_default();
        used.extend(record["tool"].as_str().filter(|_| record["outcome"] == "allow").map(str::to_owned));
    })?;
    Ok(match verification.fault.filter(|fault| fault.kind != "empty") {
        Some(fault) => Log::Broken(fault.message),
        None => Log::Intact { records: verification.records, used },
    })
}
