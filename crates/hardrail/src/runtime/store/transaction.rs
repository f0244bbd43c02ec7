//! One operation on a stored session. It asks its host for each read and write, so that the host may await them.

use std::sync::{Arc, Mutex};

use serde::Serialize;

use super::record::{Record, invalid, key};
use super::{PART_MARK, Replica, Replicas, lock};
use crate::host::Host;
use crate::redact::Redactor;
use crate::runtime::audit;
use crate::runtime::conversation::{Conversation, Deferred};
use crate::runtime::engines::Engines;
use crate::runtime::local::Local;
use crate::{Error, ErrorCode, Result};

/// Times that a change is tried against a store which others keep changing.
const MAX_SWAPS: usize = 1000;
/// Bytes past which a head's changes move to a part.
const MAX_HEAD: usize = 4096;

/// What a host must do next.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StoreRequest {
    pub action: Action,
    pub key: Arc<str>,
    /// For a swap.
    pub expected: Option<Arc<str>>,
    pub value: Option<Arc<str>>,
    /// For an expiry.
    pub seconds: u64,
}

/// One of the store's methods; or to run the operation, perhaps again; or nothing more.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "StoreAction"))]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Get,
    Swap,
    Expire,
    Run,
    Done,
}

/// What came of a request.
pub enum StoreReply {
    /// Also for a key that holds nothing.
    Nothing,
    Text(String),
    Swapped(bool),
    Mistyped,
    /// The cause.
    Failed(String),
}

/// What a session was opened with, until the store has taken that.
#[derive(Clone)]
pub(crate) struct Opening {
    /// For a store that does not have the session.
    pub fresh: Conversation,
    pub prompt: Option<String>,
    pub routine: Option<String>,
}

#[derive(Clone)]
enum Held {
    Opening(Arc<Opening>),
    Open(Arc<Replica>),
}

/// What a session's handle and its transactions share.
#[derive(Clone)]
pub(crate) struct Attachment {
    pub id: Arc<str>,
    /// The policy's own, with none of the session's values.
    engines: Engines,
    replicas: Replicas,
    held: Arc<Mutex<Held>>,
}

impl Attachment {
    pub fn new(engines: &Engines, replicas: &Replicas, opening: Opening) -> Result<Self> {
        key(engines)?;
        let id = opening.fresh.id.clone();
        if id.contains(PART_MARK) {
            return Err(Error::input(format!("the id of a stored session cannot hold `{PART_MARK}`")));
        }
        let held = Arc::new(Mutex::new(Held::Opening(opening.into())));
        Ok(Self { id, engines: engines.clone(), replicas: replicas.clone(), held })
    }

    /// The conversation as it was last seen.
    pub fn last_seen(&self) -> Conversation {
        match &*lock(&self.held) {
            Held::Opening(opening) => opening.fresh.clone(),
            Held::Open(replica) => replica.conversation.clone(),
        }
    }

    pub fn begin(&self) -> Transaction {
        let held = lock(&self.held).clone();
        let replica = if let Held::Open(replica) = &held { Some(replica.clone()) } else { self.replicas.get(&self.id) };
        Transaction { attachment: self.clone(), held, replica, stage: Stage::Start, swaps: 0 }
    }
}

enum Stage {
    Start,
    ReadingHead,
    /// With the head's text, and the head and the parts read so far.
    ReadingPart(Arc<str>, Vec<Record>),
    /// With what the key holds: the replica's head, an expired one, or nothing.
    Running(Box<Conversation>, Option<Arc<str>>),
    Committing(Box<Replica>, Deferred),
    WritingPart(Box<Replica>),
    ShorteningHead(Box<Replica>),
    Expiring,
    Done,
}

pub(crate) struct Transaction {
    pub attachment: Attachment,
    held: Held,
    /// `None` if the store does not have the session.
    replica: Option<Arc<Replica>>,
    stage: Stage,
    swaps: usize,
}

impl Transaction {
    /// The conversation on which to run the operation.
    pub fn conversation(&mut self) -> Result<&mut Conversation> {
        match &mut self.stage {
            Stage::Running(conversation, _) => Ok(conversation),
            _ => Err(invalid("the store has not been read")),
        }
    }

