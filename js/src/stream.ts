import type { Callback, StreamEngine } from "./engine.js";
import { fromEngine, HardrailError } from "./errors.js";
import { admitText } from "./json.js";
import type { Verdict } from "./types.js";

export interface StreamOptions {
  /** Release nothing before `finish`, and of a rejected draft nothing at all, so that it can be rewritten. */
  hold?: boolean;
}

/** Checks and redacts text as it arrives. One that is dropped unfinished releases nothing that it holds. */
export class Stream {
  #engine: StreamEngine | undefined;
  readonly #host: Callback;
  #verdict: Verdict | undefined;
  #blocked = false;
  /** The first half of a surrogate pair, which UTF-8 cannot carry across. */
  #half = "";

  /** @internal */
  constructor(engine: StreamEngine, host: Callback) {
    this.#engine = engine;
    this.#host = host;
  }

  #open(): StreamEngine {
    if (this.#engine) return this.#engine;
    throw new HardrailError("the stream has ended", "invalid_state");
  }

  /** Takes a chunk and returns the text that may now be shown. */
  push(chunk: string): string {
    let text = this.#half + admitText(chunk);
    const endsInHalf = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;
    this.#half = endsInHalf ? text.slice(-1) : "";
    if (endsInHalf) text = text.slice(0, -1);
    try {
      return this.#open().push(text) ?? "";
    } catch (error) {
      throw fromEngine(error);
    }
  }

  /** Returns the rest, with any missing notice. */
  finish(): string {
    try {
      const last = (this.#half && this.#open().push(this.#half)) ?? "";
      const [rest, verdict] = JSON.parse(this.#open().finish(this.#host)) as [string, Verdict];
      this.#verdict = verdict;
      return last + rest;
    } catch (error) {
      throw fromEngine(error);
    } finally {
      this.cancel();
    }
  }

  /** Ends the stream and discards what it holds. */
  cancel(): void {
    this.#blocked = this.blocked;
    this.#engine?.free();
    this.#engine = undefined;
  }

  /** The verdict on the draft as it was written. Throws until the stream is finished. */
  get verdict(): Verdict {
    if (this.#verdict) return this.#verdict;
    throw new HardrailError("the stream has no verdict until it is finished", "invalid_state");
  }

  /** Whether a forbidden phrase has been found, so that the source may as well be cancelled. */
  get blocked(): boolean {
    return this.#engine?.isBlocked() ?? this.#blocked;
  }

  /** Pushes each chunk, finishes, and yields what is released. */
  async *wrap(chunks: AsyncIterable<string> | Iterable<string>): AsyncGenerator<string, void> {
    try {
      for await (const chunk of chunks) {
        const released = this.push(chunk);
        if (released) yield released;
      }
      const rest = this.finish();
      if (rest) yield rest;
    } finally {
      this.cancel();
    }
  }

  /** The same as a web stream, for `pipeThrough`. */
  toTransformStream(): TransformStream<string, string> {
    const pass = (text: string, controller: TransformStreamDefaultController<string>) => {
      if (text) controller.enqueue(text);
    };
    return new TransformStream({
      transform: (chunk, controller) => pass(this.push(chunk), controller),
      flush: (controller) => pass(this.finish(), controller),
    });
  }
}
