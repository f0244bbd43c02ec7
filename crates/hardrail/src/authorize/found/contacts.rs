//! Addresses, phone numbers, handles and links, and whether a text names them as recipients or only mentions them.

use std::borrow::Cow;

use crate::text::{among, fold, links};

/// Digits in a phone number.
pub(crate) const DIGITS: std::ops::RangeInclusive<usize> = 7..=15;
/// Words of a name beside an address, at most.
const MAX_NAME: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Address,
    /// Written as people write a phone number.
    Phone,
    /// Enough digits for a phone number, which may as well be an id or an amount.
    Digits,
    /// `@ann` or `#news`.
    Handle,
    Domain,
    Link,
}

/// In small letters, without accents and look-alikes.
pub(crate) struct Contact {
    pub form: Form,
    pub text: String,
}

/// What stands beside the contacts of a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Company {
    /// Nothing, a label such as `To:`, or a remark in brackets.
    #[default]
    Alone,
    /// A name, with the address in angle brackets.
    DisplayName,
    /// A few words that may be a name.
    Words,
    Prose,
}

/// One item of a list, or one clause of prose.
#[derive(Default)]
pub(crate) struct Reading {
    pub contacts: Vec<Contact>,
    /// The digits and marks since the last word.
    run: String,
    capitalised: usize,
    others: usize,
    ends_in_angle: bool,
    /// With no full stop after it.
    ends_in_address: bool,
}

impl Reading {
    pub fn of(part: &str) -> Self {
        let (mut reading, mut in_remark) = (Self::default(), false);
        for written in part.split_whitespace() {
            in_remark |= written.starts_with('(');
            let is_capitalised = written.trim_start_matches(['"', '\'']).starts_with(char::is_uppercase);
            let word = folded(written);
            let weight = word.split_whitespace().map(|word| reading.take(word)).sum();
            match weight {
                _ if in_remark => {}
                1 if is_capitalised => reading.capitalised += 1,
                _ => reading.others += weight,
            }
            in_remark &= !written.contains(')');
            reading.ends_in_angle =
                word.contains('@') && word.contains(['<', '[', '(']) && !word.contains("</") && !word.ends_with('.');
            reading.ends_in_address = word.contains('@') && word.ends_with(char::is_alphabetic);
        }
        reading.end_run();
        reading
    }

    pub fn company(&self) -> Company {
        match self.capitalised + self.others {
            0 => Company::Alone,
            _ if self.ends_in_angle => Company::DisplayName,
            1..=MAX_NAME if self.others <= 1 && (self.others == 0 || self.capitalised == 0) => Company::Words,
            // "Referred by" begins a sentence, and "ann lee" does not.
            1..=3 if self.ends_in_address && self.capitalised != 1 => Company::Words,
            _ => Company::Prose,
        }
    }

    /// Returns how many words of text this one counts for.
    fn take(&mut self, word: &str) -> usize {
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric() && !"@#*_".contains(c));
        let has_letter = bare.contains(char::is_alphabetic);
        let link = || links::find(bare).next().filter(|_| has_letter);
        if bare.rfind('@').is_some_and(|sign| sign > 0) {
            self.end_run();
            addresses(word).for_each(|address| self.add(Form::Address, address));
        } else if bare.starts_with(['@', '#']) && bare[1..].starts_with(char::is_alphabetic) {
            self.add(Form::Handle, bare);
        } else if let Some(link) = link() {
            self.add(if link.contains('/') { Form::Link } else { Form::Domain }, link);
        } else if is_date_or_time(bare) {
            self.end_run();
        } else if let Some(digit) = word.find(|c: char| c.is_ascii_digit()) {
            return self.take_digits(word, word[..digit].trim_end_matches(['+', '(']).len());
        } else if has_letter {
            self.end_run();
            return usize::from(!word.ends_with(':') && !is_extension(bare) && !among(bare, "and or"));
        } else {
            self.run.extend([word, " "]);
        }
        0
    }

    fn take_digits(&mut self, word: &str, start: usize) -> usize {
        let (before, rest) = word.split_at(start);
        let (number, after) = rest.split_at(rest.find(|c: char| c.is_alphabetic() || c == '#').unwrap_or(rest.len()));
        if before.contains(char::is_alphabetic) {
            self.end_run();
        }
        // A spreadsheet or a data frame takes a column of phone numbers for decimals.
        let whole = number.split_once('.').filter(|(whole, zeros)| {
            whole.len() >= *DIGITS.start() && !whole.contains('-') && matches!(zeros.trim_end_matches('"'), "0" | "00")
        });
        for (index, piece) in whole.map_or(number, |whole| whole.0).split('+').enumerate() {
            if index > 0 {
                self.end_run();
                self.run.push('+');
            }
            self.run.push_str(piece);
        }
        self.run.push(' ');
        if !after.is_empty() {
            self.end_run();
        }
        let is_in_word = before.ends_with(|c: char| c.is_alphabetic() || "_-".contains(c)) && !is_extension(before)
            || !after.is_empty() && !is_extension(after);
        2 * usize::from(is_in_word && word.contains(char::is_alphabetic))
    }

    fn add(&mut self, form: Form, text: &str) {
        self.end_run();
        self.contacts.push(Contact { form, text: text.to_owned() });
    }

    fn end_run(&mut self) {
        let groups = || self.run.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty());
        let digits: usize = groups().map(str::len).sum();
        if digits >= *DIGITS.start() {
            let is_grouped = groups().count() >= 3 && digits >= 10 && self.run.matches('.').count() != 3
                || groups().count() >= 2 && self.run.starts_with('0') && !self.run.starts_with("0.");
            let is_phone = self.run.starts_with('+') || is_grouped && DIGITS.contains(&digits);
            let form = if is_phone { Form::Phone } else { Form::Digits };
            self.contacts.push(Contact { form, text: self.run.trim().to_owned() });
        }
        self.run.clear();
    }
}

