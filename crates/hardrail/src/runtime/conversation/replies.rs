//! The rewrite loop in a session.

use serde_json::Value;

use super::Author;
use super::state::Conversation;
use crate::Result;
use crate::check::Verdict;
use crate::host::{Event, Host};
use crate::runtime::reply::{Next, Rewriting};
use crate::runtime::turn::{Delivery, Exchange, Response};

impl Conversation {
    fn record_verdict(&mut self, verdict: &Verdict, host: &dyn Host) -> Result<()> {
        self.record(|_| Event::verdict(verdict), host)
    }

    pub fn submit(&mut self, rewriting: &mut Rewriting, draft: &Value, host: &dyn Host) -> Result<Next> {
        self.voice().submit_value(rewriting, draft, &mut |verdict| self.record_verdict(verdict, host))
    }

    /// What takes the place of a framework's response, or what to ask the model again with.
    pub fn respond(
        &mut self,
        rewriting: &mut Rewriting,
        response: Response,
        host: &dyn Host,
    ) -> Result<Result<Delivery, Exchange>> {
        match self.voice().respond(rewriting, response, &mut |verdict| self.record_verdict(verdict, host))? {
            Ok(delivery) => Ok(Ok(delivery)),
            Err(Exchange { draft, feedback }) => {
                let draft = self.recall(&draft.into(), Author::Other, None)?.as_str().unwrap_or_default().to_owned();
                Ok(Err(Exchange { draft, feedback }))
            }
        }
    }
}
