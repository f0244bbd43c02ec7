import base64 from "../../engine/inlined.js";
import { inlinedBytes } from "../engines/inlined.js";
import { system } from "../engines/system.js";
import { wasmRuntime } from "../engines/wasm.js";
import { Guard as Base } from "../guard.js";

export * from "../api.js";

export class Guard extends Base {
  /** @internal */
  static override runtime = wasmRuntime(inlinedBytes(base64), system);
}
