//! The rewrite loop: draft, check, feed back, rewrite, and at last the fallback.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::voice::Voice;
use crate::check::Verdict;
use crate::limits::admit_value;
use crate::redact::{Key, OneWay};
use crate::{Error, Result};

/// What may be sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reply {
    /// An approved draft, redacted and with any missing notice; or the fallback.
    pub text: String,
    /// False if `text` is the fallback.
    pub approved: bool,
    /// The verdict on each draft as it was written.
    pub attempts: Vec<Verdict>,
}

/// The state of one rewrite loop. Begin with the default.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rewriting {
    attempts: Vec<Verdict>,
}

/// Puts a verdict in the audit log.
pub(super) type Record<'a> = &'a mut dyn FnMut(&Verdict) -> Result<()>;

/// What follows a draft.
pub enum Next {
    /// Ask the model again with this.
    Feedback(String),
    /// The loop has ended.
    Reply(Reply),
}

/// Calls `visit` with every string, and with every key that is prose and not the name of a field.
fn visit_texts<'a>(value: &'a Value, visit: &mut dyn FnMut(&'a str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter().for_each(|item| visit_texts(item, visit)),
        Value::Object(fields) => fields.iter().for_each(|(key, field)| {
            if key.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
                visit(key);
            }
            visit_texts(field, visit);
        }),
        _ => {}
    }
}

impl Voice {
    /// One turn of the loop. A draft that is an object is structured output, and the reply's text is then JSON.
    pub(super) fn submit_value(&self, rewriting: &mut Rewriting, draft: &Value, record: Record) -> Result<Next> {
        match draft {
            Value::String(text) => self.submit(rewriting, text, record),
            Value::Object(_) => {
                let (verdict, said) = self.say_value(draft)?;
                self.conclude(rewriting, verdict, said.map(|value| value.to_string()).ok_or(&draft.to_string()), record)
            }
            _ => Err(Error::input("a draft must be a text or an object")),
        }
    }

    pub(super) fn submit(&self, rewriting: &mut Rewriting, draft: &str, record: Record) -> Result<Next> {
        let (verdict, text) = self.say(draft)?;
        self.conclude(rewriting, verdict, text.ok_or(draft), record)
    }

    /// Judges the strings of a value as the paragraphs of one draft. There is no place to append a notice, so the model
    /// must write it.
    pub(super) fn say_value(&self, draft: &Value) -> Result<(Verdict, Option<Value>)> {
        admit_value(draft)?;
        let mut paragraphs = String::new();
        visit_texts(draft, &mut |text| paragraphs.extend([text, "\n\n"]));
        let verdict = self.judge(&self.paragraphs(&paragraphs)?).0;
        if !verdict.approved {
            return Ok((verdict, None));
        }
        let mut said = self.engines.redactor()?.redact_value(&Key::default(), draft, &mut OneWay);
        self.restore_strings(&mut said);
        Ok((verdict, Some(said)))
    }

    fn restore_strings(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.show(self.already_redacted(text)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.restore_strings(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.restore_strings(field)),
            _ => {}
        }
    }

    /// `text` is what to send, or else the rejected draft.
    fn conclude(
        &self,
        rewriting: &mut Rewriting,
        verdict: Verdict,
        text: Result<String, &str>,
        record: Record,
    ) -> Result<Next> {
        record(&verdict)?;
        let (loaded, feedback) = (&self.engines.loaded, verdict.instruction.clone().unwrap_or_default());
        rewriting.attempts.push(verdict);
        if text.is_err() && rewriting.attempts.len() <= loaded.spec.compliance.max_rewrites as usize {
            return Ok(Next::Feedback(feedback));
        }
        let (approved, text) = (text.is_ok(), text.unwrap_or_else(|draft| loaded.fallback_for(draft).to_owned()));
        Ok(Next::Reply(Reply { text, approved, attempts: std::mem::take(&mut rewriting.attempts) }))
    }
}

pub(crate) fn drive<E: From<Error>>(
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
