//! The cases that every runtime runs, and the packs' own examples.

use hardrail::{Guard, NoHost, Request};
use serde_json::{Value, json};

use crate::support::{cut, guard, streamed, token};

fn each(source: &str, kind: &str, mut test: impl FnMut(&Guard, &Value)) {
    let mut parts = source.split("{{");
    let first = parts.next().unwrap().to_owned();
    let expanded = parts
        .map(|part| part.split_once("}}").unwrap())
        .fold(first, |text, (length, rest)| text + &token(length.parse().unwrap()) + rest);
    for suite in serde_json::from_str::<Vec<Value>>(&expanded).unwrap() {
        let guard = guard(suite["policy"].clone());
        suite[kind].as_array().unwrap().iter().for_each(|case| test(&guard, case));
    }
}

#[test]
fn check() {
    each(include_str!("../../../../tests/cases/check.json"), "check", |guard, case| {
        let text = case["text"].as_str().unwrap();
        let verdict = guard.check(text).unwrap();
        let found: Value = verdict
            .violations
            .iter()
            .map(|found| json!([found.rule, text[found.start as usize..found.end as usize]]))
            .collect();
        assert_eq!(found, case["found"], "{text}");
        assert_eq!(streamed(guard, &cut(&mut fastrand::Rng::with_seed(0), text, 1)).1, verdict, "{text}");
    });
}

#[test]
fn redact() {
    each(include_str!("../../../../tests/cases/redact.json"), "redact", |guard, case| {
        let (text, expected) = (case["text"].as_str().unwrap(), case["expect"].as_str().unwrap());
        assert_eq!(guard.redact(text).unwrap(), expected);
        assert_eq!(guard.redact(expected).unwrap(), expected);
        assert_eq!(streamed(guard, &cut(&mut fastrand::Rng::with_seed(0), text, 1)).0, expected);
    });
}

#[test]
fn authorize() {
    each(include_str!("../../../../tests/cases/authorize.json"), "authorize", |guard, case| {
        let decision = guard
            .authorize(Request::new(case["tool"].as_str().unwrap(), &case["args"]).with_facts(&case["facts"]), &NoHost)
            .unwrap();
        assert_eq!(json!([decision.outcome, decision.rule]), json!([case["outcome"], case["rule"]]), "{case}");
    });
}

#[test]
fn errors() {
    each(include_str!("../../../../tests/cases/errors.json"), "errors", |_, case| {
        let error = Guard::new(case["policy"].as_str().unwrap()).err().unwrap();
        assert_eq!(json!([error.line, error.column]), json!([case["line"], case["column"]]), "{error}");
        assert!(error.to_string().contains(case["says"].as_str().unwrap()), "{error}");
    });
}

#[test]
fn every_pack_passes_its_own_examples() {
    let help = Guard::new("compliance: {packs: [unheard-of]}").err().unwrap().help.clone().unwrap();
    for pack in help.trim_start_matches("expected one of: ").split(", ") {
        let report = hardrail::tools::selftest::run(&guard(json!({"compliance": {"packs": [pack]}})), &NoHost).unwrap();
        assert!(report.failures.is_empty() && report.passed_in_packs >= 2, "{pack}: {:#?}", report.failures);
    }
}

#[test]
fn the_fingerprint_follows_the_rules_and_not_their_spelling() {
    let of = |source: &str| Guard::new(source).unwrap().fingerprint().to_owned();
    let plain = of("agent: a\nlimits: {spend: {per_call: 20}}");
    assert_eq!(
        plain,
        of("\u{feff}# A note\r\nlimits:\r\n  spend: {per_call: 20.00}\r\nagent: 'a'\r\ncompliance: {max_rewrites: 2}")
    );
    assert_eq!(plain, guard(json!({"agent": "a", "limits": {"spend": {"per_call": 20}}})).fingerprint());
    assert_ne!(plain, of("agent: a\nlimits: {spend: {per_call: 21}}"));
}

#[test]
fn an_error_does_not_repeat_a_secret_that_was_pasted_into_the_policy() {
    let error = Guard::new(&format!("api_key: sk-{}", token(40))).err().unwrap();
    assert!(
        error.excerpt.as_ref().unwrap().contains("api_key: ***") && !error.to_string().contains(&token(8)),
        "{error}"
    );
}
