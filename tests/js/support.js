import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

import { token } from "./cases.js";

export const require = createRequire(import.meta.url);
export const TESTS = resolve(import.meta.dirname, "..");
export const COMMAND = [process.execPath, join(TESTS, "node_modules/hardrail/js/bin/hardrail.js")];
export const SECRET = `ghp_${token(36)}`;
export const caseFiles = Object.fromEntries(
  ["check", "redact", "authorize", "errors"].map((kind) => [
    kind,
    readFileSync(join(TESTS, `cases/${kind}.json`), "utf8"),
  ]),
);

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "hardrail-"));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function run([program, ...args], options = {}) {
  const done = spawnSync(program, args, { cwd: TESTS, encoding: "utf8", ...options });
  if (done.status !== (options.status ?? 0))
    throw new Error(`${program} gave ${done.status}: ${done.error ?? done.stdout + done.stderr}`);
  return done.stdout;
}

export async function openBrowser() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? candidates.find(existsSync) });
  after(() => browser.close());
  return browser;
}

/** Starts tests/provider. The function takes a list of responses, and gives the script that serves them. */
export async function startProvider() {
  const server = spawn(process.execPath, [join(TESTS, "provider/server.js")], { stdio: ["pipe", "pipe", "inherit"] });
  after(() => server.kill());
  const address = String(await once(server.stdout, "data")).trim();
  return async (responses) => {
    const posted = await fetch(`${address}/scripts`, { method: "POST", body: JSON.stringify(responses) });
    const url = address + (await posted.json());
    return { url, received: async () => (await fetch(url)).json() };
  };
}

export const WIRE = JSON.parse(
  readFileSync(join(TESTS, "cases/wire.json"), "utf8").replace(/\{\{(\d+)\}\}/g, (_, length) => token(Number(length))),
);
export const READ = { call: "read_contact", args: { id: 1 } };
export const DELETE = { call: "delete_contact", args: { id: 1 } };
export const SEND = { call: "send_mail", args: { to: "[email_1]", body: "Hello" } };
