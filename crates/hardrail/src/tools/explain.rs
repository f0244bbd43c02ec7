//! Says which words of a draft made a claim fire, and which exception cancelled one.

use std::ops::Range;

use serde::Serialize;

use crate::check::Excuse;
use crate::limits::admit_text;
use crate::{Guard, Result};

/// A phrase or a claim that was found in a draft.
#[derive(Debug, PartialEq, Serialize)]
pub struct Explanation {
    pub rule: String,
    pub claim: Option<String>,
    /// It is not forbidden, but calls for the rule's notice.
    pub calls_for_notice: bool,
    /// Those of each concept, with personal data masked.
    pub words: Vec<String>,
    pub cancelled_by: Option<Exception>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Exception {
    /// The key of the rule that allows it.
    pub key: &'static str,
    pub words: String,
}

/// In the order of the draft. Regexes, and hidden text such as comments, are not explained.
pub fn explain(guard: &Guard, draft: &str) -> Result<Vec<Explanation>> {
    admit_text(draft)?;
    let (checker, hidden) = (&guard.engines.loaded.checker, guard.engines.redactor()?.find(draft.as_bytes()));
    let quote = |place: &Range<u64>| {
        let next = hidden.get(hidden.partition_point(|span| span.range.end <= place.start));
        match next.filter(|span| span.range.start < place.end) {
            Some(span) => format!("[{}]", guard.engines.redactor.name(span.kind)),
            None => draft[place.start as usize..place.end as usize].to_owned(),
        }
    };
    let key = |excuse| match excuse {
        Excuse::Negation => "negation",
        Excuse::Unless => "unless",
        Excuse::NotNear => "not_near",
        Excuse::NotAfter => "not_after",
        Excuse::NotBefore => "not_before",
    };
    let explanations = checker.sightings(draft).into_iter().map(|sighting| {
        let rule = &checker.rules[sighting.rule as usize];
        Explanation {
            rule: rule.id.clone(),
            claim: sighting.claim.map(|claim| rule.claims[usize::from(claim)].clone()),
            calls_for_notice: sighting.calls_for_notice,
            words: sighting.concepts.iter().map(quote).collect(),
            cancelled_by: sighting.excuse.map(|(excuse, words)| Exception { key: key(excuse), words: quote(&words) }),
        }
    });
    let mut explanations: Vec<Explanation> = explanations.collect();
    explanations.dedup();
    Ok(explanations)
}