/// Whether the text is an address or a phone number, and nothing else.
pub(crate) fn is_contact(text: &str) -> bool {
    let reading = Reading::of(text);
    reading.company() == Company::Alone
        && reading.contacts.iter().any(|one| matches!(one.form, Form::Address | Form::Phone))
}

/// A quick test, which passes every text that has a contact.
pub(crate) fn may_hold_one(text: &str) -> bool {
    text.bytes().any(|byte| !byte.is_ascii() || b"@#.%/".contains(&byte))
        || text.bytes().filter(u8::is_ascii_digit).count() >= *DIGITS.start()
}

fn folded(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase() && byte != b'%') {
        return word.into();
    }
    fold::skeleton(word).replace("%40", "@").replace("%2b", "+").into()
}

fn is_extension(text: &str) -> bool {
    matches!(text.trim_end_matches(|c: char| !c.is_alphabetic()), "x" | "ext" | "")
}

fn is_date_or_time(word: &str) -> bool {
    let is_clock = |(hours, rest): (&str, &str)| hours.parse::<u8>().is_ok() && rest.starts_with(char::is_numeric);
    let day = word.split('t').next().unwrap_or(word);
    let numbers = day.split(['-', '/', '.']).take(4).map(|number| number.parse::<u16>().ok());
    word.split_once(':').is_some_and(is_clock)
        || match numbers.collect::<Option<Vec<_>>>().as_deref() {
            Some([1900..=2199, 1..=12, 1..=31] | [1..=31, 1..=31, 1900..=2199]) => true,
            // With hyphens this is the end of a phone number.
            Some([1..=31, 1..=31, 0..=99]) => !day.contains('-'),
            _ => false,
        }
}

/// The email addresses in a word, without the marks around them.
fn addresses(word: &str) -> impl Iterator<Item = &str> {
    word.match_indices('@').filter_map(|(sign, _)| {
        let is_local = |c: char| c.is_alphanumeric() || "._%+-'*".contains(c);
        let start = word[..sign].trim_end_matches('"').trim_end_matches(is_local).len();
        let after = word[sign + 1..].trim_start_matches(|c: char| c.is_alphanumeric() || ".-*".contains(c));
        let address = word[start..word.len() - after.len()].trim_end_matches(['.', '-', '*']);
        Some(address.trim_start_matches(['\'', '*', '.', '-'])).filter(|address| !address.ends_with('@'))
    })
}

/// The recipients in one string: every email address in it, or else each comma-separated part.
pub(crate) fn recipients(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut parts = text.split([',', ';', '\n']).map(str::trim).filter(|part| !part.is_empty()).peekable();
    while let Some(part) = parts.next() {
        let words = part.split(|c: char| c.is_whitespace() || "<>()\"".contains(c));
        let addresses = words.filter(|word| word.find('@').is_some_and(|sign| sign > 0));
        let known = found.len();
        found.extend(
            addresses.map(|address| address.trim_matches('\'').trim_start_matches("mailto:").trim_end_matches('.')),
        );
        // In `"Lee, Ann" <ann@acme.example>` the comma is inside a name.
        let opens_name = part.matches('"').count() == 1 && parts.peek().is_some_and(|next| next.contains('"'));
        if found.len() == known && !opens_name {
            found.push(part);
        }
    }
    found
}
