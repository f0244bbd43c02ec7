//! Judges each message between a client and a server. What goes on is the message that was judged, written anew.

use std::collections::HashMap;

use anyhow::{Context, Result};
use hardrail::{Decision, Effect, GroupRules, Outcome, Request, Session, SessionOptions};
use serde_json::{Value, json};

use super::content::Scrubber;
use super::{listing, rpc};
use crate::System;
use crate::system::random_text;

const APPROVER: &str = "the user of the MCP client";

#[derive(Debug)]
pub enum Outgoing {
    ToClient(Value),
    ToServer(Value),
}
use Outgoing::{ToClient, ToServer};

/// A request of the client that the server has yet to answer.
struct Pending {
    request: Value,
    allowed: Option<Decision>,
}

/// A call that waits under a random key, which works once.
enum Held {
    ForApproval {
        request: Value,
        decision: Decision,
    },
    /// The call was allowed, and the server wants more input before it finishes.
    ForServer {
        request: Value,
        decision: Decision,
        state: Option<Value>,
    },
}

pub struct Relay {
    system: System,
    session: Session,
    group: String,
    rules: GroupRules,
    pass_binary: bool,
    /// From `initialize`. A stateless request carries its own.
    client_capabilities: Value,
    admitted_effects: HashMap<String, Effect>,
    pending: HashMap<String, Pending>,
    held: HashMap<String, Held>,
}

impl Relay {
    pub fn new(system: &System, group: &str, pass_binary: bool) -> Result<Self> {
        Ok(Self {
            rules: system.guard.group_rules(group)?,
            session: system.session(SessionOptions::default())?,
            system: system.clone(),
            group: group.to_owned(),
            pass_binary,
            client_capabilities: Value::Null,
            admitted_effects: HashMap::new(),
            pending: HashMap::new(),
            held: HashMap::new(),
        })
    }

    pub fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    /// The errors for the requests that a server which has stopped will never answer.
    pub fn abandon(&mut self) -> impl Iterator<Item = Value> {
        self.pending
            .drain()
            .map(|(_, pending)| rpc::error(&pending.request["id"], rpc::INTERNAL_ERROR, "the server stopped"))
    }

    pub fn from_client(&mut self, line: &[u8]) -> Option<Outgoing> {
        let message = match rpc::parse(line) {
            Ok(message) => message,
            Err(refusal) => return Some(ToClient(refusal)),
        };
        match (message["method"].as_str(), message.get("id")) {
            (Some(_), Some(_)) => Some(self.or_fail(message, Self::request)),
            (Some(method), None) => {
                let cancelled = message["params"].get("requestId").filter(|_| method == "notifications/cancelled");
                self.held.retain(
                    |_, held| !matches!(held, Held::ForApproval { request, .. } if request.get("id") == cancelled),
                );
                // A call with no id would run unjudged.
                method.starts_with("notifications/").then_some(ToServer(message))
            }
            (None, id) => match id.and_then(Value::as_str).and_then(|key| self.held.remove(key)) {
                Some(Held::ForApproval { request, decision }) => Some(self.or_fail(request, |relay, request| {
                    relay.take_answer(&decision, &message["result"])?.map_or_else(
                        || relay.request(request.clone()),
                        |refusal| Ok(ToClient(rpc::tool_error(&request, refusal))),
                    )
                })),
                _ => Some(ToServer(message)),
            },
        }
    }

    pub fn from_server(&mut self, line: &[u8]) -> Option<Outgoing> {
        let mut message = rpc::parse(line).unwrap_or_else(|refusal| refusal);
        if message.get("method").is_some() {
            if let Some(Err(error)) = message.get_mut("params").map(|params| self.scrub(params, None)) {
                return message.get("id").map(|id| ToServer(rpc::error(id, rpc::INTERNAL_ERROR, &error.message)));
            }
            message.as_object_mut()?.retain(|key, _| ["jsonrpc", "id", "method", "params"].contains(&key.as_str()));
            return Some(ToClient(message));
        }
        let Pending { request, allowed } = self.pending.remove(&message["id"].to_string())?;
        Some(self.or_fail(request, |relay, request| relay.response(request, allowed, message)))
    }

