//! Sessions in a store that has only `get` and an atomic `swap`.
//!
//! A session's key holds its *head*: the latest changes, and the name of the *part* with the changes before those. A
//! part never changes, and names the one before it. An operation reads the head, and only such parts as this process has
//! not seen, so its cost does not grow with the session. Parts are encrypted with a key from the head: to delete the
//! head is to erase them.

mod cipher;
mod format_1;
mod record;
mod transaction;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use record::{Record, dump};
pub use transaction::{Action, StoreReply, StoreRequest};
pub(crate) use transaction::{Attachment, Opening, Transaction};

use super::conversation::Conversation;
use crate::text::Map;

/// Between a session's key and a part's name. The built-in stores know a session's parts by it.
pub const PART_MARK: &str = ".hardrail-part-";
/// The sessions that a guard keeps at hand are between this many and twice as many.
const KEPT_REPLICAS: usize = 128;

/// A stored session as this process last saw it.
#[derive(Clone)]
pub(crate) struct Replica {
    /// The head, as the store holds it and as it reads.
    text: Arc<str>,
    head: Record,
    /// The conversation after its parts, and after its head.
    base: Conversation,
    pub conversation: Conversation,
}

/// The sessions that a guard has used lately, so that opening one for each request need not read all of it.
#[derive(Clone, Default)]
pub(crate) struct Replicas(Arc<Mutex<[Generation; 2]>>);

type Generation = Map<Arc<str>, Arc<Replica>>;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Replicas {
    fn get(&self, id: &str) -> Option<Arc<Replica>> {
        lock(&self.0).iter().find_map(|generation| generation.get(id).cloned())
    }

    fn put(&self, replica: Arc<Replica>) {
        let [recent, older] = &mut *lock(&self.0);
        if recent.len() >= KEPT_REPLICAS {
            *older = std::mem::take(recent);
        }
        recent.insert(replica.conversation.id.clone(), replica);
    }
}
