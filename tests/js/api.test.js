import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { inspect } from "node:util";

import * as native from "hardrail/native";
import * as wasm from "hardrail/wasm";

import { COMMAND, run, SECRET, temporaryFolder } from "./support.js";

const POLICY = {
  tools: { mail: { allow: ["send", "read"] }, files: { allow_write: ["out/"] } },
  human_approval_required: ["any action on more than 2 records"],
};
const CALL = ["mail.send", { to: "ann@acme.example" }];

async function joined(pieces) {
  let text = "";
  for await (const piece of pieces) text += piece;
  return text;
}

for (const [engine, { Guard, MemoryStore }] of Object.entries({ native, wasm })) {
  describe(engine, () => {
    const guard = new Guard(POLICY);

    test("a lone surrogate raises nothing and counts as one unit", () => {
      const text = "\ud83d mail ann@acme.example";
      const [{ start, end }] = guard.scan(text);
      assert.equal(text.slice(start, end), "ann@acme.example");
      assert.equal(guard.engine, engine);
      assert.equal(guard.check(text).approved, true);
      assert.equal(guard.authorize("mail.read", { text }).outcome, "allow");
    });

    test("arguments reach the engine as `JSON.stringify` writes them", () => {
      const leaves = [0, -0, 1.5, 1e21, true, null, undefined, "", 'a"b', "a\\b", "é\n", "x".repeat(700), () => 1];
      let seed = 1;
      const pick = (count) => {
        seed = (seed * 48271) % 2147483647;
        return seed % count;
      };
      const items = (depth) => Array.from({ length: pick(4) }, () => value(depth + 1));
      const record = (depth) => Object.fromEntries(items(depth).map((item) => [`${leaves[pick(11)]}`, item]));
      const value = (depth) => [() => leaves[pick(leaves.length)], items, record][depth < 3 ? pick(3) : 0](depth);
      for (let round = 0; round < 3000; round++) {
        const args = record(0);
        const sent = guard.authorize("mail.send", args).preview.slice("mail.send ".length);
        assert.deepEqual(JSON.parse(sent), JSON.parse(JSON.stringify(args)));
      }
    });

    test("a getter that uses the guard cannot change the call that is being decided", () => {
      const args = {
        get to() {
          guard.authorize("mail.read", { padding: "abcdefghijklmnopqrstuvwxyz" });
          return "bo";
        },
      };
      assert.equal(guard.authorize("mail.send", args).preview, 'mail.send {"to":"bo"}');
    });

    test("a misspelt option and a value that JSON would empty are refused", async () => {
      for (const mistake of [
        () => new Guard({}, { audti: "log" }),
        () => guard.stream(true),
        () => guard.session().commit("mail.send", { file: new Blob(["a"]) }),
        () => guard.digest([{ a: 1 }], { groupBy: ["a"], min_group: 5 }),
        () => guard.session("Hello"),
        () => guard.session().commit(...CALL, { call_id: 1 }),
        () => guard.redact({ headers: new Headers({ a: "b" }) }),
      ]) {
        assert.throws(mistake, { code: "invalid_input" });
      }
      await assert.rejects(guard.session().tool("mail.send", async () => {})({}), { code: "not_allowed" });
    });

    test("the model tool works unbound", () => {
      const { checkCompliance } = guard;
      assert.deepEqual(checkCompliance({ draftText: "Hello." }), { approved: true });
      assert.equal(checkCompliance({ draftText: "Take 500 mg daily." }).violations.length, 1);
    });

    test("values keep their shape, and nothing hides in what JSON would drop", () => {
      const value = JSON.parse('{"__proto__": ["ann@acme.example", 1, null]}');
      assert.equal(JSON.stringify(guard.redact(value)), '{"__proto__":["[email]",1,null]}');
      assert.equal(guard.authorize("mail.read", { ids: new Set([1, 2, 3]) }).rule, "gate.records");
      assert.equal(guard.authorize("mail.read", { headers: new Map([["a", SECRET]]) }).rule, "secret");
    });

    test("limits are named and leave the guard usable", () => {
      const cyclic = [];
      cyclic.push(cyclic);
      const deep = (levels) => Array.from({ length: levels }).reduce((inner) => [inner], "ann@acme.example");
      assert.equal(guard.redact(deep(128)).flat(200)[0], "[email]");
      const refused = [
        [cyclic, "too_deep"],
        [deep(129), "too_deep"],
        [deep(100_000), "too_deep"],
        ["é".repeat(2 ** 25 + 1), "too_large"],
      ];
      for (const [value, code] of refused) assert.throws(() => guard.redact(value), { name: "HardrailError", code });
      assert.throws(() => guard.check(undefined), { code: "invalid_input" });
      assert.throws(() => new Guard(`a: ${"[".repeat(100_000)}`), { name: "PolicyError" });
      assert.equal(guard.redact(SECRET), "[secret]");
    });

    test("the rewrite loop", async () => {
      const reply = await guard.reply(async (feedback) =>
        feedback ? "Stocks can fall." : "This stock is a safe bet.",
      );
      assert.deepEqual([reply.text, reply.attempts.length], ["Stocks can fall.\n\nNot financial advice", 2]);
      await assert.rejects(
        guard.reply(() => Promise.reject(new RangeError())),
        RangeError,
      );
    });

    test("streams, and a source that fails", async () => {
      const chunks = ["write to ines@vel", "atrix.dev today"];
      assert.equal(await joined(guard.stream().wrap(chunks)), "write to [email] today");
      assert.equal(
        await joined(ReadableStream.from(chunks).pipeThrough(guard.stream().toTransformStream())),
        "write to [email] today",
      );
      async function* failing() {
        yield chunks[0];
        throw new RangeError();
      }
      let shown = "";
      await assert.rejects(async () => {
        for await (const piece of ReadableStream.from(failing()).pipeThrough(guard.stream().toTransformStream()))
          shown += piece;
      }, RangeError);
      assert.ok("write to ".startsWith(shown));
    });

    test("a session restores for the tool, and redacts its result and its error", async () => {
      const session = guard.session();
      const read = session.tool("mail.read", async ({ from }) => ({ from, length: from.length }));
      assert.deepEqual(await read({ from: session.redact("ann@acme.example") }), { from: "[email_1]", length: 16 });
      const fail = ({ from }) => assert.fail(from);
      assert.throws(() => session.run("mail.read", { from: "[email_1]" }, fail), {
        name: "ToolError",
        message: /\[email_1\]/,
      });
      assert.throws(() => session.run(...CALL, fail), { name: "NotAllowed" });
    });

    test("a tool gets its arguments in their own types, and an approval is bound to every digit", () => {
      class Letter {
        constructor(to) {
          this.to = to;
        }
      }
      const session = guard.session();
      const args = (to) => ({
        at: new Date(0),
        ids: [7n, 2n ** 127n + 1n],
        to: new Set([to]),
        byId: new Map([[1, new Letter(to)]]),
        [to]: { id: 2n ** 100n + 1n, at: new Date(0) },
        page: new URL("https://acme.example/"),
      });
      const written = args(session.redact("ann@acme.example"));
      const question = session.commit("mail.send", written);
      assert.match(question.preview, /\[7,170141183460469231731687303715884105729\]/);
      session.approve(question, { by: "bo" });
      assert.equal(session.commit("mail.send", { ...written, ids: [7n, 2n ** 127n + 2n] }).outcome, "ask");
      assert.throws(() => session.commit("mail.send", { by: new Map([[{ id: 1 }, "a"]]) }), /an object as a key/);
      session.run("mail.send", written, (got) => assert.deepEqual(got, args("ann@acme.example")));
    });

    test("workers that share a store use an approval once", () => {
      const store = new MemoryStore();
      const workers = [guard, new Guard(POLICY)].map((one) => one.session({ id: "a", store }));
      const question = workers[0].authorize(...CALL);
      assert.doesNotMatch(inspect(question) + JSON.stringify(question), /ann@/);
      workers[0].approve(question, { by: "bo" });
      assert.deepEqual(
        workers.map((worker) => worker.commit(...CALL).outcome),
        ["allow", "ask"],
      );
    });

    test("a loaded policy gets real paths and an audit log that the command verifies", () => {
      const folder = temporaryFolder();
      const policy = join(folder, "hardrail.yaml");
      writeFileSync(policy, `\ufeff${JSON.stringify({ ...POLICY, audit: { file: "audit.jsonl" } })}`, "utf16le");
      mkdirSync(join(folder, "out"));
      symlinkSync(folder, join(folder, "out/link"));
      const session = Guard.load(policy).session();
      const outcomes = ["out/a", "out/link/a"].map(
        (path) => session.commit("files.write_file", { path: join(folder, path) }).outcome,
      );
      assert.deepEqual(outcomes, ["allow", "deny"]);
      const log = join(folder, "audit.jsonl");
      assert.match(run([...COMMAND, "audit", "verify", log]), /2 records/);
      writeFileSync(log, readFileSync(log, "utf8").replace('"deny"', '"allow"'));
      assert.match(run([...COMMAND, "audit", "verify", log], { status: 1 }), /line 2/);
    });

    test("digest", () => {
      const { rows } = guard.digest(
        [
          { plan: "a", seats: 1 },
          { plan: "a", seats: 2 },
        ],
        { groupBy: ["plan"], sum: ["seats"] },
      );
      assert.deepEqual(rows, [["a", "2", "3"]]);
    });
  });
}
