//! Works out the needs of each pattern from those of its parts.

use std::rc::Rc;

use super::feature::Feature;
use super::needs::{Clue, Edge, Need, Tip, Word, alone, paired};
use crate::check::language::grammar;
use crate::check::language::vocabulary::{FIRST_WORD, Vocabulary};
use crate::check::matcher::pattern::{END, Node, NodeId, Patterns};
use crate::text::fold::{self, Class};
use crate::text::reader::Kind;

/// The commonest words of English replies, commonest first. They steer the prefilter, and change no verdict.
const COMMON_WORDS: &str = include_str!("common_words.txt");
/// For the other words, by their length.
const UNCOMMON: [u32; 6] = [60, 60, 10, 4, 2, 1];
const DIGIT: Word = (Feature::DIGIT, 15_000);
const SIGN_COMMONNESS: u32 = 800;

/// What is known of every match of a phrase. The default knows nothing.
#[derive(Clone, Default)]
pub(crate) struct Outline {
    /// A match meets all of these.
    pub needs: Vec<Rc<Need>>,
    /// Of a choice: the needs of each alternative.
    alternatives: Rc<[Vec<Rc<Need>>]>,
    head: Edge,
    tail: Edge,
    /// It can run into a second sentence. Its needs are then those of the first.
    pub crosses_sentences: bool,
}

impl Outline {
    fn wordless() -> Self {
        let edge = Edge::new(Vec::new(), true);
        Self { head: edge.clone(), tail: edge, ..Self::default() }
    }

    fn one_of(words: Vec<Word>) -> Self {
        let need = Need::listed(words.iter().copied().map(alone).collect());
        let edge = Edge::new(words.into_iter().map(|word| Tip { word, rarest: alone(word) }).collect(), false);
        Self { needs: vec![need], head: edge.clone(), tail: edge, ..Self::default() }
    }

    fn sequence(parts: &[&Outline]) -> Self {
        let crossing = parts.iter().position(|part| part.crosses_sentences);
        let first_sentence = &parts[..crossing.map_or(parts.len(), |crossing| crossing + 1)];
        let head = |parts: &[&Outline]| Edge::of_row(&mut parts.iter().map(|part| &part.head));
        let tail = |parts: &[&Outline]| Edge::of_row(&mut parts.iter().rev().map(|part| &part.tail));
        let mut needs: Vec<Rc<Need>> = first_sentence.iter().flat_map(|part| part.needs.iter().cloned()).collect();
        for (before, after) in (1..first_sentence.len()).map(|index| first_sentence.split_at(index)) {
            needs.extend(Need::junction(&tail(before), &head(after)));
        }
        let (head, tail) = if crossing.is_some() { Default::default() } else { (head(parts), tail(parts)) };
        Self { needs, alternatives: Rc::default(), head, tail, crosses_sentences: crossing.is_some() }
    }

    fn choice(choices: &[&Outline]) -> Self {
        let rarest = choices.iter().map(|choice| choice.needs.iter().min_by_key(|need| need.cost).cloned());
        let edge = |pick: fn(&Outline) -> &Edge| {
            let edges: Vec<&Edge> = choices.iter().map(|choice| pick(choice)).collect();
            Edge::union(&edges, edges.iter().any(|edge| edge.may_be_wordless))
        };
        Self {
            needs: rarest.collect::<Option<Vec<_>>>().map(Need::union).into_iter().collect(),
            alternatives: choices.iter().flat_map(|choice| choice.ways().iter().cloned()).collect(),
            head: edge(|choice| &choice.head),
            tail: edge(|choice| &choice.tail),
            crosses_sentences: choices.iter().any(|choice| choice.crosses_sentences),
        }
    }

    /// A match meets all the needs of one of these.
    pub fn ways(&self) -> &[Vec<Rc<Need>>] {
        if self.alternatives.is_empty() { std::slice::from_ref(&self.needs) } else { &self.alternatives }
    }
}

