//! Classifies a run of digits: first what it cannot be, then each kind in order of how sure its evidence is.

use std::ops::Range;

use super::accounts;
use super::context::{Context, Hint};
use super::digits::{Joint, Number, Run};
use super::ip;
use super::national_ids;
use super::phone;
use crate::redact::kind::Kind;
use crate::redact::view::View;

/// What is known of a number's surroundings.
pub(crate) struct Setting {
    pub context: Context,
    /// Another number stands right before it, as in a table.
    pub follows_digits: bool,
    /// This is only a look at whether the number after another one is a value of its own.
    is_preview: bool,
}

impl Setting {
    /// Whether nothing follows the number that would make it a cell in a row of numbers.
    pub fn is_last(&self, view: &View, number: &Number) -> bool {
        number.next.is_none_or(|next| {
            let rest = &view.bytes[next.end..view.run(next.end, 64, |byte| byte > b' ')];
            let is_plain = !rest.iter().any(|byte| byte.is_ascii_alphabetic() || b":@".contains(byte));
            let after = View { floor: number.end(), starved: false.into(), ..*view };
            let is_value = self.is_preview
                || !is_plain
                || matches!(classify_as(&after, next.start, None, None), Outcome::Found(..));
            view.starved.set(view.starved.get() || after.starved.get());
            is_value
        })
    }
}

/// Gives the hint of the column in which a number begins.
pub(crate) type Heading<'a> = &'a mut dyn FnMut(usize) -> Option<Hint>;

pub(crate) enum Outcome {
    Found(Kind, Range<usize>),
    /// Nothing begins before this byte.
    Resume(usize),
}

/// `previous` is the kind of the last finding, which ends at the view's floor.
pub(crate) fn classify(view: &View, start: usize, previous: Option<Kind>, heading: Heading) -> Outcome {
    classify_as(view, start, previous, Some(heading))
}

/// With no `heading`, it is a preview of the number after another.
fn classify_as(view: &View, start: usize, previous: Option<Kind>, heading: Option<Heading>) -> Outcome {
    let run = Run::parse(view, start);
    let Some(first) = run.groups().first() else { return Outcome::Resume(start + 1) };
    let lettered = accounts::iban(view, start).map(|range| (Kind::IBAN, range));
    let found = lettered.or_else(|| national_ids::lettered(view, &run).map(|range| (Kind::NATIONAL_ID, range)));
    let found = found.or_else(|| ip::version_4(view, run.groups()).map(|range| (Kind::IP, range)));
    match found.or_else(|| plain(view, &run, previous, heading)) {
        Some((kind, range)) => Outcome::Found(kind, range),
        None => {
            let fresh = run.groups().iter().find(|group| {
                matches!(group.joint, Joint::Space | Joint::Wide | Joint::Bracket | Joint::Slash)
                    || view.before(group.start, 1) == b' ' && group.start > start
            });
            Outcome::Resume(fresh.map_or(run.groups().last().unwrap_or(first).end, |group| group.start))
        }
    }
}

fn plain(view: &View, run: &Run, previous: Option<Kind>, heading: Option<Heading>) -> Option<(Kind, Range<usize>)> {
    let start = run.groups()[0].start;
    let mut numbers =
        run.numbers().filter(|number| (7..=19).contains(&number.digits.len()) && ends_cleanly(view, number)).peekable();
    numbers.peek()?;
    if !starts_cleanly(view, start) {
        return None;
    }
    // In "phones: A, B or C" the label covers the whole list.
    let between = view.bytes.get(view.floor..start).unwrap_or(b"?");
    let is_listed = between.len() <= 6
        && matches!(between.trim_ascii(), b"," | b"/" | b";" | b"or" | b"and" | b"ou" | b"oder" | b"o" | b", or");
    let is_preview = heading.is_none();
    let context = match heading.and_then(|heading| heading(start)) {
        Some(hint) => Context::of(hint),
        None if is_listed && previous == Some(Kind::PHONE) => Context::of(Hint::Contact),
        None => Context::before(view, start),
    };
    let follows_digits =
        view.before(start, 1) == b' ' && view.before(start, 2).is_ascii_digit() && start > view.floor + 1;
    let setting = Setting { context, follows_digits, is_preview };
    let numbers: Vec<Number> = numbers.collect();
    let whole = |kind: Kind, test: fn(&View, &Number, &Setting) -> bool| {
        numbers
            .iter()
            .find(|number| view.before(start, 1) != b'+' && test(view, number, &setting))
            .map(|number| (kind, start..number.end()))
    };
    whole(Kind::CARD, accounts::is_card)
        .or_else(|| whole(Kind::SSN, national_ids::is_ssn))
        .or_else(|| whole(Kind::NATIONAL_ID, national_ids::is_numeric_id))
        .or_else(|| phone::find(view, &numbers, &setting).map(|range| (Kind::PHONE, range)))
}

/// Not the tail of a word, an identifier, a decimal or a price.
fn starts_cleanly(view: &View, start: usize) -> bool {
    let (before, further) = (view.char_before(start).0, view.before(start, 2));
    match before {
        '$' | '€' | '£' | '¥' => false,
        '.' | ':' => !further.is_ascii_digit(),
        '-' | '_' => !further.is_ascii_alphanumeric() || Context::before(view, start).within(Hint::Phone, 1),
        _ => view.starts_word(start) || Context::before(view, start).within(Hint::Phone, 1),
    }
}

/// Not the head of a word, an identifier, a decimal, a time or an address.
fn ends_cleanly(view: &View, number: &Number) -> bool {
    let end = number.end();
    match view.at(end) {
        b'x' | b'X' => view.at(end + 1).is_ascii_digit(),
        b'_' => !view.at(end + 1).is_ascii_alphanumeric(),
        b':' => !view.at(end + 1).is_ascii_digit(),
        b'.' => !view.at(end + 1).is_ascii_digit(),
        b'-' => {
            let suffix = &view.bytes[end + 1..view.run(end + 1, 12, |byte| byte.is_ascii_alphanumeric())];
            suffix.is_empty()
                || suffix.len() >= 3
                    && suffix.iter().all(u8::is_ascii_alphabetic)
                    && suffix.iter().any(u8::is_ascii_lowercase)
        }
        byte => !byte.is_ascii_alphanumeric(),
    }
}
