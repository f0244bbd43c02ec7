//! The `compliance` section and the packs, as they are written.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::config::{Spanned, Table, Text};

/// What the agent may say.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Compliance {
    /// Built-in rule packs. `[]` turns them off.
    pub packs: Vec<Text>,
    /// Ids of pack rules to switch off.
    pub disable: Vec<Text>,
    /// The wording that `finance.disclaimer` requires.
    pub disclaimer: Text,
    /// Further exceptions for pack rules, by rule id.
    pub unless: Table<Vec<Text>>,
    /// Named lists, which a phrase uses as `<name>`.
    pub words: Table<Vec<Text>>,
    /// Named subjects, for `about`.
    pub topics: Table<Vec<Spanned<Item>>>,
    pub rules: Vec<RuleSpec>,
    /// How many times a rejected draft goes back to the model.
    pub max_rewrites: u32,
    /// Sent when no draft is approved. It must itself pass.
    pub fallback: Option<Text>,
}

impl Default for Compliance {
    fn default() -> Self {
        Self {
            packs: vec!["finance".into(), "health".into()],
            disable: Vec::new(),
            disclaimer: "Not financial advice".into(),
            unless: Table::default(),
            words: Table::default(),
            topics: Table::default(),
            rules: Vec::new(),
            max_rewrites: 2,
            fallback: None,
        }
    }
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Pack {
    pub summary: String,
    /// Packs whose lists and topics this one uses.
    pub uses: Vec<String>,
    pub words: Table<Vec<Text>>,
    pub topics: Table<Vec<Spanned<Item>>>,
    pub rules: Vec<RuleSpec>,
}

#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Rule"))]
#[serde(deny_unknown_fields)]
pub(crate) struct RuleSpec {
    pub id: Text,
    /// Phrases that must not appear.
    #[serde(default)]
    pub forbid: Vec<Spanned<Item>>,
    /// Regular expressions that must not match.
    #[serde(default)]
    pub regex: Vec<Text>,
    /// Phrases that call for the notice. Without it, the notice is always required.
    #[serde(default)]
    pub when: Vec<Spanned<Item>>,
    /// The notice, word for word.
    pub require: Option<Text>,
    /// Other phrases that count as the notice. With no `require`, one of them must be written: none can be appended.
    #[serde(default)]
    pub accept: Vec<Text>,
    /// Exceptions, which cancel only a match that they overlap.
    #[serde(default)]
    pub unless: Vec<Text>,
    /// Phrases that cancel a match anywhere in their sentence.
    #[serde(default)]
    pub not_near: Vec<Text>,
    /// A topic that must come up in the same sentence or shortly before.
    pub about: Option<Text>,
    /// Let a match pass when its own clause denies it.
    #[serde(default)]
    pub negation: bool,
    #[serde(default)]
    pub level: Level,
    pub message: Option<String>,
    /// How to mend a draft.
    pub hint: Option<String>,
    /// The provision or house policy that the rule rests on.
    pub source: Option<String>,
    #[serde(default)]
    pub examples: Examples,
}

impl RuleSpec {
    pub fn has_notice(&self) -> bool {
        self.require.is_some() || !self.accept.is_empty()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Level {
    #[default]
    #[serde(alias = "error")]
    Block,
    Warn,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Examples {
    /// Drafts on which the rule must fire.
    pub fail: Vec<String>,
    /// Drafts on which it must not.
    pub pass: Vec<String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(crate) enum Item {
    Phrase(String),
    Group(Box<Group>),
}

/// Phrases that share conditions.
#[derive(Clone, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PhraseGroup"))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Group {
    pub any: Vec<Text>,
    pub unless: Vec<Text>,
    /// One of these must stand in the same sentence.
    pub near: Vec<Text>,
    pub not_near: Vec<Text>,
    pub about: Option<Text>,
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Item;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a phrase")
            }

            fn visit_str<E>(self, phrase: &str) -> Result<Item, E> {
                Ok(Item::Phrase(phrase.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Item, A::Error> {
                Group::deserialize(MapAccessDeserializer::new(map)).map(|group| Item::Group(Box::new(group)))
            }
        }
        deserializer.deserialize_bytes(Either)
    }
}
