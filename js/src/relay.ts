// One guarded request in a provider's own format. The core says each step.
import { onStream } from "./calls.js";
import { type Args, decisionOf } from "./decision.js";
import type { Handle, StreamEngine } from "./engine.js";
import { NotAllowed } from "./errors.js";
import { Session } from "./session.js";
import type { RelayStep } from "./types.js";
import { admitText, plain } from "./values.js";

/** Gives the host's facts for a tool and its arguments, placeholders restored. */
export type Facts = (tool: string, args: Args) => Args | PromiseLike<Args>;

/** @internal */
export class Relay {
  step: RelayStep;
  #handle: Handle<StreamEngine> | undefined;

  private constructor(
    readonly session: Session<boolean>,
    readonly facts: Facts | undefined,
    handle: Handle<StreamEngine>,
  ) {
    this.#handle = handle;
    this.step = handle.call(onStream.next_step());
  }

  static async open(session: Session<boolean>, facts: Facts | undefined, method: string, path: string, body: string) {
    const caller = { has_facts: Boolean(facts), runs_tools: false };
    const handle = await Session.use(session, (core) =>
      core.open((engine) => engine.relay(method, path, admitText(body), caller, core.ask)),
    );
    return new Relay(session, facts, handle);
  }

  /** Returns what a stream may now show. */
  push(chunk: string): string {
    return this.#handle?.use((engine) => engine.push(chunk)) ?? "";
  }

  /** The same, once the provider's response is whole. */
  async settle(): Promise<string> {
    const { calls } = this.step;
    const known = calls.length
      ? await Promise.all(calls.map(({ tool, args }) => this.facts?.(tool, args as Args)))
      : null;
    const last = this.#handle?.engine as StreamEngine;
    const handle = await Session.use(this.session, (core) =>
      core.open((engine) => engine.settle(last, plain(known, true), core.ask)),
    );
    this.free();
    this.#handle = handle;
    this.step = handle.call(onStream.next_step());
    return this.step.output;
  }

  /** Throws `NotAllowed` for a call that waits. False also once it is freed. */
  goesOn(): boolean {
    if (this.step.decision) throw new NotAllowed(decisionOf(this.step.decision));
    return this.step.action !== "done" && this.#handle !== undefined;
  }

  free(): void {
    this.#handle?.engine.free();
    this.#handle = undefined;
  }
}
