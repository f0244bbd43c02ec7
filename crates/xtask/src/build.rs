//! Builds the wheel and the npm package.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

use anyhow::{Context, Result};
use base64::Engine;
use xshell::{Shell, cmd};

use crate::tools::{self, NPM, WASM_TARGET};

const MODULE: &str = "js/engine/hardrail_wasm_bg.wasm";

pub fn dist(shell: &Shell) -> Result<()> {
    wheel(shell)?;
    tarball(shell)
}

pub fn wheel(shell: &Shell) -> Result<()> {
    shell.remove_path("dist")?;
    let python = tools::python(shell, "maturin", &["maturin>=1.9,<2"])?;
    Ok(cmd!(shell, "{python} -m maturin build --release --locked --quiet --out dist --interpreter {python}").run()?)
}

pub fn tarball(shell: &Shell) -> Result<()> {
    shell.create_dir("dist")?;
    // npm runs `cargo xtask js` first, as it does when it installs from git.
    Ok(cmd!(shell, "{NPM} pack --loglevel=error --pack-destination dist").run()?)
}

pub fn js(shell: &Shell) -> Result<()> {
    tools::npm_packages(shell, ".")?;
    let metadata: serde_json::Value =
        serde_json::from_str(&cmd!(shell, "cargo metadata --no-deps --format-version 1").read()?)?;
    let target = metadata["target_directory"].as_str().context("cargo named no target directory")?;
    wasm(shell, target)?;
    // Node loads the inlined module only if it is called for, and a bundler sees that it may be.
    shell.write_file("js/engine/on-demand.cjs", "module.exports = () => require(\"./inlined.js\").default;\n")?;
    shell.write_file("js/engine/on-demand.d.cts", "declare function base64(): string;\nexport = base64;\n")?;

    cmd!(shell, "cargo build --release --locked --package hardrail-node").run()?;
    let platform = cmd!(shell, "node --print").arg("process.platform + '-' + process.arch").read()?;
    let addon = format!("js/engine/hardrail.{platform}.node");
    shell.remove_path(&addon)?;
    shell.copy_file(format!("{target}/release/{DLL_PREFIX}hardrail_node{DLL_SUFFIX}"), addon)?;

    shell.remove_path("js/dist")?;
    cmd!(shell, "node node_modules/typescript/bin/tsc --project js").run()?;
    Ok(cmd!(shell, "node js/bundle.js").run()?)
}

fn wasm(shell: &Shell, target: &str) -> Result<()> {
    let bindgen = tools::wasm_bindgen(shell)?;
    cmd!(shell, "cargo build --profile wasm --locked --package hardrail-wasm --target {WASM_TARGET}").run()?;
    let built = format!("{target}/{WASM_TARGET}/wasm/hardrail_wasm.wasm");
    let modified = |path: &str| shell.current_dir().join(path).metadata().and_then(|metadata| metadata.modified()).ok();
    if modified("js/engine/inlined.js") > modified(&built) {
        return Ok(());
    }
    cmd!(shell, "{bindgen} {built} --target web --omit-default-module-path --out-dir js/engine").run()?;
    // In the order of their names, like functions are neighbours, and compress better.
    let passes = ["-O1", "--reorder-functions-by-name", "--strip-debug", "--strip-producers"];
    cmd!(shell, "node node_modules/binaryen/bin/wasm-opt {MODULE} {passes...} --output {MODULE}").run()?;
    let base64 = base64::engine::general_purpose::STANDARD.encode(shell.read_binary_file(MODULE)?);
    shell.write_file("js/engine/inlined.d.ts", "declare const base64: string;\nexport default base64;\n")?;
    Ok(shell.write_file("js/engine/inlined.js", format!("export default \"{base64}\";\n"))?)
}
