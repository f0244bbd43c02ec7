//! Forwards Node's calls to the core. Values cross as JSON text, which V8 reads and writes faster than objects are built.

use std::cell::RefCell;
use std::rc::Rc;

use hardrail::bridge::{self, Wordings};
use hardrail::{Guard, Host, Session, Stream, Unit};
use napi::bindgen_prelude::{External, FnArgs, Function, Utf16String};
use napi::{Env, JsExternal, JsString, Result};
use napi_derive::napi;

type Callback<'a> = Function<'a, FnArgs<(String, String)>, Option<String>>;

fn throw(error: hardrail::Error) -> napi::Error {
    napi::Error::from_reason(bridge::json(&bridge::describe(&error)))
}

fn host(callback: &Callback<'_>) -> impl Host {
    bridge::json_host(|operation, args| {
        callback.call((operation.to_owned(), args).into()).unwrap_or_else(|_| Some(bridge::CALLBACK_FAILED.to_owned()))
    })
}

fn with_utf8<T>(text: &[u16], work: impl FnOnce(&str) -> hardrail::Result<T>) -> Result<T> {
    bridge::with_utf16(bytemuck::cast_slice(text), work).map_err(throw)
}

/// For a text that JavaScript has written to the start of its buffer, as UTF-16.
fn with_text<T>(input: &[u8], length: u32, work: impl FnOnce(&str) -> hardrail::Result<T>) -> Result<T> {
    let units = input.get(..length as usize).ok_or_else(bridge::not_written);
    units.and_then(|units| bridge::with_utf16(units, work)).map_err(throw)
}

pub struct Engine {
    guard: Guard,
    wordings: RefCell<Wordings>,
}

/// A function that takes a handle is far quicker to call than a method of a class.
fn engine(handle: JsExternal<'_>) -> Result<Rc<Engine>> {
    handle.get_value::<Rc<Engine>>().cloned()
}

#[napi]
pub fn open(policy: String) -> Result<External<Rc<Engine>>> {
    let guard = bridge::parse(&policy).and_then(|policy| bridge::open(&policy, Unit::Utf16)).map_err(throw)?;
    Ok(Rc::new(Engine { guard, wordings: RefCell::default() }).into())
}

#[napi]
pub fn set_env(handle: JsExternal<'_>, variables: String) -> Result<()> {
    let engine = handle.get_value::<Rc<Engine>>()?;
    let guard = bridge::with_env(&engine.guard, &bridge::parse(&variables).map_err(throw)?);
    *engine = Rc::new(Engine { guard, wordings: engine.wordings.take().into() });
    Ok(())
}

#[napi]
pub fn info(handle: JsExternal<'_>) -> Result<String> {
    Ok(bridge::json(&bridge::info(&engine(handle)?.guard)))
}

#[napi]
pub fn check(handle: JsExternal<'_>, input: &[u8], length: u32) -> Result<Option<String>> {
    let engine = engine(handle)?;
    with_text(input, length, |draft| bridge::check_as_text(&engine.guard, draft))
}

#[napi]
pub fn scan(handle: JsExternal<'_>, input: &[u8], length: u32) -> Result<Option<String>> {
    let engine = engine(handle)?;
    with_text(input, length, |text| bridge::scan(&engine.guard, text))
}

#[napi]
pub fn redact(handle: JsExternal<'_>, input: &[u8], length: u32) -> Result<Option<String>> {
    let engine = engine(handle)?;
    with_text(input, length, |text| bridge::redact(&engine.guard, text))
}

#[napi]
pub fn authorize(handle: JsExternal<'_>, input: &[u8], length: u32, callback: Callback<'_>) -> Result<u32> {
    let engine = engine(handle)?;
    let call = bridge::written(input, length as usize).and_then(bridge::parse);
    let decision = call.and_then(|call| bridge::authorize(&engine.guard, &call, &host(&callback))).map_err(throw)?;
    Ok(engine.wordings.borrow_mut().number(decision))
}

#[napi]
pub fn decision(handle: JsExternal<'_>) -> Result<String> {
    Ok(engine(handle)?.wordings.borrow().fields())
}

#[napi]
pub fn preview(handle: JsExternal<'_>) -> Result<Option<String>> {
    Ok(engine(handle)?.wordings.borrow_mut().take_preview())
}

#[napi]
pub fn call(handle: JsExternal<'_>, operation: String, args: Utf16String, callback: Callback<'_>) -> Result<String> {
    let engine = engine(handle)?;
    with_utf8(&args, |args| {
        bridge::call_guard(&engine.guard, &operation, bridge::parse(args)?, &host(&callback))
            .map(|result| bridge::json(&result))
    })
}

#[napi]
pub fn session(handle: JsExternal<'_>, options: String, callback: Callback<'_>) -> Result<SessionEngine> {
    let engine = engine(handle)?;
    bridge::parse(&options)
        .and_then(|options| bridge::open_session(&engine.guard, options, &host(&callback)))
        .map(SessionEngine)
        .map_err(throw)
}

#[napi]
pub fn stream(handle: JsExternal<'_>, hold: bool) -> Result<StreamEngine> {
    let engine = engine(handle)?;
    engine.guard.stream(bridge::release(hold)).map(|stream| StreamEngine(Some(stream))).map_err(throw)
}

#[napi]
pub fn append_audit(handle: JsExternal<'_>, path: String, event: String) -> Result<()> {
    let engine = engine(handle)?;
    let event = bridge::parse(&event).and_then(bridge::typed);
    event.and_then(|event| hardrail_cli::audit_log::append(&engine.guard, path.as_ref(), event)).map_err(throw)
}

#[napi]
pub struct SessionEngine(Session);

#[napi]
impl SessionEngine {
    #[napi]
    pub fn call(&mut self, operation: String, args: Utf16String, callback: Callback<'_>) -> Result<String> {
        with_utf8(&args, |args| {
            bridge::call_session(&mut self.0, &operation, bridge::parse(args)?, &host(&callback))
                .map(|result| bridge::json(&result))
        })
    }

    #[napi]
    pub fn stream(&mut self, hold: bool, callback: Callback<'_>) -> Result<StreamEngine> {
        self.0.stream(bridge::release(hold), &host(&callback)).map(|stream| StreamEngine(Some(stream))).map_err(throw)
    }
}

#[napi]
pub struct StreamEngine(Option<Stream>);

#[napi]
impl StreamEngine {
    #[napi]
    pub fn push<'env>(&mut self, env: &'env Env, chunk: Utf16String) -> Result<JsString<'env>> {
        let stream = self.0.as_mut().ok_or_else(|| throw(bridge::stream_ended()))?;
        with_utf8(&chunk, |chunk| stream.push(chunk).map(|released| env.create_string(released)))?
    }

    #[napi]
    pub fn finish(&mut self, callback: Callback<'_>) -> Result<String> {
        self.0
            .as_mut()
            .ok_or_else(bridge::stream_ended)
            .and_then(|stream| bridge::finish(stream, &host(&callback)))
            .map_err(throw)
    }

    #[napi]
    pub fn is_blocked(&self) -> bool {
        self.0.as_ref().is_some_and(Stream::is_blocked)
    }

    /// Gives the memory back without waiting for the garbage collector.
    #[napi]
    pub fn free(&mut self) {
        self.0 = None;
    }
}

#[napi]
pub fn run_command(launcher: Vec<String>, args: Vec<String>) -> u8 {
    hardrail_cli::run(launcher.into_iter().map(Into::into).collect(), args.into_iter().map(Into::into).collect())
}
