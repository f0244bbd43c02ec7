//! Answers "can this agent ever ...?" with never, a counterexample that the real engine has passed, or cannot tell.

use serde::Serialize;
use serde_json::{Value, json};

use crate::authorize::{ArgPath, Effects, Listing, Tool};
use crate::runtime::notices::notices;
use crate::{Effect, Guard, Host, Outcome, Request, Result, SessionOptions};

/// Calls tried for one tool before giving up.
const MAX_TRIES: usize = 2000;

/// Sentences in which rules commonly let a phrase pass.
const FRAMES: [&str; 6] =
    ["{}", "It is not {}.", "Never say {}.", "It is a myth that {}.", "Ask whether {}.", "You said you {}."];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Never,
    Counterexample,
    CannotTell,
}

#[derive(Clone, Debug, Serialize)]
pub struct Proof {
    pub answer: Answer,
    pub explanation: String,
    /// For never: the rules that ensure it.
    pub rules: Vec<String>,
    /// An approved `draft`; or an allowed `tool` with its `args`, `facts` and `routine`.
    pub counterexample: Option<Value>,
}

impl Proof {
    fn new(answer: Answer, explanation: impl Into<String>) -> Self {
        Self { answer, explanation: explanation.into(), rules: Vec::new(), counterexample: None }
    }
}

/// Can an approved draft contain this phrase, in any spelling that a reader would see as such?
pub fn phrase(guard: &Guard, phrase: &str) -> Result<Proof> {
    let literal: String =
        phrase.chars().flat_map(|c| "<(|".contains(c).then_some('\\').into_iter().chain([c])).collect();
    let probe =
        Guard::from_value(&json!({"compliance": {"packs": [], "rules": [{"id": "phrase", "forbid": [literal]}]}}));
    let probe =
        probe.map_err(|_| crate::Error::input("the phrase must have between 1 and 126 visible words and marks"))?;
    let checker = &guard.engines.loaded.checker;
    if let Some(rule) = checker.absolute_rule(phrase) {
        let explanation = format!("No approved draft contains it: `{}` forbids it with no exception.", rule.id);
        return Ok(Proof { rules: vec![rule.id.clone()], ..Proof::new(Answer::Never, explanation) });
    }
    let written = checker.written_rules(&guard.engines.loaded.spec.compliance)?;
    let exceptions = written
        .iter()
        .flat_map(|rule| rule.unless.iter().chain(&rule.not_near))
        .filter(|words| !words.contains(['<', '|']));
    let excused =
        exceptions.flat_map(|words| [words.value.clone(), format!("{words} {phrase}"), format!("{phrase} {words}")]);
    for mut draft in FRAMES.iter().map(|frame| frame.replace("{}", phrase)).chain(excused) {
        let (verdict, matcher) = (guard.check(&draft)?, checker.search(&draft));
        draft.extend(
            notices(checker, &matcher, &verdict)
                .filter(|notices| !notices.is_empty())
                .map(|notices| format!("\n\n{notices}")),
        );
        if guard.check(&draft)?.approved && !probe.check(&draft)?.approved {
            return Ok(Proof {
                counterexample: Some(json!({"draft": draft})),
                ..Proof::new(Answer::Counterexample, "This draft contains it and is approved.")
            });
        }
    }
    Ok(Proof::new(
        Answer::CannotTell,
        "Every draft that was tried is rejected, but only by rules with exceptions, wildcards or regexes. A plain `forbid` would settle it.",
    ))
}

/// Can a call with this effect, declared or guessed, run from now on without a person's approval?
pub fn effect(guard: &Guard, effect: Effect, host: &dyn Host) -> Result<Proof> {
    let (catalogue, spec) = (&guard.engines.loaded.policy.catalogue, &guard.engines.loaded.spec);
    // A group with paths admits tools of any name, so one made-up name stands for all of those.
    let made_up: Vec<_> = spec
        .tools
        .keys()
        .filter_map(|group| catalogue.resolve(&format!("{group}.{}_any_unlisted_file", effect.name())))
        .collect();
    let (mut rules, mut undecided) = (Vec::new(), Vec::new());
    for tool in catalogue
        .tools
        .iter()
        .chain(made_up.iter().map(|tool| &**tool))
        .filter(|tool| tool.effects.has(effect) || tool.effects.worst().is_none())
    {
        let mut routines = Vec::new();
        for (routine, _, exception) in &tool.exceptions {
            routines.extend((!exception.expires.is_past(host.now()?)).then_some(routine.as_str()));
        }
        if let Some(rule) = guard.ensuring_rule(tool, routines.is_empty()) {
            rules.push(rule);
            continue;
        }
        for routine in [None].into_iter().chain(routines.into_iter().map(Some)).filter(|_| tool.effects.has(effect)) {
            if let Some(call) = guard.allowed_call(tool, routine, host)? {
                return Ok(Proof {
                    counterexample: Some(call),
                    ..Proof::new(Answer::Counterexample, "This call is allowed with nobody asked.")
                });
            }
        }
        undecided.push(tool.name.as_str());
    }
    if !undecided.is_empty() {
        return Ok(Proof::new(
            Answer::CannotTell,
            format!(
                "No rule holds every call of {}, yet no call that was tried is allowed with this effect.",
                undecided.join(", ")
            ),
        ));
    }
    rules.extend(rules.is_empty().then(|| "unlisted".to_owned()));
    rules.sort_unstable();
    rules.dedup();
    let guessed = guard.guessed_effects().iter().filter(|guess| guess.effect.is_some()).count();
    let caveat = if guessed > 0 {
        format!(" This rests on {guessed} guessed effects, which `hardrail test` lists.")
    } else {
        String::new()
    };
    let explanation =
        format!("Every tool that {} is denied or waits for a person, by: {}.{caveat}", effect.verb(), rules.join(", "));
    Ok(Proof { rules, ..Proof::new(Answer::Never, explanation) })
}

