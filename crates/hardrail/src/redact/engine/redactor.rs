//! Which kinds a policy hides, and the search for them in a whole text.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::built_in::BuiltIn;
use super::literals::Literals;
use super::scan::Scan;
use crate::Result;
use crate::config::{Table, Text};
use crate::redact::kind::{self, BUILT_IN, Kind, LITERAL, MAX_NAME, Span};
use crate::text::links::DomainPattern;
use crate::text::regex::{self, Regex};
use crate::text::{Set, Window};

/// What the agent may see.
#[derive(Clone, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Redaction {
    /// The built-in kinds to hide. The default is all of them.
    pub kinds: Option<Vec<Text>>,
    /// Values that stay visible. `@acme.example` keeps every address at that domain.
    pub keep: Vec<Text>,
    /// A regular expression for each further kind.
    pub patterns: Table<Text>,
    /// Values to hide, such as names, for each kind.
    #[serde(skip_serializing)]
    pub values: Table<Vec<Text>>,
    /// Environment variables whose values are hidden wherever they appear.
    pub secrets_from_env: Vec<Text>,
}

#[derive(Clone, Default)]
pub(crate) struct Redactor {
    pub(crate) kind_names: Vec<String>,
    /// A bit for each built-in kind that is switched off.
    disabled: u8,
    kept: Arc<Set<String>>,
    kept_domains: Arc<[DomainPattern]>,
    pub(crate) patterns: Vec<(Arc<Regex>, Kind)>,
    /// Each is several times as long as the next. Adding a value so sorts few others, and a search has few lists.
    pub(crate) names: Vec<Arc<Literals>>,
    /// A pattern or a named value has the kind `secret`.
    has_own_secrets: bool,
    pub(crate) secrets: Arc<Literals>,
    pub(crate) has_own_detectors: bool,
}

/// A value without the spacing and letter case in which people differ.
fn canonical(value: &str) -> String {
    let is_number = !value.contains('@') && !value.contains(':') && value.matches('.').count() != 3;
    value
        .chars()
        .filter(|c| if is_number { c.is_alphanumeric() } else { !c.is_whitespace() })
        .flat_map(char::to_lowercase)
        .collect()
}

/// The domain, if this entry of `keep` stands for every address at one.
fn kept_domain(value: &Text, spec: &Redaction) -> Result<Option<DomainPattern>> {
    let is_a_value = !spec.patterns.is_empty() || !spec.values.is_empty() || !value.ends_with(char::is_alphabetic);
    match DomainPattern::parse(value) {
        Some(domain) if value.starts_with(['@', '*', '.']) => Ok(Some(domain)),
        Some(_) if !is_a_value && !value.contains(char::is_numeric) => {
            Err(value.error("a domain is never hidden").with_help("to keep every address at it, put `@` before it"))
        }
        None if value.starts_with(['@', '*']) && value.contains('*') || value.contains("*@") => Err(value
            .error("only a domain may have a wildcard")
            .with_help("write it like @acme.example or *.acme.example")),
        _ => Ok(None),
    }
}

