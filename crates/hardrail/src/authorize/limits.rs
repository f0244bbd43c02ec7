//! What a call takes from the budgets, and the hard stops on it.

use rust_decimal::Decimal;

use super::Policy;
use super::args::number;
use super::decision::Decision;
use super::effect::Effect;
use super::evaluate::Call;
use super::found::{currencies, records};
use super::spec::{Limit, Limits};
use crate::Result;
use crate::config::{Amount, Spanned};

/// `None` where the arguments do not say.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub records: Option<Decimal>,
    pub amount: Option<Decimal>,
}

impl Limits {
    pub(super) fn validate(&self) -> Result<()> {
        let mut bounds = [&self.spend, &self.records].into_iter().flat_map(Limit::bounds);
        match (bounds.find(|bound| bound.value.0.is_sign_negative()), &self.records.currency, &self.spend.currency) {
            (Some(negative), ..) => Err(negative.error("a limit cannot be negative")),
            (_, Some(currency), _) => Err(currency.error("records have no currency").with_help("put it under `spend`")),
            (.., Some(code)) if !(3..=5).contains(&code.len()) || !currencies::is_code(&code.to_uppercase()) => {
                Err(code.error(format!("`{code}` is not the code of a currency")).with_help("write it like USD or EUR"))
            }
            _ => Ok(()),
        }
    }
}

impl Limit {
    pub fn bounds(&self) -> impl Iterator<Item = &Spanned<Amount>> {
        self.per_call.iter().chain(&self.per_session)
    }

    fn excess(&self, wanted: Option<Decimal>, used: Decimal) -> Option<String> {
        let bounds = [(&self.per_call, Decimal::ZERO, "call"), (&self.per_session, used, "session")];
        let is_over = |used: Decimal, bound: Decimal| {
            wanted.and_then(|wanted| wanted.checked_add(used)).is_none_or(|total| total > bound)
        };
        let (bound, scope) = bounds.into_iter().find_map(|(bound, used, scope)| {
            Some((bound.as_ref().filter(|bound| is_over(used, bound.value.0))?.value.0, scope))
        })?;
        let verb = if wanted.is_some() { "would pass" } else { "is not stated, so it counts as over" };
        Some(format!("{verb} the limit of {bound} per {scope}."))
    }
}

impl Policy {
    pub(super) fn usage(&self, call: &Call) -> Usage {
        let counts_records = call.history.is_some()
            || self.gates.records_above.is_some()
            || self.limits.records.bounds().next().is_some();
        let amount = match &call.tool.amount {
            Some(path) => path.total(call.args, |value| number(value).filter(|amount| *amount >= Decimal::ZERO)),
            None => (!call.effects.has(Effect::Spend)).then_some(Decimal::ZERO),
        };
        Usage { records: counts_records.then(|| records::count(call.tool, call.args)).flatten(), amount }
    }

    pub(super) fn money(&self, call: &Call, usage: Usage) -> Option<Decision> {
        if let (Some(path), None) = (&call.tool.amount, usage.amount) {
            let reason = format!("The amount in `{}` is missing, negative or not a number.", path.written);
            return Some(Decision::deny("amount", reason, "Give the amount as a number."));
        }
        let currency = self.limits.spend.currency.as_ref().filter(|_| call.effects.has(Effect::Spend))?;
        (!currencies::is_in(currency, call.tool, call.args)).then(|| {
            let reason = format!("The policy's amounts are in {currency}, and this call does not keep to that.");
            Decision::deny("currency", reason, format!("Give the amount in {currency}, or stop and report it."))
        })
    }

    pub(super) fn limits(&self, call: &Call, usage: Usage) -> Option<Decision> {
        let (spent, changed) = call.history.map_or(Default::default(), |history| (history.spent.0, history.records.0));
        if let Some(excess) = self.limits.spend.excess(usage.amount, spent).filter(|_| call.effects.has(Effect::Spend))
        {
            return Some(Decision::deny("limit.spend", format!("The cost {excess}"), Effect::Spend.instead()));
        }
        let excess =
            self.limits.records.excess(usage.records, if call.effects.changes() { changed } else { Decimal::ZERO })?;
        let instead = "Stop and report how many records the task needs.";
        Some(Decision::deny("limit.records", format!("The number of records {excess}"), instead))
    }

    pub(super) fn needs_session(&self, call: &Call) -> Option<Decision> {
        let is_budgeted = self.limits.records.per_session.is_some() && call.effects.changes()
            || self.limits.spend.per_session.is_some() && call.effects.has(Effect::Spend);
        (call.history.is_none() && is_budgeted).then(|| {
            Decision::deny(
                "needs_session",
                "The policy has a limit per session, which only a session can keep.",
                "Authorize this call through a session.",
            )
        })
    }
}
