//! The rewrite loop in a session.

use serde_json::{Value, json};

use super::state::Conversation;
use super::{Author, Detour};
use crate::Result;
use crate::check::Verdict;
use crate::host::{Event, Host};
use crate::runtime::reply::{Next, Rewriting};
use crate::runtime::turn::{Delivery, Turn, draft};

impl Conversation {
    pub fn record_verdict(&mut self, verdict: &Verdict, host: &dyn Host) -> Result<()> {
        self.record(|_| Event::verdict(verdict), host)
    }

    pub fn submit(&mut self, rewriting: &mut Rewriting, draft: &Value, host: &dyn Host) -> Result<Next> {
        self.voice().submit_value(rewriting, draft, &mut |verdict| self.record_verdict(verdict, host))
    }

    /// What takes the place of a framework's whole response. `None` if the model is to be asked again, with the detour.
    pub fn respond(
        &mut self,
        detour: &mut Detour,
        blocks: &[Value],
        is_json: bool,
        host: &dyn Host,
    ) -> Result<Option<Delivery>> {
        let judgement = Turn::new(self.voice(), is_json, true).judge(blocks)?;
        judgement.verdicts.iter().try_for_each(|verdict| self.record_verdict(verdict, host))?;
        if !judgement.delivery.approved && self.may_rewrite(detour) {
            detour.rewrites += 1;
            detour.messages.extend(self.exchange(draft(blocks), judgement.feedback())?);
            return Ok(None);
        }
        self.keep_signed(blocks, &judgement.delivery.blocks, detour)?;
        Ok(Some(judgement.delivery))
    }

    pub fn may_rewrite(&self, detour: &Detour) -> bool {
        u64::from(detour.rewrites) < self.engines.loaded.spec.compliance.max_rewrites.into()
    }

    /// A draft and the feedback on it, as messages that every format takes.
    pub fn exchange(&mut self, draft: String, feedback: String) -> Result<[Value; 2]> {
        let draft = self.hide_said("", &draft.into(), Author::Other)?;
        Ok([json!({"role": "assistant", "content": draft}), json!({"role": "user", "content": feedback})])
    }
}
