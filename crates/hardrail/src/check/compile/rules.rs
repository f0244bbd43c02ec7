//! Compiles rules and topics into entries: a pattern each, with what must hold around it.

use serde::{Deserialize, Serialize};

use super::phrases::{Compiler, MAX_NESTING, Names};
use crate::Result;
use crate::check::language::spec::{Claim, Group, Item, Level, RuleSpec};
use crate::check::language::vocabulary::Vocabulary;
use crate::check::matcher::judge::MAX_CONCEPTS;
use crate::check::matcher::pattern::{END, Patterns};
use crate::check::matcher::program::{Conditions, Entry, MAX_CLAIMS, Role, Rule, UNCONDITIONAL};
use crate::config::{Spanned, Table, Text};

/// What the numbers in entries refer to.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tables {
    pub vocabulary: Vocabulary,
    pub patterns: Patterns,
    pub conditions: Vec<Conditions>,
    pub topics: Vec<Vec<Entry>>,
}

/// The lists and topics that packs offer.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Exports {
    pub lists: Names,
    pub topics: Names,
}

/// Compiles one pack, or the policy's own section.
pub(crate) struct Builder<'a> {
    pub compiler: Compiler<'a>,
    conditions: &'a mut Vec<Conditions>,
    topics: &'a mut Vec<Vec<Entry>>,
    inherited: Names,
    own: &'a Table<Vec<Spanned<Item>>>,
    /// For each of `own`, its number once it is compiled.
    numbers: Vec<Option<u32>>,
    /// Those of `own` that are being spelt out in place of their names.
    open: Vec<usize>,
}

impl<'a> Builder<'a> {
    pub fn new(
        tables: &'a mut Tables,
        inherited: Exports,
        words: &'a Table<Vec<Text>>,
        own: &'a Table<Vec<Spanned<Item>>>,
    ) -> Result<Self> {
        let Tables { vocabulary, patterns, conditions, topics } = tables;
        conditions.resize(conditions.len().max(1), Conditions::default());
        let compiler = Compiler::new(vocabulary, patterns, inherited.lists, words)?;
        let numbers = vec![None; own.len()];
        Ok(Self { compiler, conditions, topics, inherited: inherited.topics, own, numbers, open: Vec::new() })
    }

    pub fn rule(&mut self, spec: &RuleSpec) -> Result<Rule> {
        let forbids = !spec.forbid.is_empty() || !spec.regex.is_empty() || !spec.claims.is_empty();
        if !spec.has_notice() && (!forbids || !spec.when.is_empty()) {
            let help = "give it `forbid`, `claims`, `regex` or `require`; `when` goes with `require`, and `near` or `about` with `forbid`";
            return Err(spec.id.error(format!("the rule `{}` can never fire as written", spec.id)).with_help(help));
        }
        let shared = Conditions {
            negation: spec.negation,
            not_after: Vec::from_iter(self.compiler.any_of(&spec.not_after)?),
            not_before: Vec::from_iter(self.compiler.any_of(&spec.not_before)?),
            ..self.group(&spec.unless, &[], &spec.not_near, &spec.about)?
        };
        let (conditions, mut entries) = (self.within(UNCONDITIONAL, shared), Vec::new());
        self.items(&spec.forbid, Role::Forbid(0), conditions, &mut entries)?;
        self.items(&spec.when, Role::Trigger(0), conditions, &mut entries)?;
        self.claims(spec, conditions, &mut entries)?;
        self.phrases(&spec.accept, Role::Notice(0), UNCONDITIONAL, &mut entries)?;
        let notices = spec.require.as_ref().map(Spanned::texts).transpose()?.unwrap_or_default();
        let message = spec.message.clone().unwrap_or_else(|| match notices.first() {
            Some(notice) => format!("Missing mandatory notice: '{notice}'"),
            None => format!("The rule {} does not allow this wording.", spec.id),
        });
        Ok(Rule {
            id: spec.id.value.clone(),
            message,
            hint: spec.hint.clone(),
            source: spec.source.clone(),
            notices: notices.into_iter().map(|notice| notice.value).collect(),
            claims: spec.claims.iter().map(|claim| claim.name.value.clone()).collect(),
            blocks: spec.level == Level::Block,
            is_always_required: spec.has_notice() && spec.when.is_empty() && !spec.claims_call_for_notice(),
            conditions,
            entries,
        })
    }

