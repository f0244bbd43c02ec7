//! What a model may read of an export: the named columns, without opted-out people, redacted, and perhaps grouped.

mod columns;
mod groups;
mod mentions;
mod numbers;
mod opt_out;
mod records;
mod totals;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub use columns::column_key;
pub use groups::Tally;
pub use numbers::DecimalMark;
pub use opt_out::{OptOut, opt_out};
pub use records::{Fields, Table, of_records};
pub use totals::{Totals, may_be_total};

use crate::redact::{Key, OneWay};
use crate::text::{Map, Set};
use crate::{Error, Guard, Host, Result};
use groups::Statistic;
use mentions::Mentions;

/// Rows from which it is judged which columns hold numbers, and with which decimal mark.
pub const SAMPLE_ROWS: usize = 1000;

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "DigestRequest"))]
#[serde(default, deny_unknown_fields)]
pub struct DigestOptions {
    /// Without it, the fields that the policy's `data.fields` lists.
    pub keep: Vec<String>,
    /// Whose `data.fields` to keep, if the policy lists several tools.
    pub tool: Option<String>,
    pub group_by: Vec<String>,
    /// With neither `sum` nor `mean`, groups have both for every kept column of numbers.
    pub sum: Vec<String>,
    pub mean: Vec<String>,
    /// Smaller groups are left out.
    pub min_group: u64,
    pub decimal: Option<DecimalMark>,
    /// The text of an opt-out list, which applies beside the policy's own.
    pub opt_out: Option<String>,
}

impl DigestOptions {
    pub fn named_columns(&self) -> impl Iterator<Item = &String> + Clone {
        [&self.keep, &self.group_by, &self.sum, &self.mean].into_iter().flatten()
    }
}

/// What a digest left out or changed.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "DigestSummary"))]
pub struct Summary {
    pub rows: u64,
    pub opted_out_rows: u64,
    /// Repeated headers, lines of totals, and a count of rows at the end.
    pub skipped_rows: u64,
    pub redacted_cells: u64,
    /// Cells such as `n/a`, which no sum or mean includes.
    pub missing_figures: u64,
    pub suppressed_groups: u64,
    pub dropped_columns: Vec<String>,
}

struct Column {
    name: String,
    key: Key,
    identity: Option<&'static str>,
    holds_notes: bool,
    /// The first sign of a currency in it.
    sign: Option<char>,
    is_numeric: bool,
    mark: Option<DecimalMark>,
}

