//! Holds what the review says against what the engine does.

use fastrand::Rng;
use hardrail::tools::review::{Repository, Review, Status, review};
use hardrail::{Guard, Outcome, Request};
use serde_json::{Value, json};

use crate::evaluator::{Model, TOOLS, random_args};
use crate::support::{World, guard, rounds};

fn review_of(guard: &Guard) -> Review {
    review(guard, &Repository::default(), &World::new(guard)).unwrap()
}

fn status(review: &Review, name: &str) -> Status {
    review.checks.iter().chain(&review.questions).find(|item| item.name.contains(name)).unwrap().status
}

#[test]
fn each_tool_is_listed_under_the_most_that_any_call_of_it_gets() {
    let (mut random, mut seen, mut assured) = (Rng::with_seed(9), [0; 3], 0);
    for _ in 0..rounds(300) {
        let model = Model::random(&mut random).at_the_start();
        let guard = model.guard();
        let review = review_of(&guard);
        let is_assured = status(&review, "Human gates") == Status::Done;
        assured += usize::from(is_assured);
        for (tool, name) in TOOLS.iter().enumerate() {
            let best = (0..30).map(|_| model.decide(&guard, tool, &random_args(&mut random))).min().unwrap();
            assert!(!is_assured || tool < 3 || best != Outcome::Allow, "{name} {model:#?}");
            let Some(row) = review.tools.iter().find(|row| row.tool == format!("t.{name}")) else {
                assert_eq!(best, Outcome::Deny, "{name} {model:#?}");
                continue;
            };
            let Some(outcome) = row.outcome else { continue };
            assert_eq!(model.decide(&guard, tool, &row.example.args), outcome, "{name} {model:#?}");
            assert!(best >= outcome, "{name} {model:#?}");
            seen[outcome as usize] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 200) && assured > 3, "{seen:?} {assured}");
}

#[test]
fn a_tool_under_allow_that_would_ask_is_not_shown_as_allowed() {
    let guard = guard(json!({"tools": {"t": {"allow": ["send", "frobnicate", "search"]}}}));
    for row in review_of(&guard).tools {
        let decision = guard.authorize(Request::new(&row.tool, &json!({})), &World::new(&guard)).unwrap();
        assert_eq!(row.outcome, Some(decision.outcome), "{}", row.tool);
    }
}

#[test]
fn every_loosening_is_listed() {
    let loosenings = |policy: Value| {
        let sections = review_of(&guard(policy)).sections;
        json!(sections.iter().find(|section| section.title.contains("looser")).map(|section| &section.rows)).to_string()
    };
    for (policy, says) in [
        (json!({"compliance": {"disable": ["health.cure"]}}), "health.cure"),
        (json!({"compliance": {"unless": {"health.cure": ["cures ham"]}}}), "cures ham"),
        (json!({"compliance": {"packs": ["finance"]}}), "health"),
        (json!({"redaction": {"keep": ["help@acme.example"]}}), "help@acme.example"),
        (json!({"redaction": {"kinds": ["email"]}}), "card numbers"),
        (json!({"unattended": ["deletes"]}), "deletes"),
        (json!({"human_approval_required": ["spending more than 5"]}), "up to 5"),
    ] {
        assert!(loosenings(policy).contains(says) && !loosenings(json!({})).contains(says), "{says}");
    }
}

#[test]
fn a_sign_off_counts_only_for_the_rules_that_were_seen() {
    let mut policy = json!({"tools": {"t": {"allow": ["send"]}}, "data": {"legal_basis": "Consent, record 4"}});
    let statuses =
        |policy: &Value| ["Legal", "legal basis"].map(|name| status(&review_of(&guard(policy.clone())), name));
    policy["review"] = json!({"counsel_seen": "2026-12-15"});
    assert_eq!(statuses(&policy), [Status::NeedsPerson; 2]);
    policy["review"]["counsel_saw"] = review_of(&guard(policy.clone())).edition.into();
    assert_eq!(statuses(&policy), [Status::Done; 2]);
    policy["unattended"] = json!(["sends"]);
    assert_eq!(statuses(&policy), [Status::Open, Status::NeedsPerson]);
    policy["data"]["legal_basis"] = "TODO".into();
    assert_eq!(statuses(&policy), [Status::Open; 2]);
}
