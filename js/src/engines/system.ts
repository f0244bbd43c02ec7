import type { System } from "../engine.js";

// Importing these would run all their getters, which is slow; those of `process` also make standard input non-blocking.
const fs = process.getBuiltinModule("node:fs");
const { resolve } = process.getBuiltinModule("node:path");
const { Buffer } = process.getBuiltinModule("node:buffer");

/** A lock this old was left by a writer that died. */
const STALE_LOCK_MS = 10_000;

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}

/** Node has no file lock, so a folder beside the log serves as one. */
function whileLocked(path: string, work: () => void): void {
  const lock = `${path}.lock`;
  for (;;) {
    try {
      fs.mkdirSync(lock);
      break;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      const age = Date.now() - (fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
      if (age > STALE_LOCK_MS) fs.rmSync(lock, { recursive: true, force: true });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  try {
    work();
  } finally {
    fs.rmdirSync(lock);
  }
}

export const system: System = {
  env: process.env,
  resolve,

  utf16Writer({ buffer, byteOffset, length }) {
    const view = Buffer.from(buffer, byteOffset, length);
    return (text) => view.write(text, 0, "utf16le");
  },

  read(path) {
    const modified = fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (modified === undefined) return null;
    const bytes = fs.readFileSync(path);
    const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
    return { text: new TextDecoder(encoding).decode(bytes), modified: modified / 1000 };
  },

  folders: (policyFolder) => [
    ...new Set([policyFolder ? fs.realpathSync.native(policyFolder) : process.cwd(), process.cwd()]),
  ],

  link(path) {
    try {
      return fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? fs.readlinkSync(path) : null;
    } catch (error) {
      if (codeOf(error) === "ENOTDIR") return null;
      throw error;
    }
  },

  appendAudit(path, continueLog) {
    whileLocked(path, () => {
      const file = fs.openSync(path, "a+");
      try {
        const { size } = fs.fstatSync(file);
        let tail = Buffer.alloc(0);
        while (tail.length < size && tail.toString().trimEnd().split("\n").length < 3) {
          tail = Buffer.alloc(Math.min(size, 4 * tail.length + 2048));
          fs.readSync(file, tail, 0, tail.length, size - tail.length);
        }
        const { remove, text } = continueLog([...tail]);
        if (remove) fs.truncateSync(path, size - remove);
        fs.writeFileSync(file, text);
        fs.fdatasyncSync(file);
      } finally {
        fs.closeSync(file);
      }
    });
  },
};