pub struct Digest {
    guard: Guard,
    columns: Vec<Column>,
    /// The kept columns; in a grouped digest, those that make the key.
    shown: Vec<usize>,
    /// Dropped columns whose values are hidden in the shown ones.
    identifying: Vec<(usize, &'static str)>,
    statistics: Vec<(usize, Statistic)>,
    /// The smallest group, if the digest is grouped.
    min_group: Option<u64>,
    lean: Option<DecimalMark>,
    opt_out: OptOut,
    total_lines: Set<u64>,
    headings: Set<String>,
    output_columns: Vec<String>,
}

/// The columns that an export must have for these options.
pub fn columns(guard: &Guard, options: &DigestOptions) -> Result<Vec<String>> {
    let named = options.named_columns().cloned();
    if named.clone().next().is_some() && options.tool.is_none() {
        return Ok(named.collect());
    }
    let fields = &guard.engines.loaded.spec.data.fields;
    let mut chosen =
        fields.iter().filter(|(tool, _)| options.tool.as_ref().is_none_or(|wanted| wanted == tool.as_str()));
    match (chosen.next(), chosen.next()) {
        (Some((_, listed)), None) => Ok(listed.keys().map(|field| field.value.clone()).chain(named).collect()),
        (None, _) if options.tool.is_none() => Ok(Vec::new()),
        _ => Err(Error::input("name one tool of the policy's data.fields, or the columns to keep")
            .suggest(options.tool.as_deref().unwrap_or_default(), fields.keys().map(|tool| tool.as_str()))),
    }
}

/// `sample` is the first `SAMPLE_ROWS` rows. `lean` is the decimal mark that the file's format suggests.
pub fn plan(
    guard: &Guard,
    options: &DigestOptions,
    header: &[String],
    sample: &[Vec<String>],
    lean: Option<DecimalMark>,
    host: &dyn Host,
) -> Result<Digest> {
    let redactor = guard.engines.redactor()?;
    // A file with no header has data here.
    let listing = || {
        let is_data = |name: &String| {
            name.bytes().filter(u8::is_ascii_digit).count() > 6 || !redactor.find(name.as_bytes()).is_empty()
        };
        if header.iter().any(is_data) {
            return "the first row seems to be data: add a row that names the columns".to_owned();
        }
        format!("the columns are: {}", header.iter().map(|name| name.trim()).collect::<Vec<_>>().join(", "))
    };
    let by_name = columns::Header::new(header);
    let find = |names: &[String]| {
        let mut indexes = names.iter().map(|name| by_name.find(name, &listing)).collect::<Result<Vec<_>>>()?;
        let mut seen = Set::default();
        indexes.retain(|index| seen.insert(*index));
        Ok::<_, Error>(indexes)
    };
    let wanted = columns(guard, options)?;
    let kept = find(&wanted)?;
    if kept.is_empty() {
        return Err(Error::input("name the columns to keep").with_help(listing()));
    }
    let spellings: Map<String, &String> = wanted.iter().rev().map(|name| (column_key(name), name)).collect();
    let describe = |(index, name): (usize, &String)| {
        let cells = sample
            .iter()
            .filter_map(move |row| row.get(index))
            .map(|cell| cell.trim())
            .filter(|cell| !numbers::is_missing(cell) && *cell != name.trim());
        let (evidence, identity) = (numbers::evidence(cells.clone()), columns::identity(name));
        let is_numeric = evidence.is_ok() && identity.is_none() && cells.clone().next().is_some();
        // The name as it was asked for, so that the export's own spelling does not show in the digest.
        let shown = spellings.get(&column_key(name)).unwrap_or(&name);
        Column {
            name: redactor.redact(shown.trim(), &mut OneWay).into_owned(),
            key: Key::new(name),
            identity,
            holds_notes: columns::holds_notes(name),
            sign: cells.clone().find_map(numbers::sign),
            is_numeric,
            mark: options.decimal.or(evidence.ok().flatten()),
        }
    };
    let columns: Vec<Column> = header.iter().enumerate().map(describe).collect();
    let is_grouped = !options.group_by.is_empty() || !options.sum.is_empty() || !options.mean.is_empty();
    if options.min_group > 1 && !is_grouped {
        return Err(Error::input("a smallest group size needs a column to group by"));
    }
    let shown = if is_grouped { find(&options.group_by)? } else { kept.clone() };
    let is_shown: Set<usize> = shown.iter().copied().collect();
    let mut statistics: Vec<(usize, Statistic)> =
        find(&options.sum)?.into_iter().map(|index| (index, Statistic::Sum)).collect();
    statistics.extend(find(&options.mean)?.into_iter().map(|index| (index, Statistic::Mean)));
    if statistics.is_empty() {
        let numeric = kept.iter().filter(|index| columns[**index].is_numeric && !is_shown.contains(index));
        statistics = numeric.flat_map(|&index| [(index, Statistic::Sum), (index, Statistic::Mean)]).collect();
    }
    let figures = statistics.iter().map(|(index, statistic)| {
        format!("{}_{}", if *statistic == Statistic::Sum { "sum" } else { "mean" }, columns[*index].name)
    });
    Ok(Digest {
        guard: guard.clone(),
        output_columns: shown
            .iter()
            .map(|&index| columns[index].name.clone())
            .chain(is_grouped.then(|| "count".to_owned()))
            .chain(figures)
            .collect(),
        identifying: columns
            .iter()
            .enumerate()
            .filter(|(index, _)| !is_shown.contains(index))
            .filter_map(|(index, column)| Some((index, column.identity?)))
            .collect(),
        min_group: is_grouped.then_some(options.min_group),
        opt_out: opt_out(guard, options, host)?,
        total_lines: Set::default(),
        headings: header
            .iter()
            .map(|name| name.trim().to_owned())
            .filter(|name| name.contains(char::is_alphabetic))
            .collect(),
        columns,
        shown,
        statistics,
        lean,
    })
}

impl Digest {
    pub fn columns(&self) -> &[String] {
        &self.output_columns
    }

    /// Leaves out the lines that turned out to be totals.
    pub fn skip(&mut self, totals: Totals) {
        self.total_lines = totals.lines();
    }

    /// Takes rows, each with the line number for errors. Unless the digest is grouped, it emits those that stay.
    pub fn rows<'a>(
        &self,
        rows: impl IntoIterator<Item = (u64, impl Iterator<Item = &'a str>)>,
        tally: &mut Tally,
        emit: &mut dyn FnMut(&[Cow<str>]),
    ) -> Result<()> {
        let (mut cells, mut output, mut mentions) = (Vec::new(), Vec::new(), Mentions::default());
        for (line, row) in rows {
            cells.clear();
            let is_bare = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
            // Few cells need trimming, and it is slow to find that out by characters.
            cells.extend(row.map(|cell| {
                if is_bare(cell.as_bytes().first()) && is_bare(cell.as_bytes().last()) { cell } else { cell.trim() }
            }));
            if cells.iter().skip(self.columns.len()).any(|cell| !cell.is_empty()) {
                return Err(Error::input(format!("line {line} has more cells than the header"))
                    .with_help("put quotes around a cell that holds the separator"));
            }
            cells.resize(self.columns.len(), "");
            if cells.iter().all(|cell| cell.is_empty()) {
                continue;
            } else if self.is_furniture(&cells) || self.total_lines.contains(&line) {
                tally.skipped += 1;
                continue;
            }
            if self.is_other_header(&cells) {
                return Err(Error::input(format!("line {line} begins a table with other columns"))
                    .with_help("give each table a file"));
            }
            tally.rows += 1;
            if self.opt_out.covers(&cells, &self.columns, line)? {
                tally.opted_out += 1;
                continue;
            }
            mentions.clear();
            self.identifying.iter().for_each(|&(index, kind)| mentions.add(kind, cells[index]));
            output.clear();
            output.extend(
                self.shown.iter().map(|&index| self.cell(&self.columns[index], cells[index], &mentions, tally)),
            );
            if self.min_group.is_none() {
                emit(&output);
                continue;
            }
            let figures = self
                .statistics
                .iter()
                .map(|&(index, _)| self.figure(&self.columns[index], cells[index], line, tally))
                .collect::<Result<Vec<_>>>()?;
            tally.add(output.drain(..).map(Cow::into_owned).collect(), 1, figures.into_iter())?;
        }
        Ok(())
    }

