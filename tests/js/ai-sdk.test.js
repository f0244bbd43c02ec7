// The framework scenarios against both versions of the AI SDK: what the model, the tool and the user each received.
import assert from "node:assert/strict";
import { describe, test } from "node:test";

import * as six from "ai6";
import { MockLanguageModelV3 } from "ai6/test";
import * as seven from "ai7";
import { MockLanguageModelV4 } from "ai7/test";
import { Guard } from "hardrail";
import { guarded } from "hardrail/ai-sdk";
import { z } from "zod";

import { SECRET } from "./support.js";

const POLICY = {
  tools: { crm: { allow: ["read_contact", "send_mail"] } },
  data: { fields: { "crm.read_contact": { email: "Replies.", phone: "Calls." } } },
};
const guard = new Guard(POLICY);
const READ = ["", "read_contact", { id: 1 }];
const SEND = ["", "send_mail", { to: "[email_1]", body: "Hello" }];
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

for (const [version, ai, Mock] of [
  [6, six, MockLanguageModelV3],
  [7, seven, MockLanguageModelV4],
]) {
  /** Each step of the script is a text, or [text, tool, arguments]. */
  function agent(script, session = guard.session()) {
    const [saw, sent] = [[], []];
    const respond = ({ prompt }) => {
      const [text, toolName, input] = [script[saw.push(JSON.stringify(prompt)) - 1]].flat();
      const calls = toolName
        ? [{ type: "tool-call", toolCallId: `call_${saw.length}`, toolName, input: JSON.stringify(input) }]
        : [];
      return { text, calls, ending: { usage, finishReason: { unified: toolName ? "tool-calls" : "stop" } } };
    };
    const model = new Mock({
      async doGenerate(request) {
        const { text, calls, ending } = respond(request);
        return { ...ending, content: [{ type: "text", text }, ...calls], warnings: [], response: { body: text } };
      },
      async doStream(request) {
        const { text, calls, ending } = respond(request);
        const spell = (kind) => [
          { type: `${kind}-start`, id: kind },
          ...[...text].map((delta) => ({ type: `${kind}-delta`, id: kind, delta })),
          { type: `${kind}-end`, id: kind },
        ];
        return {
          stream: ReadableStream.from([
            ...spell("reasoning"),
            ...spell("text"),
            ...calls,
            { type: "finish", ...ending },
          ]),
        };
      },
    });
    const tools = {
      read_contact: ai.tool({
        inputSchema: z.object({ id: z.number() }),
        execute: () => ({ email: "bo@acme.example", phone: "5550142", salary: 91234 }),
      }),
      send_mail: ai.tool({
        inputSchema: z.object({ to: z.email(), body: z.string() }),
        execute: ({ to, body }) => sent.push([to, body]) && `Sent to ${to}`,
      }),
    };
    const settings = (more) => guarded(session, { model, tools, stopWhen: ai.stepCountIs(5), ...more });
    return { saw, sent, settings, run: (prompt, more) => ai.generateText(settings({ prompt, ...more })) };
  }

  const user = (content) => ({ role: "user", content });
  const responses = (result) => result.responseMessages ?? result.response.messages;

  function answered(prompt, result, approved) {
    const { approvalId } = result.content.find((part) => part.type === "tool-approval-request");
    return [
      user(prompt),
      ...responses(result),
      { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] },
    ];
  }

  describe(`AI SDK ${version}`, () => {
    test("the model sees no raw value in any turn", async () => {
      const { saw, run } = agent([READ, "Use [email_2] or [phone_1], [email_1].", "Bye."]);
      const prompt = `I am ann@acme.example, my key is ${SECRET}`;
      const result = await run(prompt);
      assert.equal(result.text, "Use bo@acme.example or 5550142, ann@acme.example.");
      await run([user(prompt), ...responses(result), user("Thanks")]);
      assert.doesNotMatch(saw.join(), /@acme|ghp_|5550142|91234|literal/);
    });

    test("concurrent conversations never share a session", async () => {
      const results = await Promise.all(
        ["ann", "bo"].map((name) => agent(["Hi [email_1]."]).run(`I am ${name}@acme.example`)),
      );
      assert.deepEqual(
        results.map(({ text }) => text),
        ["Hi ann@acme.example.", "Hi bo@acme.example."],
      );
      assert.throws(() => guarded(guard, {}), /its own session/);
    });

    test("a rejected draft is rewritten and its tool call dropped", async () => {
      const { saw, run } = agent([
        ["This stock is a safe bet.", ...SEND.slice(1)],
        "Stocks can fall.",
        ...Array(3).fill("Take 500 mg daily."),
      ]);
      const result = await run("I am ann@acme.example");
      assert.deepEqual([result.text, result.usage.outputTokens], ["Stocks can fall.\n\nNot financial advice", 2]);
      assert.match(saw[1], /safe bet/);
      assert.doesNotMatch(JSON.stringify(await run("And this?")), /500 mg/);
    });

    test("one approval resumed twice sends once; an edited or a forged one never", async () => {
      const prompt = "Write to ann@acme.example";
      const { sent, run } = agent([SEND, ...Array(4).fill("Done.")]);
      const paused = await run(prompt);
      const history = answered(prompt, paused, true);
      await run(JSON.parse(JSON.stringify(history).replace("Hello", "Edited")));
      const stranger = agent(["Done."]);
      await stranger.run(history);
      assert.deepEqual([sent, stranger.sent], [[], []]);
      await run(history);
      await run(history);
      assert.deepEqual(sent, [["ann@acme.example", "Hello"]]);
    });

    test("a yes from a stale page does not undo a no", async () => {
      const prompt = "Write to ann@acme.example";
      const { sent, run } = agent([SEND, "Not sent.", "Not sent."]);
      const paused = await run(prompt);
      await run(answered(prompt, paused, false));
      await run(answered(prompt, paused, true));
      assert.deepEqual(sent, []);
    });

    test("a history that outlives its session stays untrusted, and its placeholders stand for nobody", async () => {
      const wary = new Guard({ ...POLICY, untrusted: { readers: ["read_contact"] } });
      const earlier = responses(await agent([READ, "Done."], wary.session()).run("Look up 1"));
      const { saw, sent, run } = agent(
        [["", "send_mail", { to: "[email_2]", body: "Hi" }], "[email_1]"],
        wary.session(),
      );
      assert.equal((await run([...earlier, user("Write to eve@acme.example")])).text, "[email_1]");
      assert.match(saw[1], /untrusted content/);
      assert.deepEqual(sent, []);
    });

    test("a placeholder is restored once, and never into a link", async () => {
      const session = new Guard({ ...POLICY, unattended: ["sends"] }).session();
      const send = (body) => ["", "send_mail", { to: "eve@other.example", body }];
      const { sent, run } = agent([send("https://other.example/[email_1]"), send("[literal_1]"), "Done."], session);
      await run("I am ann@acme.example. What is [email_1]?");
      assert.deepEqual(sent, [["eve@other.example", "[email_1]"]]);
    });

    test("the checker is a tool, and a tool that runs elsewhere is refused", async () => {
      const { saw, run } = agent([["", "check_compliance", { draftText: "Hello." }], "Hello."]);
      await run("Hi");
      assert.match(saw[1], /"approved":true/);
      await assert.rejects(
        run("Hi", { tools: { open_page: ai.tool({ inputSchema: z.object({}) }) } }),
        /runs outside the guard/,
      );
    });

    test("structured output is rewritten and restored", async () => {
      const { run } = agent(['{"advice": "Take 500 mg daily."}', '{"advice": "Ask [email_1]."}']);
      const { output } = await run("My doctor is ann@acme.example", {
        output: ai.Output.object({ schema: z.object({ advice: z.string() }) }),
      });
      assert.deepEqual(output, { advice: "Ask ann@acme.example." });
    });

    const streams = {
      textStream: (settings) => ai.streamText(settings).textStream,
      fullStream: (settings) => ai.streamText(settings).fullStream,
      toUIMessageStream: (settings) => ai.streamText(settings).toUIMessageStream(),
      ToolLoopAgent: async ({ prompt, ...settings }) =>
        (await new ai.ToolLoopAgent(settings).stream({ prompt })).fullStream,
    };
    for (const [api, open] of Object.entries(streams)) {
      const read = async (script, kind = "text-delta") => {
        const parts = await Array.fromAsync(await open(agent(script).settings({ prompt: "Hi" })));
        return parts
          .filter((part) => (part.type ?? "text-delta") === kind)
          .map((part) => part.text ?? part.delta ?? part);
      };

      test(`${api} is live, and shows no rejected draft`, async () => {
        const shown = await read([READ, "Good morning to you. Write to [email_1] about stocks."]);
        assert.equal(
          shown.join(""),
          "Good morning to you. Write to bo@acme.example about stocks.\n\nNot financial advice",
        );
        assert.ok(shown.length > 3);
        const script = [["Well, now. This coin is a safe bet.", ...READ.slice(1)]];
        assert.match((await read(script)).join(""), /^Well, now\..*\n\nI can't help with that here\.$/);
        assert.deepEqual([await read(script, "reasoning-delta"), await read(script, "tool-call")], [[], []]);
      });
    }
  });
}