    fn or_fail(&mut self, request: Value, step: impl FnOnce(&mut Self, Value) -> Result<Outgoing>) -> Outgoing {
        let id = request["id"].clone();
        step(self, request)
            .unwrap_or_else(|error| ToClient(rpc::error(&id, rpc::INTERNAL_ERROR, &format!("hardrail: {error:#}"))))
    }

    fn scrub(&mut self, value: &mut Value, call: Option<(&Decision, bool)>) -> hardrail::Result<()> {
        Scrubber { system: &self.system, session: &mut self.session, pass_binary: self.pass_binary, call }.scrub(value)
    }

    fn request(&mut self, mut request: Value) -> Result<Outgoing> {
        let refuse = |code, message| Ok(ToClient(rpc::error(&request["id"], code, message)));
        match request["method"].as_str().unwrap_or_default() {
            // Its answer could not be told from the other's.
            _ if self.pending.contains_key(&request["id"].to_string()) => {
                return refuse(rpc::INVALID_REQUEST, "this id is in use");
            }
            method if method.starts_with("tasks/") => {
                return refuse(rpc::UNKNOWN_METHOD, "hardrail does not relay tasks");
            }
            "tools/call" if !request["params"]["name"].is_string() => {
                return refuse(rpc::INVALID_PARAMS, "the call names no tool");
            }
            "tools/call" => return self.call(request),
            "initialize" => self.client_capabilities = request["params"]["capabilities"].clone(),
            "resources/read" if self.rules.has_paths && !self.admits_resource(&request["params"]["uri"])? => {
                return refuse(rpc::INVALID_PARAMS, "this resource is outside the places that the policy allows");
            }
            "resources/read" | "prompts/get" if self.rules.has_readers => self.session.mark_untrusted(&self.system)?,
            _ => {}
        }
        if let Some(params) = request.get_mut("params") {
            *params = self.session.restore_value(params, &self.system)?;
        }
        Ok(self.forward(request.clone(), Pending { request, allowed: None }))
    }

    fn admits_resource(&mut self, uri: &Value) -> Result<bool> {
        let path = uri
            .as_str()
            .and_then(|uri| uri.strip_prefix("file://"))
            .context("the policy limits this server to files")?;
        let args = json!({"path": percent_encoding::percent_decode_str(path).decode_utf8_lossy()});
        let tool = format!("{}.read_resource", self.group);
        Ok(self.session.commit(Request::new(&tool, &args), None, &self.system)?.outcome == Outcome::Allow)
    }

    fn forward(&mut self, message: Value, pending: Pending) -> Outgoing {
        self.pending.insert(message["id"].to_string(), pending);
        ToServer(message)
    }

    fn call(&mut self, mut request: Value) -> Result<Outgoing> {
        let [_, key, responses] =
            ["task", "requestState", "inputResponses"].map(|key| rpc::take(&mut request["params"], key));
        let is_same =
            |earlier: &Value| ["name", "arguments"].iter().all(|key| earlier["params"][key] == request["params"][key]);
        match key.and_then(|key| self.held.remove(key.as_str()?)) {
            Some(Held::ForServer { request: earlier, decision, state }) if is_same(&earlier) => {
                return self.run(request, decision, [("requestState", state), ("inputResponses", responses)]);
            }
            Some(Held::ForApproval { request: earlier, decision }) if is_same(&earlier) => {
                if let Some(refusal) = self.take_answer(&decision, &responses.unwrap_or_default()["approval"])? {
                    return Ok(ToClient(rpc::tool_error(&request, refusal)));
                }
            }
            _ => {}
        }
        let name = request["params"]["name"].as_str().unwrap_or_default();
        let (tool, hint) = (format!("{}.{name}", self.group), self.admitted_effects.get(name).copied());
        let decision = self.session.commit(
            Request { hint, ..Request::new(&tool, &request["params"]["arguments"]) },
            None,
            &self.system,
        )?;
        match decision.outcome {
            Outcome::Allow => self.run(request, decision, []),
            Outcome::Ask => self.ask(request, decision),
            Outcome::Deny => Ok(ToClient(rpc::tool_error(&request, &decision.explanation()))),
        }
    }

