//! Secrets that their own shape gives away: prefixed tokens, JWTs, private keys and passwords in URLs.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::formats::{Alphabet, FORMATS, Format};
use super::shape::{is_blank, is_random, is_stand_in, is_wordy};
use crate::redact::anchors::is_token_byte;
use crate::redact::view::View;

/// Bytes of a value that a detector reads before it decides.
pub(crate) const MAX_VALUE: usize = 1024;

/// How to find the end of a value that runs on past what was read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tail {
    Of(Alphabet),
    /// Up to this quote, or without one up to a space.
    Until(Option<u8>),
    PrivateKey,
}

pub(crate) struct Secret {
    pub range: Range<usize>,
    pub format: &'static str,
    pub tail: Option<Tail>,
}

impl Tail {
    /// Reads on from `from`: how far the value surely goes, and whether it ends there.
    pub fn follow(self, view: &View, from: usize) -> (usize, bool) {
        let most = view.bytes.len() - from;
        let end = match self {
            Tail::Of(alphabet) => view.run(from, most, |byte| alphabet.has(byte)),
            Tail::Until(quote) => {
                view.run(from, most, |byte| quote.map_or(byte > b' ', |quote| byte != quote && byte != b'\n'))
            }
            Tail::PrivateKey => return private_key_body(view, from),
        };
        (end, end < view.bytes.len())
    }
}

/// The value from `start` whose body, in this alphabet, begins at `body`. A full stop after it is not part of it.
pub(crate) fn token(view: &View, start: usize, body: usize, alphabet: Alphabet, format: &'static str) -> Secret {
    let alphabet = if matches!(alphabet, Alphabet::Hex | Alphabet::Plain) { Alphabet::Url } else { alphabet };
    let mut end = view.run(body, MAX_VALUE, |byte| alphabet.has(byte));
    // In a URL, base64's own signs are escaped.
    while alphabet.has(b'=')
        && end + 3 < body + MAX_VALUE
        && ["%2b", "%2f", "%3d"].iter().any(|escape| view.has_any_case(end, escape))
    {
        end = view.run(end + 3, body + MAX_VALUE - end - 3, |byte| alphabet.has(byte));
    }
    let tail = (end == body + MAX_VALUE).then_some(Tail::Of(alphabet));
    if tail.is_none() {
        end = view.run_back(end, end - body, |byte| byte == b'.');
    }
    Secret { range: start..end, format, tail }
}

/// `start` begins a word with at least sixteen token characters.
pub(crate) fn at_token(view: &View, start: usize) -> Option<Secret> {
    let after_escape =
        [1, 2, 3, 5].into_iter().map(|length| start + length).find(|&index| view.escape_before(index) > index - start);
    after_escape.into_iter().chain([start]).find_map(|start| prefixed(view, start).or_else(|| structured(view, start)))
}

fn prefixed(view: &View, start: usize) -> Option<Secret> {
    static BY_FIRST_BYTE: LazyLock<Vec<Vec<(&str, &Format)>>> = LazyLock::new(|| {
        let all = || FORMATS.iter().flat_map(|format| format.prefixes.iter().map(move |prefix| (*prefix, format)));
        (0..128).map(|byte| all().filter(|(prefix, _)| prefix.as_bytes()[0] == byte).collect()).collect()
    });
    if view.has(start, "eyJ") {
        return jwt(view, start);
    }
    let mut formats =
        BY_FIRST_BYTE.get(usize::from(view.at(start)))?.iter().filter(|(prefix, _)| view.has(start, prefix));
    formats.find_map(|&(prefix, format)| {
        let body = start + prefix.len();
        let own = &view.bytes[body..view.run(body, 200, |byte| format.alphabet.has(byte))];
        // Inside a longer name or a blob, a short prefix turns up by chance.
        let is_inside = is_token_byte(view.before(start, 1))
            && view.run_back(start, 24, is_token_byte) + 24 == start
            && prefix.len() <= 4
            && is_random(&view.bytes[start - 24..start]);
        let is_slug = own.iter().filter(|byte| b"-_.".contains(byte)).count() >= 2 && is_wordy(own);
        let fits = match format.name {
            "aws" if format.least == 16 => {
                own.len() >= 16
                    && !own[..16].iter().any(u8::is_ascii_lowercase)
                    && (prefix == "AKIA" || own.iter().any(u8::is_ascii_digit) || !is_wordy(own))
            }
            _ if format.is_ambiguous => own.len() >= format.least && is_random(own) && !is_inside,
            _ => own.len() >= format.least && !is_slug,
        };
        (fits && !is_blank(own)).then(|| token(view, start, body, format.alphabet, format.name))
    })
}

