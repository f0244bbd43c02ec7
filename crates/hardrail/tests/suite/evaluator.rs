//! Holds the evaluator against a naive model of the manual, over random policies and calls.

use fastrand::Rng;
use hardrail::{Guard, NoHost, Outcome, Request, SessionOptions};
use serde_json::{Value, json};

use crate::support::{guard, pick, rounds};

/// The last has no effect that can be guessed.
pub const TOOLS: [&str; 10] =
    ["read", "fetch", "write", "overwrite", "send", "publish", "delete", "spend", "grant", "run"];
const VERBS: [&str; 9] =
    ["", "", "writes", "overwrites", "sends", "publishes", "deletes", "spends money", "changes permissions"];

#[derive(Clone, Debug)]
pub struct Model {
    /// For each tool: allow, ask, deny, or nothing.
    lists: [&'static str; 10],
    gated: [bool; 9],
    unattended: [bool; 9],
    records_gate: Option<i64>,
    spending_gate: Option<i64>,
    records_limit: Option<i64>,
    spend_limit: Option<i64>,
    declares: bool,
    /// What happens when `flag` is true.
    condition: Option<&'static str>,
    afterwards: &'static str,
    has_read: bool,
    in_routine: bool,
    has_exception: bool,
}

impl Model {
    pub fn random(random: &mut Rng) -> Self {
        let number = |random: &mut Rng| (random.u32(..3) == 0).then(|| random.i64(0..5));
        let verbs = |random: &mut Rng, odds| std::array::from_fn(|index| index >= 2 && random.u32(..odds) == 0);
        Self {
            lists: std::array::from_fn(|_| *pick(random, &["allow", "allow", "allow", "allow", "ask", "deny", ""])),
            gated: verbs(random, 5),
            unattended: verbs(random, 2),
            records_gate: number(random),
            spending_gate: number(random),
            records_limit: number(random),
            spend_limit: number(random),
            declares: random.bool(),
            condition: *pick(random, &[None, None, Some("ask"), Some("deny")]),
            afterwards: ["deny", "ask", "ask_unless_vouched"][random.usize(..3)],
            has_read: random.u32(..3) == 0,
            in_routine: random.u32(..4) == 0,
            has_exception: random.bool(),
        }
    }

    pub fn guard(&self) -> Guard {
        let listed =
            |list| Vec::from_iter(TOOLS.iter().zip(self.lists).filter(|tool| tool.1 == list).map(|tool| tool.0));
        let known = || TOOLS.iter().zip(self.lists).filter(|tool| !tool.1.is_empty()).map(|tool| *tool.0);
        let verbs = |flags: [bool; 9]| VERBS.into_iter().zip(flags).filter(|verb| verb.1).map(|verb| verb.0);
        let gates = verbs(self.gated)
            .map(|verb| format!("anything that {verb}"))
            .chain(self.records_gate.map(|count| format!("any action on more than {count} records")));
        let limit = |bound: Option<i64>| bound.map_or(json!({}), |bound| json!({"per_call": bound}));
        let describe = |tool| {
            if tool == "spend" {
                json!({"records": "n", "amount": "cost", "to": ["to"]})
            } else {
                json!({"records": "n", "to": ["to"]})
            }
        };
        let exception = |tool| json!({"tool": tool, "when": {"arg.to": {"is": "friend"}}, "because": "b", "approved_by": "a", "expires": "2030-01-01"});
        guard(json!({
            "compliance": {"packs": []},
            "tools": {"t": {"allow": listed("allow"), "ask": listed("ask"), "deny": listed("deny")}},
            "human_approval_required": Vec::from_iter(gates.chain(self.spending_gate.map(|amount| format!("spending more than {amount}")))),
            "unattended": Vec::from_iter(verbs(self.unattended)),
            "limits": {"records": limit(self.records_limit), "spend": limit(self.spend_limit)},
            "describe": known().filter(|_| self.declares).map(|tool| (tool, describe(tool))).collect::<Value>(),
            "conditions": Vec::from_iter(self.condition.iter().flat_map(|then| known().map(move |tool| json!({"tool": tool, "when": {"arg.flag": {"is": true}}, "then": then})))),
            "untrusted": {"afterwards": self.afterwards, "vouched_by": {"known": ["friend"]}},
            "routines": {"r": {"exceptions": Vec::from_iter(known().filter(|_| self.has_exception).map(exception))}},
        }))
    }

    /// The same policy, in a session that has just begun and has a person to ask.
    pub fn at_the_start(self) -> Self {
        Self { has_read: false, in_routine: false, ..self }
    }

    pub fn decide(&self, guard: &Guard, tool: usize, args: &Value) -> Outcome {
        let options = SessionOptions {
            seed: "0".repeat(16),
            routine: self.in_routine.then(|| "r".into()),
            ..SessionOptions::default()
        };
        let mut session = guard.session(options, &NoHost).unwrap();
        if self.has_read {
            session.mark_untrusted(&NoHost).unwrap();
        }
        session.authorize(Request::new(TOOLS[tool], args), &crate::support::World::new(guard)).unwrap().outcome
    }

