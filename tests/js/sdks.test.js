// What a guarded client and `guardedFetch` do beyond the shared scenarios.
import assert from "node:assert/strict";
import { test } from "node:test";

import Anthropic from "@anthropic-ai/sdk";
import { Guard, guardedFetch, MemoryStore, NotAllowed } from "hardrail";
import { guarded } from "hardrail/openai";
import OpenAI from "openai";

import { FORMATS, Sdk } from "./drivers.js";
import { READ, SEND, startProvider, WIRE } from "./support.js";

const [provider, guard] = [await startProvider(), new Guard(WIRE.policy)];
const ASK = { model: "m", max_tokens: 9, messages: [{ role: "user", content: "I am ann@acme.example" }] };
const clientOn = (Client, { url }, session = guard.session(), options = {}) =>
  guarded(new Client({ baseURL: url, apiKey: "none" }), session, options);
const resourceOf = (client) => client.messages ?? client.chat.completions;

for (const Client of [OpenAI, Anthropic]) {
  test(`${Client.name}: the copy has the same type, and its own copies are guarded`, async () => {
    const script = await provider(["Hi.", "Hi."]);
    const client = clientOn(Client, script);
    assert.equal(client.constructor, Client);
    for (const options of [{ timeout: 5000 }, { fetch }]) await resourceOf(client.withOptions(options)).create(ASK);
    assert.doesNotMatch((await script.received()).join(), /ann@/);
  });

  for (const stream of [false, true]) {
    test(`${Client.name} ${stream}: a waiting call throws NotAllowed, with no retry`, async () => {
      const [script, session] = [await provider([SEND]), guard.session()];
      const ask = async () => {
        const response = await resourceOf(clientOn(Client, script, session)).create({ ...ASK, stream });
        return JSON.stringify(stream ? await Array.fromAsync(response) : response);
      };
      await assert.rejects(
        ask,
        (error) => error instanceof NotAllowed && !session.approve(error.decision, { by: "bo" }),
      );
      assert.match(await ask(), /ann@acme\.example/);
    });

    test(`${Client.name} ${stream}: a request that is refused says why`, async () => {
      const tools = [{ type: "web_search_20250305", name: "web_search" }];
      const ask = async () =>
        Array.fromAsync(await resourceOf(clientOn(Client, await provider([]))).create({ ...ASK, tools, stream }));
      await assert.rejects(ask, { name: "HardrailError", message: /runs outside the guard/ });
    });
  }
}

test("the SDKs' helpers throw NotAllowed too", async () => {
  for (const Client of [OpenAI, Anthropic])
    await assert.rejects(
      resourceOf(clientOn(Client, await provider([SEND])))
        .stream(ASK)
        .done(),
      NotAllowed,
    );
});

test("what cannot be guarded is refused by name, and what carries no text passes", async () => {
  const script = await provider([]);
  const client = clientOn(OpenAI, script);
  await assert.rejects(client.embeddings.create({ model: "m", input: "Hi" }), /POST .*\/embeddings/);
  await assert.rejects(client.files.create({ file: new File(["Hi"], "a.txt"), purpose: "batch" }), /POST .*\/files/);
  await assert.rejects(client.audio.speech.create({ model: "m", input: "Hi", voice: "ash" }), /POST .*\/audio\/speech/);
  assert.deepEqual([(await client.models.list()).data, await script.received()], [[], [""]]);
});

test("guardedFetch takes a Request and bytes, and rejects while a call waits", async () => {
  const [script, body] = [await provider(["Hi [email_1].", "Bye.", SEND]), JSON.stringify(ASK)];
  const [guarding, url] = [guardedFetch(guard.session()), `${script.url}/v1/messages`];
  assert.match(await (await guarding(new Request(url, { method: "POST", body }))).text(), /Hi ann@acme/);
  await guarding(new URL(url), { method: "POST", body: new TextEncoder().encode(body) });
  await assert.rejects(guarding(url, { method: "POST", body }), NotAllowed);
  assert.doesNotMatch((await script.received()).join(), /ann@/);
});

test("a stream that is left early commits no call", async () => {
  const log = [];
  const session = new Guard(WIRE.policy, { audit: (line) => log.push(line) }).session();
  const script = await provider([["Good morning to you, and here is more.", READ]]);
  for await (const _ of await clientOn(OpenAI, script, session).chat.completions.create({ ...ASK, stream: true }))
    break;
  assert.deepEqual(log, []);
});

for (const format of FORMATS) {
  test(`${format}: a stream that breaks off is an error`, async () => {
    const { url } = await provider([{ cut: ["Well. This is a safe", READ] }]);
    await assert.rejects(new Sdk(guard.session(), url, format, true).run("Hi"), /broke off/);
  });
}

test("an async store, and facts that are awaited", async () => {
  const kept = new MemoryStore();
  const store = { get: async (key) => kept.get(key), swap: async (...given) => kept.swap(...given) };
  const conditions = JSON.parse('[{"tool": "crm.read_contact", "when": {"fact.open": {"is": false}}, "then": "deny"}]');
  const session = await new Guard({ ...WIRE.policy, facts: { open: "boolean" }, conditions }).session({
    id: "a",
    store,
  });
  const client = clientOn(Anthropic, await provider([READ]), session, { facts: async () => ({ open: true }) });
  assert.equal((await client.messages.create(ASK)).content[0].name, "read_contact");
});
