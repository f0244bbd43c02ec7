import { Engine, initSync, reserve } from "../../engine/hardrail_wasm.js";
import type { GuardEngine, Runtime, System } from "../engine.js";

// Shared, as the instance is, by every entry point that is loaded.
let input = new Uint8Array(0);

export function wasmRuntime(module: WebAssembly.Module | BufferSource, system?: System): Runtime {
  const { memory } = initSync({ module });
  const encoder = new TextEncoder();

  /** Copies the text to where the engine will read it, and returns its length in bytes. */
  const write = (text: string): number => {
    const capacity = Math.max(3 * text.length, 1 << 16);
    // The view is empty once the memory has grown. A large buffer is traded back for a small one.
    if (input.length < capacity || input.length > 16 * capacity) {
      const address = reserve(capacity);
      input = new Uint8Array(memory.buffer, address, capacity);
    }
    return encoder.encodeInto(text, input).written;
  };

  const open = (policy: string): GuardEngine => {
    const engine = new Engine(policy);
    return {
      setEnv: (variables) => engine.setEnv(variables),
      check: (draft) => engine.check(write(draft)),
      scan: (text) => engine.scan(write(text)),
      redact: (text) => engine.redact(write(text)),
      authorize: (call, host) => engine.authorize(write(call), host),
      decision: () => engine.decision(),
      preview: () => engine.preview(),
      call: (operation, args, host) => engine.call(operation, args, host),
      session: (options, host) => engine.session(options, host),
      stream: (hold) => engine.stream(hold),
    };
  };
  return { name: "wasm", open, system };
}
