//! The policy in plain English.

use super::{Permission, Section};
use crate::authorize::spec::{Test, Then};
use crate::check::language::spec::{Item, RuleSpec};
use crate::config::{Table, Text};
use crate::{Effect, Guard, Outcome};

pub(super) fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub(super) fn describe_tests(tests: &Table<Test>) -> String {
    let one = |(input, test): &(Text, Test)| {
        let parts = [
            test.is.as_ref().map(|value| format!("is {value}")),
            test.one_of.as_ref().map(|values| format!("is one of {}", list(values))),
            test.not_in.as_ref().map(|values| format!("is none of {}", list(values))),
            test.above.map(|bound| format!("is above {}", bound.0)),
            test.below.map(|bound| format!("is below {}", bound.0)),
            test.domain_in.as_ref().map(|domains| format!("is at {}", list(domains))),
            test.domain_not_in.as_ref().map(|domains| format!("is not at {}", list(domains))),
            test.matches.as_ref().map(|pattern| format!("matches {pattern}")),
        ];
        format!(
            " {} {}",
            input.split_once('.').map_or("", |(_, name)| name),
            parts.into_iter().flatten().collect::<Vec<_>>().join(" and ")
        )
    };
    if tests.is_empty() {
        String::new()
    } else {
        format!(" when{}", tests.iter().map(one).collect::<Vec<_>>().join(" and"))
    }
}

