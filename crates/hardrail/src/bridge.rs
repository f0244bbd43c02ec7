//! The layer that every binding forwards to. Beside the few hot calls, an operation is a name and a list of JSON values.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::check::{Report, Ruling};
use crate::limits::{MAX_DEPTH, admit_value, too_deep};
use crate::runtime::audit::Event;
use crate::text::Map;
use crate::{
    Decision, Error, ErrorCode, File, Guard, Host, NoHost, Release, Request, Result, Rewriting, Session, Stream, Unit,
};

pub use crate::runtime::stream::stream_ended;
pub use crate::text::utf16::with_utf16;

pub fn json(value: &impl Serialize) -> String {
    crate::text::json(value).expect("the results have only text for keys")
}

/// The answer of a JSON host whose callback could not be called.
pub const CALLBACK_FAILED: &str = r#"{"error": "the callback threw"}"#;

/// A host in another language. The function answers an operation, or gives `None` if the host does not supply it.
pub struct Foreign<F>(pub F);

impl<F: Fn(&str, Value) -> Result<Option<Value>>> Foreign<F> {
    fn ask<T: DeserializeOwned>(&self, operation: &str, args: Value, absent: impl FnOnce() -> Result<T>) -> Result<T> {
        let mistyped =
            |_| Error::new(ErrorCode::HostFailed, format!("the host's `{operation}` gave a value of the wrong type"));
        (self.0)(operation, args)?.map_or_else(absent, |answer| serde_json::from_value(answer).map_err(mistyped))
    }
}

impl<F: Fn(&str, Value) -> Result<Option<Value>>> Host for Foreign<F> {
    fn now(&self) -> Result<f64> {
        self.ask("now", json!([]), || NoHost.now())
    }

    fn read(&self, name: &str) -> Result<Option<File>> {
        self.ask("read", json!([name]), || NoHost.read(name))
    }

    fn folders(&self) -> Result<Vec<String>> {
        self.ask("folders", json!([]), || NoHost.folders())
    }

    fn read_link(&self, path: &str) -> Result<Option<String>> {
        self.ask("link", json!([path]), || NoHost.read_link(path))
    }

    fn keeps_records(&self) -> bool {
        // If even this fails, so will the record, and with it the operation.
        self.ask("audits", json!([]), || Ok(false)).unwrap_or(true)
    }

    fn record(&self, event: &Event) -> Result<()> {
        self.ask("record", json!([event]), || NoHost.record(event))
    }

    fn load(&self, id: &str) -> Result<Option<String>> {
        self.ask("load", json!([id]), || NoHost.load(id))
    }

    fn swap(&self, id: &str, expected: Option<&str>, state: &str) -> Result<bool> {
        self.ask("swap", json!([id, expected, state]), || NoHost.swap(id, expected, state))
    }
}

/// For hosts whose values cross as JSON text. The callback answers `{"value": ...}` or `{"error": "..."}`.
pub fn json_host(callback: impl Fn(&str, String) -> Option<String>) -> impl Host {
    Foreign(move |operation: &str, args: Value| {
        let Some(answer) = callback(operation, json(&args)) else { return Ok(None) };
        let mut answer = parse(&answer)?;
        match answer["error"].as_str() {
            Some(error) => Err(host_failed(operation, error)),
            None => Ok(Some(answer["value"].take())),
        }
    })
}

pub fn host_failed(operation: &str, cause: &str) -> Error {
    let what = match operation {
        "now" => "the clock failed",
        "record" => "the audit record could not be written",
        "load" | "swap" => "the session store failed",
        _ => "a file could not be read",
    };
    Error::new(ErrorCode::HostFailed, format!("{what}: {}", crate::redact::Redactor::mask_secrets(cause)))
}

