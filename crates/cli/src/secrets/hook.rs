//! Installs the pre-push hook.

use std::ffi::OsString;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::push::git;
use crate::Exit;

const CALL: &str = "hook pre-push \"$@\"";

/// It follows core.hooksPath and worktrees.
fn git_path(inside: &Path, query: &[&str]) -> Result<PathBuf> {
    let found = git(&["rev-parse"]).args(query).current_dir(inside).output().context("git could not be started")?;
    ensure!(found.status.success(), "this is not inside a git repository");
    Ok(inside.join(str::from_utf8(&found.stdout)?.trim_end_matches(['\n', '\r'])))
}

/// Whether the repository has this hook, or has hardrail among its pre-commit hooks.
pub fn blocks_pushes(inside: &Path) -> bool {
    let mentions = |query: &[&str], file: &str, text: &str| {
        git_path(inside, query)
            .is_ok_and(|folder| std::fs::read_to_string(folder.join(file)).is_ok_and(|content| content.contains(text)))
    };
    mentions(&["--git-path", "hooks"], "pre-push", CALL)
        || mentions(&["--show-toplevel"], ".pre-commit-config.yaml", "hardrail-")
}

pub fn install_hook(launcher: &[OsString], out: &mut dyn Write) -> Result<Exit> {
    let folder = &git_path(Path::new("."), &["--git-path", "hooks"])?;
    let path = folder.join("pre-push");
    if path.symlink_metadata().is_ok() {
        if !std::fs::read_to_string(&path).is_ok_and(|script| script.contains(&format!("hardrail {CALL}"))) {
            bail!(
                "{} already exists, and was left as it is\nhelp: add this line to it, before anything that reads standard input:\n  hardrail {CALL} || exit 1",
                path.display()
            );
        }
        writeln!(out, "{} is already installed.", path.display())?;
        return Ok(Exit::Fine);
    }
    std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    options.write(true).create_new(true).open(&path)?.write_all(script(launcher).as_bytes())?;
    writeln!(out, "Installed {}.", path.display())?;
    Ok(Exit::Fine)
}

/// Git often runs hooks outside the virtual environment, so the script first tries the program that installed it.
fn script(launcher: &[OsString]) -> String {
    let quote = |word: &OsString| format!("'{}'", word.to_string_lossy().replace('\'', r"'\''"));
    let files =
        launcher.iter().filter(|word| Path::new(word).is_absolute()).map(|file| format!("[ -e {} ] && ", quote(file)));
    let command: Vec<String> = launcher.iter().map(quote).collect();
    let first_choice = if launcher.is_empty() {
        String::new()
    } else {
        format!("{}exec {} {CALL}\n", files.collect::<String>(), command.join(" "))
    };
    format!(
        "#!/bin/sh\n# Blocks a push that holds a secret. If hardrail cannot run, the push is blocked too.\n{first_choice}exec hardrail {CALL}\n"
    )
}
