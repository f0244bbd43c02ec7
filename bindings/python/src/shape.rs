//! Gives a result the Python types of the object that it was made from, which JSON would lose: tuples, decimals, dates,
//! and keys that are not strings.

use std::collections::HashMap;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use serde_json::Value;

use crate::values::{key_text, plain, to_object, to_value};

#[derive(FromPyObject)]
pub struct Original<'py>(
    Bound<'py, PyAny>,
    /// Whether sets, named tuples and instances are rebuilt too. For the model they stay plain, so that all it gets was read.
    bool,
    /// The field of the result that is a version of the object, unless the whole result is.
    Option<String>,
);

impl<'py> Original<'py> {
    pub fn shape(&self, mut result: Value) -> PyResult<Bound<'py, PyAny>> {
        let Some(field) = &self.2 else { return self.like(&result, &self.0) };
        let (part, whole) = (result[field].take(), to_object(self.0.py(), &result)?);
        whole.set_item(field, self.like(&part, &self.0)?)?;
        Ok(whole)
    }

    fn like(&self, value: &Value, original: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = original.py();
        let is_sequence = original.is_instance_of::<PyList>() || original.is_exact_instance_of::<PyTuple>();
        match (value, original.cast::<PyDict>()) {
            (Value::Object(fields), Ok(dict)) => {
                let keys = dict.iter().map(|(key, field)| Ok((key_text(&key)?, (key, field))));
                let (rebuilt, originals) = (PyDict::new(py), keys.collect::<PyResult<HashMap<_, _>>>()?);
                // A key that is restored or hidden keeps its place.
                let mut in_order = dict.iter().map(|(_, field)| field).filter(|_| dict.len() == fields.len());
                for (name, field) in fields {
                    match (in_order.next(), originals.get(name)) {
                        (_, Some((key, original))) => rebuilt.set_item(key, self.like(field, original)?)?,
                        (Some(original), None) => rebuilt.set_item(name, self.like(field, &original)?)?,
                        (None, None) => rebuilt.set_item(name, to_object(py, field)?)?,
                    }
                }
                Ok(rebuilt.into_any())
            }
            (Value::Array(items), _) if is_sequence && original.len()? == items.len() => {
                let items = items.iter().zip(original.try_iter()?).map(|(item, original)| self.like(item, &original?));
                let items = items.collect::<PyResult<Vec<_>>>()?;
                if original.is_instance_of::<PyTuple>() {
                    Ok(PyTuple::new(py, items)?.into_any())
                } else {
                    items.into_bound_py_any(py)
                }
            }
            (Value::String(text), _) if original.is_instance_of::<PyString>() => {
                let is_same = crate::values::text(original.cast()?)? == **text;
                if is_same { Ok(original.clone()) } else { to_object(py, value) }
            }
            (Value::Object(_) | Value::Array(_), _) if !self.1 || original.is_none() => to_object(py, value),
            (Value::Null, _) => to_object(py, value),
            _ if to_value(original)? == *value => Ok(original.clone()),
            _ if self.1 => {
                let changed = self.like(value, &plain(original)?)?;
                py.import("hardrail._values")?.call_method1("rebuilt", (original, changed))
            }
            _ => to_object(py, value),
        }
    }
}
