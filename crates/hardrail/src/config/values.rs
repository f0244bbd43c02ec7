//! The small value types of a policy: placed text, amounts, durations and dates.

use std::fmt;
use std::marker::PhantomData;

use rust_decimal::Decimal;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;
use crate::error::Place;

pub(super) const SPANNED: &str = "$spanned";

/// A value with the place where the policy wrote it.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub(crate) struct Spanned<T> {
    pub value: T,
    #[serde(skip)]
    pub place: Option<Place>,
}

pub(crate) type Text = Spanned<String>;

impl<T> Spanned<T> {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::policy(message).at(self.place)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self { value: text.to_owned(), place: None }
    }
}

impl<T> std::ops::Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl std::borrow::Borrow<str> for Text {
    fn borrow(&self) -> &str {
        &self.value
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.value)
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Text {}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.value.cmp(&other.value)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Spanned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Placed<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Placed<T> {
            type Value = Spanned<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a value")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let packed = map.next_key::<u64>()?.filter(|&packed| packed != 0);
                let place = packed.map(|n| Place {
                    line: (n >> 40) as u32,
                    column: (n >> 16 & 0xff_ffff) as u32,
                    width: (n & 0xffff) as u32,
                });
                Ok(Spanned { value: map.next_value()?, place })
            }
        }
        deserializer.deserialize_newtype_struct(SPANNED, Placed(PhantomData))
    }
}

/// The exact value of a number as written, if 28 digits can hold it.
pub(crate) fn decimal(text: &str) -> Option<Decimal> {
    let number = if text.contains(['e', 'E']) { Decimal::from_scientific(text) } else { text.parse() };
    number.ok().map(|number: Decimal| number.normalize())
}

/// A number in exact decimal arithmetic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "f64"))]
#[serde(try_from = "String")]
pub(crate) struct Amount(pub Decimal);

impl TryFrom<String> for Amount {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        decimal(&text).map(Self).ok_or("expected a number such as 20 or 19.99, with no currency sign or comma")
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// A length of time, such as `90s`, `15m`, `24h`, `30d`, `6w` or `1y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "String"))]
#[serde(try_from = "String")]
pub(crate) struct Duration {
    pub seconds: u64,
}

const UNITS: [(&str, &str, u64); 6] = [
    ("y", "year", 365 * 86_400),
    ("w", "week", 7 * 86_400),
    ("d", "day", 86_400),
    ("h", "hour", 3600),
    ("m", "minute", 60),
    ("s", "second", 1),
];

impl TryFrom<String> for Duration {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (count, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        // A capital M may mean months.
        let unit = if unit.trim() == "M" { String::new() } else { unit.trim().to_ascii_lowercase() };
        let size = UNITS
            .iter()
            .find(|(short, long, _)| unit == *short || unit.trim_end_matches('s') == *long)
            .map(|unit| unit.2);
        let seconds = count.parse::<u32>().ok().zip(size).map(|(count, size)| u64::from(count) * size);
        seconds.map(|seconds| Self { seconds }).ok_or("expected a length of time such as 90s, 15m, 24h, 30d, 6w or 1y")
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, name, size) =
            UNITS.into_iter().find(|unit| self.seconds.is_multiple_of(unit.2) && self.seconds > 0).unwrap_or(UNITS[2]);
        write!(f, "{} {name}{}", self.seconds / size, if self.seconds == size { "" } else { "s" })
    }
}

/// How long something is kept, such as `30d` or `1y`.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "String"))]
#[serde(try_from = "String")]
pub(crate) struct Period(pub Duration);

impl TryFrom<String> for Period {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').trim().to_ascii_lowercase();
        match unit.as_str() {
            "m" => Err(
                "`m` could mean minutes or months; write months in days, as 180d, and minutes in full, as 6 minutes",
            ),
            _ if unit.starts_with("mo") => Err("months differ in length; write them in days, as 180d"),
            _ => Duration::try_from(text).map(Self),
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A calendar day in UTC, written year first: `2027-06-30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "String"))]
#[serde(try_from = "String")]
pub(crate) struct Date {
    days_since_1970: i64,
}

impl Date {
    pub fn is_past(self, now: f64) -> bool {
        now >= ((self.days_since_1970 + 1) * 86_400) as f64
    }
}

impl TryFrom<String> for Date {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const EXPECTED: &str =
            "expected a real date written year first, such as 2027-06-30; other orders are ambiguous";
        let day_only = ["T00:00:00.000Z", "T00:00:00Z", "T00:00:00", " 00:00:00"]
            .iter()
            .find_map(|midnight| text.strip_suffix(midnight));
        let parts: Option<Vec<i64>> =
            day_only.unwrap_or(&text).split(['-', '/', '.']).map(|part| part.parse().ok()).collect();
        let Some(&[year @ 1970..=9999, month @ 1..=12, day @ 1..=31]) = parts.as_deref() else { return Err(EXPECTED) };
        let (march_year, march_month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
        let days_since_1970 =
            march_year * 365 + march_year / 4 - march_year / 100 + march_year / 400 + (153 * march_month + 2) / 5 + day
                - 719_469;
        if civil_date(days_since_1970) == format!("{year}-{month:02}-{day:02}") {
            Ok(Self { days_since_1970 })
        } else {
            Err(EXPECTED)
        }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&civil_date(self.days_since_1970))
    }
}

/// Counts in eras of 400 years that begin in March, which puts the leap day last.
pub(crate) fn civil_date(days_since_1970: i64) -> String {
    let days = days_since_1970 + 719_468;
    let (era, day_of_era) = (days.div_euclid(146_097), days.rem_euclid(146_097));
    let year = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day = day_of_era - (365 * year + year / 4 - year / 100);
    let month = (5 * day + 2) / 153;
    format!(
        "{}-{:02}-{:02}",
        era * 400 + year + i64::from(month >= 10),
        (month + 2) % 12 + 1,
        day - (153 * month + 2) / 5 + 1
    )
}
