//! Runs the rules over a text as it is read. `check` and streams both drive this one matcher.

use std::ops::Range;

use super::bits::Bits;
use super::judge::{Case, Judge};
use super::pattern::kind_word;
use super::program::Role;
use super::program::{BLOCKING, Program, REPORTING, lane};
use super::trie::sign;
use crate::check::language::tongues::{Language, SAMPLE, Tally};
use crate::check::language::vocabulary::UNKNOWN;
use crate::text::packed::Packed;
use crate::text::reader::{Kind, Reader, Sink, Token, flag};
use crate::text::regex::{Extent, Search};
use crate::text::visibility::Visibility;
use crate::text::{Map, Window};

/// Tokens kept behind the oldest undecided one: enough for a topic's reach and the sentences around it.
const HISTORY: usize = 1536;
/// Tokens read before the rules catch up.
const BATCH: usize = 512;

/// A forbidden phrase, or the phrase that called for a notice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Hit {
    pub rule: u32,
    pub claim: Option<u8>,
    pub span: Range<u64>,
    pub is_trigger: bool,
    /// That of the words up to its end, which are all that a stream is sure to have read.
    pub language: Language,
}

impl Judge<'_> {
    /// With no rule yet.
    fn hit(&self, conditions: u32, found: Range<usize>) -> Hit {
        let (program, mut tally) = (self.program, Tally::default());
        let recent = &self.tokens[found.end.saturating_sub(SAMPLE as usize)..found.end];
        recent.iter().for_each(|token| tally.take(&program.vocabulary, token));
        Hit {
            rule: 0,
            claim: program.conditions[conditions as usize].claim,
            span: self.tokens[found.start].start..self.tokens[found.end - 1].end,
            is_trigger: false,
            language: tally.likeliest(&program.languages),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Progress {
    /// A rule's next phrase begins no earlier than this.
    phrase_end: u64,
    triggered: bool,
    noticed: bool,
}

/// Collects what the reader produces.
#[derive(Clone, Default)]
struct Tokens {
    list: Vec<Token>,
    asides: Vec<Range<u64>>,
    tally: Tally,
    /// The folded text for regexes, which begins at `folded_base`, and where each token ends in it.
    folded: Vec<u8>,
    folded_base: u64,
    folded_ends: Vec<u64>,
}

struct Collector<'a> {
    program: &'a Program,
    tokens: &'a mut Tokens,
    limit: usize,
    /// Stop at the first sentence end at or after this position.
    until: u64,
    /// Words to tally.
    sample: u32,
}

impl Collector<'_> {
    #[inline(always)]
    fn push(&mut self, token: Token) {
        self.tokens.list.push(token);
        if self.tokens.tally.words < self.sample {
            self.tokens.tally.take(&self.program.vocabulary, &token);
        }
    }
}

impl Sink for Collector<'_> {
    fn knows(&self, word: &str) -> bool {
        self.program.vocabulary.find_exact(word) != UNKNOWN
    }

    #[inline]
    fn token(&mut self, token: Token, exact: &str, skeleton: &str) {
        self.push(self.program.vocabulary.identify(token, exact, skeleton));
        let tokens = &mut *self.tokens;
        if !self.program.regexes.is_empty() {
            let separator = if token.has(flag::HYPHEN) {
                &b" -"[usize::from(!token.has(flag::SPACE) || token.has(flag::NEW_LINE))..]
            } else {
                &b" "[..usize::from(token.has(flag::SPACE))]
            };
            tokens.folded.extend(separator.iter().chain(skeleton.as_bytes()));
            tokens.folded_ends.push(tokens.folded_base + tokens.folded.len() as u64);
        }
        if token.kind == Kind::End && token.start >= self.until {
            self.limit = 0;
        }
    }

    #[inline]
    fn packed_word(&mut self, token: Token, word: Packed) {
        if self.program.regexes.is_empty() {
            let (vocabulary, mut endings) = (&self.program.vocabulary, 0);
            word.unpack(|exact| endings = vocabulary.endings_of(exact));
            self.push(Token { word: vocabulary.find_packed(word), endings, ..token });
        } else {
            word.unpack(|exact| self.token(token, exact, exact));
        }
    }

    fn markup(&mut self, _: Range<u64>, asides: &mut dyn Iterator<Item = Range<u64>>) {
        self.tokens.asides.extend(asides);
    }

    #[inline]
    fn is_full(&self, _: u64) -> bool {
        self.tokens.list.len() >= self.limit
    }
}

