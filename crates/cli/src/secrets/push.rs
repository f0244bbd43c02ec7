//! Scans the objects that a push would send: every version of every file, and commit and tag messages.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use super::{Leak, Scanner, report};
use crate::{Exit, System};

pub(super) fn git(args: &[&str]) -> Command {
    let mut command = Command::new("git");
    // A replaced object is not the one that gets pushed.
    command.arg("--no-replace-objects").args(args);
    command
}

/// `remote` is the address that the push goes to.
pub fn scan_push(system: &System, remote: &str) -> Result<Exit> {
    let leaks =
        scan(&Scanner::new(system, &[])?, remote).context("the push is blocked, since it could not be scanned")?;
    if !leaks.is_empty() {
        report::text(&leaks, &mut io::stderr())?;
        eprintln!("Push blocked. A later commit that removes a secret does not help: rewrite the commit that adds it.");
    }
    Ok(Exit::fine_if(leaks.is_empty()))
}

/// What the push sends and what the remote has, as lines for `git rev-list`.
fn revisions(remote: &str) -> Result<String> {
    let (mut revisions, mut sends) = (String::new(), false);
    let is_object = |id: &str| id.bytes().any(|byte| byte != b'0');
    for line in io::stdin().lines() {
        let line = line?;
        let [remote_id, _, local_id, _] = line.rsplitn(4, ' ').collect::<Vec<_>>()[..] else {
            bail!("git gave a line that is not a ref update")
        };
        if is_object(local_id) {
            (revisions, sends) = (revisions + local_id + "\n", true);
        }
        // The remote may be at a commit that this clone has never seen.
        if is_object(remote_id) && git(&["cat-file", "-e", remote_id]).stderr(Stdio::null()).status()?.success() {
            revisions += &format!("^{remote_id}\n");
        }
    }
    Ok(if sends { revisions + &known_to(remote)? } else { String::new() })
}

/// The objects of this clone that the remote says it has. Tracking branches may be those of another address.
fn known_to(remote: &str) -> Result<String> {
    let listing = git(&["ls-remote", "--heads", "--tags", "--", remote]).stdin(Stdio::null()).output()?;
    // With no answer, nothing is taken to be there.
    let listing = String::from_utf8_lossy(if listing.status.success() { &listing.stdout } else { &[] });
    let ids: String = listing.lines().filter_map(|line| Some(line.split_once('\t')?.0.to_owned() + "\n")).collect();
    let mut check = git(&["cat-file", "--batch-check=^%(objectname)"]);
    let found = check.env("GIT_NO_LAZY_FETCH", "1").stdin(as_file(&ids)?).stderr(Stdio::inherit()).output()?;
    ensure!(found.status.success(), "git cat-file failed");
    Ok(str::from_utf8(&found.stdout)?.split_inclusive('\n').filter(|line| line.starts_with('^')).collect())
}

fn as_file(text: &str) -> Result<std::fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

fn scan(scanner: &Scanner, remote: &str) -> Result<Vec<Leak>> {
    let mut list = git(&["rev-list", "--objects", "--stdin"])
        .stdin(as_file(&revisions(remote)?)?)
        .stdout(Stdio::piped())
        .spawn()
        .context("git could not be started")?;
    let names = list.stdout.take().context("git rev-list gave no output")?;
    let mut batch = git(&["cat-file", "--batch=%(objectname) %(objecttype) %(objectsize) %(rest)"])
        .stdin(names)
        .stdout(Stdio::piped())
        .spawn()?;
    let mut objects = BufReader::new(batch.stdout.take().context("git cat-file gave no output")?);
    let (mut leaks, mut header, mut piece) = (Vec::new(), Vec::new(), Vec::new());
    while objects.read_until(b'\n', &mut header)? > 0 {
        let line = String::from_utf8_lossy(&header).into_owned();
        let [id, kind, size, path] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            bail!("git could not read an object")
        };
        let mut content = objects.by_ref().take(size.parse::<u64>()? + 1);
        let name =
            if kind == "blob" { format!("{} (blob {id:.8})", path.trim_end()) } else { format!("{kind} {id:.8}") };
        leaks.extend(scanner.scan(&name, &mut content, &mut piece)?);
        header.clear();
    }
    ensure!(list.wait()?.success() && batch.wait()?.success(), "git could not list the objects of the push");
    Ok(leaks)
}
