//! Tests on arguments and facts, with three answers: yes, no, and cannot tell.

use serde_json::Value;

use super::args::{ArgPath, number};
use super::found::contacts::recipients;
use super::spec::{FactType, Test};
use crate::Result;
use crate::config::{Table, Text, decimal};
use crate::text::links::{DomainPattern, domain};
use crate::text::regex::{self, Extent, Regex, Search};
use crate::text::{Window, among, fold};

/// `None` when the value is mistyped, or differs from the test only in a way that a tool might ignore.
type Truth = Option<bool>;

pub(crate) struct Predicate {
    test: Test,
    /// As written, and as a tool that ignores letter case and line ends would take it.
    regex: Option<(Regex, Regex)>,
    domain_in: Option<Vec<DomainPattern>>,
    domain_not_in: Option<Vec<DomainPattern>>,
}

fn equals(value: &Value, expected: &Value) -> Truth {
    match (value, expected) {
        (Value::String(value), Value::String(expected)) if value != expected => {
            let (value, expected) = (fold::skeleton(value), fold::skeleton(expected));
            let (value, expected) = (value.trim().trim_start_matches("./"), expected.trim().trim_start_matches("./"));
            let is_inside = expected.len() > 1 && expected.ends_with('/') && value.contains(expected)
                || expected.contains('.') && value.strip_suffix(expected).is_some_and(|folder| folder.ends_with('/'));
            (value != expected && !is_inside).then_some(false)
        }
        (Value::String(_), Value::String(_)) => Some(true),
        (Value::Bool(value), Value::Bool(expected)) => Some(value == expected),
        _ => Some(number(value)? == number(expected)?),
    }
}

fn is_among(value: &Value, members: &[Value]) -> Truth {
    let answers: Vec<Truth> = members
        .iter()
        .filter(|member| std::mem::discriminant(*member) == std::mem::discriminant(value))
        .map(|member| equals(value, member))
        .collect();
    if answers.contains(&Some(true)) {
        Some(true)
    } else {
        (!answers.is_empty() && !answers.contains(&None)).then_some(false)
    }
}

fn has_domain(value: &Value, domains: &[DomainPattern]) -> Truth {
    let answer = |recipient: &str| {
        let found = domain(recipient)?;
        let is_listed = domains.iter().any(|listed| listed.matches(&found));
        (is_listed || !domains.iter().any(|listed| listed.is_akin_to(&found))).then_some(is_listed)
    };
    let texts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(Value::as_str);
    let answers = texts
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .flat_map(recipients)
        .map(answer)
        .collect::<Option<Vec<bool>>>()?;
    answers.first().copied().filter(|first| answers.iter().all(|answer| answer == first))
}

/// Refuses text that is compared letter for letter, but was plainly meant as something else.
fn validate_literal(name: &Text, text: &str, is_pattern: bool) -> Result<()> {
    let reference = text.trim_start_matches(['$', '{', ' ']).split_once('.');
    let has_wildcard = ["*.", "*@"].iter().any(|lead| text.starts_with(lead))
        || text.len() > 1 && text.ends_with('*') && !text.starts_with('*');
    if text.starts_with('$') && text[1..].starts_with(|c: char| c.is_lowercase() || c == '{') && !is_pattern
        || reference.is_some_and(|(source, _)| among(source, "fact facts arg args"))
    {
        Err(name.error(format!("`{name}` would be compared with the text `{text}`, and not with its value")).with_help(
            "a test takes fixed values; let the host compare the two, and supply the answer as a boolean fact",
        ))
    } else if !is_pattern && text.starts_with('@') && text.contains('.') {
        Err(name.error(format!("`{text}` would match no address at that domain")).with_help("use domain_in"))
    } else if !is_pattern
        && text.starts_with(['<', '>', '!'])
        && decimal(text.trim_start_matches(['<', '>', '!', '=', ' '])).is_some()
    {
        Err(name.error(format!("`{text}` would be compared as text")).with_help("use above or below, or not_in"))
    } else if has_wildcard && !is_pattern {
        Err(name
            .error(format!("in `{text}` the `*` would be no wildcard"))
            .with_help("use domain_in, or a regex in `matches`"))
    } else {
        Ok(())
    }
}

fn is_of_type(value: &Value, fact: Option<FactType>) -> bool {
    matches!(
        (fact, value),
        (None, _)
            | (Some(FactType::Boolean), Value::Bool(_))
            | (Some(FactType::Number), Value::Number(_))
            | (Some(FactType::String), Value::String(_))
    )
}

