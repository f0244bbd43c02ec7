import { PART_MARK, REDIS_SCRIPT } from "./calls.js";

/** A map of texts with compare-and-swap. */
export interface Store {
  get(key: string): string | null | undefined;
  /** Atomically stores `next` if the key still holds `expected` (null: nothing), and says whether it did. */
  swap(key: string, expected: string | null, next: string): boolean;
  /** Called after each change under `sessions.expire_after`: remove the session unless it changes within this time. */
  expire?(key: string, seconds: number): unknown;
}

/** The same with promises. The methods of a session on it give promises too. */
export interface AsyncStore {
  get(key: string): PromiseLike<string | null | undefined>;
  swap(key: string, expected: string | null, next: string): PromiseLike<boolean>;
  expire?(key: string, seconds: number): unknown;
}

/** The session that a key belongs to, and the name of its part or nothing. */
function split(key: string): [session: string, part: string] {
  const [session = "", part = ""] = key.split(PART_MARK);
  return [session, part];
}

/** Shares sessions within one process. */
export class MemoryStore implements Store {
  readonly #sessions = new Map<string, { texts: Map<string, string>; deadline: number }>();
  #sweepIn = 0;

  get(key: string): string | null {
    const [session, part] = split(key);
    return this.#sessions.get(session)?.texts.get(part) ?? null;
  }

  swap(key: string, expected: string | null, next: string): boolean {
    const [session, part] = split(key);
    const texts = this.#sessions.get(session)?.texts ?? new Map<string, string>();
    if ((texts.get(part) ?? null) !== expected) return false;
    this.#sessions.set(session, { texts: texts.set(part, next), deadline: Infinity });
    return true;
  }

  expire(key: string, seconds: number): void {
    const own = this.#sessions.get(key);
    if (own) own.deadline = Date.now() + 1000 * seconds;
    if (this.#sweepIn-- > 0) return;
    for (const [session, { deadline }] of this.#sessions) if (deadline <= Date.now()) this.#sessions.delete(session);
    this.#sweepIn = this.#sessions.size;
  }

  delete(key: string): void {
    this.#sessions.delete(key);
  }
}

/** A client from `redis` or from `ioredis`. */
export interface RedisClient {
  eval(script: string, ...rest: never[]): PromiseLike<unknown>;
}

/** Shares sessions between machines, through your own client. */
export class RedisStore implements AsyncStore {
  readonly #client: RedisClient;
  readonly #prefix: string;

  constructor(client: RedisClient, { prefix = "hardrail:" }: { prefix?: string } = {}) {
    this.#client = client;
    this.#prefix = prefix;
  }

  async get(key: string): Promise<string | null> {
    return (await this.#run("get", key))?.toString() ?? null;
  }

  async swap(key: string, expected: string | null, next: string): Promise<boolean> {
    return Number(await this.#run("swap", key, expected ?? "", next)) === 1;
  }

  async expire(key: string, seconds: number): Promise<void> {
    await this.#run("expire", key, String(seconds));
  }

  async delete(key: string): Promise<void> {
    await this.#run("delete", key);
  }

  #run(action: string, key: string, ...values: string[]): PromiseLike<unknown> {
    const [session, part] = split(key);
    // The braces keep both keys on one node of a cluster.
    const head = `${this.#prefix}{${session}}`;
    const [keys, args] = [
      [head, `${head}:parts`],
      [action, part, ...values],
    ];
    // Only ioredis has this method, and it takes a script's arguments in a row.
    const rest = "defineCommand" in this.#client ? [keys.length, ...keys, ...args] : [{ keys, arguments: args }];
    return this.#client.eval(REDIS_SCRIPT, ...(rest as never[]));
  }
}
