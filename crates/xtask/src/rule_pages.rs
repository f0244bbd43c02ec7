//! A page of the manual for each rule pack.

use serde_json::Value;

const NOTICE: &str = "<!-- Generated from the packs by `cargo xtask generate`. -->";

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn kind(rule: &Value) -> &'static str {
    match (text(&rule["level"]), rule["require"].is_null() && items(&rule["accept"]).next().is_none()) {
        ("warn", _) => "warns",
        (_, true) => "blocks",
        (_, false) => "requires a notice",
    }
}

fn drafts(examples: &Value, key: &str) -> String {
    Vec::from_iter(items(&examples[key]).map(|draft| format!("`{}`", text(draft)))).join("<br>")
}

pub fn pages(packs: &Value) -> Vec<(String, String)> {
    let mut index = format!(
        "{NOTICE}\n# Rule packs\n\nThe packs are a starting point for counsel, not legal advice, and a pass does not make a reply lawful.\n\n"
    );
    index += "Each rule names its source. *Checked against its text* means that a copy or an excerpt of the provision supports the rule; \
        *a secondary source*, that only someone else's quotation or summary does; *unverified*, that it is cited from memory. \
        None has been compared with the current official edition.\n\n| Pack | What it covers | Rules |\n|---|---|---|\n";
    let mut pages = Vec::new();
    for (name, pack) in
        packs.as_object().into_iter().flatten().filter(|(_, pack)| items(&pack["rules"]).next().is_some())
    {
        let ids: Vec<String> = items(&pack["rules"]).map(|rule| format!("`{}`", text(&rule["id"]))).collect();
        index += &format!("| [{name}]({name}.md) | {} | {} |\n", text(&pack["summary"]), ids.join(", "));
        let mut page = format!(
            "{NOTICE}\n# The `{name}` pack\n\n{} The claims are in [{name}.yaml](../../crates/hardrail/packs/{name}.yaml).\n",
            text(&pack["summary"])
        );
        for rule in items(&pack["rules"]) {
            assert!(rule["hint"].is_string(), "{} has no hint", rule["id"]);
            page += &format!("\n## `{}` ({})\n\n{}\n\n", text(&rule["id"]), kind(rule), text(&rule["message"]));
            let notices = rule["require"]
                .as_object()
                .map(|by_language| Vec::from_iter(by_language.values().map(text)).join(" / "));
            let notices = notices.or(rule["require"].as_str().map(Into::into));
            page.extend(notices.map(|notices| format!("- **Notice:** {notices}\n")));
            for (label, key) in [("To mend a draft", "hint"), ("Source", "source")] {
                page.extend(rule[key].as_str().map(|note| format!("- **{label}:** {note}\n")));
            }
            page += "\n| Claim | Fires on | Lets pass |\n|---|---|---|\n";
            for claim in items(&rule["claims"]).chain(items(&rule["claims"]).next().is_none().then_some(rule)) {
                let [fail, pass] = ["fail", "pass"].map(|key| drafts(&claim["examples"], key));
                page += &format!("| {} | {fail} | {pass} |\n", text(&claim["name"]));
            }
        }
        pages.push((format!("docs/packs/{name}.md"), page));
    }
    pages.push(("docs/packs/README.md".to_owned(), index));
    pages
}
