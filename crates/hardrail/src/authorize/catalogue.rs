//! The tools that a policy knows, by every name that they go by.

use std::sync::Arc;

use super::spec::ToolGroup;
use super::tools::{Listing, Tool};
use super::{guess, paths};
use crate::Result;
use crate::config::{Table, Text};
use crate::text::{Map, among};

/// A tool of the catalogue, or one made up on the spot for a group that admits by path.
pub(crate) enum Resolved<'a> {
    Known(&'a Tool),
    ByPath(Box<Tool>),
}

impl Resolved<'_> {
    pub fn is_listed(&self) -> bool {
        matches!(self, Self::Known(_))
    }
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

fn letters(name: &str) -> Vec<u8> {
    name.bytes().filter(|byte| !b"_-".contains(byte)).map(|byte| byte.to_ascii_lowercase()).collect()
}

fn validate_name(group_name: &str, group: &ToolGroup, name: &Text, listing: Listing) -> Result<()> {
    let has_ending =
        name.rsplit_once('.').is_some_and(|(_, ending)| among(ending, "env pem key txt csv json yaml yml db"));
    // A group of files admits no tool whose name has a dot or lacks a verb, so to deny one would do nothing.
    let denies_nothing = || group.has_paths() && (name.contains(['.', '/']) || !guess::has_verb(name));
    let is_listed_too = || group.allow.contains(name) || group.ask.contains(name);
    if name.is_empty() || name.contains(['*', '?', '!', ' ', ',']) || name.starts_with(&format!("{group_name}.")) {
        Err(name
            .error(format!("`{name}` is not the name of one tool"))
            .with_help("list each tool by its own name, without its group or wildcards"))
    } else if name.starts_with(['.', '/', '~'])
        || name.ends_with('/')
        || name.contains('\\')
        || listing != Listing::Allow && has_ending
        || listing == Listing::Deny && denies_nothing() && !is_listed_too()
    {
        Err(name.error(format!("`{name}` seems to be a file or a folder, and this is a list of tools")).with_help(
            "under allow_read and allow_write name only what may be used; a tool that is not listed needs no entry",
        ))
    } else {
        Ok(())
    }
}

/// `deny: [Send-Mail]` would leave `allow: [send_mail]` standing.
fn validate_spellings(group_name: &str, group: &ToolGroup) -> Result<()> {
    let prefix = format!("mcp__{group_name}__");
    let key = |name: &Text| letters(name.strip_prefix(&prefix).unwrap_or(name));
    let mut looser: Map<Vec<u8>, &Text> = Map::default();
    for (names, is_stricter) in [(&group.allow, false), (&group.ask, true), (&group.deny, true)] {
        for name in names.iter().filter(|_| is_stricter) {
            if let Some(other) = looser.get(&key(name)).filter(|other| !names.contains(other)) {
                return Err(name
                    .error(format!("`{name}` is listed as `{other}` too"))
                    .with_help("spell both the same way"));
            }
        }
        looser.extend(names.iter().map(|name| (key(name), name)));
    }
    Ok(())
}

impl Catalogue {
    pub fn new(groups: &Table<ToolGroup>) -> Result<Self> {
        let mut catalogue = Self::default();
        for (group_name, group) in groups {
            if group_name.contains(['.', ' ']) || group_name.is_empty() {
                return Err(group_name.error("a group's name may hold no dot and no space"));
            }
            group.allow_read.iter().chain(&group.allow_write).try_for_each(|roots| paths::validate(roots))?;
            validate_spellings(group_name, group)?;
            let shared = Arc::new(group.clone());
            for (names, listing) in
                [(&group.allow, Listing::Allow), (&group.ask, Listing::Ask), (&group.deny, Listing::Deny)]
            {
                for name in names {
                    validate_name(group_name, group, name, listing)?;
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
        let is_variant = self
            .tools
            .iter()
            .any(|known| Arc::ptr_eq(&known.group, group) && letters(&known.name) == letters(&fresh.name));
        (!is_variant).then(|| Resolved::ByPath(Box::new(fresh)))
    }
}
