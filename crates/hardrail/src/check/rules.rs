//! The rules of a policy in the form that the scan runs.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

use super::compile::{Compiler, END, Shape};
use super::gate::{Gate, Planner};
use super::packs::{self, in_pack};
use super::pattern::{NodeId, Patterns};
use super::spec::{Compliance, Group, Item, Level, Pack, RuleSpec};
use super::vocabulary::Vocabulary;
use crate::config::{Spanned, Table, Text};
use crate::text::regex::{self, Regex};
use crate::text::{Map, fold};
use crate::{Error, Result};

pub(crate) struct Rule {
    pub spec: RuleSpec,
    pub message: String,
    pub pack: Option<&'static str>,
}

impl Rule {
    pub fn blocks(&self) -> bool {
        self.spec.level == Level::Block
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Forbid(u32),
    Trigger(u32),
    Notice(u32),
    Topic(u32),
}

/// Phrases to look for around a match.
pub(super) struct Nearby {
    pub node: NodeId,
    /// One that is itself denied does not count.
    pub minds_negation: bool,
    /// A bit for each word that one of them can begin with; empty if any can.
    first: Vec<u64>,
}

impl Nearby {
    fn new(shape: &Shape, minds_negation: bool) -> Self {
        let words = shape.first.as_deref().unwrap_or_default();
        let mut first = vec![0; words.iter().max().map_or(0, |&last| last as usize / 64 + 1)];
        words.iter().for_each(|&word| first[word as usize / 64] |= 1 << (word % 64));
        Self { node: shape.node, minds_negation, first }
    }

    #[inline]
    pub fn may_begin_with(&self, word: u32) -> bool {
        self.first.is_empty() || self.first.get(word as usize / 64).is_some_and(|bits| bits >> (word % 64) & 1 != 0)
    }
}

/// What must hold, or not hold, around a match.
#[derive(Default)]
pub(super) struct Conditions {
    pub unless: Vec<u32>,
    pub near: Option<u32>,
    pub not_near: Vec<u32>,
    pub about: Vec<u32>,
    pub negation: bool,
}

pub(super) enum Matcher {
    Pattern(NodeId),
    /// A notice, which may be longer than a pattern can.
    Exactly(Vec<u32>),
}

pub(super) struct Entry {
    pub role: Role,
    pub matcher: Matcher,
    pub conditions: u32,
    pub has_wildcards: bool,
}

/// Entries by the word that they can begin with.
#[derive(Default)]
pub(super) struct Index {
    bounds: Vec<u32>,
    entries: Vec<u32>,
    pub anywhere: Vec<u32>,
}

impl Index {
    /// `pairs` are in the order of their entries.
    pub fn new(pairs: Vec<(Option<u32>, u32)>, words: usize) -> Self {
        let (mut bounds, mut last_entry) = (vec![0; words + 2], vec![u32::MAX; words]);
        let (mut by_word, mut anywhere) = (Vec::with_capacity(pairs.len()), Vec::new());
        for (word, entry) in pairs {
            match word {
                Some(word) if std::mem::replace(&mut last_entry[word as usize], entry) == entry => {}
                Some(word) => by_word.push((word as usize, entry)),
                None => anywhere.push(entry),
            }
        }
        // A counting sort, in which each word's bound moves from its start to its end as its entries are placed.
        by_word.iter().for_each(|pair| bounds[pair.0 + 2] += 1);
        (1..bounds.len()).for_each(|word| bounds[word] += bounds[word - 1]);
        let mut entries = vec![0; by_word.len()];
        for (word, entry) in by_word {
            entries[bounds[word + 1] as usize] = entry;
            bounds[word + 1] += 1;
        }
        Self { bounds, entries, anywhere }
    }

