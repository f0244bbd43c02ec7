import { createRequire } from "node:module";

import type { GuardEngine, Runtime } from "../engine.js";
import { system } from "./system.js";

type AddonEngine = Omit<Required<GuardEngine>, "check" | "scan"> &
  Record<"check" | "scan", (text: string) => string | null>;

interface Addon {
  Engine: new (policy: string) => AddonEngine;
  runCommand(launcher: string[], args: string[]): number;
}

/** Throws on a platform for which the package has no addon. */
export function loadAddon(): Addon {
  return createRequire(import.meta.url)(`../../engine/hardrail.${process.platform}-${process.arch}.node`) as Addon;
}

export function addonRuntime(): Runtime {
  const { Engine } = loadAddon();
  const open = (policy: string): GuardEngine => {
    const engine = new Engine(policy);
    return {
      setEnv: (variables) => engine.setEnv(variables),
      check(draft) {
        const verdict = engine.check(draft);
        return verdict && JSON.parse(verdict);
      },
      scan(text) {
        const findings = engine.scan(text);
        return findings ? JSON.parse(findings) : [];
      },
      redact: (text) => engine.redact(text),
      authorize: (call, host) => engine.authorize(call, host),
      decision: () => engine.decision(),
      preview: () => engine.preview(),
      call: (operation, args, host) => engine.call(operation, args, host),
      session: (options, host) => engine.session(options, host),
      stream: (hold) => engine.stream(hold),
      appendAudit: (path, event) => engine.appendAudit(path, event),
    };
  };
  return { name: "native", open, system };
}
