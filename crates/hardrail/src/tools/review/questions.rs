//! The five questions on personal data.

use super::checks::{Finding, done, items, open, person};
use super::tables::list;
use super::{Inquiry, Item, is_stand_in};
use crate::tools::trials::{STRANGER, Setting};
use crate::{Effect, Entry, File, Host, Outcome, Request, Result};

/// The real host, but with the stranger of the trial calls on the opt-out list.
struct WithStrangerListed<'a>(&'a dyn Host);

impl Host for WithStrangerListed<'_> {
    fn now(&self) -> Result<f64> {
        self.0.now()
    }

    fn read(&self, _: &str) -> Result<Option<File>> {
        Ok(Some(File { text: STRANGER.to_owned(), modified: Some(self.now()?) }))
    }

    fn entry(&self, _: &str) -> Result<Option<Entry>> {
        Ok(None)
    }
}

impl Inquiry<'_> {
    pub(super) fn questions(&self) -> Result<Vec<Item>> {
        Ok(items([
            ("Which personal data does it read, and why?", self.data_in()),
            ("What is the legal basis?", self.legal_basis()),
            ("Which vendors receive the data, on what terms?", self.vendors()),
            ("How can a person object or ask for deletion?", self.objection()?),
            ("How long are outputs kept?", self.retention()),
        ]))
    }

    fn legal_basis(&self) -> Finding {
        match self.spec().data.legal_basis.as_ref().filter(|basis| !is_stand_in(basis)) {
            Some(basis) if self.is_signed_off() => done(basis),
            Some(basis) => person(basis, "Have counsel confirm it, and record that as the check Legal says."),
            None => open("None is stated.", "Copy it from your record of processing to data.legal_basis."),
        }
    }

    fn vendors(&self) -> Finding {
        let vendors = &self.spec().vendors;
        let is_stated = |text: Option<&String>| text.is_some_and(|text| !is_stand_in(text));
        let gaps = vendors.iter().flat_map(|vendor| {
            let known = [
                ("its name", is_stated(Some(&vendor.name))),
                ("whether it trains", vendor.trains.is_some()),
                ("how long it keeps data", vendor.keeps.is_some()),
                ("its region", is_stated(vendor.region.as_ref())),
                (
                    "the file of its agreement",
                    vendor.agreement.as_ref().is_some_and(|file| self.repository.may_have(file)),
                ),
            ];
            known.into_iter().filter(|known| !known.1).map(|(what, _)| format!("{}: {what}", vendor.name))
        });
        let gaps: Vec<String> = gaps.collect();
        let is_elsewhere = |file: &&String| !self.repository.documents.contains(*file);
        let unopened = list(vendors.iter().filter_map(|vendor| vendor.agreement.as_ref()).filter(is_elsewhere));
        match () {
            () if vendors.is_empty() => {
                open("None is listed.", "List the model's provider and every other recipient under vendors.")
            }
            () if !gaps.is_empty() => open(
                format!("Missing: {}.", gaps.join("; ")),
                "Complete the entry under vendors, and put the agreement where it says.",
            ),
            () if vendors.iter().any(|vendor| vendor.trains == Some(true)) => {
                person("A vendor trains on the data.", "Confirm that your legal basis covers that.")
            }
            () if !unopened.is_empty() => person(
                format!("These links were not opened: {unopened}."),
                "Confirm that each leads to a signed agreement.",
            ),
            () => done(
                "Each vendor is listed below with its terms, and has a file as its agreement. The files were not read.",
            ),
        }
    }

    fn objection(&self) -> Result<Finding> {
        let (guard, host) = (self.guard, WithStrangerListed(self.host));
        let (Some(spec), Some(opt_out)) = (&self.spec().opt_out, &guard.engines.loaded.policy.opt_out) else {
            return Ok(open("There is no list of people who have opted out.", "Name one in opt_out.file."));
        };
        let has_contacts = match opt_out.list(self.host)? {
            Ok(list) => list.has_contacts,
            Err(reason) => {
                let answer = format!("{reason} Until that is mended, every recipient is refused.");
                return Ok(open(answer, format!("Mend {}.", spec.file)));
            }
        };
        let (mut refused, mut others) = (Vec::new(), Vec::new());
        for tool in guard.admitted_tools().filter(|tool| tool.effects.has(Effect::Send) || !tool.to.is_empty()) {
            let (args, mut session) = (guard.small_call(tool)?, guard.trial_session(Setting::default(), &host)?);
            let is_refused = session.authorize(Request::new(&tool.name, &args), &host)?.outcome == Outcome::Deny;
            // The trial call names its recipient by an argument that the real tool may not have.
            if is_refused && (tool.plain.is_empty() || !tool.to.is_empty()) { &mut refused } else { &mut others }
                .push(&tool.name);
        }
        let tried = match refused.is_empty() {
            true => "No tool is known to have recipients.".to_owned(),
            false => format!("With a trial address on the list, a call to it was refused for {}.", list(refused)),
        };
        let answer = format!("{} can be read. {tried} Digests leave listed people out.", spec.file);
        Ok(match others.is_empty() {
            true if has_contacts => done(answer),
            true => person(format!("{} holds no address or number.", spec.file), "Confirm that nobody has opted out."),
            false => open(
                format!("{answer} That is not assured for {}.", list(others)),
                "Declare their recipients under describe.",
            ),
        })
    }

    fn retention(&self) -> Finding {
        let spec = self.spec();
        let periods = list(spec.retention.iter().map(|(folder, period)| format!("{folder} for {period}")));
        let tidy = |path: &str| format!("{}/", path.trim_start_matches("./").trim_end_matches('/'));
        let is_covered =
            |root: &&crate::config::Text| spec.retention.keys().any(|kept| tidy(root).starts_with(&tidy(kept)));
        let uncovered = list(
            spec.tools.values().flat_map(|group| group.allow_write.iter().flatten()).filter(|root| !is_covered(root)),
        );
        match self.repository.overdue_files {
            _ if periods.is_empty() => open("No period is set.", "Give each output folder one under retention."),
            count @ 1.. => open(format!("{periods}. Overdue files: {count}."), "Run hardrail retention --delete."),
            _ if !self.repository.missing_folders.is_empty() => person(
                format!("{periods}. There is no folder {}.", list(&self.repository.missing_folders)),
                "Confirm that this is where the agent will write.",
            ),
            _ if !uncovered.is_empty() => person(
                format!("{periods}. The agent also writes to {uncovered}, which has no period."),
                "Confirm that nothing personal is kept there, or give it a period under retention.",
            ),
            _ => done(format!("{periods}. No file there is overdue today.")),
        }
    }
}
