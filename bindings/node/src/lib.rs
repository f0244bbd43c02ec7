//! Forwards Node's calls to the core. Values cross as JSON text, which V8 reads and writes faster than objects are
//! built through Node-API. The hot calls read their input from a buffer.

use std::cell::RefCell;
use std::rc::Rc;

use hardrail_ffi::hot::{self, Wordings};
use hardrail_ffi::{Ask, GuardHandle, Question, SessionHandle, StreamHandle, Unit, parse_json, typed, with_utf16};
use napi::bindgen_prelude::{External, FnArgs, Function, Utf16String};
use napi::{Env, JsExternal, JsString, Result};
use napi_derive::napi;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Takes `[topic, subject]`, and gives the answer.
type Callback<'a> = Function<'a, FnArgs<(String,)>, String>;

fn throw(error: hardrail::Error) -> napi::Error {
    napi::Error::from_reason(hardrail_ffi::describe(&error).to_string())
}

fn hosted<T>(callback: &Callback<'_>, work: impl FnOnce(Ask) -> hardrail::Result<T>) -> Result<T> {
    let ask = |Question { topic, subject }| {
        let answer = callback.call((json!([topic, subject]).to_string(),).into()).ok();
        hardrail_ffi::answer(answer.and_then(|answer| parse_json(&answer).ok()))
    };
    work(&ask).map_err(throw)
}

fn read<T: DeserializeOwned>(json: &[u16]) -> hardrail::Result<T> {
    with_utf16(bytemuck::cast_slice(json), parse_json).and_then(typed)
}

fn call<Call: DeserializeOwned>(
    request: &[u16],
    callback: &Callback<'_>,
    work: impl FnOnce(Call, Ask) -> hardrail::Result<Value>,
) -> Result<String> {
    hosted(callback, |ask| work(read(request)?, ask)).map(|result| result.to_string())
}

pub struct Engine {
    handle: GuardHandle,
    wordings: RefCell<Wordings>,
}

fn external(handle: hardrail::Result<GuardHandle>) -> Result<External<Rc<Engine>>> {
    Ok(Rc::new(Engine { handle: handle.map_err(throw)?, wordings: RefCell::default() }).into())
}

/// A function that takes an external is far quicker to call than a method of a class.
fn engine(external: JsExternal<'_>) -> Result<Rc<Engine>> {
    external.get_value::<Rc<Engine>>().cloned()
}

/// For a text that JavaScript has written to the start of its buffer, as UTF-16.
fn with_text(
    external: JsExternal<'_>,
    units: hardrail::Result<&[u8]>,
    work: fn(&hardrail::Guard, &str) -> hardrail::Result<Option<String>>,
) -> Result<Option<String>> {
    let engine = engine(external)?;
    units.and_then(|units| with_utf16(units, |text| work(&engine.handle.guard, text))).map_err(throw)
}

#[napi]
pub fn open(policy: Utf16String) -> Result<External<Rc<Engine>>> {
    external(read(&policy).and_then(|policy| GuardHandle::open(&policy, Unit::Utf16)))
}

#[napi]
pub fn supplied(guard: JsExternal<'_>, resources: Utf16String) -> Result<External<Rc<Engine>>> {
    let engine = engine(guard)?;
    external(read(&resources).and_then(|resources| engine.handle.supplied(resources)))
}

#[napi]
pub fn check(guard: JsExternal<'_>, input: &[u8], length: u32) -> Result<Option<String>> {
    with_text(guard, hot::written(input, length as usize), hot::check)
}

#[napi]
pub fn scan(guard: JsExternal<'_>, input: &[u8], length: u32) -> Result<Option<String>> {
    with_text(guard, hot::written(input, length as usize), hot::scan)
}

#[napi]
pub fn redact(guard: JsExternal<'_>, input: &[u8], length: u32) -> Result<Option<String>> {
    with_text(guard, hot::written(input, length as usize), hot::redact)
}

