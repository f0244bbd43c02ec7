//! The people who must not be contacted, matched however their address or number is written.

use std::collections::BTreeSet;

use super::numbers::Numbers;
use crate::authorize::found::contacts::{Company, Contact, Form, Reading, may_hold_one};
use crate::authorize::found::parts;
use crate::text::links::domain;
use crate::text::{Map, Set, among, fold};

const IF_NOBODY: &str = "If nobody has opted out, say so in a line that starts with `# `";
/// What a byte of a legacy encoding, such as Windows-1252's `é`, has become by the time that it is text.
const UNREADABLE: char = '\u{fffd}';
/// Stands for such a letter inside a name. It is a letter itself, and no name has it.
const ANY_LETTER: &str = "\u{a66e}";

/// Names, in which a letter that could not be read matches any.
#[derive(Default)]
struct Names {
    all: Set<String>,
    /// By the length of a name, the places of such letters.
    gaps: Map<usize, BTreeSet<Vec<usize>>>,
}

impl Names {
    fn add(&mut self, name: String) {
        if name.contains(ANY_LETTER) {
            let gaps = name.chars().enumerate().filter(|(_, c)| ANY_LETTER.contains(*c)).map(|(index, _)| index);
            self.gaps.entry(name.chars().count()).or_default().insert(gaps.collect());
        }
        self.all.insert(name);
    }

    fn has(&self, name: &str) -> bool {
        let with_gaps = |gaps: &Vec<usize>| {
            let letters = name.char_indices().enumerate();
            let letter = |(index, (at, c)): (usize, (usize, char))| match gaps.contains(&index) {
                true => ANY_LETTER,
                false => &name[at..at + c.len_utf8()],
            };
            self.all.contains(&letters.map(letter).collect::<String>())
        };
        self.all.contains(name)
            || !self.gaps.is_empty()
                && self.gaps.get(&name.chars().count()).is_some_and(|all| all.iter().any(with_gaps))
    }
}

#[derive(Default)]
pub(crate) struct OptOutList {
    /// Addresses, and whatever else is listed: handles, channels, ids.
    exact: Names,
    domains: Names,
    numbers: Numbers,
    /// It has an address, a number, a handle or a domain.
    pub has_contacts: bool,
    /// It has a word with a digit in it, such as a customer's id.
    pub has_ids: bool,
}

/// Without its plus tag; at Gmail, without its dots too.
fn mailbox(local: &str, domain: &str) -> String {
    let local = local.split('+').next().filter(|name| !name.is_empty()).unwrap_or(local).trim_matches('"');
    if matches!(domain, "gmail.com" | "googlemail.com") {
        format!("{}@gmail.com", local.replace('.', ""))
    } else {
        format!("{local}@{domain}")
    }
}

fn is_id(cell: &str) -> bool {
    let cell = cell.trim_matches('"');
    cell.contains(char::is_alphabetic)
        && cell.contains(|c: char| c.is_ascii_digit() || c == '_')
        && cell.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
}

/// The last part of a link's path.
fn profile(link: &str) -> Option<String> {
    let (_, path) = link.split_once("://").map_or(link, |(_, rest)| rest).split_once('/')?;
    path.split(['?', '#']).next()?.rsplit('/').find(|part| !part.is_empty()).map(as_id)
}

/// A whole cell or argument, without its quotes or a remark in brackets after it.
fn as_id(text: &str) -> String {
    let id = fold::skeleton(text.split(" (").next().unwrap_or(text));
    let id = id.trim().trim_matches(['"', '\'', '[', ']', '@', ' ']);
    id.strip_suffix(".0").unwrap_or(id).to_owned()
}

