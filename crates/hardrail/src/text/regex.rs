//! Users' regular expressions, matched in linear time over text that may still be arriving.

use std::sync::Mutex;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::ast::parse::ParserBuilder;
use regex_syntax::hir::translate::TranslatorBuilder;
use regex_syntax::hir::{Hir, HirKind, Look, Repetition};

use super::{Starved, Window};
use crate::{Error, Result};

/// An attempt gives up this many characters after its start, or after the last point at which it had matched.
pub(crate) const REACH: u64 = 1024;

pub(crate) struct Regex {
    dfa: DFA,
    first_bytes: [bool; 256],
    /// Lazily built states, handed from one scan to the next.
    caches: Mutex<Vec<Cache>>,
}

/// Rebuilds `hir` with each literal, class and assertion passed through `leaf`.
pub(crate) fn rewrite(hir: &Hir, leaf: &impl Fn(&Hir) -> Hir) -> Hir {
    let all = |parts: &[Hir]| parts.iter().map(|part| rewrite(part, leaf)).collect();
    match hir.kind() {
        HirKind::Capture(capture) => rewrite(&capture.sub, leaf),
        HirKind::Concat(parts) => Hir::concat(all(parts)),
        HirKind::Alternation(parts) => Hir::alternation(all(parts)),
        HirKind::Repetition(repeat) => {
            Hir::repetition(Repetition { sub: Box::new(rewrite(&repeat.sub, leaf)), ..*repeat })
        }
        _ => leaf(hir),
    }
}

/// `^` and `$` match at line ends. `\b` looks at ASCII only, since a Unicode one cannot run on a DFA.
pub(crate) fn parse(pattern: &str, ignore_case: bool) -> Result<Hir> {
    let hir = parse_with(TranslatorBuilder::new().multi_line(true).crlf(true), pattern, ignore_case)?;
    match hir.properties().minimum_len() {
        None => return Err(Error::policy("this regular expression can never match")),
        Some(0) => {
            return Err(Error::policy("this regular expression matches empty text").with_help("use + in place of *"));
        }
        Some(length) if length as u64 > REACH => {
            return Err(Error::policy("this regular expression needs more than 1,024 characters to match"));
        }
        Some(_) => {}
    }
    Ok(hir)
}

/// For a test on one value: `^` and `$` match at its ends. A loose one ignores letter case, and matches on any line.
pub(crate) fn parse_whole(pattern: &str, is_loose: bool) -> Result<Hir> {
    parse_with(TranslatorBuilder::new().multi_line(is_loose).dot_matches_new_line(is_loose), pattern, is_loose)
}

/// Patterns that compile, and never match what their author meant.
fn refuse_slips(pattern: &str) -> Result<()> {
    let is_literal = |(body, flags): (&str, &str)| {
        flags.len() <= 2
            && flags.chars().all(|flag| "gim".contains(flag))
            && (!flags.is_empty() || body.contains(['\\', '[', '|', '^']))
    };
    if pattern.contains('\u{8}') {
        Err(Error::policy("inside double quotes `\\b` is a backspace").with_help("put single quotes around a regex"))
    } else if pattern.strip_prefix('/').and_then(|rest| rest.split_once('/')).is_some_and(is_literal) {
        Err(Error::policy("these slashes would be part of the regex")
            .with_help("remove them, or write `[/]` for a slash"))
    } else if pattern.len() > 2 && pattern.starts_with('%') && pattern.ends_with('%') {
        Err(Error::policy("in a regex `%` is no wildcard").with_help("remove them, or write `[%]` for the sign"))
    } else {
        Ok(())
    }
}

fn parse_with(translator: &mut TranslatorBuilder, pattern: &str, ignore_case: bool) -> Result<Hir> {
    let invalid = |cause: &dyn std::fmt::Display| Error::policy(format!("invalid regular expression: {cause}"));
    refuse_slips(pattern)?;
    let mut pattern = bracket_categories(pattern);
    let hir = loop {
        let ast = ParserBuilder::new().nest_limit(40).build().parse(&pattern).map_err(|error| invalid(error.kind()))?;
        let error = match translator.case_insensitive(ignore_case).build().translate(&pattern, &ast) {
            Ok(hir) => break hir,
            Err(error) => error,
        };
        let span = error.span().start.offset..error.span().end.offset;
        let ascii = ascii_category(&pattern[span.clone()]).ok_or_else(|| invalid(error.kind()))?;
        pattern.replace_range(span, ascii);
    };
    Ok(rewrite(&hir, &|leaf| match leaf.kind() {
        HirKind::Look(look) => Hir::look(match look {
            Look::WordUnicode => Look::WordAscii,
            Look::WordUnicodeNegate => Look::WordAsciiNegate,
            Look::WordStartUnicode => Look::WordStartAscii,
            Look::WordEndUnicode => Look::WordEndAscii,
            Look::WordStartHalfUnicode => Look::WordStartHalfAscii,
            Look::WordEndHalfUnicode => Look::WordEndHalfAscii,
            other => *other,
        }),
        _ => leaf.clone(),
    }))
}

