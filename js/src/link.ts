// Carries a session's operations to the core, and the core's requests to the store, sync or async.
import { onSession } from "./calls.js";
import type { Handle, SessionEngine } from "./engine.js";
import type { AsyncStore, Store } from "./store.js";
import type { StoreRequest } from "./types.js";

export type Eventually<T> = T | Promise<T>;
/** @internal */
export type Core = Handle<SessionEngine>;

/** @internal */
export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** @internal As `then`, but at once for work that gives no promise. */
export function attempt<T, U>(
  work: () => T | PromiseLike<T>,
  next: (value: T) => Eventually<U>,
  fail: (error: unknown) => Eventually<U> = (error) => {
    throw error;
  },
): Eventually<U> {
  let value: T | PromiseLike<T>;
  try {
    value = work();
  } catch (error) {
    return fail(error);
  }
  return isThenable(value) ? Promise.resolve(value).then(next, fail) : next(value);
}

function carryOut(store: Store | AsyncStore, { action, key, expected, value, seconds }: StoreRequest): unknown {
  if (action === "get") return store.get(key);
  if (action === "swap") return store.swap(key, expected, String(value));
  return attempt(
    () => store.expire?.(key, seconds),
    () => null,
  );
}

function transact<T>(session: Core, store: Store | AsyncStore, work: (core: Core) => T): Eventually<T> {
  const transaction = session.open((engine) => engine.begin());
  let result: T;
  const advance = (answer: unknown, failure: string | null): Eventually<T> => {
    for (;;) {
      const request = transaction.call(onSession.step(answer, failure));
      if (request.action === "done") return result;
      [answer, failure] = [null, null];
      if (request.action === "run") {
        result = work(transaction);
        continue;
      }
      try {
        answer = carryOut(store, request);
      } catch (error) {
        failure = String(error);
      }
      if (isThenable(answer))
        return Promise.resolve(answer).then(
          (answer) => advance(answer, null),
          (error) => advance(null, String(error)),
        );
    }
  };
  return attempt(
    () => advance(null, null),
    (value) => {
      transaction.engine.free();
      return value;
    },
    (error) => {
      transaction.engine.free();
      throw error;
    },
  );
}

/** @internal The last operation on each session. Those on an async store take turns, so that they keep their order and do not undo each other's swaps. */
export type Queues = Map<string, Promise<unknown>>;

/** @internal */
export class Link {
  readonly id: string;
  #isAsync = false;

  constructor(
    readonly core: Core,
    readonly store: Store | AsyncStore | undefined,
    readonly queues: Queues,
  ) {
    this.id = core.call(onSession.id());
  }

  /** `work` runs again if another worker has changed the stored session meanwhile. */
  run<T>(work: (core: Core) => T): Eventually<T> {
    const { core, store, queues, id } = this;
    if (!store) return work(core);
    const last = queues.get(id);
    const result = last && this.#isAsync ? last.then(() => transact(core, store, work)) : transact(core, store, work);
    if (result instanceof Promise) {
      const settled: Promise<unknown> = Promise.allSettled([last, result]).then(
        () => queues.get(id) === settled && queues.delete(id),
      );
      queues.set(id, settled);
      this.#isAsync = true;
    }
    return result;
  }
}
