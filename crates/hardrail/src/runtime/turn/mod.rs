//! One response of a model on its way to the user, as a list of blocks, each of which is edited in its place.
//!
//! A block is text, a tool call, an `output` whose `value` is the answer in structured form, or else an aside. The
//! calls may go on only if the response is approved.

mod aside;
mod speech;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::content::{self, is_call, spoken};
use super::conversation::Detour;
use super::voice::Voice;
use crate::Result;
use crate::check::Verdict;
use crate::host::Host;
use crate::limits::{admit_text, admit_value};
use crate::redact::vault::{Entry, contexts};
use crate::text::parse_json;
pub use speech::Released;
use speech::Speech;

/// What takes the place of a response.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Delivery {
    /// If not, the text ends with the fallback, and nothing follows it.
    pub approved: bool,
    /// Each block as it may be shown, or null. One more follows if the fallback has no other place.
    pub blocks: Vec<Value>,
    /// The text that a stream has not released yet.
    pub rest: Vec<Released>,
}

pub(crate) struct Judgement {
    pub delivery: Delivery,
    pub verdicts: Vec<Verdict>,
}

impl Judgement {
    pub fn feedback(&self) -> String {
        let instructions = self.verdicts.iter().filter_map(|verdict| verdict.instruction.as_deref());
        instructions.collect::<Vec<_>>().join("\n")
    }
}

#[derive(Clone, Default)]
struct Text {
    written: String,
    shown: String,
}

/// A response, whole or streamed. JSON is held until it is whole.
#[derive(Clone)]
pub struct Turn {
    voice: Voice,
    is_json: bool,
    speech: Option<Speech>,
    texts: BTreeMap<usize, Text>,
    /// Nothing from this block on is released before the end.
    held_from: usize,
    unreleased: Vec<Released>,
    has_released: bool,
    /// A response that is rejected before any of it is shown stays unshown, to be rewritten.
    may_rewrite: bool,
}

fn is_output(block: &Value) -> bool {
    content::kind(block) == "output"
}

fn structured(text: &str) -> Option<Value> {
    parse_json(text).ok().filter(|value| !value.is_string())
}

/// The words of a response, as the draft that feedback refers to.
pub(crate) fn draft(blocks: &[Value]) -> String {
    let text: String = blocks.iter().filter_map(spoken).collect();
    let outputs = blocks.iter().filter(|block| is_output(block)).map(|block| block["value"].to_string());
    [text].into_iter().chain(outputs).collect::<Vec<_>>().join("\n").trim().to_owned()
}

impl Turn {
    pub(crate) fn new(voice: Voice, is_json: bool, may_rewrite: bool) -> Self {
        let (texts, unreleased) = Default::default();
        Self {
            voice,
            is_json,
            speech: None,
            texts,
            held_from: usize::MAX,
            unreleased,
            has_released: false,
            may_rewrite,
        }
    }

    /// For a reply that goes on from words which the program has put in the model's mouth.
    pub(crate) fn continuing(mut self, start: &str) -> Result<Self> {
        if !start.is_empty() && !self.is_json {
            self.speech = Some(Speech::continuing(self.voice.clone(), start)?);
        }
        Ok(self)
    }

    /// Takes more of the text of a block, and returns what may now be shown.
    pub fn hear(&mut self, part: usize, chunk: &str) -> Result<Vec<Released>> {
        let text = &mut self.texts.entry(part).or_default().written;
        text.push_str(chunk);
        admit_text(text)?;
        if !self.is_json {
            self.speak(part, chunk)?;
        }
        if self.may_rewrite && !self.has_released && self.speech.as_ref().is_some_and(Speech::is_blocked) {
            self.hold(0);
        }
        let free = self.unreleased.partition_point(|released| released.part < self.held_from);
        self.has_released |= free > 0;
        Ok(self.release(free))
    }

    /// For a call, which must stay ahead of the text that follows it.
    pub fn hold(&mut self, part: usize) {
        self.held_from = self.held_from.min(part);
    }

    pub(crate) fn has_released(&self) -> bool {
        self.has_released
    }

