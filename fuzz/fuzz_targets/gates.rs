//! The gate grammar, and the policy loader around it.
#![no_main]

use hardrail::{Guard, NoHost, Request};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (sentence, document) = input.split_once('\n').unwrap_or((input, ""));
    let gated = json!({"compliance": {"packs": []}, "tools": {"t": {"allow": ["send"]}}, "human_approval_required": [sentence]});
    for loaded in [Guard::from_value(&gated), Guard::new(&format!("compliance: {{packs: []}}\n{document}"))] {
        match loaded {
            Ok(guard) => drop(guard.authorize(Request::new("t.send", &json!({"limit": 3})), &NoHost)),
            Err(error) => assert!(error.is_in_policy() && !error.to_string().is_empty()),
        }
    }
});
