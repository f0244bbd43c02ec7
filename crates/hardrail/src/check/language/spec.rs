//! The `compliance` section and the packs, as they are written.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::tongues::{Language, Worded};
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
    /// If there are any, a draft in another language is rejected.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub languages: Vec<Language>,
    /// The wording that `finance.disclaimer` requires, in place of its own.
    pub disclaimer: Option<Spanned<Worded>>,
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
    pub fallback: Option<Spanned<Worded>>,
}

pub(crate) const USUAL_DISCLAIMER: &str = "Not financial advice";

impl Compliance {
    /// Without packs the disclaimer does nothing. Stored approvals are bound to a fingerprint that spells it out.
    pub fn spell_out_unused_disclaimer(&mut self) {
        if self.packs.is_empty() {
            self.disclaimer.get_or_insert(Spanned { value: Worded::Once(USUAL_DISCLAIMER.into()), place: None });
        }
    }
}

impl Default for Compliance {
    fn default() -> Self {
        Self {
            packs: vec!["finance".into(), "health".into()],
            disable: Vec::new(),
            languages: Vec::new(),
            disclaimer: None,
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
    /// Concepts that must not meet; in a rule that only requires a notice, those that call for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<Claim>,
    /// Regular expressions that must not match.
    #[serde(default)]
    pub regex: Vec<Text>,
    /// Phrases that call for the notice. Without it, the notice is always required.
    #[serde(default)]
    pub when: Vec<Spanned<Item>>,
    /// The notice, word for word.
    pub require: Option<Spanned<Worded>>,
    /// Other phrases that count as the notice. With no `require`, one of them must be written: none can be appended.
    #[serde(default)]
    pub accept: Vec<Text>,
    /// Exceptions, which cancel only a match that they overlap.
    #[serde(default)]
    pub unless: Vec<Text>,
    /// Phrases that cancel a match anywhere in their sentence.
    #[serde(default)]
    pub not_near: Vec<Text>,
    /// Phrases that cancel a match which follows them in their clause, such as "beware of".
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_after: Vec<Text>,
    /// Phrases that cancel a match which precedes them in their clause, such as "is a myth".
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_before: Vec<Text>,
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

    pub fn exceptions(&self) -> impl Iterator<Item = &Text> {
        let of_claims = self.claims.iter().flat_map(|claim| [&claim.unless, &claim.not_after, &claim.not_before]);
        [&self.unless, &self.not_near, &self.not_after, &self.not_before].into_iter().chain(of_claims).flatten()
    }

    pub fn claims_call_for_notice(&self) -> bool {
        self.has_notice() && self.forbid.is_empty() && self.regex.is_empty() && !self.claims.is_empty()
    }
}

/// Concepts that must meet. The exceptions of its rule apply to it too.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Claim {
    pub name: Text,
    /// One to four phrases, in any order. Exceptions govern the first, and a stream waits at it.
    pub all: Vec<Text>,
    /// Where they must meet.
    #[serde(default, rename = "in")]
    pub scope: Scope,
    /// A topic that must come up in the same sentence or shortly before.
    pub about: Option<Text>,
    /// Words that overlap one of these do not count.
    #[serde(default)]
    pub unless: Vec<Text>,
    /// Phrases that cancel the claim if it follows them in their clause.
    #[serde(default)]
    pub not_after: Vec<Text>,
    /// Phrases that cancel the claim if it precedes them in their clause.
    #[serde(default)]
    pub not_before: Vec<Text>,
    /// In place of the rule's.
    pub negation: Option<bool>,
    #[serde(default)]
    pub examples: Examples,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scope {
    Clause,
    #[default]
    Sentence,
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