    fn run<const N: usize>(
        &mut self,
        request: Value,
        decision: Decision,
        extra: [(&str, Option<Value>); N],
    ) -> Result<Outgoing> {
        let mut message = request.clone();
        for (key, value) in extra.into_iter().chain([("arguments", Some(decision.args()?.clone()))]) {
            value.into_iter().for_each(|value| message["params"][key] = value);
        }
        Ok(self.forward(message, Pending { request, allowed: Some(decision) }))
    }

    fn hold(&mut self, held: Held) -> Result<String> {
        let key = format!("hardrail-{}", random_text()?);
        self.held.insert(key.clone(), held);
        Ok(key)
    }

    fn ask(&mut self, request: Value, decision: Decision) -> Result<Outgoing> {
        let capabilities = request["params"]["_meta"].get("io.modelcontextprotocol/clientCapabilities");
        let modes = capabilities.unwrap_or(&self.client_capabilities)["elicitation"].as_object();
        if !modes.is_some_and(|modes| modes.contains_key("form") || !modes.contains_key("url")) {
            let text = format!("Denied, since this client cannot ask a person. {}", decision.explanation());
            return Ok(ToClient(rpc::tool_error(&request, &text)));
        }
        // Some clients accept a form with no fields unseen.
        let form = json!({"type": "object", "properties": {"approve": {"type": "boolean", "title": "Run this call"}}, "required": ["approve"]});
        let text = format!("{}\n\n{}", decision.reason, decision.preview.as_deref().unwrap_or_default());
        let mut question = json!({"method": "elicitation/create", "params": {"mode": "form", "message": text, "requestedSchema": form}});
        let key = self.hold(Held::ForApproval { request: request.clone(), decision })?;
        if rpc::is_stateless(&request) {
            let result =
                json!({"resultType": "input_required", "inputRequests": {"approval": question}, "requestState": key});
            return Ok(ToClient(rpc::answer(&request, result)));
        }
        (question["jsonrpc"], question["id"]) = ("2.0".into(), key.into());
        Ok(ToClient(question))
    }

    /// Records a person's answer, and gives what to tell the model unless it was a yes.
    fn take_answer(&mut self, decision: &Decision, answer: &Value) -> Result<Option<&'static str>> {
        match answer["action"].as_str() {
            Some("accept") if answer["content"]["approve"] == true => {
                self.session.approve(decision, APPROVER, &self.system).map(|()| None)
            }
            Some("accept" | "decline") => {
                self.session.reject(decision, APPROVER, &self.system).map(|()| Some("A person rejected this call."))
            }
            _ => Ok(Some("Nobody approved this call, so it did not run.")),
        }
        .map_err(Into::into)
    }

    fn response(&mut self, request: Value, allowed: Option<Decision>, mut message: Value) -> Result<Outgoing> {
        let part = if message.get("result").is_some() { "result" } else { "error" };
        let mut body = message[part].take();
        if let Some(tools) =
            body.get_mut("tools").and_then(Value::as_array_mut).filter(|_| request["method"] == "tools/list")
        {
            tools.retain_mut(|tool| self.offer(tool));
        }
        body.get_mut("capabilities").and_then(|capabilities| rpc::take(capabilities, "tasks"));
        // What is filtered or numbered for this session is no one else's.
        body.get_mut("cacheScope").into_iter().for_each(|scope| *scope = "private".into());
        let (is_unfinished, failed) =
            (body["resultType"] == "input_required", part == "error" || body["isError"] == true);
        self.scrub(&mut body, allowed.as_ref().filter(|_| !is_unfinished).map(|decision| (decision, failed)))?;
        let id = request["id"].clone();
        if let Some(decision) = allowed.filter(|_| is_unfinished) {
            let state = rpc::take(&mut body, "requestState");
            body["requestState"] = self.hold(Held::ForServer { request, decision, state })?.into();
        }
        Ok(ToClient(json!({"jsonrpc": "2.0", "id": id, part: body})))
    }

    /// Prepares a listed tool, and says whether the client may know of it.
    fn offer(&mut self, tool: &mut Value) -> bool {
        let Some(name) = tool["name"].as_str().map(str::to_owned) else { return false };
        let effect = listing::admitted_effect(tool).max(self.admitted_effects.get(&name).copied());
        self.admitted_effects.extend(effect.map(|effect| (name.clone(), effect)));
        listing::relax_schemas(tool);
        self.system.guard.offers(&format!("{}.{name}", self.group))
    }
}
