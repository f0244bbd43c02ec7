//! The rules of one policy, from its packs and its own section, in the form that the matcher runs.

use serde::{Deserialize, Serialize};

use super::index::Index;
use super::pattern::{NodeId, Patterns};
use crate::check::language::spec::Scope;
use crate::check::language::tongues::Language;
use crate::check::language::vocabulary::Vocabulary;
use crate::text::regex::Regex;

pub(crate) struct Program {
    /// The packs' rules that are switched on, then the policy's own.
    pub rules: Vec<Rule>,
    /// How many of them come from packs.
    pub built_in: usize,
    /// A hash of each pack in use.
    pub pack_digests: Vec<String>,
    /// Rules whose notice is required whatever the draft says.
    pub(crate) always_required: Vec<u32>,
    pub(crate) has_notices: bool,
    /// Those in which a draft may be written. The first is assumed where its words do not tell.
    pub languages: Vec<Language>,
    /// The rule that rejects a draft in any other, if the policy names its languages.
    pub(crate) language_rule: Option<u32>,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) patterns: Patterns,
    pub(crate) entries: Vec<Entry>,
    pub(crate) indexes: [Index; 3],
    pub(crate) conditions: Vec<Conditions>,
    /// With the rule and the conditions of each.
    pub(crate) regexes: Vec<(Regex, u32, u32)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Rule {
    pub id: String,
    pub message: String,
    pub hint: Option<String>,
    pub source: Option<String>,
    /// The wording that it requires, if any, in each language.
    pub notices: Vec<String>,
    pub claims: Vec<String>,
    pub blocks: bool,
    pub(crate) is_always_required: bool,
    /// Those of the rule as a whole, which are all that its regexes have.
    pub(crate) conditions: u32,
    /// All but that of `notice`. The checker takes them over.
    pub(crate) entries: Vec<Entry>,
}

impl Rule {
    pub fn notice(&self, language: Language) -> Option<&String> {
        self.notices.get(language as usize)
    }
}

/// With the number of the topic, or of the rule once a checker has given it one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Forbid(u32),
    Trigger(u32),
    Notice(u32),
    Topic(u32),
}

/// What must hold, or not hold, around a match.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Conditions {
    pub unless: Vec<NodeId>,
    pub near: Option<NodeId>,
    pub not_near: Vec<NodeId>,
    pub not_after: Vec<NodeId>,
    pub not_before: Vec<NodeId>,
    pub about: Vec<u32>,
    pub negation: bool,
    /// Of a claim: its number within its rule, and its concepts after the first.
    pub claim: Option<u8>,
    pub concepts: Vec<NodeId>,
    pub scope: Scope,
}

pub(crate) const MAX_CLAIMS: u8 = 63;

/// The first of the `conditions`, which ask nothing.
pub(crate) const UNCONDITIONAL: u32 = 0;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub role: Role,
    pub node: NodeId,
    pub conditions: u32,
    /// The words of a notice, which may be longer than a pattern can. `node` is then its opening.
    pub notice: Vec<u32>,
}

/// Entries that can stop a stream are kept apart from those that only report, so that the latter never hold one up.
pub(crate) const BLOCKING: usize = 0;
pub(crate) const REPORTING: usize = 1;
pub(crate) const TOPICS: usize = 2;

pub(crate) fn lane(role: Role, rules: &[Rule]) -> usize {
    match role {
        Role::Forbid(rule) if rules[rule as usize].blocks => BLOCKING,
        Role::Topic(_) => TOPICS,
        _ => REPORTING,
    }
}
