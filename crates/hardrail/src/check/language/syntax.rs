//! The rule language: a phrase is its own words, plus `<list>`, `<-ending>`, `(this|that)`, `(optional)?` and ` ... ` for a gap.

use crate::config::without_curly_quotes;
use crate::{Error, Result};

const DEFAULT_GAP: u8 = 4;
const MAX_GAP: u8 = 20;
const MAX_NESTING: usize = 8;
/// Spellings that one word may stand for, as `invest(s|ed)?` stands for three.
const MAX_SPELLINGS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Part {
    Words(String),
    List(String),
    Ending(String),
    Gap(u8),
    /// An empty sequence among the choices makes them optional.
    Choice(Vec<Vec<Part>>),
}

pub(crate) fn parse(phrase: &str) -> Result<Vec<Part>> {
    if phrase.len() > 4096 {
        return Err(Error::policy("this phrase is longer than a rule may match"));
    }
    let is_wrapped = phrase.len() > 2 && phrase.starts_with('/') && phrase.ends_with('/') && phrase.contains(' ');
    if is_wrapped
        || phrase.starts_with('^')
        || ["\\b", "\\s+", "\\s*", "\\d", "\\w", ".*"].iter().any(|mark| phrase.contains(mark))
    {
        return Err(Error::policy("this seems to be a regex, and would be matched letter for letter")
            .with_help("put it under `regex`"));
    }
    // A word processor makes one character of the three dots.
    let parts = sequence(&without_curly_quotes(phrase.trim()).replace(" … ", " ... "), 0)?;
    if matches!(parts.first(), Some(Part::Gap(_))) || matches!(parts.last(), Some(Part::Gap(_))) {
        return Err(Error::policy("a gap must stand between two words"));
    }
    Ok(parts)
}

fn sequence(phrase: &str, depth: usize) -> Result<Vec<Part>> {
    if depth > MAX_NESTING {
        return Err(Error::policy("the brackets in this phrase are nested too deeply"));
    }
    let (mut parts, mut words, mut rest) = (Vec::new(), String::new(), phrase);
    while let Some(c) = rest.chars().next() {
        let special = match c {
            '<' => list(rest),
            '.' if words.ends_with(' ') || (words.is_empty() && depth > 0) => gap(rest, depth > 0)?,
            '(' => choice(rest, depth)?,
            _ => None,
        };
        let Some((part, after)) = special else {
            refuse_slip(&words, rest)?;
            let escaped =
                rest.strip_prefix('\\').and_then(|rest| rest.chars().next()).filter(char::is_ascii_punctuation);
            let length = c.len_utf8() + usize::from(escaped.is_some());
            words.push_str(&rest[..length]);
            rest = &rest[length..];
            continue;
        };
        let stem = words.split_off(words.trim_end_matches(char::is_alphabetic).len());
        let (ending, after) = after.split_at(after.len() - after.trim_start_matches(char::is_alphabetic).len());
        if !words.trim().is_empty() {
            parts.push(Part::Words(words));
        }
        parts.extend(attach(&stem, part, ending)?);
        (words, rest) = (String::new(), after);
    }
    if !words.trim().is_empty() {
        parts.push(Part::Words(words));
    }
    Ok(parts)
}

/// Marks that other pattern languages give a meaning, and that here would have none.
fn refuse_slip(before: &str, rest: &str) -> Result<()> {
    let follows_word = before.trim_end().ends_with(char::is_alphabetic);
    if follows_word && rest.starts_with('|') {
        Err(Error::policy("this `|` would be part of the phrase")
            .with_help("put brackets around a choice: (this|that)"))
    } else if follows_word && rest.starts_with('*') && !before.contains('*') && rest.matches('*').count() == 1 {
        Err(Error::policy("this `*` would be no wildcard")
            .with_help("write the endings as guarantee(d|s)?, or a gap as ` ... `"))
    } else {
        Ok(())
    }
}

/// Letters that touch a choice belong to each of its spellings.
fn attach(stem: &str, part: Part, ending: &str) -> Result<Vec<Part>> {
    let words = |text: &str| (!text.is_empty()).then(|| Part::Words(text.to_owned()));
    match part {
        Part::Choice(choices) if !stem.is_empty() || !ending.is_empty() => {
            let spell = |choice: &Vec<Part>| match choice.as_slice() {
                [] => Some(vec![Part::Words(format!("{stem}{ending}"))]),
                [Part::Words(middle)] => Some(vec![Part::Words(format!("{stem}{middle}{ending}"))]),
                _ => None,
            };
            let spellings =
                choices.iter().map(spell).collect::<Option<Vec<_>>>().filter(|all| all.len() <= MAX_SPELLINGS);
            Ok(vec![Part::Choice(
                spellings.ok_or_else(|| Error::policy("a choice inside a word may hold only letters"))?,
            )])
        }
        part => Ok(words(stem).into_iter().chain([part]).chain(words(ending)).collect()),
    }
}

fn list(rest: &str) -> Option<(Part, &str)> {
    let (name, after) = rest[1..].split_once('>')?;
    if let Some(ending) =
        name.strip_prefix('-').filter(|ending| ending.len() > 2 && ending.chars().all(char::is_alphabetic))
    {
        return Some((Part::Ending(ending.to_owned()), after));
    }
    if !name.starts_with(char::is_alphabetic) || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return None;
    }
    let part = Part::List(name.to_owned());
    Some(match after.strip_prefix('?') {
        Some(after) => (Part::Choice(vec![vec![part], Vec::new()]), after),
        None => (part, after),
    })
}

fn gap(rest: &str, may_end: bool) -> Result<Option<(Part, &str)>> {
    let Some(rest) = rest.strip_prefix("...") else { return Ok(None) };
    let (size, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    if !(after.starts_with(' ') || after.is_empty() && may_end) {
        return Ok(None);
    }
    let size = if size.is_empty() { Some(DEFAULT_GAP) } else { size.parse().ok().filter(|&size| size <= MAX_GAP) };
    Ok(Some((Part::Gap(size.ok_or_else(|| Error::policy("a gap may span at most 20 words"))?), after)))
}

/// Brackets with no `|` inside and no `?` after them, as in `401(k)`, are ordinary text.
fn choice(rest: &str, depth: usize) -> Result<Option<(Part, &str)>> {
    let (mut open, mut start, mut choices) = (0, 1, Vec::new());
    for (index, byte) in rest.bytes().enumerate().filter(|&(index, _)| !rest.as_bytes()[..index].ends_with(b"\\")) {
        match byte {
            b'(' => open += 1,
            b'|' if open == 1 => choices.push(&rest[std::mem::replace(&mut start, index + 1)..index]),
            b')' if open > 1 => open -= 1,
            b')' => {
                choices.push(&rest[start..index]);
                let optional = rest[index + 1..].strip_prefix('?');
                choices.extend(optional.map(|_| ""));
                if choices.len() == 1 {
                    return Ok(None);
                }
                let choices =
                    choices.into_iter().map(|choice| sequence(choice.trim(), depth + 1)).collect::<Result<_>>()?;
                return Ok(Some((Part::Choice(choices), optional.unwrap_or(&rest[index + 1..]))));
            }
            _ => {}
        }
    }
    if choices.is_empty() { Ok(None) } else { Err(Error::policy("a bracket in this phrase is never closed")) }
}
