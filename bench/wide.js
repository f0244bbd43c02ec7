// The JavaScript half of wide.py: node wide.js native|wasm < texts.json, or with a draft for the memory run.
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";

import { best } from "./timing.js";

const [engine, draft] = process.argv.slice(2);
const guard = new (await import(`hardrail/${engine}`)).Guard();
guard.check(" ".repeat(65_536));

function timeTexts(texts) {
  const operations = {
    check: (text) => guard.check(text),
    redact: (text) => guard.redact(text),
    stream(text) {
      const stream = guard.stream();
      for (let at = 0; at < text.length; at += 64) stream.push(text.slice(at, at + 64));
      stream.finish();
    },
  };
  const time = (work) => texts.map((text) => best([() => work(text)], text.length < 100_000 ? 200 : 2)[0]);
  const runtime = engine === "native" ? "addon" : "wasm";
  return Object.fromEntries(Object.entries(operations).map(([name, work]) => [`${name}, ${runtime}`, time(work)]));
}

/** Sessions and streams are dropped with no `free`. A worker yields between requests, and then finalizers run. */
async function residentMegabytes() {
  const marks = [];
  for (let round = 1; round <= 1_000_000; round++) {
    guard.check(draft);
    guard.redact(draft);
    guard.authorize("crm.read", { id: round });
    guard.stream().push(draft);
    if (round % 10 === 0) guard.session().redact(draft);
    if (round % 100 === 0) await setImmediate();
    if (round === 200_000 || round === 1_000_000) marks.push(process.memoryUsage.rss() / 2 ** 20);
  }
  return marks;
}

console.log(JSON.stringify(draft ? await residentMegabytes() : timeTexts(JSON.parse(readFileSync(0, "utf8")))));
