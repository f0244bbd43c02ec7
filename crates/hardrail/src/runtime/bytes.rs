//! Redaction and secret scanning for files, which need not be valid UTF-8 nor fit in memory.

use std::ops::Range;

use sha2::{Digest, Sha256};

use super::engines::Engines;
use crate::Result;
use crate::redact::{Flow, Piece};
use crate::text::Window;
use crate::text::hex;

/// Replaces findings in bytes that arrive in pieces, and leaves every other byte as it was.
pub struct ByteRedactor {
    engines: Engines,
    flow: Flow,
    buffer: Vec<u8>,
    base: u64,
}

/// A secret in a file.
pub struct SecretMatch {
    pub range: Range<usize>,
    /// Such as `github`, `private-key` or `password`.
    pub format: &'static str,
    /// Names the value, wherever it stands, without revealing it.
    pub fingerprint: String,
}

impl Engines {
    pub fn byte_redactor(&self) -> Result<ByteRedactor> {
        self.redactor()?;
        Ok(ByteRedactor { engines: self.clone(), flow: Flow::default(), buffer: Vec::new(), base: 0 })
    }

    /// Finds secrets even if the policy's `kinds` or `keep` would let the model see them.
    pub fn find_secrets(&self, bytes: &[u8]) -> Result<Vec<SecretMatch>> {
        let found = self.redactor()?.find_secrets(bytes).into_iter().map(|span| {
            let range = span.range.start as usize..span.range.end as usize;
            let value: Vec<u8> =
                bytes[range.clone()].iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
            SecretMatch { fingerprint: hex(&Sha256::digest(value)[..8]), format: span.format, range }
        });
        Ok(found.collect())
    }
}

impl ByteRedactor {
    /// Appends to `output` what is now settled. It returns how many placeholders that has. `is_last` ends the text.
    pub fn push(&mut self, chunk: &[u8], is_last: bool, output: &mut Vec<u8>) -> u64 {
        let mut count = 0;
        self.buffer.extend_from_slice(chunk);
        let window = Window { text: self.buffer.as_slice(), base: self.base, done: is_last };
        let settled = self.flow.advance(&self.engines.redactor, window);
        self.flow.write(&self.engines.redactor, window, settled, |piece| match piece {
            Piece::Text(range) => output.extend_from_slice(&window.text[range]),
            Piece::Placeholder(name) => {
                output.extend(b"[".iter().chain(name.as_bytes()).chain(b"]"));
                count += 1;
            }
        });
        let from = self.flow.release(u64::MAX).max(self.base);
        self.buffer.drain(..(from - self.base) as usize);
        self.base = from;
        count
    }
}
