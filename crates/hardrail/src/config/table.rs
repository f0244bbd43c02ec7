//! Values by name, as a policy lists them.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Text;

// Sorted, so that the order of keys does not change the fingerprint.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, transparent))]
pub(crate) struct Table<T>(
    #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, T>"))] Vec<(Text, T)>,
);

impl<T> Table<T> {
    pub fn keys(&self) -> impl Iterator<Item = &Text> {
        self.iter().map(|entry| &entry.0)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.iter().map(|entry| &entry.1)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.binary_search_by(|entry| entry.0.as_str().cmp(name)).ok()
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.position(name).map(|index| &self[index].1)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> std::ops::Deref for Table<T> {
    type Target = [(Text, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a, T> IntoIterator for &'a Table<T> {
    type Item = &'a (Text, T);
    type IntoIter = std::slice::Iter<'a, (Text, T)>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// The keys must differ, and be in order.
impl<T> FromIterator<(Text, T)> for Table<T> {
    fn from_iter<I: IntoIterator<Item = (Text, T)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(key, value)| (key, value)))
    }
}

/// Asks the document for its entries in the order of their keys.
pub(super) const SORTED: &str = "$sorted";

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Table<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("keys and values")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut entries = Vec::new();
                while let Some(entry) = map.next_entry()? {
                    entries.push(entry);
                }
                Ok(Table(entries))
            }
        }
        deserializer.deserialize_struct(SORTED, &[], Entries(PhantomData))
    }
}
