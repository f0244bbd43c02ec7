import * as glue from "../../engine/hardrail_wasm.js";
import type { Ask, GuardEngine, Runtime, SessionEngine, StreamEngine, System } from "../engine.js";
import type { DecisionFields } from "../types.js";
import { Input } from "./input.js";

/** Objects cross as maps, which keeps a key such as `__proto__` an ordinary key. */
function revived(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(revived);
  return value instanceof Map ? Object.fromEntries(Array.from(value, ([key, field]) => [key, revived(field)])) : value;
}

const callback = (ask: Ask) => (question: unknown) => ask(...(revived(question) as Parameters<Ask>));

const stream = (own: glue.StreamEngine): StreamEngine => ({
  own,
  call: (request, ask) => revived(own.call(request, callback(ask))),
  push: (chunk) => own.push(chunk),
  isBlocked: () => own.isBlocked(),
  free: () => own.free(),
});

const session = (own: glue.SessionEngine): SessionEngine => ({
  call: (request, ask) => revived(own.call(request, callback(ask))),
  begin: () => session(own.begin()),
  stream: (hold) => stream(own.stream(hold)),
  turn: (isJson) => stream(own.turn(isJson)),
  relay: (method, path, body, caller, ask) => stream(own.relay(method, path, body, caller, callback(ask))),
  settle: (relay, facts, ask) => stream(own.settle(relay.own as glue.StreamEngine, facts, callback(ask))),
  free: () => own.free(),
});

/** To be called once. Each entry point is bundled with its own copy of the glue, and so has its own instance. */
export function wasmRuntime(module: WebAssembly.Module | BufferSource, system?: System): Runtime {
  const { memory } = glue.initSync({ module });
  const input = new Input((capacity) => {
    const address = glue.reserve(capacity) >>> 0;
    return new Uint8Array(memory.buffer, address, capacity);
  });
  const write = (text: string) => (system ? input.utf16(text, system) : input.utf8(text));

  const guard = (own: glue.Engine): GuardEngine => ({
    supplied(resources) {
      const supplied = own.supplied(resources);
      own.free();
      return guard(supplied);
    },
    check: (draft) => own.check(write(draft)),
    scan: (text) => own.scan(write(text)),
    redact: (text) => own.redact(write(text)),
    authorize: (call, ask) => own.authorize(input.json(call), callback(ask)),
    decision: () => revived(own.decision()) as DecisionFields,
    preview: () => own.preview(),
    call: (request, ask) => revived(own.call(request, callback(ask))),
    session: (options, ask) => session(own.session(options, callback(ask))),
    stream: (hold) => stream(own.stream(hold)),
  });
  return { name: "wasm", open: (policy) => guard(new glue.Engine(policy, Boolean(system))), system };
}
