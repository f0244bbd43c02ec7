//! The one way out for hidden values. Every reply, stream, argument and relayed request is restored here.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::redact::vault::{Entry, Exposure, Lookalike, Mention, Placeholder, Vault, first_mention, lookalikes};
use crate::redact::{LITERAL, Redactor, Span};
use crate::text::links::{Links, Medium};
use crate::text::{Starved, Window, fold};

/// Who gets the restored text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Destination {
    /// The host's own code, which asked for it.
    Program,
    /// The user. A placeholder in a link stays, since showing an image would send its value away.
    Reader,
    /// An argument of a tool, or of a request to a server.
    Tool(Medium),
    /// An argument of a fetch or a publish, which nothing hidden may enter.
    Public,
    /// An argument that the policy lists under `restore`.
    Trusted,
}

/// Why a placeholder was not restored. A tool must not get a text with one.
#[derive(Clone, Copy)]
pub(crate) enum Refusal {
    Unknown,
    InLink,
    Mangled,
    Secret,
    Doubted,
    Planted,
}

impl Refusal {
    /// The reason, and what to do instead.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Unknown => (
                "The arguments hold a placeholder that this session does not know.",
                "Use only placeholders that you were given.",
            ),
            Self::InLink => (
                "A placeholder inside a link, a fetch or a publish would leak the personal value behind it.",
                "Leave the placeholder out. If it only stands beside an address, put a space between them.",
            ),
            Self::Mangled => (
                "The arguments hold something like a placeholder, and it is not clear which value is meant.",
                "Write each placeholder exactly as you were given it, with its brackets and its number. If you meant none, use another word.",
            ),
            Self::Secret => (
                "The arguments hold the placeholder of a secret, which is never restored and would take the secret's place.",
                "Leave that part alone: change only the other lines or fields.",
            ),
            Self::Planted => (
                "The arguments repeat text that a running tool was given, and that only looks like a placeholder.",
                "Leave that text out.",
            ),
            Self::Doubted => (
                "A `literal` placeholder in the arguments may stand for another placeholder, and not for its value.",
                "Use the placeholder that names the value's own kind.",
            ),
        }
    }
}

/// What a session lends the exit.
#[derive(Clone, Copy)]
pub(crate) struct Memory<'a> {
    pub redactor: &'a Redactor,
    pub vault: &'a Vault,
}

#[derive(Clone)]
struct Restored {
    /// The placeholder in the text as it was written, and its value in the text as it is restored.
    written: Range<u64>,
    restored: Range<u64>,
    value: Arc<str>,
}

/// Decides the placeholders of one text, which may arrive in pieces.
#[derive(Clone)]
pub(crate) struct Exit {
    destination: Destination,
    links: Option<Box<Links>>,
    /// Every placeholder before this is decided.
    position: u64,
    values: Vec<Restored>,
    /// The first one.
    pub refusal: Option<Refusal>,
    /// What the vault must note of the values that have left.
    pub notes: Vec<Entry>,
}

impl Exit {
    pub fn new(destination: Destination, vault: &Vault) -> Self {
        let medium = match destination {
            _ if vault.is_empty() => None,
            Destination::Reader => Some(Medium::Page),
            Destination::Tool(medium) => Some(medium),
            Destination::Program | Destination::Public | Destination::Trusted => None,
        };
        Self { links: medium.map(|medium| Links::new(medium).into()), ..Self::unused(destination) }
    }

    fn unused(destination: Destination) -> Self {
        Self { destination, links: None, position: 0, values: Vec::new(), refusal: None, notes: Vec::new() }
    }

    /// Decides a whole text, in which the `hidden` spans will be replaced.
    pub fn whole(destination: Destination, memory: Memory, text: &str, hidden: &[Span]) -> Self {
        let mut exit = Self::unused(destination);
        if memory.vault.mentions(memory.redactor, text).next().is_some() {
            exit = Self::new(destination, memory.vault);
            exit.advance(memory, Window::whole(text), hidden, text.len() as u64);
        }
        exit
    }

    /// The same for an argument, where a placeholder that the model has mangled must not pass for text.
    pub fn argument(destination: Destination, memory: Memory, text: &str, is_key: bool) -> Self {
        let mut exit = Self::whole(destination, memory, text, &[]);
        let is_exempt = is_key || destination == Destination::Trusted;
        let (mut from, end) = (0, text.len()..text.len());
        let written = exit.values.iter().map(|one| one.written.start as usize..one.written.end as usize);
        // Beside a variable `email_1`, `row[email_1]` may be a placeholder or not.
        let subscripts = written.clone().filter(|range| is_subscript(&text[..range.start]));
        let indexes: BTreeSet<&str> = subscripts.map(|range| text[range].trim_matches(['[', ']'])).collect();
        for next in written.chain([end]) {
            let plain = &text[std::mem::replace(&mut from, next.end)..next.start];
            let alike = lookalikes(plain, |kind| memory.vault.knows_kind(memory.redactor, kind));
            let mut alike = alike.filter(|lookalike| !is_exempt || lookalike.kind == "secret");
            let refusal = |one: Lookalike| match indexes.contains(&plain[one.range.clone()]) {
                true => Some(Refusal::Mangled),
                false => mangled(&one, plain, text, memory.vault),
            };
            exit.refusal = exit.refusal.or_else(|| alike.find_map(refusal));
        }
        exit
    }

