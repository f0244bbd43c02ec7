import type { System } from "../engine.js";
import { plain } from "../values.js";

const LEAST_ROOM = 1 << 16;
const encoder = new TextEncoder();

/** Gives up on a value. It stays past the end of any buffer, whatever is added to it. */
const UNUSUAL = 2 ** 29;

function writeAscii(text: string, bytes: Uint8Array, start: number): number {
  // Past this length, V8's own serialiser is faster.
  if (start + text.length > 1024) return UNUSUAL;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code < 0x20 || code > 0x7e || code === 0x22 || code === 0x5c) return UNUSUAL;
    bytes[start + index] = code;
  }
  return start + text.length;
}

function writeString(text: string, bytes: Uint8Array, start: number): number {
  const end = writeAscii(text, bytes, start + 1);
  if (end < UNUSUAL) bytes[start] = bytes[end] = 0x22;
  return end + 1;
}

/** Writes a small, plain value as `JSON.stringify` would, in a third of the time. Returns where it ends. */
function writeSmall(value: unknown, bytes: Uint8Array, start: number): number {
  if (typeof value === "string") return writeString(value, bytes, start);
  if (value === null || value === undefined) return writeAscii("null", bytes, start);
  if (typeof value === "boolean" || Number.isFinite(value)) return writeAscii(`${value}`, bytes, start);
  const kind = typeof value === "object" && start < 1024 && Object.getPrototypeOf(value);
  let end = start;
  if (kind === Array.prototype) {
    const items = value as unknown[];
    for (let index = 0; index < items.length && end < UNUSUAL; index++) {
      bytes[end] = 0x2c;
      end = writeSmall(items[index], bytes, end + 1);
    }
  } else if (kind === Object.prototype) {
    for (const key of Object.keys(value)) {
      const field = (value as Record<string, unknown>)[key];
      if (field === undefined) continue;
      if (key[0] === "$") return UNUSUAL;
      bytes[end] = 0x2c;
      end = writeString(key, bytes, end + 1);
      if (end >= UNUSUAL) break;
      bytes[end] = 0x3a;
      end = writeSmall(field, bytes, end + 1);
      if (end >= UNUSUAL) break;
    }
  } else return UNUSUAL;
  if (end >= UNUSUAL) return UNUSUAL;
  // The opening bracket takes the place of the first comma.
  end = Math.max(end, start + 1);
  bytes[start] = kind === Array.prototype ? 0x5b : 0x7b;
  bytes[end] = kind === Array.prototype ? 0x5d : 0x7d;
  return end + 1;
}

/** The memory from which an engine reads its next argument. Each method writes one, and returns its length in bytes. */
export class Input {
  bytes: Uint8Array = new Uint8Array(0);
  #writes = 0;
  #writeUtf16: ((text: string) => number) | undefined;

  constructor(readonly reserve: (capacity: number) => Uint8Array) {}

  #room(needed: number): Uint8Array {
    const capacity = Math.max(needed, LEAST_ROOM);
    // A view is empty once its wasm memory has grown. A large buffer is traded back for a small one.
    if (this.bytes.length < capacity || this.bytes.length > 16 * capacity) {
      this.bytes = this.reserve(capacity);
      this.#writeUtf16 = undefined;
    }
    this.#writes = (this.#writes + 1) % UNUSUAL;
    return this.bytes;
  }

  utf8(text: string): number {
    return encoder.encodeInto(text, this.#room(3 * text.length)).written;
  }

  utf16(text: string, system: System): number {
    const bytes = this.#room(2 * text.length);
    this.#writeUtf16 ??= system.utf16Writer(bytes);
    return this.#writeUtf16(text);
  }

  /** As UTF-8. */
  json(value: unknown): number {
    const bytes = this.#room(0);
    const writes = this.#writes;
    const length = writeSmall(value, bytes, 0);
    // A getter in the value may have used the engine meanwhile.
    return length <= bytes.length && writes === this.#writes ? length : this.utf8(JSON.stringify(plain(value, true)));
  }
}
