//! The rule language. The lines are a phrase, an exception, a phrase to be near, and then the draft.
#![no_main]

mod common;

use hardrail::Guard;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let [phrase, unless, near, draft] = input.splitn(4, '\n').collect::<Vec<_>>()[..] else { return };
    let list = |phrase| Vec::from_iter(Some(phrase).filter(|phrase: &&str| !phrase.is_empty()));
    let rule = json!({"id": "r", "forbid": [{"any": [phrase], "near": list(near)}], "unless": list(unless)});
    let policy = json!({"compliance": {"packs": [], "words": {"w": ["a b", "5 %", "c"]}, "rules": [rule]}});
    if let Ok(guard) = Guard::from_value(&policy).map(common::warmed) {
        for draft in [draft, phrase] {
            assert_eq!(guard.check(draft).unwrap(), common::streamed(&guard, draft, &[]).1);
        }
    }
});
