//! The project's tasks. Whatever they need is installed inside the checkout.

mod build;
mod calls;
mod generate;
#[cfg(test)]
mod layers;
mod rule_pages;
mod tasks;
mod tools;
mod types;

use anyhow::{Result, bail};
use xshell::Shell;

const USAGE: &str = "usage: cargo xtask COMMAND
  test           install the tools, build the packages, and run every linter, type checker and test
  dist           leave one wheel and one npm tarball in dist/
  accuracy [DIR] score the packs on our own drafts, and on DIR's claims.jsonl and replies.jsonl
  bench [FILE]   time each engine beside its peers; FILE is JSON Lines with a `text` field
  bench-wide     time every operation on small, large, foreign and awkward input
  bench-adapters time what the adapters and the proxy add to a turn
  bench-sdks     time what the guard adds to a call of a plain SDK on loopback
  bench-sessions time a call in a short and in a long stored session
  generate       rewrite the generated types, schema and rule pages
  js             build the npm package in place
  preview        serve the draft preview";

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let file = args.get(1).map(std::path::absolute).transpose()?;
    let shell = Shell::new()?;
    shell.change_dir(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap_or(".".as_ref()));
    match args.first().map(String::as_str) {
        Some("test") => tasks::test(&shell),
        Some("dist") => build::dist(&shell),
        Some("accuracy") => tasks::accuracy(&shell, file.as_deref()),
        Some("bench") => tasks::bench(&shell, "bench/run.py", file.as_deref()),
        Some("bench-wide") => tasks::bench(&shell, "bench/wide.py", file.as_deref()),
        Some("bench-adapters") => tasks::bench_clients(&shell, "bench/adapters.py"),
        Some("bench-sdks") => tasks::bench_clients(&shell, "bench/sdks.py"),
        Some("bench-sessions") => tasks::bench(&shell, "bench/sessions.py", None),
        Some("generate") => generate::write(&shell),
        Some("js") => build::js(&shell),
        Some("preview") => tasks::preview(&shell),
        _ => bail!("{USAGE}"),
    }
}
