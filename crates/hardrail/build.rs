//! Compiles the built-in packs, with the crate's own compiler, so that loading a policy need not.
#![allow(clippy::disallowed_methods, clippy::disallowed_macros, clippy::disallowed_types)]

#[allow(dead_code, unused_imports, unused_macros, reason = "the build needs only the compiler")]
#[path = "src"]
mod source {
    pub mod check;
    pub mod config;
    pub mod error;
    pub mod limits;
    pub mod text;
}
#[path = "build/precompile.rs"]
mod precompile;

use source::error::{Error, ErrorCode, Result};
use source::{check, config, error, limits, text};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let target = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(target.join("packs.bin"), precompile::compile()?)?;
    // The compiler is part of this script, so cargo runs it again when that changes too.
    println!("cargo::rerun-if-changed=packs");
    Ok(())
}
