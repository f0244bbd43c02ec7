use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use anyhow::{Context, Result};
use hardrail::audit::{Verification, Verifier};

use crate::args::VerifyOptions;
use crate::{Exit, System, input, print_json, print_styled};

pub fn verify_file(path: &Path, mut verifier: Verifier, mut visit: impl FnMut(&[u8])) -> Result<Verification> {
    let (mut reader, mut line) = (BufReader::new(input::open_raw(path)?), Vec::new());
    while reader.read_until(b'\n', &mut line)? > 0 {
        verifier.feed(&String::from_utf8_lossy(&line))?;
        visit(&line);
        line.clear();
    }
    Ok(verifier.finish())
}

pub fn verify(system: &System, options: &VerifyOptions, json: bool, out: &mut dyn Write) -> Result<Exit> {
    let key = match &options.key_from_env {
        Some(name) => {
            Some(std::env::var(name).ok().with_context(|| format!("the environment variable {name} is not set"))?)
        }
        None => system.guard.internal().audit_key()?.map(str::to_owned),
    };
    let result = verify_file(&options.file, Verifier::new(key.as_deref(), options.last_hash.as_deref()), |_| {})?;
    match &result.fault {
        _ if json => print_json(out, &result)?,
        Some(fault) => print_styled(out, &format!("\x1b[1;31mbroken\x1b[0m: line {}: {}", fault.line, fault.message))?,
        None => print_styled(
            out,
            &format!(
                "\x1b[1;32mintact\x1b[0m: {} records; last hash {}",
                result.records,
                result.last_hash.as_deref().unwrap_or("none")
            ),
        )?,
    }
    if result.torn_tail && !json {
        writeln!(out, "  = note: the log ends in a record that its writer never finished; the next writer removes it")?;
    }
    Ok(Exit::fine_if(result.intact))
}
