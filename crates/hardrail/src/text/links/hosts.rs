//! Host names.

use crate::text::escapes::unescaped;
use crate::text::fold::{self, Class};
use crate::text::{Starved, among};

/// Bytes in a host name, at most.
pub(super) const MAX_HOST: usize = 256;

/// Endings that make `report.pdf` a file, unless a path or a query follows.
const FILE_ENDINGS: &str = "txt pdf doc docx xls xlsx ppt pptx csv tsv json yaml yml toml xml html htm md png jpg jpeg gif svg zip gz \
    log js ts py rs sh mp3 mp4 ics";

pub(super) fn is_host_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '.' | '-' | '_' | '。')
}

pub(super) fn is_host(run: &str, has_path: bool) -> bool {
    let run = run.trim_matches(['.', '_', '-', '。']);
    let Some((name, ending)) = run.rsplit_once(['.', '。']) else { return false };
    // A URL parser takes the Chinese full stop for a dot, but between Chinese words it ends a sentence.
    let is_sentence = !run[name.len()..].starts_with('.') && !ending.is_ascii();
    let is_named = ending.len() >= 2 && ending.chars().all(char::is_alphabetic) && !name.ends_with('.') && !is_sentence
        || ending.starts_with("xn--");
    is_named && (has_path || !among(ending, FILE_ENDINGS) || name.starts_with("www."))
        || run.parse::<core::net::Ipv4Addr>().is_ok()
}

/// Whether `after` makes what stands before it the beginning of a host name or of an email address.
pub(super) fn follows(after: &str, done: bool) -> Result<bool, Starved> {
    let (mut tail, mut at) = (String::from("x"), 0);
    while let Some((c, length)) = unescaped(&after[at..], done)? {
        at += length;
        if at > 8 * MAX_HOST || tail.len() > MAX_HOST {
            // Only padding that nobody sees could make a host name this long.
            return Ok(tail.len() <= MAX_HOST);
        }
        // A renderer ends the name at the first character that does not suit it.
        if !c.is_ascii_alphanumeric() && (c != '.' || tail.contains('@')) && ends_as_host(&tail, c == '/') {
            return Ok(true);
        }
        // Chinese has no spaces, so the Latin word after it is a word of its own.
        let begins_word = c.is_ascii_alphanumeric() && tail.ends_with(fold::is_glyph);
        match c {
            '[' | ']' => {}
            _ if c != '。' && !begins_word && (is_host_character(c) || matches!(c, '@' | '+' | '%')) => tail.push(c),
            _ if fold::classify(c) == Class::Invisible && !c.is_ascii() => {}
            _ => return Ok(false),
        }
    }
    Ok(ends_as_host(&tail, false))
}

fn ends_as_host(tail: &str, has_path: bool) -> bool {
    let (host, is_email) = tail.rsplit_once('@').map_or((tail, false), |(_, host)| (host, true));
    // One dot may be a full stop that lacks its space.
    let endings = host.trim_end_matches('.').split_once('.').map_or("", |(_, endings)| endings);
    let is_sentence = !endings.contains('.') && !endings.starts_with(|c: char| c.is_ascii_lowercase());
    is_host(host, has_path || is_email) && (is_email || has_path || !is_sentence)
}

/// The domain of an address or a link, in lower case.
pub(crate) fn domain(destination: &str) -> Option<String> {
    let after_scheme =
        destination.split_once("://").filter(|(scheme, _)| scheme.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let rest = after_scheme.map_or(destination, |(_, rest)| rest);
    let (authority, path) = rest.split_at(rest.find(['/', '\\', '?', '#']).unwrap_or(rest.len()));
    // `a@acme.example#@evil.example` and `a@evil.example@acme.example` are read differently by different programs.
    let is_ambiguous =
        authority.matches('@').count() > 1 || after_scheme.is_none() && !path.is_empty() && rest.contains('@');
    let host = authority.rsplit('@').next()?;
    let host = host
        .rsplit_once(':')
        .filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()))
        .map_or(host, |(host, _)| host)
        .trim_end_matches('.');
    (!is_ambiguous && host.contains('.') && host.chars().all(|c| c.is_alphanumeric() || c == '.' || c == '-'))
        .then(|| host.to_lowercase())
}

/// A domain as a policy writes it. `*.acme.example` stands for its subdomains.
#[derive(Clone)]
pub(crate) struct DomainPattern {
    name: String,
    is_wildcard: bool,
}

impl DomainPattern {
    /// It may be written as a link with no path, or after `@` or `*@`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.split_once("://").map_or(text, |(_, rest)| rest).trim().trim_end_matches('/');
        let text = text.strip_prefix("*@").or(text.strip_prefix('@')).unwrap_or(text);
        let below = text.strip_prefix("*.").or(text.strip_prefix('.'));
        let name = below.unwrap_or(text).trim_end_matches('.').to_lowercase();
        let is_name = |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
        (name.split('.').all(is_name) && (below.is_some() || name.contains('.')))
            .then(|| Self { name, is_wildcard: below.is_some() })
    }

    fn is_above(&self, domain: &str) -> bool {
        domain.strip_suffix(&self.name).is_some_and(|rest| rest.ends_with('.'))
    }

    pub fn matches(&self, domain: &str) -> bool {
        if self.is_wildcard { self.is_above(domain) } else { domain == self.name }
    }

    /// Whether the author may have meant this one too: a subdomain of a plain domain, or the domain of a wildcard.
    pub fn is_akin_to(&self, domain: &str) -> bool {
        domain == self.name || self.is_above(domain)
    }

    pub fn example(&self) -> String {
        format!("{}{}", if self.is_wildcard { "www." } else { "" }, self.name)
    }
}