    #[inline(always)]
    pub fn beginning_with(&self, word: u32) -> &[u32] {
        &self.entries[self.bounds[word as usize] as usize..self.bounds[word as usize + 1] as usize]
    }
}

/// Entries that can stop a stream are kept apart from those that only report, so that the latter never hold one up.
pub(super) const BLOCKING: usize = 0;
pub(super) const REPORTING: usize = 1;
pub(super) const TOPICS: usize = 2;

pub(crate) struct Checker {
    pub rules: Vec<Rule>,
    /// Rules whose notice is required whatever the draft says.
    pub(super) always_required: Vec<u32>,
    pub(super) has_notices: bool,
    pub(super) vocabulary: Vocabulary,
    pub(super) patterns: Patterns,
    pub(super) entries: Vec<Entry>,
    pub(super) indexes: [Index; 3],
    pub(super) conditions: Vec<Conditions>,
    pub(super) nearby: Vec<Nearby>,
    /// With the rule and the conditions of each.
    pub(super) regexes: Vec<(Regex, u32, u32)>,
    pub(super) gate: Option<Gate>,
}

struct Builder<'a> {
    compiler: Compiler<'a>,
    planner: Planner,
    topic_specs: Vec<&'a Table<Vec<Spanned<Item>>>>,
    topics: Map<(usize, &'a str), u32>,
    starts: [Vec<(Option<u32>, u32)>; 3],
    entries: Vec<Entry>,
    conditions: Vec<Conditions>,
    nearby: Vec<Nearby>,
    regexes: Vec<(Regex, u32, u32)>,
}

impl Checker {
    pub fn new(spec: &Compliance, packs: &[(&'static str, Pack)]) -> Result<Self> {
        let rules = select(spec, packs)?;
        let mut builder = Builder {
            compiler: Compiler::new(),
            planner: Planner::default(),
            topic_specs: Vec::new(),
            topics: Map::default(),
            starts: Default::default(),
            entries: Vec::new(),
            conditions: Vec::new(),
            nearby: Vec::new(),
            regexes: Vec::new(),
        };
        for (_, pack) in packs {
            builder.compiler.add_lists(&pack.words)?;
            builder.topic_specs.push(&pack.topics);
        }
        let numbered = || rules.iter().zip(0..);
        // The policy's own wording in a pack's rule is tried first, so that its faults keep their place.
        builder.compiler.separately(&spec.unless.values().flatten().collect::<Vec<_>>())?;
        builder.notice(&spec.disclaimer)?;
        numbered()
            .filter(|(rule, _)| rule.pack.is_some())
            .try_for_each(|(rule, id)| builder.rule(rule, id))
            .map_err(in_pack)?;
        builder.compiler.add_lists(&spec.words)?;
        builder.topic_specs.push(&spec.topics);
        numbered().filter(|(rule, _)| rule.pack.is_none()).try_for_each(|(rule, id)| builder.rule(rule, id))?;

        let Builder {
            compiler: Compiler { vocabulary, patterns, .. },
            planner,
            starts,
            entries,
            conditions,
            nearby,
            regexes,
            ..
        } = builder;
        let checker = Self {
            always_required: numbered()
                .filter(|(rule, _)| rule.spec.has_notice() && rule.spec.when.is_empty())
                .map(|rule| rule.1)
                .collect(),
            has_notices: rules.iter().any(|rule| rule.spec.has_notice()),
            indexes: starts.map(|pairs| Index::new(pairs, vocabulary.len())),
            gate: planner.finish(),
            rules,
            vocabulary,
            patterns,
            entries,
            conditions,
            nearby,
            regexes,
        };
        checker.refuse_dead_rules()?;
        Ok(checker)
    }
}

/// The packs' rules that are switched on, then the policy's own.
fn select(spec: &Compliance, packs: &[(&'static str, Pack)]) -> Result<Vec<Rule>> {
    let built_in = || packs.iter().flat_map(|(name, pack)| pack.rules.iter().map(|rule| (Some(*name), rule)));
    let all = || built_in().chain(spec.rules.iter().map(|rule| (None, rule)));
    if let Some(id) = spec.disable.iter().chain(spec.unless.keys()).find(|id| all().all(|(_, rule)| rule.id != **id)) {
        let error = id.error(format!("no rule in this policy or its packs has the id `{id}`"));
        let pack = id.split('.').next().filter(|pack| {
            packs::names().any(|name| name == *pack) && spec.packs.iter().all(|chosen| chosen.as_str() != *pack)
        });
        return Err(match pack {
            Some(pack) => error.with_help(format!("the pack `{pack}` is not listed under `packs`")),
            None => error.suggest(id, all().map(|(_, rule)| rule.id.as_str())),
        });
    }
    let (mut rules, mut ids) = (Vec::new(), crate::text::Set::default());
    for (pack, rule) in all().filter(|(pack, rule)| {
        !spec.disable.contains(&rule.id) || pack.is_none() && built_in().any(|built_in| built_in.1.id == rule.id)
    }) {
        if !ids.insert(rule.id.as_str()) {
            return Err(rule
                .id
                .error(format!("two rules have the id `{}`", rule.id))
                .with_help("rename one, or `disable` the pack's rule to replace it"));
        }
        let mut rule = rule.clone();
        rule.unless.extend(spec.unless.get(rule.id.as_str()).into_iter().flatten().cloned());
        if let Some(default) =
            rule.require.as_mut().filter(|_| pack.is_some() && rule.id.as_str() == "finance.disclaimer")
        {
            rule.examples
                .pass
                .iter_mut()
                .for_each(|example| *example = example.replace(default.as_str(), &spec.disclaimer));
            *default = spec.disclaimer.clone();
        }
        let message = rule.message.clone().unwrap_or_else(|| match &rule.require {
            Some(notice) => format!("Missing mandatory notice: '{notice}'"),
            None => format!("The rule {} does not allow this wording.", rule.id),
        });
        rules.push(Rule { spec: rule, message, pack });
    }
    Ok(rules)
}

impl<'a> Builder<'a> {
    fn rule(&mut self, rule: &Rule, id: u32) -> Result<()> {
        let spec = &rule.spec;
        let forbids = !spec.forbid.is_empty() || !spec.regex.is_empty();
        if !spec.has_notice() && (!forbids || !spec.when.is_empty()) {
            let help = "give it `forbid`, `regex` or `require`; `when` goes with `require`, and `near` or `about` with `forbid`";
            return Err(spec.id.error(format!("the rule `{}` can never fire as written", spec.id)).with_help(help));
        }
        let shared = Group {
            unless: spec.unless.clone(),
            not_near: spec.not_near.clone(),
            about: spec.about.clone(),
            ..Group::default()
        };
        let conditions = self.conditions(&shared, &Conditions { negation: spec.negation, ..Conditions::default() })?.0;
        let lane = if rule.blocks() { BLOCKING } else { REPORTING };
        self.items(&spec.forbid, Role::Forbid(id), lane, conditions)?;
        self.items(&spec.when, Role::Trigger(id), REPORTING, conditions)?;
        for pattern in &spec.regex {
            let regex = regex::parse(pattern, true).and_then(|hir| Regex::new(&regex::rewrite(&hir, &as_read)));
            self.regexes.push((regex.map_err(|error| error.at(pattern.place))?, id, conditions));
        }
        let plain = self.conditions(&Group::default(), &Conditions::default())?.0;
        if let Some(notice) = &spec.require {
            let words = self.notice(notice)?;
            let opening = self.compiler.literals(&[words[..words.len().min(16)].to_vec()]);
            self.entry(Role::Notice(id), Matcher::Exactly(words), &opening, REPORTING, (plain, None));
        }
        for shape in self.compiler.separately(&spec.accept.iter().collect::<Vec<_>>())? {
            self.entry(Role::Notice(id), Matcher::Pattern(shape.node), &shape, REPORTING, (plain, None));
        }
        Ok(())
    }

    /// The words of a notice, without the marks at its end.
    fn notice(&mut self, notice: &Text) -> Result<Vec<u32>> {
        let mut words = self.compiler.spell(notice).map_err(|error| error.at(notice.place))?;
        while words.pop_if(|word| b".!\n".map(u32::from).contains(word)).is_some() {}
        match words.len() {
            0 => Err(notice.error("a notice must have words that a reader can see")),
            1..=1000 if words[0] != END => Ok(words),
            _ => Err(notice.error("a notice may have at most 1,000 words and marks")),
        }
    }

    fn items(&mut self, items: &[Spanned<Item>], role: Role, lane: usize, shared: u32) -> Result<()> {
        let mut phrases = Vec::new();
        for item in items {
            match &item.value {
                Item::Phrase(phrase) => match self.topic_named(phrase).filter(|_| !matches!(role, Role::Topic(_))) {
                    Some(topic) => self.items(topic, role, lane, shared)?,
                    None => phrases.push(Text { value: phrase.clone(), place: item.place }),
                },
                Item::Group(group) if group.any.is_empty() => {
                    return Err(item.error("this group can never match: it lists nothing under `any`"));
                }
                Item::Group(group) if group.about.is_some() && matches!(role, Role::Topic(_)) => {
                    return Err(item.error("a topic cannot depend on another topic").with_help("use `near`"));
                }
                Item::Group(group) => {
                    let Conditions { unless, not_near, about, negation, .. } = &self.conditions[shared as usize];
                    let base = Conditions {
                        unless: unless.clone(),
                        near: None,
                        not_near: not_near.clone(),
                        about: about.clone(),
                        negation: *negation,
                    };
                    let (conditions, near) = self.conditions(group, &base)?;
                    for shape in self.compiler.separately(&group.any.iter().collect::<Vec<_>>())? {
                        self.entry(role, Matcher::Pattern(shape.node), &shape, lane, (conditions, near.as_ref()));
                    }
                }
            }
        }
        for shape in self.compiler.separately(&phrases.iter().collect::<Vec<_>>())? {
            self.entry(role, Matcher::Pattern(shape.node), &shape, lane, (shared, None));
        }
        Ok(())
    }

    /// A phrase that is just `<topic>` stands for everything in that topic.
    fn topic_named(&self, phrase: &str) -> Option<&'a [Spanned<Item>]> {
        let name = phrase.strip_prefix('<')?.strip_suffix('>')?;
        self.topic_specs.iter().rev().find_map(|topics| topics.get(name)).map(Vec::as_slice)
    }

    fn conditions(&mut self, group: &Group, base: &Conditions) -> Result<(u32, Option<Shape>)> {
        let mut nearby = |phrases: &[Text], minds_negation| {
            let shape = self.compiler.any_of(&phrases.iter().collect::<Vec<_>>())?;
            self.nearby.extend(shape.as_ref().map(|shape| Nearby::new(shape, minds_negation)));
            Ok::<_, Error>((shape.as_ref().map(|_| self.nearby.len() as u32 - 1), shape))
        };
        let (unless, not_near, (near, near_shape)) =
            (nearby(&group.unless, false)?.0, nearby(&group.not_near, true)?.0, nearby(&group.near, false)?);
        let about = group.about.as_ref().map(|name| self.topic(name)).transpose()?;
        let with = |ids: &[u32], more: Option<u32>| ids.iter().copied().chain(more).collect();
        self.conditions.push(Conditions {
            unless: with(&base.unless, unless),
            near,
            not_near: with(&base.not_near, not_near),
            about: with(&base.about, about),
            negation: base.negation,
        });
        Ok((self.conditions.len() as u32 - 1, near_shape))
    }

    fn topic(&mut self, name: &Text) -> Result<u32> {
        let found = self
            .topic_specs
            .iter()
            .enumerate()
            .rev()
            .find_map(|(home, topics)| Some((home, topics.get_key_value(name.as_str())?)));
        let Some((home, (key, items))) = found.filter(|found| !found.1.1.is_empty()) else {
            let known = self.topic_specs.iter().flat_map(|topics| topics.keys()).map(|name| name.as_str());
            return Err(name.error(format!("nothing is listed for `{name}` under `topics`")).suggest(name, known));
        };
        let fresh = self.topics.len() as u32;
        let id = *self.topics.entry((home, key)).or_insert(fresh);
        if id == fresh {
            let plain = self.conditions(&Group::default(), &Conditions::default())?.0;
            self.items(items, Role::Topic(id), TOPICS, plain)?;
        }
        Ok(id)
    }

    fn entry(
        &mut self,
        role: Role,
        matcher: Matcher,
        shape: &Shape,
        lane: usize,
        (conditions, near): (u32, Option<&Shape>),
    ) {
        let id = self.entries.len() as u32;
        match &shape.first {
            Some(words) => self.starts[lane].extend(words.iter().map(|&word| (Some(word), id))),
            None => self.starts[lane].push((None, id)),
        }
        let needs_topic = !self.conditions[conditions as usize].about.is_empty();
        self.planner.add(id, role, &shape.outline, near.map(|near| &near.outline), needs_topic);
        self.entries.push(Entry { role, matcher, conditions, has_wildcards: shape.has_wildcards });
    }
}

/// A regex runs on folded text, so its own characters are folded too, and a hyphen equals a space.
fn as_read(leaf: &Hir) -> Hir {
    let class = |chars: &mut dyn Iterator<Item = char>| ClassUnicode::new(chars.map(|c| ClassUnicodeRange::new(c, c)));
    let separator = || class(&mut " -".chars());
    match leaf.kind() {
        HirKind::Literal(literal) => {
            let folded = fold::skeleton(&String::from_utf8_lossy(&literal.0));
            let part = |c: char| {
                if c == ' ' || c == '-' {
                    Hir::class(Class::Unicode(separator()))
                } else {
                    Hir::literal(c.to_string().into_bytes())
                }
            };
            Hir::concat(folded.chars().map(part).collect())
        }
        HirKind::Class(Class::Unicode(original)) => {
            let members = || original.iter().flat_map(|range| range.start()..=range.end());
            let mut widened = original.clone();
            if members().nth(512).is_none() {
                widened.union(&class(
                    &mut members().filter_map(|c| fold::skeleton(c.encode_utf8(&mut [0; 4])).parse().ok()),
                ));
                if members().any(|c| c == ' ') {
                    widened.union(&separator());
                }
            }
            Hir::class(Class::Unicode(widened))
        }
        _ => leaf.clone(),
    }
}
