// What wasm's direct buffer gains over serde-wasm-bindgen, for each call that has one.
import { readFileSync } from "node:fs";

import { Guard } from "hardrail/wasm";

import { best, over } from "./timing.js";

const guard = new Guard({ tools: { crm: { allow: ["read_contact"] } }, untrusted: { handoffs: { empty: {} } } });
const texts = JSON.parse(readFileSync(0, "utf8"));
const pairs = {
  check: [(text) => guard.check(text), (draftText) => guard.checkCompliance({ draftText })],
  redact: [(text) => guard.redact(text), (text) => guard.redact([text])],
  // `redact` does the same search, and a text has too few findings for the rest to count.
  scan: [(text) => guard.scan(text), (text) => guard.redact([text])],
  // The other call only carries a name and an empty object across, and decides nothing.
  authorize: [() => guard.authorize("crm.read_contact", { id: 7 }), () => guard.handoff("empty", {})],
};
for (const [work, pair] of Object.entries(pairs)) {
  const [own, other] = best(pair.map((call) => over(texts, call))).map((time) => time / texts.length);
  console.log(JSON.stringify({ work, own, other }));
}
