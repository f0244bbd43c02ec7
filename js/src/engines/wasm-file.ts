import { readFileSync } from "node:fs";

import type { Runtime } from "../engine.js";
import { system } from "./system.js";
import { wasmRuntime } from "./wasm.js";

export function wasmFileRuntime(): Runtime {
  return wasmRuntime(readFileSync(new URL("../../engine/hardrail_wasm_bg.wasm", import.meta.url)), system);
}
