//! One conversation or run, kept in memory or in a store.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use super::call::Request;
use super::conversation::{Consent, Conversation, PendingCall};
use super::engines::Engines;
use super::reply::{Next, Reply, Rewriting, drive};
use super::store::{self, Action, Attachment, Opening, Record, Replicas, StoreReply, StoreRequest, Transaction};
use super::stream::{Release, Stream};
use super::voice::Voice;
use crate::authorize::Decision;
use crate::host::Host;
use crate::limits::{admit_text, admit_value};
use crate::{Error, ErrorCode, Result};

/// How to open a session.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Opening"))]
#[serde(default, deny_unknown_fields)]
pub struct SessionOptions {
    /// Random text, at least 16 bytes, from which the session's salt and default id come. The core has no randomness.
    pub seed: String,
    /// The session's key in a store.
    pub id: Option<String>,
    /// The user's first message.
    pub prompt: Option<String>,
    /// The routine that it runs, in which nobody is there to ask.
    pub routine: Option<String>,
    /// A dump to go on from.
    pub state: Option<String>,
    /// If the dump has expired, begin anew and do not fail.
    pub renew: bool,
    /// The state lives in the host's store, where other workers may change it.
    pub shared: bool,
}

/// One conversation or run: its placeholders, budgets, approvals, and what it has read.
pub struct Session(Kept);

enum Kept {
    InMemory(Box<Conversation>),
    Stored(Attachment),
    /// Inside a transaction whose requests a binding answers.
    InTransaction(Box<Transaction>),
}

/// Names a call that waits: its [`Decision`], or its id from [`Session::pending`].
#[derive(Clone, Copy)]
pub enum Asked<'a> {
    /// A decision to ask.
    Decision(&'a Decision),
    /// The id of a [`PendingCall`].
    Id(&'a str),
}

impl<'a> From<&'a Decision> for Asked<'a> {
    fn from(decision: &'a Decision) -> Self {
        Self::Decision(decision)
    }
}

impl<'a> From<&'a PendingCall> for Asked<'a> {
    fn from(call: &'a PendingCall) -> Self {
        Self::Id(&call.id)
    }
}

impl<'a> From<&'a str> for Asked<'a> {
    fn from(id: &'a str) -> Self {
        Self::Id(id)
    }
}

fn invalid(message: &str) -> Error {
    Error::new(ErrorCode::InvalidState, message)
}

fn from_dump(engines: &Engines, options: &SessionOptions, host: &dyn Host) -> Result<Option<Conversation>> {
    let Some(dump) = &options.state else { return Ok(None) };
    match Record::open(dump, engines)? {
        record if options.id.as_deref().is_some_and(|id| *id != *record.id) => {
            Err(invalid("this dump belongs to a session with another id"))
        }
        record if record.earlier.is_some() => {
            Err(invalid("this is only the end of a stored session").with_help("open it with its store"))
        }
        record if !record.has_expired(engines, host)? => record.applied_to(record.empty(engines)).map(Some),
        _ if options.renew => Ok(None),
        _ => Err(invalid("this session has expired").with_help("open a new one")),
    }
}

impl Session {
    pub(super) fn new(
        engines: &Engines,
        replicas: &Replicas,
        options: SessionOptions,
        host: &dyn Host,
    ) -> Result<Self> {
        let mut fresh = match from_dump(engines, &options, host)? {
            Some(conversation) => conversation,
            None if options.seed.len() < 16 => {
                return Err(Error::input("a new session needs a random seed of at least 16 bytes"));
            }
            None => Conversation::new(engines, options.id.as_deref(), &options.seed),
        };
        let SessionOptions { prompt, routine, shared, .. } = options;
        if shared {
            return Ok(Self(Kept::Stored(Attachment::new(engines, replicas, Opening { fresh, prompt, routine })?)));
        }
        fresh.open(prompt.as_deref(), routine.as_ref())?;
        Ok(Self(Kept::InMemory(fresh.into())))
    }

