//! Python objects as JSON values, and back.

use std::borrow::Cow;

use hardrail::limits::{MAX_DEPTH, MAX_ITEMS, too_deep, too_many_items};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde_json::Value;

use crate::raise;

/// A lone surrogate becomes one U+FFFD, so offsets still count the caller's code points.
pub fn text<'a>(string: &'a Bound<'_, PyString>) -> PyResult<Cow<'a, str>> {
    string.to_str().map(Cow::Borrowed).or_else(|_| {
        let units = string.call_method1("encode", ("utf-32-le", "surrogatepass"))?;
        let units = units.cast::<PyBytes>()?.as_bytes().as_chunks::<4>().0;
        Ok(units
            .iter()
            .map(|unit| char::from_u32(u32::from_le_bytes(*unit)).unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect())
    })
}

pub fn to_value(object: &Bound<'_, PyAny>) -> PyResult<Value> {
    // Room for the call and its arguments around the value.
    convert(object, MAX_DEPTH + 2, &mut MAX_ITEMS.clone())
}

pub fn key_text(key: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(text(&key.str()?)?.into_owned())
}

fn convert(object: &Bound<'_, PyAny>, room: usize, items: &mut usize) -> PyResult<Value> {
    *items = items.checked_sub(1).ok_or_else(|| raise(too_many_items()))?;
    if let Ok(string) = object.cast::<PyString>() {
        return Ok(text(string)?.into());
    } else if object.is_none() {
        return Ok(Value::Null);
    } else if let Ok(flag) = object.cast::<PyBool>() {
        return Ok(flag.is_true().into());
    } else if object.is_instance_of::<PyInt>() {
        return object.extract::<i64>().map(Value::from).or_else(|_| large_integer(object));
    } else if let Ok(number) = object.cast::<PyFloat>() {
        // JSON has no NaN. As text it is a mistyped number, which no rule accepts.
        return Ok(serde_json::Number::from_f64(number.value())
            .map_or_else(|| number.value().to_string().into(), Value::Number));
    }
    let room = room.checked_sub(1).ok_or_else(|| raise(too_deep()))?;
    if let Ok(fields) = object.cast::<PyDict>() {
        let converted: serde_json::Map<_, _> = fields
            .iter()
            .map(|(key, field)| Ok((key_text(&key)?, convert(&field, room, items)?)))
            .collect::<PyResult<_>>()?;
        if converted.len() < fields.len() {
            return Err(raise(hardrail::Error::input("two keys of a dict read the same as text")));
        }
        Ok(converted.into())
    } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() && !object.hasattr("_asdict")? {
        object.try_iter()?.map(|item| convert(&item?, room, items)).collect()
    } else {
        convert(&plain(object)?, room, items)
    }
}

/// One step closer to JSON.
pub fn plain<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    object.py().import("hardrail._values")?.call_method1("plain", (object,))
}

/// Every digit is kept, so that two large ids are never one number.
fn large_integer(object: &Bound<'_, PyAny>) -> PyResult<Value> {
    let digits =
        object.py().get_type::<PyInt>().call_method1("__repr__", (object,)).and_then(|text| text.extract::<String>());
    let number = digits.ok().and_then(|digits| digits.parse().ok());
    number.map(Value::Number).ok_or_else(|| raise(hardrail::Error::input("an integer has too many digits")))
}

pub fn to_object<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Number(number) => match number.as_i64() {
            Some(integer) => integer.into_bound_py_any(py),
            None if number.as_str().contains(['.', 'e', 'E']) => py.get_type::<PyFloat>().call1((number.as_str(),)),
            None => py.get_type::<PyInt>().call1((number.as_str(),)),
        },
        Value::Array(items) => {
            items.iter().map(|item| to_object(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Object(fields) => {
            let dict = PyDict::new(py);
            fields.iter().try_for_each(|(key, field)| dict.set_item(key, to_object(py, field)?))?;
            Ok(dict.into_any())
        }
    }
}
