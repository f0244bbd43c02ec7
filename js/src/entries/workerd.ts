import module from "../../engine/hardrail_wasm_bg.wasm";
import { wasmRuntime } from "../engines/wasm.js";
import { Guard as Base } from "../guard.js";

export * from "../api.js";

export class Guard extends Base {
  /** @internal */
  static override runtime = wasmRuntime(module);
}
