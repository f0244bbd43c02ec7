//! The objects that a binding wraps.

use std::sync::Arc;

use hardrail::internal::{Caller, Relay, Turn, Unit, stream_ended};
use hardrail::{Decision, Error, Guard, Host, NoHost, Release, Request, Result, Session, SessionOptions, Stream};
use serde_json::Value;

use crate::calls::{GuardCall, SessionCall, StreamCall};
use crate::host::{Ask, Foreign, Resources, Topic, standard};

#[derive(Clone)]
struct Supplies {
    standard: Arc<dyn Host + Send + Sync>,
    topics: Arc<[Topic]>,
}

impl Supplies {
    fn host<'a>(&'a self, ask: Ask<'a>) -> Foreign<'a> {
        Foreign { standard: &*self.standard, topics: &self.topics, ask }
    }
}

fn release(hold: bool) -> Release {
    if hold { Release::OnApproval } else { Release::Early }
}

pub struct GuardHandle {
    pub guard: Guard,
    supplies: Supplies,
}

impl GuardHandle {
    /// `policy` is YAML or JSON text, an object, or null for the defaults.
    pub fn open(policy: &Value, unit: Unit) -> Result<Self> {
        let is_file_name = |text: &str| {
            !text.contains([':', '\n', '{']) && [".yaml", ".yml", ".json"].iter().any(|ending| text.ends_with(ending))
        };
        if policy.as_str().is_some_and(is_file_name) {
            let error = Error::new(hardrail::ErrorCode::InvalidPolicy, "this is the name of a file, not a policy");
            return Err(error.with_help("use Guard.load"));
        }
        let guard = policy.as_str().map_or_else(|| Guard::from_value(policy), Guard::new)?.internal().with_unit(unit);
        Ok(Self { guard, supplies: Supplies { standard: Arc::new(NoHost), topics: Arc::new([]) } })
    }

    /// The same guard, with its resources.
    pub fn supplied(&self, Resources { env, folder, audit_log, topics }: Resources) -> Result<Self> {
        let guard =
            env.map_or_else(|| self.guard.clone(), |env| self.guard.clone().with_env(|name| env.get(name)?.clone()));
        Ok(Self {
            supplies: Supplies { standard: Arc::new(standard(&guard, folder, audit_log)?), topics: topics.into() },
            guard,
        })
    }

    pub fn authorize(&self, request: Request, ask: Ask) -> Result<Decision> {
        self.guard.authorize(request, &self.supplies.host(ask))
    }

    pub fn call(&self, call: GuardCall, ask: Ask) -> Result<Value> {
        call.run(&self.guard, &self.supplies.host(ask))
    }

    pub fn session(&self, options: SessionOptions, ask: Ask) -> Result<SessionHandle> {
        let session = self.guard.internal().unopened_session(options, &self.supplies.host(ask))?;
        Ok(SessionHandle { session: Some(session), supplies: self.supplies.clone() })
    }

    pub fn stream(&self, hold: bool) -> Result<StreamHandle> {
        Ok(StreamHandle {
            flow: Flow::Plain(self.guard.stream(release(hold))?.into()),
            supplies: self.supplies.clone(),
        })
    }
}

pub struct SessionHandle {
    /// `None` once it is freed.
    session: Option<Session>,
    supplies: Supplies,
}

fn live(session: &mut Option<Session>) -> Result<&mut Session> {
    session.as_mut().ok_or_else(|| Error::input("the transaction has ended"))
}

impl SessionHandle {
    /// Gives a transaction's memory back without waiting for a garbage collector.
    pub fn free(&mut self) {
        self.session = None;
    }

    /// For a stored session: the handle of one transaction, which `step` drives.
    pub fn begin(&mut self) -> Result<Self> {
        Ok(Self { session: Some(live(&mut self.session)?.transaction()?), supplies: self.supplies.clone() })
    }

    pub fn call(&mut self, call: SessionCall, ask: Ask) -> Result<Value> {
        call.run(live(&mut self.session)?, &self.supplies.host(ask))
    }

    pub fn stream(&mut self, hold: bool) -> Result<StreamHandle> {
        let stream = live(&mut self.session)?.stream(release(hold), &NoHost)?;
        Ok(StreamHandle { flow: Flow::Plain(stream.into()), supplies: self.supplies.clone() })
    }

    pub fn turn(&mut self, is_json: bool) -> Result<StreamHandle> {
        let turn = live(&mut self.session)?.internal(&NoHost).streamed_turn(is_json)?;
        Ok(StreamHandle { flow: Flow::Turn(turn.into()), supplies: self.supplies.clone() })
    }

    /// `request` is the method, the path and the body.
    pub fn relay(&mut self, request: (&str, &str, &str), caller: Caller, ask: Ask) -> Result<StreamHandle> {
        let relay = live(&mut self.session)?.internal(&self.supplies.host(ask)).relay(request, caller)?;
        Ok(StreamHandle { flow: Flow::Relay(relay.into()), supplies: self.supplies.clone() })
    }

    /// The handle that takes the place of a relay's, once that has the provider's whole response.
    pub fn settle(&mut self, relay: &StreamHandle, facts: Option<Vec<Value>>, ask: Ask) -> Result<StreamHandle> {
        let Flow::Relay(relay) = &relay.flow else { return Err(stream_ended()) };
        let relay =
            live(&mut self.session)?.internal(&self.supplies.host(ask)).settle_relay(relay, facts.as_deref())?;
        Ok(StreamHandle { flow: Flow::Relay(relay.into()), supplies: self.supplies.clone() })
    }
}

pub enum Flow {
    Plain(Box<Stream>),
    Turn(Box<Turn>),
    Relay(Box<Relay>),
    Freed,
}

impl Flow {
    pub(crate) fn turn(&mut self) -> Result<&mut Turn> {
        if let Self::Turn(turn) = self { Ok(turn) } else { Err(stream_ended()) }
    }
}

pub struct StreamHandle {
    flow: Flow,
    supplies: Supplies,
}

impl StreamHandle {
    pub fn push(&mut self, chunk: &str) -> Result<&str> {
        match &mut self.flow {
            Flow::Plain(stream) => stream.push(chunk),
            Flow::Relay(relay) => relay.push(chunk),
            Flow::Turn(_) | Flow::Freed => Err(stream_ended()),
        }
    }

    pub fn is_blocked(&self) -> bool {
        matches!(&self.flow, Flow::Plain(stream) if stream.is_blocked())
    }

    pub fn call(&mut self, call: StreamCall, ask: Ask) -> Result<Value> {
        call.run(&mut self.flow, &self.supplies.host(ask))
    }

    /// Gives the memory back without waiting for a garbage collector.
    pub fn free(&mut self) {
        self.flow = Flow::Freed;
    }
}
