//! What a check returns, and the words in which it asks for a rewrite.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::check::language::tongues::Language;
use crate::check::matcher::program::Program;
use crate::check::matcher::program::{MAX_CLAIMS, Rule};
use crate::check::matcher::run::Matcher;

/// Points that one instruction lists.
const MAX_POINTS: usize = 20;
const CLAIM_NUMBERS: u64 = MAX_CLAIMS as u64 + 1;
const NOTICE_NUMBERS: u64 = Language::ALL.len() as u64 + 1;

/// Whether a draft may be sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Verdict {
    /// False if there is any violation.
    pub approved: bool,
    /// Forbidden phrases in their order, and then missing notices.
    pub violations: Vec<Violation>,
    /// Matches of rules with `level: warn`, which do not reject the draft.
    pub warnings: Vec<Violation>,
    /// What to tell the model, if the draft is rejected. It quotes no hidden value.
    pub instruction: Option<String>,
}

/// A place where a draft breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Violation {
    /// The rule's id.
    pub rule: String,
    /// Why it is not allowed.
    pub message: String,
    /// How to mend it.
    pub hint: Option<String>,
    /// The provision or the decision behind the rule.
    pub source: Option<String>,
    /// With `end`, slices the draft in the caller's own language.
    pub start: u64,
    pub end: u64,
    /// The missing notice. The span is then that of the phrase which calls for it.
    pub notice: Option<String>,
    /// The claim of the rule that fired, if it has claims.
    #[serde(default)]
    pub claim: Option<String>,
}

/// The result of the ready-made model tool.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ComplianceResult {
    pub approved: bool,
    /// Each rule's message, once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<String>,
    /// What to mend, if the draft is rejected.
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
#[derive(Clone)]
pub(crate) struct Report {
    pub rule: u32,
    pub claim: Option<u8>,
    pub span: Range<u64>,
    /// `None` for the phrase that calls for a notice.
    pub quote: Option<String>,
}

/// A verdict before the rules' own words are copied into it.
pub(crate) struct Ruling {
    pub reports: Vec<Report>,
    /// That of the notices.
    pub language: Language,
    /// Set if the draft is rejected.
    pub instruction: Option<String>,
}

impl Program {
    pub(crate) fn ruling(&self, matcher: &Matcher, mut reports: Vec<Report>) -> Ruling {
        let wrong_language = self.language_rule.filter(|_| matcher.tally().is_outside(&self.languages));
        let of_whole_draft = self.always_required.iter().chain(&wrong_language);
        reports.extend(of_whole_draft.map(|&rule| Report { rule, claim: None, span: 0..0, quote: None }));
        reports.retain(|report| report.quote.is_some() || matcher.lacks_notice(report.rule));
        if reports.len() > 1 {
            // Phrases come before notices.
            reports.sort_by_key(|report| (report.quote.is_none(), report.span.start, report.rule, report.span.end));
            reports.dedup_by_key(|report| (report.quote.is_none(), report.span.start, report.rule));
        }
        let language = matcher.tally().likeliest(&self.languages);
        Ruling { instruction: self.instruction(&reports, language), reports, language }
    }

    fn instruction(&self, reports: &[Report], language: Language) -> Option<String> {
        let (mut instruction, mut points) = (None, 0);
        for (index, report) in reports.iter().enumerate() {
            let rule = &self.rules[report.rule as usize];
            let mut earlier = reports[..index].iter().rev().take(MAX_POINTS);
            let is_left_out = report.quote.is_some()
                && (points >= MAX_POINTS
                    || earlier.any(|earlier| (earlier.rule, &earlier.quote) == (report.rule, &report.quote)));
            if !rule.blocks || is_left_out {
                continue;
            }
            points += 1;
            let text = instruction.get_or_insert_with(|| {
                String::with_capacity(256) + "Please rewrite the text to address these violations."
            });
            match (&report.quote, rule.notice(language)) {
                (Some(quote), _) => text.extend(["\n- \"", quote, "\": ", &rule.message]),
                (None, Some(notice)) => text.extend(["\n- ", &rule.message, " Add, word for word: \"", notice, "\""]),
                (None, None) => text.extend(["\n- ", &rule.message]),
            }
            if let Some(hint) = rule.hint.as_ref().filter(|_| report.quote.is_some() || rule.notices.is_empty()) {
                text.extend([" ", hint]);
            }
        }
        instruction
    }

    pub(crate) fn verdict(&self, Ruling { reports, language, instruction }: Ruling) -> Verdict {
        let mut verdict =
            Verdict { approved: instruction.is_none(), violations: Vec::new(), warnings: Vec::new(), instruction };
        for Report { rule, claim, span, quote } in reports {
            let list = if self.rules[rule as usize].blocks { &mut verdict.violations } else { &mut verdict.warnings };
            list.push(self.rules[rule as usize].violation(claim, span, quote.is_none().then_some(language)));
        }
        verdict
    }
}

impl Rule {
    /// `lacking` is the language in which its notice is missing.
    pub fn violation(&self, claim: Option<u8>, span: Range<u64>, lacking: Option<Language>) -> Violation {
        Violation {
            rule: self.id.clone(),
            message: self.message.clone(),
            hint: self.hint.clone(),
            source: self.source.clone(),
            start: span.start,
            end: span.end,
            notice: lacking.and_then(|language| self.notice(language)).cloned(),
            claim: claim.and_then(|claim| self.claims.get(usize::from(claim))).cloned(),
        }
    }
}

/// Which words a violation has, as one number, so that a binding need fetch them only once.
impl Program {
    pub(crate) fn wording_number(report: &Report, language: Language) -> u64 {
        let lacking = if report.quote.is_none() { 1 + language as u64 } else { 0 };
        (u64::from(report.rule) * CLAIM_NUMBERS + report.claim.map_or(0, |claim| 1 + u64::from(claim))) * NOTICE_NUMBERS
            + lacking
    }

    /// Whether it blocks, and a violation in those words with no place.
    pub(crate) fn wording(&self, number: u64) -> Option<(bool, Violation)> {
        let (rest, lacking) = (number / NOTICE_NUMBERS, (number % NOTICE_NUMBERS) as usize);
        let (rule, claim) = (self.rules.get((rest / CLAIM_NUMBERS) as usize)?, (rest % CLAIM_NUMBERS) as u8);
        Some((
            rule.blocks,
            rule.violation(claim.checked_sub(1), 0..0, lacking.checked_sub(1).map(|index| Language::ALL[index])),
        ))
    }
}
