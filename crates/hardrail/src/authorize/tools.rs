//! A tool, with everything that the policy says about it gathered in one place.

use std::sync::Arc;

use serde_json::Value;

use super::args::{ArgPath, each_leaf};
use super::effect::{Effect, Effects};
use super::fields::Fields;
use super::found::name_words;
use super::guess::{self, Handling};
use super::predicate::When;
use super::spec::{Condition, Description, Exception, ToolGroup};
use crate::Result;
use crate::config::Text;
use crate::text::among;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Listing {
    /// Admitted, if at all, by its effect and its paths.
    #[default]
    ByPath,
    Allow,
    Ask,
    Deny,
}

#[derive(Default)]
pub(crate) struct Tool {
    /// `group.tool`.
    pub name: String,
    pub group: Arc<ToolGroup>,
    pub listing: Listing,
    pub effects: Effects,
    pub is_guessed: bool,
    pub handling: Handling,
    pub records: Option<ArgPath>,
    pub amount: Option<ArgPath>,
    pub currency: Option<ArgPath>,
    pub to: Vec<ArgPath>,
    pub text: Vec<ArgPath>,
    pub paths: Vec<ArgPath>,
    pub restore: Vec<ArgPath>,
    pub plain: Vec<ArgPath>,
    pub conditions: Vec<(When, Condition)>,
    /// With the routine of each.
    pub exceptions: Vec<(String, When, Exception)>,
    pub is_reader: bool,
    pub vouches: bool,
    pub fields: Option<Fields>,
    /// Where the policy first names it.
    pub written: Text,
}

impl ToolGroup {
    pub fn has_paths(&self) -> bool {
        self.allow_read.is_some() || self.allow_write.is_some()
    }
}

impl Tool {
    pub(super) fn new(group_name: &str, group: &Arc<ToolGroup>, name: &Text) -> Self {
        Self {
            name: format!("{group_name}.{name}"),
            group: group.clone(),
            effects: guess::effects(name, group.has_paths()),
            handling: Handling::of(name),
            is_guessed: true,
            written: name.clone(),
            ..Self::default()
        }
    }

    pub(super) fn describe(&mut self, description: &Description) -> Result<()> {
        let path = |path: &Text| ArgPath::parse(path, path);
        let all = |paths: &[Text]| paths.iter().map(path).collect::<Result<Vec<_>>>();
        if let Some(effect) = description.effect {
            (self.effects, self.is_guessed) = (Effects::of(effect), false);
        }
        self.records = description.records.as_ref().map(path).transpose()?;
        self.amount = description.amount.as_ref().map(path).transpose()?;
        (self.to, self.text, self.paths, self.restore) =
            (all(&description.to)?, all(&description.text)?, all(&description.paths)?, all(&description.restore)?);
        self.currency = description.currency.as_ref().map(path).transpose()?;
        self.plain = all(&description.plain)?;
        if self.amount.is_some() {
            // Whatever a tool makes with money, the policy has now said what is at stake.
            let explained = if self.effects.has(Effect::Write) { Effects::UNKNOWN } else { Effects::default() };
            self.effects = self.effects.without(explained).with(Effects::of(Effect::Spend));
        }
        match self.plain.iter().find(|plain| self.described().any(|other| other.steps == plain.steps)) {
            Some(plain) => {
                Err(plain.written.error(format!("`{}` cannot be both plain and something else", plain.written)))
            }
            None => Ok(()),
        }
    }

    pub fn is_plain(&self, keys: &[&str]) -> bool {
        self.plain.iter().any(|path| path.covers(keys))
    }

    pub fn is_text(&self, keys: &[&str]) -> bool {
        self.text.iter().any(|path| path.covers(keys))
    }

    /// Whether the policy declares a text, and the call has none there, or none for one of its records.
    pub fn lacks_text(&self, args: &Value) -> bool {
        let given = || self.text.iter().filter(|path| !path.is_absent(args)).map(|path| path.select(args));
        let mut has_string = false;
        given()
            .flat_map(|text| text.values)
            .for_each(|value| each_leaf(value, &mut |leaf| has_string |= leaf.is_string()));
        !self.text.is_empty() && (!has_string || given().any(|text| text.has_holes))
    }

    /// Whether the policy says what this argument means.
    pub fn declares(&self, keys: &[&str]) -> bool {
        self.described().any(|path| path.covers(keys))
    }

    /// Whether this is what a file tool writes or looks for. Code is full of paths and lists, which no tool opens.
    pub fn holds_file_content(&self, keys: &[&str]) -> bool {
        let is_content = |key: &&str| match name_words(key).as_slice() {
            [first, last] if among(first, "old new") && last == "source" => true,
            [.., last] => {
                among(last, "content contents text string str")
                    && (self.effects.has(Effect::Write)
                        || self.effects.has(Effect::Overwrite)
                        || self.handling.searches)
                    || self.handling.searches && last == "query"
                    || self.handling.searches_text && among(last, "pattern regex")
            }
            [] => false,
        };
        let is_about_files = self.group.has_paths() || self.handling.saves_files && !self.effects.has(Effect::Send);
        is_about_files && !self.handling.takes_two_paths && keys.iter().any(is_content)
    }

    /// Those of a call that meets a file which is already there.
    pub fn widest_effects(&self) -> Effects {
        if self.may_replace_files() { self.effects.with(Effects::of(Effect::Overwrite)) } else { self.effects }
    }

    /// What its name suggests, whatever the policy declares.
    pub fn suggested_effects(&self) -> Effects {
        guess::effects(&self.written, self.group.has_paths())
    }

    /// Whether a call overwrites if its file is already there.
    pub fn may_replace_files(&self) -> bool {
        let is_about_files = self.group.has_paths() || !self.paths.is_empty() || self.handling.writes_files;
        is_about_files
            && self.effects.has(Effect::Write)
            && !self.effects.has(Effect::Overwrite)
            && !self.handling.only_adds
    }

    /// Whether any call of this tool could pass the lists.
    pub fn is_admitted(&self) -> bool {
        let by_path = || self.effects.is_within(&[Effect::Read, Effect::Write, Effect::Overwrite, Effect::Delete]);
        match self.listing {
            Listing::Deny => false,
            Listing::ByPath if !by_path() => false,
            _ => !self.group.has_paths() || !self.roots().is_empty(),
        }
    }

    pub fn roots(&self) -> &[Text] {
        if self.effects.changes() { &self.group.allow_write } else { &self.group.allow_read }
            .as_deref()
            .unwrap_or_default()
    }

    fn described(&self) -> impl Iterator<Item = &ArgPath> {
        let single = [&self.records, &self.amount, &self.currency].into_iter().flatten();
        single.chain([&self.to, &self.text, &self.paths].into_iter().flatten())
    }

    /// Every argument that the policy names.
    pub fn arguments(&self) -> impl Iterator<Item = &ArgPath> {
        self.described().chain(&self.restore).chain(&self.plain).chain(
            self.conditions
                .iter()
                .map(|condition| &condition.0)
                .chain(self.exceptions.iter().map(|exception| &exception.1))
                .flat_map(When::arguments),
        )
    }
}
