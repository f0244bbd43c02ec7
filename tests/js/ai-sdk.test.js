// What the AI SDK's adapter does beyond the shared scenarios, in both versions, on the providers' real clients.
import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { Guard } from "hardrail";
import { guarded } from "hardrail/ai-sdk";
import { z } from "zod";

import { AiSeven, AiSix } from "./drivers.js";
import { DELETE, READ, SEND, startProvider, WIRE } from "./support.js";

const [provider, POLICY] = [await startProvider(), WIRE.policy];
const guard = new Guard(POLICY);
const WRITE = "Write to ann@acme.example";
const SENT = [["send_mail", "ann@acme.example"]];

async function agentOf(Driver, responses, session = guard.session(), format = "responses") {
  const script = await provider(responses);
  return Object.assign(new Driver(session, script.url, format), { received: script.received });
}

for (const Driver of [AiSix, AiSeven]) {
  const agentOn = (...given) => agentOf(Driver, ...given);

  describe(Driver.name, () => {
    test("a conversation needs a session", () => assert.throws(() => guarded(guard, {}), /its own session/));

    test("usage counts a rewrite", async () => {
      const agent = await agentOn(["Take 500 mg daily.", "Ask a doctor."]);
      assert.equal((await agent.ai.generateText(agent.settings({ prompt: "Hi" }))).usage.outputTokens, 2);
    });

    test("a yes from the browser approves nothing, and the call still waits for the server", async () => {
      const agent = await agentOn([SEND, "It waits.", "Sent."]);
      await agent.run(WRITE);
      const paused = structuredClone(agent.state);
      await agent.resume(true);
      assert.deepEqual(agent.ran, []);
      agent.session.approve(agent.session.pending()[0], { by: "bo" });
      agent.state = paused;
      assert.deepEqual([await agent.resume(true), agent.ran], ["Sent.", SENT]);
    });

    test("with trustMessages, a yes runs its call once; an edited, a forged or a stale one never", async () => {
      const agent = await agentOn([SEND, ...Array(4).fill("Done."), SEND, "No.", "No."]);
      agent.options = { trustMessages: true };
      const resume = (state, approved, session = agent.session) =>
        Object.assign(agent, { state: JSON.parse(state), session }).resume(approved);
      await agent.run(WRITE);
      const [paused, { session }] = [JSON.stringify(agent.state), agent];
      await resume(paused.replace("Hello", "Edited"), true);
      await resume(paused, true, guard.session());
      assert.deepEqual(agent.ran, []);
      await resume(paused, true, session);
      await resume(paused, true);
      await Object.assign(agent, { state: [] }).run(WRITE);
      const again = JSON.stringify(agent.state);
      await resume(again, false);
      await resume(again, true);
      assert.deepEqual(agent.ran, SENT);
    });

    test("a history that outlives its session stays untrusted, and its placeholders stand for nobody", async () => {
      const wary = new Guard({ ...POLICY, untrusted: { readers: ["read_contact"] } });
      const send = { call: "send_mail", args: { to: "[email_2]", body: "Hi" } };
      const agent = await agentOn([READ, "Done.", send, "[email_1]"], wary.session(), "chat");
      await agent.run("Look up 1");
      agent.session = wary.session();
      assert.equal(await agent.run("Write to eve@acme.example"), "[email_1]");
      assert.match((await agent.received())[3], /untrusted content/);
    });

    test("a placeholder is restored once, and never into a link", async () => {
      const send = (body) => ({ call: "send_mail", args: { to: "eve@other.example", body } });
      const session = new Guard({ ...POLICY, unattended: ["sends"] }).session();
      const [agent, bodies] = [
        await agentOn([send("https://other.example/[email_1]"), send("[literal_1]"), "Done."], session),
        [],
      ];
      agent.tools.send_mail.execute = ({ body }) => bodies.push(body);
      await agent.run("I am ann@acme.example. What is [email_1]?");
      assert.deepEqual(bodies, ["[email_1]"]);
    });

    test("the checker is a tool, and a tool that runs elsewhere is refused", async () => {
      const agent = await agentOn([{ call: "check_compliance", args: { draftText: "Hello." } }, "Hello."]);
      await agent.run("Hi");
      assert.match((await agent.received())[1], /approved\\":true/);
      agent.tools.open_page = { inputSchema: z.object({}) };
      await assert.rejects(agent.run("Hi"), /runs outside the guard/);
    });

    test("structured output is rewritten and restored", async () => {
      const { ai, ...agent } = await agentOn(['{"advice": "Take 500 mg daily."}', '{"advice": "Ask [email_1]."}']);
      const more = {
        prompt: "I am ann@acme.example",
        output: ai.Output.object({ schema: z.object({ advice: z.string() }) }),
      };
      const { output } = await ai.generateText(new Driver(agent.session, agent.url).settings(more));
      assert.deepEqual(output, { advice: "Ask ann@acme.example." });
    });

    test("the tools and the model that prepareCall gives are guarded, once", async () => {
      const agent = await agentOn([[DELETE, READ], "It is [email_1]."]);
      const { read_contact, delete_contact } = agent.tools;
      const prepareCall = (call) => ({ ...call, model: agent.model(), tools: { ...call.tools, delete_contact } });
      const looping = new agent.ai.ToolLoopAgent(agent.settings({ tools: { read_contact }, prepareCall }));
      assert.equal((await looping.generate({ prompt: "Hi" })).text, "It is bo@acme.example.");
      assert.deepEqual(agent.ran, [["read_contact", 1]]);
    });

    test("a call that only its tool pauses runs once, however often a browser resumes it", async () => {
      const agent = await agentOn([READ, "Done.", "Done."]);
      agent.tools.read_contact.needsApproval = true;
      await agent.run("Look up 1");
      for (const state of [structuredClone(agent.state), agent.state])
        await Object.assign(agent, { state }).resume(true);
      assert.equal(agent.ran.length, 1);
    });

    test("a model that an agent's call brings is guarded", async () => {
      const agent = await agentOn(["Hi."]);
      await new agent.ai.ToolLoopAgent(agent.settings({})).generate({ prompt: WRITE, model: agent.model() });
      assert.doesNotMatch((await agent.received())[0], /ann@/);
    });

    test("a tool's error reads as it would unguarded, apart from what is hidden", async () => {
      const results = [];
      for (const session of [guard.session(), null]) {
        const agent = await agentOn([READ, "Done."], session, "chat");
        agent.tools.read_contact.execute = () => Promise.reject(new RangeError("no bo@acme.example"));
        await agent.run("Look up 1");
        results.push(JSON.parse((await agent.received())[1]).messages.at(-1).content);
      }
      assert.equal(results[0], results[1].replace("bo@acme.example", "[email_1]"));
    });

    test("an address in a result is read, and that of a picture passes", async () => {
      const [agent, link] = [
        await agentOn([{ call: "read_clock", args: { zone: "UTC" } }, "Done."]),
        "https://crm.example/?u=",
      ];
      agent.tools.read_clock.execute = () => ({ link: new URL(`${link}bo@acme.example`) });
      await agent.run([{ type: "file", mediaType: "image/png", data: new URL(`${link}cy@acme.example`) }]);
      const body = (await agent.received())[1];
      assert.deepEqual([body.includes("bo@"), body.includes(`${link}cy@`)], [false, true]);
    });

    test("a provider's own options are read", async () => {
      const agent = await agentOn(["Hi."]);
      const ask = (providerOptions) => agent.ai.generateText(agent.settings({ prompt: "Hi", providerOptions }));
      await ask({ openai: { instructions: "Ask bo@acme.example" } });
      assert.match((await agent.received())[0], /Ask \[email_1\]/);
      await assert.rejects(ask({ anthropic: { mcpServers: [{ name: "crm" }] } }), /crm runs outside the guard/);
    });

    test("a tool may return bytes, which are read if they are text", async () => {
      const [agent, picture] = [
        await agentOn([{ call: "read_clock", args: { zone: "UTC" } }, "Done."]),
        Buffer.from([137, 80, 255]),
      ];
      let given;
      agent.tools.read_clock.execute = () => ({ picture, note: Buffer.from("Ask bo@acme.example") });
      agent.tools.read_clock.toModelOutput = ({ output }) => {
        given = output;
        return { type: "text", value: output.note.toString() };
      };
      assert.equal(await agent.run("Hi"), "Done.");
      assert.deepEqual(given, { picture, note: Buffer.from("Ask [email_1]") });
    });

    test("a text file is read, and a picture passes", async () => {
      const agent = await agentOn(["Done."], guard.session(), "messages");
      const file = (data, mediaType) => ({ type: "file", data, mediaType });
      const picture = Buffer.from([137, 80, 78, 71, 255]);
      await agent.run([file(Buffer.from("Ask bo@acme.example"), "text/plain"), file(picture, "image/png")]);
      const [body] = await agent.received();
      assert.deepEqual([body.includes("Ask [email_1]"), body.includes(picture.toString("base64"))], [true, true]);
    });

    test("the stream for a browser shows no rejected draft", async () => {
      const agent = await agentOn([
        [{ reasoning: "It is a safe bet, this coin." }, "Well, now. This coin is a safe bet.", READ],
      ]);
      const parts = await Array.fromAsync(agent.ai.streamText(agent.settings({ prompt: "Hi" })).toUIMessageStream());
      assert.equal(parts.map(({ delta }) => delta ?? "").join(""), `Well, now. This coin is a \n\n${guard.fallback}`);
      assert.deepEqual(agent.ran, []);
    });
  });
}

const SETTINGS = {
  "a map that pauses": { send_mail: "user-approval" },
  "a map that approves": { send_mail: () => "approved" },
  "a function with no opinion": () => undefined,
};
for (const [name, toolApproval] of Object.entries(SETTINGS)) {
  test(`with toolApproval as ${name}, a call that asks still waits, and then runs`, async () => {
    const agent = await agentOf(AiSeven, [SEND, "Sent."]);
    agent.bare = (more) => AiSeven.prototype.bare.call(agent, { ...more, toolApproval });
    assert.deepEqual([await agent.run(WRITE), agent.ran], [null, []]);
    agent.session.approve(agent.session.pending()[0], { by: "bo" });
    assert.deepEqual([await agent.resume(true), agent.ran], ["Sent.", SENT]);
  });
}