    /// A block as it may be shown, once text of a later one has been released. Null if nothing is left of it.
    pub fn show(&self, part: usize, block: &Value, detour: &Detour) -> Result<Value> {
        let shown = self.edited(part, block)?;
        // The program may keep it, and leave the stream before its end.
        if let Some((signature, (_, local))) = content::signature(block).zip(self.voice.session.as_ref()) {
            local.lock().unkept.insert(signature.to_owned(), (block.clone(), shown.clone(), detour.clone()));
        }
        Ok(shown)
    }

    fn edited(&self, part: usize, block: &Value) -> Result<Value> {
        admit_value(block)?;
        let mut block = block.clone();
        if is_call(&block) || is_output(&block) {
            return Ok(block);
        }
        let Some(written) = spoken(&block).map(str::to_owned) else {
            return self.voice.clean(&mut block).map(|_| block);
        };
        let shown = self.texts.get(&part).map_or("", |text| &text.shown);
        if shown.is_empty() && !written.is_empty() {
            return Ok(Value::Null);
        }
        block["text"] = Value::Null;
        self.voice.clean(&mut block)?;
        if shown != written {
            aside::move_citations(&mut block, &written, shown);
            aside::drop_tokens(&mut block);
        }
        block["text"] = shown.into();
        Ok(block)
    }

    /// Ends a streamed response, whose blocks are now whole.
    pub fn finish(&mut self, blocks: &[Value], host: &dyn Host) -> Result<Delivery> {
        let Judgement { delivery, verdicts } = self.judge(blocks)?;
        verdicts.iter().try_for_each(|verdict| self.voice.record(verdict, host)).map(|()| delivery)
    }

    pub(crate) fn judge(&mut self, blocks: &[Value]) -> Result<Judgement> {
        blocks.iter().try_for_each(admit_value)?;
        let texts = || blocks.iter().enumerate().filter_map(|(part, block)| Some((part, spoken(block)?)));
        let values = self.json_parts(texts().collect());
        let plain = texts().filter(|(part, text)| !values.contains_key(part) && !text.is_empty());
        let spoken = self.finish_speech(&plain.collect::<Vec<_>>())?;
        let is_stopped = spoken.as_ref().is_some_and(|(_, was_sent)| !was_sent);
        let mut verdicts = Vec::from_iter(spoken.map(|(verdict, _)| verdict));

        let outputs = blocks.iter().filter(|block| is_output(block)).map(|block| &block["value"]);
        let structure = Value::from_iter(values.values().flatten().chain(outputs).cloned());
        let mut said = Some(Value::Null);
        if !content::items(&structure).is_empty() {
            let verdict;
            (verdict, said) = self.voice.say_value(&structure)?;
            verdicts.push(verdict);
        }
        let Some(said) = said.filter(|_| !is_stopped) else {
            return Ok(Judgement { delivery: self.refuse(blocks, is_stopped)?, verdicts });
        };

        let mut said = content::items(&said).iter();
        let mut is_same = true;
        for (part, value) in &values {
            let shown = value.as_ref().and_then(|value| said.next().filter(|shown| *shown != value));
            is_same = if value.is_some() { shown.is_none() } else { is_same };
            let text =
                shown.map(Value::to_string).or_else(|| is_same.then(|| content::string(&blocks[*part], "text").into()));
            self.unreleased.extend(text.map(|text| Released { part: *part, text }));
        }
        self.unreleased.sort_by_key(|released| released.part);
        let rest = self.release(self.unreleased.len());
        let mut shown = self.shown(blocks)?;
        shown
            .iter_mut()
            .filter(|block| is_output(block))
            .zip(said)
            .for_each(|(block, value)| block["value"] = value.clone());
        Ok(Judgement { delivery: Delivery { approved: true, blocks: shown, rest }, verdicts })
    }

