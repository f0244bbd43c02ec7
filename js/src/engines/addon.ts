import { createRequire } from "node:module";

import type { GuardEngine, Runtime } from "../engine.js";
import { system } from "./system.js";

/** Each of an engine's methods, as a function of the engine's handle. */
type Addon = {
  [Name in keyof GuardEngine]-?: NonNullable<GuardEngine[Name]> extends (...args: infer Args) => infer Result
    ? (handle: object, ...args: Args) => Result
    : never;
} & {
  open(policy: string): object;
  runCommand(launcher: string[], args: string[]): number;
};

/** Throws on a platform for which the package has no addon. */
export function loadAddon(): Addon {
  return createRequire(import.meta.url)(`../../engine/hardrail.${process.platform}-${process.arch}.node`) as Addon;
}

export function addonRuntime(): Runtime {
  const addon = loadAddon();
  const open = (policy: string): GuardEngine => {
    const handle = addon.open(policy);
    return {
      setEnv: (variables) => addon.setEnv(handle, variables),
      check: (draft) => addon.check(handle, draft),
      scan: (text) => addon.scan(handle, text),
      redact: (text) => addon.redact(handle, text),
      authorize: (call, host) => addon.authorize(handle, call, host),
      decision: () => addon.decision(handle),
      preview: () => addon.preview(handle),
      call: (operation, args, host) => addon.call(handle, operation, args, host),
      session: (options, host) => addon.session(handle, options, host),
      stream: (hold) => addon.stream(handle, hold),
      appendAudit: (path, event) => addon.appendAudit(handle, path, event),
    };
  };
  return { name: "native", open, system };
}
