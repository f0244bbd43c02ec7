//! Exports of JSON records: a list, a list inside one object, or one record a line.

use std::fmt;
use std::io::{BufRead, BufReader};

use anyhow::{Result, anyhow};
use hardrail::tools::digest::{DecimalMark, DigestOptions, Fields, SAMPLE_ROWS, Summary, Tally};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::Export;
use super::output::{Output, encode};
use crate::System;

/// Keys under which APIs wrap their list of records.
const WRAPPERS: [&str; 8] = ["data", "results", "records", "rows", "items", "value", "contacts", "entries"];

/// Hands over each record as it is parsed, so that the list is never in memory.
struct Each<'a>(&'a mut dyn FnMut(Value) -> bool);

impl<'de> Visitor<'de> for Each<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of records")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut records: A) -> Result<(), A::Error> {
        while let Some(record) = records.next_element()? {
            if !(self.0)(record) {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            if WRAPPERS.contains(&key.as_str()) {
                fields.next_value_seed(Each(self.0))?
            } else {
                fields.next_value::<IgnoredAny>().map(drop)?
            }
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Each<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// The parser's own message may quote a value.
fn invalid(error: &serde_json::Error, lines_before: usize) -> anyhow::Error {
    anyhow!(
        "line {}, column {} is not valid JSON in UTF-8, or not a list of records",
        lines_before + error.line(),
        error.column()
    )
}

fn for_each(export: &Export, mut visit: impl FnMut(Value) -> Result<()>) -> Result<()> {
    let head = export.head()?;
    let mut lines = head.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    let first = lines.next().and_then(|line| serde_json::from_slice::<Value>(line).ok()).filter(Value::is_object);
    let reader = BufReader::with_capacity(1 << 16, export.reader()?);
    if first.is_some_and(|first| lines.next().is_some() || !WRAPPERS.iter().any(|key| first[key][0].is_object())) {
        for (index, line) in reader.split(b'\n').enumerate() {
            let line = line?;
            if !line.trim_ascii().is_empty() {
                visit(serde_json::from_slice(&line).map_err(|error| invalid(&error, index))?)?;
            }
        }
        return Ok(());
    }
    let (mut parser, mut outcome) = (serde_json::Deserializer::from_reader(reader), Ok(()));
    let mut each = |record| {
        outcome = visit(record);
        outcome.is_ok()
    };
    let parsed = Each(&mut each).deserialize(&mut parser).and_then(|()| parser.end());
    outcome.and(parsed.map_err(|error| invalid(&error, 0)))
}

/// A field may first appear in the last record, so a first pass learns them all.
pub fn digest(system: &System, options: &DigestOptions, export: &Export, output: &mut Output) -> Result<Summary> {
    let (mut fields, mut opening) = (Fields::default(), Vec::new());
    for_each(export, |record| {
        fields.learn(&record)?;
        opening.extend((opening.len() < SAMPLE_ROWS).then_some(record));
        Ok(())
    })?;
    anyhow::ensure!(
        !opening.is_empty(),
        "no records were found; expected a list, one record a line, or a list under one of: {}",
        WRAPPERS.join(", ")
    );
    let sample: Vec<Vec<String>> =
        opening.iter().map(|record| fields.row(record).into_iter().map(Into::into).collect()).collect();
    let digest = hardrail::tools::digest::plan(
        &system.guard,
        options,
        &fields.header,
        &sample,
        Some(DecimalMark::Point),
        system,
    )?;
    output.header(digest.columns())?;
    let (mut tally, mut bytes, mut number, json) = (Tally::default(), Vec::new(), 0, output.json);
    for_each(export, |record| {
        number += 1;
        digest.rows([(number, fields.row(&record).iter().map(|cell| &**cell))], &mut tally, &mut |row| {
            encode(row, json, &mut bytes)
        })?;
        Ok(output.rows(&mut bytes)?)
    })?;
    let summary = digest.finish(tally, &mut |row| encode(row, json, &mut bytes));
    output.rows(&mut bytes)?;
    Ok(summary)
}
