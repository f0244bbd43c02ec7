//! Payment cards and IBANs.

use std::ops::Range;

use super::context::{Context, Hint};
use super::digits::{Joint, Number, separator};
use super::numbers::Setting;
use crate::redact::view::View;

/// Each country of the IBAN registry, with its length.
const IBAN_LENGTHS: &str = "AD24AE23AL28AT20AZ28BA20BE16BG22BH22BI27BR29BY28CH21CR22CY28CZ24DE22DJ27DK18DO28EE20EG29ES24FI18FK18\
    FO18FR27GB22GE22GI23GL18GR27GT28HN28HR21HU28IE22IL23IQ23IS26IT27JO30KW30KZ20LB28LC32LI21LT20LU20LV21LY25MC27MD24ME22MK19\
    MN20MR27MT31MU30NI28NL18NO15OM23PK24PL28PS29PT25QA29RO24RS22RU33SA24SC31SD18SE24SI19SK24SM27SO23ST25SV28TL23TN24TR26UA29\
    VA22VG24XK20YE30";

fn passes_luhn(digits: &[u8]) -> bool {
    let weighed = |(index, digit): (usize, &u8)| {
        if index % 2 == 0 { digit - b'0' } else { [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][usize::from(digit - b'0')] }
    };
    digits.iter().rev().enumerate().map(weighed).map(u32::from).sum::<u32>().is_multiple_of(10)
}

/// Whether a card network issues numbers of this length with this prefix.
fn is_issued(number: &Number) -> bool {
    matches!(
        (number.value(0, 4), number.digits.len()),
        (4000..=4999, 16 | 19)
            | (5100..=5599 | 2200..=2720, 16)
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3095 | 3600..=3699 | 3800..=3999, 14 | 16)
            | (3500..=3599 | 6011 | 6200..=6299 | 6440..=6599, 16..=19)
            | (5018 | 5020 | 5038 | 5893 | 6304 | 6759 | 6761..=6763, 16..=19)
    )
}

pub(crate) fn is_card(view: &View, number: &Number, setting: &Setting) -> bool {
    let is_grouped = [&[4, 4, 4, 4][..], &[4, 6, 5], &[4, 6, 4], &[4, 4, 4, 3], &[4, 4, 4, 4, 3]]
        .iter()
        .any(|sizes| number.is_shaped(sizes));
    let is_card_shaped = is_grouped && number.is_joined_by(&[Joint::Space, Joint::Wide, Joint::Hyphen, Joint::Dot]);
    let is_valid = number.digits.len() >= 12
        && passes_luhn(number.digits)
        && number.digits.iter().any(|digit| *digit != number.digits[0]);
    if setting.context.says(Hint::Card) {
        let is_labelled = setting.context.within(Hint::Card, 3)
            && number.digits.len() <= 16
            && (is_card_shaped || number.is_solid() && is_issued(number));
        return is_labelled
            && number.next.is_none_or(|next| next.end - next.start != 3 || next.joint != Joint::Space || is_valid)
            || is_valid && (number.is_solid() || is_card_shaped || number.next.is_none());
    }
    // In a row of four-digit numbers, one window in ten passes the check by chance.
    let in_row = setting.follows_digits
        && is_grouped
        && number.next.is_some()
        && view.run_back(number.start() - 1, 5, |byte| byte.is_ascii_digit()) + 5 == number.start();
    let is_charged = || [" to ", " on "].iter().any(|word| view.follows(number.start(), word));
    is_valid
        && is_issued(number)
        && !in_row
        && (is_card_shaped || number.is_solid())
        && !setting.context.names_a_thing(if is_grouped || is_charged() { 1 } else { 2 })
}

/// `digits` is where the two check digits would begin.
pub(crate) fn iban(view: &View, digits: usize) -> Option<Range<usize>> {
    let start = digits.checked_sub(2).filter(|&start| view.bytes[start..digits].iter().all(u8::is_ascii_alphabetic))?;
    if !view.starts_word(start) && !view.follows(start, "IBAN") || !view.at(digits + 1).is_ascii_digit() {
        return None;
    }
    let country = view.bytes[start..digits].to_ascii_uppercase();
    let length = IBAN_LENGTHS
        .as_bytes()
        .chunks(4)
        .find(|entry| entry[..2] == country)
        .map(|entry| usize::from((entry[2] - b'0') * 10 + entry[3] - b'0'));
    // Each group's end, with the characters up to it.
    let (mut characters, mut ends, mut at) = (Vec::new(), Vec::new(), start);
    while characters.len() < length.unwrap_or(34) {
        let end = view.run(at, 35, |byte| byte.is_ascii_alphanumeric());
        if end == at {
            break;
        }
        characters.extend(view.bytes[at..end].iter().map(u8::to_ascii_uppercase));
        ends.push((end, characters.len(), view.bytes[at..end].iter().any(u8::is_ascii_digit)));
        let wrap = view.run(end, 2, |byte| byte == b'\r' || byte == b'\n') - end;
        let joint = if wrap > 0 && length.is_some() { Some((Joint::Space, wrap)) } else { separator(view, end) };
        let Some((Joint::Space | Joint::Hyphen | Joint::Dot, gap)) = joint else { break };
        at = end + gap;
    }
    let &(end, count, _) = ends.last()?;
    let remainder = |remainder: u32, &c: &u8| {
        if c.is_ascii_digit() {
            (remainder * 10 + u32::from(c - b'0')) % 97
        } else {
            (remainder * 100 + u32::from(c - b'A') + 10) % 97
        }
    };
    if Some(count) == length && characters[4..].iter().chain(&characters[..4]).fold(0, remainder) == 1 {
        return Some(start..end);
    }
    let &(end, count, _) = ends.iter().rev().find(|group| group.2)?;
    let is_mostly_digits = characters[..count].iter().filter(|c| c.is_ascii_digit()).count() >= 10;
    ((15..=34).contains(&count)
        && is_mostly_digits
        && (view.follows(start, "IBAN") || Context::before(view, start).says(Hint::Iban)))
    .then_some(start..end)
}
