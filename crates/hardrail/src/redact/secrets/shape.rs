//! Tells a real credential from words, placeholders and references to one.

use crate::redact::kind::{BUILT_IN, placeholder};
use crate::text::{among, identifier_words};

/// Words that stand where a value is still to be filled in, or that describe one.
const STAND_INS: &str = "your yours my our the here example sample placeholder changeme change me replace insert enter paste put todo tbd \
    fixme dummy fake redacted hidden masked removed omitted filtered secret secrets password passwd pass pwd passphrase token key api \
    apikey access auth bearer client value string str text bytes none null nil undefined empty true false yes no required optional \
    unset unknown default test foo bar baz xxx new old current user username admin db database app goes this please actual real \
    credentials credential env varchar char int boolean bool any object input field hash hashed encrypted invalid incorrect wrong \
    missing expired reset changed updated ok not set see same as above below with in to is id name jwt oauth refresh include omit \
    origin basic enabled disabled prompt type label confirm forgot forgotten mot de passe passwort contraseña requis obligatoire \
    erforderlich obligatoria votre dein ihr tu su";

/// How often the sort of character changes, per hundred. Names and words score low, and random text high.
fn churn(value: &[u8]) -> usize {
    let sort = |byte: &u8| {
        u8::from(byte.is_ascii_lowercase())
            + 2 * u8::from(byte.is_ascii_uppercase())
            + 3 * u8::from(byte.is_ascii_digit())
    };
    let changes = value
        .windows(2)
        .filter(|pair| !matches!((sort(&pair[0]), sort(&pair[1])), (0, _) | (_, 0) | (2, 1) | (1, 1) | (2, 2) | (3, 3)))
        .count();
    100 * changes / value.len().max(1)
}

/// Whether most of it is pronounceable words, as in a slug, a path or `camelCase`.
pub(crate) fn is_wordy(value: &[u8]) -> bool {
    let words = identifier_words(&String::from_utf8_lossy(&value[..value.len().min(200)]));
    let is_word = |word: &&String| {
        let is_vowel = |c: char| "aeiouy".contains(c);
        (2..=14).contains(&word.len())
            && word.contains(is_vowel)
            && word.split(is_vowel).all(|consonants| consonants.len() <= 4)
            && word.matches(is_vowel).count() * 5 >= word.len()
    };
    let letters = value.iter().take(200).filter(|byte| byte.is_ascii_alphanumeric()).count();
    let in_words: usize =
        words.iter().filter(is_word).filter(|word| word.len() > 2 || churn(value) < 10).map(String::len).sum();
    in_words * 10 >= letters * 7 && churn(value) < 25
}

pub(crate) fn is_random(value: &[u8]) -> bool {
    churn(value) >= 12 && !is_wordy(value)
}

/// Whether the part after a prefix is a blank to fill in, as in documentation.
pub(crate) fn is_blank(value: &[u8]) -> bool {
    let text = String::from_utf8_lossy(&value[..value.len().min(200)]).to_ascii_lowercase();
    let filler = |filler: &str| text.contains(filler) && text.matches(&filler[..1]).count() * 2 > text.len();
    filler("xxxx")
        || filler("****")
        || filler("0000000000")
        || text.contains("your") && text.contains("here")
        || text.contains("example")
        || text.contains("redacted")
        || text.contains("placeholder")
}

/// Whether a labelled value stands for a secret without being one.
pub(crate) fn is_stand_in(value: &[u8]) -> bool {
    let text = String::from_utf8_lossy(&value[..value.len().min(200)]);
    let is_wrapped = [("<", ">"), ("[", "]"), ("{", "}"), ("%", "%"), ("__", "__"), ("#{", "}"), ("%(", "s")]
        .iter()
        .any(|(open, close)| text.starts_with(open) && text.ends_with(close));
    let is_variable = text.strip_prefix('$').is_some_and(|name| {
        name.starts_with('{')
            || name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
            || name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_:.".contains(&byte))
                && is_wordy(name.as_bytes())
    });
    let is_reference = [
        "{{",
        "$(",
        "!Ref",
        "!Sub",
        "!secret",
        "!vault",
        "!env",
        "%s",
        "process.env",
        "os.environ",
        "env.",
        "ENV[",
        "op://",
        "vault:",
        "arn:",
        "file:",
        "http://",
        "https://",
        "~/",
        "./",
        "../",
        "/run/",
        "/etc/",
        "/var/",
        "/path/",
        "/home/",
    ]
    .iter()
    .any(|prefix| text.starts_with(prefix));
    let is_masked = text.chars().all(|c| !c.is_alphanumeric())
        || text.ends_with('>') && text.contains("-<")
        || text.ends_with('>') && text.contains("_<")
        || text.ends_with("&gt;")
        || text.contains("...")
        || text.contains('…')
        || text.contains("***")
        || text.contains("•••");
    let has_no_digits = !text.contains(|c: char| c.is_ascii_digit() || "!@#$%^&+".contains(c));
    let is_described = has_no_digits && {
        let words = identifier_words(&text);
        let known = words.iter().filter(|word| among(word, STAND_INS)).count();
        let is_constant = text.contains('_') && !text.contains(|c: char| c.is_ascii_lowercase());
        known == words.len()
            || is_constant && known > 0
            || is_wordy(value)
                && (known * 2 > words.len() || words.iter().any(|word| among(word, "your here password")))
    };
    let is_redacted = text
        .match_indices('[')
        .any(|(open, _)| placeholder(&text.as_bytes()[open..]).is_some_and(|found| BUILT_IN.contains(&found.1)));
    // A prefix such as `ghp_${rest}` is too short to be the secret itself.
    let is_template = text.ends_with('}') && text.find("${").is_some_and(|prefix| prefix < 12);
    is_wrapped
        || is_template
        || is_redacted
        || is_variable
        || is_reference
        || is_masked
        || is_described
        || is_blank(value)
}

pub(crate) fn is_uuid(value: &[u8]) -> bool {
    value.len() == 36
        && value.iter().enumerate().all(|(index, byte)| {
            if matches!(index, 8 | 13 | 18 | 23) { *byte == b'-' } else { byte.is_ascii_hexdigit() }
        })
}
