//! Decides one call of a known tool: every reason to deny first, then every reason to ask.

use std::borrow::Cow;

use rust_decimal::Decimal;
use serde_json::Value;

use super::args::{count, guess_records, leaf_texts, number};
use super::decision::{Decision, Outcome};
use super::destinations::recipients;
use super::effect::{Effect, Effects};
use super::spec::{Afterwards, Limit, Then};
use super::tools::{Listing, Tool};
use super::trust::Trust;
use super::{Policy, paths};
use crate::Result;
use crate::config::Amount;
use crate::host::Host;
use crate::text::{among, identifier_words, links};

const TELL_THE_USER: &str = "Tell the user, and go on without it.";
const PUT_IT_TO_A_PERSON: &str = "Describe the call, and let a person approve it.";

/// What a session has done so far.
#[derive(Clone, Default)]
pub(crate) struct History {
    pub routine: Option<String>,
    pub has_read_untrusted: bool,
    pub spent: Amount,
    pub records: Amount,
    pub trust: Trust,
}

pub(crate) struct Call<'a> {
    pub tool: &'a Tool,
    /// The tool's own, and any that the host adds.
    pub effects: Effects,
    pub args: &'a Value,
    pub facts: &'a Value,
    pub history: Option<&'a History>,
    pub host: &'a dyn Host,
}

/// What a call takes from the budgets. `None` where the arguments do not say.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub records: Option<Decimal>,
    pub amount: Option<Decimal>,
}