    /// Decides the placeholders before `settled`, up to which the `hidden` spans are known. Links are judged in the
    /// text as it will be shown, since replacing a span or a placeholder may open one.
    pub fn advance(&mut self, memory: Memory, window: Window, hidden: &[Span], settled: u64) {
        let end = window.text.floor_char_boundary(window.index(settled));
        loop {
            let next = hidden.get(hidden.partition_point(|span| span.range.end <= self.position));
            let next = next.filter(|span| span.range.start < window.position(end));
            if let Some(span) = next.filter(|span| span.range.start <= self.position) {
                if span.range.start == self.position {
                    ["[", memory.redactor.name(span.kind), "]"].iter().for_each(|part| self.feed(part));
                }
                self.position = span.range.end;
                continue;
            }
            let (at, stop) = (window.index(self.position), next.map_or(end, |span| window.index(span.range.start)));
            if at >= stop {
                return;
            }
            let is_whole = next.is_some() || window.done && stop == window.text.len();
            let found = self.first_mention(memory, &window.text[..stop], at, is_whole);
            let clear = found.as_ref().map_or_else(|clear| *clear, |mention| mention.range.start);
            self.feed(&window.text[at..clear]);
            self.position = window.position(clear);
            match found {
                Ok(mention) if self.decide(memory, window, &mention).is_err() => return,
                Err(_) if next.is_none() => return,
                _ => {}
            }
        }
    }

    fn first_mention(&self, memory: Memory, text: &str, from: usize, done: bool) -> Result<Mention, usize> {
        if self.destination == Destination::Reader && memory.vault.is_empty() {
            return Err(text.len());
        }
        first_mention(text, from, done, |kind| memory.vault.knows_kind(memory.redactor, kind))
    }

    fn decide(&mut self, memory: Memory, window: Window, mention: &Mention) -> Result<(), Starved> {
        let (Mention { range, placeholder }, text) = (mention, window.text);
        let written = window.position(range.start)..window.position(range.end);
        match self.admit(memory.vault, placeholder, &text[range.end..], window.done)? {
            Ok(value) => {
                let exposure = match self.destination {
                    _ if self.is_joined(memory, window, range) => Exposure::Joined,
                    Destination::Reader | Destination::Program => Exposure::None,
                    _ => Exposure::Sent,
                };
                let note = (exposure != Exposure::None).then(|| Entry::Exposed(placeholder.clone(), exposure));
                self.notes.extend(note.filter(|note| &*placeholder.0 != LITERAL && memory.vault.lacks(note)));
                let start = self
                    .values
                    .last()
                    .map_or(written.start, |last| last.restored.end + written.start - last.written.end);
                self.feed(value);
                self.values.push(Restored {
                    restored: start..start + value.len() as u64,
                    written,
                    value: value.clone(),
                });
            }
            Err(refusal) => {
                self.refusal.get_or_insert(refusal);
                self.feed(&text[range.clone()]);
            }
        }
        self.position = window.position(range.end);
        Ok(())
    }

    /// Whether a letter, a digit or another value touches the placeholder.
    fn is_joined(&self, memory: Memory, window: Window, range: &Range<usize>) -> bool {
        let joins = |c: char| c.is_alphanumeric() && !fold::is_glyph(c);
        let after = &window.text[range.end..window.text.floor_char_boundary(range.end + 256)];
        let next =
            self.first_mention(memory, after, 0, window.done).map_or_else(|clear| clear, |next| next.range.start);
        window.text[..range.start].ends_with(joins)
            || after.starts_with(joins)
            || next == 0 && !after.is_empty()
            || self.values.last().is_some_and(|last| last.written.end == window.position(range.start))
    }

