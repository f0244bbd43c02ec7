//! Addresses and links, as they are written inside arguments.

use crate::text::among;

/// Endings that make `report.pdf` a file, unless a path or a query follows.
const FILE_ENDINGS: &str = "txt pdf doc docx xls xlsx ppt pptx csv tsv json yaml yml toml xml html htm md png jpg jpeg gif svg zip gz \
    log js ts py rs sh mp3 mp4 ics";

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

/// The links in a text, with or without a scheme.
pub(crate) fn links(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "<>\"`".contains(c)).flat_map(|word| word.split("]("));
    let words = words.map(|word| {
        word.trim_start_matches(['(', '[', '\'', '*', '!'])
            .trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '\'', '*'])
    });
    words.filter(|word| word.contains(['.', ':', '。']) && is_link(word))
}

pub(crate) fn is_link(word: &str) -> bool {
    let is_domain = |piece: &str| {
        let (host, path) = piece.split_at(piece.find(['/', '?', '#']).unwrap_or(piece.len()));
        let Some((name, ending)) = host.rsplit_once(['.', '。']).filter(|_| !host.contains('@')) else { return false };
        let is_named =
            ending.len() >= 2 && ending.chars().all(char::is_alphabetic) && name.ends_with(char::is_alphanumeric)
                || ending.starts_with("xn--");
        is_named && (!path.is_empty() || !among(ending, FILE_ENDINGS) || name.starts_with("www."))
            || host.parse::<core::net::Ipv4Addr>().is_ok()
    };
    word.contains("://") || word.starts_with("//") || word.split([':', '=', ',', ';', '(', ')', '|']).any(is_domain)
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