impl Predicate {
    /// `fact` is the declared type of what it tests, if that is a fact.
    pub fn new(name: &Text, test: &Test, fact: Option<FactType>) -> Result<Self> {
        let Test { is, one_of, not_in, above, below, domain_in, domain_not_in, matches } = test;
        let lists = [
            one_of.as_ref().map(Vec::len),
            not_in.as_ref().map(Vec::len),
            domain_in.as_ref().map(Vec::len),
            domain_not_in.as_ref().map(Vec::len),
        ];
        if is.is_none() && above.is_none() && below.is_none() && matches.is_none() && lists == [None; 4]
            || lists.contains(&Some(0))
        {
            return Err(name
                .error(format!("`{name}` has nothing to test"))
                .with_help("give it is, in, not_in, above, below, domain_in, domain_not_in or matches"));
        }
        let values = || is.iter().chain(one_of.iter().flatten()).chain(not_in.iter().flatten());
        let patterns = || domain_in.iter().chain(domain_not_in).flatten().chain(matches);
        values().filter_map(Value::as_str).try_for_each(|text| validate_literal(name, text, false))?;
        patterns().try_for_each(|text| validate_literal(name, text, true))?;
        let is_joined = |list: &Vec<Value>| matches!(&list[..], [Value::String(only)] if only.contains(", "));
        if one_of.iter().chain(not_in).any(is_joined) {
            return Err(name
                .error(format!("`{name}` would be compared with one text that has a comma in it"))
                .with_help("put [brackets] and no quotes around a list; for one value, use `is`"));
        }
        if values().any(|value| value.is_null() || value.is_array() || value.is_object()) {
            return Err(name
                .error(format!("`{name}` can be compared only with text, a number, true or false"))
                .with_help("text that starts with # needs quotes"));
        }
        let implied = [above.or(*below).map(|_| Value::from(0)), patterns().next().map(|_| Value::from(""))];
        if !values().chain(implied.iter().flatten()).all(|value| is_of_type(value, fact)) {
            return Err(name
                .error(format!("`{name}` is tested against another type than `facts` gives it"))
                .with_help("write true or false for a boolean, and put quotes around digits that are text"));
        }
        if above.zip(*below).is_some_and(|(above, below)| above >= below) {
            return Err(name.error(format!("`{name}` can never be both above and below these numbers")));
        }
        let compile = |pattern: &Text| {
            let build = |is_loose| regex::parse_whole(pattern, is_loose).and_then(|hir| Regex::for_whole_values(&hir));
            build(false).and_then(|exact| Ok((exact, build(true)?))).map_err(|error| error.at(pattern.place))
        };
        let domains = |listed: &Option<Vec<Text>>| {
            let one = |text: &Text| {
                let error = || {
                    text.error(format!("`{text}` is not a domain"))
                        .with_help("write it like acme.example or *.acme.example")
                };
                DomainPattern::parse(text).ok_or_else(error)
            };
            listed.as_ref().map(|all| all.iter().map(one).collect::<Result<Vec<_>>>()).transpose()
        };
        Ok(Self {
            test: test.clone(),
            regex: matches.as_ref().map(compile).transpose()?,
            domain_in: domains(domain_in)?,
            domain_not_in: domains(domain_not_in)?,
        })
    }

    pub fn answer(&self, value: &Value) -> Truth {
        let test = &self.test;
        // A match on a part, or in another spelling, is enough to worry about, but not enough to rely on.
        let matches = |(regex, loose): &(Regex, Regex)| {
            let text = value.as_str()?;
            let is_in = |text: &str| {
                Search::default().next(loose, Window::whole(text.as_bytes()), Extent::Unbounded) != Ok(None)
            };
            let tidied = || fold::skeleton(text).split_whitespace().collect::<Vec<_>>().join(" ");
            let partly = || is_in(text) || (!text.is_ascii() || text.contains(char::is_whitespace)) && is_in(&tidied());
            if regex.matches_whole(text) {
                Some(true)
            } else {
                (text.len() as u64 <= regex::REACH && !partly()).then_some(false)
            }
        };
        let answers = [
            test.is.as_ref().map(|expected| equals(value, expected)),
            test.one_of.as_ref().map(|members| is_among(value, members)),
            test.not_in.as_ref().map(|members| is_among(value, members).map(|is_member| !is_member)),
            test.above.map(|bound| number(value).map(|number| number > bound.0)),
            test.below.map(|bound| number(value).map(|number| number < bound.0)),
            self.domain_in.as_ref().map(|domains| has_domain(value, domains)),
            self.domain_not_in.as_ref().map(|domains| has_domain(value, domains).map(|is_listed| !is_listed)),
            self.regex.as_ref().map(matches),
        ];
        answers.into_iter().flatten().try_fold(true, |all, answer| Some(answer? && all))
    }
}

