import type { Runtime } from "../engine.js";
import { system } from "./system.js";
import { wasmRuntime } from "./wasm.js";

export function wasmFileRuntime(): Runtime {
  const { readFileSync } = process.getBuiltinModule("node:fs");
  return wasmRuntime(readFileSync(new URL("../../engine/hardrail_wasm_bg.wasm", import.meta.url)), system);
}
