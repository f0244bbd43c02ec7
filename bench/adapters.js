// The AI SDK's part of adapters.py: the best time of a turn without and with the guard.
import { readFileSync } from "node:fs";

import { generateText, jsonSchema, stepCountIs, tool } from "ai6";
import { MockLanguageModelV3 } from "ai6/test";
import { Guard } from "hardrail";
import { guarded } from "hardrail/ai-sdk";

const [policy, note, reply, passes] = JSON.parse(readFileSync(0, "utf8"));
const guard = new Guard(policy);
const step = (part, reason) => ({
  content: [part],
  finishReason: { unified: reason },
  usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
  warnings: [],
});

function settings() {
  const steps = [
    step({ type: "tool-call", toolCallId: "c", toolName: "read_note", input: "{}" }, "tool-calls"),
    step({ type: "text", text: reply }, "stop"),
  ];
  return {
    model: new MockLanguageModelV3({ doGenerate: async () => steps.shift() }),
    tools: { read_note: tool({ inputSchema: jsonSchema({ type: "object" }), execute: () => note }) },
    stopWhen: stepCountIs(2),
    prompt: "Hello",
  };
}

const times = [Infinity, Infinity];
for (let pass = 0; pass < passes; pass++) {
  for (const [index, prepare] of [settings, () => guarded(guard.session(), settings())].entries()) {
    const start = performance.now();
    const { text } = await generateText(prepare());
    times[index] = Math.min(times[index], (performance.now() - start) / 1000);
    if (text !== reply) throw new Error(`the turn ended with ${text}`);
  }
}
console.log(JSON.stringify(times));