/// A house rule's own phrases. A pack's are too many to print, so its example stands for them.
fn describe_rule(rule: &RuleSpec, notices: &[String], is_built_in: bool) -> String {
    let phrases = |items: &[crate::config::Spanned<Item>]| {
        let all: Vec<&str> = items
            .iter()
            .flat_map(|item| match &item.value {
                Item::Phrase(phrase) => vec![phrase.as_str()],
                Item::Group(group) => group.any.iter().map(|phrase| phrase.as_str()).collect(),
            })
            .collect();
        list(
            all.iter()
                .take(8)
                .map(|phrase| format!("\"{phrase}\""))
                .chain((all.len() > 8).then(|| format!("and {} more", all.len() - 8))),
        )
    };
    let own = |label: &str, text: String| (!is_built_in && !text.is_empty()).then(|| format!("{label} {text}."));
    let wordings = notices.iter().enumerate().filter(|(index, notice)| !notices[..*index].contains(notice));
    let wordings: Vec<String> = wordings.map(|(_, notice)| format!("\"{notice}\"")).collect();
    let parts = [
        own("Forbids", phrases(&rule.forbid)),
        own("Forbids what matches", list(&rule.regex)),
        own("Applies to", phrases(&rule.when)),
        own("Except", list(rule.exceptions())),
        own(
            "Claims:",
            rule.claims
                .iter()
                .map(|claim| format!("{} ({})", claim.name, list(&claim.all)))
                .collect::<Vec<_>>()
                .join("; "),
        ),
        (!notices.is_empty()).then(|| format!("Requires {}.", wordings.join(" or "))),
        rule.claims
            .iter()
            .flat_map(|claim| &claim.examples.fail)
            .chain(&rule.examples.fail)
            .next()
            .filter(|_| is_built_in)
            .map(|example| format!("Stops, for example: \"{example}\"")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

impl Guard {
    pub(super) fn sections(&self, permissions: &[Permission], now: f64) -> crate::Result<Vec<Section>> {
        let spec = &self.engines.loaded.spec;
        let unknown = || "not stated".to_owned();
        let fields = spec.data.fields.iter().flat_map(|(tool, fields)| {
            fields.iter().map(|(field, why)| vec![tool.to_string(), field.to_string(), why.clone()])
        });
        let vendors = spec.vendors.iter().map(|vendor| {
            let trains = vendor.trains.map(|trains| if trains { "yes" } else { "no" }.to_owned());
            [
                Some(vendor.name.clone()),
                trains,
                vendor.keeps.map(|period| period.to_string()),
                vendor.region.clone(),
                vendor.agreement.clone(),
            ]
            .map(|cell| cell.unwrap_or_else(unknown))
            .into()
        });
        let (checker, written) =
            (&self.engines.loaded.checker, self.engines.loaded.checker.written_rules(&spec.compliance)?);
        let rules = checker.rules.iter().zip(&written).enumerate().map(|(index, (rule, written))| {
            let what = format!(
                "{}{} {}",
                if rule.blocks { "" } else { "Warns only. " },
                rule.message,
                describe_rule(written, &rule.notices, index < checker.built_in)
            );
            vec![rule.id.clone(), what, rule.source.clone().unwrap_or_else(|| "House policy.".to_owned())]
        });
        let tools = |title, outcome: Option<Outcome>| {
            let row = |tool: &Permission| vec![tool.tool.clone(), tool.does.clone(), tool.remarks.join(" ")];
            let rows = permissions.iter().filter(|tool| tool.outcome == outcome).map(row).collect();
            Section { title, columns: &["Tool", "What it does", "Found by trying it"], rows }
        };
        let sections = [
            Section {
                title: "Where the policy is looser than the defaults",
                columns: &["What", "Setting"],
                rows: self.loosenings(now),
            },
            tools("Tools that run with nobody asked", Some(Outcome::Allow)),
            tools("Tools that wait for a person", Some(Outcome::Ask)),
            tools("Tools that are refused", Some(Outcome::Deny)),
            tools("Tools whose outcome was not established", None),
            Section { title: "Gates and limits", columns: &["When", "What happens"], rows: self.gate_rows() },
            Section { title: "Data", columns: &["Tool", "Field", "Why it is needed"], rows: fields.collect() },
            Section {
                title: "Vendors",
                columns: &["Vendor", "Trains on it", "Keeps it", "Region", "Agreement"],
                rows: vendors.collect(),
            },
            Section { title: "Compliance rules", columns: &["Rule", "What it does", "Source"], rows: rules.collect() },
        ];
        Ok(sections.into_iter().filter(|section| !section.rows.is_empty()).collect())
    }

    fn gate_rows(&self) -> Vec<Vec<String>> {
        const WAITS: &str = "It waits for a person.";
        let (gates, spec) = (&self.engines.loaded.policy.gates, &self.engines.loaded.spec);
        let gated = list(Effect::ALL.into_iter().filter(|effect| gates.effects.has(*effect)).map(Effect::verb));
        let mut rows = Vec::from_iter(
            (!gated.is_empty()).then(|| (format!("A call does any of these: {gated}"), WAITS.to_owned())),
        );
        rows.extend(
            gates.records_above.map(|count| (format!("A call touches more than {count} records"), WAITS.to_owned())),
        );
        rows.extend(
            gates
                .spending_above
                .map(|amount| (format!("A call spends more than {}", self.money(amount)), WAITS.to_owned())),
        );
        for (what, limit) in [("Spending", &spec.limits.spend), ("The number of records", &spec.limits.records)] {
            let show = |bound| if limit.currency.is_some() { self.money(bound) } else { bound.to_string() };
            let bounds = [(&limit.per_call, "call"), (&limit.per_session, "session")]
                .into_iter()
                .filter_map(|(bound, scope)| Some(format!("{} in a {scope}", show(bound.as_ref()?.value.0))));
            rows.extend(Some(bounds.collect::<Vec<_>>().join(" or ")).filter(|bounds| !bounds.is_empty()).map(
                |bounds| (format!("{what} passes {bounds}"), "It is refused; no approval lifts this.".to_owned()),
            ));
        }
        let foreign =
            spec.limits.spend.currency.iter().map(|code| format!("A call names another currency than {code}"));
        rows.extend(foreign.map(|when| (when, "It is refused.".to_owned())));
        for condition in &spec.conditions {
            let then = if condition.then == Then::Deny { "It is refused." } else { WAITS };
            rows.push((
                format!("{}{}", condition.tool, describe_tests(&condition.when)),
                format!("{then} {}", condition.because.as_deref().unwrap_or_default()),
            ));
        }
        rows.into_iter().map(|(when, then)| vec![when, then]).collect()
    }
}
