//! Finds out what becomes of a tool by putting calls to the real engine.

use serde::Serialize;
use serde_json::{Value, json};

use crate::authorize::{ArgPath, Effects, Resolved, Tool};
use crate::runtime::notices::notices;
use crate::{Decision, Effect, Guard, Host, Outcome, Request, Result, Session, SessionOptions};

/// Calls tried for one tool before giving up.
const MAX_TRIES: usize = 2000;
pub(super) const STRANGER: &str = "a@other.example";

/// A call that the engine has decided.
#[derive(Clone, Debug, Serialize)]
pub struct TriedCall {
    pub tool: String,
    pub args: Value,
    pub facts: Value,
    pub routine: Option<String>,
}

/// When a call is made.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting<'a> {
    pub routine: Option<&'a str>,
    pub after_untrusted: bool,
}

impl Guard {
    /// The listed tools, and for each group with paths a made-up one for each effect that it admits under any name.
    pub(super) fn tools_to_try(&self) -> Vec<Resolved<'_>> {
        let (catalogue, spec) = (&self.engines.loaded.policy.catalogue, &self.engines.loaded.spec);
        let effects = [Effect::Read, Effect::Write, Effect::Overwrite, Effect::Delete];
        let stand_in = |(group, effect): (&str, Effect)| {
            let names = (1..).map(|number| format!("{group}.{}_file{number}", effect.name()));
            names
                .take(catalogue.tools.len() + 1)
                .find_map(|name| catalogue.resolve(&name).filter(|tool| !tool.is_listed()))
        };
        let groups = spec.tools.iter().filter(|group| group.1.has_paths());
        let unlisted = groups.flat_map(|group| effects.map(|effect| (group.0.as_str(), effect))).filter_map(stand_in);
        catalogue.tools.iter().map(Resolved::Known).chain(unlisted).collect()
    }

    /// The routines in which an exception for this tool still holds.
    pub(super) fn excepted_routines<'a>(&self, tool: &'a Tool, host: &dyn Host) -> Result<Vec<&'a str>> {
        let mut routines = Vec::new();
        for (routine, _, exception) in &tool.exceptions {
            routines.extend((!exception.expires.is_past(host.now()?)).then_some(routine.as_str()));
        }
        routines.dedup();
        Ok(routines)
    }

    pub(super) fn standing_objection(&self, tool: &Tool, effects: Effects) -> Option<Decision> {
        self.engines.loaded.policy.standing_objection(tool, effects)
    }

    pub(super) fn trial_session(&self, setting: Setting, host: &dyn Host) -> Result<Session> {
        let (seed, routine) = (self.fingerprint().to_owned(), setting.routine.map(Into::into));
        let mut session = self.session(SessionOptions { seed, routine, ..SessionOptions::default() }, host)?;
        if setting.after_untrusted {
            session.mark_untrusted(host)?;
        }
        Ok(session)
    }

    /// The smallest call that has every argument which the policy expects.
    pub(super) fn small_call(&self, tool: &Tool) -> Result<Value> {
        let loaded = &self.engines.loaded;
        let inside = |root: &crate::config::Text| match root.rsplit('/').next().is_some_and(|name| name.contains('.')) {
            true if !root.ends_with('.') => root.value.clone(),
            _ => format!("{}/example", root.trim_end_matches('/')),
        };
        let path = Value::from(tool.roots().first().map(inside).or(tool.may_replace_files().then(|| "example".into())));
        let mut args = if tool.paths.is_empty() && !path.is_null() { json!({"path": path}) } else { json!({}) };
        if tool.to.is_empty() && tool.effects.has(Effect::Send) {
            args["to"] = STRANGER.into();
        }
        let notices = notices(&loaded.checker, &loaded.checker.search(""), &self.check("")?);
        let values = [
            (tool.records.as_slice(), json!([])),
            (tool.amount.as_slice(), json!(0)),
            (tool.currency.as_slice(), loaded.spec.limits.spend.currency.as_deref().cloned().into()),
            (&tool.to, STRANGER.into()),
            (&tool.text, format!("Hello.\n\n{}", notices.unwrap_or_default()).trim().into()),
            (&tool.paths, path),
        ];
        for (arguments, value) in values {
            arguments.iter().for_each(|argument| argument.set(&mut args, value.clone()));
        }
        Ok(args)
    }

    /// Tries the small call with each mix of values on either side of the tool's conditions, and gives the one that
    /// fared best.
    pub(super) fn best_call(&self, tool: &Tool, setting: Setting, host: &dyn Host) -> Result<(TriedCall, Decision)> {
        let base = self.small_call(tool)?;
        let exceptions = tool.exceptions.iter().filter(|exception| Some(exception.0.as_str()) == setting.routine);
        let tests =
            tool.conditions.iter().map(|condition| &condition.0).chain(exceptions.map(|exception| &exception.1));
        let probes: Vec<(&ArgPath, bool, Vec<Value>)> = tests.flat_map(|when| when.probes()).collect();
        let mixes = probes.iter().fold(1, |mixes: usize, probe| mixes.saturating_mul(probe.2.len())).min(MAX_TRIES);
        let floor = self.standing_objection(tool, tool.effects).filter(|_| setting.routine.is_none());
        let mut session = self.trial_session(setting, host)?;
        let mut decide = |mut mix: usize| {
            let (mut args, mut facts) = (base.clone(), json!({}));
            for (input, is_fact, values) in &probes {
                input.set(if *is_fact { &mut facts } else { &mut args }, values[mix % values.len()].clone());
                mix /= values.len();
            }
            let decision = session.authorize(Request::new(&tool.name, &args).with_facts(&facts), host)?;
            Ok((TriedCall { tool: tool.name.clone(), args, facts, routine: setting.routine.map(Into::into) }, decision))
        };
        let mut best = decide(0)?;
        for mix in 1..mixes {
            if best.1.outcome == floor.as_ref().map_or(Outcome::Allow, |floor| floor.outcome) {
                break;
            }
            let next = decide(mix)?;
            // A condition that one call meets says less than what stops a call that meets none.
            let rank = |decision: &Decision| (decision.outcome, decision.rule == "condition");
            best = if rank(&next.1) < rank(&best.1) { next } else { best };
        }
        Ok(best)
    }
}