impl Redactor {
    pub fn new(spec: &Redaction) -> Result<Self> {
        let mut redactor = Self {
            kind_names: BUILT_IN.map(String::from).into(),
            kept: Arc::new(spec.keep.iter().map(|value| canonical(value)).collect()),
            kept_domains: spec
                .keep
                .iter()
                .filter_map(|value| kept_domain(value, spec).transpose())
                .collect::<Result<_>>()?,
            ..Self::default()
        };
        if let Some(kinds) = &spec.kinds {
            redactor.disabled = u8::MAX;
            for name in kinds.iter().filter(|name| {
                spec.patterns.get(name).is_none() && spec.values.get(name).is_none()
                    || BUILT_IN.contains(&name.as_str())
            }) {
                let index = BUILT_IN.iter().position(|known| known.eq_ignore_ascii_case(name));
                redactor.disabled &= !(1
                    << index.ok_or_else(|| {
                        name.error(format!("there is no built-in kind named `{name}`")).suggest(name, BUILT_IN)
                    })?);
            }
        }
        for (name, pattern) in &spec.patterns {
            let regex = regex::parse(pattern, false)
                .and_then(|hir| Regex::new(&hir))
                .map_err(|error| error.at(pattern.place))?;
            let kind = redactor.kind(name)?;
            redactor.has_own_secrets |= kind == Kind::SECRET;
            redactor.patterns.push((Arc::new(regex), kind));
        }
        redactor.has_own_detectors = !redactor.patterns.is_empty();
        for (kind, values) in &spec.values {
            if let Some(value) = values.iter().find(|value| value.matches('*').count() == 1 && value.ends_with('*')) {
                return Err(value.error("this `*` would be no wildcard").with_help("put a regex under `patterns`"));
            }
            redactor.hide(kind, values)?;
        }
        Ok(redactor)
    }

    /// Also hides these values, as whole words in any letter case.
    pub fn hide(&mut self, kind: &Text, values: &[Text]) -> Result<()> {
        if let Some(long) = values.iter().find(|value| value.len() > 1024) {
            return Err(long.error("a value to hide may have at most 1,024 bytes"));
        }
        let kind = self.kind(kind)?;
        let mut names = Literals::names(values.iter().map(|value| (value.as_str(), kind)));
        while let Some(last) = self.names.pop_if(|last| last.len() <= 8 * names.len()) {
            names = last.merged(&names);
        }
        self.names.extend((names.len() > 0).then(|| names.into()));
        self.has_own_detectors |= !values.is_empty();
        self.has_own_secrets |= !values.is_empty() && kind == Kind::SECRET;
        Ok(())
    }

    /// One that finds only these values, of any length.
    pub fn for_names(values: &[Text]) -> Self {
        let names = Literals::names(values.iter().map(|value| (value.as_str(), Kind::SECRET)));
        Self { names: vec![names.into()], ..Self::default() }
    }

