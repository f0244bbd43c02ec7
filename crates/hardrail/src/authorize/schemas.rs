//! Holds a policy against the tools' real JSON Schemas, so that a misspelt name fails at start-up.

use serde_json::{Map, Value};

use super::Policy;
use super::args::Step;
use crate::Result;

/// The schemas that may describe a value: this one, and those that it refers to or offers a choice of.
fn alternatives<'a>(schema: &'a Value, root: &'a Value) -> Vec<&'a Value> {
    let mut all = vec![schema];
    for index in 0..256 {
        let Some(&schema) = all.get(index) else { break };
        all.extend(schema["$ref"].as_str().and_then(|target| root.pointer(target.strip_prefix('#')?)));
        all.extend(["anyOf", "oneOf", "allOf"].iter().filter_map(|key| schema[key].as_array()).flatten());
    }
    all
}

impl Policy {
    /// `schemas` has the input schema of every tool there is, by name.
    pub fn validate_tools(&self, schemas: &Map<String, Value>) -> Result<()> {
        let known: crate::text::Map<String, &Value> = schemas
            .iter()
            .filter_map(|(name, schema)| Some((self.catalogue.resolve(name)?.name.clone(), schema)))
            .collect();
        for tool in &self.catalogue.tools {
            let Some(root) = known.get(&tool.name) else {
                let names = schemas.keys().filter_map(|name| name.rsplit(['.']).next()?.rsplit("__").next());
                return Err(tool
                    .written
                    .error(format!("there is no tool `{}`", tool.name))
                    .suggest(&tool.written, names));
            };
            for path in tool.arguments() {
                let mut here = alternatives(root, root);
                for (depth, step) in path.steps.iter().enumerate() {
                    let declared = |key: &'static str| here.iter().filter_map(move |schema| schema.get(key));
                    let next: Vec<&Value> = match step {
                        Step::Key(key) => declared("properties").filter_map(|properties| properties.get(key)).collect(),
                        Step::Each => declared("items").collect(),
                    };
                    let is_open = depth > 0
                        && declared("properties").next().is_none()
                        && declared("type")
                            .all(|kind| kind == if *step == Step::Each { "array" } else { "object" } || kind == "null");
                    if next.is_empty() && !is_open {
                        let names = declared("properties")
                            .filter_map(Value::as_object)
                            .flat_map(|properties| properties.keys().map(String::as_str));
                        let error = path.written.error(format!("`{}` has no argument `{}`", tool.name, path.written));
                        return Err(if let Step::Key(key) = step {
                            error.suggest(key, names)
                        } else {
                            error.with_help("only a list takes []")
                        });
                    }
                    here = next.into_iter().flat_map(|schema| alternatives(schema, root)).collect();
                }
            }
        }
        Ok(())
    }
}
