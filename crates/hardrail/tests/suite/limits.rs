//! Awkward input ends in a result or a named error. `bench/wide.py` times the same kinds at larger sizes.

use hardrail::limits::{MAX_POLICY, MAX_TEXT};
use hardrail::{ErrorCode, Guard, NoHost, Request};
use serde_json::{Value, json};

use crate::support::{guard, streamed};

#[test]
fn long_runs_finish_with_the_same_result_whole_and_streamed() {
    let guard = guard(
        json!({"compliance": {"rules": [{"id": "r", "regex": ["(a+)+b", ".*z$"]}]}, "redaction": {"patterns": {"p": "(a|aa)+c"}}}),
    );
    for unit in [
        "deadbeef",
        "1 ",
        "1",
        ".",
        "@",
        "a@",
        "[",
        "](",
        "<!--",
        "<a ",
        "&",
        "e\u{301}",
        "a",
        "will ",
        "take 5 ",
        "key ",
        "password=",
        ":",
        "\u{200b}",
        "sk-",
    ] {
        let text = unit.repeat(100_000 / unit.len());
        let chunks: Vec<&str> =
            text.as_bytes().chunks(unit.len() * 50).map(|chunk| str::from_utf8(chunk).unwrap()).collect();
        let (output, verdict) = streamed(&guard, &chunks);
        assert_eq!(verdict, guard.check(&text).unwrap(), "{unit}");
        assert!(output == guard.redact(&text).unwrap(), "{unit}");
    }
}

#[test]
fn past_a_limit_comes_a_named_error() {
    let (guard, nested) =
        (Guard::default(), |depth| (0..depth).fold(json!("a"), |inner: Value, _| json!({"k": inner})));
    assert_eq!(guard.check(&"a".repeat(MAX_TEXT + 1)).unwrap_err().code, ErrorCode::TooLarge);
    assert_eq!(guard.redact_value(&nested(128)).unwrap(), nested(128));
    assert_eq!(guard.redact_value(&nested(129)).unwrap_err().code, ErrorCode::TooDeep);
    assert_eq!(guard.authorize(Request::new("a.b", &nested(129)), &NoHost).unwrap_err().code, ErrorCode::TooDeep);

    let bomb: String = (1..30).map(|level| format!("k{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    let policies = [
        (format!("k: &a0 x\n{bomb}"), ErrorCode::TooLarge),
        ("#".repeat(MAX_POLICY + 1), ErrorCode::TooLarge),
        ("[".repeat(200) + &"]".repeat(200), ErrorCode::TooDeep),
    ];
    for (policy, code) in policies {
        assert_eq!(Guard::new(&policy).err().unwrap().code, code);
    }
    assert!(Guard::new("redaction: {patterns: {p: '((\\w{100}){100}){100}'}}").is_err());
}