/// What a spreadsheet has put in place of a number: `1.41556E+10`, `#NAME?` or `#####`.
pub(crate) fn is_lost_number(cell: &str) -> bool {
    let cell = cell.trim_matches(['"', '\'']);
    let is_rounded = |(digits, power): (&str, &str)| {
        digits.parse::<f64>().is_ok()
            && (power.starts_with('+') || digits.contains('.'))
            && power.parse::<u8>().is_ok_and(|power| (6..=15).contains(&power))
    };
    cell.split_once(['E', 'e']).is_some_and(is_rounded)
        || among(cell, "#NAME? #REF! #VALUE! #ERROR!")
        || cell.len() > 3 && cell.bytes().all(|byte| byte == b'#')
}

fn is_page(opening: &str) -> bool {
    let starts_with = |tag: &&str| opening.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag));
    ["<!doctype", "<html", "<?xml"].iter().any(starts_with)
}

/// The line with its long dashes as spaces, and without the commas of `4,155,550,134`.
fn other_reading(line: &str) -> Option<String> {
    let is_grouping = |at: usize| {
        line[..at].ends_with(|c: char| c.is_ascii_digit())
            && line[at + 1..].bytes().take(4).take_while(u8::is_ascii_digit).count() == 3
    };
    let read = line.char_indices().filter(|&(at, c)| c != ',' || !is_grouping(at));
    let read: String = read.map(|(_, c)| if matches!(c, '–' | '—') { ' ' } else { c }).collect();
    (read != line).then_some(read)
}

/// A comment fills its line, or follows a line's only entry. Elsewhere a `#` is data, as in `Apt # 4`.
fn without_comment(line: &str) -> &str {
    let line = line.trim_start_matches('\u{feff}').trim();
    let is_entry = |head: &str| {
        let reading = Reading::of(head);
        parts(head).count() == 1 && reading.contacts.len() == 1 && reading.company() <= Company::DisplayName
    };
    match line.split_once(" # ") {
        _ if line.starts_with("# ") || line.bytes().all(|byte| byte == b'#') => "",
        Some((head, _)) if is_entry(head) => head,
        _ => line,
    }
}

impl OptOutList {
    /// One entry a line, or a table in which any cell may be one. An error says why the text cannot be relied on.
    pub fn parse(text: &str) -> Result<Self, String> {
        let opening = text.trim_start_matches('\u{feff}').trim_start();
        let fault = match () {
            () if opening.is_empty() => return Err(format!("The opt-out list is empty. {IF_NOBODY}.")),
            () if opening.starts_with("{\\rtf") => "is an RTF document. Save it as plain text",
            () if is_page(opening) => "is a web page, as a failed download leaves. Save it as CSV or text",
            () if opening.starts_with("%PDF") || text.contains('\0') => "is not a text file. Save it as CSV or text",
            () => "",
        };
        if !fault.is_empty() {
            return Err(format!("The opt-out list {fault}."));
        }
        let mut list = Self::default();
        for (line, number) in text.lines().flat_map(|line| line.split('\r')).map(without_comment).zip(1..) {
            if parts(line).flat_map(str::split_whitespace).any(is_lost_number) {
                return Err(format!(
                    "The opt-out list is damaged: in line {number} a spreadsheet has replaced a number, as by scientific \
                     notation. Export it again with that column as text."
                ));
            }
            // Such a byte was a letter, or else a space, a dash or a quotation mark.
            if line.contains(UNREADABLE) {
                list.add_line(&line.replace(UNREADABLE, ANY_LETTER));
                list.add_line(&line.replace(UNREADABLE, " "));
            } else {
                list.add_line(line);
            }
            if let Some(line) = other_reading(line) {
                list.add_line(&line);
            }
        }
        match list.has_contacts
            || list.has_ids
            || text.lines().any(|line| line.trim_start_matches('\u{feff}').starts_with('#'))
        {
            true => Ok(list),
            false => Err(format!("The opt-out list names nobody. {IF_NOBODY}.")),
        }
    }

