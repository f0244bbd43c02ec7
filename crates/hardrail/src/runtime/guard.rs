//! A loaded policy: the entry to all three engines.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::authorize::Policy;
use crate::check::{Checker, Hit, Matcher, Report, Ruling};
use crate::limits::{admit_text, admit_value};
use crate::redact::{Key, Redactor, Span};
use crate::runtime::spec::{Spec, VERSION};
use crate::text::{Counter, Window, excerpt, hex, json};
use crate::{ComplianceResult, Error, ErrorCode, Finding, Result, Unit, Verdict, config, host};

const COMPILED_PACKS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/packs.bin"));
/// Characters of a phrase that an instruction quotes.
const MAX_QUOTE: usize = 160;
/// A shorter value would be hidden inside ordinary words.
const MIN_SECRET: usize = 4;

pub(crate) struct Loaded {
    pub spec: Spec,
    pub checker: Checker,
    pub policy: Policy,
    pub fallback: String,
    fingerprint: String,
    source: Option<String>,
    /// Approvals used in this process, with their expiry, so that an old dump cannot replay one here.
    pub used_tickets: Mutex<crate::text::Map<String, f64>>,
}

/// Cheap to clone and safe to share between threads.
#[derive(Clone)]
pub struct Guard {
    pub(crate) loaded: Arc<Loaded>,
    /// It lacks the secrets from the environment while `missing_env` is set.
    pub(crate) redactor: Arc<Redactor>,
    missing_env: Option<Error>,
    pub(crate) audit_key: Option<Arc<str>>,
    pub(crate) unit: Unit,
}

impl Default for Guard {
    /// The default packs, the default redaction and no tools.
    fn default() -> Self {
        Self::new("").expect("the built-in packs load")
    }
}

impl Guard {
    /// Loads a policy from YAML or JSON.
    pub fn new(source: &str) -> Result<Self> {
        let source = config::tidy(source);
        config::from_text(&source)
            .and_then(|spec| Self::compile(spec, Some(&source)))
            .map_err(|error| locate(error, Some(&source)))
    }

    pub fn from_value(policy: &Value) -> Result<Self> {
        config::from_value(policy).and_then(|spec| Self::compile(spec, None)).map_err(|error| locate(error, None))
    }

