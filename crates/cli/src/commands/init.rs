use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use crate::Exit;

pub fn init(policy: Option<&Path>, out: &mut dyn Write) -> Result<Exit> {
    let path = policy.unwrap_or(Path::new("hardrail.yaml"));
    let mut file = File::create_new(path).with_context(|| format!("{} was not written", path.display()))?;
    file.write_all(include_bytes!("starter.yaml"))?;
    writeln!(out, "Wrote {}. Edit it, then run `hardrail test`.", path.display())?;
    Ok(Exit::Fine)
}
