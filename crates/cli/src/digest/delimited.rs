//! Exports whose cells are separated by commas, semicolons, tabs or bars.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read};
use std::sync::{Mutex, mpsc};

use anyhow::{Context, Result, anyhow, bail};
use csv::{ByteRecord, Reader, ReaderBuilder};
use hardrail::tools::digest::{
    DecimalMark, Digest, DigestOptions, SAMPLE_ROWS, Summary, Tally, Totals, column_key, may_be_total,
};

use super::Export;
use super::output::{Output, encode};
use crate::System;

/// Rows above the header, at most.
const MAX_TITLE_ROWS: usize = 50;
/// Bytes of rows that one thread takes at a time.
const BATCH_BYTES: usize = 128 << 10;

#[derive(Clone, Copy)]
struct Layout {
    separator: u8,
    title_rows: usize,
    width: usize,
    /// How many of the wanted columns its header has.
    found: usize,
}

fn reader<R: Read>(separator: u8, source: R) -> Reader<R> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(source)
}

fn cells(record: &ByteRecord) -> Vec<String> {
    record.iter().map(|cell| String::from_utf8_lossy(cell).trim().to_owned()).collect()
}

/// The header is the first row that has the most of the wanted columns, and then the most cells.
fn layout(head: &[u8], wanted: &[String]) -> Option<Layout> {
    let wanted: &HashSet<String> = &wanted.iter().map(|name| column_key(name)).collect();
    let candidates = b",;\t|".iter().flat_map(|&separator| {
        let rows: Vec<Vec<String>> = reader(separator, head)
            .byte_records()
            .take(MAX_TITLE_ROWS)
            .filter_map(|record| Some(cells(&record.ok()?)))
            .collect();
        let widths: Vec<usize> = rows.iter().map(Vec::len).collect();
        rows.into_iter().enumerate().map(move |(title_rows, row)| {
            let found = row
                .iter()
                .map(|cell| column_key(cell))
                .filter(|key| wanted.contains(key))
                .collect::<HashSet<_>>()
                .len();
            let is_usual = widths.iter().filter(|&&width| width == row.len()).count() * 2 >= widths.len() - title_rows;
            let score = (
                found,
                if is_usual || found > 0 { row.iter().filter(|cell| !cell.is_empty()).count() } else { 0 },
                std::cmp::Reverse(title_rows),
            );
            (score, Layout { separator, title_rows, width: row.len(), found })
        })
    });
    candidates.rev().max_by_key(|candidate| candidate.0).map(|candidate| candidate.1)
}

/// Whether most of its first rows have as many cells as the header.
pub fn is_table(head: &[u8]) -> bool {
    let is_regular = |layout: Layout| {
        let records = reader(layout.separator, head).into_byte_records().skip(layout.title_rows).take(20);
        let fits: Vec<bool> = records.map(|record| record.is_ok_and(|record| record.len() == layout.width)).collect();
        fits.iter().filter(|fits| **fits).count() * 2 > fits.len()
    };
    layout(head, &[]).is_some_and(|layout| layout.width > 1 && is_regular(layout))
}

pub fn has_any_column(head: &[u8], wanted: &[String]) -> bool {
    layout(head, wanted).is_some_and(|layout| layout.found > 0)
}

/// Rows as one text, which costs no allocation for each.
#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    cell_ends: Vec<usize>,
    /// Each row's line, and where its cells end in `cell_ends`.
    rows: Vec<(u64, usize)>,
}

impl Batch {
    fn fill(&mut self, reader: &mut Reader<impl Read>, record: &mut ByteRecord) -> Result<()> {
        self.bytes.clear();
        self.cell_ends.clear();
        self.rows.clear();
        self.cell_ends.push(0);
        while self.bytes.len() + self.cell_ends.len() < BATCH_BYTES && reader.read_byte_record(record)? {
            let start = self.bytes.len();
            self.bytes.extend_from_slice(record.as_slice());
            self.cell_ends
                .extend((0..record.len()).filter_map(|index| record.range(index)).map(|range| start + range.end));
            self.rows.push((record.position().map_or(0, csv::Position::line), self.cell_ends.len() - 1));
        }
        Ok(())
    }

    fn line_at(&self, byte: usize) -> u64 {
        self.rows.iter().find(|row| self.cell_ends[row.1] > byte).map_or(0, |row| row.0)
    }

