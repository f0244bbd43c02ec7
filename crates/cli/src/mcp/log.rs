//! A server's standard error, without the values that the session has hidden.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use hardrail::limits::MAX_TEXT;

pub type Concealer = Box<dyn Fn(&str) -> String + Send>;

/// Writes whole lines to this process's standard error.
pub struct Log {
    /// The relay replaces it as the session grows.
    pub concealer: Arc<Mutex<Concealer>>,
    pub unwritten: Vec<u8>,
}

impl Log {
    pub fn write_up_to(&mut self, end: usize) -> io::Result<()> {
        let conceal = self.concealer.lock().unwrap_or_else(PoisonError::into_inner);
        let text = conceal(&String::from_utf8_lossy(self.unwritten.drain(..end).as_slice()));
        drop(conceal);
        io::stderr().write_all(text.as_bytes())
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let known = self.unwritten.len();
        self.unwritten.extend_from_slice(bytes);
        let whole = (self.unwritten.len() > MAX_TEXT).then_some(self.unwritten.len());
        memchr::memrchr(b'\n', bytes)
            .map(|newline| known + newline + 1)
            .or(whole)
            .map(|end| self.write_up_to(end))
            .transpose()?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
