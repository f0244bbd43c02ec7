import { Engine, initSync, reserve } from "../../engine/hardrail_wasm.js";
import type { GuardEngine, Runtime, System } from "../engine.js";
import { Input } from "./input.js";

/** To be called once. Each entry point is bundled with its own copy of the glue, and so has its own instance. */
export function wasmRuntime(module: WebAssembly.Module | BufferSource, system?: System): Runtime {
  const { memory } = initSync({ module });
  const input = new Input((capacity) => {
    const address = reserve(capacity) >>> 0;
    return new Uint8Array(memory.buffer, address, capacity);
  });
  const write = (text: string) => (system ? input.utf16(text, system) : input.utf8(text));

  const open = (policy: string): GuardEngine => {
    const engine = new Engine(policy, Boolean(system));
    return {
      setEnv: (variables) => engine.setEnv(variables),
      info: () => engine.info(),
      check: (draft) => engine.check(write(draft)),
      scan: (text) => engine.scan(write(text)),
      redact: (text) => engine.redact(write(text)),
      authorize: (call, host) => engine.authorize(input.json(call), host),
      decision: () => engine.decision(),
      preview: () => engine.preview(),
      call: (operation, args, host) => engine.call(operation, args, host),
      session: (options, host) => engine.session(options, host),
      stream: (hold) => engine.stream(hold),
    };
  };
  return { name: "wasm", open, system };
}
