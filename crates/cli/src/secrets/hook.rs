//! Installs the pre-push hook.

use std::ffi::OsString;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hardrail::tools::review::Hook;

use super::push::git;
use crate::Exit;

const CALL: &str = "hook pre-push \"$@\"";
/// For a hook that does more. Git LFS, for one, reads the same refs from standard input.
const SHARED: &str = r#"refs=$(mktemp) && cat >"$refs" && hardrail hook pre-push "$@" <"$refs" && exec <"$refs" && rm "$refs" || exit 1"#;

/// It follows core.hooksPath and worktrees.
fn git_path(inside: &Path, query: &[&str]) -> Result<PathBuf> {
    let found = git(&["rev-parse"]).args(query).current_dir(inside).output().context("git could not be started")?;
    ensure!(found.status.success(), "git found no repository here: {}", String::from_utf8_lossy(&found.stderr).trim());
    Ok(inside.join(str::from_utf8(&found.stdout)?.trim_end_matches(['\n', '\r'])))
}

/// The top folder of the repository, if there is one.
pub fn repository_of(inside: &Path) -> Result<Option<PathBuf>> {
    let is_in_one = inside.canonicalize()?.ancestors().any(|above| above.join(".git").exists());
    is_in_one.then(|| git_path(inside, &["--show-toplevel"])).transpose()
}

/// The commands of a hook that git will run.
fn commands(path: &Path) -> Vec<String> {
    #[cfg(unix)]
    if !path.metadata().is_ok_and(|file| std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o100 != 0) {
        return Vec::new();
    }
    lines_of(path)
}

fn lines_of(path: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect()
}

/// Only our own script, or our line before anything else, surely runs and is obeyed.
fn state_of(commands: &[String]) -> Hook {
    let is_ours =
        |line: &String| line == &format!("exec hardrail {CALL}") || line.starts_with("[ -e '") && line.ends_with(CALL);
    match commands {
        [first, ..] if first == SHARED || commands.iter().all(is_ours) => Hook::Installed,
        _ if commands.iter().any(|line| line.contains("hardrail") && line.contains("hook pre-push")) => Hook::Unproven,
        _ => Hook::Missing,
    }
}

pub fn hook_state(repository: &Path) -> Result<Hook> {
    let hooks = git_path(repository, &["--git-path", "hooks"])?;
    // The pre-commit framework does nothing until its own hook is installed, and its settings may skip any file.
    let is_configured =
        lines_of(&repository.join(".pre-commit-config.yaml")).iter().any(|line| line.contains("hardrail-secrets"));
    let is_run = |name: &&str| commands(&hooks.join(name)).iter().any(|line| line.contains("hook-impl"));
    let framework =
        if is_configured && ["pre-commit", "pre-push"].iter().any(is_run) { Hook::Unproven } else { Hook::Missing };
    Ok(state_of(&commands(&hooks.join("pre-push"))).max(framework))
}

pub fn install_hook(launcher: &[OsString], out: &mut dyn Write) -> Result<Exit> {
    let folder = &git_path(Path::new("."), &["--git-path", "hooks"])?;
    let path = folder.join("pre-push");
    if path.symlink_metadata().is_ok() {
        if state_of(&lines_of(&path)) != Hook::Installed {
            bail!(
                "{} already exists, and was left as it is\nhelp: make this its first command, which passes standard input on to the rest:\n  {SHARED}",
                path.display()
            );
        }
        ensure!(
            !commands(&path).is_empty(),
            "{} is not executable, so git does not run it\nhelp: chmod +x it",
            path.display()
        );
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