/// JSON text, nested as deeply as the limit allows once it is wrapped in a list of arguments.
pub fn parse(json: &str) -> Result<Value> {
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    let may_be_deep =
        json.len() > MAX_DEPTH && memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(MAX_DEPTH).is_some();
    for byte in json.bytes().take(if may_be_deep { usize::MAX } else { 0 }) {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string && depth > MAX_DEPTH + 2 => return Err(too_deep()),
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    let mut parser = serde_json::Deserializer::from_str(json);
    parser.disable_recursion_limit();
    let value = serde::Deserialize::deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
    value.map_err(|error| Error::input(format!("invalid JSON at line {}, column {}", error.line(), error.column())))
}

/// The first bytes of a buffer that the host has written UTF-8 to.
pub fn written(buffer: &[u8], length: usize) -> Result<&str> {
    buffer.get(..length).and_then(|bytes| str::from_utf8(bytes).ok()).ok_or_else(not_written)
}

pub fn not_written() -> Error {
    Error::input("the text was not written")
}

/// The fields of an error and its rendered text.
pub fn describe(error: &Error) -> Value {
    let mut fields = json!(**error);
    fields["text"] = error.to_string().into();
    fields["in_policy"] = error.is_in_policy().into();
    fields
}

/// `policy` is YAML or JSON text, an object, or null for the defaults.
pub fn open(policy: &Value, unit: Unit) -> Result<Guard> {
    let is_file_name = |text: &str| {
        !text.contains([':', '\n', '{']) && [".yaml", ".yml", ".json"].iter().any(|ending| text.ends_with(ending))
    };
    if policy.as_str().is_some_and(is_file_name) {
        return Err(Error::policy("this is the name of a file, not a policy").with_help("use Guard.load"));
    }
    Ok(policy.as_str().map_or_else(|| Guard::from_value(policy), Guard::new)?.with_unit(unit))
}

/// `env` is an object of the variables that `info` names.
pub fn with_env(guard: &Guard, env: &Value) -> Guard {
    guard.clone().with_env(|name| env[name].as_str().map(str::to_owned))
}

/// A decision's fields in the order of their declaration. A tuple crosses faster than an object.
pub fn fields(decision: &Decision) -> impl Serialize {
    let Decision { outcome, rule, reason, instead, tool, preview, ticket, allowed_args: _ } = decision;
    (outcome.name(), rule, reason, instead.as_deref(), tool.as_deref(), preview.as_deref(), ticket.as_deref())
}

/// A verdict without its rules' words, which a host fetches only once with `wording`.
#[derive(Serialize)]
pub struct BareVerdict(
    /// For each violation or warning: the number of its wording, its start and its end.
    Vec<[u64; 3]>,
    /// The instruction, if the draft is rejected.
    Option<String>,
);

/// `None` if there is nothing to report.
pub fn check(guard: &Guard, draft: &str) -> Result<Option<BareVerdict>> {
    let Ruling { reports, instruction } = guard.ruling(draft)?;
    let place = |report: &Report| {
        [2 * u64::from(report.rule) + u64::from(report.quote.is_none()), report.span.start, report.span.end]
    };
    Ok((!reports.is_empty()).then(|| BareVerdict(reports.iter().map(place).collect(), instruction)))
}

/// The list as JSON, and straight after it the instruction, which is thus spared escaping.
pub fn check_as_text(guard: &Guard, draft: &str) -> Result<Option<String>> {
    let text =
        |BareVerdict(places, instruction)| json(&places.as_flattened()) + instruction.as_deref().unwrap_or_default();
    Ok(check(guard, draft)?.map(text))
}

/// Whether it blocks, and a violation in those words with no place.
fn wording(guard: &Guard, number: usize) -> Result<Value> {
    let rule = guard.loaded.checker.rules.get(number / 2).ok_or_else(|| Error::input("there is no such rule"))?;
    out((rule.blocks, rule.violation(0..0, number % 2 == 1)))
}

/// The findings as JSON text, if there are any.
pub fn scan(guard: &Guard, text: &str) -> Result<Option<String>> {
    guard.scan(text).map(|findings| (!findings.is_empty()).then(|| json(&findings)))
}

/// `None` for a text with nothing to hide.
pub fn redact(guard: &Guard, text: &str) -> Result<Option<String>> {
    guard.redact(text).map(|redacted| if let Cow::Owned(redacted) = redacted { Some(redacted) } else { None })
}

/// Numbers the wordings of a guard's decisions, so that JavaScript has to decode each only once.
#[derive(Default)]
pub struct Wordings {
    numbers: Map<Vec<u8>, u32>,
    key: Vec<u8>,
    last: Option<Decision>,
}

impl Wordings {
    const MOST: usize = 1024;

    /// Keeps the decision, and returns the number of its wording. That is zero for one that is not worth keeping.
    pub fn number(&mut self, decision: Decision) -> u32 {
        let Decision { outcome, rule, reason, instead, tool, preview, ticket: _, allowed_args: _ } = &decision;
        self.key.clear();
        self.key.extend([*outcome as u8, preview.is_some().into(), instead.is_some().into()]);
        for text in [rule, reason, instead.as_deref().unwrap_or_default(), tool.as_deref().unwrap_or_default()] {
            // No text holds this byte.
            self.key.push(0xff);
            self.key.extend_from_slice(text.as_bytes());
        }
        self.last = Some(decision);
        match (self.numbers.get(&self.key), self.numbers.len()) {
            (Some(&number), _) => number,
            (None, count) if count >= Self::MOST || self.key.len() > Self::MOST => 0,
            (None, count) => *self.numbers.entry(self.key.clone()).or_insert(count as u32 + 1),
        }
    }

    /// The last decision's `fields`, as JSON text.
    pub fn fields(&self) -> String {
        json(&self.last.as_ref().map(fields))
    }

    pub fn take_preview(&mut self) -> Option<String> {
        self.last.take()?.preview
    }
}

/// `call` is `[tool, args, facts]`.
pub fn authorize(guard: &Guard, call: &Value, host: &dyn Host) -> Result<Decision> {
    guard.authorize(Request::new(text(&call[0])?, &call[1]).with_facts(&call[2]), host)
}

/// What a host needs to know of a guard that it has opened: the variables, the audit log and the fallback.
pub fn info(guard: &Guard) -> impl Serialize {
    (guard.env_names().collect::<Vec<_>>(), guard.audit_file(), guard.fallback())
}

/// `[rest, verdict]` as JSON text.
pub fn finish(stream: &mut Stream, host: &dyn Host) -> Result<String> {
    let rest = stream.finish(host)?.to_owned();
    Ok(json(&(rest, stream.verdict())))
}

pub fn release(hold: bool) -> Release {
    if hold { Release::OnApproval } else { Release::Early }
}

pub fn open_session(guard: &Guard, options: Value, host: &dyn Host) -> Result<Session> {
    guard.session(typed(options)?, host)
}

pub fn typed<T: DeserializeOwned>(value: Value) -> Result<T> {
    // The parser's own message would quote the value.
    serde_json::from_value(value).map_err(|_| Error::input("an argument has the wrong type"))
}

fn text(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| Error::input("expected a string"))
}

