use hardrail::audit::{Verification, Verifier};
use hardrail::{ErrorCode, NoHost, Outcome, Request};
use serde_json::json;

use crate::support::{World, guard, session};

fn verify(lines: &[String], key: Option<&str>, known: Option<&str>) -> Verification {
    let mut verifier = Verifier::new(key, known);
    lines.iter().for_each(|line| verifier.feed(&format!("{line}\n")).unwrap());
    verifier.finish()
}

fn logged(key: Option<&str>) -> Vec<String> {
    let audit = key.map_or(json!({"file": "log"}), |_| json!({"file": "log", "key_from_env": "KEY"}));
    let guard =
        guard(json!({"tools": {"mail": {"allow": ["send"]}}, "audit": audit})).with_env(|_| key.map(str::to_owned));
    let (world, mut session, args) = (World::new(&guard), session(&guard, ""), json!({"to": "bo@acme.example"}));
    let asked = session.commit(Request::new("mail.send", &args), None, &world).unwrap();
    session.approve(&asked, "ann", &world).unwrap();
    session.run(Request::new("mail.send", &args), None, &world, |_| Ok(json!({"sent": "bo@acme.example"}))).unwrap();
    session.reply(&world, |_| Ok::<_, hardrail::Error>("Sent to bo@acme.example".into())).unwrap();
    world.log.take()
}

#[test]
fn the_log_says_what_happened_and_holds_no_value() {
    let log = logged(None);
    let records: Vec<serde_json::Value> = log.iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        Vec::from_iter(records.iter().map(|record| &record["event"])),
        ["call", "approval", "call", "result", "verdict"]
    );
    assert_eq!(
        json!([records[2]["approved_by"], records[2]["time"], records[3]["fields"]]),
        json!(["ann", "2027-01-01T00:00:00Z", ["sent"]])
    );
    assert!(!log.concat().contains("acme"));
}

#[test]
fn verifying_names_the_first_fault() {
    let log = logged(None);
    let fault = |change: fn(&mut Vec<String>), known: Option<&str>| {
        let mut lines = log.clone();
        change(&mut lines);
        verify(&lines, None, known).fault.map(|fault| (fault.kind, fault.line))
    };
    let last = verify(&log, None, None).last_hash;
    assert_eq!(fault(|_| {}, last.as_deref()), None);
    assert_eq!(fault(|lines| lines[1] = lines[1].replace("ann", "eve"), None), Some(("edited", 2)));
    assert_eq!(fault(|lines| drop(lines.remove(0)), None), Some(("removed", 1)));
    assert_eq!(fault(|lines| lines.swap(2, 3), None), Some(("reordered", 3)));
    assert_eq!(fault(|lines| lines.truncate(3), last.as_deref()), Some(("cut", 4)));
}

#[test]
fn a_keyed_log_cannot_be_replaced_by_an_unkeyed_one() {
    assert!(verify(&logged(Some("one")), Some("one"), None).intact);
    assert!(!verify(&logged(Some("one")), Some("two"), None).intact);
    assert!(!verify(&logged(None), Some("one"), None).intact);
}

#[test]
fn nothing_is_spent_or_run_unless_its_record_is_written() {
    let guard = guard(json!({"tools": {"crm": {"allow": ["create_note"]}}, "audit": {"file": "log"}}));
    let (world, mut session, args) = (World::new(&guard), session(&guard, ""), json!({}));
    let request = Request::new("crm.create_note", &args);
    assert_eq!(session.commit(request, Some("1"), &NoHost).unwrap_err().code, ErrorCode::MissingResource);
    world.disk_is_full.set(true);
    assert_eq!(session.run(request, Some("1"), &world, |_| unreachable!()).unwrap_err().code, ErrorCode::HostFailed);
    world.disk_is_full.set(false);
    assert_eq!(session.commit(request, Some("1"), &world).unwrap().outcome, Outcome::Allow);
}
