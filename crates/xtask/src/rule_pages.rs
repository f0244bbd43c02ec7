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
    match (text(&rule["level"]), items(&rule["forbid"]).next()) {
        ("warn", _) => "warns",
        (_, Some(_)) => "blocks",
        (_, None) => "requires a notice",
    }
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
            "{NOTICE}\n# The `{name}` pack\n\n{} The phrases are in [{name}.yaml](../../crates/hardrail/packs/{name}.yaml).\n",
            text(&pack["summary"])
        );
        for rule in items(&pack["rules"]) {
            page += &format!("\n## `{}` ({})\n\n{}\n\n", text(&rule["id"]), kind(rule), text(&rule["message"]));
            for (label, key) in [("Notice", "require"), ("To mend a draft", "hint"), ("Source", "source")] {
                page.extend(rule[key].as_str().map(|note| format!("- **{label}:** {note}\n")));
            }
            page += "\n| Draft | Result |\n|---|---|\n";
            for (key, result) in [("fail", "fires"), ("pass", "passes")] {
                page.extend(items(&rule["examples"][key]).map(|draft| format!("| `{}` | {result} |\n", text(draft))));
            }
        }
        pages.push((format!("docs/packs/{name}.md"), page));
    }
    pages.push(("docs/packs/README.md".to_owned(), index));
    pages
}