fn out(result: impl Serialize) -> Result<Value> {
    serde_json::to_value(result).map_err(|error| Error::input(error.to_string()))
}

fn arguments<const N: usize>(args: Value) -> [Value; N] {
    let mut args = if let Value::Array(args) = args { args } else { Vec::new() }.into_iter();
    std::array::from_fn(|_| args.next().unwrap_or_default())
}

fn submit(state: Value, step: impl FnOnce(&mut Rewriting) -> Result<crate::Next>) -> Result<Value> {
    let mut rewriting = typed::<Option<Rewriting>>(state)?.unwrap_or_default();
    let mut next = out(step(&mut rewriting)?)?;
    next["state"] = out(rewriting)?;
    Ok(next)
}

pub fn call_guard(guard: &Guard, operation: &str, args: Value, host: &dyn Host) -> Result<Value> {
    let [first, second] = arguments(args);
    match operation {
        "info" => out(info(guard)),
        "fingerprint" => out(guard.fingerprint()),
        "check_compliance" => out(guard.check_compliance(text(&first)?)?),
        "digest" => out(crate::tools::digest::of_records(
            guard,
            first.as_array().ok_or_else(|| Error::input("the rows must be a list"))?,
            &typed(second)?,
            host,
        )?),
        "wording" => wording(guard, typed(first)?),
        "copy" => Ok(first),
        "redact" => guard.redact_value(&first),
        "offers" => out(guard.offers(text(&first)?)),
        "handoff" => admit_value(&second).and(guard.handoff(text(&first)?, &second)).map(|_| Value::Null),
        "validate_tools" => out(guard.validate_tools(
            first.as_object().ok_or_else(|| Error::input("the schemas must be an object, by tool name"))?,
        )?),
        "submit" => submit(first, |rewriting| guard.submit_value(rewriting, &second, host)),
        "continue_log" => out(guard.continue_log(&typed::<Vec<u8>>(first)?, typed(second)?)?),
        "seal" => out(guard.seal(&typed(first)?, second.as_str())?),
        _ => Err(Error::input(format!("unknown operation {operation}"))),
    }
}

pub fn call_session(session: &mut Session, operation: &str, args: Value, host: &dyn Host) -> Result<Value> {
    let [first, second, third, fourth, fifth] = arguments(args);
    let request = || Ok::<_, Error>(Request::new(text(&first)?, &second).with_facts(&third));
    let decision = || typed::<Decision>(first.clone());
    let allowed = || Ok::<_, Error>(Decision { allowed_args: Some(second.clone()), ..decision()? });
    match operation {
        "id" => out(session.id()),
        "dump" => out(session.dump(host)?),
        "user_message" => out(session.user_message(text(&first)?, host)?),
        "hide" => out(session.hide(text(&first)?, &typed::<Vec<String>>(second.clone())?, host)?),
        "mark_untrusted" => out(session.mark_untrusted(host)?),
        "redact" => session.redact_value(&first, host),
        "restore" => session.restore_value(&first, host),
        "authorize" => out(session.authorize(request()?, host)?),
        "commit" => out(session.commit(request()?, typed::<Option<String>>(fourth.clone())?.as_deref(), host)?),
        "pause" => out(session.pause(request()?, text(&fourth)?, host)?),
        "resume" => out(session.resume(request()?, text(&fourth)?, text(&fifth)?, host)?),
        "recall" => session.recall(&first, typed(second.clone())?, third.as_str(), host),
        "admit_hosted" => out(session.admit_hosted(text(&first)?, host)?),
        "may_show" => out(session.may_show(text(&first)?)?),
        "check_compliance" => out(session.guard().check_compliance(text(&first)?)?),
        "approve" => out(session.approve(&decision()?, text(&second)?, host)?),
        "reject" => out(session.reject(&decision()?, text(&second)?, host)?),
        "observe" => session.observe(&allowed()?, &third, host),
        "observe_error" => out(session.observe_error(&allowed()?, text(&third)?, host)?),
        "submit" => submit(first, |rewriting| session.submit_value(rewriting, &second, host)),
        _ => Err(Error::input(format!("unknown operation {operation}"))),
    }
}
