//! The nine checks before a first run.

use super::permissions::Permission;
use super::tables::list;
use super::{Hook, Inquiry, Item, Log, Status, is_generic, is_stand_in};
use crate::authorize::Tool;
use crate::authorize::spec::Afterwards;
use crate::tools::trials::Setting;
use crate::{Effect, Outcome, Result};

/// A status, an answer, and the next step unless it is done.
pub(super) struct Finding(Status, String, Option<String>);

pub(super) fn done(answer: impl Into<String>) -> Finding {
    Finding(Status::Done, answer.into(), None)
}

pub(super) fn open(answer: impl Into<String>, next_step: impl Into<String>) -> Finding {
    Finding(Status::Open, answer.into(), Some(next_step.into()))
}

pub(super) fn person(answer: impl Into<String>, next_step: impl Into<String>) -> Finding {
    Finding(Status::NeedsPerson, answer.into(), Some(next_step.into()))
}

pub(super) fn items<const N: usize>(findings: [(&'static str, Finding); N]) -> Vec<Item> {
    findings.map(|(name, Finding(status, answer, next_step))| Item { name, status, answer, next_step }).into()
}

fn names<'a>(tools: impl Iterator<Item = &'a Tool>) -> Option<String> {
    Some(list(tools.map(|tool| &tool.name))).filter(|names| !names.is_empty())
}

impl Inquiry<'_> {
    pub(super) fn checks(&self) -> Result<Vec<Item>> {
        Ok(items([
            ("Secrets", self.secrets()),
            ("Keys", self.keys()),
            ("Data in", self.data_in()),
            ("Redaction", self.redaction()),
            ("Tools", self.tools()),
            ("Untrusted content", self.untrusted_content()?),
            ("Human gates", self.human_gates()),
            ("Logs", self.logs()),
            ("Legal", self.legal()),
        ]))
    }

    fn permitted(&self, test: impl Fn(&Permission) -> bool) -> Option<String> {
        let tools = self.permissions.iter().filter(|permission| test(permission));
        Some(list(tools.map(|permission| &permission.tool))).filter(|names| !names.is_empty())
    }

    fn secrets(&self) -> Finding {
        let repository = self.repository;
        let place = if repository.is_in_git { "the repository's present files" } else { "the policy's folder" };
        let clean =
            format!("No password or key was found in {place}. Ignored files and earlier commits were not searched.");
        match (repository.secrets_found, repository.hook, repository.secrets_allowed) {
            (count @ 1.., ..) => open(
                format!("Passwords or keys found in {place}: {count}."),
                "Run hardrail secrets, then revoke and remove each.",
            ),
            (_, Hook::Missing, _) => {
                open(format!("{clean} Nothing stops one from being pushed."), "Run hardrail hook install.")
            }
            (_, Hook::Unproven, _) => person(
                format!("{clean} A hook of your own mentions the scan, but it was not run."),
                "Confirm that it stops a push that holds a made-up key.",
            ),
            (.., count @ 1..) => person(
                format!("{clean} Findings that are excused in .hardrail-allow: {count}."),
                "Confirm that each is harmless.",
            ),
            _ => done(format!("{clean} In this copy of the repository, a hook is installed that scans each push.")),
        }
    }

    fn keys(&self) -> Finding {
        match self.spec().review.revoke_key.as_ref().filter(|document| !is_stand_in(document)) {
            Some(document) if self.repository.may_have(document) => person(
                format!("{document} is named as the instructions for revoking the agent's key. It was not read."),
                "Confirm them, and that the key is scoped and used by this agent alone.",
            ),
            Some(document) => open(
                format!("There is no file {document}, or it is empty."),
                "Write down there how to revoke the agent's key.",
            ),
            None => open(
                "It is not written how to revoke the agent's key.",
                "Write it down, and name the file in review.revoke_key.",
            ),
        }
    }

    pub(super) fn data_in(&self) -> Finding {
        let (spec, unjustified) = (self.spec(), self.guard.unjustified_fields());
        let is_whole = |permission: &Permission| {
            let tool = self.guard.engines.loaded.policy.catalogue.resolve(&permission.example.tool);
            !permission.changes
                && permission.outcome != Some(Outcome::Deny)
                && tool.is_some_and(|tool| tool.fields.is_none())
        };
        match self.permitted(is_whole) {
            _ if spec.data.fields.is_empty() => open(
                "The fields that the agent reads are not listed.",
                "List each under data.fields, with the reason it is needed.",
            ),
            _ if !unjustified.is_empty() => {
                open(format!("No reason is given for {}.", unjustified.join(", ")), "Give one, or remove the field.")
            }
            Some(whole) => person(
                format!("Each listed field has a reason, but these return everything that they read: {whole}."),
                "Confirm that they hold no personal data, or list their fields.",
            ),
            None => {
                done("Each tool that only reads has its fields listed below, with a reason. The others are dropped.")
            }
        }
    }

    fn redaction(&self) -> Finding {
        let visible = self.guard.visible_kinds();
        let domains = list(self.spec().redaction.keep.iter().filter(|kept| kept.starts_with(['@', '*', '.'])));
        match () {
            () if !visible.is_empty() => open(
                format!("Samples of these reached the model: {}.", list(visible.iter().map(|kind| kind.1))),
                format!("Add {} to redaction.kinds.", list(visible.iter().map(|kind| kind.0))),
            ),
            () if !domains.is_empty() => person(
                format!("The model sees every email address at {domains}."),
                "Confirm that none is a customer's.",
            ),
            () => done(
                "A sample of each was hidden from the model: email addresses, phone, card, bank and identity numbers, IP \
                 addresses, and passwords. Names, postal addresses and birth dates are not looked for.",
            ),
        }
    }

    fn tools(&self) -> Finding {
        let count = |outcome| self.permissions.iter().filter(|permission| permission.outcome == Some(outcome)).count();
        let (generic, unsettled) = (
            names(self.guard.admitted_tools().filter(|tool| is_generic(tool))),
            self.permitted(|permission| permission.outcome.is_none()),
        );
        match (generic, unsettled) {
            (Some(generic), _) => open(
                format!("These can do whatever their arguments say: {generic}."),
                "Replace them with narrow tools, or deny them.",
            ),
            _ if self.permissions.is_empty() => {
                open("No tool is listed, so every call is refused.", "Write the allow and deny lists under tools.")
            }
            (_, Some(unsettled)) => person(
                format!("The calls that were tried do not settle what becomes of {unsettled}."),
                "Read their rows below.",
            ),
            _ => done(format!(
                "Each was tried. Run with nobody asked: {}. Wait for a person: {}. Refused: {}, and every other tool.",
                count(Outcome::Allow),
                count(Outcome::Ask),
                count(Outcome::Deny)
            )),
        }
    }

    fn untrusted_content(&self) -> Result<Finding> {
        let (guard, untrusted) = (self.guard, &self.spec().untrusted);
        let fetchers = names(guard.admitted_tools().filter(|tool| tool.effects.has(Effect::Fetch) && !tool.is_reader));
        let (mut unstopped, tools) = (Vec::new(), guard.tools_to_try());
        for tool in tools.iter().filter(|tool| tool.is_admitted() && !tool.effects.is_within(&[Effect::Read])) {
            let (_, decision) = guard.best_call(tool, Setting { after_untrusted: true, routine: None }, self.host)?;
            let is_excepted =
                untrusted.afterwards != Afterwards::Deny && !guard.excepted_routines(tool, self.host)?.is_empty();
            unstopped.extend((decision.outcome == Outcome::Allow || is_excepted).then_some(tool.name.as_str()));
        }
        let unstopped = self.permitted(|permission| unstopped.contains(&permission.example.tool.as_str()));
        let both = names(guard.admitted_tools().filter(|tool| tool.is_reader && tool.effects.changes()));
        let confirm = "Confirm that this is acceptable, or set untrusted.afterwards to deny.";
        Ok(match (both, fetchers, untrusted.afterwards) {
            _ if tools.iter().all(|tool| !tool.is_admitted() || tool.effects.is_within(&[Effect::Read])) => {
                done("The agent has no tool that changes or fetches anything.")
            }
            (Some(both), ..) => open(
                format!("These read untrusted content and can also change things: {both}."),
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
            (.., Afterwards::AskUnlessVouched) => {
                let unstopped = unstopped.map(|tools| format!(", and use {tools}")).unwrap_or_default();
                let answer = "After reading untrusted content the agent may still reach recipients that the user or the policy named";
                person(format!("{answer}{unstopped}."), confirm)
            }
            (.., afterwards) => match unstopped {
                Some(tools) => {
                    person(format!("After reading untrusted content, these may still run: {tools}."), confirm)
                }
                None => done(format!(
                    "After a read by {}, each tool that does more than read was tried, and {}.",
                    list(&untrusted.readers),
                    if afterwards == Afterwards::Deny { "was refused" } else { "none ran unasked" }
                )),
            },
        })
    }

    fn human_gates(&self) -> Finding {
        let has_threshold = self.guard.engines.loaded.policy.gates.records_above.is_some()
            || self.spec().limits.records.per_call.is_some();
        match self.permitted(|permission| permission.is_risky && permission.may_run_unasked()) {
            _ if !has_threshold => open(
                "No number of records is set above which a person decides.",
                "Add \"any action on more than N records\" to human_approval_required.",
            ),
            Some(unasked) => person(
                format!("These do something that is hard to undo, and may run with nobody asked: {unasked}."),
                "Confirm each, or remove what loosens it.",
            ),
            None => done(
                "No tool that sends, publishes, deletes, overwrites, spends or changes permissions runs without a person, \
                 and there is a threshold on the number of records.",
            ),
        }
    }

    fn logs(&self) -> Finding {
        match (self.guard.internal().audit_file(), &self.repository.log) {
            (None, _) => open("Nothing is recorded.", "Set audit.file."),
            (_, Some(Log::Broken(fault))) => {
                open(format!("The audit log is broken: {fault}."), "Run hardrail audit verify, and find out why.")
            }
            (Some(file), Some(Log::Unverified(cause))) => person(
                format!("{file} could not be checked: {cause}."),
                "Run hardrail audit verify where its key is set.",
            ),
            (_, Some(Log::Intact { records: count @ 1.., .. })) => done(format!(
                "Sessions record what they read and change, and who approved. The log's chain is intact. Records: {count}."
            )),
            (Some(file), _) => person(
                format!("Sessions are to be recorded in {file}, which holds no record yet."),
                "After a first run, confirm that it does.",
            ),
        }
    }

    fn legal(&self) -> Finding {
        let review = &self.spec().review;
        let sign = format!(
            "Once they have read this page, set review.counsel_seen to the day and review.counsel_saw to {}.",
            self.edition
        );
        match (review.counsel_seen, &review.counsel_saw) {
            (Some(date), _) if self.is_signed_off() => {
                done(format!("The policy records that counsel saw these very rules on {date}."))
            }
            (Some(date), Some(edition)) if **edition != *self.edition => {
                open(format!("On {date} counsel saw other rules than these."), sign)
            }
            (Some(date), Some(_)) => {
                person(format!("The day on which counsel saw this, {date}, is still to come."), sign)
            }
            (Some(date), None) => {
                person(format!("Counsel saw a policy on {date}, but it is not recorded which."), sign)
            }
            (None, _) => person("It is not recorded that counsel has seen these rules.", sign),
        }
    }

    pub(super) fn is_signed_off(&self) -> bool {
        let review = &self.spec().review;
        // Counsel may be a day ahead of UTC.
        review.counsel_seen.is_some_and(|date| date.is_past(self.now + 2.0 * 86_400.0))
            && review.counsel_saw.as_deref() == Some(&self.edition)
    }
}
