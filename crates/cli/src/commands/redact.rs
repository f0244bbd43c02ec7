use std::io::{Read, Write};

use anyhow::{Result, ensure};
use hardrail::internal::ByteRedactor;
use hardrail::limits::MAX_TEXT;
use serde_json::json;

use crate::args::TextInput;
use crate::{Exit, System, print_json};

pub fn redact(system: &System, input: &TextInput, json: bool, out: &mut dyn Write) -> Result<Exit> {
    input.for_each(!json, |_, reader| {
        if json {
            let mut bytes = Vec::new();
            reader.take(MAX_TEXT as u64 + 1).read_to_end(&mut bytes)?;
            refuse_wide_text(&bytes)?;
            let text = String::from_utf8_lossy(&bytes);
            return print_json(
                out,
                &json!({"text": system.guard.redact(&text)?, "findings": system.guard.scan(&text)?}),
            );
        }
        copy_redacted(system.guard.internal().byte_redactor()?, reader, out)
    })?;
    if input.text.is_some() && !json {
        writeln!(out)?;
    }
    Ok(Exit::Fine)
}

pub fn copy_redacted(mut redactor: ByteRedactor, reader: &mut dyn Read, out: &mut dyn Write) -> Result<()> {
    let (mut chunk, mut output) = (vec![0; 1 << 18], Vec::new());
    loop {
        let length = reader.read(&mut chunk)?;
        refuse_wide_text(&chunk[..length])?;
        output.clear();
        redactor.push(&chunk[..length], length == 0, &mut output);
        out.write_all(&output)?;
        out.flush()?;
        if length == 0 {
            return Ok(());
        }
    }
}

/// Nothing would be found in it, and all of it would pass.
fn refuse_wide_text(bytes: &[u8]) -> Result<()> {
    ensure!(
        !crate::input::looks_wide(&bytes[..bytes.len().min(256)]),
        "this looks like UTF-16 with no byte order mark; save it as UTF-8"
    );
    Ok(())
}
