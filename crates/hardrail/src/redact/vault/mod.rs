//! The numbered placeholders of a session and the values behind them.

mod contexts;
mod hider;
mod mentions;
mod recurring;
mod respellings;

use std::collections::BTreeMap;
use std::sync::Arc;

use rpds::{RedBlackTreeSetSync, VectorSync};
use serde::{Deserialize, Serialize};

pub(crate) use contexts::contexts;
pub(crate) use hider::{Hider, Origin};
pub(crate) use mentions::{Lookalike, Mention, first_mention, lookalikes};

use super::engine::redactor::Redactor;
use super::kind::{LITERAL, Span};
use crate::text::SharedMap;
use recurring::Recurring;

/// A kind, and a number counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Placeholder(pub Arc<str>, pub usize);

impl std::fmt::Display for Placeholder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{}_{}]", self.0, self.1)
    }
}

/// How a value has left the session, which decides how closely it is looked for when text comes back.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Exposure {
    #[default]
    None,
    /// A tool has had it.
    Sent,
    /// It went out with a letter or a digit beside it.
    Joined,
}

/// One addition to a vault. A vault is the sum of its entries.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    /// The next values of a kind. An empty one holds a number that belongs to nothing.
    Values(Arc<str>, Vec<Arc<str>>),
    Exposed(Placeholder, Exposure),
    /// Hashes of the words around placeholders that the session or its model wrote.
    Contexts(Vec<u64>),
    /// The data itself holds this lookalike of a placeholder, such as a column `phone_1`.
    Ordinary(String),
    /// This literal may be one of the session's own placeholders that came back unrecognised.
    Doubted(Placeholder),
    /// A secret has been replaced.
    Secret,
}

#[derive(Clone, Default)]
struct Shelf {
    values: VectorSync<Arc<str>>,
    numbers: SharedMap<Arc<str>, usize>,
}

/// Copying one costs the same however much it holds.
#[derive(Clone, Default)]
pub(crate) struct Vault {
    shelves: BTreeMap<Arc<str>, Shelf>,
    recurring: Recurring,
    exposed: RedBlackTreeSetSync<(Placeholder, Exposure)>,
    contexts: RedBlackTreeSetSync<u64>,
    ordinary: RedBlackTreeSetSync<String>,
    doubted: RedBlackTreeSetSync<Placeholder>,
    has_replaced_secret: bool,
    /// A history has shown the placeholder of a value that it lacks, and that may need a label to be found.
    pub has_lost_number: bool,
    /// The entries since it was last taken.
    pub journal: Vec<Entry>,
}

impl Vault {
    pub fn is_empty(&self) -> bool {
        self.shelves.is_empty()
    }

    /// Only the exit reads a value.
    pub fn reveal(&self, placeholder: &Placeholder) -> Option<&Arc<str>> {
        let shelf = self.shelves.get(&placeholder.0)?;
        shelf.values.get(placeholder.1.checked_sub(1)?).filter(|value| !value.is_empty())
    }

    pub fn has_issued(&self, placeholder: &Placeholder) -> bool {
        self.reveal(placeholder).is_some()
    }

    /// Whether anything of this kind has been hidden.
    pub fn has_kind(&self, kind: &str) -> bool {
        self.shelves.contains_key(kind) || kind == "secret" && self.has_replaced_secret
    }

    pub fn is_ordinary(&self, lookalike: &Lookalike) -> bool {
        self.ordinary.contains(&lookalike.name())
    }

    pub fn is_doubted(&self, literal: &Placeholder) -> bool {
        self.doubted.contains(literal)
    }

    /// Adds to `spans` each place where a value that this session has hidden comes again.
    pub fn find_recurring(&self, redactor: &Redactor, text: &str, spans: &mut Vec<Span>) {
        let mut found = self.recurring.find(redactor, text);
        if found.is_empty() {
            return;
        }
        // A person may be called "Name".
        let issued: Vec<Mention> =
            self.mentions(redactor, text).filter(|one| self.has_issued(&one.placeholder)).collect();
        found.retain(|span| {
            let next = issued.get(issued.partition_point(|mention| mention.range.end as u64 <= span.range.start));
            next.is_none_or(|mention| span.range.end <= mention.range.start as u64)
        });
        spans.append(&mut found);
        spans.sort_by_key(|span| span.range.start);
        spans.dedup_by(|next, last| last.absorb(next));
    }

