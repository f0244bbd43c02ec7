//! The typed calls of the binding layer, as TypeScript and Python functions.

use hardrail_ffi::CONSTANTS;
use hardrail_ffi::calls::{GuardCall, SessionCall, Signature, StreamCall};
use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::types::{DICTS, NOTICE, PYTHON, TYPESCRIPT, entries, render, type_name};

/// The calls on each kind of handle.
pub type Calls = [(&'static str, Vec<Signature>); 3];

/// With the types that they name.
pub fn all() -> (Calls, Value) {
    let mut schemas = SchemaSettings::draft07().for_serialize().into_generator();
    schemas
        .subschema_for::<(hardrail::Problem, hardrail::SessionOptions, hardrail_ffi::Resources, hardrail_ffi::Caller)>(
        );
    let calls = [
        ("Guard", GuardCall::signatures(&mut schemas)),
        ("Session", SessionCall::signatures(&mut schemas)),
        ("Stream", StreamCall::signatures(&mut schemas)),
    ];
    (calls, schemas.take_definitions(true).into())
}

fn listed(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

pub fn typescript(calls: &Calls) -> String {
    let mut text = format!("// {NOTICE}\nimport type * as t from \"./types.js\";\n\n");
    text += "/** A call of the core, whose result has the type `T`. */\n";
    text += "export interface Call<T> {\n  request: object;\n  /** Never set: it only carries the type. */\n  result?: T;\n}\n";
    text.extend(CONSTANTS.map(|(name, value)| format!("\nexport const {name} = {};\n", Value::from(value))));
    let qualified = |schema: &Value| {
        let rendered = render(schema, &TYPESCRIPT);
        if rendered.starts_with(char::is_uppercase) { format!("t.{rendered}") } else { rendered }
    };
    for (handle, signatures) in calls {
        text += &format!("\nexport const on{handle} = {{\n");
        for Signature { name, arguments, result } in signatures {
            let parameters = listed(arguments.iter().map(|(name, schema)| format!("{name}: {}", qualified(schema))));
            let names = listed(arguments.iter().map(|(name, _)| format!("{name}: {name} ?? null")));
            text += &format!(
                "  {name}: ({parameters}): Call<{}> => ({{ request: {{ {name}: {{ {names} }} }} }}),\n",
                qualified(result)
            );
        }
        text += "};\n";
    }
    text
}

/// Python that makes the result types of a value that crossed as JSON.
fn decoded(value: &str, schema: &Value, types: &Value) -> String {
    let class = schema["$ref"].as_str().and_then(|target| target.rsplit('/').next());
    let inner = |value: &str, schema: &Value| Some(decoded(value, schema, types)).filter(|code| code != value);
    let first_choice = ["anyOf", "allOf"].iter().find_map(|key| schema[key].get(0));
    match class.filter(|name| types[name].get("properties").is_some() && !DICTS.contains(name)) {
        Some(name) => format!("_{}({value})", type_name(name).to_lowercase()),
        None => (schema
            .get("items")
            .and_then(|items| inner("item", items))
            .map(|item| format!("[{item} for item in {value}]")))
        .or_else(|| first_choice.and_then(|choice| inner(value, choice)).map(|code| format!("{value} and {code}")))
        .unwrap_or_else(|| value.to_owned()),
    }
}

pub fn python(calls: &Calls, types: &Value) -> String {
    let mut text = format!("# {NOTICE}\nfrom __future__ import annotations\n\nfrom collections.abc import Callable\n");
    text += "from typing import Any, TypeVar\n\nfrom . import _types as t\n\nT = TypeVar(\"T\")\n";
    text += "Call = tuple[dict[str, Any], Callable[[Any], T]]\n\"\"\"A request to the core, and what makes its result a `T`.\"\"\"\n";
    text.extend(CONSTANTS.map(|(name, value)| format!("{name} = {}\n", Value::from(value))));
    text += "\n\ndef _as_it_is(result: Any) -> Any:\n    return result\n";
    let is_class = |(name, schema): &(&String, &Value)| {
        schema.get("properties").is_some() && !DICTS.contains(&name.as_str()) && *name != "Problem"
    };
    for (name, schema) in entries(types).filter(is_class).map(|(name, schema)| (type_name(name), schema)) {
        let fields = listed(
            entries(&schema["properties"]).map(|(field, schema)| decoded(&format!("of[\"{field}\"]"), schema, types)),
        );
        text += &format!("\n\ndef _{}(of: Any) -> t.{name}:\n    return t.{name}({fields})\n", name.to_lowercase());
    }
    let qualified = |schema: &Value| {
        let rendered = render(schema, &PYTHON);
        let name = rendered.trim_start_matches("list[").split([' ', ']']).next().unwrap_or_default();
        if entries(types).any(|(known, _)| type_name(known) == name) {
            rendered.replacen(name, &format!("t.{name}"), 1)
        } else {
            rendered
        }
    };
    for (handle, signatures) in calls {
        text += &format!("\n\nclass On{handle}:");
        for Signature { name, arguments, result } in signatures {
            let parameters = listed(arguments.iter().map(|(name, schema)| format!("{name}: {}", qualified(schema))));
            let fields = listed(arguments.iter().map(|(name, _)| format!("\"{name}\": {name}")));
            let decoder =
                Some(decoded("of", result, types)).filter(|code| code != "of").map(|code| format!("lambda of: {code}"));
            text += &format!("\n    @staticmethod\n    def {name}({parameters}) -> Call[{}]:\n", qualified(result));
            text += &format!(
                "        return {{\"{name}\": {{{fields}}}}}, {}\n",
                decoder.as_deref().unwrap_or("_as_it_is")
            );
        }
    }
    text
}
