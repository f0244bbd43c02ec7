//! Serves the checker and the redactor as tools.

use std::io::Write;

use anyhow::Result;
use hardrail::{Error, Guard};
use serde_json::{Value, json};

use super::rpc;
use crate::{Exit, System};

const HANDSHAKE_VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const STATELESS_VERSION: &str = "2026-07-28";
const UNSUPPORTED_VERSION: i32 = -32022;

pub fn serve(system: &System, out: &mut dyn Write) -> Result<Exit> {
    for line in rpc::lines(std::io::stdin().lock()) {
        match rpc::parse(&line) {
            Ok(request) if request.get("id").is_none() || request.get("method").is_none() => {}
            Ok(request) => rpc::send(out, &respond(&system.guard, &request))?,
            Err(refusal) => rpc::send(out, &refusal)?,
        }
    }
    Ok(Exit::Fine)
}

fn respond(guard: &Guard, request: &Value) -> Value {
    let (id, params) = (&request["id"], &request["params"]);
    if let Some(version) = params["_meta"].get(rpc::VERSION_KEY).filter(|version| *version != STATELESS_VERSION) {
        let mut refusal = rpc::error(id, UNSUPPORTED_VERSION, "Unsupported protocol version");
        refusal["error"]["data"] = json!({"supported": [STATELESS_VERSION], "requested": version});
        return refusal;
    }
    let info = json!({"name": "hardrail", "version": env!("CARGO_PKG_VERSION")});
    let result = match request["method"].as_str().unwrap_or_default() {
        "initialize" => {
            let known = HANDSHAKE_VERSIONS.into_iter().find(|version| params["protocolVersion"] == *version);
            json!({"protocolVersion": known.unwrap_or(HANDSHAKE_VERSIONS[0]), "capabilities": {"tools": {}}, "serverInfo": info})
        }
        "server/discover" => json!({
            "supportedVersions": [STATELESS_VERSION],
            "capabilities": {"tools": {}},
            "ttlMs": 0,
            "cacheScope": "private",
            "_meta": {"io.modelcontextprotocol/serverInfo": info},
        }),
        "ping" => json!({}),
        "tools/list" => json!({"tools": tools(), "ttlMs": 0, "cacheScope": "private"}),
        "tools/call" => match call(guard, &params["name"], &params["arguments"]) {
            Some(Ok((text, fields))) => {
                json!({"content": [{"type": "text", "text": text}], "structuredContent": fields})
            }
            Some(Err(error)) => return rpc::tool_error(request, &error.to_string()),
            None => return rpc::error(id, rpc::INVALID_PARAMS, "the tools are check_compliance and redact"),
        },
        _ => return rpc::error(id, rpc::UNKNOWN_METHOD, "Method not found"),
    };
    rpc::answer(request, result)
}

fn tools() -> [Value; 2] {
    let tool = |name: &str, argument: &str, description: &str| {
        json!({
            "name": name,
            "description": description,
            "inputSchema": {"type": "object", "properties": {argument: {"type": "string"}}, "required": [argument]},
            "annotations": {"readOnlyHint": true, "openWorldHint": false},
        })
    };
    [
        tool(
            "check_compliance",
            "draft_text",
            "Checks a draft against the compliance rules. Call it before you send one, and rewrite a draft that fails.",
        ),
        tool("redact", "text", "Replaces the personal data and the secrets in a text with placeholders."),
    ]
}

/// The result as text and as fields, or nothing if there is no such tool.
fn call(guard: &Guard, name: &Value, args: &Value) -> Option<hardrail::Result<(String, Value)>> {
    let text = |key: &str| args[key].as_str().ok_or_else(|| Error::input(format!("`{key}` must be a string")));
    match name.as_str()? {
        "check_compliance" => {
            let result = text("draft_text").and_then(|draft| guard.check_compliance(draft)).map(|result| json!(result));
            Some(result.map(|result| (result.to_string(), result)))
        }
        "redact" => {
            Some(text("text").and_then(|text| guard.redact(text)).map(|text| (text.to_string(), json!({"text": text}))))
        }
        _ => None,
    }
}
