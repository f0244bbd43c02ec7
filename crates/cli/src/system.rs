//! A guard with the operating system as its host.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Context;
use hardrail::audit::Event;
use hardrail::bridge::host_failed;
use hardrail::{File, Guard, Host, Result, Session, SessionOptions};

use crate::{audit_log, input};

const DEFAULT_NAMES: [&str; 3] = ["hardrail.yaml", "hardrail.yml", "hardrail.json"];

/// Supplies the environment, the clock, and files relative to the policy's folder.
#[derive(Clone)]
pub struct System {
    pub guard: Guard,
    pub folder: PathBuf,
    /// Where tools open relative paths.
    pub working_folder: PathBuf,
    /// False if there is no policy file, so that the defaults apply.
    pub has_policy: bool,
}

pub(crate) fn seconds(time: SystemTime) -> f64 {
    time.duration_since(UNIX_EPOCH).map_or(0.0, |elapsed| elapsed.as_secs_f64())
}

impl System {
    pub fn load(policy: impl AsRef<Path>) -> anyhow::Result<Self> {
        let policy = policy.as_ref();
        let load = || {
            let guard = Guard::new(&input::read_policy(policy)?)?;
            Self::new(guard, std::path::absolute(policy)?.parent().unwrap_or(Path::new(".")), true)
        };
        load().with_context(|| policy.display().to_string())
    }

    /// The named policy, or the one in the working folder, or the defaults.
    pub(crate) fn find(policy: Option<&Path>) -> anyhow::Result<Self> {
        let mut system =
            match policy.or_else(|| DEFAULT_NAMES.iter().map(Path::new).find(|path| path.symlink_metadata().is_ok())) {
                Some(policy) => Self::load(policy)?,
                None => Self::new(Guard::default(), Path::new("."), false)?,
            };
        system.guard = system.guard.with_unit(hardrail::Unit::CodePoints);
        Ok(system)
    }

    fn new(guard: Guard, folder: &Path, has_policy: bool) -> anyhow::Result<Self> {
        let guard = guard.with_env(|name| std::env::var(name).ok());
        Ok(Self { guard, folder: folder.canonicalize()?, working_folder: Path::new(".").canonicalize()?, has_policy })
    }

    /// Opens a session with a random seed.
    pub fn session(&self, options: SessionOptions) -> anyhow::Result<Session> {
        Ok(self.guard.session(SessionOptions { seed: random_text()?, ..options }, self)?)
    }
}

pub(crate) fn random_text() -> anyhow::Result<String> {
    let random = || getrandom::u64().map_err(|error| anyhow::anyhow!("the system gave no random bytes: {error}"));
    Ok(format!("{:016x}{:016x}", random()?, random()?))
}

impl Host for System {
    fn now(&self) -> Result<f64> {
        Ok(seconds(SystemTime::now()))
    }

    fn read(&self, name: &str) -> Result<Option<File>> {
        let path = self.folder.join(name);
        match path.metadata().and_then(|metadata| Ok((metadata.modified()?, std::fs::read(&path)?))) {
            Ok((modified, bytes)) => Ok(Some(File { text: input::decode(&bytes), modified: Some(seconds(modified)) })),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(host_failed("read", &format!("{name}: {error}"))),
        }
    }

    fn folders(&self) -> Result<Vec<String>> {
        let mut folders = Vec::from(
            [&self.folder, &self.working_folder]
                .map(|folder| folder.to_string_lossy().trim_start_matches(r"\\?\").to_owned()),
        );
        folders.dedup();
        Ok(folders)
    }

    fn read_link(&self, path: &str) -> Result<Option<String>> {
        let target = Path::new(path)
            .symlink_metadata()
            .and_then(|metadata| metadata.is_symlink().then(|| std::fs::read_link(path)).transpose());
        match target.map(|target| target.map(|target| target.into_os_string().into_string()).transpose()) {
            Ok(target) => target.map_err(|_| host_failed("link", "a link's target is not Unicode")),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(host_failed("link", &error.to_string())),
        }
    }

    fn keeps_records(&self) -> bool {
        self.guard.audit_file().is_some()
    }

    fn record(&self, event: &Event) -> Result<()> {
        audit_log::append(&self.guard, &self.folder.join(self.guard.audit_file().unwrap_or_default()), event.clone())
    }
}