    fn admit<'v>(
        &self,
        vault: &'v Vault,
        placeholder: &Placeholder,
        after: &str,
        done: bool,
    ) -> Result<Result<&'v Arc<str>, Refusal>, Starved> {
        let kind = &*placeholder.0;
        let Some(value) = vault.reveal(placeholder) else {
            return Ok(Err(if kind == "secret" { Refusal::Secret } else { Refusal::Unknown }));
        };
        let is_for_tool = !matches!(self.destination, Destination::Program | Destination::Reader);
        let is_contact = matches!(kind, "email" | "phone");
        let is_in_link = self.links.as_ref().map(|links| links.would_hold(is_contact, after, done)).transpose()?;
        Ok(match () {
            () if is_for_tool && vault.is_doubted(placeholder) => Err(Refusal::Doubted),
            () if self.destination == Destination::Public || is_in_link == Some(true) => Err(Refusal::InLink),
            () => Ok(value),
        })
    }

    fn feed(&mut self, shown: &str) {
        self.links.iter_mut().for_each(|links| links.feed(shown));
    }

    /// Every placeholder before this is decided.
    pub fn decided(&self) -> u64 {
        self.position
    }

    /// The restored text is known up to this, which is past what is decided if no placeholder stands there.
    pub fn known_to(&self, memory: Memory, window: Window, known: u64) -> u64 {
        let found = self.first_mention(memory, window.text, window.index(known.max(self.position)), window.done);
        window.position(found.map_or_else(|clear| clear, |mention| mention.range.start))
    }

    /// The position itself, or the start of the restored placeholder that it lies in.
    pub fn before_placeholder(&self, position: u64) -> u64 {
        let next = self.values.get(self.values.partition_point(|one| one.written.end <= position));
        next.map_or(position, |one| one.written.start.min(position))
    }

    /// Appends a part of the text, restored. The part must cut no placeholder.
    pub fn write(&self, window: Window, part: Range<u64>, output: &mut String) {
        let (first, mut at) = (self.values.partition_point(|one| one.written.start < part.start), part.start);
        for one in self.values[first..].iter().take_while(|one| one.written.start < part.end) {
            output.extend([&window.text[window.index(at)..window.index(one.written.start)], &one.value]);
            at = one.written.end;
        }
        output.push_str(&window.text[window.index(at)..window.index(part.end)]);
    }

    /// A whole text, restored.
    pub fn restored<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.values.is_empty() {
            return Cow::Borrowed(text);
        }
        let mut restored = String::with_capacity(text.len());
        self.write(Window::whole(text), 0..text.len() as u64, &mut restored);
        Cow::Owned(restored)
    }

    /// The part of the written text that a part of the restored one comes from, with whole placeholders.
    pub fn as_written(&self, part: Range<u64>) -> Range<u64> {
        let last_before =
            |position: u64| self.values[..self.values.partition_point(|one| one.restored.start < position)].last();
        let start = last_before(part.start.saturating_add(1)).map_or(part.start, |one| {
            part.start
                .checked_sub(one.restored.end)
                .map_or(one.written.start, |past| one.written.end.saturating_add(past))
        });
        let end = last_before(part.end)
            .map_or(part.end, |one| one.written.end.saturating_add(part.end.saturating_sub(one.restored.end)));
        start..end
    }

    /// Forgets the values before this position, apart from the last, from which later ones are counted.
    pub fn release(&mut self, position: u64) {
        self.values.drain(..self.values.partition_point(|one| one.written.end < position).saturating_sub(1));
    }
}

/// Why a lookalike in a `plain` part of an `argument` is taken for a placeholder, if it is.
fn mangled(lookalike: &Lookalike, plain: &str, argument: &str, vault: &Vault) -> Option<Refusal> {
    let Lookalike { range, kind, number } = lookalike;
    let (written, is_hidden) = (&plain[range.clone()], vault.has_kind(kind));
    let (before, after) = (&plain[..range.start], &plain[range.end..]);
    let near = (
        &before[before.ceil_char_boundary(before.len().saturating_sub(120))..],
        &after[..after.floor_char_boundary(120)],
    );
    let line =
        [near.0.rsplit('\n').next().unwrap_or_default(), near.1.split('\n').next().unwrap_or_default()].map(str::trim);
    // As in `row[name]` and `[email](https://…)`.
    let is_syntax = is_subscript(before) || after.starts_with('(');
    let is_data = vault.is_ordinary(lookalike) || line.into_iter().any(is_code) || line[1].ends_with([';', '{']);
    let is_mangled = match number {
        None if kind == "secret" && written.starts_with('<') => is_hidden && !vault.is_ordinary(lookalike),
        None if kind == "secret" => {
            // The data itself may have been redacted, so it excuses only a heading or a list.
            let is_excused = vault.is_ordinary(lookalike) && (line == ["", ""] || after.starts_with(')'));
            is_hidden || written == "[secret]" && !is_syntax && !is_excused
        }
        None => written == argument.trim() || is_hidden && !is_syntax && !is_data,
        // In code, only a bare word can be a name.
        Some(_) if vault.is_ordinary(lookalike) || is_data && !written.starts_with(['[', '<']) => false,
        Some(number) => vault.has_issued(&Placeholder(kind.as_str().into(), *number)),
    };
    is_mangled.then_some(if kind == "secret" { Refusal::Secret } else { Refusal::Mangled })
}

/// Whether a bracket after this text would index something in code.
fn is_subscript(before: &str) -> bool {
    before.ends_with(|c: char| c.is_ascii_alphanumeric() || "_])".contains(c))
}

/// Whether a part of a line has an assignment or a call.
fn is_code(text: &str) -> bool {
    let is_call = |(at, _): (usize, &str)| text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
    text.split(' ').any(|word| matches!(word, "=" | ":=" | "=>" | "+=" | "==")) || text.match_indices('(').any(is_call)
}
