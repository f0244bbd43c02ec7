import { createRequire } from "node:module";

import type { Callback, GuardEngine, Runtime } from "../engine.js";
import { Input } from "./input.js";
import { system } from "./system.js";

type Written = [input: Uint8Array, length: number];
type Methods = Omit<Required<GuardEngine>, "check" | "scan" | "redact" | "authorize"> &
  Record<"check" | "scan" | "redact", (...text: Written) => string | null> & {
    authorize(...args: [...Written, Callback]): number;
  };

/** Each of an engine's methods, as a function of the engine's handle. */
type Addon = {
  [Name in keyof Methods]: (handle: object, ...args: Parameters<Methods[Name]>) => ReturnType<Methods[Name]>;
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
  const input = new Input((capacity) => new Uint8Array(capacity));
  const withText = (work: Addon["check"], handle: object, text: string) => {
    const length = input.utf16(text, system);
    return work(handle, input.bytes, length);
  };
  const open = (policy: string): GuardEngine => {
    const handle = addon.open(policy);
    return {
      setEnv: (variables) => addon.setEnv(handle, variables),
      info: () => addon.info(handle),
      check: (draft) => withText(addon.check, handle, draft),
      scan: (text) => withText(addon.scan, handle, text),
      redact: (text) => withText(addon.redact, handle, text),
      authorize(call, host) {
        const length = input.json(call);
        return addon.authorize(handle, input.bytes, length, host);
      },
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
