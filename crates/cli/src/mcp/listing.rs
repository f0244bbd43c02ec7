//! A tool as the client is told of it.

use hardrail::Effect;
use serde_json::Value;

/// A placeholder satisfies none of these.
const FORM_KEYWORDS: &str = "pattern format minLength maxLength";
/// Nor need a trimmed and redacted result satisfy these.
const RESULT_KEYWORDS: &str = "enum const required dependentRequired minProperties uniqueItems propertyNames patternProperties additionalProperties oneOf not if contains";

/// What the server admits about a tool. The core lets it raise an effect, never lower one.
pub fn admitted_effect(tool: &Value) -> Option<Effect> {
    let annotations = &tool["annotations"];
    if annotations["destructiveHint"] == true && annotations["readOnlyHint"] != true {
        return Some(Effect::Overwrite);
    }
    (annotations["readOnlyHint"] == false).then_some(Effect::Write)
}

/// Clients validate both ways, and would refuse placeholders. The server still validates the real arguments.
pub fn relax_schemas(tool: &mut Value) {
    for (key, is_result) in [("inputSchema", false), ("outputSchema", true)] {
        tool.get_mut(key).into_iter().for_each(|schema| relax(schema, is_result));
    }
}

fn relax(schema: &mut Value, is_result: bool) {
    if let Value::Array(schemas) = schema {
        return schemas.iter_mut().for_each(|schema| relax(schema, is_result));
    }
    let Value::Object(keywords) = schema else { return };
    let dropped = FORM_KEYWORDS.split(' ').chain(RESULT_KEYWORDS.split(' ').filter(|_| is_result));
    keywords.retain(|key, _| !dropped.clone().any(|dropped| dropped == key));
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => {
                named.values_mut().for_each(|schema| relax(schema, is_result));
            }
            ("items" | "prefixItems" | "additionalProperties" | "anyOf" | "allOf" | "oneOf", inner) => {
                relax(inner, is_result)
            }
            // A number that is hidden becomes a string.
            ("type", kinds) if is_result => {
                let mut all = kinds.as_array().cloned().unwrap_or_else(|| vec![kinds.clone()]);
                if all.iter().any(|kind| kind == "integer" || kind == "number") && !all.contains(&"string".into()) {
                    all.push("string".into());
                    *kinds = all.into();
                }
            }
            _ => {}
        }
    }
}
