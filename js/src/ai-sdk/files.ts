// Carries the bytes and addresses in a message through the core, which takes only JSON.

/** A noncharacter, which no text uses. */
const MARK = "\ufdd0";

type Fields = Record<string, unknown>;

function mapped(value: unknown, change: (value: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map(change);
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value as Fields).map(([key, field]) => [key, change(field)]));
}

/** @internal Bytes that are UTF-8 are read as text. Any others pass. */
export class Files {
  readonly #originals = new Map<string, unknown>();
  #like: { from(bytes: Uint8Array): Uint8Array } = Uint8Array;

  asText<T>(value: T, depth = 0): T {
    if (value instanceof URL) {
      this.#originals.set(value.href, value);
      return value.href as T;
    }
    // The core refuses what is nested deeper.
    if (!(value instanceof Uint8Array || value instanceof ArrayBuffer))
      return (depth > 200 ? value : mapped(value, (field) => this.asText(field, depth + 1))) as T;
    let name = `${MARK}${MARK}${this.#originals.size}`;
    try {
      name = MARK + new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(value);
    } catch {}
    if (value instanceof Uint8Array) this.#like = value.constructor as typeof Uint8Array;
    this.#originals.set(name, value);
    return name as T;
  }

  asBytes<T>(value: T): T {
    if (!this.#originals.size) return value;
    if (typeof value !== "string") return mapped(value, (field) => this.asBytes(field)) as T;
    if (this.#originals.has(value) || !value.startsWith(MARK)) return (this.#originals.get(value) ?? value) as T;
    return this.#like.from(new TextEncoder().encode(value.slice(1))) as T;
  }
}
