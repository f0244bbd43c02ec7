import type { System } from "../engine.js";
import { appendAudit } from "./audit-log.js";

// Importing these would run all their getters, which is slow; those of `process` also make standard input non-blocking.
const fs = process.getBuiltinModule("node:fs");
const { resolve } = process.getBuiltinModule("node:path");
const { Buffer } = process.getBuiltinModule("node:buffer");

function statusOf(path: string) {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}

export const system: System = {
  env: process.env,
  resolve,
  appendAudit,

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

  link: (path) => (statusOf(path)?.isSymbolicLink() ? fs.readlinkSync(path) : null),

  entry(path) {
    const status = statusOf(path);
    if (!status) return null;
    return status.isDirectory() ? "folder" : "file";
  },
};
