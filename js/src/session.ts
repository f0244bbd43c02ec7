import { type Call, onSession } from "./calls.js";
import { type Args, type Decision, restorer, toDecision } from "./decision.js";
import { HardrailError, only, ToolError } from "./errors.js";
import { attempt, type Core, type Eventually, type Link } from "./link.js";
import { type Generate, rewrite } from "./reply.js";
import type { Store } from "./store.js";
import { Stream, type StreamOptions } from "./stream.js";
import type { Consent, Decided, PendingCall, Reply } from "./types.js";
import { like } from "./values.js";

export interface SessionOptions<Kept = Store> {
  /** The user's first message. */
  prompt?: string;
  routine?: string;
  /** A dump to go on from. */
  state?: string;
  /** The session's key in the store. */
  id?: string;
  store?: Kept;
}

export interface CallOptions {
  /** What the host knows, for the policy's conditions. */
  facts?: Args;
  /** A call with an id that has already run is denied. */
  callId?: string | number;
}

/** A promise, if the session's store is async. */
type Later<IsAsync, T> = IsAsync extends true ? Promise<T> : T;

/** An async tool gives a promise. What it resolves to has been trimmed and redacted, so its type is no longer known. */
type Seen<IsAsync, Result> = Result extends PromiseLike<unknown> ? Promise<unknown> : Later<IsAsync, unknown>;

/** A session on an async store, whose methods give promises. */
export type AsyncSession = Session<true>;

/** One conversation or run: its placeholders, budgets, approvals, and what it has read. */
export class Session<IsAsync extends boolean = false> {
  readonly id: string;
  readonly #link: Link;

  /** @internal */
  constructor(link: Link) {
    this.#link = link;
    this.id = link.id;
  }

  /** @internal */
  static expect(session: unknown): void {
    if (!(session instanceof Session))
      throw new HardrailError("each conversation needs its own session: pass guard.session()");
  }

  /** @internal For an adapter. */
  static use<T>(session: Session<boolean>, work: (core: Core) => T): Eventually<T> {
    return session.#link.run(work);
  }

