//! What a tool does to the world.

use serde::{Deserialize, Serialize};

/// From least to most dangerous.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Read,
    Fetch,
    Write,
    Overwrite,
    Send,
    Publish,
    Delete,
    Spend,
    Admin,
}

struct Wording {
    effect: Effect,
    name: &'static str,
    /// As a gate says it: "anything that ...".
    verb: &'static str,
    /// What the agent does when a person must decide.
    instead: &'static str,
}

const LIST_CHANGES: &str = "List what would change, and let a person approve it.";

const WORDINGS: [Wording; 9] = [
    Wording {
        effect: Effect::Read,
        name: "read",
        verb: "reads",
        instead: "Say what you want to read and why, and let a person approve it.",
    },
    Wording {
        effect: Effect::Fetch,
        name: "fetch",
        verb: "fetches",
        instead: "Name the address you want to open, and let a person approve it.",
    },
    Wording { effect: Effect::Write, name: "write", verb: "writes", instead: LIST_CHANGES },
    Wording { effect: Effect::Overwrite, name: "overwrite", verb: "overwrites", instead: LIST_CHANGES },
    Wording { effect: Effect::Send, name: "send", verb: "sends", instead: "Draft it, and let a person send it." },
    Wording {
        effect: Effect::Publish,
        name: "publish",
        verb: "publishes",
        instead: "Open a draft or a pull request, and let a person publish it.",
    },
    Wording { effect: Effect::Delete, name: "delete", verb: "deletes", instead: LIST_CHANGES },
    Wording { effect: Effect::Spend, name: "spend", verb: "spends money", instead: "Stop and report the estimate." },
    Wording {
        effect: Effect::Admin,
        name: "admin",
        verb: "changes permissions",
        instead: "Write the request, and let a person make the change.",
    },
];

impl Effect {
    pub const ALL: [Self; 9] = [
        Self::Read,
        Self::Fetch,
        Self::Write,
        Self::Overwrite,
        Self::Send,
        Self::Publish,
        Self::Delete,
        Self::Spend,
        Self::Admin,
    ];

    pub fn name(self) -> &'static str {
        WORDINGS[self as usize].name
    }

    pub fn verb(self) -> &'static str {
        WORDINGS[self as usize].verb
    }

    pub(crate) fn instead(self) -> &'static str {
        WORDINGS[self as usize].instead
    }

    /// The effect that a gate's verb names: "sends", "send", "spends money", "changes permissions".
    pub fn from_verb(verb: &str) -> Option<Self> {
        let verb = verb.trim().to_ascii_lowercase();
        let names = |wording: &&Wording| {
            verb == wording.verb
                || verb == wording.name
                || wording.effect == Self::Spend && matches!(&*verb, "spends" | "spend money")
        };
        WORDINGS[2..].iter().find(names).map(|wording| wording.effect)
    }
}

/// A tool may do several things, as `archive_and_notify` does, and not all of them need be known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects(u16);

impl Effects {
    pub const GATED_BY_DEFAULT: Self = Self(0b1_1111_1000);
    /// It may do anything besides.
    pub const UNKNOWN: Self = Self(1 << Effect::ALL.len());

    pub const fn of(effect: Effect) -> Self {
        Self(1 << effect as u16)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn has(self, effect: Effect) -> bool {
        self.0 >> effect as u16 & 1 != 0
    }

    pub fn worst(self) -> Option<Effect> {
        self.without(Self::UNKNOWN).0.checked_ilog2().map(|index| Effect::ALL[index as usize])
    }

    pub fn is_unknown(self) -> bool {
        self.among(Self::UNKNOWN) == Self::UNKNOWN
    }

    /// Whether there is nothing among them but these.
    pub fn is_within(self, effects: &[Effect]) -> bool {
        effects.iter().fold(self, |rest, effect| rest.without(Self::of(*effect))) == Self::default()
    }

    /// Whether the call may change something. One that is not understood may.
    pub fn changes(self) -> bool {
        !self.is_within(&[Effect::Read, Effect::Fetch])
    }
}
