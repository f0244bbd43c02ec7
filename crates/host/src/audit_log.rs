//! Appends to an audit log that several processes may share.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use hardrail::Result;
use hardrail::audit::{self, Event, Tail};
use hardrail::internal::host_failed;

use crate::lock::Lock;

/// Returns once the record is on disk.
pub(crate) fn append(key: Option<&str>, path: &Path, event: Event) -> Result<()> {
    let failed = |error: io::Error| {
        host_failed("the audit record could not be written", &format!("{}: {error}", path.display()))
    };
    let mut file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path).map_err(failed)?;
    // The system drops the lock if the process dies.
    file.lock().map_err(failed)?;
    let _for_wasm_writers = Lock::take(path).map_err(failed)?;
    let length = file.seek(SeekFrom::End(0)).map_err(failed)?;
    let Tail { remove, text } = audit::continue_log(key, &last_lines(&mut file, length).map_err(failed)?, event)?;
    let mut write = || {
        if remove > 0 {
            file.set_len(length - remove)?;
        }
        file.seek(SeekFrom::End(0))?;
        file.write_all(text.as_bytes())?;
        file.sync_data()
    };
    write().map_err(failed)
}

/// Enough of the file's end to hold its last whole line.
fn last_lines(file: &mut File, length: u64) -> io::Result<Vec<u8>> {
    let (mut size, mut tail) = (4096, Vec::new());
    loop {
        tail.clear();
        file.seek(SeekFrom::Start(length.saturating_sub(size)))?;
        file.take(length.min(size)).read_to_end(&mut tail)?;
        if size >= length || memchr::memchr_iter(b'\n', tail.trim_ascii_end()).count() >= 2 {
            return Ok(tail);
        }
        size *= 4;
    }
}
