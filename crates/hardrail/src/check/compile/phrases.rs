//! Turns phrases into patterns.

use serde::{Deserialize, Serialize};

use crate::check::language::grammar::{FREQUENT, TWIN};
use crate::check::language::syntax::{self, Part};
use crate::check::language::vocabulary::Vocabulary;
use crate::check::matcher::pattern::{END, MAX_TOKENS, Node, NodeId, Parts, Patterns};
use crate::config::{Table, Text};
use crate::text::Window;
use crate::text::reader::{MAX_WORD, Reader, Sink, Token};
use crate::{Error, Result};

/// Steps that matching one phrase may take, with its lists spelt out.
const MAX_WORK: u16 = 20_000;
pub(crate) const MAX_NESTING: usize = 8;
const BUILT_IN: [&str; 6] = ["number", "word", "name", "ticker", "start", "cashtag"];

/// Compiled lists or topics, by name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Names(pub Vec<(String, u32)>);

impl Names {
    pub fn get(&self, name: &str) -> Option<u32> {
        self.0.iter().find(|known| known.0 == name).map(|known| known.1)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|known| known.0.as_str())
    }
}

#[derive(Clone, Copy)]
enum List {
    Waiting,
    Compiling,
    Compiled(NodeId),
}

pub(crate) struct Compiler<'a> {
    vocabulary: &'a mut Vocabulary,
    patterns: &'a mut Patterns,
    /// The lists of the packs in use. The policy's own, or a pack's own, come first.
    inherited: Names,
    own: &'a Table<Vec<Text>>,
    lists: Vec<List>,
    reader: Reader,
    nesting: usize,
    /// A pack's words match without their accents too.
    pub is_pack: bool,
}

/// Spellings of one phrase that are matched, at most.
const MAX_SPELLINGS: usize = 64;

struct Speller<'a> {
    vocabulary: &'a mut Vocabulary,
    words: Vec<u32>,
    too_long: bool,
    adds_twins: bool,
}

impl Sink for Speller<'_> {
    fn token(&mut self, token: Token, exact: &str, skeleton: &str) {
        self.too_long |= exact.len() >= MAX_WORD;
        let word = self.vocabulary.add(token.kind, exact);
        if self.adds_twins && exact != skeleton {
            let twins = (self.vocabulary.add(token.kind, skeleton), word);
            self.vocabulary.twins.extend((!self.vocabulary.twins.contains(&twins)).then_some(twins));
        }
        self.words.push(word);
    }
}

impl<'a> Compiler<'a> {
    pub fn new(
        vocabulary: &'a mut Vocabulary,
        patterns: &'a mut Patterns,
        inherited: Names,
        own: &'a Table<Vec<Text>>,
    ) -> Result<Self> {
        if let Some(name) = own.keys().find(|name| BUILT_IN[..5].contains(&name.as_str())) {
            return Err(name.error(format!("`<{name}>` is built in, so a list cannot take that name")));
        }
        let lists = vec![List::Waiting; own.len()];
        Ok(Self { vocabulary, patterns, inherited, own, lists, reader: Reader::default(), nesting: 0, is_pack: false })
    }

    /// The tokens of literal text, read just as a draft is read.
    pub fn spell(&mut self, text: &str) -> Result<Vec<u32>> {
        let mut speller =
            Speller { vocabulary: self.vocabulary, words: Vec::new(), too_long: false, adds_twins: self.is_pack };
        self.reader.restart(0, false);
        self.reader.read(Window::whole(text), &mut speller);
        if speller.too_long {
            return Err(Error::policy("a word here is longer than the limit of 127 bytes").with_help("use a regex"));
        }
        speller.words.pop_if(|word| *word == END);
        Ok(speller.words)
    }

    /// One node for each phrase with syntax in it, and one for all the plain ones together.
    pub fn separately(&mut self, phrases: &[Text]) -> Result<Vec<NodeId>> {
        let (mut nodes, mut plain, mut endings) = (Vec::new(), Vec::new(), Vec::new());
        for phrase in phrases {
            let mut compile = || {
                let parts = syntax::parse(phrase)?;
                let shortest = if let [Part::Words(text)] = parts.as_slice() {
                    plain.push(self.spell(text)?);
                    plain.last().map_or(0, Vec::len)
                } else if let [Part::Ending(ending)] = parts.as_slice() {
                    endings.push(ending.clone());
                    1
                } else {
                    let node = self.sequence(&parts)?;
                    nodes.push(node);
                    self.patterns.facts(node).shortest as usize
                };
                match shortest {
                    0 => Err(Error::policy("this phrase can never match: it has no word that must appear")),
                    1..MAX_TOKENS => Ok(()),
                    _ => Err(Error::policy("this phrase can never match: it is longer than 126 words and marks")),
                }
            };
            compile().map_err(|error| error.at(phrase.place))?;
        }
        nodes.extend((!plain.is_empty()).then(|| self.literals(plain)));
        if !endings.is_empty() {
            nodes.push(
                self.endings(&Vec::from_iter(endings.iter().map(String::as_str)))
                    .map_err(|error| error.at(phrases[0].place))?,
            );
        }
        Ok(nodes)
    }

