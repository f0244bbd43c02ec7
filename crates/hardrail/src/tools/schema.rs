//! JSON Schemas and rule descriptions, from which the host types and the rule pages are generated.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::check::compile::packs;
use crate::{ComplianceResult, Decision, Finding, Problem, Reply, Result};

pub fn policy() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<crate::runtime::spec::Spec>().to_value()
}

/// The types that hosts receive, by name.
pub fn results() -> Value {
    let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
    generator.subschema_for::<(Problem, Reply, ComplianceResult, Finding, Decision, crate::tools::digest::Table)>();
    generator.take_definitions(true).into()
}

/// Each built-in pack by name, as it is written.
pub fn rule_packs() -> Result<Value> {
    Ok(packs::written()?.into_iter().map(|(name, pack)| (name, json!(pack))).collect())
}
