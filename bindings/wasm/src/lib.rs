//! Forwards JavaScript's calls to the core in WebAssembly.

use std::cell::RefCell;

use hardrail::bridge::{self, Wordings};
use hardrail::{Error, Guard, Host, Session, Stream, Unit};
use js_sys::Function;
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsError>;

/// Faster and smaller than the standard one.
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
    JsError::new(&bridge::json(&bridge::describe(&error)))
}

fn host(callback: &Function) -> impl Host {
    bridge::json_host(|operation, args| {
        callback
            .call2(&JsValue::NULL, &operation.into(), &args.into())
            .map_or_else(|_| Some(bridge::CALLBACK_FAILED.to_owned()), |answer| answer.as_string())
    })
}

#[wasm_bindgen]
pub struct Engine {
    guard: Guard,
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
            let bytes = input.get(..length).ok_or_else(bridge::not_written)?;
            if self.takes_utf16 {
                return bridge::with_utf16(bytes, |text| work(&self.guard, text));
            }
            work(&self.guard, simdutf8::basic::from_utf8(bytes).map_err(|_| bridge::not_written())?)
        });
        result.map_err(throw)
    }
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(policy: &str, takes_utf16: bool) -> Result<Self> {
        let guard = bridge::parse(policy).and_then(|policy| bridge::open(&policy, Unit::Utf16)).map_err(throw)?;
        Ok(Self { guard, wordings: RefCell::default(), takes_utf16 })
    }

    pub fn info(&self) -> String {
        bridge::json(&bridge::info(&self.guard))
    }

    #[wasm_bindgen(js_name = setEnv)]
    pub fn set_env(&mut self, variables: &str) -> Result<()> {
        self.guard = bridge::with_env(&self.guard, &bridge::parse(variables).map_err(throw)?);
        Ok(())
    }

    pub fn check(&self, length: usize) -> Result<Option<String>> {
        self.with_text(length, bridge::check_as_text)
    }

    pub fn scan(&self, length: usize) -> Result<Option<String>> {
        self.with_text(length, bridge::scan)
    }

    pub fn redact(&self, length: usize) -> Result<Option<String>> {
        self.with_text(length, bridge::redact)
    }

    pub fn authorize(&self, length: usize, callback: &Function) -> Result<u32> {
        let call = INPUT.with_borrow(|input| bridge::parse(bridge::written(input, length)?)).map_err(throw)?;
        let decision = bridge::authorize(&self.guard, &call, &host(callback));
        Ok(self.wordings.borrow_mut().number(decision.map_err(throw)?))
    }

    pub fn decision(&self) -> String {
        self.wordings.borrow().fields()
    }

    pub fn preview(&self) -> Option<String> {
        self.wordings.borrow_mut().take_preview()
    }

    /// Users' values cross as JSON text, which keeps a key such as `__proto__` an ordinary key.
    pub fn call(&self, operation: &str, args: &str, callback: &Function) -> Result<String> {
        bridge::parse(args)
            .and_then(|args| bridge::call_guard(&self.guard, operation, args, &host(callback)))
            .map(|result| bridge::json(&result))
            .map_err(throw)
    }

    pub fn session(&self, options: &str, callback: &Function) -> Result<SessionEngine> {
        bridge::parse(options)
            .and_then(|options| bridge::open_session(&self.guard, options, &host(callback)))
            .map(SessionEngine)
            .map_err(throw)
    }

    pub fn stream(&self, hold: bool) -> Result<StreamEngine> {
        self.guard.stream(bridge::release(hold)).map(StreamEngine).map_err(throw)
    }
}

#[wasm_bindgen]
pub struct SessionEngine(Session);

#[wasm_bindgen]
impl SessionEngine {
    pub fn call(&mut self, operation: &str, args: &str, callback: &Function) -> Result<String> {
        bridge::parse(args)
            .and_then(|args| bridge::call_session(&mut self.0, operation, args, &host(callback)))
            .map(|result| bridge::json(&result))
            .map_err(throw)
    }

    pub fn stream(&mut self, hold: bool, callback: &Function) -> Result<StreamEngine> {
        self.0.stream(bridge::release(hold), &host(callback)).map(StreamEngine).map_err(throw)
    }
}

#[wasm_bindgen]
pub struct StreamEngine(Stream);

#[wasm_bindgen]
impl StreamEngine {
    pub fn push(&mut self, chunk: &str) -> Result<Option<String>> {
        self.0.push(chunk).map(|released| (!released.is_empty()).then(|| released.to_owned())).map_err(throw)
    }

    pub fn finish(&mut self, callback: &Function) -> Result<String> {
        bridge::finish(&mut self.0, &host(callback)).map_err(throw)
    }

    #[wasm_bindgen(js_name = isBlocked)]
    pub fn is_blocked(&self) -> bool {
        self.0.is_blocked()
    }
}
