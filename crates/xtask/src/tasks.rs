//! The tests, the benchmark and the preview, which all run on the built packages.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{build, tools};

const PREVIEW: &str = "examples/preview";

fn built(shell: &Shell, extension: &str) -> Result<PathBuf> {
    let mut packages = shell.read_dir("dist")?.into_iter();
    packages.find(|path| path.extension().is_some_and(|own| own == extension)).context("dist/ lacks a package")
}

/// Installs the wheel beside the requirements of a folder, and returns its Python.
fn install_wheel(shell: &Shell, folder: &str) -> Result<PathBuf> {
    let wheel = built(shell, "whl")?;
    let python = tools::python(shell, folder, &["--requirement", &format!("{folder}/requirements.txt")])?;
    cmd!(shell, "{python} -m pip install --quiet --force-reinstall --no-deps {wheel}").run()?;
    Ok(python)
}

/// Installs the npm tarball beside the locked packages of a folder.
fn install_tarball(shell: &Shell, folder: &str) -> Result<()> {
    let (tarball, package) = (built(shell, "tgz")?, format!("{folder}/node_modules/hardrail"));
    tools::npm_packages(shell, folder)?;
    shell.remove_path(&package)?;
    shell.create_dir(&package)?;
    Ok(cmd!(shell, "tar -xzf {tarball} -C {package} --strip-components=1").run()?)
}

pub fn test(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo fmt --manifest-path fuzz/Cargo.toml --check").run()?;
    cmd!(shell, "cargo clippy --workspace --all-targets --locked -- -D warnings").run()?;
    cmd!(shell, "cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target --locked -- -D warnings").run()?;
    cmd!(
        shell,
        "cargo test --locked --package hardrail --package hardrail-cli --package hardrail-host --package xtask"
    )
    .run()?;
    build::dist(shell)?;
    let python = install_wheel(shell, "tests")?;
    install_tarball(shell, "tests")?;
    install_tarball(shell, PREVIEW)?;
    cmd!(shell, "{python} -m ruff format --check").run()?;
    cmd!(shell, "{python} -m ruff check").run()?;
    cmd!(shell, "{python} -m mypy").run()?;
    cmd!(shell, "{python} -m mypy.stubtest --concise hardrail._native").run()?;
    cmd!(shell, "node tests/node_modules/@biomejs/biome/bin/biome ci --error-on-warnings").run()?;
    cmd!(shell, "{python} -m hardrail secrets").run()?;
    tools::redis(shell)?;
    cmd!(shell, "{python} -m pytest --quiet").run()?;
    tools::chromium(shell)?;
    let node = tools::recent_node(shell)?;
    let _inside = shell.push_dir("tests");
    Ok(cmd!(shell, "{node} --test --test-reporter=spec js/*.test.js").run()?)
}

/// `data` is a folder of outside data, or one labelled file.
pub fn accuracy(shell: &Shell, data: Option<&Path>) -> Result<()> {
    build::wheel(shell)?;
    let (python, wheel) = (tools::python(shell, "accuracy", &["pip"])?, built(shell, "whl")?);
    cmd!(shell, "{python} -m pip install --quiet --force-reinstall --no-deps {wheel}").run()?;
    let mut files = match data {
        Some(folder) if folder.is_dir() => vec![folder.join("claims.jsonl"), folder.join("replies.jsonl")],
        file => Vec::from_iter(file.map(PathBuf::from)),
    };
    files.extend(["a", "b", "c"].map(|batch| format!("tests/data/drafts-{batch}.jsonl").into()));
    Ok(cmd!(shell, "{python} bench/accuracy.py {files...}").run()?)
}

pub fn bench(shell: &Shell, script: &str, file: Option<&Path>) -> Result<()> {
    build::dist(shell)?;
    let python = install_wheel(shell, "bench")?;
    install_tarball(shell, "bench")?;
    cmd!(shell, "cargo build --release --locked").run()?;
    Ok(cmd!(shell, "{python} {script} {file...}").run()?)
}

/// The frameworks and SDKs are among the tests' packages.
pub fn bench_clients(shell: &Shell, script: &str) -> Result<()> {
    build::dist(shell)?;
    let python = install_wheel(shell, "tests")?;
    install_tarball(shell, "tests")?;
    Ok(cmd!(shell, "{python} {script}").run()?)
}

pub fn preview(shell: &Shell) -> Result<()> {
    shell.remove_path("dist")?;
    build::tarball(shell)?;
    install_tarball(shell, PREVIEW)?;
    let _inside = shell.push_dir(PREVIEW);
    Ok(cmd!(shell, "node node_modules/vite/bin/vite.js").run()?)
}
