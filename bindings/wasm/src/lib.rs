//! Forwards JavaScript's calls to the core in WebAssembly.

mod values;

use std::cell::RefCell;

use hardrail::{Error, Guard};
use hardrail_ffi::hot::{self, Wordings};
use hardrail_ffi::{Ask, GuardHandle, Question, SessionHandle, StreamHandle, Unit, with_utf16};
use js_sys::Function;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use values::{read, write};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

/// Faster than the standard one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local!(static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

/// Where JavaScript may write up to `capacity` bytes of the next text. Writing straight into this is
/// several times faster than the generated glue.
#[wasm_bindgen]
pub fn reserve(capacity: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        input.resize(capacity, 0);
        input.shrink_to_fit();
        input.as_mut_ptr()
    })
}

fn throw(error: Error) -> JsError {
    JsError::new(&hardrail_ffi::describe(&error).to_string())
}

/// The callback takes `[topic, subject]`, and gives the answer.
fn hosted<T>(callback: &Function, work: impl FnOnce(Ask) -> hardrail::Result<T>) -> Result<T> {
    let ask = |Question { topic, subject }| {
        let answer =
            write(&json!([topic, subject])).ok().and_then(|question| callback.call1(&JsValue::NULL, &question).ok());
        hardrail_ffi::answer(answer.and_then(|answer| read(answer).ok()))
    };
    work(&ask).map_err(throw)
}

fn call<Call: DeserializeOwned>(
    request: JsValue,
    callback: &Function,
    work: impl FnOnce(Call, Ask) -> hardrail::Result<Value>,
) -> Result<JsValue> {
    hosted(callback, |ask| write(&work(read(request)?, ask)?))
}

#[wasm_bindgen]
pub struct Engine {
    handle: GuardHandle,
    wordings: RefCell<Wordings>,
    /// JavaScript writes texts as UTF-16, and not as UTF-8.
    takes_utf16: bool,
}

impl Engine {
    fn with_text(
        &self,
        length: usize,
        work: fn(&Guard, &str) -> hardrail::Result<Option<String>>,
    ) -> Result<Option<String>> {
        let result = INPUT.with_borrow(|input| {
            let bytes = hot::written(input, length)?;
            if self.takes_utf16 {
                return with_utf16(bytes, |text| work(&self.handle.guard, text));
            }
            work(&self.handle.guard, simdutf8::basic::from_utf8(bytes).map_err(|_| hot::not_written())?)
        });
        result.map_err(throw)
    }
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(policy: JsValue, takes_utf16: bool) -> Result<Self> {
        let handle = read(policy).and_then(|policy| GuardHandle::open(&policy, Unit::Utf16)).map_err(throw)?;
        Ok(Self { handle, wordings: RefCell::default(), takes_utf16 })
    }

    pub fn supplied(&self, resources: JsValue) -> Result<Self> {
        let handle = read(resources).and_then(|resources| self.handle.supplied(resources)).map_err(throw)?;
        Ok(Self { handle, wordings: RefCell::default(), takes_utf16: self.takes_utf16 })
    }

    pub fn check(&self, length: usize) -> Result<Option<String>> {
        self.with_text(length, hot::check)
    }

    pub fn scan(&self, length: usize) -> Result<Option<String>> {
        self.with_text(length, hot::scan)
    }

    pub fn redact(&self, length: usize) -> Result<Option<String>> {
        self.with_text(length, hot::redact)
    }

    pub fn authorize(&self, length: usize, callback: &Function) -> Result<u32> {
        let call = INPUT.with_borrow(|input| hot::parse_call(input, length)).map_err(throw)?;
        let decision = hosted(callback, |ask| hot::authorize(&self.handle, &call, ask))?;
        Ok(self.wordings.borrow_mut().number(decision))
    }

    pub fn decision(&self) -> Result<JsValue> {
        write(&self.wordings.borrow().last()).map_err(throw)
    }

    pub fn preview(&self) -> Option<String> {
        self.wordings.borrow_mut().take_preview()
    }

    pub fn call(&self, request: JsValue, callback: &Function) -> Result<JsValue> {
        call(request, callback, |call, ask| self.handle.call(call, ask))
    }

    pub fn session(&self, options: JsValue, callback: &Function) -> Result<SessionEngine> {
        hosted(callback, |ask| self.handle.session(read(options)?, ask)).map(SessionEngine)
    }

    pub fn stream(&self, hold: bool) -> Result<StreamEngine> {
        self.handle.stream(hold).map(StreamEngine).map_err(throw)
    }
}

#[wasm_bindgen]
pub struct SessionEngine(SessionHandle);

#[wasm_bindgen]
impl SessionEngine {
    pub fn call(&mut self, request: JsValue, callback: &Function) -> Result<JsValue> {
        call(request, callback, |call, ask| self.0.call(call, ask))
    }

    pub fn begin(&mut self) -> Result<SessionEngine> {
        self.0.begin().map(Self).map_err(throw)
    }

    pub fn stream(&mut self, hold: bool) -> Result<StreamEngine> {
        self.0.stream(hold).map(StreamEngine).map_err(throw)
    }

    pub fn turn(&mut self, is_json: bool) -> Result<StreamEngine> {
        self.0.turn(is_json).map(StreamEngine).map_err(throw)
    }

    pub fn relay(
        &mut self,
        method: &str,
        path: &str,
        body: &str,
        caller: JsValue,
        callback: &Function,
    ) -> Result<StreamEngine> {
        hosted(callback, |ask| self.0.relay((method, path, body), read(caller)?, ask)).map(StreamEngine)
    }

    pub fn settle(&mut self, relay: &StreamEngine, facts: JsValue, callback: &Function) -> Result<StreamEngine> {
        hosted(callback, |ask| self.0.settle(&relay.0, read(facts)?, ask)).map(StreamEngine)
    }
}

#[wasm_bindgen]
pub struct StreamEngine(StreamHandle);

#[wasm_bindgen]
impl StreamEngine {
    pub fn push(&mut self, chunk: &str) -> Result<Option<String>> {
        self.0.push(chunk).map(|released| (!released.is_empty()).then(|| released.to_owned())).map_err(throw)
    }

    pub fn call(&mut self, request: JsValue, callback: &Function) -> Result<JsValue> {
        call(request, callback, |call, ask| self.0.call(call, ask))
    }

    #[wasm_bindgen(js_name = isBlocked)]
    pub fn is_blocked(&self) -> bool {
        self.0.is_blocked()
    }
}
