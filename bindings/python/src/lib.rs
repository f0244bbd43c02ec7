//! Forwards Python's calls to the core. The pleasant API is in `python/hardrail`.

mod values;

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use hardrail::bridge::{self, Foreign};
use hardrail::{Error, Guard, Host, Outcome, Request, Session, Stream, Unit};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use pythonize::pythonize;
use serde_json::Value;

use values::{like, text, to_object, to_value};

type Object<'py> = Bound<'py, PyAny>;

/// Below this many bytes, handing the GIL over costs more than the work.
const WORTH_DETACHING: usize = 4096;

fn raise(error: Error) -> PyErr {
    Python::attach(|py| {
        let exception =
            py.import("hardrail._errors")?.call_method1("from_fields", (to_object(py, &bridge::describe(&error))?,))?;
        Ok(PyErr::from_value(exception))
    })
    .unwrap_or_else(|failure| failure)
}

fn detached<T: Send>(py: Python<'_>, size: usize, work: impl FnOnce() -> hardrail::Result<T> + Send) -> PyResult<T> {
    if size < WORTH_DETACHING { work() } else { py.detach(work) }.map_err(raise)
}

/// Runs `work` with a Python object as its host. That object's exception becomes the cause of the error.
fn hosted<T: Send>(
    host: &Object<'_>,
    size: usize,
    work: impl FnOnce(&dyn Host) -> hardrail::Result<T> + Send,
) -> PyResult<T> {
    let (py, object, cause) = (host.py(), host.as_unbound(), Mutex::new(None));
    let ask = |py: Python<'_>, operation: &str, args: Value| {
        let method = object.bind(py).getattr(operation)?;
        let args = args.as_array().into_iter().flatten().map(|arg| to_object(py, arg)).collect::<PyResult<Vec<_>>>()?;
        (!method.is_none()).then(|| to_value(&method.call1(PyTuple::new(py, args)?)?)).transpose()
    };
    let foreign = Foreign(|operation: &str, args| {
        Python::attach(|py| ask(py, operation, args)).map_err(|failure: PyErr| {
            let error = bridge::host_failed(operation, &failure.to_string());
            *cause.lock().unwrap_or_else(PoisonError::into_inner) = Some(failure);
            error
        })
    });
    let result = detached(py, size, || work(&foreign));
    match (cause.into_inner().unwrap_or_else(PoisonError::into_inner), result) {
        (Some(interrupt), _) if !interrupt.is_instance_of::<PyException>(py) => Err(interrupt),
        (cause, result) => result.inspect_err(|error| error.set_cause(py, cause)),
    }
}

/// Gives the result of an operation in the shape of the argument that it is a version of, if there is one.
fn call<'py>(
    host: &Object<'py>,
    args: &Object<'py>,
    shape_of: Option<usize>,
    work: impl FnOnce(Value, &dyn Host) -> hardrail::Result<Value> + Send,
) -> PyResult<Object<'py>> {
    let values = to_value(args)?;
    let template = shape_of.map(|index| Ok::<_, PyErr>((values[index].clone(), args.get_item(index)?))).transpose()?;
    let result = hosted(host, weight(&values), |host| work(values, host))?;
    match template {
        Some((before, original)) => like(&result, &before, &original),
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

#[pyclass(frozen, module = "hardrail._native")]
struct Engine(Guard);

#[pymethods]
impl Engine {
    #[new]
    fn new(policy: &Object<'_>) -> PyResult<Self> {
        bridge::open(&to_value(policy)?, Unit::CodePoints).map(Self).map_err(raise)
    }

    fn with_env(&self, env: &Object<'_>) -> PyResult<Self> {
        Ok(Self(bridge::with_env(&self.0, &to_value(env)?)))
    }

    /// None for a clean draft.
    fn check<'py>(&self, draft: &Bound<'py, PyString>) -> PyResult<Option<Object<'py>>> {
        let (py, draft) = (draft.py(), text(draft)?);
        let verdict = detached(py, draft.len(), || bridge::check(&self.0, &draft))?;
        Ok(verdict.map(|verdict| pythonize(py, &verdict)).transpose()?)
    }

    fn check_batch<'py>(&self, py: Python<'py>, drafts: Vec<Bound<'py, PyString>>) -> PyResult<Object<'py>> {
        let drafts = drafts.iter().map(text).collect::<PyResult<Vec<_>>>()?;
        let verdicts = detached(py, usize::MAX, || {
            drafts.iter().map(|draft| bridge::check(&self.0, draft)).collect::<hardrail::Result<Vec<_>>>()
        })?;
        Ok(pythonize(py, &verdicts)?)
    }

    fn scan<'py>(&self, string: &Bound<'py, PyString>) -> PyResult<Vec<(String, u64, u64)>> {
        let text = text(string)?;
        Ok(detached(string.py(), text.len(), || self.0.scan(&text))?
            .into_iter()
            .map(|finding| (finding.kind, finding.start, finding.end))
            .collect())
    }

    fn redact<'py>(&self, string: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyString>> {
        let text = text(string)?;
        Ok(changed(string, detached(string.py(), text.len(), || self.0.redact(&text))?))
    }

    fn redact_batch<'py>(
        &self,
        py: Python<'py>,
        strings: Vec<Bound<'py, PyString>>,
    ) -> PyResult<Vec<Bound<'py, PyString>>> {
        let texts = strings.iter().map(text).collect::<PyResult<Vec<_>>>()?;
        let redacted = detached(py, usize::MAX, || {
            texts.iter().map(|text| self.0.redact(text)).collect::<hardrail::Result<Vec<_>>>()
        })?;
        Ok(strings.iter().zip(redacted).map(|(string, redacted)| changed(string, redacted)).collect())
    }

    fn authorize<'py>(
        &self,
        tool: &Bound<'py, PyString>,
        args: &Object<'py>,
        facts: &Object<'py>,
        host: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        let (tool, args, facts) = (text(tool)?, to_value(args)?, to_value(facts)?);
        let decision = hosted(host, 0, |host| self.0.authorize(Request::new(&tool, &args).with_facts(&facts), host))?;
        Ok(pythonize(host.py(), &bridge::fields(&decision))?)
    }

    #[pyo3(signature = (operation, args, host, shape_of=None))]
    fn call<'py>(
        &self,
        operation: &str,
        args: &Object<'py>,
        host: &Object<'py>,
        shape_of: Option<usize>,
    ) -> PyResult<Object<'py>> {
        call(host, args, shape_of, |args, host| bridge::call_guard(&self.0, operation, args, host))
    }

    fn session(&self, options: &Object<'_>, host: &Object<'_>) -> PyResult<SessionEngine> {
        let options = to_value(options)?;
        hosted(host, 0, |host| bridge::open_session(&self.0, options, host)).map(SessionEngine)
    }

    fn stream(&self, hold: bool) -> PyResult<StreamEngine> {
        self.0.stream(bridge::release(hold)).map(StreamEngine).map_err(raise)
    }

    fn append_audit(&self, path: PathBuf, event: &Object<'_>) -> PyResult<()> {
        let record = bridge::typed(to_value(event)?).map_err(raise)?;
        detached(event.py(), usize::MAX, || hardrail_cli::audit_log::append(&self.0, &path, record))
    }
}