    /// Emits the groups, if the digest is grouped.
    pub fn finish(&self, tally: Tally, emit: &mut dyn FnMut(&[Cow<str>])) -> Summary {
        let used: Set<usize> =
            self.statistics.iter().map(|statistic| statistic.0).chain(self.shown.iter().copied()).collect();
        Summary {
            rows: tally.rows,
            opted_out_rows: tally.opted_out,
            skipped_rows: tally.skipped,
            redacted_cells: tally.changed_cells,
            missing_figures: tally.missing_figures,
            suppressed_groups: tally.emit(&self.statistics, self.min_group.unwrap_or(0), emit),
            dropped_columns: (0..self.columns.len())
                .filter(|index| !used.contains(index))
                .map(|index| self.columns[index].name.clone())
                .filter(|name| !name.is_empty())
                .collect(),
        }
    }

    /// The header again, or what a database's console prints around its rows: a rule, and `(2 rows)`.
    fn is_furniture(&self, cells: &[&str]) -> bool {
        let is_header =
            cells.len() > 1 && cells.iter().zip(&self.columns).all(|(cell, column)| *cell == column.key.text().trim());
        let is_count =
            cells[0].strip_prefix('(').and_then(|rest| rest.split_once(" row")).is_some_and(|(count, rest)| {
                count.parse::<u64>().is_ok() && rest.ends_with(')') && cells[1..].iter().all(|cell| cell.is_empty())
            });
        is_header
            || is_count
            || cells[0].starts_with("--") && cells.iter().all(|cell| cell.bytes().all(|byte| b"-+".contains(&byte)))
    }

    fn is_other_header(&self, cells: &[&str]) -> bool {
        let known = || cells.iter().filter(|cell| self.headings.contains(**cell)).count();
        cells.iter().take(2).any(|cell| self.headings.contains(*cell))
            && known() >= 2.max(cells.iter().filter(|cell| !cell.is_empty()).count() / 2 + 1)
    }

    fn cell<'a>(&self, column: &Column, cell: &'a str, mentions: &Mentions, tally: &mut Tally) -> Cow<'a, str> {
        let redacted = self.guard.engines.redactor.redact_labelled(&column.key, cell, &mut OneWay);
        if let (true, Cow::Borrowed(_)) = (column.is_numeric, &redacted) {
            match column.mark {
                Some(DecimalMark::Comma) => {
                    if let Some(number) = numbers::plain(cell, DecimalMark::Comma) {
                        return number.into();
                    }
                }
                _ if !cell.contains(char::is_alphabetic) => return redacted,
                _ => {}
            }
        }
        let hidden = mentions.hide(redacted);
        tally.changed_cells += u64::from(matches!(hidden, Cow::Owned(_)));
        if hidden.contains('\r') { hidden.replace("\r\n", "\n").into() } else { hidden }
    }

    fn figure(
        &self,
        column: &Column,
        cell: &str,
        line: u64,
        tally: &mut Tally,
    ) -> Result<(rust_decimal::Decimal, u64)> {
        let refuse = |cause: &str| Error::input(format!("line {line}: the cell in `{}` {cause}", column.name));
        match cell {
            _ if numbers::is_missing(cell) => {
                tally.missing_figures += u64::from(!cell.is_empty());
                Ok(Default::default())
            }
            _ if numbers::sign(cell).zip(column.sign).is_some_and(|(own, usual)| own != usual) => {
                Err(refuse("is in another currency than the first"))
            }
            // The sum of a group of one would be the value itself.
            _ if !self.guard.engines.redactor.find_labelled(&column.key, cell).is_empty() => {
                Err(refuse("is personal data, which cannot be added up"))
            }
            _ => Ok((numbers::parse(cell, column.mark, self.lean).map_err(refuse)?, 1)),
        }
    }
}
