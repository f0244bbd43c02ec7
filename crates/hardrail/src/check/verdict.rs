//! What a check returns, and the words in which it asks for a rewrite.

use std::fmt::Write;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::checker::Checker;
use super::scan::Scan;
use crate::text::sort_by;

/// Points that one instruction lists.
const MAX_POINTS: usize = 20;

/// Whether a draft may be sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Verdict {
    pub approved: bool,
    pub violations: Vec<Violation>,
    /// Matches of rules with `level: warn`, which do not reject the draft.
    pub warnings: Vec<Violation>,
    /// What to tell the model, if the draft is rejected. It quotes no hidden value.
    pub instruction: Option<String>,
}

/// A place where a draft breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Violation {
    pub rule: String,
    pub message: String,
    pub hint: Option<String>,
    pub source: Option<String>,
    pub start: u64,
    pub end: u64,
    /// The missing notice. The span is then that of the phrase which calls for it.
    pub notice: Option<String>,
}

/// The result of the ready-made model tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ComplianceResult {
    pub approved: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instruction: Option<String>,
}

impl Verdict {
    /// Whether there is nothing at all to report.
    pub fn is_clean(&self) -> bool {
        self.approved && self.warnings.is_empty()
    }

    /// The notices to append, if nothing else is wrong.
    pub fn missing_notices(&self) -> Option<Vec<&str>> {
        let mut notices =
            self.violations.iter().map(|violation| violation.notice.as_deref()).collect::<Option<Vec<_>>>()?;
        notices.dedup();
        Some(notices)
    }
}

impl From<Verdict> for ComplianceResult {
    fn from(verdict: Verdict) -> Self {
        let mut violations = Vec::new();
        for violation in verdict.violations {
            if !violations.contains(&violation.message) {
                violations.push(violation.message);
            }
        }
        Self { approved: verdict.approved, violations, instruction: verdict.instruction }
    }
}

/// A hit as its caller should see it: in the caller's offsets, and with hidden values taken out of its quote.
pub(crate) struct Report {
    pub rule: u32,
    pub span: Range<u64>,
    /// `None` for the phrase that calls for a notice.
    pub quote: Option<String>,
}

impl Checker {
    pub(crate) fn verdict(&self, scan: &Scan, mut reports: Vec<Report>) -> Verdict {
        reports.extend(self.always_required.iter().map(|&rule| Report { rule, span: 0..0, quote: None }));
        reports.retain(|report| report.quote.is_some() || scan.lacks_notice(report.rule));
        let mut verdict = Verdict { approved: true, violations: Vec::new(), warnings: Vec::new(), instruction: None };
        if reports.is_empty() {
            return verdict;
        }
        // Phrases before notices, then by start, rule and end.
        sort_by(&mut reports, |report| report.span.end);
        sort_by(&mut reports, |report| report.rule.into());
        sort_by(&mut reports, |report| u64::from(report.quote.is_none()) << 63 | report.span.start);
        reports.dedup_by_key(|report| (report.quote.is_none(), report.span.start, report.rule));
        let mut points = 0;
        for (index, report) in reports.iter().enumerate() {
            let rule = &self.rules[report.rule as usize];
            let violation = Violation {
                rule: rule.id.clone(),
                message: rule.message.clone(),
                hint: rule.hint.clone(),
                source: rule.source.clone(),
                start: report.span.start,
                end: report.span.end,
                notice: rule.notice.as_ref().filter(|_| report.quote.is_none()).cloned(),
            };
            if !rule.blocks {
                verdict.warnings.push(violation);
                continue;
            }
            verdict.approved = false;
            let instruction = verdict.instruction.get_or_insert_with(|| {
                String::with_capacity(256) + "Please rewrite the text to address these violations."
            });
            let is_repeat = || {
                reports[..index]
                    .iter()
                    .rev()
                    .take(MAX_POINTS)
                    .any(|earlier| (earlier.rule, &earlier.quote) == (report.rule, &report.quote))
            };
            if report.quote.is_none() || points < MAX_POINTS && !is_repeat() {
                points += 1;
                // Writing to a string cannot fail.
                let _ = match (&report.quote, &violation.notice) {
                    (Some(quote), _) => write!(instruction, "\n- \"{quote}\": {}", rule.message),
                    (None, Some(notice)) => {
                        write!(instruction, "\n- {} Add, word for word: \"{notice}\"", rule.message)
                    }
                    (None, None) => write!(instruction, "\n- {}", rule.message),
                };
                instruction.extend(rule.hint.iter().flat_map(|hint| [" ", hint]));
            }
            verdict.violations.push(violation);
        }
        verdict
    }
}
