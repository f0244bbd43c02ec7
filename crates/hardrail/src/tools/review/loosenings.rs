//! Everything by which a policy is looser than the defaults.

use super::tables::{describe_tests, list};
use crate::authorize::Effects;
use crate::check::language::spec::{Compliance, Level};
use crate::runtime::spec::Approvals;
use crate::{Effect, Guard};

impl Guard {
    /// Each with the setting that causes it.
    pub(super) fn loosenings(&self, now: f64) -> Vec<Vec<String>> {
        let (spec, gates) = (&self.engines.loaded.spec, &self.engines.loaded.policy.gates);
        let mut rows = Vec::new();
        let mut add = |what: String, setting: &str| rows.push(vec![what, setting.to_owned()]);
        let compliance = &spec.compliance;
        for pack in Compliance::default().packs.iter().filter(|pack| !compliance.packs.contains(pack)) {
            add(format!("The rules on {pack} are not applied."), "compliance.packs");
        }
        for rule in &compliance.disable {
            add(format!("The rule {rule} is switched off."), "compliance.disable");
        }
        let quoted = |phrases: &[crate::config::Text]| list(phrases.iter().map(|phrase| format!("\"{phrase}\"")));
        for (rule, phrases) in &compliance.unless {
            add(format!("The rule {rule} lets these words pass: {}.", quoted(phrases)), "compliance.unless");
        }
        for rule in &compliance.rules {
            let exceptions = Vec::from_iter(rule.exceptions().cloned());
            if !exceptions.is_empty() {
                add(format!("The rule {} does not apply beside {}.", rule.id, quoted(&exceptions)), "compliance.rules");
            }
            if rule.level == Level::Warn {
                add(format!("The rule {} only warns, and stops nothing.", rule.id), "compliance.rules");
            }
        }
        for (kind, words) in self.visible_kinds() {
            add(format!("The model sees {words} ({kind})."), "redaction.kinds");
        }
        for kept in &spec.redaction.keep {
            let whose = if kept.starts_with(['@', '*', '.']) { "every address at " } else { "" };
            add(format!("The model sees {whose}{}.", self.internal().mask_secrets(kept)), "redaction.keep");
        }
        let lifted = Effects::GATED_BY_DEFAULT.without(gates.effects);
        for effect in Effect::ALL.into_iter().filter(|effect| lifted.has(*effect)) {
            match gates.spending_above.filter(|_| effect == Effect::Spend) {
                Some(amount) => {
                    add(
                        format!("Nobody is asked when a call spends up to {}.", self.money(amount)),
                        "human_approval_required",
                    );
                }
                None => add(format!("Nobody is asked when a call {}.", effect.verb()), "unattended"),
            }
        }
        if spec.approvals.expire_after.seconds > Approvals::default().expire_after.seconds {
            add(format!("An approval holds for {}.", spec.approvals.expire_after), "approvals.expire_after");
        }
        for known in &spec.untrusted.vouched_by.known {
            add(format!("{known} is trusted as a destination, even after untrusted content."), "untrusted.vouched_by");
        }
        for tool in self.admitted_tools() {
            let (name, arguments) =
                (&tool.name, |paths: &[crate::authorize::ArgPath]| list(paths.iter().map(|path| &path.written)));
            if tool.vouches {
                add(format!("Whatever {name} returns is trusted as a destination."), "untrusted.vouched_by");
            }
            if !tool.restore.is_empty() {
                add(format!("Personal data may leave through {name}, in {}.", arguments(&tool.restore)), "describe");
            }
            if !tool.plain.is_empty() {
                add(
                    format!("In {name}, {} is not searched for recipients, paths or records.", arguments(&tool.plain)),
                    "describe",
                );
            }
            let suggested = tool
                .suggested_effects()
                .worst()
                .filter(|worst| Some(*worst) > tool.effects.worst().max(Some(Effect::Write)));
            if let Some((suggested, declared)) = suggested.zip(tool.effects.worst()) {
                add(
                    format!(
                        "{name} is said to be a tool that {}; its name suggests one that {}.",
                        declared.verb(),
                        suggested.verb()
                    ),
                    "describe",
                );
            }
            for (routine, _, exception) in tool.exceptions.iter().filter(|exception| !exception.2.expires.is_past(now))
            {
                let what = format!(
                    "In the routine {routine}, nobody is asked about {name}{}, until {}. Approved by {}: {}",
                    describe_tests(&exception.when),
                    exception.expires,
                    exception.approved_by,
                    exception.because
                );
                add(what, "routines");
            }
        }
        rows
    }

    /// The built-in kinds of which a sample passes the redactor, by their names and in plain words.
    pub(super) fn visible_kinds(&self) -> Vec<(&'static str, &'static str)> {
        let key = format!("password: \"{}\"", &self.fingerprint()[..24]);
        let samples = [
            ("email", "email addresses", "a.sample@other.example"),
            ("phone", "phone numbers", "+1 415 555 0187"),
            ("card", "card numbers", "4111 1111 1111 1111"),
            ("iban", "bank account numbers", "DE89 3704 0044 0532 0130 00"),
            ("ssn", "US social security numbers", "SSN 536-22-1847"),
            ("national_id", "national identity numbers", "DNI 12345678Z"),
            ("ip", "IP addresses", "from 198.51.100.7"),
            ("secret", "passwords and keys", &key),
        ];
        let is_hidden = |kind: &str, sample: &str| {
            let redactor = &self.engines.redactor;
            redactor.find(sample.as_bytes()).iter().any(|span| redactor.name(span.kind) == kind)
        };
        samples
            .into_iter()
            .filter(|(kind, _, sample)| !is_hidden(kind, sample))
            .map(|(kind, words, _)| (kind, words))
            .collect()
    }
}
