// The built package in each place where it is meant to load.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";
import * as native from "hardrail/native";
import * as wasm from "hardrail/wasm";

import { runCases } from "./cases.js";
import { caseFiles, openBrowser, require, run, TESTS, temporaryFolder } from "./support.js";

const expected = await runCases(native.Guard, caseFiles);
const IMPORTS = 'import { Guard } from "hardrail"; import { runCases } from "./js/cases.js";';
const RUN = `runCases(Guard, ${JSON.stringify(caseFiles)})`;
const PRINT = `${IMPORTS} console.log(JSON.stringify(await ${RUN}))`;

/** These packages keep their program in another, for each platform. */
function binary(scope, name) {
  const folders = readdirSync(join(TESTS, "node_modules", scope)).map((folder) =>
    join(TESTS, "node_modules", scope, folder),
  );
  return folders.flatMap((folder) => [join(folder, name), join(folder, "bin", name)]).find(existsSync);
}

function bundle(contents, options) {
  return build({
    stdin: { contents, resolveDir: TESTS },
    bundle: true,
    format: "esm",
    nodePaths: [join(TESTS, "node_modules")],
    ...options,
  });
}

async function startWorker(contents, extra = "") {
  const folder = temporaryFolder();
  const options = {
    conditions: ["workerd", "browser"],
    external: ["cloudflare:*"],
    loader: { ".wasm": "copy" },
    assetNames: "core",
  };
  await bundle(contents, { ...options, outfile: join(folder, "worker.js") });
  const config = `using W = import "/workerd/workerd.capnp";
    const config :W.Config = (
      services = [(name = "main", worker = (compatibilityDate = "2026-12-01", ${extra}
        modules = [(name = "worker.js", esModule = embed "worker.js"), (name = "core.wasm", wasm = embed "core.wasm")])),
        (name = "disk", disk = (path = ".", writable = true))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")]);`;
  writeFileSync(join(folder, "config.capnp"), config);
  const workerd = spawn(require("workerd").default, ["serve", "config.capnp", "--control-fd=3"], {
    cwd: folder,
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  after(() => workerd.kill());
  const [listening] = await Promise.race([once(workerd.stdio[3], "data"), once(workerd, "exit")]);
  return `http://127.0.0.1:${JSON.parse(listening).port}`;
}

test("the shared cases pass in the addon", () => {
  assert.deepEqual(expected.failures, []);
  assert.ok(expected.cases > 150);
});

test("wasm", async () => assert.deepEqual(await runCases(wasm.Guard, caseFiles), expected));

test("the wasm module is under 1,400 KB gzipped", () => {
  const module = readFileSync(join(TESTS, "node_modules/hardrail/js/engine/hardrail_wasm_bg.wasm"));
  assert.ok(gzipSync(module).length < 1_400_000);
});

test("require", () => assert.equal(new (require("hardrail").Guard)().engine, "native"));

test("a platform with no addon gets wasm", () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "node_modules/hardrail"), { recursive: true });
  for (const part of ["package.json", "js/dist", "js/engine"]) {
    cpSync(join(TESTS, "node_modules/hardrail", part), join(folder, "node_modules/hardrail", part), {
      recursive: true,
      filter: (file) => !file.endsWith(".node"),
    });
  }
  const script =
    'const guard = new (require("hardrail").Guard)(); console.log(guard.engine, guard.redact("ann@acme.example"))';
  assert.equal(run([process.execPath, "--eval", script], { cwd: folder }), "wasm [email]\n");
});

test("Deno", () => {
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1" };
  assert.deepEqual(
    JSON.parse(run([binary("@deno", "deno"), "run", "--allow-read", "--no-lock", "-"], { input: PRINT, env })),
    expected,
  );
});

test("Bun", () => {
  const env = { ...process.env, DO_NOT_TRACK: "1" };
  assert.deepEqual(
    JSON.parse(run([binary("@oven", "bun"), "run", "--no-install", "-"], { input: PRINT, env })),
    expected,
  );
});

test("Chromium, bundled by esbuild", async () => {
  const { outputFiles } = await bundle(`${IMPORTS} globalThis.report = ${RUN};`, { write: false });
  const page = await (await openBrowser()).newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  assert.deepEqual(await page.evaluate(() => globalThis.report), expected);
});

test("workerd", async () => {
  const address = await startWorker(`${IMPORTS} export default { fetch: async () => Response.json(await ${RUN}) };`);
  assert.deepEqual(await (await fetch(address)).json(), expected);
});

test("the edge example keeps a session for each conversation", async () => {
  const objects = `durableObjectNamespaces = [(className = "Conversation", uniqueKey = "a", enableSql = true)],
    durableObjectStorage = (localDisk = "disk"), bindings = [(name = "CONVERSATIONS", durableObjectNamespace = "Conversation")],`;
  const address = await startWorker('export { default, Conversation } from "../examples/edge/worker.js";', objects);
  const ask = async (conversation, body) =>
    (await fetch(`${address}/${conversation}`, { method: "POST", body })).text();
  assert.equal(
    await ask("a", "I am ann@acme.example."),
    "You wrote: I am ann@acme.example. Your first address was ann@acme.example.",
  );
  assert.equal(await ask("a", "Hi."), "You wrote: Hi. Your first address was ann@acme.example.");
  assert.equal(await ask("b", "Hi."), "You wrote: Hi. Your first address was [email_1].");
  assert.equal(await ask("b", "It is free for life."), "You wrote: It is \n\nI can't help with that here.");
});