    /// Takes the reply to the last request, and gives the next.
    pub fn step(&mut self, reply: StoreReply, host: &dyn Host) -> Result<StoreRequest> {
        use StoreReply::{Failed, Nothing, Swapped, Text};
        match (std::mem::replace(&mut self.stage, Stage::Done), reply) {
            (Stage::WritingPart(short), Swapped(_)) => {
                let request = self.swap_head(self.replica.as_ref().map(|long| long.text.clone()), &short);
                self.go(Stage::ShorteningHead(short), request)
            }
            (Stage::ShorteningHead(short), Swapped(true)) => {
                self.publish(*short);
                self.expire()
            }
            // The change is stored, and a later one will shorten the head.
            (Stage::WritingPart(_) | Stage::ShorteningHead(_), _) => self.expire(),
            (Stage::Committing(replica, _), Failed(cause)) => Err(write_failed(replica.conversation, &cause)),
            (_, Failed(cause)) => Err(store_failed(&Redactor::mask_secrets(&cause))),
            (Stage::Start, _) => self.go(Stage::ReadingHead, self.request(Action::Get)),
            (Stage::ReadingHead, Nothing) => self.begin_anew(None),
            (Stage::ReadingHead, Text(text)) => self.read_head(text, host),
            (Stage::ReadingPart(text, mut records), Text(part)) => {
                let (last, salt) = (&records[records.len() - 1], &records[0].salt);
                if last.earlier != Some(records[0].empty(&self.attachment.engines).hash(&["part", &part])) {
                    return Err(invalid("a part of this stored session is damaged"));
                }
                records.push(Record::read(&part, Some(salt))?);
                self.catch_up(text, records)
            }
            (Stage::ReadingPart(..), Nothing) => Err(invalid("the store has lost a part of this session")),
            (Stage::Running(conversation, stored), _) => self.write(*conversation, stored, host),
            (Stage::Committing(replica, deferred), Swapped(true)) => self.committed(*replica, deferred, host),
            (Stage::Committing(..), Swapped(false)) if self.swaps < MAX_SWAPS => {
                self.go(Stage::ReadingHead, self.request(Action::Get))
            }
            (Stage::Committing(..), Swapped(false)) => Err(store_failed("it kept refusing the session's state")),
            (Stage::Expiring | Stage::Done, _) => Ok(self.request(Action::Done)),
            _ => Err(store_failed("`get` must give a text or nothing, and `swap` true or false")),
        }
    }

    fn go(&mut self, stage: Stage, request: StoreRequest) -> Result<StoreRequest> {
        self.stage = stage;
        Ok(request)
    }

    fn request(&self, action: Action) -> StoreRequest {
        StoreRequest { action, key: self.attachment.id.clone(), expected: None, value: None, seconds: 0 }
    }

    fn for_part(&self, action: Action, name: &str) -> StoreRequest {
        StoreRequest { key: [&self.attachment.id, PART_MARK, name].concat().into(), ..self.request(action) }
    }

    fn swap_head(&self, expected: Option<Arc<str>>, new: &Replica) -> StoreRequest {
        StoreRequest { expected, value: Some(new.text.clone()), ..self.request(Action::Swap) }
    }

    fn read_head(&mut self, text: String, host: &dyn Host) -> Result<StoreRequest> {
        let engines = &self.attachment.engines;
        if let Some(known) = self.replica.clone().filter(|known| *known.text == text) {
            return if known.head.has_expired(engines, host)? {
                self.begin_anew(Some(known.text.clone()))
            } else {
                self.run(known)
            };
        }
        let head = Record::open(&text, engines)?;
        let is_replaced = matches!(&self.held, Held::Open(known) if known.head.salt != head.salt);
        if head.id != self.attachment.id {
            return Err(invalid("the store holds another session under this id"));
        } else if is_replaced || head.has_expired(engines, host)? {
            return self.begin_anew(Some(text.into()));
        }
        self.catch_up(text.into(), vec![head])
    }

    /// Reads back from the head to a part that is known, or to the first.
    fn catch_up(&mut self, text: Arc<str>, mut records: Vec<Record>) -> Result<StoreRequest> {
        let (head, earlier) = (&records[0], records[records.len() - 1].earlier.clone());
        let known = self.replica.as_ref().filter(|known| known.head.salt == head.salt && known.head.earlier == earlier);
        let start = match (known, earlier) {
            (Some(known), _) => known.base.clone(),
            (None, None) => head.empty(&self.attachment.engines),
            (None, Some(name)) => return self.go(Stage::ReadingPart(text, records), self.for_part(Action::Get, &name)),
        };
        let base = records.drain(1..).rev().try_fold(start, |base, part| part.applied_to(base))?;
        let head = records.swap_remove(0);
        let replica = Arc::new(Replica { conversation: head.applied_to(base.clone())?, text, head, base });
        self.run(replica)
    }

