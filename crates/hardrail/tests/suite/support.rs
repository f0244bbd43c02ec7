use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use fastrand::Rng;
use hardrail::audit::Event;
use hardrail::{Error, ErrorCode, File, Guard, Host, NoHost, Release, Result, Session, SessionOptions, Verdict};
use serde_json::Value;

/// Rounds of each property test. `HARDRAIL_ROUNDS` multiplies them for a longer search.
#[expect(clippy::disallowed_methods, reason = "only the library must not read the environment")]
pub fn rounds(count: usize) -> usize {
    count * std::env::var("HARDRAIL_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}

pub fn token(length: usize) -> String {
    let triples = (0..27).step_by(3).flat_map(|step| [b'a' + step, b'B' + step, b'0' + (step + 3) % 10]);
    triples.map(char::from).cycle().take(length).collect()
}

pub fn guard(policy: Value) -> Guard {
    Guard::from_value(&policy).unwrap()
}

/// A guard takes up its candidate pass only once it has checked enough text.
pub fn warmed(guard: Guard) -> Guard {
    guard.check(&" ".repeat(1 << 16)).unwrap();
    guard
}

pub fn pick<'a, T>(random: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[random.usize(..choices.len())]
}

pub fn session(guard: &Guard, prompt: &str) -> Session {
    let options = SessionOptions {
        seed: format!("{:032}", fastrand::u64(..)),
        prompt: Some(prompt.into()),
        ..SessionOptions::default()
    };
    guard.session(options, &NoHost).unwrap()
}

/// Cuts a text into pieces of up to `most` bytes.
pub fn cut<'a>(random: &mut Rng, mut text: &'a str, most: usize) -> Vec<&'a str> {
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let (chunk, rest) = text.split_at(text.ceil_char_boundary(random.usize(1..=most)));
        chunks.push(chunk);
        text = rest;
    }
    chunks
}

pub fn streamed(guard: &Guard, chunks: &[&str]) -> (String, Verdict) {
    let mut stream = guard.stream(Release::Early).unwrap();
    let mut output: String = chunks.iter().map(|chunk| stream.push(chunk).unwrap().to_owned()).collect();
    output += stream.finish(&NoHost).unwrap();
    (output, stream.verdict().unwrap().clone())
}

/// A clock, one file, an audit log and a store, all in memory.
pub struct World {
    pub guard: Guard,
    pub now: Cell<f64>,
    pub file: RefCell<Option<(String, f64)>>,
    pub log: RefCell<Vec<String>>,
    pub disk_is_full: Cell<bool>,
    pub store: RefCell<BTreeMap<String, String>>,
    /// Bytes read from the store and written to it.
    pub traffic: Cell<usize>,
}

impl World {
    /// It is the first day of 2027.
    pub fn new(guard: &Guard) -> Self {
        Self {
            guard: guard.clone(),
            now: 1_798_761_600.0.into(),
            file: None.into(),
            log: Vec::new().into(),
            disk_is_full: false.into(),
            store: RefCell::default(),
            traffic: 0.into(),
        }
    }

    /// The session `a` of the store.
    pub fn open(&self, guard: &Guard) -> Result<Session> {
        let seed = format!("{:032}", fastrand::u64(..));
        guard.session(SessionOptions { seed, id: Some("a".into()), shared: true, ..SessionOptions::default() }, self)
    }
}

impl Host for World {
    fn now(&self) -> Result<f64> {
        Ok(self.now.get())
    }

    fn read(&self, _: &str) -> Result<Option<File>> {
        Ok(self.file.borrow().clone().map(|(text, modified)| File { text, modified: Some(modified) }))
    }

    fn load(&self, key: &str) -> Result<Option<String>> {
        let text = self.store.borrow().get(key).cloned();
        self.traffic.update(|bytes| bytes + text.as_ref().map_or(0, String::len));
        Ok(text)
    }

    fn swap(&self, key: &str, expected: Option<&str>, new: &str) -> Result<bool> {
        let mut store = self.store.borrow_mut();
        let is_current = store.get(key).map(String::as_str) == expected;
        store.extend(is_current.then(|| (key.to_owned(), new.to_owned())));
        self.traffic.update(|bytes| bytes + new.len());
        Ok(is_current)
    }

    fn keeps_records(&self) -> bool {
        true
    }

    fn record(&self, event: &Event) -> Result<()> {
        if self.disk_is_full.get() {
            return Err(Error::new(ErrorCode::HostFailed, "the disk is full"));
        }
        let line = hardrail::audit::seal(
            self.guard.internal().audit_key()?,
            event,
            self.log.borrow().last().map(String::as_str),
        )?;
        self.log.borrow_mut().push(line);
        Ok(())
    }
}
