//! The words that the guard adds to a reply: missing notices, and the fallback.

use crate::check::{Checker, Matcher, Report, Verdict};
use crate::config::Text;
use crate::{Error, Result};

/// The first of these that a policy's rules let pass is its default fallback.
const FALLBACKS: [&str; 3] = ["I can't help with that here.", "Sorry, no answer is available.", "…"];

/// The paragraphs that mend a draft whose only fault is missing notices. One notice may call for another.
pub(crate) fn notices(checker: &Checker, matcher: &Matcher, verdict: &Verdict) -> Option<String> {
    let mut notices = verdict.missing_notices()?;
    let mut index = 0;
    while let Some(notice) = notices.get(index) {
        for hit in checker.search(notice).hits.iter().filter(|hit| hit.is_trigger && matcher.lacks_notice(hit.rule)) {
            let rule = &checker.rules[hit.rule as usize];
            if rule.blocks && checker.search(&notices.join("\n\n")).lacks_notice(hit.rule) {
                notices.push(rule.notice.as_ref()?);
            }
        }
        index += 1;
        if index > checker.rules.len() {
            return None;
        }
    }
    Some(notices.join("\n\n"))
}

/// The policy's fallback, which must pass as written; or else a default one, with any notice that it needs.
pub(crate) fn fallback(checker: &Checker, written: Option<&Text>) -> Result<String> {
    let judge = |text: &str| {
        let matcher = checker.search(text);
        let reports = matcher.hits.iter().map(|hit| Report {
            rule: hit.rule,
            span: hit.span.clone(),
            quote: (!hit.is_trigger).then(String::new),
        });
        (checker.verdict(checker.ruling(&matcher, reports.collect())), matcher)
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
        let (verdict, matcher) = judge(text);
        Some(format!("{text}\n\n{}", notices(checker, &matcher, &verdict)?).trim_end().to_owned())
    });
    mended.ok_or_else(|| {
        Error::policy("no default fallback passes these rules").with_help("set compliance.fallback to a text that does")
    })
}
