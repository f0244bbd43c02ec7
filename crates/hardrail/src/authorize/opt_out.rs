//! The people who must not be contacted, matched however their address or number is written.

use super::destinations::recipients;
use crate::text::links::domain;
use crate::text::{Map, Set, fold};

/// Two numbers are compared when this many of their last digits agree.
const PHONE_KEY: usize = 7;

#[derive(Default)]
pub struct OptOutList {
    /// Addresses, and whatever else is listed: handles, channels, ids.
    exact: Set<String>,
    domains: Set<String>,
    phones: Map<String, Vec<String>>,
}

/// Without its plus tag; at Gmail, without its dots too.
fn mailbox(address: &str) -> Option<String> {
    let (local, domain) =
        address.split('?').next()?.rsplit_once('@').filter(|(local, _)| !local.is_empty() && *local != "*")?;
    let local = local.split('+').next()?.trim_matches('"');
    Some(if matches!(domain, "gmail.com" | "googlemail.com") {
        format!("{}@gmail.com", local.replace('.', ""))
    } else {
        format!("{local}@{domain}")
    })
}

/// The digits that a number has both at home and from abroad, and perhaps its calling code.
fn phone(text: &str) -> Option<String> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let number = text[start..]
        .split(|c: char| c.is_alphabetic() || c == '#')
        .next()?
        .replace("(0)", "")
        .replace("0)", if start > 0 && text[start..].starts_with("0)") { "" } else { "0)" });
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let digits = digits.strip_prefix("011").filter(|rest| rest.len() > 9).unwrap_or(&digits).trim_start_matches('0');
    (digits.len() >= PHONE_KEY).then(|| digits.to_owned())
}

impl OptOutList {
    /// One entry a line, or a table in which any cell may be one. Lines that start with `# ` are comments.
    pub fn parse(text: &str) -> Self {
        let mut list = Self::default();
        let lines =
            text.split(['\n', '\r']).filter(|line| !line.trim_start_matches('\u{feff}').trim_start().starts_with("# "));
        for cell in lines
            .flat_map(|line| line.split(" # ").next().unwrap_or(line).split(['\t', '|', ',', ';']))
            .map(fold::skeleton)
        {
            for entry in recipients(cell.trim().trim_matches(['"', '\''])) {
                let digits = phone(entry).filter(|_| {
                    !entry.contains('@')
                        && crate::config::Date::try_from(entry.chars().take(10).collect::<String>()).is_err()
                });
                if let Some(digits) = digits {
                    list.phones.entry(digits[digits.len() - PHONE_KEY..].to_owned()).or_default().push(digits);
                }
                match mailbox(entry) {
                    Some(mailbox) => drop(list.exact.insert(mailbox)),
                    None => {
                        list.domains.extend(
                            domain(entry.trim_start_matches(['*', '@', '.']))
                                .map(|domain| domain.trim_start_matches("www.").to_owned()),
                        );
                        list.exact.insert(entry.to_owned());
                    }
                }
            }
        }
        list
    }

    pub fn lists(&self, destination: &str) -> bool {
        recipients(&fold::skeleton(destination).replace("%40", "@"))
            .into_iter()
            .any(|recipient| self.lists_one(recipient))
    }

    fn lists_one(&self, recipient: &str) -> bool {
        let by_domain = || {
            let domain = domain(recipient.split('?').next().unwrap_or(recipient)).unwrap_or_default();
            std::iter::successors(Some(domain.as_str()), |domain| Some(domain.split_once('.')?.1))
                .any(|domain| self.domains.contains(domain))
        };
        let by_phone = |digits: String| {
            let listed = self.phones.get(&digits[digits.len() - PHONE_KEY..]);
            // "+44 020 ..." keeps a zero that the other form drops, so nine digits in common are enough.
            let shared =
                |listed: &String| listed.bytes().rev().zip(digits.bytes().rev()).take_while(|(a, b)| a == b).count();
            let is_same = |listed: &String| {
                shared(listed) == listed.len().min(digits.len()) || shared(listed) >= 9 && listed.len() != digits.len()
            };
            listed.is_some_and(|listed| listed.iter().any(is_same))
        };
        self.exact.contains(&mailbox(recipient).unwrap_or_else(|| recipient.to_owned()))
            || by_domain()
            || phone(recipient).is_some_and(by_phone)
    }
}
