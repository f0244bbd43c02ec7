//! Judges what a model says as its reader will get it: with the session's placeholders restored.

use std::borrow::Cow;

use super::audit;
use super::engines::Engines;
use super::exit::{Destination, Exit, Memory};
use super::local::Local;
use super::notices::notices;
use crate::Result;
use crate::check::{ComplianceResult, Matcher, Verdict};
use crate::host::{Event, Host};
use crate::limits::admit_text;
use crate::redact::Span;
use crate::redact::vault::{Entry, Vault, contexts};
use crate::text::Window;

/// A guard, and a session as it was at one moment.
#[derive(Clone)]
pub(crate) struct Voice {
    pub engines: Engines,
    pub vault: Vault,
    /// The session's name in the audit log, and where its notes go.
    pub session: Option<(String, Local)>,
}

/// A text with its placeholders decided.
pub(super) struct Outgoing<'a> {
    pub written: &'a str,
    /// What the model wrote in clear and the reader must not see.
    hidden: Vec<Span>,
    exit: Exit,
}

impl Outgoing<'_> {
    /// What the rules judge. That includes hidden text.
    pub fn restored(&self) -> Cow<'_, str> {
        self.exit.restored(self.written)
    }
}

impl Voice {
    pub fn of_guard(engines: &Engines) -> Self {
        Self { engines: engines.clone(), vault: Vault::default(), session: None }
    }

    pub(super) fn memory(&self) -> Memory<'_> {
        Memory { redactor: &self.engines.redactor, vault: &self.vault }
    }

    pub(super) fn outgoing<'a>(&self, written: &'a str) -> Result<Outgoing<'a>> {
        admit_text(written)?;
        let hidden = self.engines.redactor()?.find(written.as_bytes());
        Ok(Outgoing { exit: Exit::whole(Destination::Reader, self.memory(), written, &hidden), written, hidden })
    }

    /// For judging the strings of a value together. Each is restored on its own later, so a link in one must not keep
    /// a value in the next from being judged.
    pub(super) fn paragraphs<'a>(&self, written: &'a str) -> Result<Outgoing<'a>> {
        admit_text(written)?;
        Ok(Outgoing {
            exit: Exit::whole(Destination::Program, self.memory(), written, &[]),
            written,
            hidden: Vec::new(),
        })
    }

    pub(super) fn already_redacted<'a>(&self, written: &'a str) -> Outgoing<'a> {
        Outgoing { exit: Exit::whole(Destination::Reader, self.memory(), written, &[]), written, hidden: Vec::new() }
    }

    /// The verdict has the offsets and the quotes of the text as it was written.
    pub(super) fn judge(&self, outgoing: &Outgoing) -> (Verdict, Matcher) {
        let mut matcher = self.engines.loaded.checker.search(&outgoing.restored());
        (self.engines.verdict_on(outgoing.written, &outgoing.exit, &self.vault, &mut matcher), matcher)
    }

    /// The text for the reader.
    pub(super) fn show(&self, outgoing: Outgoing) -> String {
        let Outgoing { written, hidden, mut exit } = outgoing;
        let (window, mut shown, mut at) = (Window::whole(written), String::with_capacity(written.len()), 0);
        for span in &hidden {
            exit.write(window, at..span.range.start, &mut shown);
            shown.extend(["[", self.engines.redactor.name(span.kind), "]"]);
            at = span.range.end;
        }
        exit.write(window, at..written.len() as u64, &mut shown);
        exit.notes.push(Entry::Contexts(contexts(&self.vault, &self.engines.redactor, written, false)));
        self.note(&mut exit);
        shown
    }

    /// The verdict on a draft and, unless it is rejected, the text for the reader with any missing notice.
    pub(super) fn say(&self, draft: &str) -> Result<(Verdict, Option<String>)> {
        let outgoing = self.outgoing(draft)?;
        let (verdict, mut matcher) = self.judge(&outgoing);
        let text = notices(&self.engines.loaded.checker, &matcher, &verdict).map(|notices| {
            if notices.is_empty() {
                return self.show(outgoing);
            }
            let closer = matcher.closer(Window::whole(&outgoing.restored()));
            [&*self.show(outgoing), &closer, if draft.is_empty() { "" } else { "\n\n" }, &notices].concat()
        });
        Ok((verdict, text))
    }

    pub fn check_compliance(&self, draft: &str) -> Result<ComplianceResult> {
        Ok(self.engines.compliance_result(self.judge(&self.outgoing(draft)?).0, &self.vault))
    }

    /// Leaves the exit's notes for the session.
    pub(super) fn note(&self, exit: &mut Exit) {
        if !exit.notes.is_empty() {
            self.leave(exit.notes.drain(..));
        }
    }

    pub(super) fn leave(&self, notes: impl Iterator<Item = Entry>) {
        if let Some((_, local)) = &self.session {
            local.lock().notes.extend(notes.filter(|note| self.vault.lacks(note)));
        }
    }

    pub(super) fn record(&self, verdict: &Verdict, host: &dyn Host) -> Result<()> {
        let session = self.session.as_ref().map(|(name, _)| name.as_str());
        audit::record(&self.engines, || Event::verdict(verdict), session, host)
    }
}
