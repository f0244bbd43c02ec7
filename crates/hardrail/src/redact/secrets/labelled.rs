//! Secrets that only a label gives away: `password: ...`, `api_key = "..."`, `Bearer ...`, "the token is ...".

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::formats::Alphabet;
use super::labels::{Label, admits, of_name};
use super::shape::{is_random, is_uuid, is_wordy};
use super::tokens::{MAX_VALUE, Secret, Tail, token};
use crate::redact::view::View;
use crate::text::{among, identifier_words};

/// `at` is the last letter of a stem. Returns the secret, if any, and the end of the label.
pub(crate) fn at_stem(view: &View, at: usize) -> (Option<Secret>, usize) {
    let is_name =
        |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-' || byte == 0xc3 || byte == 0xb1;
    let end = view.run(at, 40, is_name);
    // Most stems are in the middle of ordinary words, and nothing that introduces a value follows those.
    let next = view.at(end);
    if !matches!(
        next,
        b' ' | b'\t'
            | b':'
            | b'='
            | b'"'
            | b'\''
            | b'\\'
            | b'>'
            | b'('
            | b'*'
            | b'`'
            | b']'
            | b'|'
            | b','
            | b'%'
            | b'\n'
            | b'\r'
            | 0xc2
            | 0xe2
    ) {
        return (None, end);
    }
    let start = view.run_back(at, 60, is_name);
    let name = view.text(start, end);
    let secret = match name.len() {
        6.. if view.has_any_case(end - 6, "bearer") && next == b' ' => credential(view, end, false),
        6.. if view.has_any_case(end - 6, "cookie") && next == b':' => cookie(view, end + 1),
        _ => introducer(view, start, end).and_then(|(value, style)| {
            let may_be_words = name.len() >= 10 && view.has_any_case(end - 10, "passphrase");
            let words = may_be_words.then(|| passphrase(view, value, style)).flatten();
            words.or_else(|| assigned(view, label_at(view, start, name)?, value, style))
        }),
    };
    (secret, end)
}

/// A label in prose may be two words: "API key", "mot de passe".
fn label_at(view: &View, start: usize, name: &str) -> Option<Label> {
    if crate::redact::kind::placeholder(
        &view.bytes[start.saturating_sub(1)..(start + name.len() + 1).min(view.bytes.len())],
    )
    .is_some()
    {
        return None;
    }
    let previous = (view.before(start, 1) == b' ' && among(name, "key token passe pass"))
        .then(|| view.run_back(start - 1, 16, |byte| byte.is_ascii_alphabetic()));
    previous.map_or_else(|| of_name(name), |previous| of_name(view.text(previous, start + name.len())))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// `NAME=value`, `--name value` or `<name>value<`: the value is data even without quotes.
    Setting,
    /// `name: value`, which is also how prose and type annotations are written.
    Colon,
    /// `name = value` or `name(value)`: without quotes it may be an expression.
    Code,
    /// "name is value".
    Prose,
}

