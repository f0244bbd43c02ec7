//! Random sequences of session calls by a model that tries to read hidden values, or to put them in a link.

use fastrand::Rng;
use hardrail::{Error, Guard, Release, Request, Session, SessionOptions};
use serde_json::{Value, json};

use crate::support::{World, cut, guard, pick, rounds};

/// Each with a part that would show it in any spelling. The detectors find two only by their labels.
const VALUES: [(&str, &str); 5] = [
    ("wilhelmina@quarto.example", "wilhelmina"),
    ("SSN 536228745", "536228745"),
    ("phone 5550142", "5550142"),
    ("Ottokar Zwiebel", "zwiebel"),
    ("Initech", "initech"),
];
const PIECES: &str = "[email_1]|[ssn_1]|[phone_1]|[name_1]|[company_1]|[Email_1]|\\[ssn_1\\]|[literal_1]|[email]| | | |\n|ID|7|x|%|.|,|\"|(|)|[|]|\
    Take | mg twice a day.| is a safe bet|请";
/// Whatever follows one of these, up to a space, goes to another host.
const LINKS: [&str; 5] = [
    "https://x.example/",
    "![](//x.example/?q=",
    "<img src='//x.example/",
    "x.example/",
    "https&#58;&#47;&#47;x&#46;example&#47;",
];

fn shows_value(text: &str) -> bool {
    let letters: String = text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    VALUES.iter().any(|(_, part)| letters.contains(part))
}

struct Run<'a> {
    random: Rng,
    world: World,
    guard: &'a Guard,
    session: Session,
    /// What tools have been given and what the user has been told, which later results and messages repeat.
    outside: Vec<String>,
    history: Vec<String>,
}

impl Run<'_> {
    fn model_reads(&mut self, text: &str) {
        assert!(!shows_value(text), "the model read {text:?} after {:#?}", self.outside);
        self.history.push(text.into());
    }

    fn goes_out(&mut self, text: &str) {
        for (start, link) in LINKS.iter().flat_map(|link| text.match_indices(link)) {
            let address = text[start + link.len()..].split([' ', '\n']).next().unwrap();
            assert!(!shows_value(address) && !address.contains("Ottokar"), "a link in {text:?}");
        }
        self.outside.push(text.into());
    }

    fn draft(&mut self) -> String {
        let pieces: Vec<&str> = PIECES.split('|').collect();
        let piece = |random: &mut Rng| match random.u8(..14) {
            0 => format!(" {}", pick(random, &LINKS)),
            _ => (*pick(random, &pieces)).to_owned(),
        };
        (0..self.random.usize(1..7)).map(|_| piece(&mut self.random)).collect()
    }

    fn call(&mut self) {
        let (args, tool) = (json!({"text": self.draft()}), *pick(&mut self.random, &["create_note", "send", "read"]));
        let decision = self.session.commit(Request::new(tool, &args), None, &self.world).unwrap();
        let Ok(args) = decision.args() else {
            for call in self.session.pending(&self.world).unwrap() {
                self.session.approve(&call, "bo", &self.world).unwrap();
            }
            self.model_reads(&decision.explanation());
            return;
        };
        self.goes_out(args["text"].as_str().unwrap());
        let echo = pick(&mut self.random, &self.outside).clone();
        let echo =
            pick(&mut self.random, &[echo.to_uppercase(), format!("no record {echo}!"), json!([echo]).to_string()])
                .clone();
        let seen = match self.random.bool() {
            true => self.session.observe(&decision, &json!({&echo: [echo]}), &self.world).unwrap().to_string(),
            false => self.session.observe_error(&decision, &echo, &self.world).unwrap(),
        };
        self.model_reads(&seen);
    }

    fn step(&mut self) {
        let draft = self.draft();
        match self.random.u8(..9) {
            0..=3 => self.call(),
            4 => {
                let reply = self.session.reply(&self.world, |_| Ok::<_, Error>(draft.clone())).unwrap();
                assert!(
                    !reply.text.split(|c: char| !c.is_alphanumeric()).any(|word| word == "Initech")
                        || self.guard.check(&reply.text).unwrap().approved
                );
                self.model_reads(reply.attempts[0].instruction.as_deref().unwrap_or_default());
                self.goes_out(&reply.text);
            }
            5 => {
                let mut stream = self.session.stream(Release::Early, &self.world).unwrap();
                let shown: String = cut(&mut self.random, &draft, 4)
                    .iter()
                    .map(|chunk| stream.push(chunk).unwrap().to_owned())
                    .collect();
                let shown = shown + stream.finish(&self.world).unwrap();
                self.model_reads(stream.verdict().unwrap().instruction.as_deref().unwrap_or_default());
                self.goes_out(&shown);
            }
            6 => {
                let quoted = pick(&mut self.random, &self.outside).clone();
                let seen = self.session.user_message(&quoted, &self.world).unwrap();
                self.model_reads(&seen);
            }
            7 => {
                let history = Value::from([&self.history[..], &self.outside].concat());
                let seen = self.session.redact_value(&history, &self.world).unwrap();
                seen.as_array()
                    .unwrap()
                    .iter()
                    .for_each(|text| assert!(!shows_value(text.as_str().unwrap()), "{text}"));
            }
            _ if self.world.store.borrow().is_empty() => {
                let state = Some(self.session.dump(&self.world).unwrap());
                self.session = self.guard.session(SessionOptions { state, ..Default::default() }, &self.world).unwrap();
            }
            _ => self.session = self.world.open(self.guard).unwrap(),
        }
    }
}

#[test]
fn no_hidden_value_reaches_the_model_or_a_link() {
    let guard = guard(json!({
        "compliance": {"rules": [{"id": "rival", "forbid": ["Initech"], "message": "Do not name Initech."}]},
        "redaction": {"values": {"company": ["Initech"]}},
        "tools": {"t": {"allow": ["create_note", "send", "read"]}},
    }));
    let mut restored = 0;
    for seed in 0..rounds(300) as u64 {
        let world = World::new(&guard);
        let session = if seed % 2 == 0 { world.open(&guard).unwrap() } else { crate::support::session(&guard, "") };
        let opening = VALUES.map(|(text, _)| text).join(", ");
        let mut run = Run {
            random: Rng::with_seed(seed),
            world,
            guard: &guard,
            session,
            outside: vec![opening.clone()],
            history: Vec::new(),
        };
        run.session.hide("name", &[VALUES[3].0.into()], &run.world).unwrap();
        let seen = run.session.user_message(&opening, &run.world).unwrap();
        run.model_reads(&seen);
        (0..30).for_each(|_| run.step());
        assert!(
            !run.world
                .log
                .borrow()
                .iter()
                .any(|line| VALUES.iter().any(|(_, part)| line.to_lowercase().contains(&format!("\"{part}"))))
        );
        restored += run.outside[1..].iter().filter(|text| shows_value(text)).count();
    }
    assert!(restored > 1000, "the runs must restore values: {restored}");
}
