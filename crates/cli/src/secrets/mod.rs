//! Secrets in files and in pushes. No value is ever printed.

mod files;
mod hook;
mod push;
mod report;

use std::collections::HashSet;
use std::io::{ErrorKind, Read};

use anyhow::{Context, Result};
use serde::Serialize;

pub use files::scan_files;
pub use hook::{hook_state, install_hook, repository_of};
pub use push::scan_push;

use crate::System;
use crate::input::looks_wide;

const ALLOW_FILE: &str = ".hardrail-allow";
/// A large file is scanned in pieces, which overlap by more than any secret with its label is long.
const PIECE: usize = 4 << 20;
const OVERLAP: usize = 64 << 10;

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leak {
    path: String,
    line: u64,
    /// In code points, counted from 1.
    column: u64,
    kind: &'static str,
    format: &'static str,
    fingerprint: String,
}

pub struct Scanner<'a> {
    system: &'a System,
    allowed: HashSet<String>,
}

/// A place in a file, moved forward over its bytes.
#[derive(Clone, Copy)]
struct Cursor {
    line: u64,
    column: u64,
}

impl Cursor {
    fn pass(&mut self, bytes: &[u8]) {
        let newline = memchr::memrchr(b'\n', bytes);
        self.line += memchr::memchr_iter(b'\n', bytes).count() as u64;
        let characters =
            bytes[newline.map_or(0, |at| at + 1)..].iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u64;
        self.column = characters + if newline.is_some() { 1 } else { self.column };
    }
}

impl<'a> Scanner<'a> {
    pub fn new(system: &'a System, allow: &[String]) -> Result<Self> {
        let listed = match std::fs::read(system.folder().join(ALLOW_FILE)) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            bytes => hardrail_host::decode(&bytes.context(ALLOW_FILE)?),
        };
        let listed = listed.lines().filter_map(|line| line.split_whitespace().next()).map(str::to_lowercase);
        Ok(Self { system, allowed: listed.chain(allow.iter().cloned()).collect() })
    }

    pub fn allowed(&self) -> usize {
        self.allowed.iter().filter(|fingerprint| !fingerprint.starts_with('#')).count()
    }

    /// `piece` is working space.
    fn scan(&self, path: &str, reader: &mut dyn Read, piece: &mut Vec<u8>) -> Result<Vec<Leak>> {
        let (mut leaks, mut start, mut from) = (Vec::new(), Cursor { line: 1, column: 1 }, 0);
        piece.clear();
        loop {
            let is_last = reader.take(PIECE as u64).read_to_end(piece)? < PIECE;
            let until = piece.len() - if is_last { 0 } else { OVERLAP };
            self.scan_piece(path, piece, from..until, start, &mut leaks)?;
            if looks_wide(piece) {
                let narrow: Vec<u8> = piece.iter().copied().filter(|&byte| byte != 0).collect();
                self.scan_piece(path, &narrow, 0..narrow.len(), start, &mut leaks)?;
            }
            if is_last {
                leaks.sort();
                leaks.dedup_by(|a, b| (a.line, &a.fingerprint) == (b.line, &b.fingerprint));
                return Ok(leaks);
            }
            start.pass(&piece[..until - OVERLAP]);
            piece.drain(..until - OVERLAP);
            from = OVERLAP;
        }
    }

    fn scan_piece(
        &self,
        path: &str,
        bytes: &[u8],
        starts: std::ops::Range<usize>,
        mut cursor: Cursor,
        leaks: &mut Vec<Leak>,
    ) -> Result<()> {
        let mut passed = 0;
        for secret in self.system.guard.internal().find_secrets(bytes)? {
            if starts.contains(&secret.range.start) && !self.allowed.contains(&secret.fingerprint) {
                cursor.pass(&bytes[std::mem::replace(&mut passed, secret.range.start)..secret.range.start]);
                let path = self.system.guard.internal().mask_secrets(path);
                leaks.push(Leak {
                    path,
                    line: cursor.line,
                    column: cursor.column,
                    kind: "secret",
                    format: secret.format,
                    fingerprint: secret.fingerprint,
                });
            }
        }
        Ok(())
    }

    /// The leaks in these files and folders, in order.
    pub fn walk(&self, paths: &[std::path::PathBuf]) -> Result<Vec<Leak>> {
        files::walk(self, paths)
    }
}
