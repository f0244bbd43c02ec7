//! Judges each message between a client and a server. What goes on is the message that was judged, written anew.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use hardrail::internal::GroupRules;
use hardrail::{Decision, Effect, ErrorCode, Outcome, Request, Session, SessionOptions};
use serde_json::{Value, json};

use super::content::Scrubber;
use super::log::Concealer;
use super::{listing, rpc};
use crate::System;
use hardrail_host::random_text;

const RESTORED: [&str; 6] = ["uri", "name", "arguments", "argument", "context", "ref"];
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
    /// A server need not answer it, and an answer that it still gives is dropped.
    is_cancelled: bool,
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
    /// The addresses with placeholders that the server itself has given, which lead nowhere that the model chose.
    listed_uris: HashSet<String>,
    pending: HashMap<String, Pending>,
    held: HashMap<String, Held>,
}

impl Relay {
    pub fn new(system: &System, group: &str, pass_binary: bool) -> Result<Self> {
        Ok(Self {
            rules: system.guard.internal().group_rules(group)?,
            session: system.session(SessionOptions::default())?,
            system: system.clone(),
            group: group.to_owned(),
            pass_binary,
            client_capabilities: Value::Null,
            admitted_effects: HashMap::new(),
            listed_uris: HashSet::new(),
            pending: HashMap::new(),
            held: HashMap::new(),
        })
    }

    /// For the server's log, which may repeat what the server is given.
    pub fn concealer(&mut self) -> Result<Concealer> {
        Ok(Box::new(self.session.internal(&self.system).concealer()?))
    }

    pub fn is_idle(&self) -> bool {
        self.pending.values().all(|pending| pending.is_cancelled)
    }

    /// The errors for the requests that a server which has stopped will never answer.
    pub fn abandon(&mut self) -> Result<Vec<Value>> {
        let unfinished = self
            .held
            .values()
            .filter_map(|held| if let Held::ForServer { decision, .. } = held { Some(decision) } else { None });
        for decision in self.pending.values().filter_map(|pending| pending.allowed.as_ref()).chain(unfinished) {
            self.session.abandon(decision, &self.system)?;
        }
        let stopped =
            |(_, pending): (_, Pending)| rpc::error(&pending.request["id"], rpc::INTERNAL_ERROR, "the server stopped");
        Ok(self.pending.drain().filter(|(_, pending)| !pending.is_cancelled).map(stopped).collect())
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
                let call = cancelled.and_then(|id| self.pending.get_mut(&id.to_string())).and_then(|pending| {
                    pending.is_cancelled = true;
                    pending.allowed.take()
                });
                if let Some(Err(error)) = call.map(|decision| self.session.abandon(&decision, &self.system)) {
                    eprintln!("hardrail: {error}");
                }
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
        let Pending { request, allowed, .. } =
            self.pending.remove(&message["id"].to_string()).filter(|pending| !pending.is_cancelled)?;
        Some(self.or_fail(request, |relay, request| relay.response(request, allowed, message)))
    }

    fn or_fail(&mut self, request: Value, step: impl FnOnce(&mut Self, Value) -> Result<Outgoing>) -> Outgoing {
        let id = request["id"].clone();
        step(self, request)
            .unwrap_or_else(|error| ToClient(rpc::error(&id, rpc::INTERNAL_ERROR, &format!("hardrail: {error:#}"))))
    }

    /// Says whether a part of it was taken in as the result of the call.
    fn scrub(&mut self, value: &mut Value, call: Option<(&Decision, bool)>) -> hardrail::Result<bool> {
        let Self { system, session, pass_binary, listed_uris, .. } = self;
        let mut scrubber =
            Scrubber { system, session, pass_binary: *pass_binary, listed_uris, call, has_observed: false };
        scrubber.scrub(value).map(|()| scrubber.has_observed)
    }

    fn request(&mut self, request: Value) -> Result<Outgoing> {
        let refuse = |code, message: &str| Ok(ToClient(rpc::error(&request["id"], code, message)));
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
            "resources/read" | "prompts/get" if self.rules.has_readers => self.session.mark_untrusted(&self.system)?,
            _ => {}
        }
        let mut restored = request.clone();
        match self.restore(&mut restored) {
            Err(error) if error.code == ErrorCode::NotAllowed => return refuse(rpc::INVALID_PARAMS, &error.message),
            other => other?,
        }
        let is_limited = request["method"] == "resources/read" && self.rules.has_paths;
        if is_limited && !self.admits_resource(&restored["params"]["uri"])? {
            return refuse(rpc::INVALID_PARAMS, "this resource is outside the places that the policy allows");
        }
        Ok(self.forward(restored, Pending { request, allowed: None, is_cancelled: false }))
    }

    /// Restores what a server takes as data. It may echo the protocol's own values unredacted, so those stay.
    fn restore(&mut self, request: &mut Value) -> hardrail::Result<()> {
        let params = request.get_mut("params").and_then(Value::as_object_mut).into_iter().flatten();
        for (key, value) in params.filter(|(key, _)| RESTORED.contains(&key.as_str())) {
            *value = match key.as_str() {
                "uri" if value.as_str().is_some_and(|uri| self.listed_uris.contains(uri)) => {
                    self.session.restore_value(value, &self.system)?
                }
                _ => self
                    .session
                    .internal(&self.system)
                    .restore_request(&json!({key: value}), key == "uri" || key == "ref")?[key]
                    .take(),
            };
        }
        Ok(())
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
        Ok(self.forward(message, Pending { request, allowed: Some(decision), is_cancelled: false }))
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
        let call = allowed.as_ref().filter(|_| !is_unfinished).map(|decision| (decision, failed));
        // An error, or a result with no text, must leave its record too.
        if let (false, Some((decision, failed))) = (self.scrub(&mut body, call)?, call) {
            match failed {
                true => self.session.observe_error(decision, "", &self.system).map(drop)?,
                false => self.session.observe(decision, &Value::Null, &self.system).map(drop)?,
            }
        }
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
