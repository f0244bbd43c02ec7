//! Forwards Python's calls to the core. The pleasant API is in `python/hardrail`.

mod shape;
mod values;

use std::borrow::Cow;
use std::ffi::OsString;
use std::sync::{Mutex, PoisonError};

use hardrail::internal::BareVerdict;
use hardrail::{Decision, Error, Request};
use hardrail_ffi::{Ask, GuardHandle, Question, SessionHandle, StreamHandle, Unit, typed};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use values::{text, to_object, to_value};

type Object<'py> = Bound<'py, PyAny>;

/// Below this many bytes, handing the GIL over costs more than the work.
const WORTH_DETACHING: usize = 4096;

fn raise(error: Error) -> PyErr {
    Python::attach(|py| {
        let fields = to_object(py, &hardrail_ffi::describe(&error))?;
        Ok(PyErr::from_value(py.import("hardrail._errors")?.call_method1("from_fields", (fields,))?))
    })
    .unwrap_or_else(|failure| failure)
}

fn detached<T: Send>(py: Python<'_>, size: usize, work: impl FnOnce() -> hardrail::Result<T> + Send) -> PyResult<T> {
    if size < WORTH_DETACHING { work() } else { py.detach(work) }.map_err(raise)
}

/// Runs `work` with a Python function that answers the core's questions. Its exception becomes the cause of the error.
fn hosted<T: Send>(
    host: &Object<'_>,
    size: usize,
    work: impl FnOnce(Ask) -> hardrail::Result<T> + Send,
) -> PyResult<T> {
    let (py, function, cause) = (host.py(), host.as_unbound(), Mutex::new(None));
    let ask = |Question { topic, subject }| {
        let answer = Python::attach(|py| {
            to_value(&function.bind(py).call1((to_object(py, &json!(topic))?, to_object(py, &subject)?))?)
        });
        answer.map_err(|failure| cause.lock().unwrap_or_else(PoisonError::into_inner).insert(failure).to_string())
    };
    let result = detached(py, size, || work(&ask));
    match (cause.into_inner().unwrap_or_else(PoisonError::into_inner), result) {
        (Some(interrupt), _) if !interrupt.is_instance_of::<PyException>(py) => Err(interrupt),
        (cause, result) => result.inspect_err(|error| error.set_cause(py, cause)),
    }
}

/// Runs a typed call. Its result takes the shape of the `original` that it is a version of, if there is one.
fn call<'py, Call: DeserializeOwned + Send>(
    request: &Object<'py>,
    host: &Object<'py>,
    original: Option<shape::Original<'py>>,
    work: impl FnOnce(Call, Ask) -> hardrail::Result<Value> + Send,
) -> PyResult<Object<'py>> {
    let request = to_value(request)?;
    let result = hosted(host, weight(&request), |ask| work(typed(request)?, ask))?;
    match original {
        Some(original) => original.shape(result),
        None => to_object(host.py(), &result),
    }
}

fn weight(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(fields) => fields.values().map(weight).sum(),
        _ => 16,
    }
}

/// None for a draft that is approved with nothing to report.
fn bare(verdict: BareVerdict) -> Option<(bool, Vec<[u64; 3]>, Option<String>)> {
    let BareVerdict { approved, places, instruction } = verdict;
    (!approved || !places.is_empty()).then_some((approved, places, instruction))
}

fn changed<'py>(original: &Bound<'py, PyString>, text: Cow<str>) -> Bound<'py, PyString> {
    match text {
        Cow::Borrowed(_) => original.clone(),
        Cow::Owned(text) => PyString::new(original.py(), &text),
    }
}

#[pyclass(frozen, module = "hardrail._native")]
struct Engine(GuardHandle);

#[pymethods]
impl Engine {
    #[new]
    fn new(policy: &Object<'_>) -> PyResult<Self> {
        GuardHandle::open(&to_value(policy)?, Unit::CodePoints).map(Self).map_err(raise)
    }

    fn supplied(&self, resources: &Object<'_>) -> PyResult<Self> {
        typed(to_value(resources)?).and_then(|resources| self.0.supplied(resources)).map(Self).map_err(raise)
    }

