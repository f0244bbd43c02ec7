//! The languages of the packs, text that is worded for each, and which of them a draft is in.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::grammar::{FREQUENT, LANGUAGES};
use super::vocabulary::Vocabulary;
use crate::Result;
use crate::config::{Spanned, Table, Text};
use crate::text::reader::{Kind, Token, flag};

/// Words of a draft that settle in which language it is answered.
pub(crate) const SAMPLE: u32 = 48;
/// Among the scores: that of all other languages.
const OTHER: usize = Language::ALL.len();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Language {
    #[default]
    En,
    Fr,
    De,
    Es,
}

impl Language {
    pub const ALL: [Self; 4] = [Self::En, Self::Fr, Self::De, Self::Es];

    pub fn code(self) -> &'static str {
        ["en", "fr", "de", "es"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["English", "French", "German", "Spanish"][self as usize]
    }
}

/// One text, or one for each language.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "TextByLanguage"))]
#[serde(untagged)]
pub(crate) enum Worded {
    Once(String),
    ByLanguage(Table<Text>),
}

impl Spanned<Worded> {
    /// In the order of `Language::ALL`. A language that has none gets the first of the others.
    pub fn texts(&self) -> Result<Vec<Text>> {
        let table = match &self.value {
            Worded::Once(text) => {
                return Ok(vec![Text { value: text.clone(), place: self.place }; Language::ALL.len()]);
            }
            Worded::ByLanguage(table) => table,
        };
        let codes = Language::ALL.map(Language::code);
        if let Some(code) = table.keys().find(|code| !codes.contains(&code.as_str())) {
            let help = "the languages are en, fr, de and es; put quotes around text that holds `: `";
            return Err(code.error(format!("`{code}` is not a language")).with_help(help));
        }
        let first =
            codes.iter().find_map(|code| table.get(code)).ok_or_else(|| self.error("no language has a text"))?;
        Ok(codes.iter().map(|code| table.get(code).unwrap_or(first).clone()).collect())
    }
}

impl<'de> Deserialize<'de> for Worded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Worded;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("text")
            }

            fn visit_str<E>(self, text: &str) -> Result<Worded, E> {
                Ok(Worded::Once(text.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Worded, A::Error> {
                let entries = std::collections::BTreeMap::<Text, Text>::deserialize(MapAccessDeserializer::new(map))?;
                Ok(Worded::ByLanguage(entries.into_iter().collect()))
            }
        }
        deserializer.deserialize_bytes(Either)
    }
}

/// What the words of a draft say about its language. A frequent word counts twice as much as one of a pack's lists.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    scores: [u32; OTHER + 1],
    pub words: u32,
    /// Names and code say nothing, so only words in small letters are expected to be known.
    plain_words: u32,
}

impl Tally {
    pub fn take(&mut self, vocabulary: &Vocabulary, token: &Token) {
        if token.kind != Kind::Word {
            return;
        }
        // A lone letter, an id or a name may be in any language.
        let is_name = token.has(flag::CAPITAL) && token.flags & (flag::SPACE | flag::NEW_LINE) == flag::SPACE;
        let is_telling =
            token.end - token.start > 1 && token.flags & (flag::HAS_LOWER | flag::ATTACHED) == flag::HAS_LOWER;
        let roles = if is_telling && token.has(flag::SPACE | flag::CAPITAL) { vocabulary.roles_of(token) } else { 0 };
        // Only German writes ordinary words with a capital.
        let is_german = roles & LANGUAGES.iter().sum::<u32>() == LANGUAGES[Language::De as usize];
        let roles = if is_name && !is_german { 0 } else { roles };
        let weight = 1 + u32::from(roles & FREQUENT != 0);
        self.words += 1;
        self.plain_words += u32::from(token.flags & (flag::CAPITAL | flag::SPACE) == flag::SPACE);
        self.scores[OTHER] += u32::from(token.has(flag::OTHER_SCRIPT));
        for (score, language) in self.scores.iter_mut().zip(LANGUAGES) {
            *score += weight * u32::from(roles & language != 0);
        }
    }

    fn score(&self, language: Language) -> u32 {
        self.scores[language as usize]
    }

    /// The first of these languages, unless another clearly leads.
    pub fn likeliest(&self, among: &[Language]) -> Language {
        let lead = |(index, language): &(usize, &Language)| self.score(**language) + u32::from(*index == 0);
        among.iter().enumerate().rev().max_by_key(lead).map_or_else(Language::default, |best| *best.1)
    }

    /// Whether the draft, or a good part of it, is in none of these languages.
    pub fn is_outside(&self, languages: &[Language]) -> bool {
        let own = languages.iter().map(|&language| self.score(language)).max().unwrap_or_default();
        let is_known_other = self.scores.iter().any(|&score| score >= own + 2);
        is_known_other || self.scores[OTHER] >= 8.max(own / 2) || self.plain_words >= 6 && own * 8 < self.plain_words
    }
}
