//! The closed grammar of English in which a policy says what waits for a person.

use rust_decimal::Decimal;

use super::effect::{Effect, Effects};
use super::found::currencies;
use crate::Result;
use crate::config::{Text, decimal};

const VERBS: &str = "sends, publishes, deletes, overwrites, spends money, changes permissions, writes";

#[derive(Clone, Copy, Default)]
pub(crate) struct Gates {
    pub effects: Effects,
    pub records_above: Option<Decimal>,
    pub spending_above: Option<Decimal>,
    /// That of the sign before that amount, unless the policy names its currency.
    pub currency: Option<&'static str>,
}

impl Gates {
    pub fn new(sentences: &[Text], unattended: &[Text], currency: Option<&Text>) -> Result<Self> {
        let mut gates = Self::default();
        for sentence in sentences {
            gates.read(sentence).ok_or_else(|| {
                let forms = format!("write one of:\n  any action on more than N records\n  spending more than N\n  anything that VERB, VERB or VERB ({VERBS})");
                sentence.error("this gate is not in a form that can be enforced").with_help(forms)
            })?;
            let signed = sentence.matches(['$', '€', '£']).find_map(currencies::of_sign);
            // Many countries write `$`.
            let differs = |named: &str| signed.is_some_and(|code| code != "USD" && !code.eq_ignore_ascii_case(named));
            if currency.map(|named| named.as_str()).or(gates.currency).is_some_and(differs) {
                return Err(sentence.error("this gate is in another currency than the rest of the policy"));
            }
            gates.currency = gates.currency.or(signed.filter(|_| currency.is_none()));
        }
        let mut lifted = if gates.spending_above.is_some() { Effects::of(Effect::Spend) } else { Effects::default() };
        for verb in unattended {
            let effect = Effect::from_verb(verb).ok_or_else(|| {
                verb.error(format!("`{verb}` is not something that a gate covers")).suggest(verb, VERBS.split(", "))
            })?;
            lifted = lifted.with(Effects::of(effect));
        }
        gates.effects = gates.effects.with(Effects::GATED_BY_DEFAULT.without(lifted));
        Ok(gates)
    }

    fn read(&mut self, sentence: &str) -> Option<()> {
        let sentence = sentence.trim().trim_end_matches('.').to_lowercase().replace(',', ", ");
        let words: Vec<&str> = sentence.split_whitespace().collect();
        let lower = |gate: &mut Option<Decimal>, words: &[&str]| {
            // "1,000" is a thousand. "1.000" may be one or a thousand, and "1,5" is not English.
            let is_grouped =
                words.iter().skip(1).all(|group| group.split('.').next().is_some_and(|digits| digits.len() == 3));
            let has_commas = words.iter().rev().skip(1).all(|group| group.ends_with(','));
            let number = words.concat().replace(',', "");
            let is_clear =
                is_grouped && has_commas && number.split_once('.').is_none_or(|(_, decimals)| decimals.len() != 3);
            let number = decimal(number.trim_start_matches(['$', '€', '£']))
                .filter(|number| is_clear && !number.is_sign_negative())?;
            *gate = Some(gate.map_or(number, |known| known.min(number)));
            Some(())
        };
        match words.as_slice() {
            ["any", "action", "on", "more", "than", number @ .., "records" | "record"] => {
                lower(&mut self.records_above, number)
            }
            ["spending", "more", "than", number @ ..] => lower(&mut self.spending_above, number),
            ["anything", "that", verbs @ ..] => {
                let list = format!(" {} ", verbs.join(" ")).replace(" or ", ",").replace(" and ", ",");
                let effects: Option<Vec<Effect>> =
                    list.split(',').filter(|verb| !verb.trim().is_empty()).map(Effect::from_verb).collect();
                self.effects = effects
                    .filter(|all| !all.is_empty())?
                    .into_iter()
                    .map(Effects::of)
                    .fold(self.effects, Effects::with);
                Some(())
            }
            _ => None,
        }
    }
}
