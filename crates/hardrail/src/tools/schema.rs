//! The policy's JSON Schema and the packs as they are written, from which files of the repository are generated.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::Result;
use crate::check::compile::packs;

pub fn policy() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<crate::runtime::spec::Spec>().to_value()
}

/// Each built-in pack by name, as it is written.
pub fn rule_packs() -> Result<Value> {
    Ok(packs::written()?.into_iter().map(|(name, pack)| (name, json!(pack))).collect())
}