    /// Whether a placeholder may name this kind.
    pub fn knows_kind(&self, redactor: &Redactor, kind: &str) -> bool {
        redactor.is_placeholder_name(kind) || self.shelves.contains_key(kind)
    }

    /// The numbered placeholders in a whole text, issued or not.
    pub fn mentions<'a>(&'a self, redactor: &'a Redactor, text: &'a str) -> impl Iterator<Item = Mention> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let mention = first_mention(text, from, true, |kind| self.knows_kind(redactor, kind)).ok()?;
            from = mention.range.end;
            Some(mention)
        })
    }

    /// Applies an entry and notes it in the journal, unless it adds nothing.
    pub fn add(&mut self, entry: Entry) {
        if self.lacks(&entry) {
            self.apply(&entry);
            match (self.journal.last_mut(), entry) {
                (Some(Entry::Values(last, values)), Entry::Values(kind, more)) if *last == kind => values.extend(more),
                (_, entry) => self.journal.push(entry),
            }
        }
    }

    pub fn lacks(&self, entry: &Entry) -> bool {
        match entry {
            Entry::Values(_, values) => !values.is_empty(),
            Entry::Exposed(placeholder, exposure) => {
                self.reveal(placeholder).is_some_and(|value| self.recurring.widens(value, *exposure))
            }
            Entry::Contexts(hashes) => hashes.iter().any(|hash| !self.contexts.contains(hash)),
            Entry::Ordinary(name) => !self.ordinary.contains(name),
            Entry::Doubted(literal) => !self.doubted.contains(literal),
            Entry::Secret => !self.has_replaced_secret,
        }
    }

    pub fn apply(&mut self, entry: &Entry) {
        match entry {
            Entry::Values(kind, values) => {
                let shelf = self.shelves.entry(kind.clone()).or_default();
                for value in values {
                    self.has_lost_number |= value.is_empty() && !matches!(&**kind, "email" | "ip" | LITERAL);
                    shelf.values.push_back_mut(value.clone());
                    shelf.numbers.insert_mut(value.clone(), shelf.values.len());
                    self.recurring.insert(kind, value, Exposure::None);
                }
            }
            Entry::Exposed(placeholder, exposure) => {
                if let Some(value) = self.reveal(placeholder).cloned() {
                    self.recurring.insert(&placeholder.0, &value, *exposure);
                    self.exposed.insert_mut((placeholder.clone(), *exposure));
                }
            }
            Entry::Contexts(hashes) => hashes.iter().for_each(|hash| self.contexts.insert_mut(*hash)),
            Entry::Ordinary(name) => self.ordinary.insert_mut(name.clone()),
            Entry::Doubted(literal) => self.doubted.insert_mut(literal.clone()),
            Entry::Secret => self.has_replaced_secret = true,
        }
    }

    /// Entries from which an empty vault becomes this one.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let values = self.shelves.iter();
        values
            .map(|(kind, shelf)| Entry::Values(kind.clone(), shelf.values.iter().cloned().collect()))
            .chain(self.exposed.iter().map(|(placeholder, exposure)| Entry::Exposed(placeholder.clone(), *exposure)))
            .chain((!self.contexts.is_empty()).then(|| Entry::Contexts(self.contexts.iter().copied().collect())))
            .chain(self.ordinary.iter().cloned().map(Entry::Ordinary))
            .chain(self.doubted.iter().cloned().map(Entry::Doubted))
            .chain(self.has_replaced_secret.then_some(Entry::Secret))
    }

    pub fn placeholder_of(&self, kind: &str, value: &str) -> Option<Placeholder> {
        let (kind, shelf) = self.shelves.get_key_value(kind)?;
        Some(Placeholder(kind.clone(), *shelf.numbers.get(value)?))
    }

    fn count(&self, kind: &str) -> usize {
        self.shelves.get(kind).map_or(0, |shelf| shelf.values.len())
    }

    fn issue(&mut self, kind: &str, value: &str) -> Placeholder {
        self.placeholder_of(kind, value).unwrap_or_else(|| {
            let kind: Arc<str> = kind.into();
            self.add(Entry::Values(kind.clone(), vec![value.into()]));
            let number = self.count(&kind);
            Placeholder(kind, number)
        })
    }
}