    fn check<'py>(&self, draft: &Bound<'py, PyString>) -> PyResult<Object<'py>> {
        let (py, draft) = (draft.py(), text(draft)?);
        bare(detached(py, draft.len(), || self.0.guard.internal().check(&draft))?).into_bound_py_any(py)
    }

    fn check_batch<'py>(&self, py: Python<'py>, drafts: Vec<Bound<'py, PyString>>) -> PyResult<Object<'py>> {
        let drafts = drafts.iter().map(text).collect::<PyResult<Vec<_>>>()?;
        let check_all = || drafts.iter().map(|draft| self.0.guard.internal().check(draft).map(bare)).collect();
        detached::<Vec<_>>(py, usize::MAX, check_all)?.into_bound_py_any(py)
    }

    fn redact<'py>(&self, string: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyString>> {
        let text = text(string)?;
        Ok(changed(string, detached(string.py(), text.len(), || self.0.guard.redact(&text))?))
    }

    fn redact_batch<'py>(
        &self,
        py: Python<'py>,
        strings: Vec<Bound<'py, PyString>>,
    ) -> PyResult<Vec<Bound<'py, PyString>>> {
        let texts = strings.iter().map(text).collect::<PyResult<Vec<_>>>()?;
        let redacted: Vec<_> =
            detached(py, usize::MAX, || texts.iter().map(|text| self.0.guard.redact(text)).collect())?;
        Ok(strings.iter().zip(redacted).map(|(string, redacted)| changed(string, redacted)).collect())
    }

    /// The decision's fields in the order of their declaration. A tuple crosses faster than a dict.
    fn authorize<'py>(
        &self,
        tool: &Bound<'py, PyString>,
        args: &Object<'py>,
        facts: &Object<'py>,
        host: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        let (tool, args, facts) = (text(tool)?, to_value(args)?, to_value(facts)?);
        let Decision { outcome, rule, reason, instead, tool, preview, ticket, .. } =
            hosted(host, 0, |ask| self.0.authorize(Request::new(&tool, &args).with_facts(&facts), ask))?;
        (outcome.name(), rule, reason, instead, tool, preview, ticket).into_bound_py_any(host.py())
    }

    #[pyo3(signature = (request, host, original=None))]
    fn call<'py>(
        &self,
        request: &Object<'py>,
        host: &Object<'py>,
        original: Option<shape::Original<'py>>,
    ) -> PyResult<Object<'py>> {
        call(request, host, original, |call, ask| self.0.call(call, ask))
    }

    fn session(&self, options: &Object<'_>, host: &Object<'_>) -> PyResult<SessionEngine> {
        let options = to_value(options)?;
        hosted(host, weight(&options), |ask| self.0.session(typed(options)?, ask)).map(SessionEngine)
    }

    fn stream(&self, hold: bool) -> PyResult<StreamEngine> {
        self.0.stream(hold).map(StreamEngine).map_err(raise)
    }
}

#[pyclass(module = "hardrail._native")]
struct SessionEngine(SessionHandle);

#[pymethods]
impl SessionEngine {
    #[pyo3(signature = (request, host, original=None))]
    fn call<'py>(
        &mut self,
        request: &Object<'py>,
        host: &Object<'py>,
        original: Option<shape::Original<'py>>,
    ) -> PyResult<Object<'py>> {
        call(request, host, original, |call, ask| self.0.call(call, ask))
    }

    fn begin(&mut self) -> PyResult<Self> {
        self.0.begin().map(Self).map_err(raise)
    }

    fn stream(&mut self, hold: bool) -> PyResult<StreamEngine> {
        self.0.stream(hold).map(StreamEngine).map_err(raise)
    }

    fn turn(&mut self, is_json: bool) -> PyResult<StreamEngine> {
        self.0.turn(is_json).map(StreamEngine).map_err(raise)
    }

    fn relay(
        &mut self,
        method: &str,
        path: &str,
        body: &Bound<'_, PyString>,
        caller: &Object<'_>,
        host: &Object<'_>,
    ) -> PyResult<StreamEngine> {
        let (body, caller) = (text(body)?, to_value(caller)?);
        hosted(host, body.len(), |ask| self.0.relay((method, path, &body), typed(caller)?, ask)).map(StreamEngine)
    }

    fn settle(&mut self, relay: &StreamEngine, facts: &Object<'_>, host: &Object<'_>) -> PyResult<StreamEngine> {
        let facts = to_value(facts)?;
        hosted(host, usize::MAX, |ask| self.0.settle(&relay.0, typed(facts)?, ask)).map(StreamEngine)
    }
}

#[pyclass(module = "hardrail._native")]
struct StreamEngine(StreamHandle);

#[pymethods]
impl StreamEngine {
    fn push<'py>(&mut self, chunk: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyString>> {
        let text = text(chunk)?;
        Ok(PyString::new(chunk.py(), detached(chunk.py(), text.len(), || self.0.push(&text))?))
    }

    #[pyo3(signature = (request, host, original=None))]
    fn call<'py>(
        &mut self,
        request: &Object<'py>,
        host: &Object<'py>,
        original: Option<shape::Original<'py>>,
    ) -> PyResult<Object<'py>> {
        call(request, host, original, |call, ask| self.0.call(call, ask))
    }

    fn is_blocked(&self) -> bool {
        self.0.is_blocked()
    }
}

#[pyfunction]
fn decode(bytes: &[u8]) -> String {
    hardrail_host::decode(bytes)
}

#[pyfunction]
fn run_command(py: Python<'_>, launcher: Vec<OsString>, args: Vec<OsString>) -> u8 {
    py.detach(|| hardrail_cli::run(launcher, args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Engine, SessionEngine, StreamEngine, decode, run_command};
}