    fn expect(&self, tool: usize, args: &Value) -> Outcome {
        let (name, whole) = (TOOLS[tool], |value: &Value| value.as_i64().filter(|number| *number >= 0));
        let listed = args["n"].as_array().map(|items| items.len() as i64);
        let records = if self.declares {
            // To a tool that reads, a limit of 0 may be none.
            listed.or(whole(&args["n"]).filter(|count| *count > 0 || tool >= 2))
        } else {
            // Undeclared, `n` may still be a count, and to many tools -1 is all.
            let stated = args["n"].as_i64().or(args["n"].as_str().and_then(|text| text.parse().ok()));
            (args["n"] != -1).then(|| listed.or(stated).unwrap_or(0).max(i64::from(tool >= 2)))
        };
        let elsewhere = args["cost"].as_array().filter(|_| name != "spend").map_or(0, Vec::len);
        let records = records.map(|records| records.max(elsewhere as i64));
        let amount = whole(&args["cost"]).filter(|_| self.declares);
        let over =
            |value: Option<i64>, bound: Option<i64>| bound.is_some_and(|bound| value.is_none_or(|value| value > bound));
        let triggered = self.condition.filter(|_| args["flag"] != false);
        let wary = self.has_read && name != "read";
        let has_destination = self.declares && !args["to"].is_null();
        let vouched = !matches!(name, "delete" | "grant")
            && if has_destination { args["to"] == "friend" } else { name == "write" };

        let denied = !matches!(self.lists[tool], "allow" | "ask")
            || name == "spend" && (self.declares && amount.is_none() || over(amount, self.spend_limit))
            || over(records, self.records_limit)
            || triggered == Some("deny")
            || wary && self.afterwards == "deny";
        let gated_by_default =
            (3..9).contains(&tool) && !self.unattended[tool] && !(name == "spend" && self.spending_gate.is_some());
        let asked = self.lists[tool] == "ask"
            || name == "run"
            || self.gated[tool]
            || name == "overwrite" && self.gated[2]
            || gated_by_default
            || name == "spend" && over(amount, self.spending_gate)
            || over(records, self.records_gate)
            || triggered == Some("ask")
            || wary && (self.afterwards == "ask" || !vouched);
        match (denied, asked, self.in_routine) {
            (true, ..) => Outcome::Deny,
            (_, true, false) => Outcome::Ask,
            (_, true, true) if !(self.has_exception && args["to"] == "friend") => Outcome::Deny,
            _ => Outcome::Allow,
        }
    }

    fn tightened(&self, random: &mut Rng) -> Self {
        let (mut model, bound) = (self.clone(), random.i64(0..5));
        let lower = |known: Option<i64>| Some(known.map_or(bound, |known| known.min(bound)));
        match random.u32(..7) {
            0 => model.lists[random.usize(..10)] = "deny",
            1 => model.gated[random.usize(2..9)] = true,
            2 => model.records_gate = lower(model.records_gate),
            3 => model.records_limit = lower(model.records_limit),
            4 => model.spend_limit = lower(model.spend_limit),
            5 => model.condition = Some("deny"),
            _ => model.has_read = true,
        }
        model
    }
}

pub fn random_args(random: &mut Rng) -> Value {
    let numbers = [json!(null), json!(0), json!(2), json!(4), json!(9), json!(-1), json!("2"), json!([1, 2, 3])];
    json!({
        "n": pick(random, &numbers),
        "cost": pick(random, &numbers),
        "flag": pick(random, &[json!(false), json!(false), json!(true), json!(null), json!("false")]),
        "to": pick(random, &[json!("friend"), json!("stranger"), json!(null)]),
    })
}

#[test]
fn the_evaluator_agrees_with_a_naive_model_and_tightening_never_loosens() {
    let (mut random, mut seen) = (Rng::with_seed(6), [0; 3]);
    for _ in 0..rounds(1000) {
        let model = Model::random(&mut random);
        let tighter = model.tightened(&mut random);
        let (guard, tighter_guard) = (model.guard(), tighter.guard());
        for _ in 0..30 {
            let (tool, mut args) = (random.usize(..10), random_args(&mut random));
            if !model.declares {
                args["cost"] = json!(1);
            }
            let outcome = model.decide(&guard, tool, &args);
            assert_eq!(outcome, model.expect(tool, &args), "{} {args} {model:#?}", TOOLS[tool]);
            assert!(
                tighter.decide(&tighter_guard, tool, &args) >= outcome,
                "{} {args} {model:#?} {tighter:#?}",
                TOOLS[tool]
            );
            seen[outcome as usize] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 1000), "{seen:?}");
}
