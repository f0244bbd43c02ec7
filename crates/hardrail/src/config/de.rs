//! Feeds the tree to serde, with errors in the policy author's words.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::node::{Content, Node};
use super::slips::has_bullet;
use super::table::SORTED;
use super::values::SPANNED;
use crate::{Error, Result};

impl de::Error for Error {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Error::policy(message.to_string())
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        let error = Error::policy(format!("unknown key `{field}`"));
        match field.starts_with('\u{a0}') {
            true => error.with_help("this line is indented with no-break spaces; use plain ones"),
            false => error.suggest(field, expected.iter().copied()),
        }
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Error::policy(format!("unknown value `{variant}`")).suggest(variant, expected.iter().copied())
    }

    fn missing_field(field: &'static str) -> Self {
        Error::policy(format!("the key `{field}` is missing"))
    }
}

impl Node {
    fn mismatch(&self, expected: &str) -> Error {
        let found = match self.content {
            Content::Null => "nothing",
            Content::Scalar { .. } => "text",
            Content::List(_) => "a list",
            Content::Map(_) => "keys and values",
        };
        let error = Error::policy(format!("expected {expected}, found {found}")).at(self.place);
        match self.content {
            Content::Null => error.with_help(
                "give it a value or remove it; an empty list is [], and text that starts with # needs quotes",
            ),
            Content::Map(_) if expected == "text" => error.with_help("put quotes around text that holds `: `"),
            _ => error,
        }
    }

    /// The place of text that does is only its first character.
    fn spans_lines(&self, text: &str) -> bool {
        self.place.is_some_and(|place| place.width == 1) && text.contains(' ')
    }

    fn unquoted(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar { text, quoted: false } => Some(text),
            _ => None,
        }
    }

    fn entries(&self, is_sorted: bool) -> Result<Entries<'_>> {
        let nodes: &[Node] = match &self.content {
            Content::Map(nodes) => nodes,
            Content::Null => &[],
            _ => return Err(self.mismatch("keys and values")),
        };
        let mut pairs: Vec<&[Node]> = nodes.chunks_exact(2).collect();
        if is_sorted {
            pairs.sort_by_key(|pair| pair[0].text());
        }
        Ok(Entries { pairs: pairs.into_iter(), value: self })
    }

    fn located<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.place))
    }
}

struct Entries<'a> {
    pairs: std::vec::IntoIter<&'a [Node]>,
    /// That of the last key.
    value: &'a Node,
}

impl<'de> MapAccess<'de> for Entries<'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let Some([key, value]) = self.pairs.next() else { return Ok(None) };
        self.value = value;
        seed.deserialize(key).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        seed.deserialize(self.value).map_err(|error| error.at(self.value.place))
    }
}

impl<'de> IntoDeserializer<'de, Error> for &'de Node {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for &'de Node {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.located(match &self.content {
            Content::Null => visitor.visit_unit(),
            Content::List(_) => self.deserialize_seq(visitor),
            Content::Map(_) => self.deserialize_map(visitor),
            Content::Scalar { text, quoted: true } => visitor.visit_str(text),
            Content::Scalar { text, .. } => match (&**text, text.parse::<serde_json::Number>().ok()) {
                ("true" | "True" | "TRUE", _) => visitor.visit_bool(true),
                ("false" | "False" | "FALSE", _) => visitor.visit_bool(false),
                (_, Some(number)) => number.deserialize_any(visitor).map_err(de::Error::custom),
                _ => visitor.visit_str(text),
            },
        })
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.unquoted().map(str::to_ascii_lowercase).as_deref() {
            Some("true" | "yes") => visitor.visit_bool(true),
            Some("false" | "no") => visitor.visit_bool(false),
            _ => Err(self.mismatch("true or false")),
        }
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = self.unquoted().and_then(|text| text.trim_end_matches(".0").parse().ok());
        visitor.visit_u32(number.ok_or_else(|| self.mismatch("a whole number from 0 to 4,294,967,295"))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.located(visitor.visit_str(self.text().ok_or_else(|| self.mismatch("text"))?))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    /// A key that is present must have a value.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.located(visitor.visit_some(self))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let items = match &self.content {
            Content::List(items) => items,
            Content::Scalar { text, quoted: false } if has_bullet(text) || self.spans_lines(text) => {
                return Err(self.mismatch("a list").with_help("start each item with a plain hyphen and a space"));
            }
            // `deny: delete, merge` must not become one name that matches nothing.
            Content::Scalar { text, quoted } if *quoted || !text.contains([',', ';']) => std::slice::from_ref(self),
            Content::Scalar { .. } => {
                return Err(self
                    .mismatch("a list")
                    .with_help("put [brackets] around a list, or quotes around one item"));
            }
            _ => return Err(self.mismatch("a list")),
        };
        self.located(visitor.visit_seq(SeqDeserializer::new(items.iter())))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.located(visitor.visit_map(&mut self.entries(name == SORTED)?))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.located(
            visitor
                .visit_enum(self.text().ok_or_else(|| self.mismatch("text"))?.to_ascii_lowercase().into_deserializer()),
        )
    }

    /// Hands `Spanned` its place, packed into a key, and the node as that key's value.
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        if name != SPANNED {
            return self.located(visitor.visit_newtype_struct(self));
        }
        let place = self.place.map_or(0, |place| {
            u64::from(place.line) << 40 | u64::from(place.column) << 16 | u64::from(place.width.min(0xffff))
        });
        self.located(visitor.visit_map(MapDeserializer::new(std::iter::once((place, self)))))
    }

    /// Asked for by values that are either text or keys and values, so that `100` stays the text that was typed.
    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if matches!(self.content, Content::Map(_)) {
            self.deserialize_map(visitor)
        } else {
            self.deserialize_str(visitor)
        }
    }

    forward_to_deserialize_any! { i8 i16 i32 i64 u8 u16 u64 f32 f64 char byte_buf unit unit_struct tuple tuple_struct ignored_any }
}
