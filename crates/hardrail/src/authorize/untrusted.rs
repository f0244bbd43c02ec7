//! What may follow a read of untrusted content.

use super::Policy;
use super::args::leaf_texts;
use super::decision::Decision;
use super::destinations::{Destinations, Found};
use super::effect::Effect;
use super::evaluate::{Call, PUT_IT_TO_A_PERSON};
use super::found::contacts::{Form, recipients};
use super::found::each_piece;
use super::spec::Afterwards;
use super::trust::Trust;
use crate::text::links;

impl Policy {
    pub(super) fn untrusted(&self, call: &Call) -> Option<Decision> {
        let has_read = call.history.map_or(!self.untrusted.readers.is_empty(), |history| history.has_read_untrusted);
        if !has_read || call.effects.is_within(&[Effect::Read]) {
            return None;
        }
        let instead = call.effects.worst().map_or(PUT_IT_TO_A_PERSON, Effect::instead);
        let reason = match self.untrusted.afterwards {
            Afterwards::Deny => {
                return Some(Decision::deny(
                    "untrusted",
                    "The agent has read untrusted content, so it may now only read.",
                    "Report what you found; a separate step acts on it.",
                ));
            }
            Afterwards::Ask => "The agent has read untrusted content, so anything but a read waits for a person.",
            Afterwards::AskUnlessVouched => {
                self.unvouched(call, call.history.map_or(&Trust::default(), |history| &history.trust))?
            }
        };
        Some(Decision::ask("untrusted", reason, instead))
    }

    fn unvouched(&self, call: &Call, trust: &Trust) -> Option<&'static str> {
        if call.effects.has(Effect::Delete) || call.effects.has(Effect::Admin) {
            let texts = leaf_texts(call.args);
            let is_typed = !texts.is_empty() && texts.iter().all(|text| trust.was_typed(text));
            return (!is_typed).then_some(
                "The agent has read untrusted content, and the user did not type every argument of this call.",
            );
        }
        let vouches = |destination: &str| trust.vouches(destination, &self.untrusted.vouched_by.known);
        let each_is_vouched = |text: &str| {
            vouches(text) || Some(recipients(text)).is_some_and(|all| !all.is_empty() && all.into_iter().all(vouches))
        };
        let leads_outside = |found: &&Found| match found.contact.form {
            _ if found.item.is_empty() => false,
            Form::Address | Form::Phone | Form::Handle => true,
            Form::Digits => {
                call.effects.has(Effect::Send) && found.contact.text.len() >= 10 && !found.contact.text.contains('.')
            }
            Form::Domain | Form::Link => false,
        };
        let destinations = Destinations::of(call, true);
        let given = destinations.declared.iter().chain(&destinations.named).map(|text| &**text);
        let mut all = given.chain(destinations.found.iter().filter(leads_outside).map(|found| &*found.item));
        if destinations.is_incomplete || !all.all(each_is_vouched) {
            return Some("The agent has read untrusted content, and nobody trusted named a destination of this call.");
        }
        let (mut has_link, mut are_vouched) = (false, true);
        each_piece(call.args, &|_| false, &mut |piece| {
            // A key such as `owner.name` is no link.
            for link in links::find(piece.text).filter(|link| piece.is_value || link.contains('/')) {
                (has_link, are_vouched) = (true, are_vouched && vouches(link));
            }
        });
        if !are_vouched {
            return Some("The agent has read untrusted content, and nobody trusted named a link in this call.");
        }
        let fetches_link = has_link && call.effects.is_within(&[Effect::Read, Effect::Fetch]);
        (destinations.declared.is_empty() && !fetches_link && !call.effects.is_within(&[Effect::Read, Effect::Write]))
            .then_some(
                "The agent has read untrusted content, and this call has no destination that could be vouched for.",
            )
    }
}