impl Call<'_> {
    fn spends(&self) -> bool {
        self.effects.has(Effect::Spend) || self.tool.amount.is_some()
    }

    pub fn usage(&self) -> Usage {
        let total = |path: &super::ArgPath, measure: fn(&Value) -> Option<Decimal>| {
            let selection = path.select(self.args);
            selection
                .values
                .iter()
                .try_fold(Decimal::ZERO, |total, value| total.checked_add(measure(value)?))
                .filter(|_| !selection.has_holes)
        };
        let records = match &self.tool.records {
            Some(path) => total(path, count),
            None => {
                guess_records(self.args).map(|records| records.max(Decimal::from(u8::from(self.effects.changes()))))
            }
        };
        let amount = match &self.tool.amount {
            Some(path) => total(path, |value| number(value).filter(|amount| *amount >= Decimal::ZERO)),
            None => (!self.spends()).then_some(Decimal::ZERO),
        };
        Usage { records, amount }
    }

    /// The declared destinations, or `None` if some that should be there are not.
    fn destinations(&self) -> Option<Vec<Cow<'_, str>>> {
        let selections: Vec<_> =
            self.tool.to.iter().filter(|path| !path.is_absent(self.args)).map(|path| path.select(self.args)).collect();
        let is_whole = selections.iter().all(|selection| !selection.has_holes);
        is_whole.then(|| {
            selections.iter().flat_map(|selection| &selection.values).flat_map(|value| leaf_texts(value)).collect()
        })
    }

    /// Of a send: the arguments with such names, whether or not the policy declares them.
    fn likely_recipients(&self, words: &str) -> impl Iterator<Item = Cow<'_, str>> {
        let mut likely = Vec::new();
        if self.effects.has(Effect::Send) {
            Self::arguments_named(self.args, words, &mut likely);
        }
        likely.into_iter().flat_map(leaf_texts)
    }

    /// The arguments, at any depth, whose names end in one of these words.
    fn arguments_named<'v>(value: &'v Value, words: &str, found: &mut Vec<&'v Value>) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| Self::arguments_named(item, words, found)),
            Value::Object(fields) => {
                for (key, field) in fields.iter().filter(|field| !field.1.is_null()) {
                    match identifier_words(key).last() {
                        Some(last) if among(last, words) => found.push(field),
                        _ => Self::arguments_named(field, words, found),
                    }
                }
            }
            _ => {}
        }
    }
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

    pub fn evaluate(&self, call: &Call) -> Result<Decision> {
        let usage = call.usage();
        // Of the strictest objections, the first.
        let mut strictest: Option<Decision> = None;
        let mut object = |objection: Option<Decision>| {
            if objection.as_ref().map(|next| next.outcome) > strictest.as_ref().map(|first| first.outcome) {
                strictest = objection;
            }
        };
        object(self.path_rule(call));
        object(self.limits(call, usage));
        object(Self::conditions(call, Then::Deny));
        object(self.opt_out(call)?);
        object(self.untrusted(call));
        object(self.needs_session(call));
        object(Self::conditions(call, Then::Ask));
        object(self.gates(call, usage));
        let Some(decision) = strictest else {
            return Ok(Decision::new(
                Outcome::Allow,
                if call.tool.listing == Listing::ByPath { "path" } else { "allow_list" },
                "The policy allows this call.",
            ));
        };
        match call.history.and_then(|history| history.routine.as_ref()) {
            Some(routine) if decision.outcome == Outcome::Ask => Self::in_routine(call, routine, decision),
            _ => Ok(decision),
        }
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

    fn path_rule(&self, call: &Call) -> Option<Decision> {
        if !call.tool.group.has_paths() {
            return None;
        }
        let (mut values, mut is_whole) = (Vec::new(), true);
        for selection in call.tool.paths.iter().map(|path| path.select(call.args)) {
            values.extend(selection.values);
            is_whole &= !selection.has_holes;
        }
        if call.tool.paths.is_empty() {
            is_whole = call.args.get("path").is_some_and(|path| !path.is_null());
            // A second path under another name must pass too.
            Call::arguments_named(
                call.args,
                "path paths destination dest dst src source target filename dir directory folder",
                &mut values,
            );
        }
        let values: Vec<&Value> = values
            .into_iter()
            .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
            .collect();
        let roots = if call.effects.changes() {
            call.tool.group.allow_write.as_deref().unwrap_or_default()
        } else {
            call.tool.roots()
        };
        let admitted = values.iter().try_fold(true, |all, value| {
            Ok::<_, crate::Error>(
                all && value.as_str().map_or(Ok(false), |path| paths::admits(roots, path, call.host))?,
            )
        });
        let reason = match admitted {
            _ if !is_whole || values.is_empty() => "The call lacks a path that the policy must check.",
            Ok(true) => return None,
            Ok(false) => "A path leads outside the places that the policy allows.",
            Err(_) => "It could not be established where a path really leads.",
        };
        Some(Decision::deny(
            "path",
            reason,
            format!("Use a path inside {}.", roots.iter().map(|root| root.as_str()).collect::<Vec<_>>().join(" or ")),
        ))
    }

    fn limits(&self, call: &Call, usage: Usage) -> Option<Decision> {
        if let (Some(path), None) = (&call.tool.amount, usage.amount) {
            return Some(Decision::deny(
                "amount",
                format!("The amount in `{}` is missing, negative or not a number.", path.written),
                "Give the amount as a number.",
            ));
        }
        let exceeded = |limit: &Limit, wanted: Option<Decimal>, used: Decimal| {
            let bounds = [(&limit.per_call, Decimal::ZERO, "call"), (&limit.per_session, used, "session")];
            let is_over = |used: Decimal, bound: Decimal| {
                wanted.and_then(|wanted| wanted.checked_add(used)).is_none_or(|total| total > bound)
            };
            let (bound, scope) = bounds.into_iter().find_map(|(bound, used, scope)| {
                Some((bound.as_ref().filter(|bound| is_over(used, bound.value.0))?.value.0, scope))
            })?;
            Some(format!(
                "{} the limit of {bound} per {scope}.",
                if wanted.is_some() { "would pass" } else { "is not stated, so it counts as over" }
            ))
        };
        let (spent, changed) = call.history.map_or(Default::default(), |history| (history.spent.0, history.records.0));
        let spending = call.spends().then(|| exceeded(&self.limits.spend, usage.amount, spent)).flatten();
        let records = || {
            exceeded(&self.limits.records, usage.records, if call.effects.changes() { changed } else { Decimal::ZERO })
        };
        match spending {
            Some(excess) => Some(Decision::deny("limit.spend", format!("The cost {excess}"), Effect::Spend.instead())),
            None => records().map(|excess| {
                Decision::deny(
                    "limit.records",
                    format!("The number of records {excess}"),
                    "Stop and report how many records the task needs.",
                )
            }),
        }
    }

    fn needs_session(&self, call: &Call) -> Option<Decision> {
        let is_budgeted = self.limits.records.per_session.is_some() && call.effects.changes()
            || self.limits.spend.per_session.is_some() && call.spends();
        (call.history.is_none() && is_budgeted).then(|| {
            Decision::deny(
                "needs_session",
                "The policy has a limit per session, which only a session can keep.",
                "Authorize this call through a session.",
            )
        })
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

    fn opt_out(&self, call: &Call) -> Result<Option<Decision>> {
        let Some(spec) = &self.opt_out else { return Ok(None) };
        let deny = |reason, instead| Ok(Some(Decision::deny("opt_out", reason, instead)));
        let has_none = !call.tool.to.is_empty() && call.tool.to.iter().all(|path| path.is_absent(call.args));
        let Some(mut destinations) = call.destinations().filter(|_| !has_none) else {
            return deny(
                "A destination is missing, so it cannot be held against the opt-out list.",
                "Name every destination.",
            );
        };
        destinations.extend(call.likely_recipients("to cc bcc recipient recipients email emails phone phones"));
        if destinations.is_empty() {
            return Ok(None);
        }
        match self.opt_out_list(spec, call.host)? {
            Err(reason) => deny(reason, "Ask a person to refresh the opt-out list."),
            Ok(list) if destinations.iter().any(|destination| list.lists(destination)) => {
                deny("A destination is on the opt-out list.", "Leave that person out.")
            }
            Ok(_) => Ok(None),
        }
    }

    fn untrusted(&self, call: &Call) -> Option<Decision> {
        let has_read = call.history.map_or(!self.untrusted.readers.is_empty(), |history| history.has_read_untrusted);
        if !has_read || call.effects == Effects::of(Effect::Read) {
            return None;
        }
        let instead = call.effects.worst().map_or(PUT_IT_TO_A_PERSON, Effect::instead);
        let reason = match self.untrusted.afterwards {
            Afterwards::Deny => {
                return Some(Decision::deny(
                    "untrusted",
                    "The agent has read untrusted content, so it may now only read.",
                    "Report what you found; a separate step acts on it.",
                ));
            }
            Afterwards::Ask => "The agent has read untrusted content, so anything but a read waits for a person.",
            Afterwards::AskUnlessVouched => {
                self.unvouched(call, call.history.map_or(&Trust::default(), |history| &history.trust))?
            }
        };
        Some(Decision::ask("untrusted", reason, instead))
    }

    fn unvouched(&self, call: &Call, trust: &Trust) -> Option<&'static str> {
        let texts = leaf_texts(call.args);
        if call.effects.has(Effect::Delete) || call.effects.has(Effect::Admin) {
            let is_typed = !texts.is_empty() && texts.iter().all(|text| trust.was_typed(text));
            return (!is_typed).then_some(
                "The agent has read untrusted content, and the user did not type every argument of this call.",
            );
        }
        let vouches = |destination: &str| trust.vouches(destination, &self.untrusted.vouched_by.known);
        let each_is_vouched = |text: &Cow<str>| {
            vouches(text) || Some(recipients(text)).is_some_and(|all| !all.is_empty() && all.into_iter().all(vouches))
        };
        let mut others = call.likely_recipients("to cc bcc recipient recipients").filter(|text| text.contains('@'));
        let others_are_vouched = others.all(|text| each_is_vouched(&text));
        let Some(destinations) =
            call.destinations().filter(|declared| others_are_vouched && declared.iter().all(each_is_vouched))
        else {
            return Some("The agent has read untrusted content, and nobody trusted named a destination of this call.");
        };
        if !texts.iter().flat_map(|text| links::find(text)).all(vouches) {
            return Some("The agent has read untrusted content, and nobody trusted named a link in this call.");
        }
        let fetches_link =
            call.effects.worst() == Some(Effect::Fetch) && texts.iter().any(|text| links::find(text).next().is_some());
        (destinations.is_empty()
            && !fetches_link
            && call.effects.without(Effects::of(Effect::Read)) != Effects::of(Effect::Write))
        .then_some("The agent has read untrusted content, and this call has no destination that could be vouched for.")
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
        if let Some(effect) = effects.among(self.gates.effects).worst() {
            Some(Decision::ask(
                ["gate.", effect.name()].concat(),
                [name, " ", effect.verb(), ", which waits for a person."].concat(),
                effect.instead(),
            ))
        } else if let Some(gate) = passed(self.gates.spending_above, usage.amount) {
            Some(Decision::ask(
                "gate.spend",
                format!("The cost {} {gate}, which waits for a person.", verb(usage.amount)),
                Effect::Spend.instead(),
            ))
        } else if let Some(gate) = passed(self.gates.records_above, usage.records) {
            Some(Decision::ask(
                "gate.records",
                format!("The number of records {} {gate}, which waits for a person.", verb(usage.records)),
                Effect::Write.instead(),
            ))
        } else if call.tool.effects.worst().is_none() {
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