#[napi]
pub fn authorize(guard: JsExternal<'_>, input: &[u8], length: u32, callback: Callback<'_>) -> Result<u32> {
    let (engine, call) = (engine(guard)?, hot::parse_call(input, length as usize).map_err(throw)?);
    let decision = hosted(&callback, |ask| hot::authorize(&engine.handle, &call, ask))?;
    Ok(engine.wordings.borrow_mut().number(decision))
}

#[napi]
pub fn decision(guard: JsExternal<'_>) -> Result<String> {
    Ok(engine(guard)?.wordings.borrow().last().to_string())
}

#[napi]
pub fn preview(guard: JsExternal<'_>) -> Result<Option<String>> {
    Ok(engine(guard)?.wordings.borrow_mut().take_preview())
}

#[napi(js_name = "call")]
pub fn call_guard(guard: JsExternal<'_>, request: Utf16String, callback: Callback<'_>) -> Result<String> {
    let engine = engine(guard)?;
    call(&request, &callback, |call, ask| engine.handle.call(call, ask))
}

#[napi]
pub fn session(guard: JsExternal<'_>, options: Utf16String, callback: Callback<'_>) -> Result<SessionEngine> {
    let engine = engine(guard)?;
    hosted(&callback, |ask| engine.handle.session(read(&options)?, ask)).map(SessionEngine)
}

#[napi]
pub fn stream(guard: JsExternal<'_>, hold: bool) -> Result<StreamEngine> {
    engine(guard)?.handle.stream(hold).map(StreamEngine).map_err(throw)
}

#[napi]
pub struct SessionEngine(SessionHandle);

#[napi]
impl SessionEngine {
    #[napi]
    pub fn call(&mut self, request: Utf16String, callback: Callback<'_>) -> Result<String> {
        call(&request, &callback, |call, ask| self.0.call(call, ask))
    }

    #[napi]
    pub fn begin(&mut self) -> Result<SessionEngine> {
        self.0.begin().map(Self).map_err(throw)
    }

    #[napi]
    pub fn stream(&mut self, hold: bool) -> Result<StreamEngine> {
        self.0.stream(hold).map(StreamEngine).map_err(throw)
    }

    #[napi]
    pub fn turn(&mut self, is_json: bool) -> Result<StreamEngine> {
        self.0.turn(is_json).map(StreamEngine).map_err(throw)
    }

    #[napi]
    pub fn relay(
        &mut self,
        method: String,
        path: String,
        body: Utf16String,
        caller: Utf16String,
        callback: Callback<'_>,
    ) -> Result<StreamEngine> {
        let relay = |ask: Ask| {
            with_utf16(bytemuck::cast_slice(&body), |body| self.0.relay((&method, &path, body), read(&caller)?, ask))
        };
        hosted(&callback, relay).map(StreamEngine)
    }

    #[napi]
    pub fn settle(&mut self, relay: &StreamEngine, facts: Utf16String, callback: Callback<'_>) -> Result<StreamEngine> {
        hosted(&callback, |ask| self.0.settle(&relay.0, read(&facts)?, ask)).map(StreamEngine)
    }

    #[napi]
    pub fn free(&mut self) {
        self.0.free();
    }
}

#[napi]
pub struct StreamEngine(StreamHandle);

#[napi]
impl StreamEngine {
    #[napi]
    pub fn push<'env>(&mut self, env: &'env Env, chunk: Utf16String) -> Result<JsString<'env>> {
        let push = |chunk: &str| self.0.push(chunk).map(|released| env.create_string(released));
        with_utf16(bytemuck::cast_slice(&chunk), push).map_err(throw)?
    }

    #[napi]
    pub fn call(&mut self, request: Utf16String, callback: Callback<'_>) -> Result<String> {
        call(&request, &callback, |call, ask| self.0.call(call, ask))
    }

    #[napi]
    pub fn is_blocked(&self) -> bool {
        self.0.is_blocked()
    }

    #[napi]
    pub fn free(&mut self) {
        self.0.free();
    }
}

#[napi]
pub fn run_command(launcher: Vec<String>, args: Vec<String>) -> u8 {
    hardrail_cli::run(launcher.into_iter().map(Into::into).collect(), args.into_iter().map(Into::into).collect())
}
