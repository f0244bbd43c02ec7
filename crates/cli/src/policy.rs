//! Finds the policy that a command runs under.

use std::path::Path;

use anyhow::{Context, Result};
use hardrail::Guard;
use hardrail::internal::Unit;
use hardrail_host::System;

const DEFAULT_NAMES: [&str; 3] = ["hardrail.yaml", "hardrail.yml", "hardrail.json"];

/// The named policy, or the one in the working folder.
pub fn find(named: Option<&Path>) -> Option<&Path> {
    named.or_else(|| DEFAULT_NAMES.iter().map(Path::new).find(|path| path.symlink_metadata().is_ok()))
}

/// With no file, the defaults apply.
pub fn load(file: Option<&Path>) -> Result<System> {
    let mut system = match file {
        Some(file) => System::load(file).with_context(|| file.display().to_string())?,
        None => System::new(Guard::default()).with_files(".")?,
    };
    system.guard = system.guard.internal().with_unit(Unit::CodePoints);
    Ok(system)
}
