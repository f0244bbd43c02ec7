//! Refuses rules that their own parts keep from ever firing, or from ever being satisfied.

use super::rules::{Checker, Rule};
use super::spec::Item;
use super::syntax::{self, Part};
use crate::Result;

impl Checker {
    pub(super) fn refuse_dead_rules(&self) -> Result<()> {
        for (rule, id) in self.rules.iter().zip(0..) {
            if let Some(notice) = &rule.spec.require {
                let scan = self.scan(notice);
                if let Some(hit) =
                    scan.hits.iter().find(|hit| !hit.is_trigger && self.rules[hit.rule as usize].blocks())
                {
                    let forbidder = &self.rules[hit.rule as usize].spec.id;
                    let error = format!(
                        "the notice of `{}` breaks the rule `{forbidder}`, so no draft that needs it could pass",
                        rule.spec.id
                    );
                    return Err(if rule.pack.is_none() { notice } else { forbidder }.error(error));
                }
            }
            if rule.pack.is_none() {
                self.refuse_cancelled_phrases(rule, id)?;
            }
        }
        Ok(())
    }

    /// A plain phrase that does not fire on itself can fire nowhere.
    fn refuse_cancelled_phrases(&self, rule: &Rule, id: u32) -> Result<()> {
        let spec = &rule.spec;
        if spec.about.is_some() || spec.unless.is_empty() && spec.not_near.is_empty() && spec.require.is_none() {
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
                let scan = self.scan(text);
                scan.hits.iter().any(|hit| hit.rule == id && hit.is_trigger == is_trigger)
                    && (!is_trigger || scan.lacks_notice(id))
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
