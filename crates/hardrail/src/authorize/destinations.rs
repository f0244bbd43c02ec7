//! Where a call sends things: what the policy declares, and whatever else has the form of a recipient.

use std::borrow::Cow;

use super::args::leaf_texts;
use super::effect::Effect;
use super::evaluate::Call;
use super::found::contacts::{Company, Contact, Form, Reading, may_hold_one};
use super::found::{Piece, each_piece, name_words, parts};
use crate::text::among;

pub(super) struct Found {
    pub contact: Contact,
    /// The item of a list in which it stands, as written.
    pub item: String,
}

#[derive(Default)]
pub(super) struct Destinations<'a> {
    pub declared: Vec<Cow<'a, str>>,
    /// One that the policy declares is missing from a list of records.
    pub is_incomplete: bool,
    pub found: Vec<Found>,
    /// Of a send: whatever stands under a name such as `to`, and whatever may be someone's id.
    pub named: Vec<Cow<'a, str>>,
    pub ids: Vec<String>,
    /// An argument is nothing but addresses or phone numbers, and is no sender or copy.
    has_recipient: bool,
    /// Its name says that it is the recipient. Under any other it may as well be the sender's account.
    is_recipient_named: bool,
    /// An id or an encoded message may say who really gets it.
    has_reference: bool,
    /// A recipient is named by something that no list of addresses would show.
    has_opaque_recipient: bool,
}

impl<'a> Destinations<'a> {
    /// Without `searches`, only the declared ones.
    pub fn of(call: &Call<'a>, searches: bool) -> Self {
        let (tool, mut all) = (call.tool, Self::default());
        for selection in tool.to.iter().filter(|path| !path.is_absent(call.args)).map(|path| path.select(call.args)) {
            all.is_incomplete |= selection.has_holes;
            all.declared.extend(selection.values.into_iter().flat_map(leaf_texts));
        }
        if searches {
            let is_left_out =
                |keys: &[&str]| tool.is_plain(keys) || tool.is_text(keys) || tool.holds_file_content(keys);
            each_piece(call.args, &is_left_out, &mut |piece| all.take(&piece, call));
        }
        all
    }

    fn take(&mut self, piece: &Piece, call: &Call) {
        let (text, sends) = (piece.text, call.effects.has(Effect::Send));
        if piece.is_value && call.tool.to.iter().any(|path| path.covers(piece.keys)) {
            return;
        }
        let (known, mut is_nothing_else) = (self.found.len(), !text.trim().contains('\n'));
        for item in parts(text).take(if may_hold_one(text) { usize::MAX } else { 0 }) {
            let reading = Reading::of(item);
            let company = reading.company();
            let is_sure = |contact: &Contact| matches!(contact.form, Form::Address | Form::Phone | Form::Handle);
            // In `"Lee, Ann" <ann@acme.example>` the comma is inside a name.
            is_nothing_else &= company <= Company::DisplayName && reading.contacts.iter().any(is_sure)
                || item.starts_with('"') && reading.contacts.is_empty();
            let is_destination = |contact: &Contact| match contact.form {
                Form::Address | Form::Phone | Form::Digits => company < Company::Prose,
                Form::Domain | Form::Link => company == Company::Alone,
                Form::Handle => sends && company == Company::Alone,
            };
            // The first address stands for all in its item, of which a copy for each would take quadratic memory.
            let (mut whole, is_single) = (Some(item), reading.contacts.len() == 1);
            for contact in reading.contacts.into_iter().filter(is_destination) {
                let is_part = contact.form != Form::Address && (!is_single || company != Company::Alone);
                let item = if is_part { &contact.text } else { whole.take().unwrap_or_default() };
                self.found.push(Found { item: item.to_owned(), contact });
            }
        }
        if !sends {
            return;
        }
        let is_recipient = is_nothing_else && self.found.len() > known;
        let is_aside = |key: &&str| {
            let words = name_words(key);
            words.iter().any(|word| among(word, "from sender source cc bcc reply replyto return"))
        };
        self.has_recipient |= is_recipient && !piece.keys.iter().any(is_aside);
        let words = piece.keys.last().filter(|_| piece.is_value).map(|key| name_words(key)).unwrap_or_default();
        let says_to =
            |key: &&str| name_words(key).iter().any(|word| among(word, "to recipient recipients destination"));
        self.is_recipient_named |= is_recipient && piece.keys.iter().any(says_to) && !piece.keys.iter().any(is_aside);
        self.has_reference |= words.last().is_some_and(|last| among(last, "id ids list group segment audience"));
        let is_many_people = |word: &String| {
            among(word, "segment audience")
                || among(word, "list contact")
                    && words.last().is_some_and(|last| last == "ids" || word == "list" && last == "id")
        };
        self.has_opaque_recipient |= !is_recipient && words.iter().any(is_many_people);
        let is_named = words.last().is_some_and(|last| among(last, "to recipient recipients"))
            || words.iter().any(|word| among(word, "cc bcc"))
            || words.len() == 2 && words[0] == "to" && among(&words[1], "id ids list group");
        if is_named && !text.trim().is_empty() {
            self.has_opaque_recipient |= !is_recipient;
            self.named.push(text.to_owned().into());
        } else if !text.contains(' ') && text.contains(char::is_numeric) && text.contains(char::is_alphabetic) {
            self.has_reference |= piece.is_value && !is_recipient && !text.contains(['<', ':']);
            self.ids.push(text.to_owned());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.declared.is_empty() && self.found.is_empty() && self.named.is_empty() && self.ids.is_empty()
    }

    /// Whether it is known who would get the message. An id tells that only to a list that has ids.
    pub fn can_be_checked(&self, list_has_ids: bool) -> bool {
        let is_telling = |text: &str| parts(text).any(|part| list_has_ids || !Reading::of(part).contacts.is_empty());
        let is_declared = self.declared.iter().any(|text| is_telling(text));
        (is_declared || self.is_recipient_named || self.has_recipient && !self.has_reference)
            && !self.has_opaque_recipient
    }
}
