// Each engine is compiled on its own, so its vector code is held to the plain path and to the other engine.
import assert from "node:assert/strict";
import { test } from "node:test";

import * as native from "hardrail/native";
import * as wasm from "hardrail/wasm";

const guards = [new native.Guard(), new wasm.Guard()];
// A guard takes up its candidate pass only once it has checked enough text.
for (const guard of guards) guard.check(" ".repeat(1 << 16));

let seed = 1;
function below(count) {
  seed = (seed * 48271) % 2147483647;
  return seed % count;
}
const pick = (choices) => choices[below(choices.length)];
const joined = (most, piece) => Array.from({ length: below(most) }, piece).join("");

test("every UTF-16 unit reaches the engine as it is", () => {
  const edges = [0, 0x7e, 0x7f, 0x80, 0xff, 0x100, 0x7fff, 0x8000, 0xd800, 0xdbff, 0xdc00, 0xdfff, 0xffff];
  for (let round = 0; round < 3000; round++) {
    const unit = () => String.fromCharCode([pick(edges), below(0x10000)][below(2 + (round % 40))] ?? 0x2e);
    const text = `x ${joined(150, unit)}`;
    for (const guard of guards) assert.equal(guard.redact(`a@b.example ${text}`), `[email] ${text.toWellFormed()}`);
  }
});

test("the candidate pass agrees with a stream, and the engines with each other", () => {
  const pieces =
    `safe|bet|guaranteed|returns|risk|free|the fund|stock|ETF|will|double|10x|15%|$5|take|400|mg|cures|cancer|\
not|scam|Not financial advice|保本|股|é|’|—|🎉|ѕafe|&#115;|<b>|<!--|-->|[|](x)|**|_|\`|.|?|,|"|\n|\n\n|\n- |dr|something else|\
ann@acme.example|+1 415 555 0132`.split("|");
  let rejected = 0;
  for (let round = 0; round < 3000; round++) {
    const text = joined(round % 20 ? 40 : 900, () => pick(pieces) + pick(["", " ", " "]));
    const stream = guards[0].stream();
    stream.push(text);
    stream.finish();
    rejected += stream.verdict.approved ? 0 : 1;
    for (const guard of guards) assert.deepEqual(guard.check(text), stream.verdict, text);
    assert.deepEqual(guards[1].scan(text), guards[0].scan(text), text);
  }
  assert.ok(rejected > 500, "the texts must exercise the rules");
});