/// The only entries that can match in a sentence.
#[derive(Clone, Copy, Default)]
pub(crate) struct Focus {
    entries: Bits,
    /// For each lane: the `first_signs` of its entries among them.
    signs: [u64; 2],
}

impl Focus {
    pub fn add(&mut self, program: &Program, id: u32) {
        let entry = &program.entries[id as usize];
        self.entries.insert(id);
        self.signs[lane(entry.role, &program.rules)] |= program.patterns.facts(entry.node).first_signs;
    }
}

#[derive(Clone, Default)]
pub(crate) struct Matcher {
    reader: Reader,
    tokens: Tokens,
    /// For each lane: the first undecided token, and how many of its entries are decided.
    cursors: [(usize, usize); 2],
    /// For each regex: its search, and a match whose conditions wait for more text.
    searches: Vec<(Search, Option<(u64, u64)>)>,
    progress: Map<u32, Progress>,
    visibility: Visibility,
    visibility_position: u64,
    /// Text that stands apart, such as a comment, is searched for forbidden phrases only.
    is_aside: bool,
    /// With the position up to which it holds.
    focus: (u64, Focus),
    pub hits: Vec<Hit>,
    /// How many rules have called for their notice.
    pub(crate) triggers: usize,
}

impl Matcher {
    /// Reads a whole text word by word.
    pub fn of(program: &Program, text: &str) -> Self {
        let mut matcher = Self::default();
        matcher.advance(program, Window::whole(text), u64::MAX);
        matcher
    }

    /// Reads all of the window, or up to the first sentence end from `until` at which nothing is left undecided.
    pub fn advance(&mut self, program: &Program, window: Window, until: u64) {
        let sample = if until == u64::MAX { program.sample() } else { 0 };
        loop {
            let limit = self.tokens.list.len() + BATCH;
            let mut collector = Collector { program, tokens: &mut self.tokens, limit, until, sample };
            let done = self.reader.read(window, &mut collector);
            let (is_full, has_read) = (collector.is_full(0), self.tokens.list.len() + BATCH > limit);
            if has_read || done {
                for lane in [BLOCKING, REPORTING] {
                    self.run_lane(program, lane, window, done);
                }
                self.run_regexes(program, done);
                self.forget(program);
            }
            if !self.tokens.asides.is_empty() {
                self.run_asides(program, window);
            }
            let is_idle = self.cursors.iter().all(|cursor| cursor.0 == self.tokens.list.len());
            let at_sentence_end =
                self.tokens.list.last().is_some_and(|token| token.kind == Kind::End && token.start >= until);
            if done || !is_full || is_idle && at_sentence_end {
                return;
            }
        }
    }

    pub fn position(&self) -> u64 {
        self.reader.position()
    }

    pub fn tally(&self) -> &Tally {
        &self.tokens.tally
    }

    /// For a matcher that has skipped sentences. The language matters only to a notice, or if the policy names its own.
    pub(crate) fn tally_if_needed(&mut self, program: &Program, text: &str) {
        if self.triggers > 0 || !program.always_required.is_empty() || program.language_rule.is_some() {
            self.tokens.tally = program.tally(text);
        }
    }

    pub(crate) fn focus(&mut self, end: usize, focus: Focus) {
        self.focus = (end as u64, focus);
    }

