//! Refuses rules that their own parts keep from ever firing, or from ever being satisfied.

use crate::check::language::spec::{Item, RuleSpec};
use crate::check::language::syntax::{self, Part};
use crate::check::matcher::program::Program;
use crate::check::matcher::run::Matcher;
use crate::error::Place;
use crate::{Error, Result};

impl Program {
    /// `own` are the policy's rules, which follow the packs'.
    pub(crate) fn refuse_dead_rules(&self, own: &[&RuleSpec], disclaimer: Option<Place>) -> Result<()> {
        let written = |index: usize| own.get(index.checked_sub(self.built_in)?);
        for (index, rule) in self.rules.iter().enumerate() {
            // The packs' own notices pass the packs' own rules.
            let may_clash = !own.is_empty() || disclaimer.is_some();
            let notices = rule.notices.chunk_by(PartialEq::eq).filter(|_| may_clash);
            let hits: Vec<_> = notices.flat_map(|alike| Matcher::of(self, &alike[0]).hits).collect();
            if let Some(hit) = hits.iter().find(|hit| !hit.is_trigger && self.rules[hit.rule as usize].blocks) {
                let error = format!(
                    "the notice of `{}` breaks the rule `{}`, so no draft that needs it could pass",
                    rule.id, self.rules[hit.rule as usize].id
                );
                let notice = written(index).and_then(|spec| spec.require.as_ref()?.place);
                let forbidder = written(hit.rule as usize).and_then(|spec| spec.id.place);
                return Err(Error::policy(error).at(notice.or(forbidder).or(disclaimer)));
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