/// Puts each `\p{...}` in brackets of its own, so that the hyphen of `[\p{L}-']` makes no range.
fn bracket_categories(pattern: &str) -> String {
    let (mut bracketed, mut rest) = (String::new(), pattern);
    while let Some((before, escape)) = rest.find('\\').map(|start| rest.split_at(start)) {
        let is_category = escape[1..].starts_with(['p', 'P']);
        let braced = (is_category && escape[2..].starts_with('{')).then(|| escape.find('}').unwrap_or(escape.len()));
        let (escape, after) =
            escape.split_at(escape.ceil_char_boundary(braced.map_or(2 + usize::from(is_category), |close| close + 1)));
        bracketed.extend(if is_category { [before, "[", escape, "]"] } else { [before, "", escape, ""] });
        rest = after;
    }
    bracketed + rest
}

/// What a category means under `(?-u)`, where the parser takes none.
fn ascii_category(category: &str) -> Option<&'static str> {
    Some(match category.strip_prefix("\\p")?.trim_matches(['{', '}']) {
        "L" => "[:alpha:]",
        "Lu" => "[:upper:]",
        "Ll" => "[:lower:]",
        "N" | "Nd" => "[:digit:]",
        _ => return None,
    })
}

fn too_large() -> Error {
    Error::policy("this regular expression is too large")
        .with_help("use smaller counts in {...}, or [a-z0-9] in place of \\w")
}

impl Regex {
    pub fn new(hir: &Hir) -> Result<Self> {
        Self::build(hir, MatchKind::LeftmostFirst)
    }

    /// For `matches_whole`, which must try every alternative and not only the first that matches.
    pub fn for_whole_values(hir: &Hir) -> Result<Self> {
        Self::build(hir, MatchKind::All)
    }

    fn build(hir: &Hir, kind: MatchKind) -> Result<Self> {
        let config =
            thompson::Config::new().nfa_size_limit(Some(4 << 20)).which_captures(thompson::WhichCaptures::None);
        let nfa = thompson::Compiler::new().configure(config).build_from_hir(hir).map_err(|_| too_large())?;
        let config = DFA::config().match_kind(kind).cache_capacity(8 << 20);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).map_err(|_| too_large())?;
        let mut regex = Self { dfa, first_bytes: [false; 256], caches: Mutex::default() };
        let mut cache = regex.dfa.create_cache();
        for behind in [None, Some(b'a'), Some(b' '), Some(b'\n'), Some(b'\r')] {
            for byte in 0..=u8::MAX {
                let start = regex.start(&mut cache, behind);
                regex.first_bytes[usize::from(byte)] |= !regex.next(&mut cache, start, Some(byte)).is_dead();
            }
        }
        Ok(regex)
    }

    // A lazy DFA fails only on quit bytes or when told to give up on its cache, and neither is configured.
    fn start(&self, cache: &mut Cache, behind: Option<u8>) -> LazyStateID {
        let config = start::Config::new().anchored(Anchored::Yes).look_behind(behind);
        self.dfa.start_state(cache, &config).expect("the lazy DFA never gives up")
    }

    #[inline]
    fn next(&self, cache: &mut Cache, state: LazyStateID, byte: Option<u8>) -> LazyStateID {
        match byte {
            Some(byte) => self.dfa.next_state(cache, state, byte),
            None => self.dfa.next_eoi_state(cache, state),
        }
        .expect("the lazy DFA never gives up")
    }

    pub fn matches_whole(&self, text: &str) -> bool {
        let mut search = Search::default();
        let cache = search.cache(self);
        let start = self.start(cache, None);
        let end = text.bytes().fold(start, |state, byte| self.next(cache, state, Some(byte)));
        let matched = self.next(cache, end, None).is_match();
        search.release(self);
        matched
    }
}

/// How far a match may run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Within one line of folded text, and within `REACH`.
    Sentence,
    /// As long as it keeps matching.
    Unbounded,
}

/// One attempt to match from `start`.
#[derive(Clone, Copy)]
struct Attempt {
    start: u64,
    at: u64,
    state: LazyStateID,
    end: Option<u64>,
    /// Characters read since the start or the last match.
    idle: u64,
    /// The trail leads to this attempt's state.
    on_trail: bool,
}

/// Finds successive matches. It remembers the states of a failed attempt, so that a later attempt which falls into
/// step with it jumps to where it stopped instead of reading the same text again.
#[derive(Clone, Default)]
pub(crate) struct Search {
    cache: Option<Box<Cache>>,
    next_start: u64,
    attempt: Option<Attempt>,
    /// The state after each byte from `trail_start`, with the count of characters up to it.
    trail: Vec<(LazyStateID, u64)>,
    trail_start: u64,
    clears: usize,
}