    fn claims(&mut self, rule: &RuleSpec, shared: u32, entries: &mut Vec<Entry>) -> Result<()> {
        let role = if rule.claims_call_for_notice() { Role::Trigger(0) } else { Role::Forbid(0) };
        for (index, claim) in rule.claims.iter().enumerate() {
            let Claim { name, all, scope, about, unless, not_after, not_before, negation, examples: _ } = claim;
            let number = u8::try_from(index).ok().filter(|&number| number < MAX_CLAIMS);
            let number = number.ok_or_else(|| name.error(format!("a rule may have at most {MAX_CLAIMS} claims")))?;
            if rule.claims[..index].iter().any(|earlier| earlier.name == *name) {
                return Err(name.error(format!("this rule has two claims named `{name}`")));
            } else if !(1..=MAX_CONCEPTS).contains(&all.len()) {
                return Err(name.error(format!("a claim needs 1 to {MAX_CONCEPTS} concepts under `all`")));
            }
            let concepts = all[1..].chunks(1).map(|concept| self.compiler.any_of(concept));
            let own = Conditions {
                claim: Some(number),
                concepts: concepts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect(),
                scope: *scope,
                not_after: Vec::from_iter(self.compiler.any_of(not_after)?),
                not_before: Vec::from_iter(self.compiler.any_of(not_before)?),
                ..self.group(unless, &[], &[], about)?
            };
            let conditions = self.within(shared, own);
            self.conditions[conditions as usize].negation = negation.unwrap_or(rule.negation);
            self.phrases(&all[..1], role, conditions, entries)?;
        }
        Ok(())
    }

    /// The wording of any language counts as the notice.
    pub fn notices(&mut self, wordings: &[Text]) -> Result<Vec<Entry>> {
        let distinct = wordings.iter().enumerate().filter(|(index, wording)| !wordings[..*index].contains(wording));
        distinct.map(|(_, wording)| self.notice(wording)).collect()
    }

    /// The entry that finds a notice, without the marks at its end.
    fn notice(&mut self, notice: &Text) -> Result<Entry> {
        let mut words = self.compiler.spell(notice).map_err(|error| error.at(notice.place))?;
        while words.pop_if(|word| b".!\n".map(u32::from).contains(word)).is_some() {}
        match words.len() {
            0 => Err(notice.error("a notice must have words that a reader can see")),
            length @ 1..=1000 if words[0] != END => {
                let node = self.compiler.literals(vec![words[..length.min(16)].to_vec()]);
                Ok(Entry { role: Role::Notice(0), node, conditions: UNCONDITIONAL, notice: words })
            }
            _ => Err(notice.error("a notice may have at most 1,000 words and marks")),
        }
    }

    /// Gives a compiled rule further exceptions.
    pub fn except(&mut self, rule: &Rule, phrases: &[Text]) -> Result<()> {
        let Some(node) = self.compiler.any_of(phrases)? else { return Ok(()) };
        for id in rule.entries.iter().map(|entry| entry.conditions).chain([rule.conditions]) {
            let unless = &mut self.conditions[id as usize].unless;
            if id != UNCONDITIONAL && unless.last() != Some(&node) {
                unless.push(node);
            }
        }
        Ok(())
    }

    fn phrases(&mut self, phrases: &[Text], role: Role, conditions: u32, entries: &mut Vec<Entry>) -> Result<()> {
        for node in self.compiler.separately(phrases)? {
            entries.push(Entry { role, node, conditions, notice: Vec::new() });
        }
        Ok(())
    }