    /// Jumps ahead from one sentence end to another. `line` is the start of the last line that begins between them.
    pub(crate) fn skip_to(&mut self, text: &str, position: usize, line: Option<usize>) {
        if let Some(line) = line {
            self.reader = Reader::at_line(line as u64);
        }
        // A heading ends with its line, so the reader must know whether it is in one.
        let rest = text.as_bytes()[self.position() as usize..position].iter();
        if self.reader.in_heading() || rest.take_while(|byte| !byte.is_ascii_alphabetic()).any(|&byte| byte == b'#') {
            self.reader.read(Window::whole(text), &mut Until(position as u64));
        }
        self.reader.restart(position as u64, self.reader.in_heading());
        self.tokens.list.reserve(40);
    }

    /// No phrase that would block the text can still begin before this.
    pub fn settled(&self, program: &Program) -> u64 {
        self.start_of(self.first_undecided(program, true))
    }

    fn first_undecided(&self, program: &Program, blocking_only: bool) -> usize {
        let searches = self
            .searches
            .iter()
            .zip(&program.regexes)
            .filter(|(_, regex)| !blocking_only || program.rules[regex.1 as usize].blocks);
        let undecided = searches.map(|(search, _)| self.token_at(search.1.map_or(search.0.settled(), |found| found.0)));
        let reporting = if blocking_only { usize::MAX } else { self.cursors[REPORTING].0 };
        undecided.fold(self.cursors[BLOCKING].0.min(reporting), usize::min)
    }

    fn start_of(&self, token: usize) -> u64 {
        self.tokens.list.get(token).map_or(self.reader.settled(), |token| token.start)
    }

    /// The matcher will never again need the text before the position that this returns.
    pub fn release(&mut self, program: &Program, window: Window) -> u64 {
        let position = self.start_of(self.first_undecided(program, false));
        if program.has_notices {
            self.is_visible(window, position);
        }
        position
    }

    /// Markup that closes whatever would hide a notice added at the end of the window.
    pub fn closer(&mut self, window: Window) -> String {
        self.is_visible(window, window.position(window.text.len()));
        self.visibility.closer()
    }

    /// Whether the text read so far owes this rule's notice.
    pub fn lacks_notice(&self, rule: u32) -> bool {
        !self.progress.get(&rule).is_some_and(|progress| progress.noticed)
    }

    /// Whether a match in this role could still change the verdict.
    pub(crate) fn wants(&self, role: Role) -> bool {
        let progress = |rule| self.progress.get(&rule).copied().unwrap_or_default();
        match role {
            Role::Forbid(_) | Role::Topic(_) => true,
            Role::Trigger(rule) => !self.is_aside && !progress(rule).triggered,
            Role::Notice(rule) => !self.is_aside && !progress(rule).noticed,
        }
    }

