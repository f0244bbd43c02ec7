//! Keeps signed reasoning valid. A provider takes it back only unchanged, and after the very messages that it followed.
//!
//! So the session keeps what the program's history lacks: the reasoning as it was written, the rejected drafts and denied
//! calls before it, and each earlier text as it was sent.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Author;
use super::messages::Source;
use super::state::{Change, Conversation};
use crate::Result;
use crate::runtime::content::{self, replace};

/// What passed between the guard and the model before a response, unseen by the program.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detour {
    pub messages: Vec<Value>,
    /// The blocks that a stream showed of those messages, with which the program's copy of the response begins.
    pub shown: usize,
    pub rewrites: u32,
    pub denials: u32,
}

#[derive(Serialize, Deserialize)]
struct Reasoning {
    /// Of the text as it was shown.
    digest: String,
    /// If that differs.
    written: Option<String>,
    detour: Detour,
    /// The provider's own tools that the model was no longer offered.
    withdrawn: BTreeSet<String>,
}

fn covered(block: &Value) -> &str {
    content::signed_key(block).map_or("", |key| content::string(block, key))
}

impl Conversation {
    pub(super) fn pin_key(&self, source: Source, label: &str, value: &Value) -> String {
        let source = match source {
            Source::Said(Author::Other) => "",
            Source::Said(_) => "user",
            Source::Returned { tool, failed, .. } => tool.filter(|_| !failed).map_or("tool", |tool| &tool.name),
        };
        match value {
            Value::String(text) => self.hash(&["text", source, label, text]),
            _ => self.hash(&["value", source, label, &value.to_string()]),
        }
    }

    /// Whether a text has been sent ahead of signed reasoning and, unless it went as it is, in what form.
    pub(super) fn pinned(&self, key: &str) -> Option<Option<Value>> {
        self.kept.get(key).map(|sent| sent.get(0).cloned())
    }

    pub(super) fn note_sent(&self, key: String, sent: Option<&Value>) {
        self.local.lock().sent.insert(key, Value::from_iter(sent.cloned()));
    }

    /// Takes the blocks of a response, as they were written and as they are shown.
    pub fn keep_signed(&mut self, written: &[Value], shown: &[Value], detour: &Detour) -> Result<()> {
        let (mut kept, mut written_blocks, mut shown_blocks) = (Vec::new(), Vec::new(), Vec::new());
        for (written, shown) in written.iter().zip(shown).filter(|(_, shown)| !shown.is_null()) {
            collect_signed(written, &mut written_blocks);
            collect_signed(shown, &mut shown_blocks);
        }
        for ((signature, written), (_, shown)) in written_blocks.into_iter().zip(shown_blocks) {
            let reasoning = Reasoning {
                digest: self.hash(&[shown]),
                written: (written != shown).then(|| written.to_owned()),
                detour: detour.clone(),
                withdrawn: self.local.lock().withdrawn.clone(),
            };
            kept.push((self.hash(&["signed", signature]), Some(json!(reasoning).into())));
        }
        if kept.is_empty() {
            return Ok(());
        }
        // They stay in `local`, since a store may have this run again.
        let sent = self.local.lock().sent.clone();
        kept.extend(
            sent.into_iter()
                .filter(|(key, _)| !self.kept.contains_key(key))
                .map(|(key, sent)| (key, Some(sent.into()))),
        );
        self.change(Change::Kept(kept))
    }

    /// Puts a block back as it was written. One that cannot be, and is not clean, is removed.
    pub(super) fn read_signed(&mut self, block: &mut Value, detour: &mut Detour) -> Result<bool> {
        let signature = content::signature(block).unwrap_or_default();
        let key = self.hash(&["signed", signature]);
        let unkept = self.local.lock().unkept.get(signature).filter(|_| !self.kept.contains_key(&key)).cloned();
        if let Some((written, shown, detour)) = unkept {
            self.keep_signed(&[written], &[shown], &detour)?;
        } else {
            self.local.lock().unkept.remove(signature);
        }
        let kept = self.kept.get(&key);
        let known = kept.and_then(|kept| Reasoning::deserialize(&**kept).ok());
        let Some(known) = known.filter(|known| known.digest == self.hash(&[covered(block)])) else {
            let text = Value::from(covered(block));
            return Ok(self.hide_said("", &text, Author::Other)? != text && replace(block, Value::Null));
        };
        // The list of tools is part of what it followed.
        if known.withdrawn != self.local.lock().withdrawn {
            return Ok(replace(block, Value::Null));
        }
        *detour = known.detour;
        let key = content::signed_key(block).unwrap_or("thinking");
        Ok(known.written.is_some_and(|written| replace(&mut block[key], written.into())))
    }
}

/// Each signature, with the text that it covers.
fn collect_signed<'a>(value: &'a Value, found: &mut Vec<(&'a str, &'a str)>) {
    match (content::signature(value), value) {
        (Some(signature), _) => found.push((signature, covered(value))),
        (_, Value::Array(items)) => items.iter().for_each(|item| collect_signed(item, found)),
        (_, Value::Object(fields)) if !content::is_call(value) => {
            fields.values().for_each(|field| collect_signed(field, found));
        }
        _ => {}
    }
}