    fn add_line(&mut self, line: &str) {
        let cells: Vec<(&str, Reading)> = parts(line).map(|cell| (cell, Reading::of(cell))).collect();
        let is_personal = |contact: &Contact| matches!(contact.form, Form::Address | Form::Phone);
        let lists_a_person = cells.iter().any(|cell| cell.1.contacts.iter().any(is_personal));
        let is_entry = |contact: &Contact| contact.form != Form::Link || !line.starts_with('{');
        self.has_contacts |= cells.iter().any(|cell| cell.1.contacts.iter().any(is_entry));
        for (cell, reading) in &cells {
            // Beside an address, "John" and "Spam" are no entries.
            let is_id = reading.contacts.is_empty() && is_id(cell);
            self.has_ids |= is_id;
            if is_id || !lists_a_person {
                self.exact.add(as_id(cell));
            }
            for Contact { form, text } in &reading.contacts {
                let bare = text.trim_start_matches(['*', '@', '.']);
                match (form, text.split_once('@')) {
                    (Form::Phone | Form::Digits, _) => self.numbers.add(text),
                    (Form::Address, Some((local, domain))) if !local.is_empty() => {
                        // No domain ends in a word with a hyphen, so in `ann@acme.example-left` that is a remark.
                        let last = domain.rfind('.').unwrap_or_default();
                        let end = domain[last..].find('-').filter(|_| !domain[last..].starts_with(".xn--"));
                        self.exact.add(mailbox(local, &domain[..end.map_or(domain.len(), |end| last + end)]))
                    }
                    // In "ann@acme.example, moved from gmail.com" only Ann has opted out.
                    (Form::Domain | Form::Link, _) if lists_a_person && reading.company() != Company::Alone => {}
                    // The link to a profile stands for its owner, and not for the whole site.
                    (Form::Link, _)
                        if profile(text).is_some_and(|last| last.len() > 2 && last.parse::<u64>().is_err()) =>
                    {
                        self.exact.add(profile(text).unwrap_or_default())
                    }
                    _ => {
                        self.exact.add(as_id(text));
                        domain(bare)
                            .into_iter()
                            .for_each(|name| self.domains.add(name.trim_start_matches("www.").into()));
                    }
                }
            }
        }
    }

    /// Whether a text that is known to name recipients names anyone on the list.
    pub fn lists(&self, recipients: &str) -> bool {
        let is_listed = |part| self.lists_id(part) || Reading::of(part).contacts.iter().any(|one| self.has(one, true));
        parts(recipients).any(is_listed)
    }

    pub fn lists_id(&self, id: &str) -> bool {
        Some(as_id(id)).is_some_and(|id| !id.is_empty() && self.exact.has(&id))
    }

    /// Of a text that may be anything: the least company in which it names someone on the list.
    pub fn company_of_listed(&self, text: &str) -> Option<Company> {
        let readings = may_hold_one(text).then(|| parts(text).map(Reading::of))?;
        let (mut has_prose, mut least) = (false, None::<Company>);
        for reading in readings {
            let company = reading.company();
            has_prose |= company == Company::Prose;
            if reading.contacts.iter().any(|contact| contact.form != Form::Link && self.has(contact, false)) {
                least = Some(least.map_or(company, |least| least.min(company)));
            }
        }
        least.map(|least| if has_prose { Company::Prose } else { least })
    }

    pub fn has(&self, Contact { form, text }: &Contact, is_recipient: bool) -> bool {
        if matches!(form, Form::Phone | Form::Digits) {
            return self.numbers.has(text, is_recipient || *form == Form::Phone);
        }
        let address = text.split_once('@').filter(|_| *form == Form::Address);
        let host = domain(address.map_or(text, |address| address.1)).unwrap_or_default();
        let mut domains = std::iter::successors(Some(host.as_str()), |domain| Some(domain.split_once('.')?.1));
        // As in the address of a gateway to text messages, or a link to a chat.
        let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| digits.len() > 8);
        self.exact.has(&address.map_or_else(|| as_id(text), |(local, domain)| mailbox(local, domain)))
            || *form == Form::Link && profile(text).is_some_and(|profile| self.exact.has(&profile))
            || host.len() <= 255 && domains.any(|domain| self.domains.has(domain))
            || numbers.any(|digits| self.numbers.has(digits, false))
    }
}
