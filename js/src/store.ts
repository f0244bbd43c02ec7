/** A synchronous map from session ids to dumps, with compare-and-swap. */
export interface Store {
  get(key: string): string | null | undefined;
  /** Atomically stores `next` if the key still holds `expected` (null: nothing), and says whether it did. */
  swap(key: string, expected: string | null, next: string): boolean;
}

/** Shares sessions within one process. */
export class MemoryStore implements Store {
  readonly #dumps = new Map<string, string>();

  get(key: string): string | null {
    return this.#dumps.get(key) ?? null;
  }

  swap(key: string, expected: string | null, next: string): boolean {
    if (this.get(key) !== expected) return false;
    this.#dumps.set(key, next);
    return true;
  }

  delete(key: string): void {
    this.#dumps.delete(key);
  }
}
