//! Scans files and folders in parallel.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::{Context, Result, ensure};
use ignore::{DirEntry, WalkBuilder, WalkState};

use super::push::git;
use super::{Leak, Scanner, report};
use crate::args::{SecretsFormat, SecretsOptions};
use crate::{Exit, System, input, print_json};

pub fn scan_files(system: &System, options: &SecretsOptions, json: bool, out: &mut dyn Write) -> Result<Exit> {
    let leaks = Scanner::new(system, &options.allow)?.walk(&options.paths)?;
    match options.format {
        format if options.sarif || format == SecretsFormat::Sarif => print_json(out, &report::sarif(&leaks))?,
        format if json || format == SecretsFormat::Json => print_json(out, &leaks)?,
        _ => report::text(&leaks, out)?,
    }
    Ok(Exit::fine_if(leaks.is_empty()))
}

pub(super) fn walk(scanner: &Scanner, paths: &[PathBuf]) -> Result<Vec<Leak>> {
    let Some((first, rest)) = paths.split_first() else { return Ok(Vec::new()) };
    let mut builder = WalkBuilder::new(first);
    rest.iter()
        .chain(&tracked_though_ignored(paths)?)
        .fold(&mut builder, WalkBuilder::add)
        .hidden(false)
        .ignore(false)
        .require_git(false)
        .filter_entry(|entry| entry.file_name() != ".git");
    let (sender, results) = mpsc::channel();
    builder.build_parallel().run(|| {
        let (sender, mut piece) = (sender.clone(), Vec::new());
        Box::new(move |entry| {
            let result = entry.map_err(Into::into).and_then(|entry| scan_entry(scanner, &entry, &mut piece));
            if sender.send(result).is_ok() { WalkState::Continue } else { WalkState::Quit }
        })
    });
    drop(sender);
    let mut leaks: Vec<Leak> = results.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    leaks.sort();
    leaks.dedup();
    Ok(leaks)
}

/// A file that was committed is in the repository whatever `.gitignore` says. Outside a repository there are none.
fn tracked_though_ignored(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let is_in_repository = |folder: &Path| {
        folder.canonicalize().is_ok_and(|real| real.ancestors().any(|above| above.join(".git").exists()))
    };
    for folder in paths.iter().filter(|path| path.is_dir() && is_in_repository(path)) {
        let listing =
            git(&["-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"])
                .current_dir(folder)
                .output()
                .context("git, which lists the tracked files, did not start")?;
        let cause = String::from_utf8_lossy(&listing.stderr);
        ensure!(listing.status.success(), "git could not list the tracked files: {}", cause.trim());
        let names = String::from_utf8_lossy(&listing.stdout);
        let listed = names.split_terminator('\0').map(|name| folder.join(name));
        files.extend(listed.filter(|file| file.symlink_metadata().is_ok_and(|metadata| metadata.is_file())));
    }
    Ok(files)
}

fn scan_entry(scanner: &Scanner, entry: &DirEntry, piece: &mut Vec<u8>) -> Result<Vec<Leak>> {
    // A pipe or a link is read only when it is named.
    if !entry.is_stdin()
        && !entry.file_type().is_some_and(|kind| kind.is_file() || entry.depth() == 0 && !entry.path().is_dir())
    {
        return Ok(Vec::new());
    }
    let name = entry
        .path()
        .strip_prefix(".")
        .unwrap_or(entry.path())
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    let mut reader = input::open_raw(if entry.is_stdin() { Path::new("-") } else { entry.path() })?;
    scanner.scan(&name, &mut reader, piece).with_context(|| name.clone())
}
