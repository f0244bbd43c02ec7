//! One conversation or run: its placeholders, budgets, approvals, and what it has read.

mod calls;
mod frameworks;
mod state;

use std::borrow::Cow;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::authorize::spec::Afterwards;
use crate::authorize::{History, Trust};
use crate::limits::{admit_text, admit_value};
use crate::redact::{Key, Redactor};
use crate::runtime::outgoing::Restorer;
use crate::runtime::reply::{Audience, drive};
use crate::{Error, ErrorCode, Guard, Host, Next, Release, Reply, Result, Rewriting, Stream};
pub use frameworks::Author;
use state::State;

/// Times that a change is tried against a store which others keep changing.
const MAX_SWAPS: usize = 1000;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SessionOptions {
    /// Random text, at least 16 bytes, from which the session's salt and default id come. The core has no randomness.
    pub seed: String,
    /// The session's key in a store.
    pub id: Option<String>,
    /// The user's first message.
    pub prompt: Option<String>,
    pub routine: Option<String>,
    /// A dump to go on from.
    pub state: Option<String>,
    /// The state lives in the host's store, where other workers may change it.
    pub shared: bool,
}

pub struct Session {
    /// Its redactor also hides the values named in this session.
    guard: Guard,
    policy_redactor: Arc<Redactor>,
    state: State,
    /// For a shared session: the dump that the store held when it was last seen.
    stored: Option<Option<String>>,
}

impl Guard {
    pub fn session(&self, options: SessionOptions, host: &dyn Host) -> Result<Session> {
        let mut state = match &options.state {
            Some(dump) => State::parse(dump)?,
            None if options.seed.len() < 16 => {
                return Err(Error::input("a new session needs a random seed of at least 16 bytes"));
            }
            None => State::new(String::new(), History { trust: Trust::new(options.seed), ..History::default() }),
        };
        if options.state.is_some() && options.id.as_ref().is_some_and(|id| *id != state.id) {
            return Err(Error::new(ErrorCode::InvalidState, "this dump belongs to a session with another id"));
        }
        if options.state.is_none() {
            state.id = options.id.unwrap_or_else(|| state.hash(&["id"]));
        }
        let mut session = Session {
            guard: self.clone(),
            policy_redactor: self.redactor.clone(),
            state,
            stored: options.shared.then_some(None),
        };
        session.rebuild_redactor()?;
        session.change(host, |session| match (&session.state.history.routine, &options.routine) {
            (Some(known), Some(wanted)) if known != wanted => {
                Err(Error::new(ErrorCode::InvalidState, "this session belongs to another routine"))
            }
            (known, wanted) => {
                session.state.history.routine = known.clone().or(wanted.clone());
                options.prompt.iter().try_for_each(|prompt| session.hear(prompt))
            }
        })?;
        Ok(session)
    }
}

impl Session {
    pub fn id(&self) -> &str {
        &self.state.id
    }

    /// The policy's guard, which also hides the values named in this session.
    pub fn guard(&self) -> &Guard {
        &self.guard
    }

    /// The session's state. It holds personal data, though no secret, and belongs on the server.
    pub fn dump(&mut self, host: &dyn Host) -> Result<String> {
        self.refresh(host)?;
        Ok(self.state.dump())
    }

    /// Takes a later message of the user, whose words vouch for destinations, and returns it redacted.
    pub fn user_message(&mut self, text: &str, host: &dyn Host) -> Result<String> {
        self.change(host, |session| session.hear(text))?;
        self.redact(text, host).map(Cow::into_owned)
    }

    fn hear(&mut self, text: &str) -> Result<()> {
        admit_text(text)?;
        if self.guard.loaded.spec.untrusted.afterwards == Afterwards::AskUnlessVouched {
            self.state.history.trust.hear(text);
        }
        Ok(())
    }

    /// From now on also hides these values, such as the user's name, as `[kind_1]`.
    pub fn hide(&mut self, kind: &str, values: &[String], host: &dyn Host) -> Result<()> {
        let wanted =
            FromIterator::from_iter([(kind.into(), values.iter().map(|value| value.as_str().into()).collect())]);
        Redactor::default().with_values(&wanted).map_err(|error| Error::input(error.message.clone()))?;
        if kind == "secret" {
            return Err(Error::input("a session keeps no secret")
                .with_help("name its variable under redaction.secrets_from_env"));
        }
        self.change(host, |session| {
            let named = session.state.named.entry(kind.to_owned()).or_default();
            named.extend_from_slice(values);
            named.sort();
            named.dedup();
            session.rebuild_redactor()
        })
    }

