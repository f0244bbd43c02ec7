//! Turns phrases into patterns, and works out what each can begin with and must contain.

use std::rc::Rc;

use super::grammar;
use super::needs::Outline;
use super::pattern::{MAX_TOKENS, Node, NodeId, Patterns};
use super::syntax::{self, Part};
use super::vocabulary::Vocabulary;
use crate::config::{Table, Text};
use crate::text::reader::{Kind, MAX_WORD, Reader, Sink, Token};
use crate::text::{Map, Window};
use crate::{Error, Result};

/// Steps that matching one phrase may take, with its lists spelt out.
const MAX_WORK: usize = 20_000;
const BUILT_IN: [&str; 5] = ["number", "word", "name", "ticker", "start"];

/// A compiled phrase, or choice of phrases.
#[derive(Clone, Default)]
pub(super) struct Shape {
    pub node: NodeId,
    /// The words that a match can begin with, unless it can begin with any.
    pub first: Option<Vec<u32>>,
    pub shortest: usize,
    pub outline: Outline,
    /// It holds something other than fixed words: a gap, a number, a test of letter case.
    pub has_wildcards: bool,
    work: usize,
}

pub(super) struct Compiler<'a> {
    pub vocabulary: Vocabulary,
    pub patterns: Patterns,
    /// Where lists are looked up: the packs' and then, once the packs are compiled, the policy's own.
    scopes: Vec<&'a Table<Vec<Text>>>,
    /// `None` marks a list that is being compiled.
    lists: Map<(usize, &'a str), Option<Rc<Shape>>>,
    /// The words that a number can begin with, and its outline.
    number: (Vec<u32>, Outline),
    reader: Reader,
    nesting: usize,
}

struct Speller<'a> {
    vocabulary: &'a mut Vocabulary,
    words: Vec<u32>,
    too_long: bool,
}

impl Sink for Speller<'_> {
    fn token(&mut self, token: Token, exact: &str, skeleton: &str) {
        self.too_long |= exact.len() >= MAX_WORD;
        self.words.push(self.vocabulary.add(token.kind, exact, skeleton));
    }
}

pub(super) const END: u32 = b'\n' as u32;

impl<'a> Compiler<'a> {
    pub fn new() -> Self {
        let mut vocabulary = Vocabulary::new();
        grammar::teach(&mut vocabulary);
        let roles = vocabulary.roles.iter().zip(0..);
        let spelt: Vec<u32> = roles.filter(|(role, _)| *role & grammar::NUMBER != 0).map(|(_, word)| word).collect();
        Self {
            number: ([&spelt[..], &[DIGITS]].concat(), Outline::number(&vocabulary, &spelt)),
            vocabulary,
            patterns: Patterns::default(),
            scopes: Vec::new(),
            lists: Map::default(),
            reader: Reader::default(),
            nesting: 0,
        }
    }

    pub fn add_lists(&mut self, lists: &'a Table<Vec<Text>>) -> Result<()> {
        if let Some(name) = lists.keys().find(|name| BUILT_IN.contains(&name.as_str())) {
            return Err(name.error(format!("`<{name}>` is built in, so a list cannot take that name")));
        }
        self.scopes.push(lists);
        Ok(())
    }

    /// The tokens of literal text, read just as a draft is read.
    pub fn spell(&mut self, text: &str) -> Result<Vec<u32>> {
        let mut speller = Speller { vocabulary: &mut self.vocabulary, words: Vec::new(), too_long: false };
        self.reader.restart(0, false);
        self.reader.read(Window::whole(text), &mut speller);
        if speller.too_long {
            return Err(Error::policy("a word here is longer than the limit of 127 bytes").with_help("use a regex"));
        }
        speller.words.pop_if(|word| *word == END);
        Ok(speller.words)
    }

    /// One shape for each phrase with syntax in it, and one for all the plain ones together.
    pub fn separately(&mut self, phrases: &[&Text]) -> Result<Vec<Shape>> {
        self.compile_all(phrases, self.scopes.len())
    }

    pub fn any_of(&mut self, phrases: &[&Text]) -> Result<Option<Shape>> {
        let shapes = self.separately(phrases)?;
        Ok((!shapes.is_empty()).then(|| self.choice(shapes)))
    }

    fn compile_all(&mut self, phrases: &[&Text], scope: usize) -> Result<Vec<Shape>> {
        let (mut shapes, mut plain) = (Vec::new(), Vec::new());
        for phrase in phrases {
            let mut compile = || {
                let parts = syntax::parse(phrase)?;
                let shortest = if let [Part::Words(text)] = parts.as_slice() {
                    plain.push(self.spell(text)?);
                    plain.last().map_or(0, Vec::len)
                } else {
                    shapes.push(self.sequence(&parts, scope)?);
                    shapes.last().map_or(0, |shape: &Shape| shape.shortest)
                };
                match shortest {
                    0 => Err(Error::policy("this phrase can never match: it has no word that must appear")),
                    1..MAX_TOKENS => Ok(()),
                    _ => Err(Error::policy("this phrase can never match: it is longer than 126 words and marks")),
                }
            };
            compile().map_err(|error| error.at(phrase.place))?;
        }
        if !plain.is_empty() {
            shapes.push(self.literals(&plain));
        }
        Ok(shapes)
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.patterns.nodes.push(node);
        self.patterns.nodes.len() as NodeId - 1
    }

