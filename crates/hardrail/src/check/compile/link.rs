//! Links a policy's own rules with those of its packs.

use super::as_read;
use super::packs::{self, Library};
use super::rules::{Builder, Tables};
use crate::Result;
use crate::check::language::spec::{Compliance, RuleSpec, USUAL_DISCLAIMER};
use crate::check::language::tongues::Language;
use crate::check::matcher::index::Index;
use crate::check::matcher::program::{Entry, Program, Role, Rule, lane};
use crate::config::{Spanned, Text};
use crate::text::Set;

/// The pack's rule whose notice `compliance.disclaimer` words.
const DISCLAIMER: &str = "finance.disclaimer";

impl Program {
    pub fn new(spec: &Compliance, compiled_packs: &[u8]) -> Result<Self> {
        let mut library = Library::open(compiled_packs)?;
        let all_packs: Vec<String> = library.names().map(str::to_owned).collect();
        library.choose(&spec.packs)?;
        let exports = library.exports(|_| true);
        let Library { mut tables, packs } = library;
        let (mut rules, mut pack_digests, mut regexes) = (Vec::new(), Vec::new(), Vec::new());
        for pack in packs {
            rules.extend(pack.rules);
            // The fingerprint of a policy that names no pack follows its own text alone.
            pack_digests.extend((!spec.packs.is_empty()).then_some(pack.digest));
        }
        let disclaimer = spec.disclaimer.as_ref().map(Spanned::texts).transpose()?.unwrap_or_default();
        let has_no_rule = rules.iter().all(|rule| rule.id != DISCLAIMER);
        if let Some(unused) = disclaimer.first().filter(|text| has_no_rule && text.as_str() != USUAL_DISCLAIMER) {
            let help = "add the finance pack, or write a rule of your own with `require`";
            return Err(unused.error("no rule of these packs requires this disclaimer").with_help(help));
        }
        let own = select(spec, &mut rules, &all_packs)?;
        let built_in = rules.len();

        let mut builder = Builder::new(&mut tables, exports, &spec.words, &spec.topics)?;
        for rule in &mut rules {
            let is_reworded = rule.id == DISCLAIMER && !disclaimer.is_empty();
            let written = || rule.notices.iter().map(|notice| notice.as_str().into()).collect();
            let notices: Vec<Text> = if is_reworded { disclaimer.clone() } else { written() };
            rule.entries.extend(builder.notices(&notices)?);
            rule.notices = notices.into_iter().map(|notice| notice.value).collect();
        }
        for written in &own {
            let mut rule = builder.rule(written)?;
            for pattern in &written.regex {
                let regex = as_read::compile(pattern).map_err(|error| error.at(pattern.place))?;
                regexes.push((regex, rules.len() as u32, rule.conditions));
            }
            rule.entries.extend(
                builder.notices(&written.require.as_ref().map(Spanned::texts).transpose()?.unwrap_or_default())?,
            );
            rules.push(rule);
        }
        for rule in &rules {
            builder.except(rule, spec.unless.get(&rule.id).map_or(&[], Vec::as_slice))?;
        }

        let entries = gather(&mut rules, &mut tables);
        let is_restricted = !spec.languages.is_empty();
        rules.extend(is_restricted.then(|| language_rule(&spec.languages)));
        let program = Self {
            languages: if is_restricted { spec.languages.clone() } else { Language::ALL.into() },
            language_rule: is_restricted.then(|| rules.len() as u32 - 1),
            always_required: rules
                .iter()
                .zip(0..)
                .filter(|rule| rule.0.is_always_required)
                .map(|rule| rule.1)
                .collect(),
            has_notices: entries.iter().any(|entry| matches!(entry.role, Role::Notice(_))),
            indexes: index(&entries, &rules, &tables),
            vocabulary: tables.vocabulary,
            patterns: tables.patterns,
            conditions: tables.conditions,
            rules,
            built_in,
            pack_digests,
            entries,
            regexes,
        };
        program.refuse_dead_rules(&own, disclaimer.first().and_then(|text| text.place))?;
        Ok(program)
    }

