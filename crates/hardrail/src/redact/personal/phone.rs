//! Phone numbers: international ones, national shapes, and any plausible number beside a telling word.

use std::ops::{Range, RangeInclusive};

use super::context::{self, Hint};
use super::digits::{Joint, Number};
use super::numbers::Setting;
use crate::redact::view::View;

/// The length of the calling code that these three digits begin with, and the lengths of the numbers behind it.
fn calling_code(lead: u64) -> Option<(usize, RangeInclusive<usize>)> {
    Some(match (lead / 100, lead / 10, lead) {
        (1 | 7, ..) => (1, 10..=10),
        (_, 33 | 34 | 41 | 48 | 27 | 31 | 40 | 56 | 94 | 93, _) => (2, 9..=9),
        (_, 45 | 47 | 65 | 53, _) => (2, 8..=8),
        (_, 32 | 36 | 51 | 66, _) => (2, 8..=9),
        (_, 44 | 81 | 61 | 84 | 92, _) => (2, 9..=10),
        (_, 30 | 57 | 58 | 90 | 91 | 98, _) => (2, 10..=10),
        (_, 52 | 54 | 55, _) => (2, 10..=11),
        (_, 43 | 49, _) => (2, 7..=13),
        (_, 20 | 39 | 46 | 60 | 62 | 63 | 64 | 82 | 86 | 95, _) => (2, 7..=12),
        (
            ..,
            211..=213
            | 216
            | 218
            | 220..=258
            | 260..=269
            | 291
            | 350..=359
            | 370..=375
            | 377..=383
            | 385..=387
            | 389
            | 420
            | 421
            | 423,
        )
        | (
            ..,
            501..=509
            | 590..=599
            | 670
            | 673..=676
            | 679
            | 680
            | 686
            | 691
            | 692
            | 800
            | 808
            | 850
            | 852
            | 853
            | 855
            | 856
            | 870
            | 878,
        )
        | (.., 880..=883 | 886 | 888 | 960..=968 | 970..=977 | 979 | 992..=996 | 998) => (3, 7..=12),
        (.., 290 | 297..=299 | 376 | 500 | 672 | 677 | 678 | 681..=683 | 685 | 687..=690) => (3, 4..=9),
        _ => return None,
    })
}

/// `skip` digits, such as `00`, stand before the calling code.
fn is_international(number: &Number, skip: usize) -> bool {
    let Some((code, lengths)) = calling_code(number.value(skip, 3)) else { return false };
    let national = &number.digits[skip + code..];
    // "+44 (0)20": the zero is dialled only at home.
    let trunk = usize::from(national.starts_with(b"0"));
    let is_north_american = code == 1 && number.digits[skip] == b'1';
    (lengths.contains(&national.len()) || lengths.contains(&(national.len() - trunk)))
        && !(is_north_american && national[0] < b'2')
}

fn is_date(number: &Number) -> bool {
    let sizes: Vec<usize> = number.sizes().take(3).collect();
    let is_year = |start| (1900..2100).contains(&number.value(start, 4));
    let is_day = |start, first, second| {
        let (a, b) = (number.value(start, first), number.value(start + first, second));
        a.min(b) >= 1 && a.min(b) <= 12 && a.max(b) <= 31
    };
    match sizes[..] {
        [4, month @ 1..=2, day @ 1..=2] => is_year(0) && is_day(4, month, day),
        [first @ 1..=2, second @ 1..=2, 4] => is_year(first + second) && is_day(0, first, second),
        [2, 4, ..] => number.groups[1].joint == Joint::Slash && is_year(2),
        [2, 2, 2] => {
            number.groups[1].joint != Joint::Space
                && number.groups.get(3).is_some_and(|next| next.joint != number.groups[1].joint)
        }
        [4, 4] => {
            is_year(0) && (is_year(4) || is_day(4, 2, 2))
                || number.value(0, 4) <= 2359
                    && number.value(4, 4) <= 2400
                    && number.value(2, 2).is_multiple_of(30)
                    && number.value(6, 2).is_multiple_of(30)
        }
        [8] | [8, 4 | 6] => is_year(0) && number.value(4, 2) <= 12 && is_day(4, 2, 2),
        _ => false,
    }
}

