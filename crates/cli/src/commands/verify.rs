use std::io::{BufRead, BufReader, Write};

use anyhow::{Context, Result};
use hardrail::audit::Verifier;

use crate::args::VerifyOptions;
use crate::{Exit, System, input, print_json, print_styled};

pub fn verify(system: &System, options: &VerifyOptions, json: bool, out: &mut dyn Write) -> Result<Exit> {
    let key = match &options.key_from_env {
        Some(name) => {
            Some(std::env::var(name).ok().with_context(|| format!("the environment variable {name} is not set"))?)
        }
        None => system.guard.audit_key()?.map(str::to_owned),
    };
    let mut verifier = Verifier::new(key.as_deref(), options.last_hash.as_deref());
    let (mut reader, mut line) = (BufReader::new(input::open_raw(&options.file)?), Vec::new());
    while reader.read_until(b'\n', &mut line)? > 0 {
        verifier.feed(&String::from_utf8_lossy(&line))?;
        line.clear();
    }
    let result = verifier.finish();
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
