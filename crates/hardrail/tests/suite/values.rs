//! A value is judged wherever it stands.

use fastrand::Rng;
use hardrail::{NoHost, Outcome, Request};
use serde_json::{Value, json};

use crate::support::{World, guard, pick, rounds, token};

/// Names that tools use, and names that say nothing.
const NAMES: &str = "to cc bcc cc_list email_address toAddresses mobile from reply_to recipient ids items path dest source file url \
    subject body text html title data name id query options x k9";

fn values() -> Vec<Value> {
    let ids = Vec::from_iter((0..12).map(|number| format!("c{number}")));
    vec![
        json!("ann@acme.example"),
        json!("Ann Lee <ann@acme.example>, bo@acme.example"),
        json!("+1 415 555 0134"),
        json!("eve@other.example"),
        json!("https://other.example/a"),
        json!("/etc/x"),
        json!("../x"),
        json!("$HOME/x"),
        json!("file:///x"),
        json!("elsewhere/x.txt"),
        json!("HR/Salaries 2026.xlsx"),
        json!("Ann Lee - VP of Sales at Acme Corp <ann@acme.example>"),
        json!(ids),
        json!(ids.join(",")),
        json!(ids.chunks(3).collect::<Vec<_>>()),
        ids.iter().map(|id| (id.as_str(), true)).collect(),
        json!(format!("ghp_{}", token(36))),
        json!({"api_key": token(24)}),
        json!({"max_results": 5000}),
        json!("guaranteed returns"),
        json!("5 EUR"),
    ]
}

/// Puts the value inside a list, an object or a string of JSON.
fn nested(random: &mut Rng, value: Value, names: &[&str]) -> Value {
    match random.u32(..3) {
        0 => json!([value]),
        1 => json!({*pick(random, names): value}),
        _ => json!({*pick(random, names): value}).to_string().into(),
    }
}

#[test]
fn renaming_an_undeclared_argument_or_nesting_it_deeper_never_loosens_a_decision() {
    let (mut random, names, values) = (Rng::with_seed(16), Vec::from_iter(NAMES.split_whitespace()), values());
    let calls = [
        ("t.send", json!({"who": "bo@acme.example"})),
        ("t.create_note", json!({})),
        ("t.search", json!({})),
        ("t.buy", json!({"cost": 1})),
        ("files.read_file", json!({"at": "out/a"})),
        ("files.copy_file", json!({"at": "out/a"})),
    ];
    let mut stopped = 0;
    for _ in 0..rounds(100) {
        let mut policy = json!({
            "tools": {"t": {"allow": ["send", "create_note", "search", "buy", "read_mail"]}, "files": {"allow_read": ["out"], "allow_write": ["out"]}},
            "describe": {"t.send": {"to": ["who"]}, "t.buy": {"amount": "cost"}, "files.read_file": {"paths": ["at"]}, "files.copy_file": {"paths": ["at"]}},
            "unattended": ["sends", "spends money"],
        });
        let sections = [
            ("opt_out", json!({"file": "list"})),
            ("human_approval_required", json!(["any action on more than 10 records"])),
            ("limits", json!({"records": {"per_call": 11}, "spend": {"per_call": 9, "currency": "USD"}})),
            (
                "untrusted",
                json!({"readers": ["t.read_mail"], "afterwards": "ask_unless_vouched", "vouched_by": {"known": ["@acme.example"]}}),
            ),
        ];
        sections.into_iter().filter(|_| random.bool()).for_each(|(key, section)| policy[key] = section);
        let world = World::new(&guard(policy.clone()));
        world.file.replace(Some(("ann@acme.example\n415 555 0134".into(), 0.0)));
        for _ in 0..100 {
            let ((tool, base), value) = (pick(&mut random, &calls), pick(&mut random, &values));
            let decide = |name: &str, value: &Value| {
                let mut args = base.clone();
                args[name] = value.clone();
                world.guard.authorize(Request::new(tool, &args), &world).unwrap().outcome
            };
            // A name may add a reason to stop a call, so the measure is what the value earns under one that says nothing.
            let earned = decide("q", value);
            let (name, depth) = (pick(&mut random, &names), random.u32(..12));
            let deeper = (0..depth).fold(value.clone(), |value, _| nested(&mut random, value, &names));
            assert!(decide(name, &deeper) >= earned, "{tool} {name}: {deeper} under {policy}");
            stopped += usize::from(earned != Outcome::Allow);
        }
    }
    assert!(stopped > 2000, "{stopped}");
}

#[test]
fn records_are_counted_in_a_string_however_each_is_written() {
    let guard =
        guard(json!({"tools": {"t": {"allow": ["create_note", "search"]}}, "limits": {"records": {"per_call": 50}}}));
    let outcome = |tool, args: Value| guard.authorize(Request::new(tool, &args), &NoHost).unwrap().outcome;
    for (item, separator) in [
        ("+1 415 555 10#", ", "),
        ("INV #", "; "),
        ("{\"id\": #}", "\n"),
        ("a#@acme.example,Ann Lee,Sales,Paris", "\n"),
        ("id=#", "&"),
    ] {
        let list = |count| Vec::from_iter((10..10 + count).map(|n| item.replace('#', &n.to_string()))).join(separator);
        let outcomes = [50, 51].map(|count| outcome("create_note", json!({"on": list(count)})));
        assert_eq!(outcomes, [Outcome::Allow, Outcome::Deny], "{item}");
    }
    for args in [json!({"rows": 51}), json!({"top_k": 51}), json!({"sysparm_limit": 51}), json!({"at": "/a?limit=51"})]
    {
        assert_eq!(outcome("search", args.clone()), Outcome::Deny, "{args}");
    }
    let wrapped = vec![json!({"to": [{"email": "a@acme.example"}]}); 50];
    assert_eq!(outcome("create_note", json!({"personalizations": wrapped})), Outcome::Allow);
}