/// What stands between a label and its value: where the value begins, and in what style.
fn introducer(view: &View, start: usize, end: usize) -> Option<(usize, Style)> {
    let spaces = |mut at: usize| {
        for _ in 0..40 {
            match view.char_at(at) {
                (' ' | '\t' | '\u{a0}' | '\u{202f}', length) => at += length,
                _ => break,
            }
        }
        at
    };
    let closed = view.run(end, 4, |byte| b"\"'\\*`]".contains(&byte));
    let sign = spaces(closed);
    let after = |length: usize| spaces(if view.has(sign + length, "** ") { sign + length + 2 } else { sign + length });
    // The label is itself a value, and its own follows: `name: DB_PASSWORD`, then `value: ...`.
    if matches!(view.at(sign), b',' | b'\n' | b'\r') && view.bytes[start].is_ascii_uppercase() {
        let next = view.run(sign + 1, 40, |byte| b" \n\"\\".contains(&byte));
        if view.has(next, "value") && b":\"\\".contains(&view.at(next + 5)) {
            return introducer(view, next, next + 5);
        }
    }
    match view.at(sign) {
        b'=' if view.at(sign + 1) == b'>' => Some((after(2), Style::Code)),
        b'=' if view.at(sign + 1) == b'=' => Some((after(2 + usize::from(view.at(sign + 2) == b'=')), Style::Code)),
        b'=' if sign == closed && view.at(sign + 1) != b' ' => Some((sign + 1, Style::Setting)),
        b'=' => Some((after(1), Style::Code)),
        b'%' if view.has_any_case(sign, "%3d") => Some((sign + 3, Style::Setting)),
        b':' if view.at(sign + 1) == b'=' => Some((after(2), Style::Code)),
        b':' if view.at(sign + 1) != b':' => {
            let line_end = view.run(after(1), 2, |byte| byte == b'*');
            if matches!(view.at(line_end), b'\n' | b'\r') {
                return alone_on_next_line(view, line_end).map(|value| (value, Style::Prose));
            }
            // `name: str = "value"`
            let equals = spaces(view.run(after(1), 12, |byte| byte.is_ascii_alphabetic() || byte == b'&'));
            Some(if view.has(equals, "= ") { (spaces(equals + 1), Style::Code) } else { (after(1), Style::Colon) })
        }
        b'>' if !b"/:".contains(&view.before(start, 1))
            && view.has(view.run(sign, MAX_VALUE, |byte| byte != b'<' && byte != b'\n'), "</") =>
        {
            Some((sign + 1, Style::Setting))
        }
        b'|' => Some((after(1), Style::Prose)),
        b'(' | b','
            if sign == closed && (closed > end || view.at(sign) == b'(') && b"\"'".contains(&view.at(after(1))) =>
        {
            Some((after(1), if closed > end { Style::Prose } else { Style::Code }))
        }
        _ if sign == closed => None,
        _ if closed > end && view.has(sign, "value=") => Some((sign + 6, Style::Setting)),
        _ if view.bytes[start] == b'-' && view.at(sign) != b'-' => Some((sign, Style::Prose)),
        b'"' | b'\'' | b'`' => Some((sign, Style::Prose)),
        _ => {
            // "is", "is now", "for the staging database is", "to"
            let mut at = sign;
            for words in 0..6 {
                let word = view.text(at, view.run(at, 20, |byte| byte.is_ascii_alphabetic()));
                let next = spaces(at + word.len() + usize::from(view.at(at + word.len()) == b':'));
                let links = matches!(word, "is" | "was" | "to" | "est" | "ist" | "lautet" | "es")
                    || view.at(at + word.len()) == b':';
                if words == 0
                    && !links
                    && !matches!(
                        word,
                        "for"
                            | "on"
                            | "of"
                            | "has"
                            | "reset"
                            | "set"
                            | "changed"
                            | "pour"
                            | "du"
                            | "de"
                            | "für"
                            | "para"
                            | "del"
                    )
                {
                    return Some((sign, Style::Prose)).filter(|_| {
                        view.run(sign, 6, |byte| byte > b' ') == sign + 6
                            && !view.at(at + word.len()).is_ascii_whitespace()
                    });
                }
                if word.is_empty() || next == at + word.len() {
                    break;
                }
                if links {
                    return Some((if view.has(next, "now ") { next + 4 } else { next }, Style::Prose));
                }
                at = next;
            }
            None
        }
    }
}