fn jwt(view: &View, start: usize) -> Option<Secret> {
    let secret = token(view, start, start, Alphabet::Dotted, "jwt");
    let parts: Vec<&[u8]> = view.bytes[secret.range.clone()].split(|&byte| byte == b'.').collect();
    let claims = parts
        .get(1)
        .and_then(|claims| URL_SAFE_NO_PAD.decode(claims).ok())
        .and_then(|json| serde_json::from_str::<serde_json::Value>(str::from_utf8(&json).ok()?).ok());
    // Supabase publishes the key of its anonymous role.
    let is_public = claims.is_some_and(|claims| claims["role"] == "anon");
    ((parts.len() >= 3 || secret.tail.is_some()) && !is_public && !is_blank(parts[parts.len() - 1])).then_some(secret)
}

/// Formats with no prefix, known by their parts.
fn structured(view: &View, start: usize) -> Option<Secret> {
    let url = |from: usize| view.run(from, 100, |byte| Alphabet::Url.has(byte));
    let found = |start: usize, body: usize, alphabet, format| {
        Some(token(view, start, body, alphabet, format))
            .filter(|secret| is_random(&view.bytes[body..secret.range.end.min(body + 200)]))
    };
    if view.has_any_case(start, "hooks.slack.com/") {
        let path = view.run(start + 16, 16, |byte| byte.is_ascii_alphabetic()) + 1;
        let secret = (view.at(path - 1) == b'/').then(|| found(path, path, Alphabet::Base64, "slack-webhook"))??;
        return (!is_blank(&view.bytes[secret.range.clone()]) && secret.range.len() > 30).then_some(secret);
    }
    if view.before(start, 1) == b':' && view.at(start) == b'A' && url(start) >= start + 33 {
        let bot = view.run_back(start - 1, 12, |byte| byte.is_ascii_digit());
        return (start - bot > 6).then(|| found(bot, start, Alphabet::Url, "telegram"))?;
    }
    let organisation = view.run_back(start, 4, |byte| b"!._-".contains(&byte));
    let is_id = || view.bytes[organisation - 15..organisation].iter().all(u8::is_ascii_alphanumeric);
    if view.bytes.get(organisation) == Some(&b'!') && organisation >= 15 && view.has(organisation - 15, "00") && is_id()
    {
        return found(organisation - 15, start, Alphabet::Dotted, "salesforce")
            .filter(|secret| secret.range.len() > 60);
    }
    let lead = view.run_back(start, 6, |byte| is_token_byte(byte) && byte != b'/');
    if let Some(marker) = (lead..start + 5).find(|&index| {
        view.bytes[index..].starts_with(b"Q~") && index >= lead + 4 && view.bytes[index - 1].is_ascii_digit()
    }) {
        let end = view.run(marker, 60, |byte| is_token_byte(byte) && byte != b'/');
        let end = view.run_back(end, end.saturating_sub(marker + 36), |byte| byte == b'.');
        return (end >= marker + 30).then_some(Secret {
            range: marker - 4..end,
            format: "microsoft-entra",
            tail: None,
        });
    }
    let word = view.run(start, 100, |byte| byte.is_ascii_alphanumeric());
    match word - start {
        32 if view.has(word, "-us") && view.at(word + 3).is_ascii_digit() => {
            found(start, start, Alphabet::Url, "mailchimp")
        }
        84 if view.has(start + 52, "JQQJ99") => found(start, start, Alphabet::Url, "azure"),
        _ if matches!(view.bytes[start], b'M' | b'N' | b'O') => {
            let first = url(start);
            let is_discord = (23..=28).contains(&(first - start))
                && view.at(first) == b'.'
                && url(first + 1) == first + 7
                && view.at(first + 7) == b'.'
                && url(first + 8) >= first + 35;
            is_discord.then(|| found(start, start, Alphabet::Dotted, "discord"))?
        }
        _ => None,
    }
}

/// `begin` is where the word BEGIN would stand.
pub(crate) fn private_key(view: &View, begin: usize) -> Option<Secret> {
    if !view.follows(begin, "-----") || !view.has(begin, "BEGIN ") {
        return None;
    }
    let dashes = view.run(begin, 64, |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' ');
    let is_private = view.text(begin, dashes).contains("PRIVATE KEY") && view.has(dashes, "-----");
    // Alone between quotes, the line is a program's test for a key.
    let is_mention = || {
        b"\"'`".contains(&view.before(begin, 6))
            && view.at(dashes + 5) == view.before(begin, 6)
            && b")].:".contains(&view.at(dashes + 6))
    };
    (is_private && !is_mention()).then_some(Secret {
        range: begin - 5..dashes + 5,
        format: "private-key",
        tail: Some(Tail::PrivateKey),
    })
}

