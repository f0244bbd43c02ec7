//! The files that follow from the Rust types and the rule packs.

use anyhow::Result;
use hardrail::tools::schema;
use xshell::Shell;

use crate::{calls, rule_pages, types};

fn files() -> Result<Vec<(String, String)>> {
    let (calls, results) = calls::all();
    let mut texts = vec![
        ("policy.schema.json".to_owned(), serde_json::to_string_pretty(&schema::policy())? + "\n"),
        ("js/src/types.ts".to_owned(), types::typescript(&results, &schema::policy())),
        ("python/hardrail/_types.py".to_owned(), types::python(&results)),
        ("js/src/calls.ts".to_owned(), calls::typescript(&calls)),
        ("python/hardrail/_calls.py".to_owned(), calls::python(&calls, &results)),
    ];
    texts.extend(rule_pages::pages(&schema::rule_packs()?));
    Ok(texts)
}

pub fn write(shell: &Shell) -> Result<()> {
    let files = files()?;
    shell.remove_path("docs/packs")?;
    files.into_iter().try_for_each(|(path, content)| Ok(shell.write_file(path, content)?))
}

#[test]
fn generated_files_are_current() {
    for (path, content) in files().unwrap() {
        let committed =
            std::fs::read_to_string(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap_or_default();
        assert!(committed == content, "{path} is stale: run `cargo xtask generate`");
    }
}
