import { HardrailError } from "./errors.js";

// The core holds the exact limits. These keep `JSON.stringify` from overflowing the stack or the heap before it can.
const MAX_DEPTH = 132;
const MAX_ITEMS = 1 << 24;
const MAX_TEXT = 64 << 20;

let itemsLeft = 0;

/** Whether `JSON.stringify` would write all of the value, and nothing else. */
function isPlain(value: unknown, room: number): boolean {
  if (--itemsLeft < 0) throw new HardrailError("the value has more than the limit of 16,777,216 items", "too_large");
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object" || value === null) return typeof value !== "bigint";
  if (room === 0) {
    throw new HardrailError("the value is nested deeper than the limit of 128 levels, or contains itself", "too_deep");
  }
  let plain = true;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) plain = isPlain(value[index], room - 1) && plain;
    return plain;
  }
  if (Object.getPrototypeOf(value) === Object.prototype) {
    for (const key in value) plain = isPlain(value[key as keyof object], room - 1) && plain;
    return plain;
  }
  if (ArrayBuffer.isView(value) || "toJSON" in value) return false;
  for (const part of value instanceof Map || value instanceof Set ? value.values() : Object.values(value)) {
    isPlain(part, room - 1);
  }
  return false;
}

/** `JSON.stringify` would write a set of a thousand records as `{}`, and NaN as null. */
function replacer(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Error) return String(value);
  const isBytes =
    ArrayBuffer.isView(value) ||
    value instanceof ArrayBuffer ||
    (value as { type?: unknown; data?: unknown } | null)?.type === "Buffer";
  const isSequence =
    Object(value) === value &&
    !Array.isArray(value) &&
    (Symbol.iterator in (value as object) || Symbol.asyncIterator in (value as object));
  if (isBytes || isSequence || value instanceof Promise) {
    throw new HardrailError("bytes, iterators and promises are not JSON-like; convert, collect or await them");
  }
  return value;
}

export function toJson(value: unknown): string {
  itemsLeft = MAX_ITEMS;
  const json = (isPlain(value, MAX_DEPTH) ? JSON.stringify(value) : JSON.stringify(value, replacer)) ?? "null";
  // Only a lone surrogate is written as an escape, and the core's strings cannot hold one.
  return json.includes("\\ud")
    ? json.replace(/\\\\|\\ud[89a-f]../g, (found) => (found === "\\\\" ? found : "\\ufffd"))
    : json;
}

/** Refuses before the text is copied into the engine. */
export function admitText(text: unknown): string {
  if (typeof text !== "string")
    throw new HardrailError(`expected a string, not ${text === null ? "null" : typeof text}`);
  if (text.length > MAX_TEXT) throw new HardrailError("the text is larger than the limit of 64 MiB", "too_large");
  return text;
}
