//! What the command, the standard host and the bindings need beyond the facade. It may change in any release.

use serde_json::{Value, json};

use crate::authorize::{Decision, Tool};
use crate::check::{ComplianceResult, Program, Ruling, Violation};
use crate::host::Host;
use crate::limits::admit_value;
use crate::redact::Redactor;
pub use crate::runtime::bytes::{ByteRedactor, SecretMatch};
use crate::runtime::call::Request;
use crate::runtime::conversation::Source;
pub use crate::runtime::conversation::{Author, Consent, Detour, Recalled};
use crate::runtime::engines::Engines;
use crate::runtime::guard::Guard;
use crate::runtime::session::{Asked, Session, SessionOptions};
pub use crate::runtime::store::{PART_MARK, StoreReply, StoreRequest};
pub use crate::runtime::stream::stream_ended;
pub use crate::runtime::turn::{Delivery, Released, Turn};
pub use crate::runtime::wire::{Caller, Relay, RelayAction, RelayStep, ToolCall};
pub use crate::text::utf16::with_utf16;
pub use crate::text::{Unit, excerpt, parse_json};
use crate::{Error, ErrorCode, Result};

/// The error for a host that could not do its part. A secret in the cause is not repeated.
pub fn host_failed(what: &str, cause: &str) -> Error {
    Error::new(ErrorCode::HostFailed, format!("{what}: {}", Redactor::mask_secrets(cause)))
}

/// What a policy says of a whole group of tools.
#[derive(Clone, Copy)]
pub struct GroupRules {
    pub has_paths: bool,
    pub has_readers: bool,
}

/// A verdict without its rules' words, which a binding fetches only once with `wording`.
pub struct BareVerdict {
    pub approved: bool,
    /// For each violation or warning: the number of its wording, its start and its end.
    pub places: Vec<[u64; 3]>,
    pub instruction: Option<String>,
}

/// The rest of a guard, from [`Guard::internal`].
#[derive(Clone, Copy)]
pub struct GuardInternals<'a>(&'a Guard);

impl Guard {
    #[doc(hidden)]
    pub fn internal(&self) -> GuardInternals<'_> {
        GuardInternals(self)
    }
}

impl<'a> GuardInternals<'a> {
    fn engines(self) -> &'a Engines {
        &self.0.engines
    }

    /// The environment variables that the policy names.
    pub fn env_names(self) -> impl Iterator<Item = &'a str> {
        self.engines().loaded.spec.env_names()
    }

    /// For reading the repository where the agent's keys are not set. Never give its output to a model.
    pub fn without_env_secrets(self) -> Guard {
        Guard::of(Engines { missing_env: None, ..self.engines().clone() })
    }

    /// Reports offsets in this unit instead of bytes.
    pub fn with_unit(self, unit: Unit) -> Guard {
        Guard::of(Engines { unit, ..self.engines().clone() })
    }

    pub fn audit_file(self) -> Option<&'a str> {
        self.engines().loaded.spec.audit.as_ref().map(|audit| audit.file.as_str())
    }

    /// The fields under `data.fields`, of every tool.
    pub fn listed_fields(self) -> impl Iterator<Item = &'a str> {
        self.engines().loaded.spec.data.fields.values().flat_map(|fields| fields.keys().map(|name| name.as_str()))
    }

    /// The files that the policy names, which no command may replace or delete.
    pub fn named_files(self) -> impl Iterator<Item = &'a str> {
        let opt_out = self.engines().loaded.spec.opt_out.as_ref().map(|opt_out| opt_out.file.as_str());
        self.audit_file().into_iter().chain(opt_out).chain(self.engines().loaded.spec.documents())
    }

    /// The key of the audit log, if the policy asks for one.
    pub fn audit_key(self) -> Result<Option<&'a str>> {
        crate::runtime::audit::key(self.engines())
    }

    /// Each folder under `retention`, with the seconds for which its files are kept.
    pub fn retention(self) -> impl Iterator<Item = (&'a str, u64)> {
        self.engines().loaded.spec.retention.iter().map(|(folder, period)| (folder.as_str(), period.0.seconds))
    }

    /// The text with a star for each hidden character, for excerpts whose columns must stay where they are.
    pub fn mask(self, text: &str) -> String {
        Redactor::mask(text, &self.engines().redactor.find(text.as_bytes()))
    }

    /// The same for secrets alone.
    pub fn mask_secrets(self, text: &str) -> String {
        Redactor::mask(text, &self.engines().redactor.find_secrets(text.as_bytes()))
    }

    pub fn byte_redactor(self) -> Result<ByteRedactor> {
        self.engines().byte_redactor()
    }

    /// Finds secrets even if the policy's `kinds` or `keep` would let the model see them.
    pub fn find_secrets(self, bytes: &[u8]) -> Result<Vec<SecretMatch>> {
        self.engines().find_secrets(bytes)
    }

    /// Whether any list of the policy has this tool.
    pub fn lists(self, tool: &str) -> bool {
        self.engines().loaded.policy.catalogue.lists(tool)
    }

    pub fn group_rules(self, name: &str) -> Result<GroupRules> {
        let loaded = &self.engines().loaded;
        let group = loaded.spec.tools.get(name).ok_or_else(|| {
            Error::input(format!("the policy has no group `{name}` under `tools`"))
                .suggest(name, loaded.spec.tools.keys().map(|known| known.as_str()))
        })?;
        let is_its_reader = |tool: &Tool| tool.is_reader && tool.name.split('.').next() == Some(name);
        Ok(GroupRules {
            has_paths: group.has_paths(),
            has_readers: loaded.policy.catalogue.tools.iter().any(is_its_reader),
        })
    }

    #[inline]
    pub fn check(self, draft: &str) -> Result<BareVerdict> {
        let Ruling { reports, language, instruction } = self.engines().ruling(draft)?;
        let places = reports
            .iter()
            .map(|report| [Program::wording_number(report, language), report.span.start, report.span.end]);
        Ok(BareVerdict { approved: instruction.is_none(), places: places.collect(), instruction })
    }

    /// Whether it blocks, and a violation in those words with no place.
    pub fn wording(self, number: usize) -> Result<(bool, Violation)> {
        self.engines().loaded.checker.wording(number as u64).ok_or_else(|| Error::input("there is no such rule"))
    }

    /// A stored session's first operation opens it, so that a binding can await the store.
    pub fn unopened_session(self, options: SessionOptions, host: &dyn Host) -> Result<Session> {
        self.0.unopened_session(options, host)
    }
}

