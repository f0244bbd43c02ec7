//! Runs the built-in detectors at the anchors of a text.

use std::cell::Cell;
use std::ops::Range;

use crate::redact::anchors::{self, Anchors, TOKEN_RUN, is_token_byte};
use crate::redact::kind::{Kind, Span};
use crate::redact::personal::columns::Columns;
use crate::redact::personal::email;
use crate::redact::personal::ip;
use crate::redact::personal::national_ids;
use crate::redact::personal::numbers::{self, Outcome};
use crate::redact::secrets::labelled;
use crate::redact::secrets::tokens::{self, Secret, Tail};
use crate::redact::view::View;
use crate::text::Window;

/// Bytes between a digit anchor and the first digit of its stretch, at most.
const DIGIT_REACH: usize = 12;

#[derive(Clone, Copy, Default)]
pub(crate) struct BuiltIn {
    /// The first anchor not yet dealt with.
    next: u64,
    /// Each sort of detector has nothing more to find before its own position.
    numbers_from: u64,
    addresses_from: u64,
    labels_from: u64,
    /// The end and the kind of the last finding.
    last: Option<(u64, Kind)>,
    /// A secret that is still running at `next`.
    tail: Option<(Tail, &'static str)>,
    columns: Columns,
}

impl BuiltIn {
    /// Looks at no number and no IP address.
    pub fn for_secrets() -> Self {
        Self { numbers_from: u64::MAX, addresses_from: u64::MAX, ..Self::default() }
    }

    /// Adds what it finds to `found`, and returns a position before which it will find nothing more.
    pub fn advance(&mut self, window: Window<[u8]>, found: &mut Vec<Span>) -> u64 {
        let mut view = View { bytes: window.text, floor: 0, is_complete: window.done, starved: Cell::new(false) };
        loop {
            if let Some((tail, format)) = self.tail {
                view.starved.set(false);
                let (end, has_ended) = tail.follow(&view, window.index(self.next));
                // The overlap of one byte joins this piece to the one before.
                found.push(Span { format, ..Span::new(self.next - 1..window.position(end), Kind::SECRET) });
                self.pass_secret(window.position(end));
                if !has_ended && !window.done {
                    return self.next;
                }
                self.tail = None;
            }
            let mut is_waiting = false;
            anchors::for_each(window.text, window.index(self.next), &mut |block, anchors| {
                is_waiting = !self.block(&mut view, window, block, anchors, found);
                !is_waiting && self.tail.is_none()
            });
            if self.tail.is_none() {
                if !is_waiting {
                    self.next = window.position(window.text.len());
                }
                return if window.done { self.next } else { window.position(self.reach_back(&view, window)) };
            }
        }
    }

    /// Returns false if a detector needs more text.
    fn block(
        &mut self,
        view: &mut View,
        window: Window<[u8]>,
        block: usize,
        anchors: Anchors,
        found: &mut Vec<Span>,
    ) -> bool {
        let mut all = anchors.digits | anchors.signs | anchors.tokens | anchors.stems;
        while all != 0 && self.tail.is_none() {
            let (bit, at) = (all & all.wrapping_neg(), block + all.trailing_zeros() as usize);
            all ^= bit;
            let position = window.position(at);
            let here = Anchors {
                digits: if position >= self.numbers_from { anchors.digits & bit } else { 0 },
                stems: if position >= self.labels_from { anchors.stems & bit } else { 0 },
                signs: anchors.signs & bit,
                tokens: anchors.tokens & bit,
            };
            if position < self.next || here == Anchors::default() {
                continue;
            }
            let (before, known) = (*self, found.len());
            view.starved.set(false);
            self.next = position + 1;
            self.detect(view, window, at, here, found);
            if view.starved.get() && !window.done {
                *self = Self { next: position, ..before };
                found.truncate(known);
                return false;
            }
        }
        true
    }

