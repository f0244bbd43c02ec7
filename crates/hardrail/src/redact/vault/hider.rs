//! Writes a session's numbered placeholders into text on its way to the model.

use std::borrow::Cow;
use std::ops::Range;

use super::contexts::{Context, contexts};
use super::{Entry, Mention, Placeholder, Vault, lookalikes};
use crate::redact::engine::redactor::Redactor;
use crate::redact::engine::replace::Replace;
use crate::redact::kind::{LITERAL, Span};

/// A model may make up any number, and each one below it would take room.
const MAX_RESERVED: usize = 10_000;

/// Where a text comes from, which decides whether a placeholder in it is the session's own. One that is not gets a
/// placeholder of its own, which restores to that text, so that it can never restore to somebody's data.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    /// The model, or a history that has passed the guard. Every placeholder is the session's.
    Model,
    /// The program, which may hand back what it was given, whole or in part.
    Program,
    User,
    /// A tool's result. The function says whether the session handed out a placeholder while the tool ran.
    Tool(&'a dyn Fn(&Placeholder) -> bool),
}

pub(crate) struct Hider<'a> {
    vault: &'a mut Vault,
    origin: Origin<'a>,
    /// It hides one text that the program will put into its own sentences, and no value with fields.
    pub is_whole_text: bool,
    /// The placeholders in what it has written.
    shown: Vec<Placeholder>,
    /// Noted at the end, so that a value does not vouch for itself.
    contexts: Vec<u64>,
}

impl<'a> Hider<'a> {
    pub fn new(vault: &'a mut Vault, origin: Origin<'a>) -> Self {
        Self { vault, origin, is_whole_text: false, shown: Vec::new(), contexts: Vec::new() }
    }

    /// Returns the placeholders that were shown.
    pub fn finish(self) -> Vec<Placeholder> {
        self.vault.add(Entry::Contexts(self.contexts));
        self.shown
    }

    fn is_own(&self, text: &str, mention: &Mention) -> bool {
        let is_known = |least| Context::of(text, mention).is_known(self.vault, least);
        let (before, after) = (&text[..mention.range.start], &text[mention.range.end..]);
        let is_whole_value = before.is_empty() && after.is_empty()
            || [("\"", "\""), ("\"", "\\\""), ("'", "'")]
                .iter()
                .any(|(open, close)| before.ends_with(open) && after.starts_with(close));
        self.vault.has_issued(&mention.placeholder)
            && match self.origin {
                Origin::Model => true,
                Origin::Program => is_whole_value || is_known(0),
                Origin::User => is_known(1),
                Origin::Tool(was_handed_out) => was_handed_out(&mention.placeholder) || is_known(2),
            }
    }

    /// What to write in place of each mention that no finding overlaps: a literal, or nothing new.
    fn escapes(
        &mut self,
        text: &str,
        mentions: Vec<Mention>,
        spans: &[Span],
    ) -> Vec<(Range<usize>, Option<Placeholder>)> {
        let mut escapes = Vec::new();
        // Judged before any literal is issued, since that may have the number of a later mention.
        let own: Vec<bool> = mentions.iter().map(|mention| self.is_own(text, mention)).collect();
        let issued: Vec<bool> = mentions.iter().map(|mention| self.vault.has_issued(&mention.placeholder)).collect();
        for ((Mention { range, placeholder }, is_own), is_issued) in mentions.into_iter().zip(own).zip(issued) {
            if Span::any_overlaps(spans, &range) {
                continue;
            }
            let literal = match self.origin {
                _ if is_own => None,
                Origin::Model => {
                    self.reserve(&placeholder);
                    continue;
                }
                _ => Some(self.vault.issue(LITERAL, &text[range.clone()])),
            };
            if let (Origin::Program, Some(literal), true) = (self.origin, &literal, is_issued) {
                self.vault.add(Entry::Doubted(literal.clone()));
            }
            self.shown.push(literal.clone().unwrap_or(placeholder));
            escapes.push((range, literal));
        }
        escapes
    }

    /// A history may outlive its session. Its placeholders must then never come to stand for someone else.
    fn reserve(&mut self, Placeholder(kind, number): &Placeholder) {
        let missing = if *number <= MAX_RESERVED { number.saturating_sub(self.vault.count(kind)) } else { 0 };
        self.vault.add(Entry::Values(kind.clone(), vec!["".into(); missing]));
    }

    fn note_lookalikes(&mut self, redactor: &Redactor, plain: &str) {
        if !matches!(self.origin, Origin::Model) {
            let found: Vec<_> = lookalikes(plain, |kind| self.vault.knows_kind(redactor, kind)).collect();
            found.iter().for_each(|lookalike| self.vault.add(Entry::Ordinary(lookalike.name())));
        }
    }
}

impl Replace for Hider<'_> {
    fn replace<'t>(&mut self, redactor: &Redactor, text: &'t str, mut spans: Vec<Span>) -> Cow<'t, str> {
        self.vault.find_recurring(redactor, text, &mut spans);
        let mentions = self.vault.mentions(redactor, text).collect();
        let mut edits = Vec::new();
        for (range, literal) in self.escapes(text, mentions, &spans) {
            edits.push((range.clone(), literal.map_or_else(|| text[range].to_owned(), |literal| literal.to_string())));
        }
        for span in &spans {
            let range = span.range.start as usize..span.range.end as usize;
            if span.has_secret {
                self.vault.add(Entry::Secret);
                edits.push((range, "[secret]".to_owned()));
            } else {
                let placeholder = self.vault.issue(redactor.name(span.kind), &text[range.clone()]);
                edits.push((range, placeholder.to_string()));
                self.shown.push(placeholder);
            }
        }
        if edits.is_empty() {
            self.note_lookalikes(redactor, text);
            return Cow::Borrowed(text);
        }
        edits.sort_by_key(|(range, _)| range.start);
        let (mut output, mut copied) = (String::with_capacity(text.len()), 0);
        for (range, written) in edits.into_iter().chain([(text.len()..text.len(), String::new())]) {
            self.note_lookalikes(redactor, &text[copied..range.start]);
            output.extend([&text[copied..range.start], &written]);
            copied = range.end;
        }
        self.contexts.extend(contexts(self.vault, redactor, &output, self.is_whole_text));
        if output == text { Cow::Borrowed(text) } else { Cow::Owned(output) }
    }
}
