//! The MCP relay. A line that begins with `<` comes from the server, and any other from the client.
#![no_main]

use hardrail_cli::mcp::{Outgoing, Relay};
use hardrail_host::System;

thread_local!(static SYSTEM: System = System::load(concat!(env!("CARGO_MANIFEST_DIR"), "/relay.yaml")).unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut relay = SYSTEM.with(|system| Relay::new(system, "crm", false)).unwrap();
    for line in input.split(|&byte| byte == b'\n') {
        let outgoing = match line.strip_prefix(b"<") {
            Some(line) => relay.from_server(line),
            None => relay.from_client(line),
        };
        if let Some(Outgoing::ToServer(message)) = outgoing.filter(|_| !line.starts_with(b"<")) {
            let is_listed = |name: &str| ["read_contact", "send_message"].contains(&name);
            assert!(message["method"] != "tools/call" || message["params"]["name"].as_str().is_some_and(is_listed));
        }
    }
});
