// The rows of `sessions.py` for both JavaScript engines.
import * as native from "hardrail/native";
import * as wasm from "hardrail/wasm";

const ROUNDS = 100;
let number = 0;

for (const [engine, { Guard, MemoryStore }] of Object.entries({ addon: native, wasm })) {
  const [guard, store] = [new Guard({ tools: { crm: { allow: ["create_note"] } } }), new MemoryStore()];
  const ids = [1000, 100_000].map((size) => {
    const session = guard.session({ store });
    session.redact(Array.from({ length: size }, (_, index) => `p${index}@acme.example`).join(" "));
    return session.id;
  });
  const best = [Infinity, Infinity];
  for (let pass = 0; pass < 10; pass++) {
    const start = performance.now();
    for (let round = 0; round < ROUNDS; round++) {
      const session = guard.session({ id: ids[pass % 2], store });
      session.run(
        "crm.create_note",
        { text: "Ask [email_7] today" },
        ({ text }) => `${text}, and q${number++}@b.example`,
      );
    }
    best[pass % 2] = Math.min(best[pass % 2], ((performance.now() - start) / ROUNDS) * 1000);
  }
  const [short, long] = best;
  console.log(
    `| Memory, ${engine} | open and run | ${short.toFixed()} µs | ${long.toFixed()} µs | ${(long / short).toFixed(2)} |`,
  );
}
