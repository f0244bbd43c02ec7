//! In a table that is written as text, a column's heading labels every number below it.

use super::context::{Hint, heading_hint};
use super::kind::placeholder;
use super::view::{LOOK_BEHIND, View};
use crate::text::among;

const DELIMITERS: &[u8] = b",;\t|";
/// Bytes before a number in which the start of its row and its heading are looked for.
const REACH: usize = LOOK_BEHIND - 32;
/// A column with no number for this many bytes has ended.
const LONGEST_GAP: u64 = 16 << 10;

#[derive(Clone, Copy)]
struct Column {
    delimiter: u8,
    index: u16,
    hint: Option<Hint>,
    last_seen: u64,
}

/// The columns whose headings have gone out of reach.
#[derive(Clone, Copy, Default)]
pub(super) struct Columns([Option<Column>; 8]);

fn cells(row: &[u8], delimiter: u8) -> impl Iterator<Item = &[u8]> {
    let mut is_quoted = false;
    row.split(move |&byte| {
        is_quoted ^= byte == b'"';
        byte == delimiter && !is_quoted
    })
}

/// A number, a rule, or the lack of a value.
fn is_data(cell: &[u8]) -> bool {
    let text = str::from_utf8(cell).unwrap_or_default().trim_matches([' ', '"', '\r']);
    !text.contains(char::is_alphabetic) || among(text, "n/a na none null nan unknown missing")
}

impl Columns {
    /// What the heading says of a number that opens a cell at `start`, which is `position` in the whole text.
    pub fn hint(&mut self, view: &View, start: usize, position: u64) -> Option<Hint> {
        let (from, lead) = (start.saturating_sub(REACH), view.run_back(start, 24, |byte| b" \"(".contains(&byte)));
        let edge = Some(view.before(lead, 1)).filter(|byte| *byte == b'\n' || DELIMITERS.contains(byte))?;
        let newline = from + memchr::memrchr(b'\n', &view.bytes[from..lead])?;
        let (above, row) = (&view.bytes[from..newline], &view.bytes[newline + 1..lead]);
        let rows = above.rsplit(|&byte| byte == b'\n').take_while(|row| !row.trim_ascii().is_empty());
        let previous = rows.clone().next()?;
        let delimiter = match edge {
            b'\n' => previous.iter().copied().find(|byte| DELIMITERS.contains(byte)).unwrap_or(edge),
            _ => edge,
        };
        let index = cells(row, delimiter).count() - 1;
        let is_same = |column: &Column| (column.delimiter, usize::from(column.index)) == (delimiter, index);
        let slot = self.0.iter().position(|column| column.as_ref().is_some_and(is_same));
        let known = slot.and_then(|slot| self.0[slot]).filter(|column| position - column.last_seen <= LONGEST_GAP);
        // The first row in reach may be cut, and its cells with it.
        let whole = memchr::memchr_iter(b'\n', above).count() + usize::from(position <= REACH as u64);
        let width = cells(previous, delimiter).count();
        // Redacted rows are shorter than they were, and must not bring a heading within reach of a second pass.
        let is_redacted = |row: &[u8]| memchr::memchr_iter(b'[', row).any(|open| placeholder(&row[open..]).is_some());
        let rows = rows.take(whole).take_while(|row| cells(row, delimiter).count() == width && !is_redacted(row));
        let mut column = rows.map_while(|row| cells(row, delimiter).nth(index));
        let hint = match known {
            Some(known) if cells(previous, delimiter).nth(index).is_none_or(is_data) => known.hint,
            _ => column.find(|cell| !is_data(cell)).and_then(heading_hint).or(known.and_then(|known| known.hint)),
        };
        let hint = hint.filter(|hint| matches!(hint, Hint::Phone | Hint::Ssn | Hint::NationalId));
        // A column of ids gives way before one that is labelled.
        let oldest =
            (0..self.0.len()).min_by_key(|&slot| self.0[slot].map(|column| (column.hint.is_some(), column.last_seen)));
        self.0[slot.or(oldest)?] = Some(Column { delimiter, index: index as u16, hint, last_seen: position });
        hint
    }
}
