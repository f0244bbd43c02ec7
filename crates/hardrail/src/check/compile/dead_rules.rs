//! Refuses rules that their own parts keep from ever firing, or from ever being satisfied.

use crate::Result;
use crate::check::language::spec::{Item, RuleSpec};
use crate::check::language::syntax::{self, Part};
use crate::check::matcher::program::Program;
use crate::check::matcher::run::Matcher;
use crate::config::Text;

impl Program {
    /// `own` are the policy's rules, which follow the packs'.
    pub(crate) fn refuse_dead_rules(&self, own: &[&RuleSpec], disclaimer: &Text) -> Result<()> {
        let written = |index: usize| own.get(index.checked_sub(self.built_in)?);
        for (index, rule) in self.rules.iter().enumerate() {
            let hits = rule.notice.as_ref().map(|notice| Matcher::of(self, notice).hits).unwrap_or_default();
            if let Some(hit) = hits.iter().find(|hit| !hit.is_trigger && self.rules[hit.rule as usize].blocks) {
                let error = format!(
                    "the notice of `{}` breaks the rule `{}`, so no draft that needs it could pass",
                    rule.id, self.rules[hit.rule as usize].id
                );
                let notice = written(index).and_then(|spec| spec.require.as_ref());
                let forbidder = written(hit.rule as usize).map(|spec| &spec.id);
                return Err(notice.or(forbidder).unwrap_or(disclaimer).error(error));
            }
            if let Some(spec) = written(index) {
                self.refuse_cancelled_phrases(spec, index as u32)?;
            }
        }
        Ok(())
    }

    /// A plain phrase that does not fire on itself can fire nowhere.
    fn refuse_cancelled_phrases(&self, spec: &RuleSpec, id: u32) -> Result<()> {
        let conditions = &self.conditions[self.rules[id as usize].conditions as usize];
        if spec.about.is_some() || conditions.unless.is_empty() && spec.not_near.is_empty() && spec.require.is_none() {
            return Ok(());
        }
        for (item, is_trigger) in
            spec.forbid.iter().map(|item| (item, false)).chain(spec.when.iter().map(|item| (item, true)))
        {
            let Item::Phrase(phrase) = &item.value else { continue };
            if !matches!(syntax::parse(phrase)?.as_slice(), [Part::Words(_)]) {
                continue;
            }
            let fires = |text: &str| {
                let matcher = Matcher::of(self, text);
                matcher.hits.iter().any(|hit| hit.rule == id && hit.is_trigger == is_trigger)
                    && (!is_trigger || matcher.lacks_notice(id))
            };
            if !fires(phrase) && !fires(&format!("x {phrase} x")) {
                return Err(
                    item.error(format!("this phrase can never fire: the rule `{}` itself always cancels it", spec.id))
                );
            }
        }
        Ok(())
    }
}