    fn digest(&self, digest: &Digest, layout: Layout, json: bool, tally: &mut Tally) -> Result<Vec<u8>> {
        let not_utf8 = |byte| {
            anyhow!(
                "line {} is not UTF-8 text\nhelp: Excel's plain CSV needs --encoding windows-1252; or save it as CSV UTF-8",
                self.line_at(byte)
            )
        };
        let text = str::from_utf8(&self.bytes).map_err(|error| not_utf8(error.valid_up_to()))?;
        if let Some(&end) = self.cell_ends.iter().find(|&&end| !text.is_char_boundary(end)) {
            return Err(not_utf8(end));
        }
        // After a quote that is never closed, whole rows land in one cell, with the columns that were to be dropped.
        for newline in memchr::memchr_iter(b'\n', &self.bytes).filter(|_| layout.width > 2) {
            let cell_end = self.cell_ends[self.cell_ends.partition_point(|&end| end <= newline)];
            let line = self.bytes[newline + 1..cell_end].split(|&byte| byte == b'\n').next().unwrap_or_default();
            if line.windows(2).filter(|pair| pair[0] == layout.separator && pair[1] != b' ').count() >= layout.width - 1
            {
                bail!("line {} seems to open a quote that it never closes", self.line_at(newline));
            }
        }
        let (mut first, mut bytes) = (0, Vec::with_capacity(self.bytes.len()));
        let rows = self.rows.iter().map(|&(line, last)| {
            (
                line,
                self.cell_ends[std::mem::replace(&mut first, last)..=last]
                    .windows(2)
                    .map(|cell| &text[cell[0]..cell[1]]),
            )
        });
        digest.rows(rows, tally, &mut |row| encode(row, json, &mut bytes))?;
        Ok(bytes)
    }
}

/// A quick look at how each line begins, which spares most exports a second reading.
fn may_have_totals(export: &Export, layout: Layout) -> Result<bool> {
    let (mut lines, mut line) = (BufReader::with_capacity(1 << 16, export.reader()?), Vec::new());
    let is_label = |line: &[u8]| {
        let cell = line[..line.len().min(32)].split(|&byte| byte == layout.separator).next().unwrap_or_default();
        str::from_utf8(cell).is_ok_and(|cell| may_be_total(cell.trim().trim_matches('"')))
    };
    while lines.read_until(b'\n', &mut line)? > 0 {
        if is_label(&line) || memchr::memchr_iter(b'\r', &line).any(|end| is_label(&line[end + 1..])) {
            return Ok(true);
        }
        line.clear();
    }
    Ok(false)
}

fn totals(digest: &Digest, export: &Export, layout: Layout) -> Result<Totals> {
    let mut totals = Totals::default();
    for record in reader(layout.separator, export.reader()?).into_byte_records().skip(layout.title_rows + 1) {
        let record = record?;
        let cells: Vec<&str> = record.iter().map(|cell| str::from_utf8(cell).unwrap_or("text")).collect();
        totals.take(digest, record.position().map_or(0, csv::Position::line), &cells);
    }
    Ok(totals)
}

pub fn digest(system: &System, options: &DigestOptions, export: &Export, output: &mut Output) -> Result<Summary> {
    let layout = layout(&export.head()?, &hardrail::tools::digest::columns(&system.guard, options)?)
        .context("the file is empty")?;
    let opening =
        reader(layout.separator, export.reader()?).into_byte_records().skip(layout.title_rows).take(1 + SAMPLE_ROWS);
    let opening = opening.map(|record| Ok(cells(&record?))).collect::<Result<Vec<_>>>()?;
    let lean = (layout.separator == b',').then_some(DecimalMark::Point);
    let mut digest = hardrail::tools::digest::plan(&system.guard, options, &opening[0], &opening[1..], lean, system)?;
    if may_have_totals(export, layout)? {
        digest.skip(totals(&digest, export, layout)?);
    }
    output.header(digest.columns())?;

    let mut rows = reader(layout.separator, export.reader()?);
    rows.byte_records().take(layout.title_rows + 1).try_for_each(|record| record.map(drop))?;
    // A thread takes its place in the output as it takes a batch, so the order is the export's.
    let (places, in_order) = mpsc::sync_channel(16);
    let (shared, json) = (Mutex::new((rows, Some(places))), output.json);
    let work = || {
        let (mut batch, mut record, mut tally) = (Batch::default(), ByteRecord::new(), Tally::default());
        while let Ok(mut shared) = shared.lock() {
            let ((place, result), filled) = (mpsc::sync_channel(1), batch.fill(&mut shared.0, &mut record));
            if filled.is_ok() && batch.rows.is_empty()
                || shared.1.as_ref().is_none_or(|places| places.send(result).is_err())
            {
                shared.1 = None;
                break;
            }
            drop(shared);
            drop(place.send(filled.and_then(|()| batch.digest(&digest, layout, json, &mut tally))));
        }
        tally
    };
    let tally = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..std::thread::available_parallelism().map_or(1, |count| count.get().min(4)))
            .map(|_| scope.spawn(work))
            .collect();
        in_order.into_iter().try_for_each(|result| Ok::<_, anyhow::Error>(output.rows(&mut result.recv()??)?))?;
        let mut total = Tally::default();
        workers.into_iter().try_for_each(|worker| {
            Ok::<_, anyhow::Error>(total.merge(worker.join().map_err(|_| anyhow!("a worker failed"))?)?)
        })?;
        Ok::<_, anyhow::Error>(total)
    })?;
    let mut bytes = Vec::new();
    let summary = digest.finish(tally, &mut |row| encode(row, json, &mut bytes));
    output.rows(&mut bytes)?;
    Ok(summary)
}
