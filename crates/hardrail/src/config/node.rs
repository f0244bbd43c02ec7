//! A YAML or JSON document as a tree whose nodes know their place.

use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Span};
use serde_json::Value;

use super::slips;
use crate::error::Place;
use crate::limits::{MAX_DEPTH, MAX_POLICY, admit_value, too_deep};
use crate::text::{Map, Set, among};
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Node {
    pub content: Content,
    pub place: Option<Place>,
    /// Bytes and levels with aliases expanded.
    size: usize,
    depth: usize,
}

#[derive(Clone)]
pub(super) enum Content {
    Null,
    /// Unquoted text may also be read as a number or a boolean.
    Scalar {
        text: Rc<str>,
        quoted: bool,
    },
    List(Rc<[Node]>),
    /// Keys and values in turn.
    Map(Rc<[Node]>),
}

impl Node {
    fn new(content: Content, place: Option<Place>) -> Result<Self> {
        let (size, depth) = match &content {
            Content::Null => (1, 0),
            Content::Scalar { text, .. } => (1 + text.len(), 0),
            Content::List(nodes) | Content::Map(nodes) => {
                nodes.iter().fold((1, 1), |(size, depth): (usize, usize), node| {
                    (size.saturating_add(node.size), depth.max(node.depth + 1))
                })
            }
        };
        match () {
            () if size > MAX_POLICY => Err(super::too_large().at(place)),
            () if depth > MAX_DEPTH => Err(too_deep().at(place)),
            () => Ok(Self { content, place, size, depth }),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// The texts under any key `values`, and under a key of `redaction` that may be a misspelling or a misplaced kind.
    pub fn values_to_hide(&self) -> Vec<String> {
        fn collect(node: &Node, parent: &str, is_hidden: bool, found: &mut Vec<String>) {
            match &node.content {
                Content::Scalar { text, .. } if is_hidden => found.push(text.to_string()),
                Content::List(items) => items.iter().for_each(|item| collect(item, parent, is_hidden, found)),
                Content::Map(nodes) => nodes.chunks_exact(2).for_each(|pair| {
                    let key = pair[0].text().unwrap_or_default();
                    let is_name = key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
                    let is_stray = parent == "redaction" && !among(key, "kinds keep patterns secrets_from_env");
                    // A kind is in small letters and has a list, so any other key may itself be a value.
                    let is_value = !is_name
                        || parent != "values" && !is_stray
                        || matches!(pair[1].content, Content::Null) && is_hidden;
                    collect(&pair[0], parent, (is_hidden || is_stray) && is_value, found);
                    collect(&pair[1], key, is_hidden || is_stray || key == "values", found);
                }),
                _ => {}
            }
        }
        let mut found = Vec::new();
        collect(self, "", false, &mut found);
        found
    }

    pub fn from_value(value: &Value) -> Result<Self> {
        fn convert(value: &Value) -> Result<Node> {
            let string = |text: &str| Node::new(Content::Scalar { text: text.into(), quoted: true }, None);
            let content = match value {
                Value::Null => Content::Null,
                Value::String(text) => return string(text),
                Value::Array(items) => Content::List(items.iter().map(convert).collect::<Result<_>>()?),
                Value::Object(fields) => Content::Map(
                    fields.iter().flat_map(|(key, value)| [string(key), convert(value)]).collect::<Result<_>>()?,
                ),
                plain => Content::Scalar { text: plain.to_string().into(), quoted: false },
            };
            Node::new(content, None)
        }
        admit_value(value)?;
        convert(value)
    }

    pub fn parse(source: &str) -> Result<Self> {
        let is_json =
            source.trim_start().starts_with('{') && serde_json::from_str::<serde::de::IgnoredAny>(source).is_ok();
        let source = if is_json { json_as_yaml(source) } else { source.to_owned() };
        // The lists and maps that have begun: their nodes, their anchor, their place, and whether it is a list.
        let mut open: Vec<(Vec<Node>, usize, Place, bool)> = Vec::new();
        let mut anchors: Map<usize, Node> = Map::default();
        let (mut root, characters) = (None, if is_json { Vec::new() } else { source.chars().collect() });
        for event in Parser::new_from_str(&source) {
            let (event, span) = event.map_err(|error| syntax_error(&error, &source))?;
            let place = place(span);
            let (node, anchor) = match event {
                Event::Scalar(_, _, _, Some(_))
                | Event::SequenceStart(_, Some(_))
                | Event::MappingStart(_, Some(_)) => {
                    return Err(Error::policy("YAML tags are not supported")
                        .with_help("put quotes around text that starts with `!`")
                        .at(Some(place)));
                }
                Event::Scalar(text, style, anchor, _) => {
                    let quoted = style != ScalarStyle::Plain;
                    let is_null = !quoted && matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
                    let is_item = open.last().is_some_and(|open| open.3);
                    if !quoted && !is_json {
                        let range = span.start.index()..span.end.index();
                        slips::refuse(&text, &characters, range, is_item).map_err(|error| error.at(Some(place)))?;
                    }
                    let unquoted = if is_item { slips::unquoted_item } else { slips::without_curly_quotes };
                    let inner = if quoted { &text } else { unquoted(&text) };
                    let (quoted, text) = (quoted || inner.len() < text.len(), inner);
                    (
                        Self::new(
                            if is_null { Content::Null } else { Content::Scalar { text: text.into(), quoted } },
                            Some(place),
                        )?,
                        anchor,
                    )
                }
                Event::Alias(anchor) => (anchors.get(&anchor).cloned().ok_or_else(|| too_deep().at(Some(place)))?, 0),
                Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                    if open.len() >= MAX_DEPTH {
                        return Err(too_deep().at(Some(place)));
                    }
                    open.push((Vec::new(), anchor, place, matches!(event, Event::SequenceStart(..))));
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    let Some((nodes, anchor, place, _)) = open.pop() else { continue };
                    let content =
                        if event == Event::MappingEnd { mapping(nodes)? } else { Content::List(nodes.into()) };
                    (Self::new(content, Some(place))?, anchor)
                }
                _ => continue,
            };
            if anchor != 0 {
                anchors.insert(anchor, node.clone());
            }
            match open.last_mut() {
                Some((nodes, ..)) => nodes.push(node),
                None if matches!(node.content, Content::Null) => {}
                None if root.is_some() => {
                    return Err(Error::policy("a policy is one YAML document, and this is a second one").at(node.place));
                }
                None => root = Some(node),
            }
        }
        root.map_or_else(|| Self::new(Content::Null, None), Ok)
    }
}

fn mapping(mut nodes: Vec<Node>) -> Result<Content> {
    for pair in nodes.chunks_exact_mut(2) {
        if matches!(pair[1].content, Content::Null) {
            pair[1].place = pair[0].place;
        }
    }
    let mut seen = Set::default();
    for key in nodes.iter().step_by(2) {
        let text = key.text().ok_or_else(|| Error::policy("a key must be plain text").at(key.place))?;
        if !seen.insert(text) {
            let help = "merge the two entries, or check this line's indentation";
            return Err(Error::policy(format!("duplicate key `{text}`")).with_help(help).at(key.place));
        }
    }
    Ok(Content::Map(nodes.into()))
}

/// JSON is YAML, but for tabs between tokens and for characters escaped as surrogate pairs.
fn json_as_yaml(source: &str) -> String {
    let source = source.replace('\t', " ");
    let (mut yaml, mut rest) = (String::new(), source.as_str());
    while let Some(at) = rest.find('\\') {
        let pair = rest.get(at..at + 12).filter(|pair| pair[1..].starts_with("ud") || pair[1..].starts_with("uD"));
        let decoded = pair.and_then(|pair| serde_json::from_str::<char>(&format!("\"{pair}\"")).ok());
        yaml.push_str(&rest[..if decoded.is_some() { at } else { at + 2 }]);
        yaml.extend(decoded);
        rest = &rest[at + if decoded.is_some() { 12 } else { 2 }..];
    }
    yaml + rest
}

fn place(span: Span) -> Place {
    let width = if span.end.line() == span.start.line() { span.end.col().saturating_sub(span.start.col()) } else { 1 };
    Place { line: span.start.line() as u32, column: span.start.col() as u32 + 1, width: width as u32 }
}

fn syntax_error(error: &ScanError, source: &str) -> Error {
    let place = place(Span::empty(*error.marker()));
    let line = source.lines().nth(error.marker().line().saturating_sub(1)).unwrap_or_default();
    let help = match line.trim_start_matches(' ').chars().next() {
        Some('\t' | '\u{a0}') => "indent with plain spaces",
        _ => "check the indentation, and put quotes around text that holds `: `, `#`, `@`, `*` or brackets",
    };
    Error::policy(format!("invalid YAML: {}", error.info())).with_help(help).at(Some(place))
}
