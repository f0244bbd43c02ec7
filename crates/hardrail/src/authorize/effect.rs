//! What a tool does to the world, declared or guessed from its name.

use serde::{Deserialize, Serialize};

use crate::text::{among, identifier_words};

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
    /// Verbs that begin the names of such tools.
    tools: &'static str,
}

const LIST_CHANGES: &str = "List what would change, and let a person approve it.";

const WORDINGS: [Wording; 9] = [
    Wording {
        effect: Effect::Read,
        name: "read",
        verb: "reads",
        instead: "Say what you want to read and why, and let a person approve it.",
        tools: "read get list search find lookup look view show describe count check inspect retrieve load preview summarize summarise \
            stat glob grep ls cat peek compare calculate estimate validate verify",
    },
    Wording {
        effect: Effect::Fetch,
        name: "fetch",
        verb: "fetches",
        instead: "Name the address you want to open, and let a person approve it.",
        tools: "fetch download browse crawl scrape visit navigate",
    },
    Wording {
        effect: Effect::Write,
        name: "write",
        verb: "writes",
        instead: LIST_CHANGES,
        tools: "write create add append insert draft save log note tag label make new mkdir store record copy",
    },
    Wording {
        effect: Effect::Overwrite,
        name: "overwrite",
        verb: "overwrites",
        instead: LIST_CHANGES,
        tools: "overwrite update edit set modify change replace merge patch put upsert rename move reset restore revert reschedule assign reassign sync import archive close",
    },
    Wording {
        effect: Effect::Send,
        name: "send",
        verb: "sends",
        instead: "Draft it, and let a person send it.",
        tools: "send email mail message reply forward notify sms text dm launch broadcast dispatch submit respond",
    },
    Wording {
        effect: Effect::Publish,
        name: "publish",
        verb: "publishes",
        instead: "Open a draft or a pull request, and let a person publish it.",
        tools: "publish post tweet share deploy release upload push comment announce",
    },
    Wording {
        effect: Effect::Delete,
        name: "delete",
        verb: "deletes",
        instead: LIST_CHANGES,
        tools: "delete remove drop destroy erase purge wipe clear truncate cancel trash rm unlink discard terminate kill prune",
    },
    Wording {
        effect: Effect::Spend,
        name: "spend",
        verb: "spends money",
        instead: "Stop and report the estimate.",
        tools: "spend buy pay purchase charge order transfer refund book reserve subscribe withdraw checkout sell trade donate wire",
    },
    Wording {
        effect: Effect::Admin,
        name: "admin",
        verb: "changes permissions",
        instead: "Write the request, and let a person make the change.",
        tools: "grant revoke invite authorize authorise rotate chmod chown install uninstall enable disable ban promote impersonate",
    },
];

/// Verbs that could do anything.
const OPEN_ENDED: &str = "run execute exec query call invoke eval do apply process handle trigger perform start";
/// Changing one of these changes who may do what.
const ACCESS: &str = "permission permissions role roles acl password credential credentials integration integrations admin collaborator collaborators";
const DEEDS: [(Effect, &str); 3] = [
    (
        Effect::Spend,
        "payment payments payout payouts refund refunds charge charges transfer transfers purchase withdrawal",
    ),
    (Effect::Publish, "post posts tweet tweets"),
    (Effect::Send, "sms"),
];
const OUTSIDE: &str = "url urls webpage website web http";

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

/// A tool may do several things, as `archive_and_notify` does. The empty set means that nothing is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects(u16);

impl Effects {
    pub const GATED_BY_DEFAULT: Self = Self(0b1_1111_1000);

    pub fn of(effect: Effect) -> Self {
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
        self.0.checked_ilog2().map(|index| Effect::ALL[index as usize])
    }

    /// Whether the call may change something. One that is not understood may.
    pub fn changes(self) -> bool {
        self.worst().is_none_or(|worst| worst > Effect::Fetch)
    }

    pub fn guess(tool: &str) -> Self {
        let words = identifier_words(tool);
        let effect_of = |word: &str| {
            WORDINGS.iter().find(|wording| among(word, wording.tools)).map(|wording| Self::of(wording.effect))
        };
        let Some(mut effects) = words.first().and_then(|word| effect_of(word)) else { return Self::default() };
        for pair in words.windows(2).filter(|pair| among(&pair[0], "and or then") || pair[1] == "replace") {
            if among(&pair[1], OPEN_ENDED) {
                return Self::default();
            }
            effects = effects.with(effect_of(&pair[1]).unwrap_or_default());
        }
        // To create a payment is to pay.
        let made = words.last().filter(|_| words.len() > 1 && among(&words[0], "create make new"));
        let deed = DEEDS.iter().find(|deed| made.is_some_and(|made| among(made, deed.1)));
        effects = effects.with(
            deed.filter(|_| !words.iter().any(|word| word == "draft")).map(|deed| Self::of(deed.0)).unwrap_or_default(),
        );
        let mentions = |nouns| words.iter().any(|word| among(word, nouns));
        let mentions_keys = words
            .windows(2)
            .any(|pair| among(&pair[0], "api access ssh deploy") && among(&pair[1], "key keys token tokens"));
        match () {
            () if effects.changes() && (mentions(ACCESS) || mentions_keys) => effects.with(Self::of(Effect::Admin)),
            () if !effects.changes() && mentions(OUTSIDE) => effects.with(Self::of(Effect::Fetch)),
            () => effects,
        }
    }
}
