//! Opt-out lists as people save them, held against recipients however a call names them.

use hardrail::{Decision, Request};
use serde_json::{Value, json};

use crate::support::{World, guard};

fn world(list: &str) -> World {
    let world = World::new(&guard(json!({
        "tools": {"t": {"allow": ["send", "send_to_people", "add_lead_draft", "search_contacts"]}},
        "describe": {"send_to_people": {"to": ["people[].at"]}},
        "unattended": ["sends"],
        "opt_out": {"file": "list", "max_age": "24h"},
    })));
    world.file.replace(Some((list.into(), world.now.get() - 86_400.0)));
    world
}

fn decision(world: &World, tool: &str, args: Value) -> Decision {
    world.guard.authorize(Request::new(tool, &args), world).unwrap()
}

/// As `outcome rule`.
fn decide(world: &World, tool: &str, args: Value) -> String {
    let decision = decision(world, tool, args);
    format!("{} {}", decision.outcome.name(), decision.rule)
}

#[test]
fn a_recipient_matches_however_it_is_written() {
    let world = world(
        "\u{feff}Do not contact\r\n\r\nname;contact\r\n\"Lee, Ann\";Ann.Lee@Acme.example\r\n# a comment\r\n@rival.example\r\n\
         Bo;+44 (0)20 7946 0018\r\n(415) 555-0132\r\nc.y@gmail.com",
    );
    let send = |to| decide(&world, "send_to_people", json!({"people": [{"at": "fine@acme.example"}, {"at": to}]}));
    for listed in [
        "ann.lee+news@ACME.example",
        "\"Lee, Ann\" <ann.lee@acme.example>",
        "mailto:ann.lee@acme.example",
        "x@eu.rival.example",
        "020 7946 0018",
        "00442079460018",
        "+1-415-555-0132 x7",
        "cy@googlemail.com",
    ] {
        assert_eq!(send(listed), "deny opt_out", "{listed}");
    }
    for other in ["lee@acme.example", "x@notrival.example", "+1 212 555 0132"] {
        assert_eq!(send(other), "allow allow_list", "{other}");
    }
    for args in [json!({"people": [{}]}), json!({}), json!({"people": [], "bcc": "x@rival.example"})] {
        assert_eq!(decide(&world, "send_to_people", args), "deny opt_out");
    }
}

#[test]
fn a_recipient_is_found_under_any_name() {
    let world = world("ann@acme.example\n+1 415 555 0134");
    for (tool, args, expected) in [
        ("send", json!({"email_address": "ann@acme.example"}), "deny opt_out"),
        ("send", json!({"destination": {"toAddresses": ["bo@acme.example", "ann@acme.example"]}}), "deny opt_out"),
        ("send", json!({"mobile": 14_155_550_134_u64}), "deny opt_out"),
        ("add_lead_draft", json!({"email": "ann@acme.example"}), "deny opt_out"),
        (
            "send",
            json!({"to": "bo@acme.example", "x": "Ann Lee - VP of Sales at Acme Corp <ann@acme.example>"}),
            "deny opt_out",
        ),
        ("add_lead_draft", json!({"email": "Ann van der Lee (ann@acme.example)"}), "deny opt_out"),
        ("add_lead_draft", json!({"email": "ann lee ann@acme.example"}), "deny opt_out"),
        ("send", json!({"to": "bo@acme.example", "list_id": "all"}), "ask opt_out"),
        ("send", json!({"contact_id": 7}), "ask opt_out"),
        ("send", json!({"originator": "us@acme.example", "segment": "overdue"}), "ask opt_out"),
        ("send_to_people", json!({"people": [{"at": "contact_123"}]}), "ask opt_out"),
        ("send", json!({"account": "us@acme.example", "draft_id": 7}), "ask opt_out"),
        ("send", json!({"Source": "us@acme.example", "Data": "VG86IGFubkBhY21lLmV4YW1wbGU="}), "ask opt_out"),
        ("send", json!({"toAddresses": ["bo@acme.example"], "template_id": 7}), "allow allow_list"),
        ("send", json!({"from": "us@acme.example", "to": "segment-4"}), "ask opt_out"),
        ("send", json!({"email_address": "bo@acme.example"}), "allow allow_list"),
        (
            "send",
            json!({"to": "bo@acme.example", "body": "Please stop writing to ann@acme.example."}),
            "allow allow_list",
        ),
        ("search_contacts", json!({"email": "ann@acme.example"}), "allow allow_list"),
    ] {
        assert_eq!(decide(&world, tool, args.clone()), expected, "{args}");
    }
}

#[test]
fn an_id_beside_an_address_is_an_entry_and_a_name_is_not() {
    let world = world("John,john@acme.example,cus_17,Spam");
    assert_eq!(
        decide(&world, "send", json!({"to": [{"name": "John", "email": "other@acme.example"}]})),
        "allow allow_list"
    );
    let send = |to| decide(&world, "send_to_people", json!({"people": [{"at": to}]}));
    assert_eq!([send("cus_17"), send("cus_18")], ["deny opt_out", "allow allow_list"]);
}

#[test]
fn a_list_is_read_as_people_save_it() {
    for (list, listed) in [
        ("14155550134.0", "+1 415 555 0134"),
        ("Ann,Apt # 4,ann@acme.example", "ann@acme.example"),
        ("415-555-0199 415-555-0134", "+1 415 555 0134"),
        ("415-555-0134 / 415-555-0199", "+1 415 555 0134"),
        ("415 555 0134 2026-03-01", "+1 415 555 0134"),
        ("Ann Lee [ann@acme.example]", "ann@acme.example"),
        ("acme.example (competitor)", "ann@acme.example"),
        ("ann@acme.example—left", "ann@acme.example"),
        ("Ann,\"14,155,550,134\"", "+1 415 555 0134"),
        ("https://social.example/annlee", "@annlee"),
        ("ann@acme.example-unsubscribed", "ann@acme.example"),
        ("*.acme.example", "ann@eu.acme.example"),
        ("Jos\u{fffd},jos\u{fffd}@acme.example", "josé@acme.example"),
        ("Ann\u{fffd}\u{fffd}ann@acme.example\u{fffd}", "ann@acme.example"),
    ] {
        let world = world(list);
        assert_eq!(decide(&world, "send", json!({"to": listed})), "deny opt_out", "{list}");
        assert_eq!(
            decide(&world, "send", json!({"to": "bo@other.example, +1 212 555 0134"})),
            "allow allow_list",
            "{list}"
        );
    }
}

#[test]
fn a_list_that_cannot_be_relied_on_stops_every_send_and_says_why() {
    let assert_refused = |world: &World, cause| {
        let decision = decision(world, "send", json!({"to": "bo@other.example"}));
        assert!(decision.outcome.name() == "deny" && decision.reason.contains(cause), "{}", decision.reason);
    };
    assert_refused(&world("ann@acme.example\n1.41556E+10"), "line 2");
    assert_refused(&world("{\\rtf1\\ansi ann@acme.example}"), "RTF");
    assert_refused(&world(""), "empty");
    assert_refused(&world("Email,Phone"), "names nobody");
    assert_refused(&world(r#"{"message": "Invalid key", "docs": "https://other.example/keys"}"#), "names nobody");
    assert_refused(&world("<html><title>Sign in</title></html>"), "web page");
    let world = world("# Nobody has opted out.");
    assert_eq!(decide(&world, "send", json!({"to": "bo@other.example"})), "allow allow_list");
    world.now.set(world.now.get() + 1.0);
    assert_refused(&world, "older");
    world.file.replace(None);
    assert_refused(&world, "missing");
}
