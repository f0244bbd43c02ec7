//! Runs the examples that a policy and its packs carry.

use serde::Serialize;
use serde_json::Value;

use super::explain::{Explanation, explain};
use super::trials::Setting;
use crate::authorize::Listing;
use crate::config::Table;
use crate::redact::OneWay;
use crate::{Effect, Guard, Host, Request, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// The rule did not fire on a draft that it must reject.
    Miss,
    /// The rule fired on a draft that it must let pass.
    FalseAlarm,
    WrongOutcome,
}

#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// The rule or the tool.
    pub subject: String,
    pub detail: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Guess {
    pub tool: String,
    /// With no guess, the tool's calls ask.
    pub effect: Option<Effect>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct TestReport {
    /// The policy's own examples that hold.
    pub passed: usize,
    /// Those of the packs, which say nothing of the policy's own rules.
    pub passed_in_packs: usize,
    pub failures: Vec<Failure>,
    pub guessed_effects: Vec<Guess>,
}

impl TestReport {
    fn count(&mut self, is_own: bool, failure: Option<Failure>) {
        *if is_own { &mut self.passed } else { &mut self.passed_in_packs } += usize::from(failure.is_none());
        self.failures.extend(failure);
    }
}

/// Each example call is decided in a fresh session. Nothing is recorded.
pub fn run(guard: &Guard, host: &dyn Host) -> Result<TestReport> {
    let mut report = TestReport { guessed_effects: guard.guessed_effects(), ..TestReport::default() };
    let checker = &guard.engines.loaded.checker;
    for (index, rule) in checker.written_rules(&guard.engines.loaded.spec.compliance)?.iter().enumerate() {
        let of_claims = rule.claims.iter().map(|claim| (&claim.examples, Some(&claim.name.value)));
        for (examples, claim) in of_claims.chain([(&rule.examples, None)]) {
            let failing = examples.fail.iter().map(|draft| (draft, true, FailureKind::Miss));
            for (draft, must_fire, kind) in
                failing.chain(examples.pass.iter().map(|draft| (draft, false, FailureKind::FalseAlarm)))
            {
                let verdict = guard.check(draft)?;
                // Where two claims overlap, the verdict names only the first.
                let is_seen = |seen: &Explanation| {
                    seen.rule == *rule.id && seen.claim.as_ref() == claim && seen.cancelled_by.is_none()
                };
                let fired =
                    verdict.violations.iter().chain(&verdict.warnings).any(|violation| violation.rule == *rule.id)
                        && (claim.is_none()
                            || !must_fire
                            || explain(&guard.internal().without_env_secrets(), draft)?.iter().any(is_seen));
                report.count(
                    index >= checker.built_in,
                    (fired != must_fire).then(|| Failure {
                        kind,
                        subject: claim.map_or_else(|| rule.id.value.clone(), |claim| format!("{}: {claim}", rule.id)),
                        detail: guard.engines.redactor.redact(draft, &mut OneWay).into_owned(),
                    }),
                );
            }
        }
    }
    let object =
        |table: &Table<Value>| table.iter().map(|(key, value)| (key.value.clone(), value.clone())).collect::<Value>();
    for example in &guard.engines.loaded.spec.examples {
        let setting = Setting { routine: example.routine.as_deref(), after_untrusted: example.after_untrusted };
        let mut session = guard.trial_session(setting, host)?;
        let decision = session
            .authorize(Request::new(&example.tool, &object(&example.args)).with_facts(&object(&example.facts)), host)?;
        let detail = format!(
            "expected {}, got {} by {}: {}",
            example.expect.name(),
            decision.outcome.name(),
            decision.rule,
            decision.reason
        );
        report.count(
            true,
            (decision.outcome != example.expect).then(|| Failure {
                kind: FailureKind::WrongOutcome,
                subject: example.tool.clone(),
                detail,
            }),
        );
    }
    Ok(report)
}

impl Guard {
    pub(crate) fn guessed_effects(&self) -> Vec<Guess> {
        let tools = self
            .engines
            .loaded
            .policy
            .catalogue
            .tools
            .iter()
            .filter(|tool| tool.is_guessed && tool.listing != Listing::Deny);
        tools
            .map(|tool| Guess {
                tool: tool.name.clone(),
                effect: tool.effects.worst().filter(|_| !tool.effects.is_unknown()),
            })
            .collect()
    }
}