    /// A session that has been used must not start again with its budgets unspent.
    fn begin_anew(&mut self, expired: Option<Arc<str>>) -> Result<StoreRequest> {
        let Held::Opening(opening) = &self.held else {
            return Err(invalid("the store no longer has this session: it has expired, or was deleted")
                .with_help("open a new one"));
        };
        self.replica = None;
        self.run_on(opening.fresh.clone(), expired)
    }

    fn run(&mut self, replica: Arc<Replica>) -> Result<StoreRequest> {
        let (conversation, text) = (replica.conversation.clone(), replica.text.clone());
        self.replica = Some(replica);
        self.run_on(conversation, Some(text))
    }

    fn run_on(&mut self, mut conversation: Conversation, stored: Option<Arc<str>>) -> Result<StoreRequest> {
        conversation.deferred = Some(Deferred::default());
        if let Held::Opening(opening) = &self.held {
            conversation.open(opening.prompt.as_deref(), opening.routine.as_ref())?;
        }
        conversation.copy_notes();
        self.go(Stage::Running(conversation.into(), stored), self.request(Action::Run))
    }

    fn write(
        &mut self,
        mut conversation: Conversation,
        stored: Option<Arc<str>>,
        host: &dyn Host,
    ) -> Result<StoreRequest> {
        // The operation may have left notes of its own.
        conversation.copy_notes();
        let (engines, changes) = (&self.attachment.engines, conversation.take_changes());
        let deferred = conversation.deferred.take().unwrap_or_default();
        let (head, base) = match self.replica.clone() {
            Some(known) if changes.is_empty() && !known.head.is_behind(engines) => {
                self.publish(known);
                return carry_out(&conversation, deferred, host).map(|()| self.request(Action::Done));
            }
            Some(known) => {
                let mut head = known.head.clone();
                head.changes.extend(changes.into_iter().map(Arc::new));
                (head, known.base.clone())
            }
            None => {
                let head = Record::new(&conversation, None, conversation.changes());
                let mut base = head.empty(engines);
                base.local = conversation.local.clone();
                (head, base)
            }
        };
        let head = head.stamped(engines, host)?;
        let replica = Replica { text: head.write(key(engines)?)?.into(), head, base, conversation };
        self.swaps += 1;
        let request = self.swap_head(stored, &replica);
        self.go(Stage::Committing(replica.into(), deferred), request)
    }

    fn committed(&mut self, replica: Replica, deferred: Deferred, host: &dyn Host) -> Result<StoreRequest> {
        let replica = self.publish(replica);
        let Replica { conversation, head, text, .. } = &*replica;
        carry_out(conversation, deferred, host)?;
        if text.len() <= MAX_HEAD {
            return self.expire();
        }
        let part = head.write(Some(&head.salt))?;
        let name = conversation.hash(&["part", &part]);
        let request = StoreRequest { value: Some(part.into()), ..self.for_part(Action::Swap, &name) };
        let mut head = head.clone();
        (head.earlier, head.changes) = (Some(name), Vec::new());
        let text = head.write(key(&self.attachment.engines)?)?.into();
        let short = Replica { text, head, base: conversation.clone(), conversation: conversation.clone() };
        self.go(Stage::WritingPart(short.into()), request)
    }

    fn expire(&mut self) -> Result<StoreRequest> {
        match self.attachment.engines.loaded.spec.sessions.lifetime() {
            Some(seconds) => self.go(Stage::Expiring, StoreRequest { seconds, ..self.request(Action::Expire) }),
            None => Ok(self.request(Action::Done)),
        }
    }

    fn publish(&mut self, replica: impl Into<Arc<Replica>>) -> Arc<Replica> {
        let replica: Arc<Replica> = replica.into();
        replica.conversation.drop_stored_notes();
        *lock(&self.attachment.held) = Held::Open(replica.clone());
        self.attachment.replicas.put(replica.clone());
        self.replica.insert(replica).clone()
    }
}

fn store_failed(cause: &str) -> Error {
    Error::new(ErrorCode::HostFailed, format!("the session store failed: {cause}"))
}

/// A database may quote what it was asked to write, and a framework may show the error to its model.
fn write_failed(mut unstored: Conversation, cause: &str) -> Error {
    unstored.local = Local::default();
    store_failed(&unstored.redact(cause).unwrap_or("it could not be written".into()))
}

fn carry_out(conversation: &Conversation, deferred: Deferred, host: &dyn Host) -> Result<()> {
    deferred.started.into_iter().for_each(|(ticket, planted)| conversation.local.lock().start_call(&ticket, planted));
    for used in deferred.used_tickets {
        conversation.engines.use_ticket(used, host.now()?);
    }
    let record = |event| audit::record(&conversation.engines, || event, Some(&conversation.log_name()), host);
    deferred.events.into_iter().try_for_each(record)
}
