//! Leaks as text and as SARIF 2.1.0.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::{ALLOW_FILE, Leak};

pub fn text(leaks: &[Leak], out: &mut dyn Write) -> io::Result<()> {
    for Leak { path, line, column, format, fingerprint, .. } in leaks {
        writeln!(
            out,
            "{}:{line}:{column}: secret ({format}), fingerprint {fingerprint}",
            path.replace(char::is_control, "?")
        )?;
    }
    match leaks.len() {
        0 => writeln!(out, "No secrets found."),
        count => writeln!(
            out,
            "{count} found. Revoke and remove each; if one is harmless, add its fingerprint to {ALLOW_FILE}."
        ),
    }
}

pub fn sarif(leaks: &[Leak]) -> Value {
    let formats: BTreeSet<&str> = leaks.iter().map(|leak| leak.format).collect();
    let rules: Vec<Value> = formats
        .iter()
        .map(|format| json!({"id": format, "shortDescription": {"text": format!("A secret ({format})")}}))
        .collect();
    let escape = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    let result = |leak: &Leak| {
        let uri: String = leak.path.bytes().map(escape).collect();
        json!({
            "ruleId": leak.format,
            "level": "error",
            "message": {"text": format!("A secret ({}) is in this file.", leak.format)},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": leak.line, "startColumn": leak.column}}}],
            "partialFingerprints": {"hardrail/v1": leak.fingerprint},
        })
    };
    let driver = json!({"name": "hardrail", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": leaks.iter().map(result).collect::<Vec<_>>()}],
    })
}
