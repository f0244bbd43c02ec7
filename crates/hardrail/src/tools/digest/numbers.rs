//! Numbers as spreadsheets write them, with a decimal point or a decimal comma.

use rust_decimal::Decimal;
use serde::Deserialize;

use crate::text::among;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum DecimalMark {
    Point,
    Comma,
}

/// The digits of the cell with a decimal point and no grouping, if it is a number with this mark.
pub(super) fn plain(cell: &str, mark: DecimalMark) -> Option<String> {
    let is_decoration = |c: char| c.is_whitespace() || "$€£¥".contains(c);
    let cell = cell.trim_matches(is_decoration);
    let negative = cell.strip_prefix(['-', '−']).or_else(|| cell.strip_prefix('(')?.strip_suffix(')'));
    let (point, thousands) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let unsigned = negative.unwrap_or(cell).trim_matches(is_decoration);
    let (whole, fraction) = unsigned.split_once(point).unwrap_or((unsigned, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'']);
    let lead = groups.next()?;
    let is_grouped = lead.len() == whole.len()
        || (1..=3).contains(&lead.len())
            && !lead.starts_with('0')
            && groups.all(|group| group.len() == 3 && is_digits(group));
    (is_grouped && is_digits(lead) && is_digits(fraction) && lead.len() + fraction.len() > 0).then(|| {
        let whole = whole.chars().filter(char::is_ascii_digit).chain(lead.is_empty().then_some('0'));
        negative
            .map(|_| '-')
            .into_iter()
            .chain(whole)
            .chain((!fraction.is_empty()).then_some('.'))
            .chain(fraction.chars())
            .collect()
    })
}

pub(super) fn sign(cell: &str) -> Option<char> {
    cell.chars().find(|c| matches!(c, '$' | '€' | '£' | '¥'))
}

/// Whether the cell says that there is no figure.
pub(super) fn is_missing(cell: &str) -> bool {
    cell.len() <= 8
        && !cell.contains(char::is_numeric)
        && (!cell.contains(char::is_alphabetic)
            || among(cell, r"n/a #n/a n.a. na <na> nan null none nil \n unknown tbd k.a. n/d n.d."))
}

/// The mark that some of these cells can only be read with. `Err` if they are not all numbers with one mark.
pub(super) fn evidence<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Result<Option<DecimalMark>, ()> {
    let fits = |mark| cells.clone().all(|cell| plain(cell, mark).is_some());
    match (fits(DecimalMark::Point), fits(DecimalMark::Comma)) {
        (true, true) => Ok(None),
        (true, false) => Ok(Some(DecimalMark::Point)),
        (false, true) => Ok(Some(DecimalMark::Comma)),
        (false, false) => Err(()),
    }
}

/// `lean` settles `1.234` when nothing else does.
pub(super) fn parse(cell: &str, mark: Option<DecimalMark>, lean: Option<DecimalMark>) -> Result<Decimal, &'static str> {
    let read = |mark| plain(cell, mark).and_then(|digits| digits.parse::<Decimal>().ok());
    let scientific =
        || cell.contains(['e', 'E']).then(|| crate::config::decimal(&cell.trim().replace(',', "."))).flatten();
    let number = match mark {
        Some(mark) => read(mark),
        None => match (read(DecimalMark::Point), read(DecimalMark::Comma)) {
            (Some(a), Some(b)) if a != b && !(lean == Some(DecimalMark::Point) && cell.contains('.')) => {
                return Err(
                    "could have a decimal mark or a thousands separator; set the decimal mark to point or comma",
                );
            }
            (point, comma) => point.or(comma),
        },
    };
    number.or_else(scientific).ok_or("is not a number, or not written like the rest of its column")
}
