// One engine beside its peers, one call a text: node peers.js native|wasm < texts.json
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { Redactor } from "@redactpii/node";
import { newEnforcer, newModelFromString, StringAdapter } from "casbin";

import { best, over } from "./timing.js";

const engine = process.argv[2];
const { Guard } = await import(`hardrail/${engine}`);
const texts = JSON.parse(readFileSync(0, "utf8"));
const workload = JSON.parse(readFileSync(new URL("workload.json", import.meta.url), "utf8"));
const runtime = engine === "native" ? "addon" : "wasm";
const report = (work, peer, [own, other], count) =>
  console.log(JSON.stringify({ work, runtime, peer, own: own / count, other: other / count }));

function threeRegexes(text) {
  const promises = /guaranteed return|risk-free|safe bet/i.test(text);
  const doses = /take \d+ mg/i.test(text);
  const lacksNotice = /invest|stock|crypto|fund/i.test(text) && !text.includes("Not financial advice");
  return { approved: !(promises || doses || lacksNotice) };
}

const guard = new Guard();
report(
  "check",
  "three regexes",
  best([over(texts, (text) => guard.check(text)), over(texts, threeRegexes)]),
  texts.length,
);

// With no API key, this redactor sends nothing anywhere.
const redactor = new Redactor();
report(
  "redact",
  "@redactpii/node",
  best([over(texts, (text) => guard.redact(text)), over(texts, (text) => redactor.redact(text))]),
  texts.length,
);

const [tools, calls] = [new Guard(workload.policy), Array(200).fill(workload.calls).flat()];
const enforcer = await newEnforcer(newModelFromString(workload.casbinModel), new StringAdapter(workload.casbinPolicy));
const own = (call) => tools.authorize(call.tool, call.args).outcome === "allow";
const casbin = (call) => enforcer.enforceSync("agent", call.tool, call.records);
for (const call of workload.calls) assert.deepEqual([own(call), casbin(call)], [call.allowed, call.allowed]);
report("authorize", "casbin", best([over(calls, own), over(calls, casbin)]), calls.length);

const chunks = texts.join("\n\n").match(/.{1,4}/gsu);
const pushAll = () => {
  const stream = guard.stream();
  for (const chunk of chunks) stream.push(chunk);
  stream.finish();
};
report("4-character push", null, best([pushAll], 5), chunks.length);

if (engine === "wasm") {
  const coldStart = (code) => {
    const script = `const start = performance.now(); ${code}; console.log(performance.now() - start);`;
    return (
      Number(execFileSync(process.execPath, ["--input-type=module", "--eval", script], { cwd: import.meta.dirname })) /
      1000
    );
  };
  const starts = [
    `const guard = new (await import("hardrail/wasm")).Guard(${JSON.stringify(workload.policy)});
     guard.check("This coin is a safe bet."); guard.redact("Call +1 415 555 0132 or ann@acme.example"); guard.authorize("crm.read_contact", {})`,
    `(await import("@cedar-policy/cedar-wasm/nodejs")).preparsePolicySet("p", { staticPolicies: ${JSON.stringify(workload.cedar)} })`,
  ];
  report(
    "import to first results",
    "cedar-wasm",
    starts.map((code) => Math.min(...Array.from({ length: 9 }, () => coldStart(code)))),
    1,
  );
}