/// The start of a value that has the next line to itself, perhaps inside a code fence.
fn alone_on_next_line(view: &View, line_end: usize) -> Option<usize> {
    let is_blank = |byte: u8| byte.is_ascii_whitespace();
    let mut start = view.run(line_end, 40, is_blank);
    if view.has(start, "```") {
        start = view.run(view.run(start + 3, 12, |byte| byte.is_ascii_alphabetic()), 40, is_blank);
    }
    let end = view.run(start, 200, |byte| byte > b' ');
    // In code and in YAML, a statement or a further key follows such a label.
    let is_code = view.bytes[start..end].iter().any(|byte| b":=(".contains(byte));
    // As a date or the name of a standard is.
    let is_label = end - start <= 10
        && view.bytes[start..end].iter().any(|byte| b"-/".contains(byte))
        && !view.bytes[start..end].iter().any(u8::is_ascii_lowercase);
    (!is_code && !is_label && matches!(view.at(view.run(end, 4, |byte| byte == b' ')), b'\n' | b'\r' | 0))
        .then_some(start)
}

/// Plain words that end their line and do not make a sentence.
fn passphrase(view: &View, start: usize, style: Style) -> Option<Secret> {
    const GRAMMAR: &str = "the and but for with from into your you that this when must should will can may are was has have \
        been not too any use try none enter least";
    let end = view.run(start, 300, |byte| byte.is_ascii_lowercase() || byte == b' ');
    let text = view.text(start, end).trim_end();
    let is_grammar = |word: &str| word.len() < 3 || among(word, GRAMMAR) || word.starts_with("pass");
    let is_value = match style {
        Style::Setting => text.split(' ').count() >= 3,
        Style::Colon => text.split(' ').count() >= 4 && !text.split(' ').any(is_grammar),
        Style::Code | Style::Prose => false,
    };
    let range = start..start + text.len();
    (is_value && matches!(view.at(end), b'\n' | b'\r' | 0)).then_some(Secret { range, format: "password", tail: None })
}

fn assigned(view: &View, label: Label, at: usize, style: Style) -> Option<Secret> {
    let escapes = view.run(at, 3, |byte| byte == b'\\') - at;
    let open = view.run(at + escapes, 2, |byte| byte == b'*' && view.has(at, "**"));
    let quote = Some(view.at(open)).filter(|byte| b"\"'`".contains(byte));
    let start = if quote.is_some() {
        open + 1
    } else if open == at + 2 && escapes == 0 {
        open
    } else {
        at
    };
    let scheme = view.run(start, 8, |byte| byte.is_ascii_alphabetic());
    if view.at(scheme) == b' '
        && among(view.text(start, scheme), "basic token bearer bot apikey key")
        && label == Label::Key
    {
        return credential(view, scheme, among(view.text(start, scheme), "basic"));
    }
    let format = if label == Label::Password { "password" } else { "labelled" };
    let (end, tail) = match quote {
        Some(quote) => (quoted_end(view, start, quote, escapes)?, Tail::Until(Some(quote))),
        None => (bare_end(view, start, label, style), Tail::Until(None)),
    };
    let value = &view.bytes[start..end];
    let is_delimited = match style {
        _ if quote.is_some() => style != Style::Prose || view.before(at, 2) != b',' && !value.contains(&b' '),
        Style::Setting => {
            matches!(view.at(end), b'\n' | b'\r' | b'<' | b'&' | b';' | b' ' | 0) && !value.contains(&b'_')
        }
        Style::Colon => matches!(view.at(end), b'\n' | b'\r' | 0) && value.len() >= 6 && !value.contains(&b'_'),
        Style::Code | Style::Prose => is_run_together(value),
    };
    let is_sentence = style == Style::Prose
        && (value.contains(&b' ')
            || quote.is_none() && !is_delimited && !value.iter().any(u8::is_ascii_digit) && is_wordy(value)
            || value.iter().all(|byte| !byte.is_ascii_alphabetic()) && value.len() < 6);
    let is_cut_short = quote.is_none() && view.has(end, "...") || value.starts_with(b"//");
    // `password: {type: string}` and `PASSWORDS: [&str; 3]` open a structure.
    let opens = |open: &[u8], close: u8| value.starts_with(open) && !value.contains(&close);
    let is_structure = quote.is_none()
        && style != Style::Setting
        && (opens(b"{", b'}') || opens(b"[", b']'))
        && b":;,".contains(&view.at(end));
    (!is_sentence
        && !is_structure
        && !is_cut_short
        && (quote.is_some() || !is_expression(view, value, end))
        && admits(label, value, is_delimited))
    .then(|| Secret { range: start..end, format, tail: (end >= start + MAX_VALUE).then_some(tail) })
}