    /// Each of `rules` as it is written, with the policy's changes to it.
    pub fn written_rules(&self, spec: &Compliance) -> Result<Vec<RuleSpec>> {
        let packs: Vec<RuleSpec> = packs::written()?.into_iter().flat_map(|pack| pack.1.rules).collect();
        let written = self.rules.iter().enumerate().filter_map(|(index, rule)| {
            let home = if index < self.built_in { &packs } else { &spec.rules };
            let mut written = home.iter().find(|written| *written.id == rule.id)?.clone();
            written.unless.extend(spec.unless.get(&rule.id).into_iter().flatten().cloned());
            let defaults = written.require.as_ref().and_then(|notice| notice.texts().ok()).unwrap_or_default();
            for (default, notice) in defaults.iter().zip(&rule.notices) {
                let of_claims = written.claims.iter_mut().flat_map(|claim| &mut claim.examples.pass);
                of_claims
                    .chain(&mut written.examples.pass)
                    .for_each(|draft| *draft = draft.replace(default.as_str(), notice));
            }
            Some(written)
        });
        Ok(written.collect())
    }
}

fn language_rule(languages: &[Language]) -> Rule {
    let names = Vec::from_iter(languages.iter().map(|language| language.name())).join(" or ");
    Rule {
        id: "language".into(),
        message: "The draft is in a language that the policy does not allow.".into(),
        hint: Some(format!("Write it in {names}.")),
        blocks: true,
        ..Rule::default()
    }
}

/// Drops the packs' rules that are switched off, and returns the policy's own that are not.
fn select<'a>(spec: &'a Compliance, built_in: &mut Vec<Rule>, all_packs: &[String]) -> Result<Vec<&'a RuleSpec>> {
    let ids = || built_in.iter().map(|rule| rule.id.as_str()).chain(spec.rules.iter().map(|rule| rule.id.as_str()));
    if let Some(id) = spec.disable.iter().chain(spec.unless.keys()).find(|id| ids().all(|known| known != id.as_str())) {
        let error = id.error(format!("no rule in this policy or its packs has the id `{id}`"));
        let pack = id.split('.').next().filter(|pack| {
            all_packs.iter().any(|name| name == pack) && spec.packs.iter().all(|chosen| chosen.as_str() != *pack)
        });
        return Err(match pack {
            Some(pack) => error.with_help(format!("the pack `{pack}` is not listed under `packs`")),
            None => error.suggest(id, ids()),
        });
    }
    let is_disabled = |id: &str| spec.disable.iter().any(|disabled| disabled.as_str() == id);
    let replaces = |id: &Text| built_in.iter().any(|rule| rule.id == **id);
    let own: Vec<&RuleSpec> = spec.rules.iter().filter(|rule| !is_disabled(&rule.id) || replaces(&rule.id)).collect();
    built_in.retain(|rule| !is_disabled(&rule.id));
    let mut ids = Set::default();
    match own
        .iter()
        .map(|rule| &rule.id)
        .find(|id| !ids.insert(id.as_str()) || built_in.iter().any(|rule| rule.id == ***id))
    {
        Some(id) => Err(id
            .error(format!("two rules have the id `{id}`"))
            .with_help("rename one, or `disable` the pack's rule to replace it")),
        None => Ok(own),
    }
}

/// Takes the entries of the rules, under the rules' numbers, and those of the topics that they are about.
fn gather(rules: &mut [Rule], tables: &mut Tables) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (rule, number) in rules.iter_mut().zip(0..) {
        let mut own = std::mem::take(&mut rule.entries);
        for conditions in own.iter().map(|entry| entry.conditions).chain([rule.conditions]) {
            for &topic in &tables.conditions[conditions as usize].about {
                entries.append(&mut tables.topics[topic as usize]);
            }
        }
        for entry in &mut own {
            let (Role::Forbid(rule) | Role::Trigger(rule) | Role::Notice(rule) | Role::Topic(rule)) = &mut entry.role;
            *rule = number;
        }
        entries.append(&mut own);
    }
    entries
}

fn index(entries: &[Entry], rules: &[Rule], tables: &Tables) -> [Index; 3] {
    let (mut starts, mut words): ([Vec<_>; 3], _) = (Default::default(), Vec::new());
    for (entry, id) in entries.iter().zip(0..) {
        let lane = lane(entry.role, rules);
        words.clear();
        if tables.patterns.first_words(entry.node, &tables.vocabulary, &mut words) {
            starts[lane].extend(words.iter().map(|&word| (Some(word), id)));
        } else {
            starts[lane].push((None, id));
        }
    }
    starts.map(|pairs| Index::new(pairs, tables.vocabulary.len()))
}
