/** Answers one of the core's questions with JSON, or with nothing if the host does not supply it. */
export type Callback = (operation: string, args: string) => string | undefined;

/** What the addon and the wasm module both offer. */
export interface GuardEngine {
  setEnv(variables: string): void;
  /** As JSON. */
  info(): string;
  /** These three give nothing when there is nothing to report or to hide. `scan` gives JSON. */
  check(draft: string): string | null | undefined;
  scan(text: string): string | null | undefined;
  redact(text: string): string | null | undefined;
  /** Returns the number of the decision's wording, or zero if it has none. */
  authorize(call: [tool: string, args: unknown, facts: unknown], host: Callback): number;
  /** The last decision's fields, as JSON. */
  decision(): string;
  preview(): string | null | undefined;
  call(operation: string, args: string, host: Callback): string;
  session(options: string, host: Callback): SessionEngine;
  stream(hold: boolean): StreamEngine;
  /** Only the addon can take the system's file lock. */
  appendAudit?(path: string, event: string): void;
}

export interface SessionEngine {
  call(operation: string, args: string, host: Callback): string;
  stream(hold: boolean, host: Callback): StreamEngine;
}

export interface StreamEngine {
  push(chunk: string): string | undefined;
  finish(host: Callback): string;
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
  /** `continueLog` gets the end of the file, and says how to change it. */
  appendAudit(path: string, continueLog: (tail: number[]) => { remove: number; text: string }): void;
}

export interface Runtime {
  name: "native" | "wasm";
  open(policy: string): GuardEngine;
  system?: System;
}
