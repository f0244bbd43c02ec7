// The package inside a server's bundle, built with no setting for it and run where the package is not.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";

import { build } from "esbuild";
import webpack from "webpack";

import { openBrowser, require, run, startProvider, TESTS, temporaryFolder } from "./support.js";

const provider = await startProvider();

/** Each import of a bundle must lead to one `Session` class. */
const REPLY = `import { Guard } from "hardrail";
  import { guarded } from "hardrail/openai";
  import OpenAI from "openai";
  async function reply(baseURL) {
    const client = guarded(new OpenAI({ baseURL, apiKey: "none" }), new Guard().session());
    return (await client.responses.create({ model: "m", input: "I am ann@acme.example" })).output_text;
  }`;

async function assertGuarded(reply) {
  const script = await provider(["Hello, [email_1]."]);
  assert.equal((await reply(script.url)).trim(), "Hello, ann@acme.example.");
  assert.doesNotMatch((await script.received())[0], /ann@/);
}

/** Below `node_modules`, as a project's sources are. */
function project(files) {
  const folder = mkdtempSync(join(TESTS, "project-"));
  after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const BUNDLERS = {
  "esbuild.mjs": (entry, outfile) =>
    build({ entryPoints: [entry], bundle: true, platform: "node", format: "esm", outfile }),
  "esbuild.cjs": (entry, outfile) =>
    build({ entryPoints: [entry], bundle: true, platform: "node", format: "cjs", outfile }),
  async "webpack.cjs"(entry, outfile) {
    const output = { path: dirname(outfile), filename: "webpack.cjs" };
    return (await promisify(webpack)({ entry, output, target: "node", mode: "production" })).compilation;
  },
};

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(name, async () => {
    const [folder, outfile] = [
      project({ "main.js": `${REPLY} reply(process.argv[2]).then(console.log);` }),
      join(temporaryFolder(), name),
    ];
    // A bundler may write down where the package lay, so it gets a copy that is gone when the bundle runs.
    cpSync(join(TESTS, "node_modules/hardrail"), join(folder, "node_modules/hardrail"), { recursive: true });
    const { errors, warnings } = await bundle(join(folder, "main.js"), outfile);
    rmSync(join(folder, "node_modules"), { recursive: true });
    assert.deepEqual([...errors, ...warnings], []);
    await assertGuarded((url) => run([process.execPath, outfile, url]));
  });
}

test("Next.js: a route, an edge route and a client component", async () => {
  const route = `${REPLY} export const POST = async (request) => new Response(await reply(await request.text()));`;
  const cwd = project({
    "package.json": "{}",
    "app/layout.js": "export default function Layout({ children }) { return <html><body>{children}</body></html>; }",
    "app/page.js": `"use client";
      import { Guard } from "hardrail";
      import { useState } from "react";
      export default function Page() {
        const [text, setText] = useState("Ask ann@acme.example");
        return <p onClick={() => setText("Or bo@acme.example")}>{new Guard().redact(text)}</p>;
      }`,
    "app/node/route.js": route,
    "app/edge/route.js": `${route} export const runtime = "edge";`,
  });
  const [next, env] = [require.resolve("next/dist/bin/next"), { ...process.env, NEXT_TELEMETRY_DISABLED: "1" }];
  run([process.execPath, next, "build"], { cwd, env });
  const server = spawn(process.execPath, [next, "start", "--hostname", "127.0.0.1", "--port", "0"], { cwd, env });
  after(() => server.kill());
  let printed = "";
  for await (const chunk of server.stdout.iterator({ destroyOnReturn: false })) {
    printed += chunk;
    if (printed.includes("Ready")) break;
  }
  const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(printed);
  for (const name of ["node", "edge"])
    await assertGuarded(async (body) => (await fetch(`${address}/${name}`, { method: "POST", body })).text());
  const page = await (await openBrowser()).newPage();
  await page.goto(address, { waitUntil: "networkidle" });
  await page.getByText("Ask [email]").click();
  await page.getByText("Or [email]").waitFor();
});
