import { onGuard } from "./calls.js";
import { type Ask, type GuardEngine, Handle, type Runtime, type System } from "./engine.js";
import { fromEngine, HardrailError } from "./errors.js";
import type { Topic } from "./types.js";
import { plain } from "./values.js";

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

/** An answer that is left out is the standard host's, or a resource that was not supplied. */
type Answers = Partial<Record<Topic, (subject: never) => unknown>>;

/** @internal */
export function needsFiles(system: System | undefined): System {
  if (system) return system;
  throw new HardrailError(
    "this runtime has no file system; pass texts and functions in place of paths",
    "missing_resource",
  );
}

function fromTexts(texts: Record<string, string>, now: () => number): Answers["read"] {
  // Time stands still while an edge worker starts, so a text counts as supplied when it is first read.
  let supplied: number | undefined;
  return (name: string) => {
    supplied ??= now();
    return Object.hasOwn(texts, name) ? { text: texts[name], modified: supplied } : null;
  };
}

function toSink(sink: (line: string) => unknown, guard: () => Handle<GuardEngine>): Answers["record"] {
  let last: string | null = null;
  return (event: unknown) => {
    const line = guard().call(onGuard.seal(event, last));
    if (sink(line) instanceof Promise)
      throw new Error("the audit sink must be synchronous, or a call could run unrecorded");
    last = line;
  };
}

/** What the addon's standard host does, for wasm. */
function fromSystem(
  system: System,
  folder: string | null,
  log: string | null,
  guard: () => Handle<GuardEngine>,
): Answers {
  const record = (event: unknown) =>
    system.appendAudit(String(log), (tail) => guard().call(onGuard.continue_log(tail, event)));
  return {
    folders: () => system.folders(folder ?? undefined),
    link: system.link,
    entry: system.entry,
    ...(folder && { read: (name: string) => system.read(system.resolve(folder, name)) }),
    ...(log && { record }),
  };
}

/** @internal The guard with its resources. */
export function supply(
  bare: Handle<GuardEngine>,
  { name, system }: Runtime,
  { files, clock, audit }: GuardOptions,
  env: Record<string, string | null> | null,
): Handle<GuardEngine> {
  const path = (given: unknown) => (typeof given === "string" ? needsFiles(system).resolve(given) : null);
  const [folder, log, guard] = [path(files), path(audit), () => handle];
  // `Date.now` is looked up each time, so that a test's fake timers count.
  const now = () => Number((clock ?? Date.now)()) / 1000;
  const answers: Answers = {
    now,
    ...(name === "wasm" && system && fromSystem(system, folder, log, guard)),
    ...(files && typeof files === "object" && { read: fromTexts(files, now) }),
    ...(typeof audit === "function" && { record: toSink(audit, guard) }),
  };
  const ask: Ask = (topic, subject) => {
    try {
      return { value: plain(answers[topic]?.(subject as never)) };
    } catch (error) {
      return { error: String(fromEngine(error)).toWellFormed() };
    }
  };
  const resources = { env, folder, audit_log: log, topics: Object.keys(answers) as Topic[] };
  const handle: Handle<GuardEngine> = new Handle(
    bare.use((engine) => engine.supplied(plain(resources) as typeof resources)),
    ask,
  );
  return handle;
}