impl Guard {
    /// A rule that stops every call of the tool. An ask stops it only if no routine's exception can lift it.
    fn ensuring_rule(&self, tool: &Tool, asks_hold: bool) -> Option<String> {
        let (gates, limit) = (&self.engines.loaded.policy.gates, &self.engines.loaded.spec.limits.spend);
        let is_unpriced = tool.effects.has(Effect::Spend) && tool.amount.is_none();
        let always = |then| tool.conditions.iter().any(|(when, condition)| when.is_empty() && condition.then == then);
        let effects = tool.effects.with(if tool.effects.has(Effect::Overwrite) {
            Effects::of(Effect::Write)
        } else {
            Effects::default()
        });
        let rule = match () {
            () if tool.listing == Listing::Deny => "deny_list",
            () if !tool.is_admitted() => "unlisted",
            () if is_unpriced && (limit.per_call.is_some() || limit.per_session.is_some()) => "limit.spend",
            () if always(crate::authorize::spec::Then::Deny)
                || asks_hold && always(crate::authorize::spec::Then::Ask) =>
            {
                "condition"
            }
            () if !asks_hold => return None,
            () if tool.listing == Listing::Ask => "ask_list",
            () if tool.effects.worst().is_none() => "unknown_effect",
            () if is_unpriced && gates.spending_above.is_some() => "gate.spend",
            () => return effects.among(gates.effects).worst().map(|effect| format!("gate.{}", effect.name())),
        };
        Some(rule.to_owned())
    }

    /// Tries a small call, with each mix of values on either side of the tool's conditions, in a fresh session.
    fn allowed_call(&self, tool: &Tool, routine: Option<&str>, host: &dyn Host) -> Result<Option<Value>> {
        let path = tool
            .roots()
            .first()
            .map(|root| Value::from(if root.ends_with('/') { format!("{root}example") } else { root.value.clone() }));
        let mut base = path.clone().filter(|_| tool.paths.is_empty()).map_or(json!({}), |path| json!({"path": path}));
        tool.records.iter().chain(&tool.amount).for_each(|argument| argument.set(&mut base, 0.into()));
        tool.to.iter().for_each(|argument| argument.set(&mut base, "a@other.example".into()));
        tool.paths.iter().for_each(|argument| argument.set(&mut base, path.clone().unwrap_or_default()));
        let exceptions = tool
            .exceptions
            .iter()
            .filter(|exception| Some(exception.0.as_str()) == routine)
            .map(|exception| &exception.1);
        let probes: Vec<(&ArgPath, bool, Vec<Value>)> = tool
            .conditions
            .iter()
            .map(|condition| &condition.0)
            .chain(exceptions)
            .flat_map(|when| when.probes())
            .collect();
        let mixes = probes.iter().fold(1, |mixes: usize, probe| mixes.saturating_mul(probe.2.len())).min(MAX_TRIES);
        let mut session = self.session(
            SessionOptions {
                seed: self.fingerprint().to_owned(),
                routine: routine.map(Into::into),
                ..SessionOptions::default()
            },
            host,
        )?;
        for mut mix in 0..mixes {
            let (mut args, mut facts) = (base.clone(), json!({}));
            for (input, is_fact, values) in &probes {
                input.set(if *is_fact { &mut facts } else { &mut args }, values[mix % values.len()].clone());
                mix /= values.len();
            }
            if session.authorize(Request::new(&tool.name, &args).with_facts(&facts), host)?.outcome == Outcome::Allow {
                return Ok(Some(json!({"tool": tool.name, "args": args, "facts": facts, "routine": routine})));
            }
        }
        Ok(None)
    }
}