    fn run_lane(&mut self, program: &Program, lane: usize, window: Window, done: bool) {
        let tokens = std::mem::take(&mut self.tokens.list);
        let judge = Judge { program, tokens: &tokens, done };
        let index = &program.indexes[lane];
        let has_wildcards = !index.anywhere.is_empty();
        let ((mut at, mut decided), (focus_end, focus)) = (self.cursors[lane], self.focus);
        'tokens: while let Some(token) = tokens.get(at) {
            let (among, may_match) = if token.start < focus_end {
                (&focus.entries, focus.signs[lane] & sign(token.word) != 0)
            } else {
                (
                    &Bits::ALL,
                    has_wildcards
                        || kind_word(token) != UNKNOWN
                        || token.endings != 0
                        || !index.beginning_with(token.word).is_empty(),
                )
            };
            if may_match {
                for entry in judge.entries(lane, at, among).skip(decided) {
                    match if self.wants(entry.role) { judge.holds(entry, at) } else { Ok(None) } {
                        Ok(Some(end)) => self.record(entry.role, judge.hit(entry.conditions, at..end), window),
                        Ok(None) => {}
                        Err(_) => break 'tokens,
                    }
                    decided += 1;
                }
            }
            (at, decided) = (at + 1, 0);
        }
        (self.cursors[lane], self.tokens.list) = ((at, decided), tokens);
    }

    fn record(&mut self, role: Role, hit: Hit, window: Window) {
        let span = &hit.span;
        match role {
            Role::Forbid(rule) => {
                let progress = self.progress.entry(rule).or_default();
                if span.start >= progress.phrase_end {
                    progress.phrase_end = span.end;
                    self.hits.push(Hit { rule, ..hit });
                }
            }
            Role::Trigger(rule) => {
                self.progress.entry(rule).or_default().triggered = true;
                self.hits.push(Hit { rule, is_trigger: true, ..hit });
                self.triggers += 1;
            }
            Role::Notice(rule) => {
                self.progress.entry(rule).or_default().noticed = self.is_visible(window, span.start + 1)
            }
            Role::Topic(_) => {}
        }
    }

    fn is_visible(&mut self, window: Window, position: u64) -> bool {
        if position > self.visibility_position {
            self.visibility
                .feed(&window.text.as_bytes()[window.index(self.visibility_position)..window.index(position)]);
            self.visibility_position = position;
        }
        self.visibility.is_visible()
    }

    /// The token that holds this byte of the folded text.
    fn token_at(&self, folded: u64) -> usize {
        self.tokens.folded_ends.partition_point(|&end| end <= folded)
    }

    fn run_regexes(&mut self, program: &Program, done: bool) {
        self.searches.resize_with(program.regexes.len(), Default::default);
        for (index, (regex, rule, conditions)) in program.regexes.iter().enumerate() {
            let (mut search, mut waiting) = std::mem::take(&mut self.searches[index]);
            let window = Window { text: &self.tokens.folded[..], base: self.tokens.folded_base, done };
            let judge = Judge { program, tokens: &self.tokens.list, done };
            while let Some((start, end)) =
                waiting.take().or_else(|| search.next(regex, window, Extent::Sentence).ok().flatten())
            {
                let found = self.token_at(start)..self.token_at(end - 1) + 1;
                match judge.weigh(&program.conditions[*conditions as usize], found.clone()) {
                    Ok(Some(Case { excuse: None, .. })) => {
                        self.hits.push(Hit { rule: *rule, ..judge.hit(*conditions, found) })
                    }
                    Ok(_) => {}
                    Err(_) => {
                        waiting = Some((start, end));
                        break;
                    }
                }
            }
            if done {
                search.release(regex);
            }
            self.searches[index] = (search, waiting);
        }
    }

    fn run_asides(&mut self, program: &Program, window: Window) {
        if self.is_aside {
            return;
        }
        let mut asides = std::mem::take(&mut self.tokens.asides);
        while let Some(aside) = asides.pop() {
            let text = &window.text[window.index(aside.start)..window.index(aside.end)];
            let mut matcher = Matcher { reader: Reader::at_line(aside.start), is_aside: true, ..Matcher::default() };
            matcher.advance(program, Window { text, base: aside.start, done: true }, u64::MAX);
            self.hits.append(&mut matcher.hits);
            asides.append(&mut matcher.tokens.asides);
        }
    }

    /// Drops the tokens that no rule can look back to.
    fn forget(&mut self, program: &Program) {
        if self.tokens.list.len() < 3 * HISTORY {
            return;
        }
        let count = self.first_undecided(program, false).saturating_sub(HISTORY);
        let tokens = &mut self.tokens;
        tokens.list.drain(..count);
        self.cursors.iter_mut().for_each(|cursor| cursor.0 -= count);
        if let Some(base) = tokens.folded_ends.drain(..count.min(tokens.folded_ends.len())).next_back() {
            tokens.folded.drain(..(base - tokens.folded_base) as usize);
            tokens.folded_base = base;
        }
    }
}

/// Lets the reader run up to a position.
struct Until(u64);

impl Sink for Until {
    fn token(&mut self, _: Token, _: &str, _: &str) {}

    fn packed_word(&mut self, _: Token, _: Packed) {}

    fn is_full(&self, position: u64) -> bool {
        position >= self.0
    }
}