    fn compile(spec: Spec, source: Option<&str>) -> Result<Self> {
        if let Some(version) = spec.version.as_ref().filter(|version| !(1..=VERSION).contains(&version.value)) {
            return Err(
                version.error(format!("this release reads policy format {VERSION}, and not format {}", version.value))
            );
        }
        if spec.env_names().any(|name| {
            name.contains(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)) || Redactor::mask_secrets(name) != name
        }) {
            return Err(Error::policy("where the name of an environment variable belongs, there is something else")
                .with_help("under `secrets_from_env` and `key_from_env`, write the name alone, with no `$`"));
        }
        let checker = Checker::new(&spec.compliance, COMPILED_PACKS)?;
        let notices = checker.rules.iter().filter_map(|rule| rule.notice.as_deref());
        let redactor = Redactor::new(&spec.redaction)?.keeping_values_in(notices);
        let loaded = Loaded {
            fingerprint: hex(&Sha256::digest(json(&(&spec, &checker.pack_digests))?)),
            fallback: crate::runtime::reply::fallback(&checker, spec.compliance.fallback.as_ref())?,
            policy: Policy::new(spec.on_calls())?,
            source: source.map(str::to_owned),
            used_tickets: Mutex::default(),
            checker,
            spec,
        };
        let missing_env = loaded
            .spec
            .redaction
            .secrets_from_env
            .first()
            .map(|name| host::missing(&format!("the environment variable {name}")));
        Ok(Self {
            loaded: Arc::new(loaded),
            redactor: Arc::new(redactor),
            missing_env,
            audit_key: None,
            unit: Unit::Bytes,
        })
    }

    /// The environment variables that the policy names.
    pub fn env_names(&self) -> impl Iterator<Item = &str> {
        self.loaded.spec.env_names()
    }

    /// Supplies the environment. A variable that is not set is an error in the operations that need it.
    pub fn with_env(mut self, lookup: impl Fn(&str) -> Option<String>) -> Self {
        let spec = &self.loaded.spec;
        let values: Vec<(&str, Option<String>)> = spec
            .redaction
            .secrets_from_env
            .iter()
            .map(|name| (name.as_str(), lookup(name).filter(|value| value.trim().len() >= MIN_SECRET)))
            .collect();
        self.missing_env = values.iter().find(|(_, value)| value.is_none()).map(|(name, _)| {
            Error::new(
                ErrorCode::MissingResource,
                format!("the environment variable {name} is not set, or is shorter than {MIN_SECRET} characters"),
            )
            .with_help("set it, or remove it from redaction.secrets_from_env")
        });
        if !values.is_empty() {
            self.redactor = Arc::new(
                Redactor::clone(&self.redactor).with_secrets(values.iter().filter_map(|(_, value)| value.as_deref())),
            );
        }
        self.audit_key = spec
            .audit
            .as_ref()
            .and_then(|audit| lookup(audit.key_from_env.as_ref()?))
            .filter(|key| !key.is_empty())
            .map(Into::into);
        self
    }

    /// For reading the repository where the agent's keys are not set. Never give its output to a model.
    pub fn without_env_secrets(&self) -> Self {
        Self { missing_env: None, ..self.clone() }
    }

    /// Reports offsets in this unit instead of bytes.
    pub fn with_unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    /// A hash of the effective rules, which covers no secret and no value named for hiding.
    pub fn fingerprint(&self) -> &str {
        &self.loaded.fingerprint
    }

    /// What a reply says when no draft is approved.
    pub fn fallback(&self) -> &str {
        &self.loaded.fallback
    }

    pub fn audit_file(&self) -> Option<&str> {
        self.loaded.spec.audit.as_ref().map(|audit| audit.file.as_str())
    }

    /// Each folder under `retention`, with the seconds for which its files are kept.
    pub fn retention(&self) -> impl Iterator<Item = (&str, u64)> {
        self.loaded.spec.retention.iter().map(|(folder, period)| (folder.as_str(), period.seconds))
    }

    pub(crate) fn redactor(&self) -> Result<&Redactor> {
        self.missing_env.clone().map_or(Ok(&self.redactor), Err)
    }

    pub fn check(&self, draft: &str) -> Result<Verdict> {
        self.ruling(draft).map(|ruling| self.loaded.checker.verdict(ruling))
    }

    pub(crate) fn ruling(&self, draft: &str) -> Result<Ruling> {
        admit_text(draft)?;
        let mut scan = Matcher::default();
        self.loaded.checker.search_into(draft, &mut scan);
        Ok(self.rule_on(draft, &mut scan))
    }

    pub(crate) fn judge(&self, draft: &str) -> (Verdict, Matcher) {
        let mut scan = self.loaded.checker.search(draft);
        (self.loaded.checker.verdict(self.rule_on(draft, &mut scan)), scan)
    }

    pub(crate) fn rule_on(&self, draft: &str, scan: &mut Matcher) -> Ruling {
        if scan.hits.is_empty() {
            return self.loaded.checker.ruling(scan, Vec::new());
        }
        let mut hits = std::mem::take(&mut scan.hits);
        hits.sort_by_key(|hit| hit.span.start);
        let hidden =
            if hits.iter().any(|hit| !hit.is_trigger) { self.redactor.find(draft.as_bytes()) } else { Vec::new() };
        let mut counter = Counter::new(self.unit);
        let reports = hits.iter().map(|hit| self.report(hit, Window::whole(draft), &hidden, &mut counter)).collect();
        self.loaded.checker.ruling(scan, reports)
    }

    pub(crate) fn report(&self, hit: &Hit, window: Window, hidden: &[Span], counter: &mut Counter) -> Report {
        let quote = || {
            let text = |start: u64, end: u64| &window.text[window.index(start)..window.index(end.max(start))];
            let (mut quote, mut at) = (String::new(), hit.span.start);
            let overlapping = &hidden[hidden.partition_point(|span| span.range.end <= hit.span.start)..];
            for span in overlapping.iter().take_while(|span| span.range.start < hit.span.end) {
                quote.extend([text(at, span.range.start), "[", self.redactor.name(span.kind), "]"]);
                at = span.range.end.min(hit.span.end);
            }
            quote.push_str(text(at, hit.span.end));
            quote.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1).take(MAX_QUOTE).collect()
        };
        Report {
            rule: hit.rule,
            span: counter.convert(window, hit.span.start)..counter.convert(window, hit.span.end),
            quote: (!hit.is_trigger).then(quote),
        }
    }

    /// The ready-made model tool.
    pub fn check_compliance(&self, draft_text: &str) -> Result<ComplianceResult> {
        self.check(draft_text).map(Into::into)
    }

    pub fn scan(&self, text: &str) -> Result<Vec<Finding>> {
        admit_text(text)?;
        let (redactor, mut counter) = (self.redactor()?, Counter::new(self.unit));
        let mut convert = |position| counter.convert(Window::whole(text), position);
        let finding = |span: Span| Finding {
            kind: redactor.name(span.kind).to_owned(),
            start: convert(span.range.start),
            end: convert(span.range.end),
        };
        Ok(redactor.find(text.as_bytes()).into_iter().map(finding).collect())
    }

    /// Borrows the text when there is nothing to hide.
    pub fn redact<'a>(&self, text: &'a str) -> Result<Cow<'a, str>> {
        admit_text(text)?;
        Ok(self.redactor()?.redact(text, None))
    }

    /// The text with a star for each hidden character, for excerpts whose columns must stay where they are.
    pub fn mask(&self, text: &str) -> String {
        Redactor::mask(text, &self.redactor.find(text.as_bytes()))
    }

    /// The same for secrets alone.
    pub fn mask_secrets(&self, text: &str) -> String {
        Redactor::mask(text, &self.redactor.find_secrets(text.as_bytes()))
    }

    pub fn redact_value(&self, value: &Value) -> Result<Value> {
        admit_value(value)?;
        Ok(self.redactor()?.redact_value(&Key::default(), value, None))
    }

    /// Checks what a reading step passes to an acting step.
    pub fn handoff<'a>(&self, name: &str, value: &'a Value) -> Result<&'a Value> {
        self.loaded.policy.handoff(name, value).map(|()| value)
    }

    /// Fails if the policy names a tool or an argument that these input schemas, by tool name, do not have.
    pub fn validate_tools(&self, schemas: &Map<String, Value>) -> Result<()> {
        self.loaded.policy.validate_tools(schemas).map_err(|error| locate(error, self.loaded.source.as_deref()))
    }
}

/// Adds the line, the column and an excerpt. A secret that was pasted into the policy is not repeated.
fn locate(mut error: Error, source: Option<&str>) -> Error {
    let problem = error.problem_mut();
    problem.while_loading = true;
    problem.message = Redactor::mask_secrets(&problem.message);
    if let (Some(place), Some(source)) = (problem.place, source) {
        let (line, column) = (place.line as usize, place.column as usize);
        let text = Redactor::mask_secrets(source.lines().nth(line.saturating_sub(1)).unwrap_or_default());
        (problem.line, problem.column, problem.excerpt) =
            (Some(line), Some(column), Some(excerpt(line, &text, column, place.width as usize)));
    }
    error
}
