import module from "../../engine/hardrail_wasm_bg.wasm?module";
import { wasmRuntime } from "../engines/wasm.js";
import { Guard as Base } from "../guard.js";

export * from "../api.js";

// Next.js compiles it outside the sandbox, where the glue would not know it for a module.
Object.setPrototypeOf(module, WebAssembly.Module.prototype);

export class Guard extends Base {
  /** @internal */
  static override runtime = wasmRuntime(module);
}
