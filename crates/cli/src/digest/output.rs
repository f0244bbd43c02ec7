//! The digest as CSV or JSON, gathered in a temporary file.

use std::borrow::Cow;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hardrail::tools::digest::Summary;
use tempfile::NamedTempFile;

pub struct Output {
    file: BufWriter<NamedTempFile>,
    target: Option<PathBuf>,
    pub json: bool,
    has_rows: bool,
}

/// Appends one row. A cell that a spreadsheet would run gets an apostrophe before it.
pub fn encode(row: &[Cow<str>], json: bool, bytes: &mut Vec<u8>) {
    if json {
        bytes.extend(b",\n".iter().chain(serde_json::Value::from(row).to_string().as_bytes()));
        return;
    }
    for (index, cell) in row.iter().enumerate() {
        bytes.extend_from_slice(&b","[..usize::from(index > 0)]);
        let is_number = || cell.len() > 1 && cell[1..].bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let is_formula = cell.starts_with(['=', '@', '\t', '\r', '＝', '＋', '－', '＠'])
            || cell.starts_with(['+', '-']) && !is_number();
        // A spreadsheet set to split at semicolons or tabs would start a new cell inside an unquoted one.
        let needs_quotes = cell.bytes().fold(cell.is_empty() && row.len() == 1, |needs, byte| {
            needs | matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t')
        });
        let quote = &b"\""[..usize::from(needs_quotes)];
        let text = if needs_quotes && cell.contains('"') { &Cow::Owned(cell.replace('"', "\"\"")) } else { cell };
        for part in [quote, &b"'"[..usize::from(is_formula)], text.as_bytes(), quote] {
            bytes.extend_from_slice(part);
        }
    }
    bytes.push(b'\n');
}

impl Output {
    pub fn new(target: Option<&Path>, json: bool) -> Result<Self> {
        let file = match target {
            // Beside the target, so that it can be renamed into place.
            Some(target) => NamedTempFile::new_in(std::path::absolute(target)?.parent().unwrap_or(target))
                .with_context(|| target.display().to_string())?,
            None => NamedTempFile::new()?,
        };
        Ok(Self {
            file: BufWriter::with_capacity(1 << 16, file),
            target: target.map(Into::into),
            json,
            has_rows: false,
        })
    }

    pub fn header(&mut self, columns: &[String]) -> io::Result<()> {
        if self.json {
            return write!(self.file, "{{\"columns\":{},\"rows\":[", serde_json::to_string(&columns)?);
        }
        let mut bytes = Vec::new();
        encode(&columns.iter().map(Into::into).collect::<Vec<_>>(), false, &mut bytes);
        self.file.write_all(&bytes)
    }

    /// Takes rows from `encode`, and empties the buffer.
    pub fn rows(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let first_comma = usize::from(self.json && !self.has_rows && !bytes.is_empty());
        self.has_rows |= !bytes.is_empty();
        self.file.write_all(&bytes[first_comma..]).map(|()| bytes.clear())
    }

    pub fn finish(mut self, summary: &Summary, out: &mut dyn Write) -> Result<()> {
        if self.json {
            writeln!(self.file, "],\"summary\":{}}}", serde_json::to_string(summary)?)?;
        }
        let mut file = self.file.into_inner().map_err(io::IntoInnerError::into_error)?;
        match self.target {
            Some(target) => drop(file.persist(&target).with_context(|| target.display().to_string())?),
            None => drop(file.rewind().and_then(|()| io::copy(&mut io::BufReader::with_capacity(1 << 18, file), out))?),
        }
        Ok(())
    }
}
