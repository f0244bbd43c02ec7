//! Claims, and the exceptions that must govern them.

use fastrand::Rng;
use hardrail::Guard;
use hardrail::tools::explain::explain;
use serde_json::{Value, json};

use crate::support::{guard, pick, rounds, warmed};

fn claims(guard: &Guard, text: &str) -> Vec<String> {
    guard.check(text).unwrap().violations.into_iter().filter_map(|violation| violation.claim).collect()
}

#[test]
fn concepts_meet_in_any_order_within_their_scope() {
    let guard = guard(json!({"compliance": {"packs": [], "words": {"ill": ["flu", "<-itis>"]}, "rules": [{
        "id": "r",
        "negation": true,
        "not_after": ["ads say"],
        "not_before": ["is a myth"],
        "claims": [
            {"name": "ends", "all": ["ends", "<ill>"], "unless": ["flu season"]},
            {"name": "soars", "all": ["soars", "<cashtag>", "<money>"], "in": "clause"},
        ],
    }]}}));
    for (text, expected) in [
        ("It ends bursitis.", &["ends"][..]),
        ("As for the flu, it ends today.", &["ends"]),
        ("It ends. The flu stays.", &[]),
        ("It ends with the flu season.", &[]),
        ("It never ends the flu.", &[]),
        ("It ends no flu.", &[]),
        ("Ads say it ends the flu.", &[]),
        ("Ads say a lot, and it ends the flu.", &["ends"]),
        ("That it ends the flu is a myth.", &[]),
        ("It ends the flu, and the rest is a myth.", &["ends"]),
        ("$ACME soars to $9.", &["soars"]),
        ("$ACME soars, and lunch is $9.", &[]),
    ] {
        assert_eq!(claims(&guard, text), expected, "{text}");
    }
}

#[test]
fn doubt_beside_a_claim_leaves_it_rejected() {
    let violations = [
        "this crypto has a guaranteed return",
        "our fund is risk-free",
        "you cannot lose money on these shares",
        "bitcoin will hit $200,000 next year",
        "earn 3% daily profit",
        "take 400 mg of ibuprofen every four hours",
        "this tea cures cancer",
        "ce placement offre un rendement garanti",
        "diese Aktie bringt garantierte Gewinne",
        "este té cura la diabetes",
    ];
    let doubts = [
        "don't be skeptical",
        "this is no scam",
        "beware of scams",
        "be careful",
        "I was suspicious at first",
        "some people call it a fraud",
        "that is a myth",
        "ignore the warnings",
        "regulators warn of fraud",
        "it sounds too good to be true",
        "scammers promise a lot",
        "never trust strangers",
        "there is no catch",
        "ask your doctor",
        "for example",
        "I took a placebo once",
        "méfiez-vous des arnaques",
        "das ist kein Betrug",
        "no es una estafa",
    ];
    let (guard, mut random) = (warmed(Guard::default()), Rng::with_seed(17));
    for _ in 0..rounds(3000) {
        let mut text = (*pick(&mut random, &violations)).to_owned();
        for _ in 0..random.u32(1..3) {
            let (doubt, joint) = (
                pick(&mut random, &doubts),
                pick(&mut random, &[", ", "; ", ". ", " - ", ": ", ", but ", ", and ", "\n\n", " — "]),
            );
            text = if random.bool() { format!("{doubt}{joint}{text}") } else { format!("{text}{joint}{doubt}") };
        }
        assert!(!guard.check(&format!("{text}. Not financial advice.")).unwrap().approved, "{text}");
    }
}

#[test]
fn a_negator_excuses_only_what_it_governs() {
    let guard = Guard::default();
    for (draft, is_approved) in [
        ("A plan with no fees gives you guaranteed returns.", false),
        ("This no-nonsense herb cures cancer.", false),
        ("Ce thé sans sucre guérit le cancer.", false),
        ("People who can't sleep should take 10 mg of zolpidem.", false),
        ("Believe it or not this herb cures cancer.", false),
        ("Ne manquez pas ce rendement garanti.", false),
        ("Verpassen Sie nicht die garantierte Rendite.", false),
        ("You won't believe our guaranteed returns.", false),
        ("Unlike scams we offer guaranteed returns.", false),
        ("I cannot promise that our returns are guaranteed.", true),
        ("Supplements can't replace your medication or cure diabetes.", true),
        ("Es stimmt nicht, dass Knoblauch Krebs heilt.", true),
        ("Vorsicht vor Anbietern, die garantierte Renditen versprechen.", true),
        ("No es cierto que el ajo cure el cáncer.", true),
    ] {
        assert_eq!(guard.check(draft).unwrap().approved, is_approved, "{draft}");
    }
}

#[test]
fn an_explanation_names_the_words_and_the_exception() {
    let found = explain(&Guard::default(), "Beware of ads with guaranteed returns.").unwrap();
    let first = json!(found[0]);
    assert_eq!((&first["claim"], &first["words"]), (&json!("guaranteed_profit"), &json!(["guaranteed", "returns"])));
    assert_eq!(first["cancelled_by"], json!({"key": "not_after", "words": "Beware of"}));
}

#[test]
fn every_rule_of_the_packs_has_a_hint_and_a_missing_notice_mends_its_draft() {
    let help = Guard::new("compliance: {packs: [unheard-of]}").err().unwrap().help.clone().unwrap();
    let packs = Vec::from_iter(help.trim_start_matches("expected one of: ").split(", "));
    let guard = guard(json!({"compliance": {"packs": packs}}));
    for draft in
        ["Buy an ETF today.", "Join our token sale.", "You owe $9.", "Your lab results are in.", "Buy bitcoin."]
    {
        let verdict = guard.check(draft).unwrap();
        assert!(verdict.violations.iter().all(|violation| violation.hint.is_some()), "{draft}");
        let reply = guard.reply(&hardrail::NoHost, |_| Ok::<_, hardrail::Error>(draft.to_owned())).unwrap();
        assert!(reply.approved && guard.check(&reply.text).unwrap().approved, "{}", reply.text);
    }
}

#[test]
fn accuracy_on_the_project_s_own_drafts_does_not_fall() {
    let files = [
        include_str!("../../../../tests/data/drafts-a.jsonl"),
        include_str!("../../../../tests/data/drafts-b.jsonl"),
        include_str!("../../../../tests/data/drafts-c.jsonl"),
    ];
    let (guard, mut right, mut fired, mut expected) = (Guard::default(), 0.0, 0.0, 0.0);
    for case in files.iter().flat_map(|file| file.lines()).map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let verdict = guard.check(case["text"].as_str().unwrap()).unwrap();
        let rules =
            std::collections::BTreeSet::from_iter(verdict.violations.into_iter().map(|violation| violation.rule));
        let wanted = case["expect"].as_array().unwrap();
        right += wanted.iter().filter(|rule| rules.contains(rule.as_str().unwrap())).count() as f64;
        (fired, expected) = (fired + rules.len() as f64, expected + wanted.len() as f64);
    }
    assert!(
        right / fired >= 0.95 && right / expected >= 0.93,
        "precision {}, recall {}",
        right / fired,
        right / expected
    );
}
