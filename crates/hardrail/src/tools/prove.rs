//! Answers "can this agent ever ...?" with never, a counterexample that the real engine has passed, or cannot tell.

use serde::Serialize;
use serde_json::{Value, json};

use super::trials::Setting;
use crate::authorize::Effects;
use crate::runtime::notices::notices;
use crate::{Effect, Guard, Host, Outcome, Result};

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
    let exceptions = written.iter().flat_map(|rule| rule.exceptions()).filter(|words| !words.contains(['<', '|']));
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
    let (mut rules, mut undecided) = (Vec::new(), Vec::new());
    // Overwriting is a kind of writing, and a write overwrites where its file exists.
    let has_it = |effects: Effects| effects.has(effect) || effect == Effect::Write && effects.has(Effect::Overwrite);
    for tool in guard.tools_to_try().iter().filter(|tool| has_it(tool.widest_effects()) || tool.effects.is_unknown()) {
        let routines = guard.excepted_routines(tool, host)?;
        let effects = if has_it(tool.effects) { tool.effects } else { tool.widest_effects() };
        let objection = guard.standing_objection(tool, effects);
        if let Some(objection) = objection.filter(|objection| objection.outcome == Outcome::Deny || routines.is_empty())
        {
            rules.push(objection.rule.into_owned());
            continue;
        }
        for routine in [None].into_iter().chain(routines.into_iter().map(Some)).filter(|_| has_it(tool.effects)) {
            let (call, decision) = guard.best_call(tool, Setting { routine, after_untrusted: false }, host)?;
            if decision.outcome == Outcome::Allow {
                return Ok(Proof {
                    counterexample: Some(json!(call)),
                    ..Proof::new(Answer::Counterexample, "This call is allowed with nobody asked.")
                });
            }
        }
        undecided.push(tool.name.clone());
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
