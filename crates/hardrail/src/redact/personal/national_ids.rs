//! US Social Security numbers, and the national ids of the UK, France, Germany, Spain and Italy.

use std::ops::Range;

use super::context::{Context, Hint};
use super::digits::{Joint, Number, Run, separator};
use super::numbers::Setting;
use crate::redact::view::View;

pub(crate) fn is_ssn(_: &View, number: &Number, setting: &Setting) -> bool {
    let is_grouped = number.is_shaped(&[3, 2, 4]);
    if setting.context.says(Hint::Ssn) {
        return is_grouped || number.is_shaped(&[9]);
    }
    let is_issued =
        !matches!(number.value(0, 3), 0 | 666 | 900..) && number.value(3, 2) != 0 && number.value(5, 4) != 0;
    is_grouped
        && is_issued
        && number.is_joined_by(&[Joint::Hyphen])
        && !setting.context.within(Hint::Reference, 2)
        && !setting.context.says(Hint::Phone)
}

/// The NHS number, the German tax id and the French social security number.
pub(crate) fn is_numeric_id(view: &View, number: &Number, setting: &Setting) -> bool {
    let is_labelled =
        setting.context.within(Hint::NationalId, 4) || number.digits.len() > 9 && setting.context.within(Hint::Ssn, 4);
    let unlabelled = || {
        !setting.follows_digits
            && setting.is_last(view, number)
            && !setting.context.within(Hint::Reference, 2)
            && !setting.context.says(Hint::Phone)
    };
    match number.digits.len() {
        10 => is_labelled && (number.is_solid() || number.is_shaped(&[3, 3, 4])),
        11 => is_labelled || number.is_shaped(&[2, 3, 3, 3]) && is_german_tax_id(number.digits) && unlabelled(),
        13 => is_labelled && matches!(number.digits[0], b'1' | b'2'),
        15 => {
            let is_valid = matches!(number.digits[0], b'1' | b'2')
                && (1..=12).contains(&number.value(3, 2))
                && 97 - number.value(0, 13) % 97 == number.value(13, 2);
            is_labelled || is_valid && unlabelled()
        }
        _ => false,
    }
}

/// ISO 7064 MOD 11,10, and exactly one digit repeats among the first ten.
fn is_german_tax_id(digits: &[u8]) -> bool {
    let product = digits[..10].iter().fold(10, |product, digit| ((digit - b'0' + product - 1) % 10 + 1) * 2 % 11);
    let repeated =
        (b'0'..=b'9').filter(|digit| digits[..10].iter().filter(|other| *other == digit).count() > 1).count();
    digits[0] != b'0' && repeated == 1 && (11 - product) % 10 == digits[10] - b'0'
}

/// Ids with letters before or after their digits.
pub(crate) fn lettered(view: &View, run: &Run) -> Option<Range<usize>> {
    let groups = run.groups();
    let first = groups.first()?;
    let count = (1..=groups.len().min(3))
        .rev()
        .find(|&count| matches!(groups[..count].iter().map(|group| group.end - group.start).sum(), 6..=8))?;
    let digits: Vec<u8> =
        groups[..count].iter().flat_map(|group| &view.bytes[group.start..group.end]).copied().collect();
    let end = groups[count - 1].end;
    let letter = end
        + separator(view, end)
            .filter(|joint| matches!(joint.0, Joint::Space | Joint::Hyphen))
            .map_or(0, |joint| joint.1);
    if !view.at(letter).is_ascii_alphabetic() || view.char_at(letter + 1).0.is_alphanumeric() {
        return None;
    }
    let lead_end = first.start - usize::from(digits.len() < 8 && matches!(view.before(first.start, 1), b' ' | b'-'));
    let start = lead_end.checked_sub(8 - digits.len()).filter(|&start| view.starts_word(start))?;
    let (lead, check) = (view.bytes[start..lead_end].to_ascii_uppercase(), view.bytes[letter].to_ascii_uppercase());
    let value = |lead: u8| digits.iter().fold(usize::from(lead), |value, digit| value * 10 + usize::from(digit - b'0'));
    let spanish = |lead: u8| b"TRWAGMYFPDXBNJZSQVHLCKE"[value(lead) % 23] == check;
    let is_valid = match lead[..] {
        [] => spanish(0),
        [lead @ b'X'..=b'Z'] => spanish(lead - b'X'),
        [first @ b'A'..=b'Z', second @ b'A'..=b'Z'] if (b'A'..=b'D').contains(&check) => {
            let is_reserved = [b"BG", b"GB", b"KN", b"NK", b"NT", b"TN", b"ZZ"].contains(&&[first, second]);
            !is_reserved && !b"DFIQUV".contains(&first) && !b"DFIOQUV".contains(&second) && (count == 1 || count == 3)
        }
        _ => return None,
    };
    let context = Context::before(view, start);
    let is_capitals = view.bytes[start..=letter].iter().all(|byte| !byte.is_ascii_lowercase());
    let stands_alone = !matches!(view.before(start, 1), b'-' | b'_' | b'.' | b'/')
        && view.at(letter + 1) != b'-'
        && !context.within(Hint::Reference, 2);
    (context.within(Hint::NationalId, 4) && (is_capitals || is_valid || letter == end)
        || is_valid && is_capitals && stands_alone)
        .then_some(start..letter + 1)
}

/// The Italian codice fiscale: sixteen characters, the last of which checks the others.
pub(crate) fn is_codice_fiscale(view: &View, start: usize) -> bool {
    const ODD: [u8; 26] =
        [1, 0, 5, 7, 9, 13, 15, 17, 19, 21, 2, 4, 18, 20, 11, 3, 6, 8, 12, 14, 16, 10, 22, 25, 24, 23];
    let code = &view.bytes[start..start + 16];
    let fits = |(shape, byte): (&u8, &u8)| {
        if *shape == b'A' { byte.is_ascii_alphabetic() } else { byte.is_ascii_digit() || b"LMNPQRSTUV".contains(byte) }
    };
    if !b"AAAAAA99A99A999A".iter().zip(code).all(fits)
        || !code[6].is_ascii_digit()
        || view.at(start + 16).is_ascii_alphanumeric()
    {
        return false;
    }
    let rank = |byte: &u8| if byte.is_ascii_digit() { byte - b'0' } else { byte.to_ascii_uppercase() - b'A' };
    let sum: usize = code[..15]
        .iter()
        .map(rank)
        .enumerate()
        .map(|(index, rank)| usize::from(if index % 2 == 0 { ODD[usize::from(rank)] } else { rank }))
        .sum();
    sum % 26 == usize::from(rank(&code[15])) || Context::before(view, start).says(Hint::NationalId)
}