/// Takes the body a piece at a time, whatever quoting or indentation lies between. A block with no END line ends with
/// its last piece of base64, so that a mention of the BEGIN line does not swallow the text after it.
fn private_key_body(view: &View, from: usize) -> (usize, bool) {
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    let (mut sure, mut at) = (from, from);
    while at < sure + 400 && !view.starved.get() {
        if view.has(at, "-----END ") {
            let dashes =
                view.run(at + 9, 64, |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' ');
            let end = view.run(dashes, 5, |byte| byte == b'-');
            return if view.starved.get() && end < dashes + 5 && !view.is_complete {
                (sure, false)
            } else {
                (end, true)
            };
        }
        let end = view.run(at, 256, is_base64);
        let continues = at == sure && at > 0 && is_base64(view.bytes[at - 1]);
        let is_last_line = end > at && view.bytes[end - 1] == b'=' && at <= sure + 4;
        if view.starved.get() && !view.is_complete {
            break;
        }
        if end >= at + 32 || continues && end > at || is_last_line {
            sure = end;
        }
        at = end.max(at + 1);
    }
    (sure, !view.starved.get())
}

/// The password in `scheme://user:password@host`. `user` is where the user name begins.
pub(crate) fn in_url(view: &View, user: usize) -> Option<Secret> {
    let colon = view.run(user, 128, |byte| byte > b' ' && !b":/?#\"'<>`".contains(&byte));
    if view.at(colon) != b':' {
        return None;
    }
    let start = colon + 1;
    let port = view.run(start, 6, |byte| byte.is_ascii_digit());
    if port > start
        && port <= start + 5
        && !view.at(port).is_ascii_alphanumeric()
        && b"/?,)\"' \n\0".contains(&view.at(port))
    {
        return None;
    }
    // A password may hold an unescaped `@` or `/`; the host follows the last `@` before the query.
    let rest = &view.bytes[start..view.run(start, MAX_VALUE, |byte| byte > b' ' && !b"\"'<>`".contains(&byte))];
    let first = rest.iter().position(|&byte| byte == b'@')?;
    let host_end =
        rest[first..].iter().position(|byte| b"/?,;".contains(byte)).map_or(rest.len(), |offset| first + offset);
    let end = start + rest[..host_end].iter().rposition(|&byte| byte == b'@')?;
    (!is_stand_in(&view.bytes[start..end])).then_some(Secret { range: start..end, format: "url-password", tail: None })
}

/// The password in `curl -u user:password`, `mysql -ppassword` or `sshpass -p password`. `flag` is just past the flag.
pub(crate) fn in_flag(view: &View, flag: usize) -> Option<Secret> {
    let before = &view.bytes[view.run_back(flag, 300, |byte| byte != b'|' && byte != b';')..flag];
    let runs =
        |commands: &[&str]| commands.iter().any(|command| memchr::memmem::find(before, command.as_bytes()).is_some());
    let is_user = view.bytes[flag - 1] == b'u';
    let is_password = match view.at(flag) {
        b' ' if is_user => runs(&["curl "]),
        b' ' => before.ends_with(b"sshpass -p") || runs(&[" login "]),
        _ => !is_user && runs(&["mysql", "mariadb"]),
    };
    let open = flag + usize::from(view.at(flag) == b' ');
    let slashes = is_password.then(|| view.run(open, 3, |byte| byte == b'\\'))?;
    let quote = Some(view.at(slashes)).filter(|byte| b"\"'".contains(byte));
    let mut start = if quote.is_some() { slashes + 1 } else { open };
    let end = view.run(start, MAX_VALUE, |byte| {
        quote.map_or(byte > b' ' && byte != b'`', |quote| byte != quote && byte != b'\n')
    });
    let tail = (end == start + MAX_VALUE).then_some(Tail::Until(quote));
    if is_user {
        start += view.bytes[start..end].iter().position(|&byte| byte == b':')? + 1;
    }
    let end = view.run_back(end, (slashes - open).min(end - start), |byte| byte == b'\\');
    (!is_stand_in(&view.bytes[start..end]) && view.bytes[start] != b' ').then_some(Secret {
        range: start..end,
        format: "password",
        tail,
    })
}
