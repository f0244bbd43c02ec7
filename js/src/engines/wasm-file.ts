import inlined from "../../engine/on-demand.cjs";
import type { Runtime } from "../engine.js";
import { readFile } from "./files.js";
import { inlinedBytes } from "./inlined.js";
import { system } from "./system.js";
import { wasmRuntime } from "./wasm.js";

function moduleBytes(): BufferSource {
  try {
    return readFile("hardrail_wasm_bg.wasm");
  } catch {
    return inlinedBytes(inlined());
  }
}

export const wasmFileRuntime = (): Runtime => wasmRuntime(moduleBytes(), system);
