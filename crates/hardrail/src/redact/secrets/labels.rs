//! What a name such as `DB_PASSWORD` or `apiKey` says of the value that it labels.

use serde_json::{Map, Value};

use super::formats::PUBLIC_PREFIXES;
use super::shape::{is_random, is_stand_in, is_uuid, is_wordy};
use crate::redact::anchors::is_stem;
use crate::text::{among, identifier_words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Label {
    /// A bare "key" or "token", which names many harmless things.
    Vague,
    /// Its value is made by a machine.
    Key,
    /// Its value may be any word.
    Password,
}

const PASSWORDS: [&str; 11] = [
    "password",
    "passwords",
    "passwd",
    "passphrase",
    "passcode",
    "pwd",
    "passwort",
    "kennwort",
    "contraseña",
    "passe",
    "clave",
];
const KEYS: [&str; 7] = ["secret", "token", "key", "credential", "credentials", "auth", "authorization"];
/// Before "key" or "token", these name something that is not a credential.
const HARMLESS: &str = "public pub publishable anon site primary foreign unique partition sort sorting range hash cache idempotency \
    dedup dedupe object row map lookup index routing message translation storage host page next prev previous continuation \
    pagination cursor sync resume cancel cancellation max min num start end stop pad eos bos unk sep mask design project \
    issue shard short hot media content recaptcha";
const TELLING: &str = "api access secret private auth client app master admin signing encryption account subscription license licence \
    service session refresh bot bearer oauth webhook consumer deploy personal shared security";

/// What an identifier such as `DB_PASSWORD` or `apiKey` says of its value.
pub(crate) fn of_name(name: &str) -> Option<Label> {
    let mut words = identifier_words(name);
    while words.len() > 1
        && words
            .pop_if(|word| among(word, "value prod production dev staging live test base hex str string v old new"))
            .is_some()
    {}
    let (last, before) = words.split_last()?;
    let previous = before.last().map_or("", String::as_str);
    match last.as_str() {
        "pass"
            if among(
                previous,
                "first second single multi render forward backward test tests must by proxy fastcgi uwsgi grpc",
            ) =>
        {
            None
        }
        "pass"
            if previous.is_empty() || name.contains(' ') && !among(previous, "db database admin root wifi user my") =>
        {
            Some(Label::Key)
        }
        "pass" | "pw" => Some(Label::Password),
        "passe" if previous.is_empty() => None,
        "pwd" if name == "PWD" => None,
        word if PASSWORDS.iter().any(|label| word.ends_with(label)) && word != "oldpwd" => Some(Label::Password),
        word => {
            let stem = KEYS.iter().find_map(|label| word.strip_suffix(label))?;
            let qualifier = if stem.is_empty() { previous } else { stem };
            match () {
                () if word.ends_with("secret") => Some(Label::Key),
                () if among(qualifier, HARMLESS) || words.iter().any(|word| among(word, "public publishable")) => None,
                () if among(qualifier, TELLING) || !word.ends_with("key") && stem.is_empty() => Some(Label::Key),
                () => stem.is_empty().then_some(Label::Vague),
            }
        }
    }
}

/// Whether a value with this label is a secret. `is_delimited` means that quotes or the like show it to be data.
pub(crate) fn admits(label: Label, value: &[u8], is_delimited: bool) -> bool {
    let has = |test: fn(&u8) -> bool| value.iter().any(test);
    let is_public = PUBLIC_PREFIXES.iter().any(|prefix| value.starts_with(prefix.as_bytes()))
        || value.starts_with(b"eyJ") && value.contains(&b'.')
        || value.starts_with(b"-----");
    let is_plausible = match label {
        Label::Password if has(|byte| *byte == b' ') => {
            value.split(|&byte| byte == b' ').count() <= 6 && !value.ends_with(b".") && !value.ends_with(b":")
        }
        Label::Password => {
            value.len() >= 4
                && (is_delimited
                    || has(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic() && !b"-_".contains(byte))
                    || is_random(value))
        }
        _ if has(u8::is_ascii_whitespace) || is_public => false,
        Label::Key => {
            value.len() >= 8
                && (is_random(value)
                    || has(u8::is_ascii_digit)
                        && has(u8::is_ascii_alphabetic)
                        && (value.len() >= 20 && !is_wordy(value)
                            || is_delimited && !has(|byte| b"/:.".contains(byte))))
        }
        Label::Vague => value.len() >= 20 && is_random(value) && !is_uuid(value) && !has(|byte| b":.".contains(byte)),
    };
    is_plausible && !is_stand_in(value)
}

/// The name under which a value stands, such as a JSON key or a column, with what it says of that value.
#[derive(Default)]
pub(crate) struct Key {
    text: String,
    label: Option<Label>,
    /// It names a header whose value may be a secret, or hold one.
    pub(crate) is_header: bool,
}

impl Key {
    /// A longer one is data, and describes nothing.
    const MAX_LENGTH: usize = 80;

    pub fn new(text: &str) -> Self {
        let text = if text.len() > Self::MAX_LENGTH { "" } else { text };
        let has_stem = (1..text.len())
            .any(|at| is_stem([text.as_bytes()[at.saturating_sub(2)], text.as_bytes()[at - 1], text.as_bytes()[at]]));
        let is_card_code = || among(text, "cvv cvv2 cvc cvc2 card_cvv card_cvc").then_some(Label::Password);
        let label = has_stem.then(|| of_name(text)).flatten().or_else(is_card_code);
        let is_header =
            label.is_some() && text.contains('-') || has_stem && among(text, "cookie set-cookie authorization");
        Self { text: text.to_owned(), label, is_header }
    }

    /// The label of a field of the object that stands under this key.
    pub fn of_field(&self, name: &str, fields: &Map<String, Value>) -> Self {
        // In `{"name": "DB_PASSWORD", "value": "..."}` the label is a sibling.
        let sibling = || ["name", "key", "Name", "Key"].iter().find_map(|name| fields.get(*name)?.as_str());
        Self::new(match name {
            "value" | "Value" | "number" | "values" => sibling().unwrap_or(&self.text),
            "old" | "new" | "current" | "confirm" => &self.text,
            _ => name,
        })
    }

    /// Headers often come as pairs of a name and a value.
    pub fn of_header_pair(item: &Value) -> Option<(Self, &Value)> {
        let [Value::String(name), value] = item.as_array()?.as_slice() else { return None };
        Some((Self::new(name), value)).filter(|(key, _)| key.is_header)
    }

    pub fn may_mark_secret(&self) -> bool {
        self.label.is_some() || self.is_header
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the whole of the value is a secret.
    pub(crate) fn marks_secret(&self, value: &str) -> bool {
        let is_placeholder =
            || crate::redact::kind::placeholder(value.as_bytes()).is_some_and(|found| found.0 == value.len());
        let is_explicit = || ["secret", "api"].iter().any(|word| self.text.to_ascii_lowercase().contains(word));
        match self.label {
            // Data has no prose to mistake for a password, so anything but a reference to one is hidden.
            Some(Label::Password) => {
                !is_placeholder() && !value.starts_with("${") && value.chars().any(char::is_alphanumeric)
            }
            Some(Label::Key) if is_explicit() => !is_stand_in(value.as_bytes()),
            Some(label) => admits(label, value.as_bytes(), true),
            None => false,
        }
    }
}
