//! Spells out the Unicode classes and letter cases in a regex. The parser's own tables would add 30 KB to the wasm module.

use std::sync::LazyLock;

use regex_syntax::ast::{self, Ast, ClassSet, ClassSetItem, Flag, FlagsItemKind};

use super::fold;
use crate::{Error, Result};

// Each number in these is the step from the one before, which compresses well.
include!(concat!(env!("OUT_DIR"), "/regex_tables.rs"));

/// Ranges that one regex may come to.
const MAX_RANGES: usize = 1 << 18;
const NOWHERE: ast::Span = {
    let start = ast::Position { offset: 0, line: 1, column: 1 };
    ast::Span { start, end: start }
};

type Ranges = Vec<(char, char)>;

/// Each character that has other cases, in order, with one of those.
static OTHER_CASES: LazyLock<Vec<(char, char)>> = LazyLock::new(|| {
    let mut code = 0;
    let pair = |&(step, distance): &(i32, i32)| {
        code += step;
        char::from_u32(code as u32).zip(char::from_u32((code + distance) as u32))
    };
    CASES.iter().filter_map(pair).collect()
});

#[derive(Clone, Copy)]
struct Speller {
    ignore_case: bool,
    is_unicode: bool,
    ranges: usize,
}

/// Puts each `\p{...}` in brackets of its own, so that the hyphen of `[\p{L}-']` makes no range.
pub(super) fn bracket_categories(pattern: &str) -> String {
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

pub(super) fn spell_out(ast: &mut Ast, ignore_case: bool) -> Result<()> {
    Speller { ignore_case, is_unicode: true, ranges: 0 }.ast(ast)
}

impl Speller {
    fn ast(&mut self, ast: &mut Ast) -> Result<()> {
        let mut item = match ast {
            Ast::Empty(_) | Ast::Dot(_) | Ast::Assertion(_) => return Ok(()),
            Ast::Flags(set) => {
                self.take_flags(&mut set.flags);
                return Ok(());
            }
            Ast::Repetition(repetition) => return self.ast(&mut repetition.ast),
            Ast::Concat(parts) => return parts.asts.iter_mut().try_for_each(|part| self.ast(part)),
            Ast::Alternation(parts) => return parts.asts.iter_mut().try_for_each(|part| self.ast(part)),
            Ast::Group(group) => {
                let outer = *self;
                if let ast::GroupKind::NonCapturing(flags) = &mut group.kind {
                    self.take_flags(flags);
                }
                self.ast(&mut group.ast)?;
                *self = Self { ranges: self.ranges, ..outer };
                return Ok(());
            }
            Ast::ClassBracketed(class) => return self.set(&mut class.kind),
            Ast::Literal(literal) => ClassSetItem::Literal((**literal).clone()),
            Ast::ClassPerl(class) => ClassSetItem::Perl((**class).clone()),
            Ast::ClassUnicode(class) => ClassSetItem::Unicode((**class).clone()),
        };
        self.item(&mut item)?;
        if let ClassSetItem::Bracketed(class) = item {
            *ast = Ast::ClassBracketed(class);
        }
        Ok(())
    }

    /// The parser must not see the flag for letter case.
    fn take_flags(&mut self, flags: &mut ast::Flags) {
        self.ignore_case = flags.flag_state(Flag::CaseInsensitive).unwrap_or(self.ignore_case);
        self.is_unicode = flags.flag_state(Flag::Unicode).unwrap_or(self.is_unicode);
        flags.items.retain(|item| item.kind != FlagsItemKind::Flag(Flag::CaseInsensitive));
    }

    fn set(&mut self, set: &mut ClassSet) -> Result<()> {
        match set {
            ClassSet::Item(item) => self.item(item),
            ClassSet::BinaryOp(operation) => self.set(&mut operation.lhs).and_then(|()| self.set(&mut operation.rhs)),
        }
    }

    fn item(&mut self, item: &mut ClassSetItem) -> Result<()> {
        use ast::ClassAsciiKind::{Blank, Cntrl, Digit, Punct, Space, Xdigit};

        let (mut members, negated) = match item {
            ClassSetItem::Bracketed(class) => return self.set(&mut class.kind),
            ClassSetItem::Union(union) => return union.items.iter_mut().try_for_each(|item| self.item(item)),
            ClassSetItem::Literal(literal) => (self.other_cases(literal.c, literal.c), false),
            ClassSetItem::Range(range) => (self.other_cases(range.start.c, range.end.c), false),
            ClassSetItem::Ascii(class)
                if self.ignore_case && !matches!(class.kind, Blank | Cntrl | Digit | Punct | Space | Xdigit) =>
            {
                ([self.other_cases('A', 'Z'), self.other_cases('a', 'z')].concat(), std::mem::take(&mut class.negated))
            }
            ClassSetItem::Perl(class) if self.is_unicode => (perl(&class.kind), class.negated),
            ClassSetItem::Unicode(class) => {
                let mut own = category(&class.kind)?;
                own.retain(|range| self.is_unicode || range.1.is_ascii());
                (
                    own.iter().flat_map(|range| self.other_cases(range.0, range.1)).chain(own.clone()).collect(),
                    class.negated,
                )
            }
            ClassSetItem::Empty(_) | ClassSetItem::Ascii(_) | ClassSetItem::Perl(_) => return Ok(()),
        };
        if members.is_empty() {
            return Ok(());
        }
        members.dedup_by(|next, last| (u32::from(last.1) + 1 == u32::from(next.0)).then(|| last.1 = next.1).is_some());
        self.ranges += members.len();
        if self.ranges > MAX_RANGES {
            return Err(super::regex::too_large());
        }
        let literal = |c| ast::Literal { span: NOWHERE, kind: ast::LiteralKind::Verbatim, c };
        let range = |(start, end)| {
            ClassSetItem::Range(ast::ClassSetRange { span: NOWHERE, start: literal(start), end: literal(end) })
        };
        let written = std::mem::replace(item, ClassSetItem::Empty(NOWHERE));
        let written = Some(written).filter(|item| !matches!(item, ClassSetItem::Perl(_) | ClassSetItem::Unicode(_)));
        let kind = ClassSet::union(ast::ClassSetUnion {
            span: NOWHERE,
            items: members.into_iter().map(range).chain(written).collect(),
        });
        *item = ClassSetItem::Bracketed(Box::new(ast::ClassBracketed { span: NOWHERE, negated, kind }));
        Ok(())
    }

    fn other_cases(&self, first: char, last: char) -> Ranges {
        let cases: &[(char, char)] = if self.ignore_case { &OTHER_CASES } else { &[] };
        let inside = cases[cases.partition_point(|pair| pair.0 < first)..].iter().take_while(|pair| pair.0 <= last);
        let added = inside.filter(|pair| !(first..=last).contains(&pair.1));
        added
            .filter(|pair| self.is_unicode || pair.0.is_ascii() && pair.1.is_ascii())
            .map(|pair| (pair.1, pair.1))
            .collect()
    }
}

fn perl(kind: &ast::ClassPerlKind) -> Ranges {
    let steps = match kind {
        ast::ClassPerlKind::Digit => DIGITS,
        ast::ClassPerlKind::Space => SPACES,
        ast::ClassPerlKind::Word => WORD,
    };
    let mut last = 0;
    let range = |&[gap, length]: &[u32; 2]| {
        last += gap + length;
        char::from_u32(last - length).zip(char::from_u32(last))
    };
    steps.as_chunks().0.iter().filter_map(range).collect()
}

fn category(kind: &ast::ClassUnicodeKind) -> Result<Ranges> {
    let name = match kind {
        ast::ClassUnicodeKind::OneLetter(letter) => letter.to_string(),
        ast::ClassUnicodeKind::Named(name) => name.clone(),
        ast::ClassUnicodeKind::NamedValue { .. } => String::new(),
    };
    let is_letter = |c: char| c.is_alphabetic() && !c.is_numeric() && !fold::is_combining(c);
    let has: &dyn Fn(char) -> bool = match name.as_str() {
        "L" => &is_letter,
        "Lu" => &|c| c.is_uppercase() && is_letter(c),
        "Ll" => &|c| c.is_lowercase() && is_letter(c),
        "M" => &fold::is_combining,
        "N" => &char::is_numeric,
        "Nd" => return Ok(perl(&ast::ClassPerlKind::Digit)),
        _ => {
            return Err(Error::policy("invalid regular expression: `\\p` takes the category L, Lu, Ll, M, N or Nd")
                .with_help("list other characters in brackets, such as [$€£] or [а-я]"));
        }
    };
    let mut ranges = Ranges::new();
    for c in ('\0'..='\u{3ffff}').filter(|&c| has(c)) {
        match ranges.last_mut() {
            Some(last) if u32::from(last.1) + 1 == u32::from(c) => last.1 = c,
            _ => ranges.push((c, c)),
        }
    }
    Ok(ranges)
}

#[test]
fn the_result_is_that_of_the_parser_with_its_own_tables() {
    let pieces = r"a K s ß σ É я 7 \d \D \s \w \W (?u:\p{Nd}) . [a-f] [^k] [Ж-я] [\w-] [^\d\s] [[:upper:]] [[:^lower:]x] [[:punct:]] [a-z&&[^K]] [\w--A] \xe9 (?i) (?-i) (?-u) (?u) (?i: (?-u: ( ) ) | + {2}";
    let (pieces, mut random, mut compared) = (Vec::from_iter(pieces.split(' ')), fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let pattern: String = (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (Ok(mut ast), ignore_case) = (ast::parse::Parser::new().parse(&pattern), random.bool()) else { continue };
        spell_out(&mut ast, ignore_case).unwrap();
        let spelt = regex_syntax::hir::translate::Translator::new().translate(&pattern, &ast).ok();
        let expected = regex_syntax::ParserBuilder::new().case_insensitive(ignore_case).build().parse(&pattern).ok();
        compared += usize::from(expected.is_some());
        assert!(spelt == expected, "{pattern} with ignore_case {ignore_case}");
    }
    assert!(compared > 1000);
}
