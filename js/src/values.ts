// A program's values as the plain data that crosses into the core, and back.
import { HardrailError } from "./errors.js";

// The core holds the exact limits. These keep the stack and the heap from overflowing before it can.
const MAX_DEPTH = 132;
const MAX_ITEMS = 1 << 24;
const MAX_TEXT = 64 << 20;
/** The key of an object that the core's JSON library reads as a number of any length. */
const NUMBER = "$serde_json::private::Number";

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const isSkipped = (value: unknown) => value === undefined || typeof value === "function" || typeof value === "symbol";

/** One step closer to JSON. `JSON.stringify` would write a set of a thousand records as `{}`. */
function simpler(value: object): unknown {
  if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) {
    if (typeof (value as Fields).toJSON !== "function") return value;
  }
  if (value instanceof Set) return [...value];
  if (value instanceof Map) {
    const fields = Object.fromEntries(value);
    if (Object.keys(fields).length === value.size) return fields;
    throw new HardrailError("two keys of a map read the same as text");
  }
  if (value instanceof Error || value instanceof RegExp) return String(value);
  const isSequence = Symbol.iterator in value || Symbol.asyncIterator in value;
  const hasJson = "toJSON" in value && typeof value.toJSON === "function";
  if (
    ArrayBuffer.isView(value) ||
    value instanceof ArrayBuffer ||
    value instanceof Promise ||
    value instanceof Blob ||
    (isSequence && !hasJson)
  )
    throw new HardrailError("bytes, iterators and promises are not JSON-like; convert, collect or await them");
  return hasJson ? (value as { toJSON(): unknown }).toJSON() : value.valueOf();
}

function set(fields: Fields, key: string, value: unknown): void {
  if (key === "__proto__")
    Object.defineProperty(fields, key, { value, enumerable: true, writable: true, configurable: true });
  else fields[key] = value;
}

/** A copy made of JSON's types alone. With `isExact`, a large `BigInt` stays a number, and does not become text. */
export function plain(root: unknown, isExact = false): unknown {
  let itemsLeft = MAX_ITEMS;
  const convert = (given: unknown, room: number): unknown => {
    if (--itemsLeft < 0) throw new HardrailError("the value has more than the limit of 16,777,216 items", "too_large");
    if (isExact && given instanceof Map && [...given.keys()].some(isObject))
      throw new HardrailError("an argument is a map with an object as a key, which no rule could judge");
    const value = isObject(given) ? simpler(given) : given;
    if (typeof value === "string") return admitText(value).toWellFormed();
    if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
    if (typeof value === "bigint") {
      if (Number.isSafeInteger(Number(value))) return Number(value);
      return isExact ? { [NUMBER]: String(value) } : String(value);
    }
    if (!isObject(value)) return isSkipped(value) ? null : value;
    if (room === 0) {
      throw new HardrailError(
        "the value is nested deeper than the limit of 128 levels, or contains itself",
        "too_deep",
      );
    }
    if (Array.isArray(value)) return Array.from(value, (item) => convert(item, room - 1));
    const prototype = Object.getPrototypeOf(value);
    if (isExact && prototype && Object.getPrototypeOf(prototype) && Object.keys(value).length === 0)
      throw new HardrailError(
        "an argument is an object that shows no fields, so no rule could judge it; pass its data",
      );
    const fields: Fields = {};
    for (const key of Object.keys(value)) {
      const field = (value as Fields)[key];
      if (key === NUMBER) throw new HardrailError(`the key ${NUMBER} is reserved`);
      if (!isSkipped(field)) set(fields, key.toWellFormed(), convert(field, room - 1));
    }
    return fields;
  };
  return convert(root, MAX_DEPTH);
}

/** Gives a restored result the types of the value that it was made from: dates, big integers, sets, maps and instances. */
export function like(result: unknown, original: unknown, restoreKey: (key: string) => string): unknown {
  if (typeof original === "string") return result === original.toWellFormed() ? original : result;
  if (original === undefined) return result ?? undefined;
  if (!isObject(original)) return original;
  const simple = simpler(original);
  if (!isObject(simple) || !isObject(result)) {
    if (typeof simple === "string" && result !== simple.toWellFormed()) return result;
    return original instanceof Date ? new Date(original) : original;
  }
  if (Array.isArray(simple)) {
    const items = (result as unknown[]).map((item, index) => like(item, simple[index], restoreKey));
    return original instanceof Set ? new Set(items) : items;
  }
  const entries = Object.keys(simple).flatMap((own): [string, unknown][] => {
    const field = (simple as Fields)[own];
    if (isSkipped(field)) return [];
    const key = Object.hasOwn(result, own) ? own : restoreKey(own);
    return [[key, like((result as Fields)[key], field, restoreKey)]];
  });
  if (original instanceof Map) {
    const keys = new Map([...original.keys()].map((key) => [String(key), key]));
    return new Map(entries.map(([key, field]) => [keys.has(key) ? keys.get(key) : key, field]));
  }
  const prototype = Object.getPrototypeOf(original);
  if (prototype === Object.prototype || prototype === null) return Object.fromEntries(entries);
  // An instance may have private fields, which no copy would have.
  if (JSON.stringify(plain(original, true)) === JSON.stringify(plain(Object.fromEntries(entries), true)))
    return original;
  return simple === original
    ? Object.setPrototypeOf(Object.fromEntries(entries), prototype)
    : Object.fromEntries(entries);
}

/** Refuses before the text is copied into the engine. */
export function admitText(text: unknown): string {
  if (typeof text !== "string")
    throw new HardrailError(`expected a string, not ${text === null ? "null" : typeof text}`);
  if (text.length > MAX_TEXT) throw new HardrailError("the text is larger than the limit of 64 MiB", "too_large");
  return text;
}
