import { spawnSync } from "node:child_process";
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