    /// Runs an operation. In a store it runs again, on the newer state, until the store takes its changes.
    pub(crate) fn with<T>(
        &mut self,
        host: &dyn Host,
        mut operation: impl FnMut(&mut Conversation) -> Result<T>,
    ) -> Result<T> {
        let attachment = match &mut self.0 {
            Kept::InMemory(conversation) => {
                let notes = std::mem::take(&mut conversation.local.lock().notes);
                conversation.add_notes(notes);
                let result = operation(conversation);
                conversation.take_changes();
                return result;
            }
            Kept::InTransaction(transaction) => return operation(transaction.conversation()?),
            Kept::Stored(attachment) => attachment,
        };
        let (mut transaction, mut reply, mut result) = (attachment.begin(), StoreReply::Nothing, None);
        loop {
            let StoreRequest { action, key, expected, value, seconds } = transaction.step(reply, host)?;
            reply = match action {
                Action::Get => host.load(&key)?.map_or(StoreReply::Nothing, StoreReply::Text),
                Action::Swap => {
                    StoreReply::Swapped(host.swap(&key, expected.as_deref(), value.as_deref().unwrap_or_default())?)
                }
                Action::Expire => host.expire(&key, seconds).map(|()| StoreReply::Nothing)?,
                Action::Run => {
                    result = Some(operation(transaction.conversation()?)?);
                    StoreReply::Nothing
                }
                Action::Done => return result.ok_or_else(|| invalid("the store has not been read")),
            };
        }
    }

    /// A copy on which to run one operation, between the requests that `step` gives.
    pub(crate) fn begin(&self) -> Result<Self> {
        let Kept::Stored(attachment) = &self.0 else { return Err(invalid("this session has no store")) };
        Ok(Self(Kept::InTransaction(attachment.begin().into())))
    }

    pub(crate) fn step(&mut self, reply: StoreReply, host: &dyn Host) -> Result<StoreRequest> {
        let Kept::InTransaction(transaction) = &mut self.0 else { return Err(invalid("no transaction has begun")) };
        transaction.step(reply, host)
    }

    pub(super) fn refresh(&mut self, host: &dyn Host) -> Result<()> {
        self.with(host, |_| Ok(()))
    }

    pub(crate) fn voice(&mut self, host: &dyn Host) -> Result<Voice> {
        self.with(host, |conversation| Ok(conversation.voice()))
    }

