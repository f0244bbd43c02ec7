//! The standard host for [`hardrail`]: the environment, the clock, the files beside a policy, and the audit log.
//!
//! ```no_run
//! use hardrail::SessionOptions;
//! use hardrail_host::System;
//!
//! let system = System::load("hardrail.yaml")?;
//! let mut session = system.session(SessionOptions::default())?;
//! println!("{}", session.user_message("Write to ann@acme.example", &system)?);
//! # Ok::<(), hardrail::Error>(())
//! ```
#![deny(missing_docs)]

mod audit_log;
mod lock;

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use hardrail::audit::Event;
use hardrail::internal::host_failed;
use hardrail::limits::MAX_POLICY;
use hardrail::{Entry, Error, File, Guard, Host, NoHost, Result, Session, SessionOptions};

/// A guard, with the operating system as its [`Host`].
#[derive(Clone)]
pub struct System {
    /// The loaded policy.
    pub guard: Guard,
    policy_file: Option<PathBuf>,
    folder: Option<PathBuf>,
    working_folder: Option<PathBuf>,
    audit_log: Option<PathBuf>,
}

/// Seconds since 1970, as the core takes time.
pub fn seconds(time: SystemTime) -> f64 {
    time.duration_since(UNIX_EPOCH).map_or(0.0, |elapsed| elapsed.as_secs_f64())
}

/// UTF-8, or UTF-16 if a byte order mark says so.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// 128 random bits, in hexadecimal.
pub fn random_text() -> Result<String> {
    let random =
        || getrandom::u64().map_err(|error| host_failed("the system gave no random bytes", &error.to_string()));
    Ok(format!("{:016x}{:016x}", random()?, random()?))
}

fn unreadable(cause: impl ToString) -> Error {
    host_failed("a file could not be read", &cause.to_string())
}

fn is_absent(error: &std::io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

impl System {
    /// With a clock and real paths, but no files, variables or audit log.
    pub fn new(guard: Guard) -> Self {
        Self { guard, policy_file: None, folder: None, working_folder: None, audit_log: None }
    }

    /// Loads a policy file, with the process's environment, the files beside it, and the audit log that it names.
    pub fn load(policy: impl AsRef<Path>) -> Result<Self> {
        let (policy, mut bytes) = (std::path::absolute(policy).map_err(unreadable)?, Vec::new());
        let read =
            std::fs::File::open(&policy).and_then(|file| file.take(2 * MAX_POLICY as u64 + 4).read_to_end(&mut bytes));
        read.map_err(unreadable)?;
        let guard = Guard::new(&decode(&bytes))?.with_env(|name| std::env::var(name).ok());
        let system = Self::new(guard).with_files(policy.parent().unwrap_or(&policy))?;
        let system = Self { policy_file: Some(policy), ..system };
        match system.guard.internal().audit_file().map(|log| system.folder().join(log)) {
            Some(log) => system.with_audit_log(log),
            None => Ok(system),
        }
    }

    /// Takes the files that the policy names from this folder.
    pub fn with_files(self, folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref().canonicalize().or_else(|_| std::path::absolute(folder));
        Ok(Self { folder: Some(folder.map_err(unreadable)?), ..self })
    }

    /// Appends records to this file, which other processes may share.
    pub fn with_audit_log(self, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { audit_log: Some(std::path::absolute(path).map_err(unreadable)?), ..self })
    }

    /// For tools that open relative paths from another folder than this process does.
    pub fn with_working_folder(self, folder: PathBuf) -> Self {
        Self { working_folder: Some(folder.canonicalize().unwrap_or(folder)), ..self }
    }

    /// The folder of the files that the policy names.
    pub fn folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new("."))
    }

    /// The policy's file and those that it names: the audit log, the opt-out list and the documents for the review.
    pub fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        self.guard.internal().named_files().map(|name| self.folder().join(name)).chain(self.policy_file.clone())
    }

    /// Opens a session with a random seed.
    pub fn session(&self, options: SessionOptions) -> Result<Session> {
        self.guard.session(SessionOptions { seed: random_text()?, ..options }, self)
    }
}

impl Host for System {
    fn now(&self) -> Result<f64> {
        Ok(seconds(SystemTime::now()))
    }

    fn read(&self, name: &str) -> Result<Option<File>> {
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(name)) else { return NoHost.read(name) };
        match path.metadata().and_then(|metadata| Ok((metadata.modified()?, std::fs::read(&path)?))) {
            Ok((modified, bytes)) => Ok(Some(File { text: decode(&bytes), modified: Some(seconds(modified)) })),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(unreadable(format!("{name}: {error}"))),
        }
    }

    fn folders(&self) -> Result<Vec<String>> {
        let working = self.working_folder.clone().map_or_else(std::env::current_dir, Ok).map_err(unreadable)?;
        let text = |folder: &PathBuf| folder.to_string_lossy().trim_start_matches(r"\\?\").to_owned();
        let mut folders: Vec<String> = self.folder.iter().chain([&working]).map(text).collect();
        folders.dedup();
        Ok(folders)
    }

    fn read_link(&self, path: &str) -> Result<Option<String>> {
        let target = Path::new(path)
            .symlink_metadata()
            .and_then(|metadata| metadata.is_symlink().then(|| std::fs::read_link(path)).transpose());
        match target.map(|target| target.map(|target| target.into_os_string().into_string()).transpose()) {
            Ok(target) => target.map_err(|_| unreadable("a link's target is not Unicode")),
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => Err(unreadable(error)),
        }
    }

    fn entry(&self, path: &str) -> Result<Option<Entry>> {
        match Path::new(path).metadata() {
            Ok(metadata) => Ok(Some(if metadata.is_dir() { Entry::Folder } else { Entry::File })),
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => Err(unreadable(error)),
        }
    }

    fn keeps_records(&self) -> bool {
        self.audit_log.is_some()
    }

    fn record(&self, event: &Event) -> Result<()> {
        let Some(path) = &self.audit_log else { return NoHost.record(event) };
        audit_log::append(self.guard.internal().audit_key()?, path, event.clone())
    }
}
