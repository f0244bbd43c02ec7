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
    // Room for the list of arguments and a decision around the value.
    convert(object, MAX_DEPTH + 2, &mut MAX_ITEMS.clone())
}

fn key_text(key: &Bound<'_, PyAny>) -> PyResult<String> {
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
        return object
            .extract::<i64>()
            .map(Value::from)
            .or_else(|_| object.extract::<u64>().map(Value::from))
            .or_else(|_| Ok(object.extract::<f64>().unwrap_or(f64::MAX).into()));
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
        convert(&object.py().import("hardrail._values")?.call_method1("plain", (object,))?, room, items)
    }
}

pub fn to_object<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, value)?)
}

/// As `to_object`, but wherever `value` still equals `before`, gives the `original` that `before` was made from. That
/// keeps what JSON would lose: tuples, decimals, dates, large integers and keys that are not strings.
pub fn like<'py>(value: &Value, before: &Value, original: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = original.py();
    match (value, before, original.cast::<PyDict>()) {
        (Value::Object(fields), Value::Object(old), Ok(dict)) => {
            let (rebuilt, keys) =
                (PyDict::new(py), dict.iter().map(|(key, field)| Ok((key_text(&key)?, (key, field)))));
            let originals = keys.collect::<PyResult<std::collections::HashMap<_, _>>>()?;
            for (name, field) in fields {
                match old.get(name).zip(originals.get(name)) {
                    Some((before, (key, original))) => rebuilt.set_item(key, like(field, before, original)?)?,
                    None => rebuilt.set_item(name, to_object(py, field)?)?,
                }
            }
            Ok(rebuilt.into_any())
        }
        (Value::Array(items), Value::Array(old), _)
            if items.len() == old.len()
                && (original.is_instance_of::<PyList>() || original.is_instance_of::<PyTuple>()) =>
        {
            let items = items
                .iter()
                .zip(old)
                .zip(original.try_iter()?)
                .map(|((item, before), original)| like(item, before, &original?));
            let items = items.collect::<PyResult<Vec<_>>>()?;
            if original.is_instance_of::<PyTuple>() {
                Ok(PyTuple::new(py, items)?.into_any())
            } else {
                items.into_bound_py_any(py)
            }
        }
        (Value::Object(_) | Value::Array(_), ..) => to_object(py, value),
        _ if value == before => Ok(original.clone()),
        _ => to_object(py, value),
    }
}