    fn items(&mut self, items: &[Spanned<Item>], role: Role, shared: u32, entries: &mut Vec<Entry>) -> Result<()> {
        let (mut phrases, is_topic) = (Vec::new(), matches!(role, Role::Topic(_)));
        for item in items {
            match &item.value {
                Item::Phrase(phrase) if !is_topic && self.spell_out_topic(phrase, role, shared, entries)? => {}
                Item::Phrase(phrase) => phrases.push(Text { value: phrase.clone(), place: item.place }),
                Item::Group(group) if group.any.is_empty() => {
                    return Err(item.error("this group can never match: it lists nothing under `any`"));
                }
                Item::Group(group) if group.about.is_some() && is_topic => {
                    return Err(item.error("a topic cannot depend on another topic").with_help("use `near`"));
                }
                Item::Group(group) => {
                    let Group { any, unless, near, not_near, about } = &**group;
                    let own = self.group(unless, near, not_near, about)?;
                    let conditions = self.within(shared, own);
                    self.phrases(any, role, conditions, entries)?;
                }
            }
        }
        self.phrases(&phrases, role, shared, entries)
    }

    /// A phrase that is just `<topic>` stands for everything in that topic. Inside that topic, it names a list.
    fn spell_out_topic(&mut self, phrase: &str, role: Role, shared: u32, entries: &mut Vec<Entry>) -> Result<bool> {
        let Some(name) = phrase.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) else { return Ok(false) };
        match (self.own.position(name), self.inherited.get(name)) {
            (Some(index), _) if !self.open.contains(&index) => {
                let (name, items) = &self.own[index];
                if self.open.len() >= MAX_NESTING {
                    return Err(name.error("topics are nested more than 8 deep"));
                }
                self.open.push(index);
                self.items(items, role, shared, entries)?;
                self.open.pop();
            }
            (_, Some(topic)) => {
                let mut last = (UNCONDITIONAL, shared);
                for entry in self.topics[topic as usize].clone() {
                    if entry.conditions != last.0 {
                        last =
                            (entry.conditions, self.within(shared, self.conditions[entry.conditions as usize].clone()));
                    }
                    entries.push(Entry { role, conditions: last.1, ..entry });
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn group(&mut self, unless: &[Text], near: &[Text], not_near: &[Text], about: &Option<Text>) -> Result<Conditions> {
        Ok(Conditions {
            unless: Vec::from_iter(self.compiler.any_of(unless)?),
            not_near: Vec::from_iter(self.compiler.any_of(not_near)?),
            near: self.compiler.any_of(near)?,
            about: Vec::from_iter(about.as_ref().map(|name| self.topic(name)).transpose()?),
            ..Conditions::default()
        })
    }

    /// Numbers the conditions that ask for both these and the shared ones.
    fn within(&mut self, shared: u32, mut own: Conditions) -> u32 {
        let shared = &self.conditions[shared as usize];
        own.unless.extend(&shared.unless);
        own.not_near.extend(&shared.not_near);
        own.not_after.extend(&shared.not_after);
        own.not_before.extend(&shared.not_before);
        own.about.extend(&shared.about);
        own.negation |= shared.negation;
        self.conditions.push(own);
        self.conditions.len() as u32 - 1
    }

    pub fn topic(&mut self, name: &Text) -> Result<u32> {
        let index = match (self.own.position(name), self.inherited.get(name)) {
            (Some(index), _) if !self.own[index].1.is_empty() => index,
            (None, Some(number)) => return Ok(number),
            _ => {
                let known = self.inherited.keys().chain(self.own.keys().map(|name| name.as_str()));
                return Err(name.error(format!("nothing is listed for `{name}` under `topics`")).suggest(name, known));
            }
        };
        if let Some(number) = self.numbers[index] {
            return Ok(number);
        }
        let (number, mut entries) = (self.topics.len() as u32, Vec::new());
        self.items(&self.own[index].1, Role::Topic(number), UNCONDITIONAL, &mut entries)?;
        self.topics.push(entries);
        Ok(*self.numbers[index].insert(number))
    }
}
