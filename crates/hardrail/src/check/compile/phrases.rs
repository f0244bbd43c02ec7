//! Turns phrases into patterns.

use serde::{Deserialize, Serialize};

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
const BUILT_IN: [&str; 5] = ["number", "word", "name", "ticker", "start"];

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
}

struct Speller<'a> {
    vocabulary: &'a mut Vocabulary,
    words: Vec<u32>,
    too_long: bool,
}

impl Sink for Speller<'_> {
    fn token(&mut self, token: Token, exact: &str, _: &str) {
        self.too_long |= exact.len() >= MAX_WORD;
        self.words.push(self.vocabulary.add(token.kind, exact));
    }
}

impl<'a> Compiler<'a> {
    pub fn new(
        vocabulary: &'a mut Vocabulary,
        patterns: &'a mut Patterns,
        inherited: Names,
        own: &'a Table<Vec<Text>>,
    ) -> Result<Self> {
        if let Some(name) = own.keys().find(|name| BUILT_IN.contains(&name.as_str())) {
            return Err(name.error(format!("`<{name}>` is built in, so a list cannot take that name")));
        }
        let lists = vec![List::Waiting; own.len()];
        Ok(Self { vocabulary, patterns, inherited, own, lists, reader: Reader::default(), nesting: 0 })
    }

    /// The tokens of literal text, read just as a draft is read.
    pub fn spell(&mut self, text: &str) -> Result<Vec<u32>> {
        let mut speller = Speller { vocabulary: self.vocabulary, words: Vec::new(), too_long: false };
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
        let (mut nodes, mut plain) = (Vec::new(), Vec::new());
        for phrase in phrases {
            let mut compile = || {
                let parts = syntax::parse(phrase)?;
                let shortest = if let [Part::Words(text)] = parts.as_slice() {
                    plain.push(self.spell(text)?);
                    plain.last().map_or(0, Vec::len)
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
        Ok(nodes)
    }

    pub fn any_of(&mut self, phrases: &[Text]) -> Result<Option<NodeId>> {
        let nodes = self.separately(phrases)?;
        Ok((!nodes.is_empty()).then(|| self.combine(nodes, Node::Choice)))
    }

    pub fn literals(&mut self, phrases: Vec<Vec<u32>>) -> NodeId {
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
            Part::List(name) => match name.as_str() {
                "number" => Node::Number,
                "word" => Node::AnyWord,
                "name" => Node::Capitalised,
                "ticker" => Node::Ticker,
                "start" => Node::ClauseStart,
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
