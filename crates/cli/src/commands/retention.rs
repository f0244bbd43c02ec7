use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hardrail::Host;
use serde_json::json;
use walkdir::WalkDir;

use crate::input::is_same_file;
use crate::{Exit, System, print_json};
use hardrail_host::seconds;

pub fn retention(system: &System, delete: bool, json: bool, out: &mut dyn Write) -> Result<Exit> {
    ensure!(system.guard.internal().retention().next().is_some(), "the policy sets no period under `retention`");
    let (files, mut listed) = (overdue(system)?, Vec::new());
    for (path, days) in &files {
        if delete {
            std::fs::remove_file(path).with_context(|| format!("{} was not deleted", path.display()))?;
        }
        let name = system.guard.internal().mask(&path.strip_prefix(system.folder()).unwrap_or(path).to_string_lossy());
        match json {
            true => listed.push(json!({"path": name, "age_days": days, "deleted": delete})),
            false => writeln!(
                out,
                "{} {}, {days} days old",
                if delete { "deleted" } else { "overdue" },
                name.replace(char::is_control, "?")
            )?,
        }
    }
    match files.len() {
        _ if json => print_json(out, &listed)?,
        0 => writeln!(out, "Nothing is overdue.")?,
        count if !delete => writeln!(out, "{count} overdue. `hardrail retention --delete` deletes them.")?,
        _ => {}
    }
    Ok(Exit::fine_if(delete || files.is_empty()))
}

/// The regular files past their period, with their age in days. Of two nested folders, the inner one's period applies.
/// The policy's own files, such as the audit log and the opt-out list, are never among them.
pub fn overdue(system: &System) -> Result<BTreeMap<PathBuf, u64>> {
    let folders = system
        .guard
        .internal()
        .retention()
        .map(|(name, period)| Ok((resolve(system, name)?, period)))
        .collect::<Result<Vec<_>>>()?;
    let (now, mut files) = (system.now()?, BTreeMap::new());
    let own: Vec<PathBuf> = system.own_files().collect();
    let is_spared = |path: &Path| own.iter().any(|own| is_same_file(path, own));
    for (folder, period) in &folders {
        let is_own = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || entry.file_name() != ".git" && folders.iter().all(|other| other.0 != entry.path())
        };
        for entry in WalkDir::new(folder).follow_root_links(false).into_iter().filter_entry(is_own) {
            let entry = match entry {
                Err(error) if error.io_error().is_some_and(|error| error.kind() == ErrorKind::NotFound) => continue,
                entry => entry?,
            };
            let age = now - seconds(entry.metadata()?.modified()?);
            if entry.file_type().is_file() && age > *period as f64 && !is_spared(entry.path()) {
                files.insert(entry.into_path(), age as u64 / 86_400);
            }
        }
    }
    Ok(files)
}

fn resolve(system: &System, name: &str) -> Result<PathBuf> {
    let folder: PathBuf = system.folder().join(name).components().collect();
    ensure!(
        !Path::new(name).components().any(|part| part == Component::ParentDir),
        "the retention folder {name} has `..` in it; name it directly"
    );
    ensure!(
        !system.folder().starts_with(&folder),
        "the retention folder {name} holds the policy itself; name the folder of the outputs"
    );
    ensure!(
        !folder.ancestors().any(Path::is_symlink),
        "the retention folder {name} is reached through a link, which is not followed"
    );
    Ok(folder)
}
