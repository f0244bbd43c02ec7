//! The built-in rule packs.

use super::spec::Pack;
use crate::config::{self, Text};
use crate::{Error, Result};

macro_rules! packs {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!(env!("OUT_DIR"), "/", $name, ".yaml")))),*] };
}

/// A pack comes after those that it uses. The first holds lists for all the others.
const PACKS: &[(&str, &str)] = packs![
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

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    PACKS[1..].iter().map(|pack| pack.0)
}

/// The chosen packs, and those that they use without their rules.
pub(crate) fn load(chosen: &[Text]) -> Result<Vec<(&'static str, Pack)>> {
    if let Some(unknown) = chosen.iter().find(|name| names().all(|known| known != name.as_str())) {
        return Err(unknown.error(format!("there is no pack named `{unknown}`")).suggest(unknown, names()));
    }
    let mut packs: Vec<(&str, Pack)> = Vec::new();
    for &(name, source) in PACKS.iter().rev() {
        let is_chosen = chosen.iter().any(|chosen| chosen.as_str() == name);
        if is_chosen || packs.iter().any(|(_, pack)| name == PACKS[0].0 || pack.uses.iter().any(|used| used == name)) {
            let mut pack: Pack = config::from_text(source).map_err(in_pack)?;
            pack.rules.retain(|_| is_chosen);
            packs.push((name, pack));
        }
    }
    packs.reverse();
    Ok(packs)
}

/// The place of a fault in a pack is not a place in the user's policy.
pub(super) fn in_pack(error: Error) -> Error {
    Error::policy(format!("line {} of a built-in pack: {error}", error.place.unwrap_or_default().line))
}