/// Works out the outline of each node once.
pub(crate) struct Outliner<'a> {
    patterns: &'a Patterns,
    vocabulary: &'a Vocabulary,
    /// By their numbers.
    words: Vec<Word>,
    known: Vec<Option<Rc<Outline>>>,
    /// Shared by every number, and so are its needs.
    number: Option<Rc<Outline>>,
}

impl<'a> Outliner<'a> {
    pub fn new(patterns: &'a Patterns, vocabulary: &'a Vocabulary) -> Self {
        let word = |spelling: &str| match spelling.chars().next().map(fold::classify) {
            Some(Class::Digit) => DIGIT,
            Some(Class::Letter | Class::Glyph) => (Feature::of(Kind::Word, spelling), UNCOMMON[spelling.len().min(5)]),
            _ => (Feature::of(Kind::Mark, spelling), SIGN_COMMONNESS),
        };
        let marks = (0..FIRST_WORD as u8).map(|mark| word(char::from(mark).encode_utf8(&mut [0])));
        let mut words: Vec<Word> = marks.chain(vocabulary.words().map(|known| word(known.0))).collect();
        for (common, rank) in COMMON_WORDS.split_ascii_whitespace().zip(2..) {
            // By Zipf's law.
            words[vocabulary.find_exact(common) as usize].1 = 60_000 / rank;
        }
        Self { patterns, vocabulary, words, known: vec![None; patterns.len()], number: None }
    }

    pub fn outline(&mut self, node: NodeId) -> Rc<Outline> {
        if let Some(known) = &self.known[node as usize] {
            return known.clone();
        }
        let outline = match self.patterns.node(node) {
            Node::Phrases(root) => self.phrases(root),
            whole @ (Node::Sequence(parts) | Node::Choice(parts)) => {
                let parts: Vec<Rc<Outline>> = self.patterns.parts(node, parts).map(|part| self.outline(part)).collect();
                let parts: Vec<&Outline> = parts.iter().map(|part| &**part).collect();
                if matches!(whole, Node::Choice(_)) { Outline::choice(&parts) } else { Outline::sequence(&parts) }
            }
            Node::Number => {
                let words = grammar::number_words(self.vocabulary).map(|word| self.words[word as usize]).chain([DIGIT]);
                return self.number.get_or_insert_with(|| Outline::one_of(words.collect()).into()).clone();
            }
            Node::ClauseStart => Outline::wordless(),
            Node::Gap(_) | Node::AnyWord | Node::Capitalised | Node::Ticker | Node::Symbol | Node::Ending(_) => {
                Outline::default()
            }
        };
        self.known[node as usize].insert(outline.into()).clone()
    }

    fn phrases(&self, root: u32) -> Outline {
        let (mut rarest, mut heads, mut tails) = (Vec::new(), Vec::new(), Vec::new());
        let (mut may_be_wordless, mut crosses_sentences) = (false, false);
        self.patterns.tries.for_each_phrase(root, &mut Vec::new(), &mut |phrase| {
            let words = phrase.iter().take_while(|&&word| word != END).map(|&word| self.words[word as usize]);
            let words: Vec<Word> = words.filter(|word| word.0 != Feature::NONE).collect();
            let clues = words.iter().copied().map(alone).chain(words.windows(2).map(|pair| paired(pair[0], pair[1])));
            crosses_sentences |= phrase.contains(&END);
            match clues.min_by_key(|clue: &Clue| clue.1) {
                Some(clue) => {
                    rarest.push(clue);
                    heads.push(Tip { word: words[0], rarest: clue });
                    tails.push(Tip { word: words[words.len() - 1], rarest: clue });
                }
                None => may_be_wordless = true,
            }
        });
        let edge = |words| if crosses_sentences { Edge::default() } else { Edge::new(words, may_be_wordless) };
        Outline {
            needs: if may_be_wordless { Vec::new() } else { vec![Need::listed(rarest)] },
            alternatives: Rc::default(),
            head: edge(heads),
            tail: edge(tails),
            crosses_sentences,
        }
    }
}
