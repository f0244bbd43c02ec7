//! JSON records as rows. A nested field is a column named `outer.inner`.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use super::{DigestOptions, SAMPLE_ROWS, Summary, Tally};
use crate::limits::admit_value;
use crate::text::Map;
use crate::{Error, Guard, Host, Result};

/// A digest as a whole.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Digest"))]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub summary: Summary,
}

/// The fields that any of the records has, in the order in which they first appear.
#[derive(Default)]
pub struct Fields {
    pub header: Vec<String>,
    indexes: Map<String, usize>,
}

fn flatten<'a>(value: &'a Value, name: &mut String, visit: &mut dyn FnMut(&str, &'a Value)) {
    let Value::Object(fields) = value else { return visit(name, value) };
    for (key, field) in fields {
        let length = name.len();
        name.extend([if length > 0 { "." } else { "" }, key]);
        flatten(field, name, visit);
        name.truncate(length);
    }
}

impl Fields {
    pub fn learn(&mut self, record: &Value) -> Result<()> {
        admit_value(record)?;
        if !record.is_object() {
            return Err(Error::input("each record must be an object"));
        }
        flatten(record, &mut String::new(), &mut |name, _| {
            if !self.indexes.contains_key(name) {
                self.indexes.insert(name.to_owned(), self.header.len());
                self.header.push(name.to_owned());
            }
        });
        if self.header.len() > 16_384 {
            Err(Error::input("the records have more than 16,384 different fields"))
        } else {
            Ok(())
        }
    }

    pub fn row<'a>(&self, record: &'a Value) -> Vec<Cow<'a, str>> {
        let mut cells = vec![Cow::Borrowed(""); self.header.len()];
        flatten(record, &mut String::new(), &mut |name, value| {
            if let Some(&index) = self.indexes.get(name).filter(|_| !value.is_null()) {
                cells[index] = value.as_str().map_or_else(|| value.to_string().into(), Cow::Borrowed);
            }
        });
        cells
    }
}

/// Digests records that are all in memory.
pub fn of_records(guard: &Guard, records: &[Value], options: &DigestOptions, host: &dyn Host) -> Result<Table> {
    let mut fields = Fields::default();
    records.iter().try_for_each(|record| fields.learn(record))?;
    if records.is_empty() {
        fields.header = super::columns(guard, options)?;
    }
    let sample: Vec<Vec<String>> = records
        .iter()
        .take(SAMPLE_ROWS)
        .map(|record| fields.row(record).into_iter().map(Into::into).collect())
        .collect();
    let digest = super::plan(guard, options, &fields.header, &sample, Some(super::DecimalMark::Point), host)?;
    let (mut tally, mut rows) = (Tally::default(), Vec::new());
    let mut emit = |row: &[Cow<str>]| rows.push(row.iter().map(ToString::to_string).collect());
    for (record, number) in records.iter().zip(1..) {
        let cells = fields.row(record);
        digest.rows([(number, cells.iter().map(|cell| &**cell))], &mut tally, &mut emit)?;
    }
    let summary = digest.finish(tally, &mut emit);
    Ok(Table { columns: digest.columns().to_vec(), rows, summary })
}
