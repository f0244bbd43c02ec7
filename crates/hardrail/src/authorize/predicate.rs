//! Tests on arguments and facts, with three answers: yes, no, and cannot tell.

use serde_json::Value;

use super::args::{ArgPath, number};
use super::destinations::recipients;
use super::spec::{FactType, Test};
use crate::Result;
use crate::config::{Table, Text};
use crate::text::links::domain;
use crate::text::regex::{self, Extent, Regex, Search};
use crate::text::{Window, fold};

/// `None` when the value is mistyped, or differs from the test only in a way that a tool might ignore.
type Truth = Option<bool>;

pub(crate) struct Predicate {
    test: Test,
    regex: Option<Regex>,
}

fn equals(value: &Value, expected: &Value) -> Truth {
    match (value, expected) {
        (Value::String(value), Value::String(expected)) if value != expected => {
            (fold::skeleton(value).trim() != fold::skeleton(expected).trim()).then_some(false)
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

fn has_domain(value: &Value, domains: &[Text]) -> Truth {
    let answer = |recipient: &str| {
        let found = domain(recipient)?;
        let listed = || domains.iter().map(|listed| listed.trim_start_matches('@').to_lowercase());
        let is_listed = listed().any(|listed| listed == found);
        (is_listed || !listed().any(|listed| found.ends_with(&format!(".{listed}")))).then_some(is_listed)
    };
    let answers = recipients(value.as_str()?).into_iter().map(answer).collect::<Option<Vec<bool>>>()?;
    answers.first().copied().filter(|first| answers.iter().all(|answer| answer == first))
}

impl Predicate {
    pub fn new(name: &Text, test: &Test) -> Result<Self> {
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
        if is
            .iter()
            .chain(one_of.iter().flatten())
            .chain(not_in.iter().flatten())
            .any(|value| value.is_null() || value.is_array() || value.is_object())
        {
            return Err(name
                .error(format!("`{name}` can be compared only with text, a number, true or false"))
                .with_help("text that starts with # needs quotes"));
        }
        if above.zip(*below).is_some_and(|(above, below)| above >= below) {
            return Err(name.error(format!("`{name}` can never be both above and below these numbers")));
        }
        let compile = |pattern: &Text| {
            regex::parse_whole(pattern)
                .and_then(|hir| Regex::for_whole_values(&hir))
                .map_err(|error| error.at(pattern.place))
        };
        Ok(Self { test: test.clone(), regex: matches.as_ref().map(compile).transpose()? })
    }

    pub fn answer(&self, value: &Value) -> Truth {
        let test = &self.test;
        // A match on part of the value is enough to worry about, but not enough to rely on.
        let matches = |regex: &Regex| {
            let text = value.as_str()?;
            let partly =
                || Search::default().next(regex, Window::whole(text.as_bytes()), Extent::Unbounded) != Ok(None);
            if regex.matches_whole(text) {
                Some(true)
            } else {
                (!partly() && text.len() as u64 <= regex::REACH).then_some(false)
            }
        };
        let answers = [
            test.is.as_ref().map(|expected| equals(value, expected)),
            test.one_of.as_ref().map(|members| is_among(value, members)),
            test.not_in.as_ref().map(|members| is_among(value, members).map(|is_member| !is_member)),
            test.above.map(|bound| number(value).map(|number| number > bound.0)),
            test.below.map(|bound| number(value).map(|number| number < bound.0)),
            test.domain_in.as_ref().map(|domains| has_domain(value, domains)),
            test.domain_not_in.as_ref().map(|domains| has_domain(value, domains).map(|is_listed| !is_listed)),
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
            Ok((path, fact, Predicate::new(name, test)?))
        };
        Ok(Self { tests: tests.iter().map(compile).collect::<Result<_>>()? })
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    /// Each input, whether it is a fact, and values on either side of its test.
    pub fn probes(&self) -> impl Iterator<Item = (&ArgPath, bool, Vec<Value>)> {
        self.tests.iter().map(|(path, fact, Predicate { test, .. })| {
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
            let addresses = test
                .domain_in
                .iter()
                .chain(&test.domain_not_in)
                .filter_map(|domains| Some(format!("a@{}", domains.first()?.trim_start_matches('@')).into()));
            let others = [false.into(), true.into(), "a@other.example".into(), 0.into(), 1.into()];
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
            let is_typed = |value: &Value| {
                matches!(
                    (fact, value),
                    (None, _)
                        | (Some(FactType::Boolean), Value::Bool(_))
                        | (Some(FactType::Number), Value::Number(_))
                        | (Some(FactType::String), Value::String(_))
                )
            };
            let answers: Option<Vec<bool>> =
                selection.values.iter().map(|value| predicate.answer(value).filter(|_| is_typed(value))).collect();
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