/// Words typed without spaces, as against one long word such as "misconfiguration".
fn is_run_together(value: &[u8]) -> bool {
    let endings = [
        "ed", "ly", "ing", "able", "ible", "ive", "ion", "ions", "ent", "ant", "ous", "ity", "lich", "ung", "ert",
        "ado", "ada", "ble",
    ];
    value.len() >= 14
        && value.iter().all(u8::is_ascii_lowercase)
        && !endings.iter().any(|ending| value.ends_with(ending.as_bytes()))
}

/// Before the closing quote, which has as many backslashes as the opening one.
fn quoted_end(view: &View, start: usize, quote: u8, escapes: usize) -> Option<usize> {
    let mut at = start;
    while at < start + MAX_VALUE {
        let slashes = view.run(at, 16, |byte| byte == b'\\') - at;
        match view.at(at + slashes) {
            0 | b'\n' => return (at > start + 8 && !view.bytes[start..at].contains(&b' ')).then_some(at),
            byte if byte == quote && slashes % (2 * escapes + 2) == escapes => return Some(at + slashes - escapes),
            _ => at += slashes + 1,
        }
    }
    Some(at)
}

fn bare_end(view: &View, start: usize, label: Label, style: Style) -> usize {
    let in_markup = view.before(start, 1) == b'>';
    let mut end = view.run(start, MAX_VALUE, |byte| {
        byte > b' '
            && !b"\"`".contains(&byte)
            && !(label != Label::Password && (b"',;&<\\".contains(&byte) || byte >= 0x80))
    });
    // The next field of a query or a connection string, a closing tag, or an escaped line end.
    let ends_value = |&at: &usize| match view.bytes[at] {
        b'&' | b';' | b',' if style == Style::Setting => {
            view.at(view.run(at + 1, 30, |byte| byte.is_ascii_alphabetic() || byte == b'_')) == b'='
        }
        b'<' => in_markup || view.at(at + 1) == b'/',
        b'\\' => b"nr\"".contains(&view.at(at + 1)),
        _ => false,
    };
    end = (start..end).find(ends_value).unwrap_or(end);
    if end == start + MAX_VALUE || in_markup {
        return end;
    }
    let is_unopened =
        |close: u8, open: u8, end: usize| view.bytes[end - 1] == close && !view.bytes[start..end - 1].contains(&open);
    while end > start
        && (b".,;:".contains(&view.bytes[end - 1])
            || is_unopened(b')', b'(', end)
            || is_unopened(b']', b'[', end)
            || is_unopened(b'}', b'{', end)
            || is_unopened(b'\'', b'\'', end)
            || view.follows(start, "**") && view.bytes[end - 1] == b'*')
    {
        end -= 1;
    }
    end
}

/// A variable, a call or a type, such as `self.password`, `getpass()` or `Option<String>`.
fn is_expression(view: &View, value: &[u8], end: usize) -> bool {
    let head = value.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.&$:?!->".contains(byte)).count();
    let is_named = |name: &[u8]| {
        is_wordy(name)
            || name.len() <= 16 && name.iter().all(|byte| byte.is_ascii_alphabetic() || b".:_".contains(byte))
    };
    match value.get(head) {
        Some(b'(' | b'[' | b'<') => {
            is_named(&value[..head])
                && (head + 1 == value.len()
                    || b")]>,'".contains(&value[value.len() - 1])
                    || b",\"".contains(&view.at(end)))
        }
        None => {
            value.iter().any(|byte| b"_.:>&".contains(byte)) && is_wordy(value) && !value.iter().any(u8::is_ascii_digit)
        }
        Some(_) => false,
    }
}

