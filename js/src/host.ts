import type { Callback, GuardEngine, System } from "./engine.js";
import { fromEngine, HardrailError } from "./errors.js";
import { toJson } from "./json.js";
import type { Store } from "./store.js";

export interface GuardOptions {
  /** The variables that the policy names. */
  env?: Record<string, string | undefined>;
  /** The folder of the files that the policy names, or their texts by name. */
  files?: string | Record<string, string>;
  /** Gives milliseconds since 1970, or a date. The default is the system's. */
  clock?: () => number | Date;
  /** The path of the audit log, or a function that has stored each line of it by the time that it returns. */
  audit?: string | ((line: string) => unknown);
  /** Each tool's input schema by name. A policy that names anything else fails to load. */
  schemas?: Record<string, unknown>;
}

/** @internal What the core may ask. An answer that is left out is a resource that was not supplied. */
export type Answers = Record<string, ((...args: never[]) => unknown) | undefined>;

const noHost: Callback = () => undefined;

/** @internal */
export function call<T>(engine: Pick<GuardEngine, "call">, host: Callback, operation: string, ...args: unknown[]): T {
  try {
    return JSON.parse(engine.call(operation, toJson(args), host)) as T;
  } catch (error) {
    throw fromEngine(error);
  }
}

/** @internal */
export function needsFiles(system: System | undefined): System {
  if (system) return system;
  throw new HardrailError(
    "this runtime has no file system; pass texts and functions in place of paths",
    "missing_resource",
  );
}

function reader({ files }: GuardOptions, now: () => number, system?: System): Answers["read"] {
  if (typeof files === "string")
    return (name: string) => needsFiles(system).read(needsFiles(system).resolve(files, name));
  // Time stands still while an edge worker starts, so a text counts as supplied when it is first read.
  let supplied: number | undefined;
  const read = (name: string) => {
    supplied ??= now();
    return files && Object.hasOwn(files, name) ? { text: files[name], modified: supplied } : null;
  };
  return files && read;
}

function recorder({ audit }: GuardOptions, engine: GuardEngine, system?: System): Answers["record"] {
  if (typeof audit === "string") {
    const files = needsFiles(system);
    const path = files.resolve(audit);
    return (event: unknown) =>
      engine.appendAudit
        ? engine.appendAudit(path, toJson(event))
        : files.appendAudit(path, (tail) => call(engine, noHost, "continue_log", tail, event));
  }
  let last: string | null = null;
  return (
    audit &&
    ((event: unknown) => {
      const line = call<string>(engine, noHost, "seal", event, last);
      if (audit(line) instanceof Promise)
        throw new Error("the audit sink must be synchronous, or a call could run unrecorded");
      last = line;
    })
  );
}

/** @internal */
export function answers(engine: GuardEngine, options: GuardOptions, system?: System): Answers {
  const now = () => Number((options.clock ?? Date.now)()) / 1000;
  const folder = typeof options.files === "string" ? needsFiles(system).resolve(options.files) : undefined;
  const record = recorder(options, engine, system);
  return {
    now,
    record,
    audits: record && (() => true),
    read: reader({ files: folder ?? options.files }, now, system),
    folders: system && (() => system.folders(folder)),
    link: system?.link,
  };
}

/** @internal */
export function withStore(base: Answers, store: Store): Answers {
  return { ...base, load: store.get.bind(store), swap: store.swap.bind(store) };
}

/** @internal */
export function callback(host: Answers): Callback {
  return (operation, args) => {
    const answer = host[operation];
    try {
      return answer && toJson({ value: answer(...(JSON.parse(args) as never[])) });
    } catch (error) {
      return toJson({ error: String(fromEngine(error)) });
    }
  };
}
