import { addonRuntime } from "../engines/addon.js";
import { Guard as Base } from "../guard.js";

export * from "../api.js";

export class Guard extends Base {
  /** @internal */
  static override runtime = addonRuntime();
}