/// A `when`: tests that must all hold.
pub(crate) struct When {
    /// With the declared type of each fact.
    tests: Vec<(ArgPath, Option<FactType>, Predicate)>,
}

impl When {
    pub fn new(tests: &Table<Test>, facts: &Table<FactType>) -> Result<Self> {
        let compile = |(name, test): &(Text, Test)| {
            let (path, fact) = match name.split_once('.') {
                Some(("arg", path)) => (ArgPath::parse(path, name)?, None),
                Some(("fact", fact)) => {
                    let unknown = || {
                        name.error(format!("`{fact}` is not declared under `facts`"))
                            .suggest(fact, facts.keys().map(|name| name.as_str()))
                    };
                    (
                        ArgPath { steps: vec![super::args::Step::Key(fact.to_owned())], written: name.clone() },
                        Some(*facts.get(fact).ok_or_else(unknown)?),
                    )
                }
                _ => {
                    return Err(name
                        .error(format!("`{name}` is neither an argument nor a fact"))
                        .with_help(format!("write `arg.{name}` or `fact.{name}`")));
                }
            };
            Ok((path, fact, Predicate::new(name, test, fact)?))
        };
        Ok(Self { tests: tests.iter().map(compile).collect::<Result<_>>()? })
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    /// Each input, whether it is a fact, and values on either side of its test.
    pub fn probes(&self) -> impl Iterator<Item = (&ArgPath, bool, Vec<Value>)> {
        self.tests.iter().map(|(path, fact, Predicate { test, domain_in, domain_not_in, .. })| {
            let listed = test
                .is
                .iter()
                .chain(test.one_of.iter().flatten().take(2))
                .chain(test.not_in.iter().flatten().take(1))
                .cloned();
            let bounds: Vec<f64> =
                test.above.iter().chain(&test.below).filter_map(|bound| bound.0.to_string().parse().ok()).collect();
            let numbers = bounds
                .iter()
                .flat_map(|bound| [*bound, bound + 1.0, bound - 1.0, bounds.iter().sum::<f64>() / 2.0])
                .map(Value::from);
            let addresses = domain_in
                .iter()
                .chain(domain_not_in)
                .filter_map(|domains| Some(format!("a@{}", domains.first()?.example()).into()));
            let others = [false.into(), true.into(), "a@other.example".into(), 0.into(), 1.into(), "x".into()];
            (path, fact.is_some(), listed.chain(numbers).chain(addresses).chain(others).collect())
        })
    }

    pub fn arguments(&self) -> impl Iterator<Item = &ArgPath> {
        self.tests.iter().filter(|test| test.1.is_none()).map(|test| &test.0)
    }

    /// For each test, its answers on the values that it reaches; or the name of an input that cannot be judged.
    fn answers(&self, args: &Value, facts: &Value) -> Result<Vec<Vec<bool>>, &str> {
        let answers = self.tests.iter().map(|(path, fact, predicate)| {
            let selection = path.select(if fact.is_some() { facts } else { args });
            let answers: Option<Vec<bool>> = selection
                .values
                .iter()
                .map(|value| predicate.answer(value).filter(|_| is_of_type(value, *fact)))
                .collect();
            answers.filter(|_| !selection.has_holes).ok_or(path.written.as_str())
        });
        answers.collect()
    }

    /// For a condition: whether some value meets each test, or else the input that cannot be judged.
    pub fn may_hold(&self, args: &Value, facts: &Value) -> Result<bool, &str> {
        Ok(self.answers(args, facts)?.iter().all(|answers| answers.contains(&true)))
    }

    /// For an exception: whether every value meets each test.
    pub fn surely_holds(&self, args: &Value, facts: &Value) -> bool {
        self.answers(args, facts)
            .is_ok_and(|tests| tests.iter().all(|answers| !answers.is_empty() && !answers.contains(&false)))
    }
}
