//! Decides one call of a known tool: every reason to deny first, then every reason to ask.

use rust_decimal::Decimal;
use serde_json::Value;

use super::Policy;
use super::decision::{Decision, Outcome};
use super::effect::{Effect, Effects};
use super::found::currencies;
use super::found::paths::Paths;
use super::limits::Usage;
use super::paths;
use super::spec::Then;
use super::tools::{Listing, Tool};
use super::trust::Trust;
use crate::Result;
use crate::config::Amount;
use crate::host::{Host, NoHost};

const TELL_THE_USER: &str = "Tell the user, and go on without it.";
pub(super) const PUT_IT_TO_A_PERSON: &str = "Describe the call, and let a person approve it.";

/// What a session has done so far.
#[derive(Clone, Default)]
pub(crate) struct History {
    pub routine: Option<String>,
    pub has_read_untrusted: bool,
    pub spent: Amount,
    pub records: Amount,
    pub trust: Trust,
}

#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub tool: &'a Tool,
    /// The tool's own, and any that the host adds.
    pub effects: Effects,
    pub args: &'a Value,
    pub facts: &'a Value,
    pub history: Option<&'a History>,
    pub host: &'a dyn Host,
}

/// A decision, with what the call turned out to do and to take.
pub(crate) struct Evaluation {
    pub decision: Decision,
    pub effects: Effects,
    pub usage: Usage,
}

/// Of the strictest objections, the first.
fn strictest<const N: usize>(objections: [Option<Decision>; N]) -> Option<Decision> {
    objections.into_iter().flatten().reduce(|first, next| if next.outcome > first.outcome { next } else { first })
}

impl Policy {
    /// Why no call of this tool can pass, if none can.
    pub fn refusal(tool: Option<&Tool>) -> Option<Decision> {
        match tool {
            Some(tool) if tool.listing == Listing::Deny => {
                Some(Decision::deny("deny_list", ["The policy denies ", &tool.name, "."].concat(), TELL_THE_USER))
            }
            Some(tool) if tool.is_admitted() => None,
            _ => Some(Decision::deny(
                "unlisted",
                "The policy does not allow this tool, or its name could mean more than one.",
                TELL_THE_USER,
            )),
        }
    }

    pub fn evaluate(&self, call: &Call) -> Result<Evaluation> {
        let (tool, args) = (call.tool, call.args);
        let has_paths = tool.group.has_paths() || tool.may_replace_files();
        let paths = if has_paths { Paths::all(tool, args) } else { Paths::default() };
        let misplaced = tool.group.has_paths().then(|| paths::objection(call, &paths)).flatten();
        let is_denied = misplaced.as_ref().is_some_and(|objection| objection.outcome == Outcome::Deny);
        let replaces = !is_denied && tool.may_replace_files() && paths::would_replace(call, &paths);
        let effects = if replaces { call.effects.with(Effects::of(Effect::Overwrite)) } else { call.effects };
        let call = &Call { effects, ..*call };
        let usage = self.usage(call);
        let objection = strictest([
            misplaced,
            self.money(call, usage),
            self.limits(call, usage),
            Self::conditions(call, Then::Deny),
            self.opt_out.as_ref().map(|opt_out| opt_out.objection(call)).transpose()?.flatten(),
            self.untrusted(call),
            self.needs_session(call),
            Self::conditions(call, Then::Ask),
            self.gates(call, usage),
        ]);
        let decision = match (objection, call.history.and_then(|history| history.routine.as_ref())) {
            (Some(ask), Some(routine)) if ask.outcome == Outcome::Ask => Self::in_routine(call, routine, ask)?,
            (Some(objection), _) => objection,
            (None, _) => Decision::new(
                Outcome::Allow,
                if tool.listing == Listing::ByPath { "path" } else { "allow_list" },
                "The policy allows this call.",
            ),
        };
        Ok(Evaluation { decision, effects, usage })
    }

