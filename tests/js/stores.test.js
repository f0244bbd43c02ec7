// Sessions that workers share: async stores, a real Redis server, and one audit log.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";

import * as native from "hardrail/native";
import * as wasm from "hardrail/wasm";
import { Redis } from "ioredis";
import { createClient } from "redis";

import { COMMAND, run, TESTS, temporaryFolder } from "./support.js";

const POLICY = { tools: { mail: { allow: ["send", "read"] } } };
const RACES = 1000;

const path = join(temporaryFolder(), "redis.sock");
const server = spawn("redis-server", ["--port", "0", "--unixsocket", path, "--save", ""], { stdio: "ignore" });
while (!existsSync(path)) await setTimeout(10, assert.equal(server.exitCode, null));
const clients = { redis: await createClient({ socket: { path } }).connect(), ioredis: new Redis(path) };
after(() => {
  clients.redis.destroy();
  clients.ioredis.disconnect();
  server.kill();
});

for (const [engine, { Guard, RedisStore }] of Object.entries({ native, wasm })) {
  describe(engine, () => {
    for (const [name, client] of Object.entries(clients)) {
      test(`a long, encrypted session on ${name} goes on in the other engine`, async () => {
        const policy = { ...POLICY, sessions: { expire_after: "1h", key_from_env: "K" } };
        const [env, options] = [{ K: "made up" }, { id: engine + name, store: new RedisStore(client) }];
        const session = new Guard(policy, { env }).session(options);
        const seen = await Promise.all(Array.from({ length: 300 }, (_, n) => session.redact(`p${n}@acme.example`)));
        assert.equal(seen[299], "[email_300]");
        await assert.rejects(session.run("mail.send", { to: "[email_1]" }, assert.fail), { name: "NotAllowed" });
        const desk = new (engine === "wasm" ? native : wasm).Guard(policy, { env }).session(options);
        const [call] = structuredClone(await desk.pending());
        assert.equal(call.preview, 'mail.send {"to":"p0@acme.example"}');
        await desk.approve(call.id, { by: "bo" });
        assert.equal(await session.tool("mail.send", ({ to }) => to.length)({ to: "[email_1]" }), 15);
        const stream = await desk.stream();
        assert.equal(stream.push("[email_2]") + stream.finish(), "p1@acme.example");
        assert.ok((await clients.redis.ttl(`hardrail:{${options.id}}:parts`)) > 3500);
      });
    }

    test("a store that fails allows nothing, and the session goes on once it works", async () => {
      const redis = new RedisStore(clients.redis);
      const store = { get: () => Promise.reject(new Error("down")), swap: redis.swap.bind(redis) };
      const session = new Guard(POLICY).session({ store });
      await assert.rejects(session.run("mail.read", {}, assert.fail), { code: "host_failed", message: /down/ });
      store.get = redis.get.bind(redis);
      assert.equal(await session.run("mail.read", {}, () => 1), 1);
    });
  });
}

const RACER = `
  const { workerData: { engine, path, ids, gate, policy } } = require("node:worker_threads");
  const { Guard, RedisStore } = require("hardrail/" + engine);
  const [guard, client] = [new Guard(policy), new (require("ioredis").Redis)(path)];
  (async () => {
    for (const [number, id] of ids.entries()) {
      const session = guard.session({ id: "race" + number, store: new RedisStore(client) });
      await session.pending();
      if (Atomics.add(gate, number, 1) === 0) Atomics.wait(gate, number, 1, 60_000);
      else Atomics.notify(gate, number);
      // The other worker may have run the call already.
      await session.approve(id, { by: "bo" }).catch(() => {});
      await session.run("mail.send", {}, () => client.hincrby("runs", number, 1)).catch(({ code }) => client.incr(code));
    }
    client.disconnect();
  })();`;

test("two workers given one approval at once run it once", async () => {
  const [guard, store, ids] = [new native.Guard(POLICY), new native.RedisStore(clients.redis), []];
  while (ids.length < RACES)
    ids.push((await guard.session({ id: `race${ids.length}`, store }).commit("mail.send", {})).ticket);
  const shared = { path, ids, policy: POLICY, gate: new Int32Array(new SharedArrayBuffer(4 * RACES)) };
  const start = (engine) => once(new Worker(RACER, { eval: true, workerData: { ...shared, engine } }), "exit");
  await Promise.all(["native", "wasm"].map(start));
  assert.deepEqual(await clients.redis.hVals("runs"), Array(RACES).fill("1"));
  assert.equal(await clients.redis.get("not_allowed"), String(RACES));
});

test("wasm and native writers share one audit log, after a writer that died", async () => {
  const folder = temporaryFolder();
  const [policy, log] = [join(folder, "hardrail.yaml"), join(folder, "audit.jsonl")];
  writeFileSync(policy, JSON.stringify({ ...POLICY, audit: { file: "audit.jsonl" } }));
  mkdirSync(`${log}.lock`);
  utimesSync(`${log}.lock`, 0, 0);
  const write = (engine) => {
    const script = `const session = require("hardrail/${engine}").Guard.load(process.argv[1]).session();
      for (let round = 0; round < 400; round++) session.commit("mail.read");`;
    return once(spawn(process.execPath, ["--eval", script, policy], { cwd: TESTS, stdio: "inherit" }), "exit");
  };
  const exits = await Promise.all(["native", "wasm", "native", "wasm"].map(write));
  assert.deepEqual(
    exits.map(([code]) => code),
    [0, 0, 0, 0],
  );
  assert.match(run([...COMMAND, "audit", "verify", log]), /intact: 1600 records/);
  assert.equal(readFileSync(log, "utf8").split("\n").length, 1601);
});
