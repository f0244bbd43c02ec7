// JavaScript's part of sdks.py. With a reply as its argument, it is the server.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

import Anthropic from "@anthropic-ai/sdk";
import { guarded } from "hardrail/openai";
import OpenAI from "openai";

function serve(text) {
  const [role, envelope] = ["assistant", { id: "a", model: "m", usage: { input_tokens: 1, output_tokens: 1 } }];
  const bodies = {
    completions: { choices: [{ index: 0, message: { role, content: text }, finish_reason: "stop" }] },
    responses: {
      output: [{ id: "b", type: "message", role, content: [{ type: "output_text", text, annotations: [] }] }],
    },
    messages: { type: "message", role, content: [{ type: "text", text }], stop_reason: "end_turn" },
  };
  const server = createServer((request, response) =>
    request.resume().on("end", () => {
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ ...envelope, ...bodies[request.url.split("/").at(-1)] }));
    }),
  );
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
}

async function measure(baseURL, messages, passes) {
  const [gpt, claude] = [OpenAI, Anthropic].map((Client) => new Client({ baseURL, apiKey: "none" }));
  const calls = [
    ["Chat Completions", gpt, (client) => client.chat.completions.create({ model: "m", messages })],
    ["Responses", gpt, (client) => client.responses.create({ model: "m", input: messages })],
    ["Messages", claude, (client) => client.messages.create({ model: "m", max_tokens: 9, messages })],
  ];
  const medians = {};
  for (const [engine, entry] of Object.entries({ addon: "hardrail/native", wasm: "hardrail/wasm" })) {
    const { Guard } = await import(entry);
    for (const [name, bare, call] of calls) {
      const [clients, times] = [
        [bare, guarded(bare, new Guard().session())],
        [[], []],
      ];
      for (let pass = 0; pass < 2 * passes; pass++) {
        const start = performance.now();
        await call(clients[pass % 2]);
        times[pass % 2].push((performance.now() - start) / 1000);
      }
      medians[`${name}, ${engine}`] = times.map((own) => own.sort((a, b) => a - b)[passes >> 1]);
    }
  }
  return medians;
}

if (process.argv[1]) serve(process.argv[1]);
else console.log(JSON.stringify(await measure(...JSON.parse(readFileSync(0, "utf8")))));