    fn detect(&mut self, view: &mut View, window: Window<[u8]>, at: usize, here: Anchors, found: &mut Vec<Span>) {
        let index = |position: u64| position.saturating_sub(window.base) as usize;
        view.floor = self.last.map_or(0, |last| index(last.0));
        let mut secret = None;
        if here.tokens != 0 {
            let start = at + 1 - TOKEN_RUN;
            secret = tokens::at_token(view, start).or_else(|| labelled::after_mention(view, start));
            if national_ids::is_codice_fiscale(view, start) {
                self.add(window, start..at + 1, Kind::NATIONAL_ID, found);
            }
        }
        if here.stems != 0 && secret.is_none() {
            let (labelled, label_end) =
                if view.bytes[at] == b'B' { (tokens::private_key(view, at), at) } else { labelled::at_stem(view, at) };
            (secret, self.labels_from) = (labelled, window.position(label_end));
        }
        if here.signs != 0 && secret.is_none() {
            secret = self.at_sign(view, window, at, found);
        }
        if let Some(Secret { range, format, tail }) = secret {
            found.push(Span {
                format,
                ..Span::new(window.position(range.start)..window.position(range.end), Kind::SECRET)
            });
            self.tail = tail.map(|tail| (tail, format));
            return self.pass_secret(window.position(range.end));
        }
        // The anchor is the fourth digit of a stretch, whose earlier groups may each begin a number.
        while here.digits != 0 && self.numbers_from <= window.position(at) {
            let from = index(self.numbers_from).max(at.saturating_sub(DIGIT_REACH));
            let begins = |&start: &usize| {
                view.bytes[start].is_ascii_digit()
                    && view.before(start, 1) != b'%'
                    && (!view.before(start, 1).is_ascii_digit() || view.escape_before(start) > 0)
            };
            let Some(start) = (from..=at).find(begins) else {
                self.numbers_from = window.position(at + 1);
                break;
            };
            let heading = &mut |start| self.columns.hint(view, start, window.position(start));
            match numbers::classify(view, start, self.last.map(|last| last.1), heading) {
                Outcome::Found(kind, range) => {
                    view.floor = range.end;
                    self.add(window, range, kind, found);
                }
                Outcome::Resume(next) => self.numbers_from = window.position(next),
            }
        }
    }

    fn at_sign(&mut self, view: &View, window: Window<[u8]>, at: usize, found: &mut Vec<Span>) -> Option<Secret> {
        let follows_secret = self.last == Some((window.position(at), Kind::SECRET));
        let sign = match (view.before(at, 1), view.bytes[at]) {
            (_, b'@') if !follows_secret => at..at + 1,
            (b'%', b'4') if view.at(at + 1) == b'0' => at - 1..at + 2,
            (b'&', b'#') | (b'\\', b'u') => {
                let spelling =
                    ["&#64;", "&#064;", "&#x40;", "\\u0040"].iter().find(|sign| view.has_any_case(at - 1, sign))?;
                at - 1..at - 1 + spelling.len()
            }
            (b'-', b'u' | b'p') => return tokens::in_flag(view, at + 1),
            (b't' | b'T', b')' | b']') if b"([".contains(&view.before(at, 3)) => at - 3..at + 1,
            (b':', b'/') => return (view.at(at + 1) == b'/').then(|| tokens::in_url(view, at + 2))?,
            (b':', _) if window.position(at) >= self.addresses_from => {
                match ip::version_6(view, at) {
                    Ok(range) => {
                        self.addresses_from = window.position(range.end);
                        self.add(window, range, Kind::IP, found);
                    }
                    Err(next) => self.addresses_from = window.position(next),
                }
                return None;
            }
            _ => return None,
        };
        self.add(window, email::find(view, sign)?, Kind::EMAIL, found);
        None
    }

    fn add(&mut self, window: Window<[u8]>, range: Range<usize>, kind: Kind, found: &mut Vec<Span>) {
        let range = window.position(range.start)..window.position(range.end);
        (self.numbers_from, self.last) = (self.numbers_from.max(range.end), Some((range.end, kind)));
        found.push(Span::new(range, kind));
    }

    fn pass_secret(&mut self, end: u64) {
        (self.next, self.numbers_from, self.last) =
            (self.next.max(end), self.numbers_from.max(end), Some((end, Kind::SECRET)));
    }

    /// The earliest byte that a finding from an anchor at or after `next` could cover.
    fn reach_back(&self, view: &View, window: Window<[u8]>) -> usize {
        let at = window.index(self.next);
        let whole = view.run_back(at, 3, |byte| byte & 0xc0 == 0x80).saturating_sub(1);
        let at = if str::from_utf8(&view.bytes[whole..at]).is_ok() { at } else { whole };
        // A number is not an anchor before its fourth digit.
        let from = (self.numbers_from.saturating_sub(window.base) as usize).max(at.saturating_sub(DIGIT_REACH));
        let digit = (from..at).find(|&index| view.bytes[index].is_ascii_digit()).unwrap_or(at);
        let word = view.run_back(digit, 200, |byte| is_token_byte(byte) || b"([:!%\\".contains(&byte));
        let start = word
            .min(email::local_start(view, view.run_back(at, 8, |byte| b"\\'%&([aAtTu0123456789".contains(&byte))))
            .min(email::local_start(view, word));
        // The letters of a national id may stand apart from its digits.
        let letters = view.run_back(start.saturating_sub(1), 2, |byte| byte.is_ascii_alphabetic());
        let may_be_id = view.before(start, 1) == b' '
            && start > letters + 1
            && view.starts_word(letters)
            && view.bytes.get(start).is_none_or(u8::is_ascii_digit);
        if may_be_id { letters } else { start }
    }
}
