//! What becomes of each tool. Every statement here is the engine's answer to a call.

use rust_decimal::Decimal;
use serde::Serialize;
use serde_json::{Value, json};

use crate::authorize::spec::Afterwards;
use crate::authorize::{Resolved, Tool};
use crate::config::Text;
use crate::tools::trials::{Setting, TriedCall};
use crate::{Effect, Guard, Host, Outcome, Request, Result};

#[derive(Serialize)]
pub struct Permission {
    /// Its name, or what stands for the tools that a group admits by their paths.
    pub tool: String,
    /// The most that any call of it gets outside a routine. `None` if the calls that were tried do not settle it.
    pub outcome: Option<Outcome>,
    pub does: String,
    /// Why it is stopped, or when.
    pub remarks: Vec<String>,
    /// The call that fared best.
    pub example: TriedCall,
    /// The routines in which an exception may let it run unasked.
    pub routines: Vec<String>,
    #[serde(skip)]
    pub(super) is_risky: bool,
    #[serde(skip)]
    pub(super) changes: bool,
}

impl Permission {
    pub(super) fn may_run_unasked(&self) -> bool {
        self.outcome.is_none_or(|outcome| outcome == Outcome::Allow) || !self.routines.is_empty()
    }
}

pub(super) fn deeds(tool: &Tool) -> String {
    let verbs: Vec<&str> =
        Effect::ALL.into_iter().filter(|effect| tool.effects.has(*effect)).map(Effect::verb).collect();
    match (tool.effects.is_unknown(), tool.is_guessed) {
        (true, _) => "not known".to_owned(),
        (_, true) if tool.amount.is_none() => format!("{} (judged from its name)", verbs.join(" and ")),
        _ => verbs.join(" and "),
    }
}

fn happens(outcome: Outcome) -> &'static str {
    ["runs", "waits for a person", "is refused"][outcome as usize]
}

impl Guard {
    pub(super) fn permissions(&self, host: &dyn Host) -> Result<Vec<Permission>> {
        let tools = self.tools_to_try();
        tools
            .iter()
            .filter(|tool| tool.is_listed() || tool.is_admitted())
            .map(|tool| self.permission(tool, host))
            .collect()
    }

    fn permission(&self, tool: &Resolved, host: &dyn Host) -> Result<Permission> {
        let floor = self.standing_objection(tool, tool.effects).map_or(Outcome::Allow, |floor| floor.outcome);
        let (example, decision) = self.best_call(tool, Setting::default(), host)?;
        let mut remarks = Vec::new();
        let subject = if decision.reason.starts_with(&tool.name) { "It" } else { "it" };
        let reason = decision.reason.replacen(&tool.name, subject, 1);
        match decision.outcome {
            Outcome::Allow => {}
            outcome if outcome == floor => remarks.push(reason),
            _ => remarks.push(format!("No call that was tried got further than this, but another may: {reason}")),
        }
        if floor != Outcome::Deny && tool.group.has_paths() {
            let name = |root: &Text| {
                if root.trim_end_matches('/') == "." { "the whole working folder".into() } else { root.value.clone() }
            };
            let roots: Vec<String> = tool.roots().iter().map(name).collect();
            remarks.push(format!("Only in {}.", roots.join(", ")));
        }
        if decision.outcome != Outcome::Deny {
            remarks.extend(self.stricter_cases(tool, &example, decision.outcome, host)?);
        }
        let routines = if floor == Outcome::Deny { Vec::new() } else { self.excepted_routines(tool, host)? };
        remarks.extend(
            routines
                .iter()
                .map(|routine| format!("In the routine {routine}, a written exception lets it run unasked.")),
        );
        let group = tool.name.split('.').next().unwrap_or_default();
        let worst = tool.effects.worst().map_or("", Effect::verb);
        Ok(Permission {
            tool: if tool.is_listed() { tool.name.clone() } else { format!("any tool of {group} that {worst}") },
            outcome: (decision.outcome == floor).then_some(floor),
            does: deeds(tool),
            remarks,
            example,
            routines: routines.into_iter().map(Into::into).collect(),
            is_risky: !tool.effects.is_within(&[Effect::Read, Effect::Fetch, Effect::Write]),
            changes: tool.effects.changes(),
        })
    }

    /// Varies a call in each way that the policy has a rule for, and says which are stopped sooner.
    fn stricter_cases(&self, tool: &Tool, call: &TriedCall, usual: Outcome, host: &dyn Host) -> Result<Vec<String>> {
        let (gates, spec) = (&self.engines.loaded.policy.gates, &self.engines.loaded.spec);
        let above = |bound: Decimal| (bound.floor() + Decimal::ONE).to_string().parse::<Value>().unwrap_or_default();
        let mut cases = Vec::new();
        for bound in gates.records_above.into_iter().chain(spec.limits.records.per_call.as_ref().map(|limit| limit.0)) {
            let mut args = call.args.clone();
            match &tool.records {
                Some(path) => path.set(&mut args, above(bound)),
                None => args["limit"] = above(bound),
            }
            cases.push((format!("On more than {bound} records"), args, Setting::default()));
        }
        for bound in gates.spending_above.into_iter().chain(spec.limits.spend.bounds().map(|limit| limit.0).min()) {
            let mut args = call.args.clone();
            tool.amount.iter().for_each(|path| path.set(&mut args, above(bound)));
            cases.push((format!("Above {}", self.money(bound)), args, Setting::default()));
        }
        if !spec.untrusted.readers.is_empty() {
            let args = if tool.effects.has(Effect::Fetch) {
                json!({"url": "https://other.example"})
            } else {
                call.args.clone()
            };
            let setting = Setting { after_untrusted: true, routine: None };
            let call = match spec.untrusted.afterwards {
                Afterwards::AskUnlessVouched => "a call that nobody has vouched for",
                _ => "it",
            };
            cases.push((format!("After the agent has read untrusted content, {call}"), args, setting));
        }
        let mut remarks = Vec::new();
        for (case, args, setting) in cases {
            let request = Request::new(&call.tool, &args).with_facts(&call.facts);
            let outcome = self.trial_session(setting, host)?.authorize(request, host)?.outcome;
            let subject = if setting.after_untrusted { "" } else { " it" };
            remarks.extend((outcome > usual).then(|| format!("{case}{subject} {}.", happens(outcome))));
        }
        let replacing =
            self.standing_objection(tool, tool.widest_effects()).map_or(usual, |objection| objection.outcome);
        if replacing > usual {
            remarks.push(format!("Over a file that exists it {}.", happens(replacing)));
        }
        remarks.extend((!tool.conditions.is_empty()).then(|| "A condition below applies to it.".to_owned()));
        Ok(remarks)
    }

    pub(super) fn money(&self, amount: Decimal) -> String {
        let named = self.engines.loaded.spec.limits.spend.currency.as_ref().map(|code| code.to_uppercase());
        let currency = named.or(self.engines.loaded.policy.gates.currency.map(Into::into));
        currency.map_or_else(|| amount.to_string(), |currency| format!("{amount} {currency}"))
    }
}
