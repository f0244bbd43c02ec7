//! What the user typed and what trusted tools returned: the destinations that injected text cannot have chosen.

use std::collections::BTreeSet;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use rpds::{ListSync, RedBlackTreeSetSync};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::args::leaf_texts;
use crate::config::Text;
use crate::text::SharedMap;
use crate::text::links::{DomainPattern, domain};

/// A number in prose with fewer digits than this could be anything.
const MIN_DIGITS: usize = 6;

/// Salted hashes of words, since a user may type a secret.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Hashes(pub Arc<[u64]>);

impl From<Hashes> for String {
    fn from(hashes: Hashes) -> Self {
        STANDARD_NO_PAD.encode(hashes.0.iter().flat_map(|hash| hash.to_be_bytes()).collect::<Vec<_>>())
    }
}

impl TryFrom<String> for Hashes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(Self(STANDARD_NO_PAD.decode(text)?.as_chunks().0.iter().copied().map(u64::from_be_bytes).collect()))
    }
}

/// A message, and an index in it.
type Place = (Arc<[u64]>, usize);

#[derive(Clone, Default)]
pub(crate) struct Trust {
    pub salt: Arc<str>,
    /// Each of the user's messages once, however often a history repeats it.
    messages: RedBlackTreeSetSync<Arc<[u64]>>,
    /// Where each word stands in those.
    typed: SharedMap<u64, ListSync<Place>>,
    returned: RedBlackTreeSetSync<u64>,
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

pub(super) fn validate_known(known: &Text) -> crate::Result<()> {
    match known.contains('*') && DomainPattern::parse(known).is_none() {
        true => Err(known
            .error("only a domain may have a wildcard")
            .with_help("write it like *.acme.example or @acme.example")),
        false => Ok(()),
    }
}

impl Trust {
    pub fn new(salt: Arc<str>) -> Self {
        Self { salt, ..Self::default() }
    }

    fn hash(&self, value: &str) -> u64 {
        let digest = Sha256::new().chain_update(&*self.salt).chain_update(plain(value)).finalize();
        digest[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
    }

    /// The words of a message, unless it has been heard before.
    pub fn unheard(&self, user_text: &str) -> Option<Hashes> {
        let words: Arc<[u64]> = tokens(user_text).map(|token| self.hash(token)).collect();
        (!words.is_empty() && !self.messages.contains(&words)).then_some(Hashes(words))
    }

    pub fn add_typed(&mut self, Hashes(words): &Hashes) {
        self.messages.insert_mut(words.clone());
        for (index, &word) in words.iter().enumerate() {
            let places = self.typed.get(&word).cloned().unwrap_or_default();
            self.typed.insert_mut(word, places.push_front((words.clone(), index)));
        }
    }

    /// The new values in a vouching tool's result, apart from its echo of its arguments.
    pub fn unlearnt(&self, args: &Value, result: &Value) -> Option<Hashes> {
        let arguments = leaf_texts(args);
        let echoes: crate::text::Set<u64> =
            arguments.iter().flat_map(|text| tokens(text).chain([&**text])).map(|echo| self.hash(echo)).collect();
        let values =
            leaf_texts(result).into_iter().filter(|value| !plain(value).is_empty()).map(|value| self.hash(&value));
        let new: BTreeSet<u64> =
            values.filter(|value| !echoes.contains(value) && !self.returned.contains(value)).collect();
        (!new.is_empty()).then(|| Hashes(new.into_iter().collect()))
    }

    pub fn add_returned(&mut self, Hashes(values): &Hashes) {
        values.iter().for_each(|value| self.returned.insert_mut(*value));
    }

    pub fn messages(&self) -> impl Iterator<Item = Hashes> {
        self.messages.iter().cloned().map(Hashes)
    }

    pub fn returned(&self) -> Option<Hashes> {
        (!self.returned.is_empty()).then(|| Hashes(self.returned.iter().copied().collect()))
    }

    /// Whether the user typed this, as one or more whole tokens in a row.
    pub fn was_typed(&self, value: &str) -> bool {
        let wanted: Vec<u64> = tokens(value).map(|token| self.hash(token)).collect();
        let places: Option<Vec<_>> = wanted.iter().map(|word| self.typed.get(word)).collect();
        let rarest = places.into_iter().flatten().enumerate().min_by_key(|(_, places)| places.len());
        let stands_at = |offset, (message, index): &Place| {
            index.checked_sub(offset).is_some_and(|start| message[start..].starts_with(&wanted))
        };
        !is_short_number(value)
            && rarest.is_some_and(|(offset, places)| places.iter().any(|place| stands_at(offset, place)))
    }

    pub fn vouches(&self, destination: &str, known: &[Text]) -> bool {
        let hash = self.hash(destination);
        let is_address = destination.contains('@') && !destination.contains("://");
        let is_known = |known: &Text| {
            let is_for_addresses = known.contains('@');
            let is_covered =
                || domain(destination).zip(DomainPattern::parse(known)).is_some_and(|(at, known)| known.matches(&at));
            plain(known) == plain(destination)
                || (!is_for_addresses || is_address && !destination.contains(['%', '!'])) && is_covered()
        };
        let is_several_words = || destination.contains(' ') && tokens(destination).eq(destination.split(' '));
        self.returned.contains(&hash)
            || is_several_words() && self.was_typed(destination)
            || !is_short_number(destination) && self.typed.contains_key(&hash)
            || known.iter().any(is_known)
    }
}