fn changed<'py>(original: &Bound<'py, PyString>, text: Cow<str>) -> Bound<'py, PyString> {
    match text {
        Cow::Borrowed(_) => original.clone(),
        Cow::Owned(text) => PyString::new(original.py(), &text),
    }
}

#[pyclass(module = "hardrail._native")]
struct SessionEngine(Session);

#[pymethods]
impl SessionEngine {
    #[pyo3(signature = (operation, args, host, shape_of=None))]
    fn call<'py>(
        &mut self,
        operation: &str,
        args: &Object<'py>,
        host: &Object<'py>,
        shape_of: Option<usize>,
    ) -> PyResult<Object<'py>> {
        call(host, args, shape_of, |args, host| bridge::call_session(&mut self.0, operation, args, host))
    }

    /// `authorize` or `commit`: the decision's fields, and the arguments if the call is allowed.
    fn decide<'py>(
        &mut self,
        commit: bool,
        call: (Bound<'py, PyString>, Object<'py>, Object<'py>),
        call_id: Option<&str>,
        host: &Object<'py>,
    ) -> PyResult<(Object<'py>, Option<Object<'py>>)> {
        let (tool, args, facts) = (text(&call.0)?, to_value(&call.1)?, to_value(&call.2)?);
        let request = Request::new(&tool, &args).with_facts(&facts);
        let decision = hosted(host, 0, |host| {
            if commit { self.0.commit(request, call_id, host) } else { self.0.authorize(request, host) }
        })?;
        let allowed =
            (decision.outcome == Outcome::Allow).then(|| like(decision.args().map_err(raise)?, &args, &call.1));
        Ok((pythonize(host.py(), &bridge::fields(&decision))?, allowed.transpose()?))
    }

    fn stream(&mut self, hold: bool, host: &Object<'_>) -> PyResult<StreamEngine> {
        hosted(host, 0, |host| self.0.stream(bridge::release(hold), host)).map(StreamEngine)
    }
}

#[pyclass(module = "hardrail._native")]
struct StreamEngine(Stream);

#[pymethods]
impl StreamEngine {
    fn push<'py>(&mut self, chunk: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyString>> {
        let text = text(chunk)?;
        Ok(PyString::new(chunk.py(), detached(chunk.py(), text.len(), || self.0.push(&text))?))
    }

    /// The rest of the text, and the verdict.
    fn finish<'py>(&mut self, host: &Object<'py>) -> PyResult<(String, Object<'py>)> {
        let rest = hosted(host, 0, |host| self.0.finish(host).map(str::to_owned))?;
        Ok((rest, pythonize(host.py(), &self.0.verdict())?))
    }

    fn is_blocked(&self) -> bool {
        self.0.is_blocked()
    }
}

#[pyfunction]
fn decode(bytes: &[u8]) -> String {
    hardrail_cli::decode(bytes)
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