    fn endings(&mut self, endings: &[&str]) -> Result<NodeId> {
        let too_many =
            || Error::policy("too many lists have word endings").with_help("gather the endings in fewer lists");
        let list = self.vocabulary.add_endings(endings).ok_or_else(too_many)?;
        Ok(self.patterns.add(Node::Ending(list)))
    }

    /// The other spellings of a word. To a pack, "sûr" is not the frequent "sur"; to a policy, "cure" is also "curé".
    fn twins(&self, word: u32) -> impl Iterator<Item = u32> {
        let is_frequent =
            |word: u32| self.vocabulary.roles.get(word as usize).is_some_and(|roles| roles & FREQUENT != 0);
        // Most words have none, and a policy may list thousands.
        let may_have = self.is_pack || self.vocabulary.roles.get(word as usize).is_some_and(|roles| roles & TWIN != 0);
        self.vocabulary.twins.iter().take(if may_have { usize::MAX } else { 0 }).filter_map(
            move |&(plain, accented)| match self.is_pack {
                true => (accented == word && !is_frequent(plain)).then_some(plain),
                false => (plain == word).then_some(accented),
            },
        )
    }

    pub fn any_of(&mut self, phrases: &[Text]) -> Result<Option<NodeId>> {
        let nodes = self.separately(phrases)?;
        Ok((!nodes.is_empty()).then(|| self.combine(nodes, Node::Choice)))
    }

    pub fn literals(&mut self, mut phrases: Vec<Vec<u32>>) -> NodeId {
        for index in 0..phrases.len() {
            let mut spellings = vec![index];
            for at in 0..phrases[index].len() {
                for twin in self.twins(phrases[index][at]) {
                    for known in 0..spellings.len().min(MAX_SPELLINGS) {
                        spellings.push(phrases.len());
                        phrases.push(phrases[spellings[known]].clone());
                        phrases[spellings[spellings.len() - 1]][at] = twin;
                    }
                }
            }
        }
        let root = self.patterns.tries.add(phrases);
        self.patterns.add(Node::Phrases(root))
    }

    fn combine(&mut self, nodes: Vec<NodeId>, whole: fn(Parts) -> Node) -> NodeId {
        if let [only] = nodes[..] { only } else { self.patterns.join(whole, &nodes) }
    }

    fn sequence(&mut self, parts: &[Part]) -> Result<NodeId> {
        let mut nodes = Vec::new();
        for part in parts {
            nodes.push(self.part(part)?);
        }
        let node = self.combine(nodes, Node::Sequence);
        if self.patterns.facts(node).work > MAX_WORK {
            return Err(Error::policy("this phrase uses too many lists within lists"));
        }
        Ok(node)
    }

    fn part(&mut self, part: &Part) -> Result<NodeId> {
        let node = match part {
            Part::Words(text) => {
                let words = self.spell(text)?;
                return Ok(self.literals(vec![words]));
            }
            Part::Choice(choices) => {
                let (mut nodes, mut plain) = (Vec::new(), Vec::new());
                for choice in choices {
                    match choice.as_slice() {
                        [] => plain.push(Vec::new()),
                        [Part::Words(text)] => plain.push(self.spell(text)?),
                        parts => nodes.push(self.sequence(parts)?),
                    }
                }
                nodes.extend((!plain.is_empty()).then(|| self.literals(plain)));
                return Ok(self.combine(nodes, Node::Choice));
            }
            Part::Gap(words) => Node::Gap(*words),
            Part::Ending(ending) => return self.endings(&[ending]),
            Part::List(name) => match name.as_str() {
                "number" => Node::Number,
                "word" => Node::AnyWord,
                "name" => Node::Capitalised,
                "ticker" => Node::Ticker,
                "start" => Node::ClauseStart,
                "cashtag" if self.own.position(name).is_none() => {
                    let parts = [self.literals(vec![vec![u32::from(b'$')]]), self.patterns.add(Node::Symbol)];
                    return Ok(self.patterns.join(Node::Sequence, &parts));
                }
                _ => return self.list(name),
            },
        };
        Ok(self.patterns.add(node))
    }

    pub fn list(&mut self, name: &str) -> Result<NodeId> {
        let Some(index) = self.own.position(name) else {
            return self.inherited.get(name).ok_or_else(|| {
                let known = self.own.keys().map(|name| name.as_str()).chain(self.inherited.keys());
                Error::policy(format!("there is no list named `{name}` under `words`"))
                    .suggest(name, known.chain(BUILT_IN))
            });
        };
        let (name, phrases) = &self.own[index];
        match self.lists[index] {
            List::Compiled(node) => return Ok(node),
            List::Compiling => return Err(name.error(format!("the list `{name}` uses itself"))),
            List::Waiting if self.nesting >= MAX_NESTING => return Err(name.error("lists are nested more than 8 deep")),
            List::Waiting => {}
        }
        (self.lists[index], self.nesting) = (List::Compiling, self.nesting + 1);
        let node = self.any_of(phrases)?;
        let node = node.ok_or_else(|| name.error(format!("the list `{name}` is empty, so it can never match")))?;
        (self.lists[index], self.nesting) = (List::Compiled(node), self.nesting - 1);
        Ok(node)
    }
}