fn is_decimal(number: &Number) -> bool {
    let dots = number.groups.iter().filter(|group| group.joint == Joint::Dot).count();
    dots > 0
        && (number.groups.len() == 2
            || dots < number.groups.len() - 1
                && !matches!(number.groups[1].joint, Joint::Bracket | Joint::Slash)
                && !number.is_shaped(&[1, 3, 3, 4]))
}

/// A shape that is a phone number wherever it stands.
fn is_national(number: &Number, in_brackets: bool) -> bool {
    let (count, first) = (number.digits.len(), number.groups[0].end - number.groups[0].start);
    let north_american = |area: usize| number.digits[area] >= b'2';
    let has_trunk = number.digits[0] == b'0' && number.digits[1] != b'0';
    match () {
        () if number.is_shaped(&[3, 3, 4]) => {
            let is_spaced = number.is_joined_by(&[Joint::Space]);
            in_brackets || has_trunk || !is_spaced || north_american(0) && number.digits[3] >= b'2'
        }
        () if number.is_shaped(&[1, 3, 3, 4]) => number.digits[0] == b'1' && north_american(1),
        // German style sets the area code off with a slash and groups the rest in pairs.
        () if number.groups.iter().take(3).any(|group| group.joint == Joint::Slash) && number.groups.len() > 3 => {
            has_trunk && (9..=12).contains(&count)
        }
        () if in_brackets => (2..=5).contains(&first) && (8..=12).contains(&count) && (has_trunk || first < 4),
        () if number.is_shaped(&[2, 2, 2, 2, 2]) => {
            // Small numbers in rising order are a draw or a scale.
            let rises =
                (0..4).all(|pair| number.value(2 * pair, 2) < number.value(2 * pair + 2, 2)) && number.value(8, 2) < 60;
            has_trunk && !rises && number.is_joined_by(&[Joint::Space, Joint::Dot, Joint::Hyphen])
        }
        () if number.is_shaped(&[3, 2, 2, 2]) || number.is_shaped(&[2, 3, 2, 2]) => {
            number.digits[0] >= b'6' && number.is_joined_by(&[Joint::Space, Joint::Dot, Joint::Hyphen])
        }
        // Mobile numbers of the UK, France and Germany.
        () if number.is_solid() => {
            matches!((number.value(0, 3), count), (71..=79, 11) | (60..=79, 10) | (15..=17, 11 | 12))
        }
        () => {
            has_trunk
                && (10..=12).contains(&count)
                && (3..=5).contains(&first)
                && number.groups.len() <= 4
                && number.sizes().skip(1).all(|size| size >= 2)
        }
    }
}

