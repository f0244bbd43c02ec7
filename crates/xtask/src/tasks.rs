//! The tests, the benchmark and the preview, which all run on the built packages.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{build, tools};

/// Installs the packages of `dist/` beside the requirements and npm packages of a folder, and returns its Python.
fn install(shell: &Shell, folder: &str) -> Result<PathBuf> {
    build::dist(shell)?;
    let built = |extension: &str| {
        shell
            .read_dir("dist")?
            .into_iter()
            .find(|path| path.extension().is_some_and(|own| own == extension))
            .context("dist/ lacks a package")
    };
    let (wheel, tarball) = (built("whl")?, built("tgz")?);
    let python = tools::python(shell, folder, &["--requirement", &format!("{folder}/requirements.txt")])?;
    cmd!(shell, "{python} -m pip install --quiet --force-reinstall --no-deps {wheel}").run()?;
    tools::npm_packages(shell, folder)?;
    let package = format!("{folder}/node_modules/hardrail");
    shell.remove_path(&package)?;
    shell.create_dir(&package)?;
    cmd!(shell, "tar -xzf {tarball} -C {package} --strip-components=1").run()?;
    Ok(python)
}

pub fn test(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --workspace --all-targets --locked -- -D warnings").run()?;
    cmd!(shell, "cargo test --locked --package hardrail --package hardrail-cli --package xtask").run()?;
    let python = install(shell, "tests")?;
    cmd!(shell, "{python} -m ruff format --check").run()?;
    cmd!(shell, "{python} -m ruff check").run()?;
    cmd!(shell, "{python} -m mypy").run()?;
    cmd!(shell, "node tests/node_modules/@biomejs/biome/bin/biome ci --error-on-warnings").run()?;
    cmd!(shell, "{python} -m hardrail secrets").run()?;
    cmd!(shell, "{python} -m pytest --quiet").run()?;
    let _inside = shell.push_dir("tests");
    Ok(cmd!(shell, "node --test --test-reporter=spec js/").run()?)
}

pub fn bench(shell: &Shell, file: Option<&Path>) -> Result<()> {
    let python = install(shell, "bench")?;
    cmd!(shell, "cargo build --release --locked").run()?;
    Ok(cmd!(shell, "{python} bench/run.py {file...}").run()?)
}

pub fn preview(shell: &Shell) -> Result<()> {
    build::js(shell)?;
    tools::npm_packages(shell, "examples/preview")?;
    let _inside = shell.push_dir("examples/preview");
    Ok(cmd!(shell, "node node_modules/vite/bin/vite.js").run()?)
}
