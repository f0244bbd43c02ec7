// Appends to an audit log for wasm, under the lock that `crates/host/src/lock.rs` describes.
import type { System } from "../engine.js";

const fs = process.getBuiltinModule("node:fs");
const { Buffer } = process.getBuiltinModule("node:buffer");

/** An entry this old was left by a writer that died. */
const STALE_MS = 10_000;

function create(folder: string): boolean {
  try {
    fs.mkdirSync(folder);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function isStale(path: string): boolean {
  const changed = fs.lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;
  return changed !== undefined && Math.abs(Date.now() - changed) > STALE_MS;
}

/** Several writers may find one dead lock. They take turns, so that none removes the live one that replaces it. */
function removeDead(lock: string): void {
  const turn = `${lock}-removal`;
  const hasTurn = create(turn);
  if (hasTurn && isStale(lock)) fs.rmSync(lock, { recursive: true, force: true });
  if (hasTurn || isStale(turn)) fs.rmSync(turn, { recursive: true, force: true });
}

export const appendAudit: System["appendAudit"] = (path, continueLog) => {
  const file = fs.openSync(path, "a+");
  let lock: string | undefined;
  try {
    const wanted = `${fs.realpathSync.native(path)}.lock`;
    while (!create(wanted)) {
      if (isStale(wanted)) removeDead(wanted);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.2);
    }
    lock = wanted;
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
    if (lock) fs.rmdirSync(lock);
  }
};
