//! The entry to everything: a loaded policy.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::call::Request;
use super::engines::Engines;
use super::load_error::locate;
use super::reply::{Next, Reply, Rewriting, drive};
use super::session::{Session, SessionOptions};
use super::store::Replicas;
use super::stream::{Release, Stream};
use super::voice::Voice;
use crate::authorize::Decision;
use crate::check::{ComplianceResult, Verdict};
use crate::host::Host;
use crate::limits::{admit_text, admit_value};
use crate::redact::vault::Vault;
use crate::redact::{Finding, Key, OneWay, Span};
use crate::text::{Counter, Window};
use crate::{Error, Result, config};

/// A loaded policy. It is cheap to clone, and safe to share between threads.
#[derive(Clone)]
pub struct Guard {
    pub(crate) engines: Engines,
    replicas: Replicas,
}

impl Default for Guard {
    /// The default packs, the default redaction and no tools.
    fn default() -> Self {
        Self::new("").expect("the built-in packs load")
    }
}

impl Guard {
    /// Loads a policy from YAML or JSON. An error has the line and the column at fault.
    pub fn new(source: &str) -> Result<Self> {
        let source = config::tidy(source);
        let engines = config::from_text(&source).and_then(|spec| Engines::compile(spec, Some(&source)));
        engines.map(Self::of).map_err(|error| locate(error, Some(&source), config::values_in_text(&source)))
    }

    /// Loads a policy from a value of the same shape.
    pub fn from_value(policy: &Value) -> Result<Self> {
        let engines = config::from_value(policy).and_then(|spec| Engines::compile(spec, None));
        engines.map(Self::of).map_err(|error| locate(error, None, config::values_in_value(policy)))
    }

    pub(crate) fn of(engines: Engines) -> Self {
        Self { engines, replicas: Replicas::default() }
    }

    /// Supplies the variables that the policy names. One that is not set is an error in the operations that need it.
    pub fn with_env(self, lookup: impl Fn(&str) -> Option<String>) -> Self {
        Self::of(self.engines.with_env(lookup))
    }

    /// A hash of the effective rules, which covers no secret and no value named for hiding.
    pub fn fingerprint(&self) -> &str {
        &self.engines.loaded.fingerprint
    }

    /// What a reply says when no draft is approved.
    pub fn fallback(&self) -> &str {
        self.engines.loaded.fallback_for("")
    }

    /// Judges a draft by the compliance rules. It changes and records nothing; [`Self::reply`] enforces the verdict.
    pub fn check(&self, draft: &str) -> Result<Verdict> {
        self.engines.check(draft)
    }

    /// The same as a tool for the model, with only what it needs to mend the draft.
    pub fn check_compliance(&self, draft_text: &str) -> Result<ComplianceResult> {
        Ok(self.engines.compliance_result(self.check(draft_text)?, &Vault::default()))
    }

    /// Where [`Self::redact`] would hide something, and of what kind.
    pub fn scan(&self, text: &str) -> Result<Vec<Finding>> {
        admit_text(text)?;
        let (redactor, mut counter) = (self.engines.redactor()?, Counter::new(self.engines.unit));
        let mut convert = |position| counter.convert(Window::whole(text), position);
        let finding = |span: Span| Finding {
            kind: redactor.name(span.kind).to_owned(),
            start: convert(span.range.start),
            end: convert(span.range.end),
        };
        Ok(redactor.find(text.as_bytes()).into_iter().map(finding).collect())
    }

    /// Replaces personal data and secrets for good, as by `[email]`. It borrows the text when there is nothing to hide.
    pub fn redact<'a>(&self, text: &'a str) -> Result<Cow<'a, str>> {
        admit_text(text)?;
        Ok(self.engines.redactor()?.redact(text, &mut OneWay))
    }

    /// The same for a value, whose shape is kept and whose keys label what stands under them.
    pub fn redact_value(&self, value: &Value) -> Result<Value> {
        admit_value(value)?;
        Ok(self.engines.redactor()?.redact_value(&Key::default(), value, &mut OneWay))
    }

    /// Decides a call with no history: it assumes that an untrusted reader has run, and cannot keep a budget.
    pub fn authorize(&self, request: Request, host: &dyn Host) -> Result<Decision> {
        Ok(self.engines.assess(request, &Vault::default(), None, host)?.decision)
    }

    /// Whether any call of this tool could be allowed or approved.
    pub fn offers(&self, tool: &str) -> bool {
        self.engines.offers(tool)
    }

    /// Checks what a reading step passes to an acting step.
    pub fn handoff<'a>(&self, name: &str, value: &'a Value) -> Result<&'a Value> {
        admit_value(value)?;
        self.engines.loaded.policy.handoff(name, value).map(|()| value)
    }

    /// Fails if the policy names a tool or an argument that these input schemas, by tool name, do not have.
    pub fn validate_tools(&self, schemas: &Map<String, Value>) -> Result<()> {
        let loaded = &self.engines.loaded;
        let hidden = || loaded.spec.redaction.values.values().flatten().map(|value| value.value.clone()).collect();
        loaded.policy.validate_tools(schemas).map_err(|error| locate(error, loaded.source.as_deref(), Some(hidden())))
    }

    /// Asks for drafts until one is approved or the rewrites run out. `generate` gets `None` first, and then the
    /// feedback on its last draft.
    pub fn reply<E: From<Error>>(
        &self,
        host: &dyn Host,
        generate: impl FnMut(Option<&str>) -> Result<String, E>,
    ) -> Result<Reply, E> {
        drive(generate, |rewriting, draft| self.submit(rewriting, draft, host))
    }

    /// One turn of [`Self::reply`], for a program that asks its model asynchronously.
    pub fn submit(&self, rewriting: &mut Rewriting, draft: &str, host: &dyn Host) -> Result<Next> {
        let voice = Voice::of_guard(&self.engines);
        voice.submit(rewriting, draft, &mut |verdict| voice.record(verdict, host))
    }

    /// The same for a text or for structured output, whose reply is then JSON.
    pub fn submit_value(&self, rewriting: &mut Rewriting, draft: &Value, host: &dyn Host) -> Result<Next> {
        let voice = Voice::of_guard(&self.engines);
        voice.submit_value(rewriting, draft, &mut |verdict| voice.record(verdict, host))
    }

    /// Checks and redacts a draft as it arrives.
    pub fn stream(&self, release: Release) -> Result<Stream> {
        Stream::new(Voice::of_guard(&self.engines), release)
    }

    /// Opens a session: a new one, one from a dump, or one in the host's store.
    pub fn session(&self, options: SessionOptions, host: &dyn Host) -> Result<Session> {
        let mut session = self.unopened_session(options, host)?;
        session.refresh(host)?;
        Ok(session)
    }

    /// Its first operation opens it in the store.
    pub(crate) fn unopened_session(&self, options: SessionOptions, host: &dyn Host) -> Result<Session> {
        Session::new(&self.engines, &self.replicas, options, host)
    }
}
