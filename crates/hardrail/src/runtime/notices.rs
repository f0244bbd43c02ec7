//! The words that the guard adds to a reply: missing notices, and the fallback.

use crate::check::{Checker, Language, Matcher, Report, Verdict, Worded};
use crate::config::{Spanned, Text};
use crate::{Error, Result};

/// For each language: the first of these that a policy's rules let pass is its default fallback.
const FALLBACKS: [[&str; 3]; Language::ALL.len()] = [
    ["I can't help with that here.", "Sorry, no answer is available.", "…"],
    ["Je ne peux pas vous aider ici.", "Désolé, aucune réponse n'est disponible.", "…"],
    ["Dabei kann ich hier nicht helfen.", "Leider ist keine Antwort verfügbar.", "…"],
    ["No puedo ayudar con eso aquí.", "Lo siento, no hay respuesta disponible.", "…"],
];

/// The paragraphs that mend a draft whose only fault is missing notices. One notice may call for another.
pub(crate) fn notices(checker: &Checker, matcher: &Matcher, verdict: &Verdict) -> Option<String> {
    let mut notices = verdict.missing_notices()?;
    let mut index = 0;
    while let Some(notice) = notices.get(index) {
        for hit in checker.search(notice).hits.iter().filter(|hit| hit.is_trigger && matcher.lacks_notice(hit.rule)) {
            let rule = &checker.rules[hit.rule as usize];
            if rule.blocks && checker.search(&notices.join("\n\n")).lacks_notice(hit.rule) {
                notices.push(rule.notice(matcher.tally().likeliest(&checker.languages))?);
            }
        }
        index += 1;
        if index > checker.rules.len() {
            return None;
        }
    }
    Some(notices.join("\n\n"))
}

/// One for each language. A language that the policy does not allow is never asked for.
pub(crate) fn fallbacks(checker: &Checker, written: Option<&Spanned<Worded>>) -> Result<Vec<String>> {
    let written = written.map(Spanned::texts).transpose()?.unwrap_or_default();
    let one = |language: Language| match checker.languages.contains(&language) {
        true => fallback(checker, written.get(language as usize), language),
        false => Ok(String::new()),
    };
    Language::ALL.into_iter().map(one).collect()
}

/// The policy's fallback, which must pass as written; or else a default one, with any notice that it needs.
fn fallback(checker: &Checker, written: Option<&Text>, language: Language) -> Result<String> {
    let judge = |text: &str| {
        let matcher = checker.search(text);
        let reports = matcher.hits.iter().map(|hit| Report {
            rule: hit.rule,
            claim: hit.claim,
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
    let mended = FALLBACKS[language as usize].iter().find_map(|text| {
        let (verdict, matcher) = judge(text);
        Some(format!("{text}\n\n{}", notices(checker, &matcher, &verdict)?).trim_end().to_owned())
    });
    mended.ok_or_else(|| {
        Error::policy("no default fallback passes these rules").with_help("set compliance.fallback to a text that does")
    })
}