/// `numbers` are the ways to cut one run, longest first.
pub(crate) fn find(view: &View, numbers: &[Number], setting: &Setting) -> Option<Range<usize>> {
    let digits = numbers.first()?.start();
    let mut start = digits;
    let plus_at =
        |end: usize| ["+", "%2B", "%2b"].iter().find(|plus| view.follows(end, plus)).map(|plus| end - plus.len());
    let opens = |at: usize| {
        view.before(at, 1) == b'('
            && numbers[0]
                .groups
                .iter()
                .take(3)
                .any(|group| view.bytes.get(group.end) == Some(&b')') && group.end < numbers[0].end())
    };
    start -= usize::from(opens(start));
    let plus = plus_at(start).filter(|&plus| view.starts_word(plus) || view.before(plus, 1).is_ascii_alphabetic());
    start = plus.map_or(start, |plus| plus - usize::from(opens(plus)));

    let context = setting.context;
    let fits = |number: &&Number| {
        number.digits.len() <= 16
            && number.groups.iter().all(|group| group.joint != Joint::Wide)
            && view.bytes[start..number.end()].iter().filter(|byte| b"()".contains(byte)).count() % 2 == 0
    };
    let is_quantity = |number: &Number| {
        let cents = view.at(number.end()) == b','
            && view.run(number.end() + 1, 3, |byte| byte.is_ascii_digit()) == number.end() + 3
            && number.sizes().skip(1).all(|size| size == 3)
            && !number.is_solid();
        cents || context::after(view, number.end()) == Some(Hint::Unit)
    };
    // Short groups after a whole number are something else, as in "555-0123 24/7"; in a table they are the next column.
    let ends_well = |number: &Number| {
        number.next.is_none_or(|next| {
            next.joint != Joint::Space
                || !number.is_joined_by(&[Joint::Space])
                || number.is_solid()
                || number.digits[0] == b'0' && next.end - next.start != 2
                || setting.is_last(view, number)
        })
    };
    let is_sure = |number: &&Number| {
        let exit = if number.digits.starts_with(b"011") { 3 } else { 2 };
        match plus {
            Some(_) => {
                is_international(number, 0)
                    && !(number.groups.len() == 2 && is_decimal(number) && number.sizes().nth(1) < Some(9))
            }
            None if context.within(Hint::Reference, 2) && start == digits || is_date(number) || is_decimal(number) => {
                false
            }
            None if number.digits.starts_with(&b"011"[..exit]) && exit == 3 || number.digits.starts_with(b"00") => {
                is_national(number, start < digits) && exit == 3
                    || !number.is_solid()
                        && number.sizes().next() <= Some(5)
                        && is_international(number, exit)
                        && number.digits.len() >= 12
            }
            // A Spanish mobile number is written like a quantity, but no noun follows it and no "de" precedes it.
            None if number.is_shaped(&[3, 3, 3]) && start == digits && matches!(number.digits[0], b'6' | b'7') => {
                let is_alone =
                    || !setting.follows_digits && !context.says(Hint::Reference) && setting.is_last(view, number);
                let is_counted = [" de ", " of ", " von ", " à ", "= "].iter().any(|word| view.follows(start, word))
                    || precedes_noun(view, number.end());
                number.is_joined_by(&[Joint::Space]) && is_alone() && !is_counted && !number.digits.ends_with(b"00")
            }
            None => {
                is_national(number, start < digits)
                    && ends_well(number)
                    && !(setting.follows_digits && number.is_joined_by(&[Joint::Space]) && number.digits[0] != b'0')
            }
        }
    };
    let is_labelled = |number: &&Number| {
        let is_thousands = number.sizes().next() <= Some(2)
            && number.sizes().skip(1).all(|size| size == 3)
            && number.is_joined_by(&[Joint::Dot]);
        if is_date(number)
            || is_decimal(number)
            || is_thousands
            || number.digits.len() > 13 && plus.is_none() && !number.digits.starts_with(b"00")
        {
            return false;
        }
        let is_timestamp = number.is_solid() && number.digits[0] == b'1' && matches!(number.digits.len(), 10 | 13);
        let after = || {
            matches!(context::after(view, number.end()), Some(Hint::Phone | Hint::Contact))
                && !context.within(Hint::Reference, 2)
                && !number.is_solid()
        };
        context.within(Hint::Phone, 2)
            || !is_timestamp
                && (context.says(Hint::Phone)
                    || context.says(Hint::Contact) && (!number.is_solid() || (9..=11).contains(&number.digits.len()))
                    || after())
    };
    let candidates = || numbers.iter().filter(fits);
    let (sure, labelled) = (candidates().find(is_sure), || candidates().find(is_labelled));
    // Under a label, a short last group is more likely the number's own than a stray.
    let longer = |sure: &Number| {
        labelled().filter(|labelled| {
            labelled.digits.len() > sure.digits.len()
                && labelled.digits.len() <= sure.digits.len() + 4
                && plus.is_none()
                && labelled.next.is_none()
                && labelled.is_joined_by(&[Joint::Space])
        })
    };
    let number = match sure {
        Some(sure) => longer(sure).unwrap_or(sure),
        None => labelled()?,
    };
    (!is_quantity(number)).then(|| start..extension(view, number.end()))
}

fn precedes_noun(view: &View, end: usize) -> bool {
    let word = &view.bytes[end..view.run(end + usize::from(view.at(end) == b' '), 64, |byte| byte > b' ')];
    matches!(word, [b' ', letters @ ..] if letters.len() >= 4 && letters[..2].iter().all(u8::is_ascii_alphabetic))
        && !word.iter().any(|byte| byte.is_ascii_digit() || b"@-".contains(byte))
}

/// The end of an extension such as `x18` or ` ext. 204`, if one follows.
fn extension(view: &View, end: usize) -> usize {
    let word = view.run(end, 2, |byte| byte == b' ' || byte == b',');
    let label =
        ["extension", "ext.", "ext", "x", "poste", "durchwahl"].iter().find(|label| view.has_any_case(word, label));
    let Some(label) = label else { return end };
    let digits = view.run(word + label.len(), 1, |byte| byte == b' ' && label.len() > 1);
    let last = view.run(digits, 7, |byte| byte.is_ascii_digit());
    if (1..=6).contains(&(last - digits)) { last } else { end }
}
