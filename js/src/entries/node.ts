import { addonRuntime } from "../engines/addon.js";
import { wasmFileRuntime } from "../engines/wasm-file.js";
import { Guard as Base } from "../guard.js";

export * from "../api.js";

function fastestRuntime() {
  try {
    return addonRuntime();
  } catch {
    return wasmFileRuntime();
  }
}

export class Guard extends Base {
  /** @internal */
  static override runtime = fastestRuntime();
}
