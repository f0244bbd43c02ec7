import { onStream } from "./calls.js";
import type { Handle, StreamEngine } from "./engine.js";
import { HardrailError } from "./errors.js";
import type { Verdict } from "./types.js";
import { admitText } from "./values.js";

export interface StreamOptions {
  /** Release nothing before `finish`, and of a rejected draft nothing at all, so that it can be rewritten. */
  hold?: boolean;
}

/** @internal Takes chunks that may be cut inside a surrogate pair, which UTF-8 cannot carry across. */
export class Chunks {
  #handle: Handle<StreamEngine> | undefined;
  #half = "";

  constructor(handle: Handle<StreamEngine>) {
    this.#handle = handle;
  }

  get isOpen(): boolean {
    return this.#handle !== undefined;
  }

  get handle(): Handle<StreamEngine> {
    if (this.#handle) return this.#handle;
    throw new HardrailError("the stream has ended", "invalid_state");
  }

  /** The chunk without a half pair at its end, which goes ahead of the next one. */
  whole(chunk: string, isLast = false): string {
    const text = this.#half + admitText(chunk);
    const endsInHalf = !isLast && (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;
    this.#half = endsInHalf ? text.slice(-1) : "";
    return endsInHalf ? text.slice(0, -1) : text;
  }

  push(chunk: string, isLast = false): string {
    const text = this.whole(chunk, isLast);
    return this.handle.use((engine) => engine.push(text)) ?? "";
  }

  free(): void {
    this.#handle?.engine.free();
    this.#handle = undefined;
  }
}

/** Checks and redacts text as it arrives. One that is dropped unfinished releases nothing that it holds. */
export class Stream {
  readonly #chunks: Chunks;
  #verdict: Verdict | null = null;
  #blocked = false;

  /** @internal */
  constructor(handle: Handle<StreamEngine>) {
    this.#chunks = new Chunks(handle);
  }

  /** Takes a chunk and returns the text that may now be shown. */
  push(chunk: string): string {
    return this.#chunks.push(chunk);
  }

  /** Returns the rest, with any missing notice. */
  finish(): string {
    try {
      const last = this.#chunks.push("", true);
      const { rest, verdict } = this.#chunks.handle.call(onStream.finish());
      this.#verdict = verdict;
      return last + rest;
    } finally {
      this.cancel();
    }
  }

  /** Ends the stream and discards what it holds. */
  cancel(): void {
    this.#blocked = this.blocked;
    this.#chunks.free();
  }

  /** The verdict on the draft as it was written. Throws until the stream is finished. */
  get verdict(): Verdict {
    if (this.#verdict) return this.#verdict;
    throw new HardrailError("the stream has no verdict until it is finished", "invalid_state");
  }

  /** Whether a forbidden phrase has been found, so that the source may as well be cancelled. */
  get blocked(): boolean {
    return this.#chunks.isOpen ? this.#chunks.handle.engine.isBlocked() : this.#blocked;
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
