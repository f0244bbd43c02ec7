//! The rewrite loop: draft, check, feed back, rewrite, and at last the fallback.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::check::{Checker, Report};
use crate::config::Text;
use crate::limits::admit_text;
use crate::redact::Redactor;
use crate::runtime::audit::Event;
use crate::runtime::outgoing::{self, Restorer};
use crate::text::Window;
use crate::{Guard, Host, Result, Verdict};

/// The first of these that a policy's rules let pass is its default fallback.
const FALLBACKS: [&str; 3] = ["I can't help with that here.", "Sorry, no answer is available.", "…"];

/// What may be sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Reply {
    /// An approved draft, redacted and with any missing notice; or the fallback.
    pub text: String,
    /// False if `text` is the fallback.
    pub approved: bool,
    /// The verdict on each draft as it was written.
    pub attempts: Vec<Verdict>,
}

/// The state of one loop.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rewriting {
    attempts: Vec<Verdict>,
    /// The model cannot be asked again, as at the end of a stream.
    pub is_last: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Next {
    /// Ask the model again with this.
    Feedback(String),
    Reply(Reply),
}

/// Where a reply or a stream is going.
#[derive(Clone, Default)]
pub(crate) struct Audience {
    pub restorer: Option<Restorer>,
    /// The session's name in the audit log.
    pub session: Option<String>,
}

impl Audience {
    fn restored(&self, redactor: &Redactor, redacted: &str) -> String {
        let Some(mut restorer) = self.restorer.clone() else { return redacted.to_owned() };
        let mut text = String::new();
        restorer.restore(redactor, redacted, &mut text);
        text
    }
}

fn for_each_string(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_string(item, visit)),
        Value::Object(fields) => fields.values_mut().for_each(|field| for_each_string(field, visit)),
        _ => {}
    }
}

/// Every string, and every key that is prose and not the name of a field.
fn write_paragraphs(value: &Value, paragraphs: &mut String) {
    match value {
        Value::String(text) => paragraphs.extend([text.as_str(), "\n\n"]),
        Value::Array(items) => items.iter().for_each(|item| write_paragraphs(item, paragraphs)),
        Value::Object(fields) => fields.iter().for_each(|(key, field)| {
            if key.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
                paragraphs.extend([key.as_str(), "\n\n"]);
            }
            write_paragraphs(field, paragraphs);
        }),
        _ => {}
    }
}

impl Guard {
    /// Runs the loop. `generate` gets `None` first, and then the feedback on its last draft.
    pub fn reply<E: From<crate::Error>>(
        &self,
        host: &dyn Host,
        generate: impl FnMut(Option<&str>) -> Result<String, E>,
    ) -> Result<Reply, E> {
        drive(generate, |rewriting, draft| self.submit(rewriting, draft, host))
    }

    /// One turn of the loop, for hosts that drive it themselves.
    pub fn submit(&self, rewriting: &mut Rewriting, draft: &str, host: &dyn Host) -> Result<Next> {
        self.submit_for(Audience::default(), rewriting, draft, host)
    }

    pub(crate) fn submit_for(
        &self,
        audience: Audience,
        rewriting: &mut Rewriting,
        draft: &str,
        host: &dyn Host,
    ) -> Result<Next> {
        admit_text(draft)?;
        let redactor = self.redactor()?;
        let (verdict, mut scan) = self.judge(draft);
        let text = outgoing::notices(&self.loaded.checker, &scan, &verdict).map(|notices| {
            let mut text = audience.restored(redactor, &redactor.redact(draft, None));
            if !notices.is_empty() {
                text.extend([
                    scan.closer(Window::whole(draft)).as_str(),
                    if draft.is_empty() { "" } else { "\n\n" },
                    &notices,
                ]);
            }
            text
        });
        self.conclude(&audience, rewriting, verdict, text, host)
    }

    /// The same for structured output, whose strings are judged as the paragraphs of one draft. The reply's text is JSON.
    pub fn submit_value(&self, rewriting: &mut Rewriting, draft: &Value, host: &dyn Host) -> Result<Next> {
        self.submit_value_for(Audience::default(), rewriting, draft, host)
    }

    pub(crate) fn submit_value_for(
        &self,
        audience: Audience,
        rewriting: &mut Rewriting,
        draft: &Value,
        host: &dyn Host,
    ) -> Result<Next> {
        match draft {
            Value::String(text) => return self.submit_for(audience, rewriting, text, host),
            Value::Object(_) => {}
            _ => return Err(crate::Error::input("a draft must be a text or an object")),
        }
        let (redactor, mut redacted, mut paragraphs) = (self.redactor()?, self.redact_value(draft)?, String::new());
        write_paragraphs(draft, &mut paragraphs);
        for_each_string(&mut redacted, &mut |text| *text = audience.restored(redactor, text));
        // There is no place to append a notice, so the model must write it.
        let verdict = self.check(&paragraphs)?;
        let text = verdict.approved.then(|| redacted.to_string());
        self.conclude(&audience, rewriting, verdict, text, host)
    }

    /// `text` is what to send, unless the draft is rejected.
    fn conclude(
        &self,
        audience: &Audience,
        rewriting: &mut Rewriting,
        verdict: Verdict,
        text: Option<String>,
        host: &dyn Host,
    ) -> Result<Next> {
        self.record(|| Event::verdict(&verdict), audience.session.as_deref(), host)?;
        let feedback = verdict.instruction.clone().unwrap_or_default();
        rewriting.attempts.push(verdict);
        if text.is_none()
            && !rewriting.is_last
            && rewriting.attempts.len() <= self.loaded.spec.compliance.max_rewrites as usize
        {
            return Ok(Next::Feedback(feedback));
        }
        let (approved, text) = (text.is_some(), text.unwrap_or_else(|| self.fallback().to_owned()));
        Ok(Next::Reply(Reply { text, approved, attempts: std::mem::take(&mut rewriting.attempts) }))
    }
}

pub(crate) fn drive<E: From<crate::Error>>(
    mut generate: impl FnMut(Option<&str>) -> Result<String, E>,
    mut submit: impl FnMut(&mut Rewriting, &str) -> Result<Next>,
) -> Result<Reply, E> {
    let (mut rewriting, mut feedback) = (Rewriting::default(), None);
    loop {
        match submit(&mut rewriting, &generate(feedback.as_deref())?)? {
            Next::Feedback(next) => feedback = Some(next),
            Next::Reply(reply) => return Ok(reply),
        }
    }
}

/// The policy's fallback, which must pass as written; or else a default one, with any notice that it needs.
pub(crate) fn fallback(checker: &Checker, written: Option<&Text>) -> Result<String> {
    let judge = |text: &str| {
        let scan = checker.search(text);
        let reports = scan.hits.iter().map(|hit| Report {
            rule: hit.rule,
            span: hit.span.clone(),
            quote: (!hit.is_trigger).then(String::new),
        });
        (checker.verdict(checker.ruling(&scan, reports.collect())), scan)
    };
    if let Some(written) = written {
        return match judge(written).0.violations.first() {
            Some(violation) => Err(written
                .error(format!("the fallback breaks the rule `{}`", violation.rule))
                .with_help(violation.message.clone())),
            None => Ok(written.value.clone()),
        };
    }
    let mended = FALLBACKS.iter().find_map(|text| {
        let (verdict, scan) = judge(text);
        Some(format!("{text}\n\n{}", outgoing::notices(checker, &scan, &verdict)?).trim_end().to_owned())
    });
    mended.ok_or_else(|| {
        crate::Error::policy("no default fallback passes these rules")
            .with_help("set compliance.fallback to a text that does")
    })
}