/// What adapters, the relay and the hook need of a session, from [`Session::internal`].
pub struct SessionInternals<'a> {
    session: &'a mut Session,
    host: &'a dyn Host,
}

impl Session {
    #[doc(hidden)]
    pub fn internal<'a>(&'a mut self, host: &'a dyn Host) -> SessionInternals<'a> {
        SessionInternals { session: self, host }
    }

    /// A copy of a stored session on which to run one operation, between the requests that `step` gives.
    #[doc(hidden)]
    pub fn transaction(&self) -> Result<Self> {
        self.begin()
    }
}

/// Each is described where the conversation implements it.
impl SessionInternals<'_> {
    pub fn step(self, reply: StoreReply) -> Result<StoreRequest> {
        self.session.step(reply, self.host)
    }

    /// Redacts a framework's message, content or block. With `is_data` it is the program's own value, and has no blocks.
    pub fn read(self, content: &Value, author: Author, is_data: bool) -> Result<(Value, Recalled)> {
        self.session.with(self.host, |conversation| {
            let mut content = if is_data { json!({"json": content}) } else { content.clone() };
            let recalled = conversation.read(&mut content, Source::Said(author), true)?;
            Ok((if is_data { content["json"].take() } else { content }, recalled))
        })
    }

    pub fn read_settings(self, settings: &Value) -> Result<(Value, bool)> {
        admit_value(settings)?;
        self.session.with(self.host, |conversation| {
            let mut settings = settings.clone();
            conversation.read_settings(&mut settings, self.host).map(|has_changed| (settings, has_changed))
        })
    }

    pub fn clean_notes(self, notes: &Value, has_changed: bool) -> Result<Value> {
        self.session.voice(self.host)?.clean_notes(notes, has_changed)
    }

    pub fn trim(self, tool: &str, result: &Value) -> Result<Option<Value>> {
        admit_value(result)?;
        self.session.with(self.host, |conversation| Ok(conversation.trim(tool, result)))
    }

    pub fn note_use(self, tool: &str) -> Result<()> {
        self.session.with(self.host, |conversation| conversation.note_use(tool))
    }

    /// By this a framework that keeps its own state can tell that it has outlived its session.
    pub fn note_turn(self) -> Result<()> {
        self.session.with(self.host, |conversation| conversation.keep(&["turns"], Some(true.into())))
    }

    pub fn has_turns(self) -> Result<bool> {
        self.session.with(self.host, |conversation| Ok(conversation.kept(&["turns"]).is_some()))
    }

    pub fn overhear(self, text: &str) -> Result<()> {
        self.session.with(self.host, |conversation| conversation.overhear(text))
    }

    pub fn lists(self, tool: &str) -> Result<bool> {
        self.session.with(self.host, |conversation| Ok(conversation.lists(tool)))
    }

    /// As `observe`, for content blocks.
    pub fn observe_content(self, decision: &Decision, content: &Value, failed: bool) -> Result<Value> {
        self.session.with(self.host, |conversation| {
            let mut content = content.clone();
            conversation.observe_content(decision, &mut content, (failed, false), self.host).map(|_| content)
        })
    }

    /// `request` is the method, the path and the body.
    pub fn relay(self, request: (&str, &str, &str), caller: Caller) -> Result<Relay> {
        self.session.with(self.host, |conversation| Relay::open(conversation, request, caller, self.host))
    }

    pub fn settle_relay(self, relay: &Relay, facts: Option<&[Value]>) -> Result<Relay> {
        self.session.with(self.host, |conversation| relay.settle(conversation, facts, self.host))
    }

    pub fn note_results(self, call_ids: &[String]) -> Result<()> {
        self.session.with(self.host, |conversation| conversation.note_results(call_ids))
    }

    /// A function that hides the values which the session has hidden so far, and changes nothing.
    pub fn concealer(self) -> Result<impl Fn(&str) -> String + Send + use<>> {
        let voice = self.session.voice(self.host)?;
        Ok(move |text: &str| voice.engines.conceal(text.into(), Some(&voice.vault)).into_owned())
    }

    pub fn admit_hosted(self, tool: &str) -> Result<bool> {
        self.session.with(self.host, |conversation| conversation.admit_hosted(tool, self.host))
    }

    pub fn respond(self, detour: &Detour, blocks: &[Value], is_json: bool) -> Result<(Detour, Option<Delivery>)> {
        self.session.with(self.host, |conversation| {
            let mut detour = detour.clone();
            conversation.respond(&mut detour, blocks, is_json, self.host).map(|delivery| (detour, delivery))
        })
    }

    pub fn streamed_turn(self, is_json: bool) -> Result<Turn> {
        Ok(Turn::new(self.session.voice(self.host)?, is_json, false))
    }

    pub fn keep_signed(self, written: &[Value], shown: &[Value]) -> Result<()> {
        self.session.with(self.host, |conversation| conversation.keep_signed(written, shown, &Detour::default()))
    }

    pub fn check_compliance(self, draft: &str) -> Result<ComplianceResult> {
        self.session.voice(self.host)?.check_compliance(draft)
    }

    pub fn answer(self, call: Asked, consent: &Consent) -> Result<()> {
        self.session.answer(call, consent, self.host)
    }

    pub fn pause(self, request: Request, call_id: &str) -> Result<Decision> {
        self.session.with(self.host, |conversation| conversation.pause(request, call_id, self.host))
    }

    pub fn repeat(self, request: Request, call_id: &str) -> Result<Decision> {
        self.session.with(self.host, |conversation| conversation.repeat(request, call_id, self.host))
    }

    pub fn resume(self, request: Request, call_id: &str, consent: Option<&Consent>) -> Result<Decision> {
        self.session.with(self.host, |conversation| conversation.resume(request, call_id, consent, self.host))
    }

    pub fn settle(self, request: Request, consent: &Consent) -> Result<Decision> {
        self.session.with(self.host, |conversation| conversation.settle(request, None, consent, self.host))
    }

    pub fn restore_arguments(self, request: Request) -> Result<Option<Value>> {
        self.session.with(self.host, |conversation| conversation.restore_arguments(request))
    }

    pub fn restore_json_arguments(self, tool: &str, args: &str) -> Result<Option<String>> {
        self.session.with(self.host, |conversation| conversation.restore_json_arguments(tool, args))
    }

    pub fn restore_request(self, value: &Value, is_address: bool) -> Result<Value> {
        self.session.with(self.host, |conversation| conversation.restore_request(value, is_address))
    }

    pub fn take_in(self, value: &Value) -> Result<Value> {
        self.session.with(self.host, |conversation| conversation.take_in(value))
    }

    pub fn observe_external(self, tool: &str, args: &Value, result: &Value) -> Result<Value> {
        self.session.with(self.host, |conversation| conversation.observe_external(tool, args, result, self.host))
    }
}
