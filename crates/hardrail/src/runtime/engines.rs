//! A loaded policy: the three engines, and how their findings are put into words.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use sha2::{Digest, Sha256};

use super::exit::Exit;
use super::spec::{Spec, VERSION};
use crate::authorize::Policy;
use crate::check::{Checker, ComplianceResult, Hit, Language, Matcher, Report, Ruling, Verdict};
use crate::limits::admit_text;
use crate::redact::vault::Vault;
use crate::redact::{Redactor, Span};
use crate::text::{Counter, Map, Unit, Window, hex, json};
use crate::{Error, ErrorCode, Result, host};

const COMPILED_PACKS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/packs.bin"));
/// Characters of a phrase that an instruction quotes.
const MAX_QUOTE: usize = 160;
/// A shorter value would be hidden inside ordinary words.
const MIN_SECRET: usize = 4;

pub(crate) struct Loaded {
    pub spec: Spec,
    pub checker: Checker,
    pub policy: Policy,
    /// For each language.
    fallbacks: Vec<String>,
    pub fingerprint: String,
    pub source: Option<String>,
    /// Approvals used in this process, with their expiry, so that an old dump cannot replay one here.
    used_tickets: Mutex<Map<String, f64>>,
}

#[derive(Clone)]
pub(crate) struct Engines {
    pub loaded: Arc<Loaded>,
    /// It lacks the secrets from the environment while `missing_env` is set. A session's also hides the values named in it.
    pub redactor: Arc<Redactor>,
    pub missing_env: Option<Error>,
    pub audit_key: Option<Arc<str>>,
    pub session_key: Option<Arc<str>>,
    pub unit: Unit,
}

impl Loaded {
    pub fn fallback(&self, language: Language) -> &str {
        &self.fallbacks[language as usize]
    }

    pub fn fallback_for(&self, draft: &str) -> &str {
        self.fallback(self.checker.language_of(draft))
    }
}

impl Engines {
    pub fn compile(mut spec: Spec, source: Option<&str>) -> Result<Self> {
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
        spec.sessions.validate()?;
        let checker = Checker::new(&spec.compliance, COMPILED_PACKS)?;
        spec.compliance.spell_out_unused_disclaimer();
        if let Some(folder) =
            spec.retention.keys().find(|folder| folder.contains(['*', '?']) || folder.starts_with('~'))
        {
            return Err(folder
                .error("expected a folder, without wildcards or `~`")
                .with_help("a folder covers everything inside it"));
        }
        let notices = checker.rules.iter().flat_map(|rule| rule.notices.iter().map(String::as_str));
        let redactor = Redactor::new(&spec.redaction)?.keeping_values_in(notices);
        let loaded = Loaded {
            fingerprint: hex(&Sha256::digest(json(&(&spec, &checker.pack_digests))?)),
            fallbacks: super::notices::fallbacks(&checker, spec.compliance.fallback.as_ref())?,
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
            session_key: None,
            unit: Unit::Bytes,
        })
    }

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
        let key = |name: Option<&String>| lookup(name?).filter(|key| !key.is_empty()).map(Into::into);
        self.audit_key = key(spec.audit.as_ref().and_then(|audit| audit.key_from_env.as_ref()));
        self.session_key = key(spec.sessions.key_from_env.as_ref());
        self
    }

    pub fn redactor(&self) -> Result<&Redactor> {
        self.missing_env.clone().map_or(Ok(&self.redactor), Err)
    }

    pub fn has_used(&self, ticket: &str) -> bool {
        self.loaded.used_tickets.lock().unwrap_or_else(PoisonError::into_inner).contains_key(ticket)
    }

    /// Says whether this is the first use of an approval in this process.
    pub fn use_ticket(&self, (ticket, expires): (String, f64), now: f64) -> bool {
        let mut used = self.loaded.used_tickets.lock().unwrap_or_else(PoisonError::into_inner);
        if used.len().is_power_of_two() {
            used.retain(|_, expires| *expires > now);
        }
        used.insert(ticket, expires).is_none()
    }

    pub fn check(&self, draft: &str) -> Result<Verdict> {
        self.ruling(draft).map(|ruling| self.loaded.checker.verdict(ruling))
    }

    pub fn ruling(&self, draft: &str) -> Result<Ruling> {
        admit_text(draft)?;
        let mut matcher = Matcher::default();
        self.loaded.checker.search_into(draft, &mut matcher);
        Ok(self.rule_on(draft, None, &mut matcher))
    }

    /// The matcher has read the text as `exit` restores it.
    pub(super) fn verdict_on(&self, written: &str, exit: &Exit, vault: &Vault, matcher: &mut Matcher) -> Verdict {
        matcher.hits.iter_mut().for_each(|hit| hit.span = exit.as_written(hit.span.clone()));
        self.loaded.checker.verdict(self.rule_on(written, Some(vault), matcher))
    }

    pub fn rule_on(&self, draft: &str, vault: Option<&Vault>, matcher: &mut Matcher) -> Ruling {
        let (mut hits, mut hidden, mut counter) =
            (std::mem::take(&mut matcher.hits), Vec::new(), Counter::new(self.unit));
        hits.sort_by_key(|hit| hit.span.start);
        if hits.iter().any(|hit| !hit.is_trigger) {
            hidden = self.redactor.find(draft.as_bytes());
            vault.iter().for_each(|vault| vault.find_recurring(&self.redactor, draft, &mut hidden));
        }
        let reports = hits.iter().map(|hit| self.report(hit, Window::whole(draft), &hidden, &mut counter)).collect();
        self.conclude(matcher, reports, vault)
    }

    pub fn conclude(&self, matcher: &Matcher, reports: Vec<Report>, vault: Option<&Vault>) -> Ruling {
        let mut ruling = self.loaded.checker.ruling(matcher, reports);
        ruling.instruction = ruling.instruction.map(|text| self.conceal(text.into(), vault).into_owned());
        ruling
    }

    pub fn report(&self, hit: &Hit, window: Window, hidden: &[Span], counter: &mut Counter) -> Report {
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
            claim: hit.claim,
            span: counter.convert(window, hit.span.start)..counter.convert(window, hit.span.end),
            quote: (!hit.is_trigger).then(quote),
        }
    }

    pub fn compliance_result(&self, verdict: Verdict, vault: &Vault) -> ComplianceResult {
        let mut result = ComplianceResult::from(verdict);
        result
            .violations
            .iter_mut()
            .for_each(|text| *text = self.conceal(text.as_str().into(), Some(vault)).into_owned());
        result
    }

    /// Hides values again in the policy's own words, which a model will read: a rule's message may name what it forbids.
    pub fn conceal<'a>(&self, text: Cow<'a, str>, vault: Option<&Vault>) -> Cow<'a, str> {
        let mut spans = self.redactor.find_named(text.as_bytes());
        vault.iter().for_each(|vault| vault.find_recurring(&self.redactor, &text, &mut spans));
        let (mut concealed, mut copied) = (String::new(), 0);
        for span in spans {
            let (kind, start, end) =
                (self.redactor.name(span.kind), span.range.start as usize, span.range.end as usize);
            let placeholder = vault.and_then(|vault| vault.placeholder_of(kind, &text[start..end]));
            concealed.extend([
                &text[copied..start],
                &placeholder.map_or_else(|| format!("[{kind}]"), |own| own.to_string()),
            ]);
            copied = end;
        }
        if copied == 0 { text } else { Cow::Owned(concealed + &text[copied..]) }
    }
}
