//! The lock on an audit log that every runtime takes. wasm has no file lock, so this is an entry `LOG.lock` beside it.
//!
//! A native writer, which holds the system's lock as well, makes it a file. A wasm writer makes it a folder, in
//! `js/src/engines/audit-log.ts`. Only one of them can create it.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

/// An entry this old was left by a writer that died.
const STALE: Duration = Duration::from_secs(10);

pub(crate) struct Lock(Option<PathBuf>);

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn is_stale(entry: &Metadata) -> bool {
    entry.modified().is_ok_and(|time| time.elapsed().unwrap_or_else(|ahead| ahead.duration()) > STALE)
}

fn stamp(entry: &Metadata) -> io::Result<u128> {
    Ok(entry.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos())
}

fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    result.map(Some).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(None) } else { Err(error) })
}

impl Lock {
    /// The caller must hold the system's lock on the log.
    pub fn take(log: &Path) -> io::Result<Self> {
        let path = beside(&log.canonicalize()?, ".lock");
        loop {
            match File::create_new(&path) {
                Ok(_) => return Ok(Self(Some(path))),
                // No wasm writer could make its folder there either.
                Err(error)
                    if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
                        && !path.exists() =>
                {
                    return Ok(Self(None));
                }
                Err(error) if error.kind() != ErrorKind::AlreadyExists && !path.exists() => return Err(error),
                Err(_) => {}
            }
            // A file is a native writer's, and one that lived would still hold the system's lock.
            match unless_gone(path.symlink_metadata())? {
                Some(entry) if entry.is_file() || is_stale(&entry) => remove_dead(&path, &entry)?,
                _ => {}
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}

/// Several writers may find one dead lock. They take turns, so that none removes the live one that replaces it.
fn remove_dead(path: &Path, dead: &Metadata) -> io::Result<()> {
    let turn = beside(path, "-removal");
    if fs::create_dir(&turn).is_err() {
        let is_dead = unless_gone(turn.symlink_metadata())?.is_some_and(|entry| is_stale(&entry));
        return if is_dead { unless_gone(fs::remove_dir(&turn)).map(drop) } else { Ok(()) };
    }
    let remove = || match unless_gone(path.symlink_metadata())? {
        Some(entry) if stamp(&entry)? != stamp(dead)? => Ok(()),
        Some(entry) if entry.is_dir() => fs::remove_dir(path),
        Some(_) => fs::remove_file(path),
        None => Ok(()),
    };
    remove().and(fs::remove_dir(&turn))
}

impl Drop for Lock {
    fn drop(&mut self) {
        // If this fails, the next writer finds a dead lock and removes it.
        let _ = self.0.as_ref().map(fs::remove_file);
    }
}
