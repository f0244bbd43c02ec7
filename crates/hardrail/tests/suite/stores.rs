//! Sessions in a store.

use hardrail::{ErrorCode, Guard, Outcome, Request, SessionOptions};
use serde_json::{Value, json};

use crate::support::{World, guard, session};

fn shop(sessions: Value) -> Guard {
    let policy = json!({
        "tools": {"t": {"allow": ["buy", "send"]}}, "describe": {"t.buy": {"amount": "cost"}}, "unattended": ["spends money"],
        "limits": {"spend": {"per_session": 10}}, "untrusted": {"afterwards": "ask_unless_vouched"}, "sessions": sessions,
    });
    guard(policy).with_env(|name| Some(format!("the value of {name}")))
}

fn addresses(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("p{number}@acme.example ")).collect()
}

#[test]
fn workers_see_one_session_across_its_parts() {
    let guards = [shop(json!({})), shop(json!({}))];
    let world = World::new(&guards[0]);
    let mut workers = guards.each_ref().map(|guard| world.open(guard).unwrap());
    for turn in 0..60 {
        let text = addresses(20 * turn..20 * turn + 20);
        let seen = workers[turn % 7 / 4].redact(&text, &world).unwrap();
        assert!(seen.starts_with(&format!("[email_{}] ", 20 * turn + 1)));
    }
    assert!(world.store.borrow().len() > 5);
    let mut newcomer = world.open(&shop(json!({}))).unwrap();
    assert_eq!(newcomer.restore("[email_1] [email_1200]", &world).unwrap(), "p0@acme.example p1199@acme.example");
    assert_eq!(newcomer.dump(&world).unwrap(), workers[0].dump(&world).unwrap());

    // Without the head, nothing that is left can be read.
    let head = world.store.borrow_mut().remove("a").unwrap();
    assert!(world.store.borrow().values().all(|part| !part.contains("acme")));
    assert_eq!(newcomer.dump(&world).unwrap_err().code, ErrorCode::InvalidState);
    world.store.borrow_mut().pop_first();
    world.store.borrow_mut().insert("a".into(), head);
    assert!(world.open(&shop(json!({}))).err().unwrap().message.contains("lost a part"));
}

#[test]
fn a_call_moves_no_more_bytes_in_a_long_session() {
    let traffic = |placeholders| {
        let guard = shop(json!({}));
        let world = World::new(&guard);
        world.open(&guard).unwrap().redact(&addresses(0..placeholders), &world).unwrap();
        world.traffic.set(0);
        for number in 0..200 {
            world.open(&guard).unwrap().redact(&format!("q{number}@acme.example"), &world).unwrap();
        }
        world.traffic.get()
    };
    assert!(traffic(20_000) < traffic(1000) * 11 / 10);
}

#[test]
fn a_history_that_is_heard_each_turn_is_kept_once() {
    let guard = shop(json!({}));
    let (world, mut session) = (World::new(&guard), session(&guard, ""));
    let messages: Vec<String> =
        (0..100).map(|turn| format!("{turn}: {}", "please look into this order ".repeat(12))).collect();
    for message in (1..=100).flat_map(|turns| &messages[..turns]) {
        session.user_message(message, &world).unwrap();
    }
    assert!(session.dump(&world).unwrap().len() < 3 * messages.concat().len());
}

#[test]
fn a_session_expires_after_its_last_change() {
    let guard = shop(json!({"expire_after": "30d"}));
    let (world, args) = (World::new(&guard), json!({"cost": 4}));
    let wait = |days: f64| world.now.update(|now| now + days * 86_400.0);
    let buy = || world.open(&guard).unwrap().commit(Request::new("buy", &args), None, &world).unwrap().outcome;
    let mut held = world.open(&guard).unwrap();
    let outcomes = [20.0, 20.0, 29.0].map(|days| (wait(days), buy()).1);
    assert_eq!(outcomes, [Outcome::Allow, Outcome::Allow, Outcome::Deny]);
    let state = Some(held.dump(&world).unwrap());
    wait(1.0);
    assert!(held.dump(&world).unwrap_err().message.contains("expired"));
    assert_eq!(buy(), Outcome::Allow);
    assert!(held.dump(&world).is_err(), "a handle must not slide into the new session");
    wait(30.0);
    assert!(
        guard
            .session(SessionOptions { state, ..Default::default() }, &world)
            .err()
            .unwrap()
            .message
            .contains("expired")
    );
    assert!(Guard::new("sessions: {expire_after: 0s}").is_err());
}

#[test]
fn a_key_encrypts_stores_and_dumps_and_nothing_opens_without_it() {
    let (plain, keyed) = (shop(json!({})), shop(json!({"key_from_env": "KEY"})));
    let world = World::new(&keyed);
    world.open(&plain).unwrap().redact("ann@acme.example", &world).unwrap();
    let dump = world.open(&keyed).unwrap().dump(&world).unwrap();
    assert!(!dump.contains("ann") && world.store.borrow().values().all(|text| !text.contains("acme")));
    let mut reopened = keyed.session(SessionOptions { state: Some(dump), ..Default::default() }, &world).unwrap();
    assert_eq!(reopened.restore("[email_1]", &world).unwrap(), "ann@acme.example");
    let error = |guard: &Guard| world.open(guard).err().unwrap().message.clone();
    assert!(error(&plain).contains("is encrypted"));
    assert!(error(&shop(json!({"key_from_env": "OTHER"}))).contains("another key"));
    assert!(error(&keyed.clone().with_env(|_| None)).contains("KEY"));
}

#[test]
fn a_pending_call_is_approved_by_its_id_in_another_worker() {
    let (guard, other) = (shop(json!({})), shop(json!({})));
    let (world, calls) = (World::new(&guard), [json!({"to": "z"}), json!({"to": "a"})]);
    let (mut agent, mut desk) = (world.open(&guard).unwrap(), world.open(&other).unwrap());
    let mut commit = |index: usize| agent.commit(Request::new("send", &calls[index]), None, &world).unwrap().rule;
    assert_eq!([0, 1, 0].map(&mut commit), ["gate.send"; 3]);
    let pending = desk.pending(&world).unwrap();
    assert_eq!(
        Vec::from_iter(pending.iter().map(|call| &call.preview)),
        [r#"t.send {"to":"z"}"#, r#"t.send {"to":"a"}"#]
    );
    assert_eq!(desk.approve("made up", "bo", &world).unwrap_err().code, ErrorCode::InvalidState);
    let asked = desk.authorize(Request::new("send", &json!({"to": "a"})), &world).unwrap();
    desk.approve(&*pending[0].id, "bo", &world).unwrap();
    desk.reject(&pending[1], "bo", &world).unwrap();
    assert!(desk.pending(&world).unwrap().is_empty());
    assert!(desk.approve(&pending[1], "cy", &world).is_err(), "a stale page must not undo a rejection");
    assert!(desk.approve(&asked, "cy", &world).is_err(), "nor must a decision that was kept");
    assert_eq!([0, 1, 0].map(commit), ["approval", "rejected", "gate.send"]);
    assert!(desk.approve(&pending[0], "bo", &world).is_err(), "an id works once");
    assert!(world.open(&shop(json!({"expire_after": "1d"}))).unwrap().pending(&world).unwrap().is_empty());
}
