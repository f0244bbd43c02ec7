import { type Args, type Decision, toDecision } from "./decision.js";
import type { Callback, SessionEngine } from "./engine.js";
import { fromEngine, only, ToolError } from "./errors.js";
import { call } from "./host.js";
import { type Generate, rewrite } from "./reply.js";
import type { Store } from "./store.js";
import { Stream, type StreamOptions } from "./stream.js";
import type { Reply } from "./types.js";

export interface SessionOptions {
  /** The user's first message. */
  prompt?: string;
  routine?: string;
  /** A dump to go on from. */
  state?: string;
  /** The session's key in the store. */
  id?: string;
  store?: Store;
}

export interface CallOptions {
  /** What the host knows, for the policy's conditions. */
  facts?: Args;
  /** A call with an id that has already run is denied. */
  callId?: string | number;
}

/** An async tool gives a promise. What it resolves to has been trimmed and redacted, so its type is no longer known. */
type Seen<Result> = Result extends PromiseLike<unknown> ? Promise<unknown> : unknown;

/** One conversation or run: its placeholders, budgets, approvals, and what it has read. */
export class Session {
  readonly id: string;
  readonly #engine: SessionEngine;
  readonly #host: Callback;

  /** @internal */
  constructor(engine: SessionEngine, host: Callback) {
    this.#engine = engine;
    this.#host = host;
    this.id = this.#call("id");
  }

  /** @internal Runs one of the core's operations for an adapter. */
  static call<T>(session: Session, operation: string, ...args: unknown[]): T {
    return session.#call(operation, ...args);
  }

  #call<T>(operation: string, ...args: unknown[]): T {
    return call(this.#engine, this.#host, operation, ...args);
  }

  #decide(operation: string, tool: string, args: object | undefined, options: CallOptions): Decision {
    const { facts, callId } = only(options, "facts", "callId");
    return toDecision(this.#call(operation, tool, args, facts, callId?.toString()));
  }

  /** The session's state. It holds personal data and belongs on the server. */
  dump(): string {
    return this.#call("dump");
  }

  /** Takes a later message of the user, whose words vouch for destinations, and returns it redacted. */
  userMessage(text: string): string {
    return this.#call("user_message", text);
  }

  /** From now on also hides these values, as `[name_1]`. */
  hide(values: string | string[], options: { kind?: string } = {}): void {
    const { kind = "name" } = only(options, "kind");
    this.#call("hide", kind, [values].flat());
  }

  /** Counts as a read of untrusted content that came by another way than a tool. */
  markUntrusted(): void {
    this.#call("mark_untrusted");
  }

  /** Replaces personal data with numbered placeholders, which `restore` undoes. Secrets never come back. */
  redact(value: string): string;
  redact<T>(value: T): T;
  redact(value: unknown): unknown {
    return this.#call("redact", value);
  }

  restore(value: string): string;
  restore<T>(value: T): T;
  restore(value: unknown): unknown {
    return this.#call("restore", value);
  }

  reply(generate: Generate): Promise<Reply> {
    return rewrite(generate, (state, draft) => this.#call("submit", state, draft));
  }

  stream(options: StreamOptions = {}): Stream {
    const { hold = false } = only(options, "hold");
    try {
      return new Stream(this.#engine.stream(hold, this.#host), this.#host);
    } catch (error) {
      throw fromEngine(error);
    }
  }

  /** Decides a call and changes nothing. */
  authorize(tool: string, args?: object, options: CallOptions = {}): Decision {
    return this.#decide("authorize", tool, args, options);
  }

  /** Decides again and, if the call is allowed, uses up its approval, its id and its share of the budgets. */
  commit(tool: string, args?: object, options: CallOptions = {}): Decision {
    return this.#decide("commit", tool, args, options);
  }

  /** For the host to call on a person's word. Never offer it as a tool. */
  approve(decision: Decision, { by }: { by: string }): void {
    this.#call("approve", { ...decision }, by);
  }

  reject(decision: Decision, { by }: { by: string }): void {
    this.#call("reject", { ...decision }, by);
  }

  /** Takes in the result of an allowed call, and returns what the model may read of it. */
  observe(decision: Decision, result: unknown): unknown {
    return this.#call("observe", { ...decision }, decision.args, result);
  }

  /** Takes in what an allowed call threw, and returns an error that the model may read. */
  observeError(decision: Decision, error: unknown): ToolError {
    return new ToolError(this.#call("observe_error", { ...decision }, decision.args, String(error)), "tool_failed");
  }

  /** Commits, calls and observes. Throws `NotAllowed` or `ToolError`, whose message the model may read. */
  run<Input extends object, Result>(
    tool: string,
    args: Input,
    perform: (args: Input) => Result,
    options: CallOptions = {},
  ): Seen<Result> {
    const decision = this.commit(tool, args, options);
    const restored = decision.args as Input;
    const fail = (error: unknown): never => {
      throw this.observeError(decision, error);
    };
    const observe = (result: unknown) => this.observe(decision, result);
    let result: unknown;
    try {
      result = perform(restored);
    } catch (error) {
      fail(error);
    }
    const isAsync = typeof (result as PromiseLike<unknown> | undefined)?.then === "function";
    return (isAsync ? Promise.resolve(result).then(observe, fail) : observe(result)) as Seen<Result>;
  }

  /** Wraps a function, sync or async, so that every call of it goes through `run`. */
  tool<Input extends object, Result>(
    name: string,
    perform: (args: Input) => Result,
    { facts }: { facts?: (args: Input) => Args } = {},
  ): (args: Input) => Seen<Result> {
    const guarded = (args: Input) => this.run(name, args, perform, { facts: facts?.(this.restore(args)) });
    // The caller of an async function expects a refusal as a rejection.
    return perform.constructor.name === "AsyncFunction"
      ? (args) => (async () => guarded(args))() as Seen<Result>
      : guarded;
  }
}
