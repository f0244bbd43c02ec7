//! The one error type: a stable code, a one-line message and, for a policy, a place.

use std::fmt;

use serde::Serialize;

/// The result of any operation that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as a name that programs can rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    InvalidPolicy,
    InvalidInput,
    InvalidState,
    InvalidHandoff,
    TooLarge,
    TooDeep,
    MissingResource,
    HostFailed,
    NotAllowed,
    ToolFailed,
}

/// The fields of an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Problem {
    pub code: ErrorCode,
    /// One line, which quotes no hidden value.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Counted from 1. Set when the policy was given as text.
    pub line: Option<usize>,
    /// Counted from 1, in code points.
    pub column: Option<usize>,
    /// The line of the policy, with the place underlined.
    pub excerpt: Option<String>,
    #[serde(skip)]
    pub(crate) place: Option<Place>,
    #[serde(skip)]
    pub(crate) while_loading: bool,
}

/// A stretch of one line of the policy text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub line: u32,
    pub column: u32,
    pub width: u32,
}

/// Any failure. It dereferences to its [`Problem`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Problem>);

impl Error {
    /// For a [`crate::Host`] to report its own failure.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Problem {
            code,
            message,
            help: None,
            line: None,
            column: None,
            excerpt: None,
            place: None,
            while_loading: false,
        }))
    }

    pub(crate) fn policy(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidPolicy, message)
    }

    /// An error with the code `InvalidInput`.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidInput, message)
    }

    /// Whether a policy is at fault, also where the code says that it passed a limit.
    pub fn is_in_policy(&self) -> bool {
        self.while_loading || self.code == ErrorCode::InvalidPolicy
    }

    /// Adds what to do about it.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Suggests the closest of `known`, or lists them.
    pub(crate) fn suggest<'a>(self, given: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let given: String = given.chars().take(80).flat_map(char::to_lowercase).collect();
        let closest = known.iter().map(|name| (strsim::osa_distance(&given, &name.to_lowercase()), name)).min();
        match closest {
            Some((distance, name)) if distance <= 1.max(given.len() / 3) => {
                self.with_help(format!("did you mean `{name}`?"))
            }
            Some(_) => self.with_help(format!("expected one of: {}", known[..known.len().min(40)].join(", "))),
            None => self,
        }
    }

    /// Keeps the innermost place: the first one set.
    pub(crate) fn at(mut self, place: Option<Place>) -> Self {
        self.0.place = self.0.place.or(place);
        self
    }

    pub(crate) fn problem_mut(&mut self) -> &mut Problem {
        &mut self.0
    }
}

impl std::ops::Deref for Error {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(line), Some(column)) = (self.line, self.column) {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.message)?;
        if let Some(excerpt) = &self.excerpt {
            write!(f, "\n{excerpt}")?;
        }
        match &self.help {
            Some(help) => write!(f, "\nhelp: {help}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