    /// The verdict on the plain texts, if there are any, and whether they are sent.
    fn finish_speech(&mut self, texts: &[(usize, &str)]) -> Result<Option<(Verdict, bool)>> {
        // A stream reads every word, which one whole text does not need.
        if let (&[(part, text)], None) = (texts, &self.speech)
            && !text.contains('\\')
        {
            let (verdict, said) = self.voice.say(text)?;
            let was_sent = said.is_some();
            self.unreleased.extend(said.map(|text| Released { part, text }));
            return Ok(Some((verdict, was_sent)));
        }
        for &(part, text) in texts {
            let heard = self.texts.get(&part).filter(|_| !self.is_json).map_or("", |text| &text.written);
            self.speak(part, text.strip_prefix(heard).unwrap_or_default())?;
        }
        let (vault, redactor) = (&self.voice.vault, &self.voice.engines.redactor);
        self.voice.leave(texts.iter().map(|(_, text)| Entry::Contexts(contexts(vault, redactor, text, false))));
        self.speech.as_mut().map(|speech| speech.finish(&mut self.unreleased)).transpose()
    }

    /// The parts that are JSON. One that only continues the part before it has no value of its own.
    fn json_parts(&self, texts: Vec<(usize, &str)>) -> BTreeMap<usize, Option<Value>> {
        // A whole reply that is JSON is taken as that, though it was asked for only in the prompt.
        let begins_as_json = || texts.first().is_some_and(|(_, text)| text.trim_start().starts_with(['{', '[']));
        if !self.is_json && (self.speech.is_some() || !begins_as_json()) {
            return BTreeMap::new();
        }
        match structured(&texts.iter().map(|(_, text)| *text).collect::<String>()) {
            mut whole @ Some(_) => texts.iter().map(|(part, _)| (*part, whole.take())).collect(),
            None => texts.iter().filter_map(|(part, text)| Some((*part, Some(structured(text)?)))).collect(),
        }
    }

    /// Ends with the fallback. `is_stopped` says that the speech has given it already.
    pub(crate) fn refuse(&mut self, blocks: &[Value], is_stopped: bool) -> Result<Delivery> {
        if !self.has_released {
            self.unreleased.clear();
            self.texts.clear();
        }
        let first_call = blocks.iter().position(is_call).unwrap_or(usize::MAX);
        let last_shown = self.texts.iter().rev().find(|(_, text)| !text.shown.is_empty()).map(|(part, _)| *part);
        let first_text = blocks.iter().position(|block| spoken(block).is_some());
        let was_cut = self.unreleased.iter().any(|released| released.part > first_call);
        self.unreleased.retain(|released| released.part < first_call);
        let part = self.unreleased.last().map(|released| released.part).or(last_shown).or(first_text);
        let part = part.unwrap_or(blocks.len());
        if !is_stopped || was_cut || !self.has_released {
            let gap = if self.has_released { "\n\n" } else { "" };
            let fallback = self.voice.engines.loaded.fallback_for(blocks.iter().find_map(spoken).unwrap_or_default());
            self.unreleased.push(Released { part, text: [gap, fallback].concat() });
        }
        let rest = self.release(self.unreleased.len());
        // Reasoning is taken back only with the item that followed it.
        let is_kept = first_call > part && part < blocks.len();
        let mut shown = if is_kept { self.shown(&blocks[..part])? } else { vec![Value::Null; part] };
        shown.iter_mut().filter(|block| is_output(block)).for_each(|block| *block = Value::Null);
        let mut last = blocks.get(part).cloned().unwrap_or_else(|| json!({"type": "text", "text": ""}));
        for citations in ["annotations", "citations"] {
            last.get_mut(citations).and_then(Value::as_array_mut).into_iter().for_each(Vec::clear);
        }
        shown.push(self.edited(part, &last)?);
        shown.resize(shown.len().max(blocks.len()), Value::Null);
        Ok(Delivery { approved: false, blocks: shown, rest })
    }

    fn speak(&mut self, part: usize, chunk: &str) -> Result<()> {
        if chunk.is_empty() {
            return Ok(());
        }
        let speech = match &mut self.speech {
            Some(speech) => speech,
            none => none.insert(Speech::new(self.voice.clone())?),
        };
        speech.push(part, chunk, &mut self.unreleased)
    }

    fn release(&mut self, count: usize) -> Vec<Released> {
        let released: Vec<_> = self.unreleased.drain(..count).collect();
        released.iter().for_each(|one| self.texts.entry(one.part).or_default().shown.push_str(&one.text));
        released
    }

    fn shown(&self, blocks: &[Value]) -> Result<Vec<Value>> {
        blocks.iter().enumerate().map(|(part, block)| self.edited(part, block)).collect()
    }
}
