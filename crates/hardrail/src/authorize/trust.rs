//! What the user typed and what trusted tools returned: the destinations that injected text cannot have chosen.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::args::leaf_texts;
use super::destinations::domain;
use crate::config::Text;

/// A number in prose with fewer digits than this could be anything.
const MIN_DIGITS: usize = 6;

/// Words are kept as salted hashes, since a user may type a secret.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trust {
    pub salt: String,
    typed: Vec<u64>,
    returned: BTreeSet<u64>,
}

/// Without what does not change where it leads: letter case, a web scheme, a last slash, a channel's `#`.
fn plain(value: &str) -> String {
    let value = value.trim().to_lowercase();
    let value = ["https://", "http://", "#"].iter().find_map(|prefix| value.strip_prefix(prefix)).unwrap_or(&value);
    value.trim_end_matches('/').to_owned()
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "<>\"“”`;".contains(c));
    let words = words.map(|word| {
        word.trim_start_matches(['(', '[', '\'', '‘', '*'])
            .trim_end_matches(['.', ',', ':', '!', '?', ')', ']', '\'', '’', '*'])
    });
    words
        .map(|word| word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(word))
        .filter(|word| !word.is_empty())
}

fn is_short_number(text: &str) -> bool {
    !text.contains(char::is_alphabetic) && text.matches(char::is_numeric).count() < MIN_DIGITS
}

impl Trust {
    pub fn new(salt: String) -> Self {
        Self { salt, ..Self::default() }
    }

    fn hash(&self, value: &str) -> u64 {
        let digest = Sha256::new().chain_update(&self.salt).chain_update(plain(value)).finalize();
        digest[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
    }

    pub fn hear(&mut self, user_text: &str) {
        let hashes: Vec<u64> = tokens(user_text).map(|token| self.hash(token)).collect();
        // A zero keeps a phrase from running from one message into the next.
        self.typed.extend(hashes.into_iter().chain([0]));
    }

    pub fn learn(&mut self, args: &Value, result: &Value) {
        let arguments = leaf_texts(args);
        let echoes: crate::text::Set<u64> =
            arguments.iter().flat_map(|text| tokens(text).chain([&**text])).map(|echo| self.hash(echo)).collect();
        let values: Vec<u64> =
            leaf_texts(result).iter().filter(|value| !plain(value).is_empty()).map(|value| self.hash(value)).collect();
        self.returned.extend(values.into_iter().filter(|value| !echoes.contains(value)));
    }

    /// Whether the user typed this, as one or more whole tokens in a row.
    pub fn was_typed(&self, value: &str) -> bool {
        let wanted: Vec<u64> = tokens(value).map(|token| self.hash(token)).collect();
        !is_short_number(value) && !wanted.is_empty() && self.typed.windows(wanted.len()).any(|window| window == wanted)
    }

    pub fn vouches(&self, destination: &str, known: &[Text]) -> bool {
        let hash = self.hash(destination);
        let is_address = destination.contains('@') && !destination.contains("://");
        let is_known = |known: &Text| match known.strip_prefix('@') {
            _ if plain(known) == plain(destination) => true,
            Some(listed) => {
                is_address && !destination.contains(['%', '!']) && domain(destination) == Some(listed.to_lowercase())
            }
            None => domain(destination).is_some_and(|domain| domain == plain(known)),
        };
        let is_several_words = || destination.contains(' ') && tokens(destination).eq(destination.split(' '));
        self.returned.contains(&hash)
            || is_several_words() && self.was_typed(destination)
            || !is_short_number(destination) && self.typed.contains(&hash)
            || known.iter().any(is_known)
    }
}
