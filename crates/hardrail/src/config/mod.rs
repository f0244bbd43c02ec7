//! Reads a policy document into typed sections, keeping the place of each value for later errors.

mod de;
mod node;
mod slips;
mod table;
mod values;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use slips::without_curly_quotes;
pub(crate) use table::Table;
pub(crate) use values::{Amount, Date, Duration, Period, Spanned, Text, civil_date, decimal};

use crate::error::Place;
use crate::limits::MAX_POLICY;
use crate::{Error, ErrorCode, Result};
use node::Node;

/// Declares a section: unknown keys are errors, and the JSON Schema follows from the fields.
macro_rules! sections {
    ($($section:item)*) => { $(
        #[derive(Clone, Deserialize, Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        $section
    )* };
}
pub(crate) use sections;

/// Editors add a byte order mark and their own line ends; neither moves a line or a column.
pub(crate) fn tidy(source: &str) -> String {
    source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn from_text<T: DeserializeOwned>(source: &str) -> Result<T> {
    if source.len() > MAX_POLICY {
        return Err(too_large());
    }
    if let Some((column, line)) = source
        .lines()
        .zip(1..)
        .find_map(|(text, line)| Some((text.chars().position(|c| c == '\u{fffd}' || c == '\0')?, line)))
    {
        let place = Place { line, column: column as u32 + 1, width: 1 };
        return Err(Error::policy("the policy is not UTF-8 text").with_help("save the file as UTF-8").at(Some(place)));
    }
    Node::parse(source)
        .and_then(|node| T::deserialize(&node))
        .map_err(|error| lost_indentation(source).unwrap_or(error))
}

pub(crate) fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(&Node::from_value(value)?)
}

/// The texts of a policy that may be values to hide, even if it does not load. `None` if it cannot be parsed.
pub(crate) fn values_in_text(source: &str) -> Option<Vec<String>> {
    (source.len() <= MAX_POLICY).then(|| Node::parse(source).ok())?.map(|root| root.values_to_hide())
}

pub(crate) fn values_in_value(value: &Value) -> Option<Vec<String>> {
    Node::from_value(value).ok().map(|root| root.values_to_hide())
}

fn too_large() -> Error {
    Error::new(ErrorCode::TooLarge, "the policy is larger than the limit of 4 MiB, once its aliases are expanded")
}

/// Copying from a web page strips the leading spaces, and the errors that follow point away from the cause.
fn lost_indentation(source: &str) -> Option<Error> {
    let lines =
        || source.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    if lines().any(|(line, _)| line.starts_with([' ', '\t'])) {
        return None;
    }
    let opens_section = |line: &str| line.trim_end().ends_with(':');
    let ((section, _), (line, number)) = lines()
        .zip(lines().skip(1))
        .find(|((first, _), (second, _))| opens_section(first) && !second.starts_with('-'))?;
    let place = Place { line: number, column: 1, width: line.split(':').next().unwrap_or(line).chars().count() as u32 };
    let help = format!("indent the lines that belong under `{}` by two spaces for each level", section.trim_end());
    Some(
        Error::policy("the policy seems to have lost its indentation: no line is indented")
            .with_help(help)
            .at(Some(place)),
    )
}
