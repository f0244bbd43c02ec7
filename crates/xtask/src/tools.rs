//! Installs the build and test tools under `.tools/`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Runs `install` unless it has already succeeded for this content.
fn once(shell: &Shell, stamp: &str, content: &str, install: impl FnOnce() -> Result<()>) -> Result<()> {
    if shell.read_file(stamp).is_ok_and(|installed| installed == content) {
        return Ok(());
    }
    install()?;
    Ok(shell.write_file(stamp, content)?)
}

/// The Python of a virtual environment that has these requirements, which are arguments for pip.
pub fn python(shell: &Shell, name: &str, requirements: &[&str]) -> Result<PathBuf> {
    let folder = shell.current_dir().join(".tools").join(name);
    let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let content: String = requirements
        .iter()
        .map(|argument| shell.read_file(argument).unwrap_or_else(|_| (*argument).to_owned()))
        .collect();
    once(shell, &format!(".tools/{name}/installed"), &content, || {
        let system = if cfg!(windows) { "python" } else { "python3" };
        cmd!(shell, "{system} -m venv {folder}").run()?;
        Ok(cmd!(shell, "{python} -m pip install --quiet {requirements...}").run()?)
    })?;
    Ok(python)
}

/// Installs the locked npm packages of a folder. No package's own script runs.
pub fn npm_packages(shell: &Shell, folder: &str) -> Result<()> {
    once(
        shell,
        &format!("{folder}/node_modules/.installed"),
        &shell.read_file(format!("{folder}/package-lock.json"))?,
        || {
            let _inside = shell.push_dir(folder);
            Ok(cmd!(shell, "{NPM} ci --ignore-scripts --include=dev --loglevel=error").run()?)
        },
    )
}

/// A Node for the tests, which need version 22 or later. The package itself needs only 20.
pub fn recent_node(shell: &Shell) -> Result<PathBuf> {
    let version = cmd!(shell, "node --print parseInt(process.versions.node)").quiet().read()?;
    if version.parse::<u32>()? >= 22 {
        return Ok("node".into());
    }
    let folder = shell.current_dir().join(".tools/node");
    once(shell, ".tools/node/installed", "24", || {
        Ok(if exists(shell, "micromamba") {
            cmd!(shell, "micromamba create --quiet --yes --prefix {folder} --channel conda-forge nodejs=24").run()
        } else {
            cmd!(shell, "{NPM} install --global --loglevel=error --prefix {folder} node@24").run()
        }?)
    })?;
    Ok(folder.join("bin/node"))
}

/// The tests take `$CHROMIUM`, then `chromium` on the PATH, then Playwright's own download.
pub fn chromium(shell: &Shell) -> Result<()> {
    if shell.var_os("CHROMIUM").is_some() || exists(shell, "chromium") || apt_install(shell, "chromium")? {
        return Ok(());
    }
    shell.set_var("PLAYWRIGHT_BROWSERS_PATH", shell.current_dir().join(".tools/browsers"));
    Ok(cmd!(shell, "node tests/node_modules/playwright-core/cli.js install chromium-headless-shell").run()?)
}

/// The tests start the `redis-server` on the PATH.
pub fn redis(shell: &Shell) -> Result<()> {
    if exists(shell, "redis-server") {
        return Ok(());
    }
    if !exists(shell, "micromamba") {
        anyhow::ensure!(apt_install(shell, "redis-server")?, "the tests need redis-server on the PATH");
        return Ok(());
    }
    let folder = shell.current_dir().join(".tools/redis");
    once(shell, ".tools/redis/installed", "redis-server", || {
        Ok(cmd!(shell, "micromamba create --quiet --yes --prefix {folder} --channel conda-forge redis-server").run()?)
    })?;
    let path = shell.var_os("PATH").unwrap_or_default();
    shell.set_var("PATH", std::env::join_paths(std::env::split_paths(&path).chain([folder.join("bin")]))?);
    Ok(())
}

/// Says whether it could.
fn apt_install(shell: &Shell, package: &str) -> Result<bool> {
    let is_possible = exists(shell, "apt-get") && cmd!(shell, "id -u").quiet().read()? == "0";
    if is_possible {
        cmd!(shell, "apt-get update -qq").run()?;
        cmd!(shell, "apt-get install -qq --yes --no-install-recommends {package}").run()?;
    }
    Ok(is_possible)
}

fn exists(shell: &Shell, program: &str) -> bool {
    cmd!(shell, "{program} --version").quiet().ignore_stderr().read().is_ok()
}

/// The wasm target, and the wasm-bindgen command at exactly the version of the crate.
pub fn wasm_bindgen(shell: &Shell) -> Result<PathBuf> {
    if !shell.path_exists(cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?) {
        cmd!(shell, "rustup target add {WASM_TARGET}").run()?;
    }
    let id = cmd!(shell, "cargo pkgid wasm-bindgen").read()?;
    let version = id.rsplit('@').next().context("wasm-bindgen is not in Cargo.lock")?;
    once(shell, ".tools/bin/wasm-bindgen.installed", version, || {
        Ok(cmd!(shell, "cargo install wasm-bindgen-cli --version {version} --bin wasm-bindgen --locked --debug --quiet --root .tools").run()?)
    })?;
    Ok(shell.current_dir().join(".tools/bin/wasm-bindgen"))
}
