//! Holds the core to its layout.

use std::path::{Path, PathBuf};

/// A module may import only from earlier rows. An error names a place in a policy, so it lies below everything.
const CORE: [&str; 7] =
    ["error", "limits", "text", "config host", "check redact authorize", "runtime", "tools internal"];
/// The same inside the engines' folders.
const FOLDERS: [(&str, &[&str]); 2] = [
    ("check", &["language", "matcher", "prefilter compile", "checker verdict"]),
    ("redact", &["kind view anchors", "personal secrets", "engine", "vault"]),
];

fn sources(path: PathBuf) -> Vec<(PathBuf, String)> {
    match std::fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path.with_extension("rs")).map(|text| (path, text)).into_iter().collect(),
    }
}

fn core() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../hardrail/src")
}

/// `prefix` is how the modules of these rows are named from the crate's root.
fn assert_one_way(folder: &Path, prefix: &str, rows: &[&str]) {
    for (level, module) in
        rows.iter().enumerate().flat_map(|(level, row)| row.split(' ').map(move |name| (level, name)))
    {
        let files = sources(folder.join(module));
        assert!(!files.is_empty(), "there is no module {module}");
        for other in rows[level..].iter().flat_map(|row| row.split(' ')).filter(|other| *other != module) {
            let importer = files.iter().find(|(_, text)| text.contains(&format!("{prefix}{other}::")));
            assert!(importer.is_none(), "{:?} imports {other}", importer.map(|(path, _)| path));
        }
    }
}

#[test]
fn imports_go_one_way() {
    assert_one_way(&core(), "crate::", &CORE);
    for (folder, rows) in FOLDERS {
        assert_one_way(&core().join(folder), &format!("crate::{folder}::"), rows);
    }
    // The crate's root names all of the facade, so below the tools only errors may come from there.
    for (path, text) in CORE[..6].iter().flat_map(|row| row.split(' ')).flat_map(|module| sources(core().join(module)))
    {
        let lists = text.split("use crate::").skip(1).map(|rest| rest.split(';').next().unwrap());
        for list in lists.filter(|list| !list.starts_with(char::is_lowercase)) {
            let is_allowed =
                |name: &str| ["", "Error", "ErrorCode", "Result", "config", "host", "text"].contains(&name);
            assert!(list.split(|c: char| !c.is_alphanumeric()).all(is_allowed), "{path:?} imports {list}");
        }
    }
}

#[test]
fn only_the_exit_reads_a_hidden_value() {
    let readers = sources(core()).into_iter().filter(|(_, text)| text.contains(".reveal("));
    let mut readers: Vec<_> = readers.map(|(path, _)| path.strip_prefix(core()).unwrap().to_owned()).collect();
    readers.sort();
    assert_eq!(readers, ["redact/vault/mod.rs", "runtime/exit.rs"].map(PathBuf::from));
}
