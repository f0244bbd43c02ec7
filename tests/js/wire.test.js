// The shared scenarios, for each SDK in each format: what the provider, the tools and the program got.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { Guard } from "hardrail";
import { Guard as WasmGuard } from "hardrail/wasm";

import { DRIVERS, FORMATS } from "./drivers.js";
import { run, startProvider, TESTS, WIRE } from "./support.js";

const { policy, scenarios } = WIRE;
const provider = await startProvider();

function withoutChecker(body) {
  const checker = JSON.parse(body).tools?.find((tool) => JSON.stringify(tool).includes("check_compliance"));
  return checker ? body.replace(`,${JSON.stringify(checker)}`, "") : body;
}

async function converse(agent, prompts) {
  const replies = [];
  for (const prompt of prompts) replies.push(await agent.run(prompt));
  return [agent, replies];
}

/** Another process asks. This one answers, and resumes twice. */
async function answered({ answer, prompts: [prompt] }, guard, driver, settings) {
  const asked = run([process.execPath, join(TESTS, "js/ask.js"), JSON.stringify({ policy, driver, settings, prompt })]);
  const { reply, ran, state, dump } = JSON.parse(asked);
  assert.deepEqual([reply, ran], [null, []]);
  const agent = new DRIVERS[driver](guard.session({ state: dump }), ...settings);
  agent.session[answer](agent.session.pending()[0].id, { by: "bo" });
  const replies = [];
  for (let times = answer === "approve" ? 2 : 1; times--; ) {
    agent.state = structuredClone(state);
    replies.push(await agent.resume(answer === "approve"));
  }
  assert.deepEqual(agent.session.pending(), []);
  return [agent, replies.slice(0, 1)];
}

async function check(scenario, driver, format, streams) {
  const [script, guard] = [await provider(scenario.script), new (driver === "Fetch" ? WasmGuard : Guard)(policy)];
  const [agent, replies] = await (scenario.answer
    ? answered(scenario, guard, driver, [script.url, format, streams])
    : converse(new DRIVERS[driver](guard.session(), script.url, format, streams), scenario.prompts));
  const [received, pieces] = [await script.received(), agent.pieces.join("")];
  const among = (text, words = []) => words.filter((word) => text.includes(word));

  assert.deepEqual(replies, scenario.shown ?? replies);
  for (const [index, end] of (scenario.ends ?? []).entries()) assert.ok(replies[index].endsWith(end), replies[index]);
  assert.deepEqual(agent.ran.toSorted(), scenario.ran);
  assert.deepEqual(among(received.join(), scenario.sent), scenario.sent ?? []);
  assert.deepEqual(among(received.join(), scenario.never_sent), []);
  assert.deepEqual(among(JSON.stringify(agent.shown) + pieces, scenario.never_shown), []);
  if (streams)
    assert.deepEqual([among(pieces, replies), agent.pieces.length >= (scenario.pieces ?? 1)], [replies, true]);
  if (scenario.same_bytes) {
    const bare = await provider(scenario.script);
    assert.deepEqual(
      (await converse(new DRIVERS[driver](undefined, bare.url, format, streams), scenario.prompts))[1],
      replies,
    );
    assert.deepEqual(received.map(withoutChecker), await bare.received());
  }
}

for (const scenario of scenarios)
  for (const driver of Object.keys(DRIVERS))
    for (const format of scenario.formats ?? FORMATS)
      for (const streams of [scenario.streams ?? [false, true]].flat())
        test(`${driver} ${format} ${streams}: ${scenario.name}`, () => check(scenario, driver, format, streams));