    /// What stops every call of the tool that has these effects, whatever its arguments and history.
    pub fn standing_objection(&self, tool: &Tool, effects: Effects) -> Option<Decision> {
        let call = &Call { tool, effects, args: &Value::Null, facts: &Value::Null, history: None, host: &NoHost };
        let least = Usage {
            records: Some(u8::from(tool.records.is_none() && effects.changes()).into()),
            amount: (tool.amount.is_some() || !effects.has(Effect::Spend)).then_some(Decimal::ZERO),
        };
        let always = |then| {
            let is_always = tool.conditions.iter().any(|(when, condition)| when.is_empty() && condition.then == then);
            is_always.then(|| Self::conditions(call, then)).flatten()
        };
        strictest([
            Self::refusal(Some(tool)),
            self.limits(call, least),
            always(Then::Deny),
            always(Then::Ask),
            self.gates(call, least),
        ])
    }

    fn in_routine(call: &Call, routine: &str, ask: Decision) -> Result<Decision> {
        for (_, _, exception) in call
            .tool
            .exceptions
            .iter()
            .filter(|(name, when, _)| name == routine && when.surely_holds(call.args, call.facts))
        {
            if !exception.expires.is_past(call.host.now()?) {
                return Ok(Decision::new(
                    Outcome::Allow,
                    "exception",
                    format!("A written exception covers this call: {}", exception.because),
                ));
            }
        }
        let instead = format!("Propose it. {}", ask.instead.unwrap_or_default());
        Ok(Decision::deny("routine", format!("{} In a routine nobody is there to ask.", ask.reason), instead))
    }

    fn conditions(call: &Call, then: Then) -> Option<Decision> {
        call.tool.conditions.iter().filter(|(_, condition)| condition.then == then).find_map(|(when, condition)| {
            let because = condition.because.as_deref().unwrap_or("A condition of the policy applies.");
            let reason = match when.may_hold(call.args, call.facts) {
                Ok(false) => return None,
                Ok(true) => because.to_owned(),
                Err(input) => {
                    format!("{because} (`{input}` is missing, mistyped or unclear, which counts as a match.)")
                }
            };
            Some(if then == Then::Deny {
                Decision::deny("condition", reason, TELL_THE_USER)
            } else {
                Decision::ask("condition", reason, PUT_IT_TO_A_PERSON)
            })
        })
    }

    fn gates(&self, call: &Call, usage: Usage) -> Option<Decision> {
        let name = &call.tool.name;
        let passed =
            |gate: Option<Decimal>, value: Option<Decimal>| gate.filter(|gate| value.is_none_or(|value| value > *gate));
        let verb = |value: Option<Decimal>| {
            if value.is_some() { "is more than" } else { "is not stated, so it counts as more than" }
        };
        // Overwriting is a kind of writing.
        let effects = if call.effects.has(Effect::Overwrite) {
            call.effects.with(Effects::of(Effect::Write))
        } else {
            call.effects
        };
        let is_foreign =
            |currency| effects.has(Effect::Spend) && !currencies::names_only(currency, call.tool, call.args);
        let amount = usage.amount.filter(|_| !self.gates.currency.is_some_and(is_foreign));
        if let Some(effect) = effects.among(self.gates.effects).worst() {
            Some(Decision::ask(
                ["gate.", effect.name()].concat(),
                [name, " ", effect.verb(), ", which waits for a person."].concat(),
                effect.instead(),
            ))
        } else if let Some(gate) = passed(self.gates.spending_above, amount) {
            Some(Decision::ask(
                "gate.spend",
                format!("The cost {} {gate}, which waits for a person.", verb(amount)),
                Effect::Spend.instead(),
            ))
        } else if let Some(gate) = passed(self.gates.records_above, usage.records) {
            Some(Decision::ask(
                "gate.records",
                format!("The number of records {} {gate}, which waits for a person.", verb(usage.records)),
                Effect::Write.instead(),
            ))
        } else if call.effects.is_unknown() {
            Some(Decision::ask(
                "unknown_effect",
                format!("The policy does not say what {name} does, so it waits for a person."),
                PUT_IT_TO_A_PERSON,
            ))
        } else {
            (call.tool.listing == Listing::Ask).then(|| {
                Decision::ask("ask_list", format!("The policy holds {name} for a person."), PUT_IT_TO_A_PERSON)
            })
        }
    }
}
