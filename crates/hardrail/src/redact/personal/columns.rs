//! In a table that is written as text, a column's heading labels every number below it.

use super::context::{Hint, heading_hint};
use crate::redact::kind::placeholder;
use crate::redact::view::{LOOK_BEHIND, View};
use crate::text::among;

const DELIMITERS: &[u8] = b",;\t|";
/// Bytes before a number in which the start of its row and its heading are looked for.
const REACH: usize = LOOK_BEHIND - 32;
/// A column with no number for this many bytes has ended.
const LONGEST_GAP: u64 = 4 << 10;

/// The delimiter, a column's index, and how many cells a row has.
type Shape = (u8, u16, u16);

#[derive(Clone, Copy)]
struct Column {
    shape: Shape,
    hint: Option<Hint>,
    last_seen: u64,
}

/// The columns whose headings have gone out of reach.
#[derive(Clone, Copy, Default)]
pub(crate) struct Columns([Option<Column>; 8]);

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

/// What the heading in the rows above says. `None` if the table runs on out of reach without one.
fn heading(above: &[u8], begins_text: bool, (delimiter, index, width): Shape) -> Option<Option<Hint>> {
    // The first row in reach may be cut, and its cells with it.
    let whole = memchr::memchr_iter(b'\n', above).count() + usize::from(begins_text);
    for row in above.rsplit(|&byte| byte == b'\n').take(whole) {
        // Redacted rows are shorter than they were, and must not bring a heading within reach of a second pass.
        let is_redacted = memchr::memchr_iter(b'[', row).any(|open| placeholder(&row[open..]).is_some());
        let is_row =
            !row.trim_ascii().is_empty() && cells(row, delimiter).count() == usize::from(width) && !is_redacted;
        let Some(cell) = cells(row, delimiter).nth(index.into()).filter(|_| is_row) else { return Some(None) };
        let hint = heading_hint(cell);
        // Among other columns, words may stand in for a missing number. In a list, they end it.
        if hint.is_some() || width == 1 && !is_data(cell) {
            return Some(hint);
        }
    }
    begins_text.then_some(None)
}

impl Columns {
    /// What the heading says of a number that opens a cell at `start`, which is `position` in the whole text.
    pub fn hint(&mut self, view: &View, start: usize, position: u64) -> Option<Hint> {
        let (from, lead) = (start.saturating_sub(REACH), view.run_back(start, 24, |byte| b" \"(".contains(&byte)));
        let edge = Some(view.before(lead, 1)).filter(|byte| *byte == b'\n' || DELIMITERS.contains(byte))?;
        let newline = from + memchr::memrchr(b'\n', &view.bytes[from..lead])?;
        let (above, row) = (&view.bytes[from..newline], &view.bytes[newline + 1..lead]);
        let previous = above.rsplit(|&byte| byte == b'\n').next()?;
        let delimiter = match edge {
            b'\n' => previous.iter().copied().find(|byte| DELIMITERS.contains(byte)).unwrap_or(edge),
            _ => edge,
        };
        let index = cells(row, delimiter).count() - 1;
        let shape = (delimiter, index as u16, cells(previous, delimiter).count() as u16);
        let slot = self.0.iter().position(|column| column.is_some_and(|column| column.shape == shape));
        let known = slot.and_then(|slot| self.0[slot]).filter(|column| position - column.last_seen <= LONGEST_GAP);
        let hint = match known {
            Some(known) if position - known.last_seen <= (start - newline + previous.len()) as u64 => known.hint,
            _ => heading(above, position <= REACH as u64, shape).unwrap_or(known.and_then(|known| known.hint)),
        };
        let hint = hint.filter(|hint| matches!(hint, Hint::Phone | Hint::Ssn | Hint::NationalId));
        // A column of ids gives way before one that is labelled.
        let oldest =
            (0..self.0.len()).min_by_key(|&slot| self.0[slot].map(|column| (column.hint.is_some(), column.last_seen)));
        self.0[slot.or(oldest)?] = Some(Column { shape, hint, last_seen: position });
        hint
    }
}
