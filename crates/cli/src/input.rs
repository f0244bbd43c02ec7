//! Files and standard input, as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::args::TextInput;

/// Guessing at another encoding could turn a forbidden phrase into one that passes.
pub fn not_utf8(_: std::str::Utf8Error) -> anyhow::Error {
    anyhow::anyhow!("this is not UTF-8 text; save it as UTF-8, or as UTF-16 with a byte order mark")
}

pub fn open_raw(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        Ok(Box::new(io::stdin()))
    } else {
        Ok(Box::new(File::open(path).with_context(|| path.display().to_string())?))
    }
}

/// Whether two paths lead to one file, or would once it is made.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let place =
        |path: &Path| Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    // Opening a pipe to compare it would wait for its writer.
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(true)
        || place(a).is_some_and(|a| Some(a) == place(b))
}

/// UTF-16 comes out as UTF-8. All other bytes come out as they are.
pub fn transcode<'a>(reader: impl Read + 'a, keep_mark: bool) -> Box<dyn Read + 'a> {
    Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(!keep_mark).build(reader))
}

impl TextInput {
    /// Calls `visit` with the name and the bytes of each input.
    pub fn for_each(&self, keep_mark: bool, mut visit: impl FnMut(&str, &mut dyn Read) -> Result<()>) -> Result<()> {
        if let Some(text) = &self.text {
            return visit("<text>", &mut text.as_bytes());
        }
        let standard_input = [PathBuf::from("-")];
        for path in if self.files.is_empty() { &standard_input[..] } else { &self.files } {
            let name = if path == Path::new("-") { "<stdin>".to_owned() } else { path.display().to_string() };
            visit(&name, &mut transcode(open_raw(path)?, keep_mark)).with_context(|| name.clone())?;
        }
        Ok(())
    }
}

/// Whether the bytes hold a stretch of Latin text in UTF-16.
pub fn looks_wide(bytes: &[u8]) -> bool {
    let is_wide = |stretch: &[u8; 16]| stretch.chunks(2).all(|pair| pair[0] == 0 && (b' '..=b'~').contains(&pair[1]));
    memchr::memchr_iter(0, bytes).any(|at| bytes[at..].first_chunk().is_some_and(is_wide))
}
