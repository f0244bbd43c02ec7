//! A session dump opens or is refused. One that opens can be used, and dumped and opened again.
#![no_main]

use std::sync::LazyLock;

use hardrail::{Guard, NoHost, Request, SessionOptions};
use serde_json::json;

static GUARD: LazyLock<Guard> = LazyLock::new(|| {
    let policy = "
compliance: {packs: []}
tools: {t: {allow: [send, buy]}}
describe: {t.buy: {amount: cost}}
unattended: [spends money]
limits: {spend: {per_session: 10}}";
    Guard::new(policy).unwrap()
});

libfuzzer_sys::fuzz_target!(|input: &str| {
    let open = |state: &str| {
        GUARD.session(SessionOptions { seed: "0".repeat(16), state: Some(state.into()), ..Default::default() }, &NoHost)
    };
    let (state, text) = input.split_once('\n').unwrap_or((input, ""));
    let Ok(mut session) = open(state) else { return };
    let hidden = session.redact_value(&json!(text), &NoHost).unwrap();
    session.restore_value(&json!([hidden, text]), &NoHost).unwrap();
    for tool in ["t.send", "t.buy"] {
        drop(session.commit(Request::new(tool, &json!({"to": text, "cost": 1})), Some(tool), &NoHost));
    }
    open(&session.dump(&NoHost).unwrap()).unwrap();
});