    pub fn redact<'a>(&mut self, text: &'a str, host: &dyn Host) -> Result<Cow<'a, str>> {
        admit_text(text)?;
        self.change(host, |session| {
            Ok(session.guard.redactor()?.redact(text, Some(Arc::make_mut(&mut session.state.vault))))
        })
    }

    pub fn redact_value(&mut self, value: &Value, host: &dyn Host) -> Result<Value> {
        admit_value(value)?;
        self.change(host, |session| {
            Ok(session.guard.redactor()?.redact_value(
                &Key::default(),
                value,
                Some(Arc::make_mut(&mut session.state.vault)),
            ))
        })
    }

    pub fn restore<'a>(&mut self, text: &'a str, host: &dyn Host) -> Result<Cow<'a, str>> {
        admit_text(text)?;
        self.refresh(host)?;
        Ok(self.state.vault.restore(&self.guard.redactor, text, |_| true))
    }

    pub fn restore_value(&mut self, value: &Value, host: &dyn Host) -> Result<Value> {
        admit_value(value)?;
        self.refresh(host)?;
        Ok(self.state.vault.restore_value(&self.guard.redactor, value))
    }

    pub fn reply<E: From<Error>>(
        &mut self,
        host: &dyn Host,
        generate: impl FnMut(Option<&str>) -> Result<String, E>,
    ) -> Result<Reply, E> {
        drive(generate, |rewriting, draft| self.submit(rewriting, draft, host))
    }

    pub fn submit(&mut self, rewriting: &mut Rewriting, draft: &str, host: &dyn Host) -> Result<Next> {
        let audience = self.audience(host)?;
        self.guard.submit_for(audience, rewriting, draft, host)
    }

    pub fn submit_value(&mut self, rewriting: &mut Rewriting, draft: &Value, host: &dyn Host) -> Result<Next> {
        let audience = self.audience(host)?;
        self.guard.submit_value_for(audience, rewriting, draft, host)
    }

    /// The stream restores the placeholders that the session has now.
    pub fn stream(&mut self, release: Release, host: &dyn Host) -> Result<Stream> {
        let audience = self.audience(host)?;
        self.guard.stream_for(audience, release)
    }

    fn audience(&mut self, host: &dyn Host) -> Result<Audience> {
        self.refresh(host)?;
        Ok(Audience { restorer: Some(Restorer::new(self.state.vault.clone())), session: Some(self.log_name()) })
    }

    /// The host's id may itself be personal, so the audit log gets a hash.
    fn log_name(&self) -> String {
        self.state.hash(&["id"])
    }

    fn rebuild_redactor(&mut self) -> Result<()> {
        if !self.state.named.is_empty() {
            self.guard.redactor =
                Arc::new(Redactor::clone(&self.policy_redactor).with_values(&self.state.named_values())?);
        }
        Ok(())
    }

    /// Catches up with the store.
    fn refresh(&mut self, host: &dyn Host) -> Result<()> {
        let Some(seen) = &self.stored else { return Ok(()) };
        let current = host.load(&self.state.id)?;
        match &current {
            _ if current == *seen => return Ok(()),
            None => return Err(Error::new(ErrorCode::InvalidState, "the store no longer has this session")),
            Some(dump) => {
                let previous = std::mem::replace(&mut self.state, State::parse(dump)?);
                if previous.named != self.state.named {
                    self.rebuild_redactor()?;
                }
            }
        }
        self.stored = Some(current);
        Ok(())
    }

    /// Applies `step`, and in a shared session does so again until the store takes the result.
    fn change<T>(&mut self, host: &dyn Host, mut step: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        if self.stored.is_none() {
            return step(self);
        }
        for _ in 0..MAX_SWAPS {
            self.refresh(host)?;
            let (before, expected) = (self.state.clone(), self.stored.clone().flatten());
            let attempt = step(self).and_then(|result| {
                let dump = self.state.dump();
                Ok((expected.as_ref() == Some(&dump) || host.swap(&self.state.id, expected.as_deref(), &dump)?)
                    .then_some((result, dump)))
            });
            if let Ok(Some((result, dump))) = attempt {
                self.stored = Some(Some(dump));
                return Ok(result);
            }
            self.state = before;
            attempt?;
        }
        Err(Error::new(ErrorCode::HostFailed, "the store kept refusing the session's state"))
    }
}
