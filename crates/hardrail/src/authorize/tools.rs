//! The tools that a policy knows, with everything that it says about each gathered in one place.

use std::sync::Arc;

use super::args::ArgPath;
use super::effect::{Effect, Effects};
use super::fields::Fields;
use super::paths;
use super::predicate::When;
use super::spec::{Condition, Description, Exception, ToolGroup};
use crate::Result;
use crate::config::{Table, Text};
use crate::text::Map;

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
    pub records: Option<ArgPath>,
    pub amount: Option<ArgPath>,
    pub to: Vec<ArgPath>,
    pub text: Vec<ArgPath>,
    pub paths: Vec<ArgPath>,
    pub restore: Vec<ArgPath>,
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
    fn new(group_name: &str, group: &Arc<ToolGroup>, name: &Text) -> Self {
        Self {
            name: format!("{group_name}.{name}"),
            group: group.clone(),
            effects: Effects::guess(name),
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
        Ok(())
    }

    /// Whether any call of this tool could pass the lists.
    pub fn is_admitted(&self) -> bool {
        let by_path = || {
            matches!(self.effects.worst(), Some(Effect::Read | Effect::Write | Effect::Overwrite | Effect::Delete))
                && !self.effects.has(Effect::Send)
                && !self.effects.has(Effect::Publish)
                && !self.effects.has(Effect::Fetch)
        };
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

    /// Every argument that the policy names.
    pub fn arguments(&self) -> impl Iterator<Item = &ArgPath> {
        let described = self
            .records
            .iter()
            .chain(&self.amount)
            .chain(&self.to)
            .chain(&self.text)
            .chain(&self.paths)
            .chain(&self.restore);
        described.chain(
            self.conditions
                .iter()
                .map(|condition| &condition.0)
                .chain(self.exceptions.iter().map(|exception| &exception.1))
                .flat_map(When::arguments),
        )
    }
}

/// A tool of the catalogue, or one made up on the spot for a group that admits by path.
pub(crate) enum Resolved<'a> {
    Known(&'a Tool),
    ByPath(Box<Tool>),
}

impl std::ops::Deref for Resolved<'_> {
    type Target = Tool;

    fn deref(&self) -> &Tool {
        match self {
            Self::Known(tool) => tool,
            Self::ByPath(tool) => tool,
        }
    }
}

#[derive(Default)]
pub(crate) struct Catalogue {
    pub tools: Vec<Tool>,
    /// By `group.tool` and `mcp__group__tool`, and by bare name. `None` where a name could mean two tools.
    names: Map<String, Option<usize>>,
    path_groups: Vec<(String, Arc<ToolGroup>)>,
}

impl Catalogue {
    pub fn new(groups: &Table<ToolGroup>) -> Result<Self> {
        let mut catalogue = Self::default();
        for (group_name, group) in groups {
            if group_name.contains(['.', ' ']) || group_name.is_empty() {
                return Err(group_name.error("a group's name may hold no dot and no space"));
            }
            group.allow_read.iter().chain(&group.allow_write).try_for_each(|roots| paths::validate(roots))?;
            let shared = Arc::new(group.clone());
            for (names, listing) in
                [(&group.allow, Listing::Allow), (&group.ask, Listing::Ask), (&group.deny, Listing::Deny)]
            {
                for name in names {
                    if name.is_empty() || name.contains(['*', ' ', ',']) || name.starts_with(&format!("{group_name}."))
                    {
                        return Err(name
                            .error(format!("`{name}` is not the name of one tool"))
                            .with_help("list each tool by its own name, without its group or wildcards"));
                    }
                    let index = catalogue.add(group_name, &shared, name);
                    catalogue.tools[index].listing = listing;
                    catalogue.name(name.value.clone(), index);
                }
            }
            catalogue.path_groups.extend(group.has_paths().then(|| (group_name.value.clone(), shared)));
        }
        Ok(catalogue)
    }

    fn name(&mut self, name: String, index: usize) {
        self.names
            .entry(name)
            .and_modify(|known| *known = known.filter(|known| *known == index))
            .or_insert(Some(index));
    }

    fn add(&mut self, group_name: &str, group: &Arc<ToolGroup>, name: &Text) -> usize {
        let full = format!("{group_name}.{name}");
        if let Some(&Some(index)) =
            self.names.get(&full).filter(|index| index.is_some_and(|index| self.tools[index].name == full))
        {
            return index;
        }
        self.tools.push(Tool::new(group_name, group, name));
        let index = self.tools.len() - 1;
        self.name(full, index);
        self.name(format!("mcp__{group_name}__{name}"), index);
        index
    }

    fn in_path_group<'a>(&self, name: &'a str) -> Option<(&String, &Arc<ToolGroup>, &'a str)> {
        self.path_groups.iter().find_map(|(group_name, group)| {
            let dotted = name.strip_prefix(group_name.as_str()).and_then(|rest| rest.strip_prefix('.'));
            let tool =
                dotted.or_else(|| name.strip_prefix("mcp__")?.strip_prefix(group_name.as_str())?.strip_prefix("__"))?;
            (tool.len() <= 128 && tool.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)))
                .then_some((group_name, group, tool))
        })
    }

    /// The tool that another section of the policy names. A misspelt one would silently lose what is said of it.
    pub(super) fn named(&mut self, name: &Text) -> Result<&mut Tool> {
        let index = match (self.names.get(name.as_str()), self.in_path_group(name)) {
            (Some(Some(index)), _) => *index,
            (Some(None), _) => {
                return Err(name
                    .error(format!("more than one group lists `{name}`"))
                    .with_help("write it as group.tool"));
            }
            (None, Some((group_name, group, tool))) => {
                self.add(&group_name.clone(), &group.clone(), &Text { value: tool.to_owned(), place: name.place })
            }
            (None, None) => {
                return Err(name
                    .error(format!("`{name}` is not listed under `tools`"))
                    .suggest(name, self.tools.iter().map(|tool| tool.name.as_str())));
            }
        };
        Ok(&mut self.tools[index])
    }

    pub fn lists(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    pub fn resolve(&self, name: &str) -> Option<Resolved<'_>> {
        if let Some(index) = self.names.get(name) {
            return index.map(|index| Resolved::Known(&self.tools[index]));
        }
        let (group_name, group, tool) = self.in_path_group(name)?;
        let fresh = Tool::new(group_name, group, &tool.into());
        // `Delete-File` must not slip past what the policy says of `delete_file`.
        let letters = |name: &str| {
            name.bytes().filter(|byte| !b"_-".contains(byte)).map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>()
        };
        let is_variant = self
            .tools
            .iter()
            .any(|known| Arc::ptr_eq(&known.group, group) && letters(&known.name) == letters(&fresh.name));
        (!is_variant).then(|| Resolved::ByPath(Box::new(fresh)))
    }
}