    fn last_seen(&self) -> Cow<'_, Conversation> {
        match &self.0 {
            Kept::InMemory(conversation) => Cow::Borrowed(conversation),
            Kept::Stored(attachment) => Cow::Owned(attachment.last_seen()),
            Kept::InTransaction(transaction) => Cow::Owned(transaction.attachment.last_seen()),
        }
    }

    /// Its key in a store.
    pub fn id(&self) -> &str {
        match &self.0 {
            Kept::InMemory(conversation) => &conversation.id,
            Kept::Stored(attachment) => &attachment.id,
            Kept::InTransaction(transaction) => &transaction.attachment.id,
        }
    }

    /// The session's state. It holds personal data, and belongs on the server.
    pub fn dump(&mut self, host: &dyn Host) -> Result<String> {
        self.with(host, |conversation| store::dump(conversation, host))
    }

    /// Takes a later message of the user, whose words vouch for destinations, and returns it redacted.
    pub fn user_message(&mut self, text: &str, host: &dyn Host) -> Result<String> {
        self.with(host, |conversation| conversation.user_message(text).map(Cow::into_owned))
    }

    /// From now on also hides these values, such as the user's name, as `[kind_1]`.
    pub fn hide(&mut self, kind: &str, values: &[String], host: &dyn Host) -> Result<()> {
        self.with(host, |conversation| conversation.hide(kind, values))
    }

    /// Counts as a read of untrusted content that came by another way than a tool.
    pub fn mark_untrusted(&mut self, host: &dyn Host) -> Result<()> {
        self.with(host, Conversation::mark_untrusted)
    }

    /// Replaces personal data with numbered placeholders, which [`Self::restore`] undoes. Secrets never come back.
    pub fn redact<'a>(&mut self, text: &'a str, host: &dyn Host) -> Result<Cow<'a, str>> {
        self.with(host, |conversation| conversation.redact(text))
    }

    /// The same for a value, such as a whole history.
    pub fn redact_value(&mut self, value: &Value, host: &dyn Host) -> Result<Value> {
        self.with(host, |conversation| conversation.redact_value(value))
    }

    /// Puts back every value, for the program's own use. For a model's words use [`Self::reply`], which judges them
    /// and keeps values out of links.
    pub fn restore<'a>(&mut self, text: &'a str, host: &dyn Host) -> Result<Cow<'a, str>> {
        admit_text(text)?;
        self.with(host, |conversation| Ok(conversation.restore(text)))
    }

    /// The same for a value.
    pub fn restore_value(&mut self, value: &Value, host: &dyn Host) -> Result<Value> {
        admit_value(value)?;
        self.with(host, |conversation| conversation.restore_value(value))
    }

    /// As [`crate::Guard::reply`], with the session's placeholders restored before the draft is judged.
    pub fn reply<E: From<Error>>(
        &mut self,
        host: &dyn Host,
        generate: impl FnMut(Option<&str>) -> Result<String, E>,
    ) -> Result<Reply, E> {
        drive(generate, |rewriting, draft| self.submit(rewriting, draft, host))
    }

    /// One turn of [`Self::reply`], for a program that asks its model asynchronously.
    pub fn submit(&mut self, rewriting: &mut Rewriting, draft: &str, host: &dyn Host) -> Result<Next> {
        self.submit_value(rewriting, &draft.into(), host)
    }

    /// The same for a text or for structured output, whose reply is then JSON.
    pub fn submit_value(&mut self, rewriting: &mut Rewriting, draft: &Value, host: &dyn Host) -> Result<Next> {
        let next;
        (next, *rewriting) = self.with(host, |conversation| {
            let mut rewriting = rewriting.clone();
            Ok((conversation.submit(&mut rewriting, draft, host)?, rewriting))
        })?;
        Ok(next)
    }

    /// A stream that restores the placeholders which the session has now.
    pub fn stream(&mut self, release: Release, host: &dyn Host) -> Result<Stream> {
        Stream::new(self.voice(host)?, release)
    }

    /// Decides a call and changes nothing.
    pub fn authorize(&mut self, request: Request, host: &dyn Host) -> Result<Decision> {
        self.with(host, |conversation| conversation.decide(request, None, host))
    }

    /// Decides again. An allowed call uses up its approval, its id and its share of the budgets; one that asks is pending.
    pub fn commit(&mut self, request: Request, call_id: Option<&str>, host: &dyn Host) -> Result<Decision> {
        self.with(host, |conversation| conversation.commit(request, call_id, host))
    }

    /// The calls that wait for a person, oldest first.
    pub fn pending(&mut self, host: &dyn Host) -> Result<Vec<PendingCall>> {
        self.with(host, |conversation| Ok(conversation.pending()))
    }

    /// Lets a call that asked run once. Call it on a person's word, and never offer it as a tool.
    pub fn approve<'a>(&mut self, call: impl Into<Asked<'a>>, by: &str, host: &dyn Host) -> Result<()> {
        self.answer(call.into(), &Consent { approved: true, by: by.to_owned() }, host)
    }

    /// Denies a call that asked, for as long as an approval would hold.
    pub fn reject<'a>(&mut self, call: impl Into<Asked<'a>>, by: &str, host: &dyn Host) -> Result<()> {
        self.answer(call.into(), &Consent { approved: false, by: by.to_owned() }, host)
    }

    pub(crate) fn answer(&mut self, call: Asked, consent: &Consent, host: &dyn Host) -> Result<()> {
        self.with(host, |conversation| match call {
            Asked::Decision(decision) => conversation.answer_decision(decision, consent, host),
            Asked::Id(id) => conversation.answer_id(id, consent, host),
        })
    }

    /// Takes in the result of an allowed call, and returns what the model may read of it.
    pub fn observe(&mut self, decision: &Decision, result: &Value, host: &dyn Host) -> Result<Value> {
        self.with(host, |conversation| conversation.observe(decision, result, false, host))
    }

    /// Takes in the message with which an allowed call failed, and returns what the model may read of it.
    pub fn observe_error(&mut self, decision: &Decision, message: &str, host: &dyn Host) -> Result<String> {
        let seen = self.with(host, |conversation| conversation.observe(decision, &message.into(), true, host))?;
        Ok(seen.as_str().unwrap_or_default().to_owned())
    }

    /// Records that an allowed call ended with no result, as when it is cancelled. It needs no store.
    pub fn abandon(&self, decision: &Decision, host: &dyn Host) -> Result<()> {
        self.last_seen().abandon(decision, host)
    }

    /// Commits, calls and observes. A call that is not allowed, or that fails, is an error whose message the model may read.
    pub fn run(
        &mut self,
        request: Request,
        call_id: Option<&str>,
        host: &dyn Host,
        call: impl FnOnce(&Value) -> Result<Value, String>,
    ) -> Result<Value> {
        let decision = self.commit(request, call_id, host)?;
        let seen = match call(decision.args()?) {
            Ok(result) => self.observe(&decision, &result, host).map(Ok),
            Err(message) => self.observe_error(&decision, &message, host).map(Err),
        };
        let seen = seen.or_else(|error| self.abandon(&decision, host).and(Err(error)))?;
        seen.map_err(|message| Error::new(ErrorCode::ToolFailed, message))
    }
}
