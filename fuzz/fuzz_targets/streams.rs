//! However a text is cut, its stream gives the whole text's result. The first eight bytes are the sizes of the cuts.
#![no_main]

mod common;

use std::sync::LazyLock;

use hardrail::Guard;

static GUARD: LazyLock<Guard> = LazyLock::new(|| {
    let policy = r"
compliance: {packs: [], rules: [{id: r, forbid: [safe bet], regex: ['zz\d+'], negation: true}]}
redaction: {patterns: {code: 'CUS-\d+'}, values: {name: [Ann Lee]}}";
    Guard::new(policy).unwrap()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((sizes, Ok(text))) = input.split_at_checked(8).map(|(sizes, text)| (sizes, str::from_utf8(text))) else {
        return;
    };
    let (output, verdict) = common::streamed(&GUARD, text, &sizes.repeat(text.len() / 8 + 1));
    assert_eq!(verdict, GUARD.check(text).unwrap());
    if verdict.approved {
        assert_eq!(output, GUARD.redact(text).unwrap());
    } else {
        assert!(output.ends_with(GUARD.fallback()));
    }
});
