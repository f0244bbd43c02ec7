//! Tells a line of totals from a company named Total: the line adds up.

use rust_decimal::Decimal;

use super::{Digest, numbers};
use crate::text::{Set, among};

/// Whether a row that begins with this cell may be a line of totals.
pub fn may_be_total(label: &str) -> bool {
    let label = label.split('(').next().unwrap_or(label).trim().trim_end_matches(':');
    (5..=12).contains(&label.len())
        && (among(label, "total totals totaux summe gesamt subtotal")
            || label.trim_end_matches(['s', 'S']).eq_ignore_ascii_case("grand total"))
}

/// As "Total (France)", unlike "Total (2 records)".
fn is_named(label: &str) -> bool {
    label.split_once('(').is_some_and(|(_, remark)| !remark.starts_with(char::is_numeric))
}

/// For each column: the sum of its numbers, and how many there are.
type Sums = Vec<(Decimal, u64)>;

/// Reads all rows of an export, in order.
#[derive(Default)]
pub struct Totals {
    all: Sums,
    since_last: Sums,
    candidates: Vec<Candidate>,
}

struct Candidate {
    line: u64,
    /// As in "Total:" and "Subtotal". Nothing else is called that.
    is_surely_one: bool,
    has_gaps: bool,
    figures: Vec<(usize, Decimal)>,
    above: Sums,
}

impl Candidate {
    fn adds_up(&self, sums: &Sums) -> bool {
        let is_near = |figure: Decimal, exact: Decimal| {
            !figure.is_zero()
                && figure.checked_sub(exact).is_some_and(|gap| gap.abs() < Decimal::new(1, figure.scale()))
        };
        let (mut totals, mut others) = (0, 0);
        for &(column, figure) in &self.figures {
            match sums.get(column).filter(|sum| sum.1 > 0) {
                Some(&(sum, _)) if is_near(figure, sum) => totals += 1,
                Some(&(sum, count)) if figure.is_zero() || is_near(figure, sum / Decimal::from(count)) => {}
                _ => others += 1,
            }
        }
        // A line of totals may also hold a ratio.
        totals > others || totals > 0 && self.has_gaps
    }
}

impl Totals {
    pub fn take(&mut self, digest: &Digest, line: u64, cells: &[&str]) {
        let figures = cells.iter().zip(&digest.columns).enumerate().filter_map(|(index, (cell, column))| {
            let cell = Some(cell.trim()).filter(|cell| column.is_numeric && !cell.is_empty())?;
            Some((index, numbers::parse(cell, column.mark, digest.lean).ok()?))
        });
        let is_figure = |cell: &&str| !cell.contains(char::is_alphabetic) || numbers::is_missing(cell.trim());
        if cells.first().is_some_and(|label| may_be_total(label)) && cells[1..].iter().all(is_figure) {
            return self.candidates.push(Candidate {
                line,
                is_surely_one: !cells[0].trim().eq_ignore_ascii_case("total") && !is_named(cells[0]),
                has_gaps: cells.iter().any(|cell| cell.trim().is_empty()),
                figures: figures.collect(),
                above: std::mem::take(&mut self.since_last),
            });
        }
        for (index, figure) in figures {
            add(&mut self.all, index, figure);
            add(&mut self.since_last, index, figure);
        }
    }

    /// The lines that are totals: of the rows since the last such line, or of all of them.
    pub(super) fn lines(mut self) -> Set<u64> {
        let (mut lines, mut block) = (Set::default(), Sums::new());
        for candidate in &self.candidates {
            for (index, &(sum, count)) in candidate.above.iter().enumerate() {
                block.resize(block.len().max(index + 1), Default::default());
                block[index] = (block[index].0.saturating_add(sum), block[index].1 + count);
            }
            // To equal the one row above it says little, unless nothing follows.
            let is_end =
                self.since_last.is_empty() && self.candidates.last().is_some_and(|last| last.line == candidate.line);
            let is_telling = is_end || block.iter().any(|sum| sum.1 > 1);
            if candidate.is_surely_one
                || is_telling && candidate.adds_up(&block)
                || candidate.adds_up(&self.all) && (is_end || self.all.iter().any(|sum| sum.1 > 1))
            {
                lines.insert(candidate.line);
                block.clear();
                continue;
            }
            for &(index, figure) in &candidate.figures {
                add(&mut self.all, index, figure);
                add(&mut block, index, figure);
            }
        }
        lines
    }
}

fn add(sums: &mut Sums, index: usize, figure: Decimal) {
    sums.resize(sums.len().max(index + 1), Default::default());
    sums[index] = (sums[index].0.saturating_add(figure), sums[index].1 + 1);
}
