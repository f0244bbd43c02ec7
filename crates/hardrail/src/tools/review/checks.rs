//! The nine checks before a first run, and the five questions on personal data.

use super::{Item, Repository, Status, is_generic};
use crate::authorize::spec::Afterwards;
use crate::authorize::{Effects, Tool};
use crate::{Effect, Guard, Host, Result};

/// A status, an answer, and the next step unless it is done.
struct Finding(Status, String, Option<String>);

fn done(answer: impl Into<String>) -> Finding {
    Finding(Status::Done, answer.into(), None)
}

fn open(answer: impl Into<String>, next_step: impl Into<String>) -> Finding {
    Finding(Status::Open, answer.into(), Some(next_step.into()))
}

fn person(answer: impl Into<String>, next_step: &str) -> Finding {
    Finding(Status::NeedsPerson, answer.into(), Some(next_step.into()))
}

fn items<const N: usize>(findings: [(&'static str, Finding); N]) -> Vec<Item> {
    findings.map(|(name, Finding(status, answer, next_step))| Item { name, status, answer, next_step }).into()
}

fn names<'a>(tools: impl Iterator<Item = &'a Tool>) -> Option<String> {
    Some(tools.map(|tool| tool.name.as_str()).collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())
}

impl Repository {
    fn has(&self, document: &str) -> bool {
        document.contains("://") || self.documents.contains(document)
    }
}

impl Guard {
    pub(super) fn checks(&self, repository: &Repository, now: f64) -> Vec<Item> {
        let spec = &self.engines.loaded.spec;
        let secrets = match (repository.secrets_found, repository.blocks_pushes) {
            (0, true) => done("No secret was found in the files, and a hook blocks a push that holds one."),
            (0, false) => open(
                "No secret was found in the files, but nothing blocks a push that holds one.",
                "Run hardrail hook install.",
            ),
            (count, _) => open(
                format!("Secrets found in the files: {count}."),
                "Run hardrail secrets, then revoke and remove each.",
            ),
        };
        let keys = match &spec.review.revoke_key {
            Some(document) if repository.has(document) => person(
                format!("{document} says how to revoke the key."),
                "Confirm that the key is scoped, and used by this agent alone.",
            ),
            Some(document) => {
                open(format!("{document} does not exist."), "Write down there how to revoke the agent's key.")
            }
            None => open(
                "It is not written how to revoke the agent's key.",
                "Write it down, and name the file in review.revoke_key.",
            ),
        };
        let visible: Vec<&str> = ["email", "phone", "secret"]
            .into_iter()
            .filter(|kind| {
                spec.redaction
                    .kinds
                    .as_ref()
                    .is_some_and(|kinds| kinds.iter().all(|known| !known.eq_ignore_ascii_case(kind)))
            })
            .collect();
        let redaction = match visible.is_empty() {
            true => done("Contact details and secrets are hidden before the model sees them."),
            false => {
                open(format!("The model sees these kinds: {}.", visible.join(", ")), "Add them to redaction.kinds.")
            }
        };
        let tools = match names(self.admitted_tools().filter(|tool| is_generic(tool))) {
            Some(generic) => {
                open(format!("Generic write tools: {generic}."), "Replace them with narrow tools, or deny them.")
            }
            None if spec.tools.is_empty() => {
                open("No tool is listed, so every call is denied.", "Write the allow and deny lists under tools.")
            }
            None => done(format!(
                "Tools allowed by name: {}. None is a generic write tool, and unlisted ones are denied.",
                self.admitted_tools().count()
            )),
        };
        let logs = match (self.internal().audit_file(), &repository.log) {
            (None, _) => open("Nothing is recorded.", "Set audit.file."),
            (_, Some(super::Log { fault: Some(fault), .. })) => {
                open(format!("The audit log is broken: {fault}."), "Run hardrail audit verify, and find out why.")
            }
            (Some(file), log) => done(format!(
                "Sessions record what they read and change, and who approved, in {file}. Records so far: {}.",
                log.as_ref().map_or(0, |log| log.records)
            )),
        };
        let legal = match spec.review.counsel_seen {
            Some(date) if date.is_past(now + 2.0 * 86_400.0) => {
                done(format!("The policy records that counsel saw the data list and the vendors on {date}."))
            }
            Some(date) => person(
                format!("The date on which counsel saw this, {date}, is still to come."),
                "Correct review.counsel_seen once they have.",
            ),
            None => person(
                "It is not recorded that counsel has seen the data list and the vendors.",
                "Show them this page, and set review.counsel_seen.",
            ),
        };
        items([
            ("Secrets", secrets),
            ("Keys", keys),
            ("Data in", self.data_in()),
            ("Redaction", redaction),
            ("Tools", tools),
            ("Untrusted content", self.untrusted_content()),
            ("Human gates", self.human_gates()),
            ("Logs", logs),
            ("Legal", legal),
        ])
    }

    fn data_in(&self) -> Finding {
        let (fields, unjustified) = (&self.engines.loaded.spec.data.fields, self.unjustified_fields());
        match names(self.admitted_tools().filter(|tool| !tool.effects.changes() && tool.fields.is_none())) {
            _ if fields.is_empty() => open(
                "The fields that the agent reads are not listed.",
                "List each under data.fields, with the reason it is needed.",
            ),
            _ if !unjustified.is_empty() => {
                open(format!("No reason is given for {}.", unjustified.join(", ")), "Give one, or remove the field.")
            }
            Some(whole) => person(
                format!("Each listed field is justified, but these tools return all of theirs: {whole}."),
                "Confirm that they hold no personal data, or list their fields.",
            ),
            None => done("Every field that the agent reads is listed and justified; the others are dropped."),
        }
    }

    fn untrusted_content(&self) -> Finding {
        let untrusted = &self.engines.loaded.spec.untrusted;
        let can_write = self.admitted_tools().any(|tool| tool.effects.changes())
            || self.engines.loaded.spec.tools.values().any(|group| group.allow_write.is_some());
        let fetchers = names(self.admitted_tools().filter(|tool| tool.effects.has(Effect::Fetch) && !tool.is_reader));
        match (
            names(self.admitted_tools().filter(|tool| tool.is_reader && tool.effects.changes())),
            fetchers,
            untrusted.afterwards,
        ) {
            _ if !can_write => done("The agent has no tool that writes."),
            (Some(both), ..) => open(
                format!("These read untrusted content and can write: {both}."),
                "Split each into a reading tool and a writing tool.",
            ),
            (_, Some(fetchers), _) => open(
                format!("These fetch from outside and are not marked as untrusted: {fetchers}."),
                "Add them to untrusted.readers.",
            ),
            _ if untrusted.readers.is_empty() => person(
                "No tool is marked as reading untrusted content.",
                "Confirm that none returns text by third parties, or list it under untrusted.readers.",
            ),
            (.., Afterwards::Deny) => done("After reading untrusted content the agent may only read."),
            (.., Afterwards::Ask) => done("After reading untrusted content, anything but a read waits for a person."),
            (.., Afterwards::AskUnlessVouched) => person(
                "After reading untrusted content the agent may still write, and reach destinations that were vouched for.",
                "Confirm that this is acceptable, or set untrusted.afterwards to deny.",
            ),
        }
    }

    fn human_gates(&self) -> Finding {
        let (gates, spec) = (&self.engines.loaded.policy.gates, &self.engines.loaded.spec);
        let priced = if gates.spending_above.is_some() { Effects::of(Effect::Spend) } else { Effects::default() };
        let lifted = Effects::GATED_BY_DEFAULT.without(gates.effects).without(priced);
        let verbs: Vec<&str> = Effect::ALL.into_iter().filter(|effect| lifted.has(*effect)).map(Effect::verb).collect();
        match gates.records_above {
            None if spec.limits.records.per_call.is_none() => open(
                "No number of records is set above which a person decides.",
                "Add \"any action on more than N records\" to human_approval_required.",
            ),
            _ if !verbs.is_empty() => person(
                format!("The thresholds are set, but nobody is asked when a call {}.", verbs.join(" or ")),
                "Confirm this, or remove it from unattended.",
            ),
            _ => done("All five kinds of action wait for a person, and the thresholds are set."),
        }
    }

    pub(super) fn questions(&self, repository: &Repository, host: &dyn Host) -> Result<Vec<Item>> {
        let spec = &self.engines.loaded.spec;
        let basis = match spec.data.legal_basis.as_ref().filter(|basis| !basis.trim().is_empty()) {
            Some(basis) if spec.review.counsel_seen.is_some() => done(basis),
            Some(basis) => person(basis, "Have counsel validate it, and set review.counsel_seen."),
            None => open("None is stated.", "Set data.legal_basis from your record of processing."),
        };
        let gaps = spec.vendors.iter().flat_map(|vendor| {
            let known = [
                ("whether it trains", vendor.trains.is_some()),
                ("how long it keeps data", vendor.keeps.is_some()),
                ("its region", vendor.region.is_some()),
                ("its agreement", vendor.agreement.as_ref().is_some_and(|file| repository.has(file))),
            ];
            known.into_iter().filter(|known| !known.1).map(|(what, _)| format!("{}: {what}", vendor.name))
        });
        let vendors = match gaps.collect::<Vec<_>>() {
            _ if spec.vendors.is_empty() => {
                open("None is listed.", "List the model's provider and every other recipient under vendors.")
            }
            gaps if !gaps.is_empty() => open(
                format!("Missing: {}.", gaps.join("; ")),
                "Complete the entry under vendors, and put the agreement where it says.",
            ),
            _ if spec.vendors.iter().any(|vendor| vendor.trains == Some(true)) => {
                person("A vendor trains on the data.", "Confirm that your legal basis covers that.")
            }
            _ => done("Each vendor is listed below with its terms."),
        };
        let objection = match &spec.opt_out {
            None => open("There is no opt-out list.", "Set opt_out.file."),
            Some(opt_out) => match self.engines.loaded.policy.opt_out_list(opt_out, host)? {
                Ok(_) => done(format!("Nobody on {} can be contacted, and digests leave them out.", opt_out.file)),
                Err(reason) => {
                    open(format!("{reason} Every destination is denied."), format!("Refresh {}.", opt_out.file))
                }
            },
        };
        let periods: Vec<String> =
            spec.retention.iter().map(|(folder, period)| format!("{folder} for {period}")).collect();
        let retention = match repository.overdue_files {
            _ if periods.is_empty() => open("No period is set.", "Give each output folder one under retention."),
            0 => done(format!("{}. Nothing is overdue.", periods.join("; "))),
            count => {
                open(format!("{}. Overdue files: {count}.", periods.join("; ")), "Run hardrail retention --delete.")
            }
        };
        Ok(items([
            ("Which personal data does it read, and why?", self.data_in()),
            ("What is the legal basis?", basis),
            ("Which vendors receive the data, on what terms?", vendors),
            ("How can a person object or ask for deletion?", objection),
            ("How long are outputs kept?", retention),
        ]))
    }
}