    /// Also hides these exact secrets, in each common encoding.
    pub fn with_secrets<'a>(self, values: impl Iterator<Item = &'a str>) -> Self {
        Self { secrets: Literals::secrets(values).into(), has_own_detectors: true, ..self }
    }

    /// Keeps the personal values in these texts: a phone number in a required notice is meant to be read.
    pub fn keeping_values_in<'a>(mut self, texts: impl Iterator<Item = &'a str>) -> Self {
        for text in texts {
            let spans = self.find(text.as_bytes()).into_iter().filter(|span| !span.has_secret);
            Arc::make_mut(&mut self.kept)
                .extend(spans.map(|span| canonical(&text[span.range.start as usize..span.range.end as usize])));
        }
        self
    }

    pub fn kind(&mut self, name: &Text) -> Result<Kind> {
        let placeholder = format!("[{name}]");
        let is_valid =
            matches!(kind::placeholder(placeholder.as_bytes()), Some((length, _, None)) if length == placeholder.len());
        if !is_valid
            || name.len() > MAX_NAME
            || name.as_str() == LITERAL
            || self.kind_names.len() > 1000 && self.kind_named(name).is_none()
        {
            let help = "use up to 32 small letters, digits and underscores, not ending in _ and a number";
            return Err(name.error(format!("`{name}` cannot name a kind")).with_help(help));
        }
        let index = self.kind_names.iter().position(|known| known == name.as_str()).unwrap_or(self.kind_names.len());
        if index == self.kind_names.len() {
            self.kind_names.push(name.value.clone());
        }
        Ok(Kind(index as u16))
    }

    pub fn kind_named(&self, name: &str) -> Option<Kind> {
        self.kind_names.iter().position(|known| known == name).map(|index| Kind(index as u16))
    }

    pub fn name(&self, kind: Kind) -> &str {
        &self.kind_names[usize::from(kind.0)]
    }

    pub fn is_placeholder_name(&self, name: &str) -> bool {
        // A session may begin to hide names at any time.
        name == LITERAL || name == "name" || self.kind_names.iter().any(|known| known == name)
    }

    pub fn is_enabled(&self, kind: Kind) -> bool {
        self.disabled.checked_shr(kind.0.into()).is_none_or(|bits| bits & 1 == 0)
    }

    pub fn keeps(&self, kind: Kind, value: &[u8]) -> bool {
        if self.kept.is_empty() {
            return false;
        }
        let value = canonical(&String::from_utf8_lossy(value));
        let is_at_kept_domain = |(_, domain): (&str, &str)| self.kept_domains.iter().any(|kept| kept.matches(domain));
        self.kept.contains(&value) || kind == Kind::EMAIL && value.split_once('@').is_some_and(is_at_kept_domain)
    }

    /// The findings of a whole text, in order and without overlaps.
    pub fn find(&self, text: &[u8]) -> Vec<Span> {
        let mut found = Vec::new();
        // Many cells of a table are one short word or number, which no built-in detector would find.
        if text.len() < 7 && !self.has_own_detectors && text.iter().all(u8::is_ascii_alphanumeric) {
            return found;
        }
        Scan::default().advance(self, Window::whole(text), &mut found);
        found
    }

    /// The secrets of a whole text, whatever `kinds` and `keep` say. It skips the work on numbers.
    pub fn find_secrets(&self, text: &[u8]) -> Vec<Span> {
        let mut found = Vec::new();
        BuiltIn::for_secrets().advance(Window::whole(text), &mut found);
        self.secrets.advance(Window::whole(text), &mut 0, &mut found);
        found.retain(|span| span.kind == Kind::SECRET);
        found.sort_by_key(|span| span.range.start);
        found.dedup_by(|next, last| last.absorb(next));
        found
    }

    /// The values in a whole text that the policy or a session has named.
    pub fn find_named(&self, text: &[u8]) -> Vec<Span> {
        let mut found = Vec::new();
        self.names.iter().for_each(|names| names.advance(Window::whole(text), &mut 0, &mut found));
        found.retain(|span| self.hides(span, Window::whole(text)));
        found.sort_by_key(|span| span.range.start);
        found.dedup_by(|next, last| last.absorb(next));
        found
    }

    /// The email addresses and phone numbers in a text, whatever `kinds` and `keep` say.
    pub fn contacts<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let mut found = Vec::new();
        BuiltIn::default().advance(Window::whole(text.as_bytes()), &mut found);
        found
            .into_iter()
            .filter(|span| matches!(span.kind, Kind::EMAIL | Kind::PHONE))
            .filter_map(|span| text.get(span.range.start as usize..span.range.end as usize))
    }

    pub fn holds_secret(&self, text: &str) -> bool {
        // Nothing shorter can hold a label and its value.
        let may_hold = text.len() >= 8 || self.has_own_detectors;
        let is_kept = |span: &Span| {
            span.format != kind::NAMED
                && self.keeps(span.kind, &text.as_bytes()[span.range.start as usize..span.range.end as usize])
        };
        may_hold && !self.find_secrets(text.as_bytes()).iter().all(is_kept)
            || self.has_own_secrets && self.find(text.as_bytes()).iter().any(|span| span.has_secret)
    }

    /// The text with a star for each character of a secret, so that columns stay where they are.
    pub fn mask_secrets(text: &str) -> String {
        Self::mask(text, &Self::default().find_secrets(text.as_bytes()))
    }

    pub fn mask(text: &str, spans: &[Span]) -> String {
        let mut spans = spans.iter().peekable();
        let mask = |(index, c): (usize, char)| {
            while spans.next_if(|span| span.range.end <= index as u64).is_some() {}
            if c != '\n' && spans.peek().is_some_and(|span| span.range.start <= index as u64) { '*' } else { c }
        };
        text.char_indices().map(mask).collect()
    }
}