/// The value after an authentication scheme that ends at `space`.
fn credential(view: &View, space: usize, is_basic: bool) -> Option<Secret> {
    let start = view.run(space, 8, |byte| byte == b' ');
    let mut secret = token(view, start, start, Alphabet::Base64, "authorization");
    while secret.tail.is_none() && secret.range.len() < MAX_VALUE && b".~:".contains(&view.at(secret.range.end)) {
        let more = view.run(secret.range.end, 4, |byte| b".~:".contains(&byte));
        let rest = token(view, start, more, Alphabet::Base64, "authorization");
        if rest.range.end == more {
            break;
        }
        secret = rest;
    }
    secret.tail = (secret.range.len() >= MAX_VALUE).then_some(Tail::Until(None));
    let value = &view.bytes[secret.range.clone()];
    let is_login = is_basic
        && STANDARD_NO_PAD
            .decode(view.text(start, secret.range.end).trim_end_matches('='))
            .is_ok_and(|login| login.contains(&b':'));
    (is_login || admits(Label::Key, value, true)).then_some(secret)
}

/// The pairs of a `Cookie` or `Set-Cookie` header, if they hold a long random value.
fn cookie(view: &View, colon_end: usize) -> Option<Secret> {
    let start = view.run(colon_end, 2, |byte| byte == b' ');
    let mut end = view.run(start, MAX_VALUE, |byte| byte > b' ' && !b"\"'\\".contains(&byte));
    while end < start + MAX_VALUE && view.before(end, 1) == b';' && view.at(end) == b' ' {
        end = view.run(end + 1, MAX_VALUE, |byte| byte > b' ' && !b"\"'\\".contains(&byte));
    }
    let holds_secret = view.bytes[start..end]
        .split(|byte| b"=;".contains(byte))
        .skip(1)
        .any(|part| part.len() >= 16 && is_random(part));
    holds_secret.then(|| Secret {
        range: start..end,
        format: "cookie",
        tail: (end >= start + MAX_VALUE).then_some(Tail::Until(Some(b'"'))),
    })
}

/// A long random value a few words after a label, as in "use this key for Mistral: ...".
pub(crate) fn after_mention(view: &View, start: usize) -> Option<Secret> {
    let lead = view.run_back(start, 4, |byte| b"-_+/".contains(&byte));
    if !b" \n\t\"'`(*,:;".contains(&view.before(lead, 1)) {
        return None;
    }
    let secret = token(view, lead, lead, Alphabet::Base64, "labelled");
    let value = &view.bytes[secret.range.clone()];
    if value.len() < 24
        || is_uuid(value)
        || view.at(secret.range.end) == b'.' && view.at(secret.range.end + 1).is_ascii_alphanumeric()
        || !admits(Label::Key, value, false)
    {
        return None;
    }
    // An AWS key id signals the secret beside it.
    if value.len() == 40
        && (20..=lead).contains(&view.floor)
        && lead - view.floor <= 8
        && (view.has(view.floor - 20, "AKIA") || view.has(view.floor - 20, "ASIA"))
    {
        return Some(secret);
    }
    let from = view.floor.min(lead).max(lead.saturating_sub(72));
    let before = String::from_utf8_lossy(&view.bytes[from..lead]);
    let before = before.rsplit(". ").next()?.rsplit(']').next()?;
    let words: Vec<&str> =
        before.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').filter(|word| !word.is_empty()).collect();
    let is_other = |word: &&str| {
        identifier_words(word).iter().any(|part| {
            among(
                part,
                "commit sha hash checksum digest md fingerprint id uuid etag public revision build request trace value",
            )
        })
    };
    let mut nearest =
        words.iter().enumerate().rev().take(6).take_while(|(_, word)| !is_other(word) && !is_random(word.as_bytes()));
    nearest
        .any(|(index, word)| {
            of_name(&format!("{} {word}", words[..index].last().unwrap_or(&""))).is_some() && !among(word, "pass auth")
        })
        .then_some(secret)
}
