//! TypeScript and Python declarations from JSON Schema.

use serde_json::Value;

pub const NOTICE: &str = "Generated from the Rust types by `cargo xtask generate`.";

/// In Python these are dicts: what a program passes in, and what it sends on as JSON.
pub const DICTS: [&str; 7] =
    ["Caller", "ComplianceResult", "Consent", "DigestRequest", "Opening", "PendingCall", "Resources"];

pub struct Language {
    /// For string, boolean, integer, number, null, and anything.
    scalars: [&'static str; 6],
    list: fn(&str) -> String,
    map: fn(&str) -> String,
    choices: fn(Vec<String>) -> String,
}

pub const TYPESCRIPT: Language = Language {
    scalars: ["string", "boolean", "number", "number", "null", "unknown"],
    list: |item| if item.contains(' ') { format!("({item})[]") } else { format!("{item}[]") },
    map: |item| format!("Record<string, {item}>"),
    choices: |choices| choices.join(" | "),
};
pub const PYTHON: Language = Language {
    scalars: ["str", "bool", "int", "float", "None", "Any"],
    list: |item| format!("list[{item}]"),
    map: |item| format!("dict[str, {item}]"),
    choices: |choices| format!("Literal[{}]", choices.join(", ")),
};

pub fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// The host's `Decision` adds the arguments to these fields.
pub fn type_name(name: &str) -> &str {
    if name == "Decision" { "DecisionFields" } else { name }
}

pub fn render(schema: &Value, language: &Language) -> String {
    if let Some(target) = schema["$ref"].as_str() {
        return type_name(target.rsplit('/').next().unwrap_or_default()).to_owned();
    }
    if let Some(choices) = schema["enum"].as_array() {
        return (language.choices)(choices.iter().map(Value::to_string).collect());
    }
    if let Some(parts) = ["anyOf", "allOf", "oneOf"].iter().find_map(|key| schema[key].as_array()) {
        return parts.iter().map(|part| render(part, language)).collect::<Vec<_>>().join(" | ");
    }
    let kinds = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    let one = |kind: &Value| match kind.as_str() {
        Some("array") => (language.list)(&render(&schema["items"], language)),
        Some("object") => (language.map)(&render(&schema["additionalProperties"], language)),
        kind => language.scalars[["string", "boolean", "integer", "number", "null"]
            .iter()
            .position(|known| Some(*known) == kind)
            .unwrap_or(5)]
        .to_owned(),
    };
    kinds.iter().map(one).collect::<Vec<_>>().join(" | ")
}

fn is_required(schema: &Value, field: &str) -> bool {
    schema["required"].as_array().is_some_and(|required| required.iter().any(|name| name == field))
}

fn comment(schema: &Value, before: &str, after: &str) -> String {
    schema["description"]
        .as_str()
        .map_or_else(String::new, |text| format!("{before}{}{after}\n", text.replace('\n', " ")))
}

pub fn typescript(results: &Value, policy: &Value) -> String {
    let mut text = format!("// {NOTICE}\n");
    let sections = entries(&policy["definitions"]).filter(|(name, _)| results.get(name).is_none());
    for (name, schema) in
        entries(results).chain(sections).map(|(name, schema)| (type_name(name), schema)).chain([("Policy", policy)])
    {
        text += &format!("\n{}", comment(schema, "/** ", " */"));
        if schema.get("properties").is_none() {
            text += &format!("export type {name} = {};\n", render(schema, &TYPESCRIPT));
            continue;
        }
        text += &format!("export interface {name} {{\n");
        for (field, property) in entries(&schema["properties"]) {
            let mark = if is_required(schema, field) { "" } else { "?" };
            text +=
                &format!("{}  {field}{mark}: {};\n", comment(property, "  /** ", " */"), render(property, &TYPESCRIPT));
        }
        text += "}\n";
    }
    text
}

pub fn python(results: &Value) -> String {
    let mut text = format!(
        "# {NOTICE}\nfrom __future__ import annotations\n\nfrom dataclasses import dataclass, field\nfrom typing import Any, Literal, NoReturn, TypedDict\n"
    );
    for (name, schema) in entries(results).filter(|(name, _)| *name != "Problem") {
        if schema.get("properties").is_none() {
            text += &format!("\n\n{name} = {}\n", render(schema, &PYTHON));
            continue;
        }
        let is_dict = DICTS.contains(&name.as_str());
        let head = if is_dict {
            format!("class {name}(TypedDict, total=False):")
        } else {
            format!("@dataclass(slots=True)\nclass {}:", type_name(name))
        };
        text += &format!("\n\n{head}\n{}\n", comment(schema, "    \"\"\"", "\"\"\""));
        for (field, property) in entries(&schema["properties"]) {
            // These may hold personal values.
            let default =
                if !is_dict && matches!(field.as_str(), "preview" | "text") { " = field(repr=False)" } else { "" };
            text += &format!(
                "    {field}: {}{default}\n{}",
                render(property, &PYTHON),
                comment(property, "    \"\"\"", "\"\"\"")
            );
        }
        if let Some(answer) = ["approved", "outcome"]
            .iter()
            .find(|field| schema["properties"].get(field).is_some() && !is_dict && name != "Delivery")
        {
            text += &format!(
                "\n    def __bool__(self) -> NoReturn:\n        raise TypeError(\"test `.{answer}`: the object itself would always be true\")\n"
            );
        }
    }
    text
}
