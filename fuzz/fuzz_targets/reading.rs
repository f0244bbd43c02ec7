//! Text folding: the candidate pass agrees with the plain path, and every span slices the draft.
#![no_main]

mod common;

use std::sync::LazyLock;

use hardrail::Guard;

static GUARD: LazyLock<Guard> = LazyLock::new(|| {
    let policy = "compliance: {rules: [{id: r, forbid: [a b, 1 c, d 2, é, 保本, e ...2 f %], level: warn}]}";
    common::warmed(Guard::new(policy).unwrap())
});

libfuzzer_sys::fuzz_target!(|draft: &str| {
    let verdict = GUARD.check(draft).unwrap();
    for found in verdict.violations.iter().chain(&verdict.warnings) {
        assert!(draft.get(found.start as usize..found.end as usize).is_some());
    }
    assert_eq!(verdict, common::streamed(&GUARD, draft, &[]).1);
});
