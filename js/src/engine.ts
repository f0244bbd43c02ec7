import type { Call } from "./calls.js";
import { fromEngine } from "./errors.js";
import type { Caller, DecisionFields, Opening, Resources, Topic } from "./types.js";
import { plain } from "./values.js";

/** Answers one of the core's questions. */
export type Ask = (topic: Topic, subject: unknown) => { value: unknown } | { error: string };

/** Values that cross are plain, as `plain` makes them. */
interface Callable {
  call(request: unknown, ask: Ask): unknown;
}

/** What the addon and the wasm module both offer. */
export interface GuardEngine extends Callable {
  /** The same guard with its resources, which takes the place of this one. */
  supplied(resources: Resources): GuardEngine;
  /** These three give nothing when there is nothing to report or to hide. `scan` gives JSON. */
  check(draft: string): string | null | undefined;
  scan(text: string): string | null | undefined;
  redact(text: string): string | null | undefined;
  /** Returns the number of the decision's wording, or zero if it has none. */
  authorize(call: [tool: string, args: unknown, facts: unknown], ask: Ask): number;
  /** The last decision. */
  decision(): DecisionFields;
  preview(): string | null | undefined;
  session(options: Opening, ask: Ask): SessionEngine;
  stream(hold: boolean): StreamEngine;
}

export interface SessionEngine extends Callable {
  begin(): SessionEngine;
  stream(hold: boolean): StreamEngine;
  turn(isJson: boolean): StreamEngine;
  relay(method: string, path: string, body: string, caller: Caller, ask: Ask): StreamEngine;
  settle(relay: StreamEngine, facts: unknown, ask: Ask): StreamEngine;
  free(): void;
}

export interface StreamEngine extends Callable {
  /** The engine's own object. */
  own: unknown;
  push(chunk: string): string | undefined;
  isBlocked(): boolean;
  free(): void;
}

/** The file system, the environment and `Buffer`, where there are any. */
export interface System {
  env: Record<string, string | undefined>;
  /** A function that writes a text over these bytes, as UTF-16, and returns how many it took. */
  utf16Writer(bytes: Uint8Array): (text: string) => number;
  resolve(...parts: string[]): string;
  read(path: string): { text: string; modified: number } | null;
  folders(policyFolder: string | undefined): string[];
  link(path: string): string | null;
  entry(path: string): "file" | "folder" | null;
  /** `continueLog` gets the end of the file, and says how to change it. */
  appendAudit(path: string, continueLog: (tail: number[]) => { remove: number; text: string }): void;
}

export interface Runtime {
  /** The addon has the standard host inside it. For wasm, `system` does that work. */
  name: "native" | "wasm";
  open(policy: unknown): GuardEngine;
  system?: System;
}

/** @internal An engine with its host. */
export class Handle<Engine extends Callable> {
  constructor(
    readonly engine: Engine,
    readonly ask: Ask,
  ) {}

  /** With `isExact`, a large `BigInt` crosses as a number, and not as text. */
  call<T>({ request }: Call<T>, isExact = false): T {
    return this.use((engine) => engine.call(plain(request, isExact), this.ask) as T);
  }

  use<T>(work: (engine: Engine) => T): T {
    try {
      return work(this.engine);
    } catch (error) {
      throw fromEngine(error);
    }
  }

  open<Other extends Callable>(make: (engine: Engine) => Other): Handle<Other> {
    return new Handle(this.use(make), this.ask);
  }
}
