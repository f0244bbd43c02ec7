//! Plain logs: one column of redacted lines, without those that mention someone who opted out.

use std::io::{BufRead, BufReader};

use anyhow::{Result, ensure};
use hardrail::tools::digest::{DigestOptions, Summary};

use super::Export;
use super::output::{Output, encode};
use crate::System;

pub fn digest(system: &System, options: &DigestOptions, export: &Export, output: &mut Output) -> Result<Summary> {
    ensure!(options.named_columns().next().is_none(), "a log has no columns to keep or group by");
    export.head()?;
    // One redactor reads all the lines, since a private key spans several.
    let (opt_out, mut redactor) =
        (hardrail::tools::digest::opt_out(&system.guard, options, system)?, system.guard.internal().byte_redactor()?);
    let mut summary = Summary::default();
    let (mut reader, mut line, mut redacted, mut bytes) =
        (BufReader::new(export.reader()?), Vec::new(), Vec::new(), Vec::new());
    output.header(&["line".to_owned()])?;
    loop {
        line.clear();
        let is_last = reader.read_until(b'\n', &mut line)? == 0;
        summary.rows += u64::from(!is_last);
        if opt_out.is_mentioned(&system.guard, &String::from_utf8_lossy(&line)) {
            summary.opted_out_rows += 1;
            continue;
        }
        summary.redacted_cells += redactor.push(&line, is_last, &mut redacted);
        let whole =
            if is_last { redacted.len() } else { memchr::memrchr(b'\n', &redacted).map_or(0, |newline| newline + 1) };
        for line in String::from_utf8_lossy(&redacted[..whole]).lines().filter(|line| !line.trim().is_empty()) {
            encode(&[line.trim().into()], output.json, &mut bytes);
        }
        redacted.drain(..whole);
        output.rows(&mut bytes)?;
        if is_last {
            return Ok(summary);
        }
    }
}
