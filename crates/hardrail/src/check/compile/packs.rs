//! The built-in rule packs. The build compiles them, so that loading a policy need not.

use serde::{Deserialize, Serialize};

use super::rules::{Exports, Tables};
use crate::check::language::spec::Pack;
use crate::check::matcher::program::Rule;
use crate::config::{self, Text};
use crate::{Error, Result};

macro_rules! sources {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../../packs/", $name, ".yaml")))),*] };
}

/// A pack comes after those that it uses. The first holds lists for all the others.
const SOURCES: &[(&str, &str)] = sources![
    "common",
    "finance",
    "health",
    "finance-us",
    "finance-uk",
    "finance-eu",
    "supplements",
    "clinical",
    "identity",
    "ai-notice",
    "collections",
    "lending",
    "housing",
    "legal"
];

/// Every pack as it is written apart from its word lists, for the commands that show rules or run their examples.
pub(crate) fn written() -> Result<Vec<(&'static str, Pack)>> {
    SOURCES.iter().map(|&(name, source)| Ok((name, config::from_text(source).map_err(in_pack(name))?))).collect()
}

/// The place of a fault in a pack is not a place in the user's policy.
pub(crate) fn in_pack(name: &str) -> impl Fn(Error) -> Error {
    move |error| Error::policy(format!("line {} of {name}.yaml: {error}", error.place.unwrap_or_default().line))
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CompiledPack {
    pub name: String,
    /// A hash of what it says, for the policy's fingerprint.
    pub digest: String,
    /// The packs whose lists and topics it uses.
    pub uses: Vec<String>,
    pub exports: Exports,
    pub rules: Vec<Rule>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Library {
    pub tables: Tables,
    pub packs: Vec<CompiledPack>,
}

impl Library {
    pub fn open(compiled: &[u8]) -> Result<Self> {
        let mut library: Self =
            postcard::from_bytes(compiled).map_err(|_| Error::policy("the built-in packs are damaged"))?;
        library.tables.vocabulary.restore();
        library.tables.patterns.restore();
        Ok(library)
    }

    /// The packs that a policy may name.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.packs.iter().skip(1).map(|pack| pack.name.as_str())
    }

    /// Keeps the chosen packs, the common lists, and the packs that they use without their rules.
    pub fn choose(&mut self, chosen: &[Text]) -> Result<()> {
        if let Some(unknown) = chosen.iter().find(|name| self.names().all(|known| known != name.as_str())) {
            return Err(unknown.error(format!("there is no pack named `{unknown}`")).suggest(unknown, self.names()));
        }
        for index in (1..self.packs.len()).rev() {
            let name = &self.packs[index].name;
            if chosen.iter().any(|chosen| chosen.as_str() == name) {
                continue;
            }
            if self.packs[index + 1..].iter().any(|later| later.uses.contains(name)) {
                self.packs[index].rules.clear();
            } else {
                self.packs.remove(index);
            }
        }
        Ok(())
    }

    /// The lists and topics of the packs that pass the test.
    pub fn exports(&self, is_wanted: impl Fn(&String) -> bool) -> Exports {
        let mut all = Exports::default();
        for pack in self.packs.iter().rev().filter(|pack| is_wanted(&pack.name)) {
            all.lists.0.extend_from_slice(&pack.exports.lists.0);
            all.topics.0.extend_from_slice(&pack.exports.topics.0);
        }
        all
    }
}
