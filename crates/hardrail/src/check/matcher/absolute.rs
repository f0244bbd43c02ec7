//! Finds a rule that rejects a phrase whatever stands around it.

use super::bits::Bits;
use super::judge::Judge;
use super::program::{BLOCKING, Program};
use super::program::{Role, Rule};
use crate::text::reader::{Kind, Token};

impl Program {
    /// A blocking rule with no exception whose fixed words lie inside the phrase, in every spelling of it.
    pub(crate) fn absolute_rule(&self, phrase: &str) -> Option<&Rule> {
        let tokens = self.tokens(phrase);
        let judge = Judge { program: self, tokens: &tokens, done: true };
        // "covid 19" may be written "covid19", in which "covid" is no longer a whole word.
        let may_fuse = |index: usize| {
            let pair = index.checked_sub(1).and_then(|before| tokens.get(before..=index));
            pair.is_some_and(|pair| {
                let is_joiner = |token: &Token| b"_'".map(u32::from).contains(&token.word);
                matches!((pair[0].kind, pair[1].kind), (Kind::Word, Kind::Number) | (Kind::Number, Kind::Word))
                    || pair.iter().any(is_joiner)
            })
        };
        (0..tokens.len())
            .flat_map(|start| judge.entries(BLOCKING, start, &Bits::ALL).map(move |entry| (start, entry)))
            .find_map(|(start, entry)| {
                let (Role::Forbid(rule), conditions) = (entry.role, &self.conditions[entry.conditions as usize]) else {
                    return None;
                };
                let is_conditional = conditions.negation
                    || conditions.near.is_some()
                    || [
                        &conditions.unless,
                        &conditions.not_near,
                        &conditions.not_after,
                        &conditions.not_before,
                        &conditions.about,
                        &conditions.concepts,
                    ]
                    .iter()
                    .any(|list| !list.is_empty());
                let is_plain = !is_conditional && !self.patterns.facts(entry.node).has_wildcards;
                let end = judge.holds(entry, start).ok().flatten().filter(|_| is_plain)?;
                let is_stable = !may_fuse(start)
                    && !may_fuse(end)
                    && !tokens[start..end].iter().any(|token| self.vocabulary.has_twin(token.word));
                is_stable.then(|| &self.rules[rule as usize])
            })
    }
}
