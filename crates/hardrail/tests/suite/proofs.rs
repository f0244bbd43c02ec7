//! Searches for a counterexample to each "never" of `prove`.

use fastrand::Rng;
use hardrail::tools::prove::{self, Answer};
use hardrail::{Effect, Outcome};
use serde_json::json;

use crate::evaluator::{Model, TOOLS, random_args};
use crate::reading::{PIECES, random_text, respell};
use crate::support::{World, guard, pick, rounds};

#[test]
fn no_call_has_an_effect_that_was_proved_never_to_run_unattended() {
    let effects =
        [Effect::Write, Effect::Overwrite, Effect::Send, Effect::Publish, Effect::Delete, Effect::Spend, Effect::Admin];
    let (mut random, mut answers) = (Rng::with_seed(7), [0; 3]);
    for _ in 0..rounds(300) {
        let model = Model::random(&mut random);
        let guard = model.guard();
        // `TOOLS` has one tool for each effect, in this order, after the two that only read.
        for (effect, tool) in effects.into_iter().zip(2..) {
            let answer = prove::effect(&guard, effect, &World::new(&guard)).unwrap().answer;
            answers[answer as usize] += 1;
            for _ in 0..if answer == Answer::Never { 20 } else { 0 } {
                let args = random_args(&mut random);
                assert_ne!(model.decide(&guard, tool, &args), Outcome::Allow, "{} {args} {model:#?}", TOOLS[tool]);
            }
        }
    }
    assert!(answers[Answer::Never as usize] > 300 && answers[Answer::Counterexample as usize] > 300, "{answers:?}");
}

#[test]
fn no_approved_draft_has_a_phrase_that_was_proved_never_to_pass() {
    let words = ["free", "for", "life", "not", "plan", "bet"];
    let (mut random, pieces, mut nevers) = (Rng::with_seed(8), Vec::from_iter(PIECES.split('|')), 0);
    let phrase =
        |random: &mut Rng, most| Vec::from_iter((0..random.usize(1..=most)).map(|_| *pick(random, &words))).join(" ");
    for _ in 0..rounds(1500) {
        let mut rule =
            json!({"id": "r", "forbid": [phrase(&mut random, 2), format!("{} ... life", phrase(&mut random, 1))]});
        let loophole = [
            ("negation", json!(true)),
            ("level", json!("warn")),
            ("unless", json!([format!("{} today", phrase(&mut random, 2))])),
            ("not_near", json!(["scam"])),
            ("message", json!("No.")),
            ("hint", json!("Leave it out.")),
        ];
        let (key, value) = pick(&mut random, &loophole).clone();
        rule[key] = value;
        let (guard, asked) = (guard(json!({"compliance": {"packs": [], "rules": [rule]}})), phrase(&mut random, 4));
        if prove::phrase(&guard, &asked).unwrap().answer != Answer::Never {
            continue;
        }
        nevers += 1;
        for _ in 0..30 {
            let (before, after) = (random_text(&mut random, &pieces[..30], 5), random_text(&mut random, &pieces, 5));
            let draft =
                format!("{before} {} {} {after}", respell(&mut random, &asked), pick(&mut random, &["today", "scam"]));
            assert!(!guard.check(&draft).unwrap().approved, "{rule} {draft:?}");
        }
    }
    assert!(nevers > 50, "{nevers}");
}

#[test]
fn a_tool_with_a_declared_amount_spends_whatever_its_name() {
    let mut policy =
        json!({"tools": {"t": {"allow": ["create_note"]}}, "describe": {"create_note": {"amount": "cost"}}});
    let rules = |policy: &serde_json::Value| {
        let guard = guard(policy.clone());
        let proof = prove::effect(&guard, Effect::Spend, &World::new(&guard)).unwrap();
        (proof.answer, proof.rules)
    };
    assert_eq!(rules(&policy), (Answer::Never, vec!["gate.spend".to_owned()]));
    policy["human_approval_required"] = json!(["spending more than 5"]);
    assert_eq!(rules(&policy).0, Answer::Counterexample);
}