  #use<T>(work: (core: Core) => T): Later<IsAsync, T> {
    return this.#link.run(work) as Later<IsAsync, T>;
  }

  #call<T>(call: Call<T>): Later<IsAsync, T> {
    return this.#use((core) => core.call(call));
  }

  #decide(call: Call<Decided>, args: object | undefined): Later<IsAsync, Decision> {
    return this.#use((core) => toDecision(core, call, args));
  }

  /** The session's state. It holds personal data and belongs on the server. */
  dump(): Later<IsAsync, string> {
    return this.#call(onSession.dump());
  }

  /** Takes a later message of the user, whose words vouch for destinations, and returns it redacted. */
  userMessage(text: string): Later<IsAsync, string> {
    return this.#call(onSession.user_message(text));
  }

  /** From now on also hides these values, as `[name_1]`. */
  hide(values: string | string[], options: { kind?: string } = {}): Later<IsAsync, null> {
    const { kind = "name" } = only(options, "kind");
    return this.#call(onSession.hide(kind, [values].flat()));
  }

  /** Counts as a read of untrusted content that came by another way than a tool. */
  markUntrusted(): Later<IsAsync, null> {
    return this.#call(onSession.mark_untrusted());
  }

  /** Replaces personal data with numbered placeholders, which `restore` undoes. Secrets never come back. */
  redact(value: string): Later<IsAsync, string>;
  redact<T>(value: T): Later<IsAsync, T>;
  redact(value: unknown): unknown {
    return this.#call(onSession.redact(value));
  }

  /** Puts back every value, for your own code. A model's words go through `reply` or `stream` instead. */
  restore(value: string): Later<IsAsync, string>;
  restore<T>(value: T): Later<IsAsync, T>;
  restore(value: unknown): unknown {
    return this.#use((core) => like(core.call(onSession.restore(value), true), value, restorer(core)));
  }

  reply(generate: Generate): Promise<Reply> {
    return rewrite(generate, (state, draft) => this.#link.run((core) => core.call(onSession.submit(state, draft))));
  }

  /** A stream that restores the placeholders which the session has now. */
  stream(options: StreamOptions = {}): Later<IsAsync, Stream> {
    const { hold = false } = only(options, "hold");
    return this.#use((core) => new Stream(core.open((engine) => engine.stream(hold))));
  }

  /** Decides a call and changes nothing. */
  authorize(tool: string, args?: object, options: CallOptions = {}): Later<IsAsync, Decision> {
    return this.#decide(onSession.authorize(tool, args, only(options, "facts", "callId").facts), args);
  }

  /** Decides again. An allowed call uses up its approval, its id and its share of the budgets; one that asks is pending. */
  commit(tool: string, args?: object, options: CallOptions = {}): Later<IsAsync, Decision> {
    const { facts, callId } = only(options, "facts", "callId");
    return this.#decide(onSession.commit(tool, args, facts, callId?.toString() ?? null), args);
  }

  /** The calls that wait for a person, oldest first. */
  pending(): Later<IsAsync, PendingCall[]> {
    return this.#call(onSession.pending());
  }

  /** Takes a decision, a pending call or its id. Call it on a person's word, and never offer it as a tool. */
  approve(call: Decision | PendingCall | string, { by }: { by: string }): Later<IsAsync, null> {
    return this.#answer(call, { approved: true, by });
  }

  reject(call: Decision | PendingCall | string, { by }: { by: string }): Later<IsAsync, null> {
    return this.#answer(call, { approved: false, by });
  }

  #answer(call: Decision | PendingCall | string, consent: Consent): Later<IsAsync, null> {
    if (typeof call === "string") return this.#call(onSession.answer_id(call, consent));
    return this.#call(call && "id" in call ? onSession.answer_id(call.id, consent) : onSession.answer(call, consent));
  }

  /** Takes in the result of an allowed call, and returns what the model may read of it. */
  observe(decision: Decision, result: unknown): Later<IsAsync, unknown> {
    return this.#call(onSession.observe(decision.tool, decision.ticket, decision.args, result));
  }

  /** Takes in what an allowed call threw, and returns an error that the model may read. */
  observeError(decision: Decision, error: unknown): Later<IsAsync, ToolError> {
    const call = onSession.observe_error(decision.tool, decision.ticket, decision.args, String(error));
    return this.#use((core) => new ToolError(core.call(call), "tool_failed"));
  }

  /** Records that an allowed call ended with no result, as when it is cancelled. It needs no store. */
  abandon({ tool, ticket }: Decision): void {
    this.#link.core.call(onSession.abandon(tool, ticket));
  }

  /** Commits, calls and observes. Throws `NotAllowed` or `ToolError`, whose message the model may read. */
  run<Input extends object, Result>(
    tool: string,
    args: Input,
    perform: (args: Input) => Result,
    options: CallOptions = {},
  ): Seen<IsAsync, Result> {
    const commit = () => this.commit(tool, args, options) as Eventually<Decision>;
    return attempt(commit, (decision) => Session.perform(this, decision, perform)) as Seen<IsAsync, Result>;
  }

  /** @internal Runs a call that has been committed. The log shows an end, however it stops. */
  static perform<Input>(
    session: Session<boolean>,
    decision: Decision,
    perform: (args: Input) => unknown,
    observe = (result: unknown): unknown => session.observe(decision, result),
  ): unknown {
    const args = decision.args as Input;
    const abandon = (error: unknown): never => {
      // The first failure is the one to report.
      attempt(
        () => session.abandon(decision),
        () => {},
        () => {},
      );
      throw error;
    };
    const fail = (seen: ToolError): never => {
      throw seen;
    };
    return attempt(
      () => perform(args),
      (result) =>
        attempt(
          () => observe(result),
          (seen) => seen,
          abandon,
        ),
      (error) => attempt(() => session.observeError(decision, error), fail, abandon),
    );
  }

  /** Wraps a function, sync or async, so that every call of it goes through `run`. */
  tool<Input extends object, Result>(
    name: string,
    perform: (args: Input) => Result,
    { facts }: { facts?: (args: Input) => Args } = {},
  ): (args: Input) => Seen<IsAsync, Result> {
    const guarded = (args: Input) =>
      attempt(
        () => (facts ? this.restore(args) : args) as Eventually<Input>,
        (restored): unknown => this.run(name, args, perform, { facts: facts?.(restored) }),
      ) as Seen<IsAsync, Result>;
    // The caller of an async function expects a refusal as a rejection.
    return perform.constructor.name === "AsyncFunction"
      ? (args) => (async () => guarded(args))() as Seen<IsAsync, Result>
      : guarded;
  }
}