    pub fn literals(&mut self, phrases: &[Vec<u32>]) -> Shape {
        let root = self.patterns.new_branch();
        phrases.iter().for_each(|words| self.patterns.insert(root, words));
        Shape {
            node: self.add(Node::Phrases(root)),
            first: Some(phrases.iter().filter_map(|words| words.first().copied()).collect()),
            shortest: phrases.iter().map(Vec::len).min().unwrap_or(0),
            outline: Outline::literals(&self.vocabulary, phrases),
            has_wildcards: false,
            work: 1,
        }
    }

    fn sequence(&mut self, parts: &[Part], scope: usize) -> Result<Shape> {
        let mut whole = Shape { first: Some(Vec::new()), ..Shape::default() };
        let shapes = parts.iter().map(|part| self.part(part, scope)).collect::<Result<Vec<_>>>()?;
        for shape in &shapes {
            if whole.shortest == 0 {
                whole.first = whole.first.zip(shape.first.as_ref()).map(|(first, more)| [&first[..], more].concat());
            }
            whole.has_wildcards |= shape.has_wildcards;
            (whole.shortest, whole.work) = (whole.shortest + shape.shortest, whole.work + shape.work);
        }
        if whole.work > MAX_WORK {
            return Err(Error::policy("this phrase uses too many lists within lists"));
        }
        whole.outline = Outline::sequence(&shapes.iter().map(|shape| &shape.outline).collect::<Vec<_>>());
        let nodes: Vec<NodeId> = shapes.iter().map(|shape| shape.node).collect();
        whole.node = if let [only] = nodes[..] { only } else { self.add(Node::Sequence(nodes)) };
        Ok(whole)
    }

    fn part(&mut self, part: &Part, scope: usize) -> Result<Rc<Shape>> {
        let (node, first, shortest) = match part {
            Part::Words(text) => {
                let words = self.spell(text)?;
                return Ok(Rc::new(self.literals(&[words])));
            }
            Part::Choice(choices) => {
                let (mut shapes, mut plain) = (Vec::new(), Vec::new());
                for choice in choices {
                    match choice.as_slice() {
                        [] => plain.push(Vec::new()),
                        [Part::Words(text)] => plain.push(self.spell(text)?),
                        parts => shapes.push(self.sequence(parts, scope)?),
                    }
                }
                if !plain.is_empty() {
                    shapes.push(self.literals(&plain));
                }
                return Ok(Rc::new(self.choice(shapes)));
            }
            Part::Gap(words) => (Node::Gap(*words), None, 0),
            Part::List(name) => match name.as_str() {
                "number" => (Node::Number, Some(self.number.0.clone()), 1),
                "word" => (Node::AnyWord, None, 1),
                "name" => (Node::Capitalised, None, 1),
                "ticker" => (Node::Ticker, None, 1),
                "start" => (Node::ClauseStart, Some(Vec::new()), 0),
                _ => return self.list(name, scope),
            },
        };
        let outline = match node {
            Node::Number => self.number.1.clone(),
            Node::ClauseStart => Outline::wordless(),
            _ => Outline::default(),
        };
        Ok(Rc::new(Shape { node: self.add(node), first, shortest, outline, has_wildcards: true, work: 1 }))
    }

    fn list(&mut self, name: &str, scope: usize) -> Result<Rc<Shape>> {
        let visible = &self.scopes[..scope];
        let found =
            visible.iter().enumerate().rev().find_map(|(index, lists)| Some((index, lists.get_key_value(name)?)));
        let Some((home, (name, phrases))) = found else {
            let known = visible.iter().rev().flat_map(|lists| lists.keys()).map(|name| name.as_str());
            return Err(Error::policy(format!("there is no list named `{name}` under `words`"))
                .suggest(name, known.chain(BUILT_IN)));
        };
        match self.lists.get(&(home, name.as_str())) {
            Some(Some(shape)) => return Ok(shape.clone()),
            Some(None) => return Err(name.error(format!("the list `{name}` uses itself"))),
            None if phrases.is_empty() => {
                return Err(name.error(format!("the list `{name}` is empty, so it can never match")));
            }
            None if self.nesting >= 8 => return Err(name.error("lists are nested more than 8 deep")),
            None => {}
        }
        self.lists.insert((home, name), None);
        self.nesting += 1;
        let shapes = self.compile_all(&phrases.iter().collect::<Vec<_>>(), home + 1)?;
        self.nesting -= 1;
        let shape = Rc::new(self.choice(shapes));
        self.lists.insert((home, name), Some(shape.clone()));
        Ok(shape)
    }

    fn choice(&mut self, mut shapes: Vec<Shape>) -> Shape {
        if let (1, Some(only)) = (shapes.len(), shapes.last_mut()) {
            return std::mem::take(only);
        }
        let first: Option<Vec<&[u32]>> = shapes.iter().map(|shape| shape.first.as_deref()).collect();
        Shape {
            first: first.map(|first| first.concat()),
            outline: Outline::choice(&shapes.iter().map(|shape| &shape.outline).collect::<Vec<_>>()),
            shortest: shapes.iter().map(|shape| shape.shortest).min().unwrap_or(0),
            has_wildcards: shapes.iter().any(|shape| shape.has_wildcards),
            work: shapes.iter().map(|shape| shape.work).sum(),
            node: self.add(Node::Choice(shapes.iter().map(|shape| shape.node).collect())),
        }
    }
}

/// Among first words, stands for any number written in digits. No token has this number, as "0" is no mark.
pub(super) const DIGITS: u32 = b'0' as u32;

/// The words under which a token is looked up in a table of first words.
#[inline]
pub(super) fn first_words(token: &Token) -> impl Iterator<Item = u32> {
    std::iter::once(token.word).chain((token.kind == Kind::Number).then_some(DIGITS))
}