impl Search {
    fn cache(&mut self, regex: &Regex) -> &mut Cache {
        self.cache.get_or_insert_with(|| {
            Box::new(
                regex
                    .caches
                    .lock()
                    .ok()
                    .and_then(|mut caches| caches.pop())
                    .unwrap_or_else(|| regex.dfa.create_cache()),
            )
        })
    }

    /// Hands the built states back for the next scan.
    pub fn release(&mut self, regex: &Regex) {
        if let (Some(cache), Ok(mut caches)) = (self.cache.take(), regex.caches.lock()) {
            caches.push(*cache);
        }
    }

    /// No match still to come begins before this.
    pub fn settled(&self) -> u64 {
        self.attempt.map_or(self.next_start, |attempt| attempt.start)
    }

    /// Of a long match that is still growing, gives up the part read so far. The rest overlaps it by one byte.
    pub fn take_long_match(&mut self) -> Option<(u64, u64)> {
        let attempt = self.attempt.as_mut()?;
        let end = attempt.end.filter(|end| end - attempt.start > REACH)?;
        Some((std::mem::replace(&mut attempt.start, end - 1), end))
    }

    /// The next match.
    pub fn next(&mut self, regex: &Regex, window: Window<[u8]>, extent: Extent) -> Result<Option<(u64, u64)>, Starved> {
        loop {
            let mut attempt = match self.attempt.take() {
                Some(attempt) => attempt,
                None => {
                    let from = window.index(self.next_start);
                    let offset = window.text[from..].iter().position(|&byte| regex.first_bytes[usize::from(byte)]);
                    let index = offset.map_or(window.text.len(), |offset| from + offset);
                    self.next_start = window.position(index);
                    if offset.is_none() {
                        return Ok(None);
                    }
                    let state = regex.start(self.cache(regex), index.checked_sub(1).map(|before| window.text[before]));
                    Attempt { start: self.next_start, at: self.next_start, state, end: None, idle: 0, on_trail: false }
                }
            };
            if let Err(starved) = self.walk(regex, &mut attempt, window, extent) {
                self.attempt = Some(attempt);
                return Err(starved);
            }
            self.next_start = attempt.end.unwrap_or(attempt.start + 1);
            if let Some(end) = attempt.end {
                return Ok(Some((attempt.start, end)));
            }
        }
    }

    fn walk(
        &mut self,
        regex: &Regex,
        attempt: &mut Attempt,
        window: Window<[u8]>,
        extent: Extent,
    ) -> Result<(), Starved> {
        self.cache(regex);
        let Some(cache) = self.cache.as_deref_mut() else { return Ok(()) };
        while attempt.idle <= REACH {
            let byte = window.text.get(window.index(attempt.at)).copied();
            if byte.is_none() && !window.done {
                return Err(Starved);
            }
            attempt.state = regex.next(cache, attempt.state, byte);
            if cache.clear_count() != self.clears {
                self.clears = cache.clear_count();
                self.trail.clear();
            }
            // A DFA reports a match one byte late.
            if attempt.state.is_match() {
                attempt.end = Some(attempt.at);
                if extent == Extent::Unbounded {
                    attempt.idle = 0;
                }
                self.trail.clear();
            }
            let Some(byte) =
                byte.filter(|&byte| !(attempt.state.is_dead() || extent == Extent::Sentence && byte == b'\n'))
            else {
                break;
            };
            let is_new_character = u64::from(byte & 0xc0 != 0x80);
            attempt.idle += is_new_character;
            let index = attempt.at.checked_sub(self.trail_start).map(|index| index as usize);
            attempt.at += 1;
            let entry = index.and_then(|index| self.trail.get(index));
            match (entry, self.trail.last()) {
                (Some(here), Some(last)) if here.0 == attempt.state => {
                    (attempt.idle, attempt.on_trail) = (attempt.idle + last.1 - here.1, true);
                    (attempt.at, attempt.state) = (self.trail_start + self.trail.len() as u64, last.0);
                }
                (Some(_), _) => {}
                (None, Some(last)) if attempt.on_trail => self.trail.push((attempt.state, last.1 + is_new_character)),
                (None, Some(_)) if index.is_none() => {}
                _ => {
                    self.trail.clear();
                    self.trail.push((attempt.state, 0));
                    (self.trail_start, attempt.on_trail) = (attempt.at - 1, true);
                }
            }
            if self.trail.len() as u64 > 16 * REACH {
                self.trail.drain(..8 * REACH as usize);
                self.trail_start += 8 * REACH;
            }
        }
        Ok(())
    }
}
