// A model's stream: its parts are gathered into blocks, and written again as the core lets them out.
import { onSession, onStream } from "../calls.js";
import { Session } from "../session.js";
import type { Chunks } from "../stream.js";
import type { Released } from "../types.js";
import { Files } from "./files.js";
import type { Part } from "./history.js";

type Output = TransformStreamDefaultController<Part>;

/** @internal */
export const STOPPED = { unified: "content-filter", raw: undefined };
/** They hold none of the response. */
const PASSING = /^(stream-start|response-metadata|error)$/;
/** They repeat a tool call or the provider's own text. */
const DROPPED = /^(tool-input-|raw$)/;
const SPELT = /^(text|reasoning)-(start|delta|end)$/;

/** @internal A provider's notes on a response, as the user may see them. */
export async function shownNotes(session: Session<boolean>, notes: unknown, hasChanged: boolean): Promise<unknown> {
  const seen = await Session.use(session, (core) => core.call(onSession.clean_notes(notes, hasChanged)));
  return seen.has_changed ? seen.content : notes;
}

/** @internal `restored` puts the real values into tool calls. */
export function guardStream(
  session: Session<boolean>,
  turn: Chunks,
  restored: (parts: Part[]) => Promise<Part[]>,
): TransformStream<Part, Part> {
  const [blocks, starts, open, files] = [[] as Part[], [] as Part[], new Map<string, number>(), new Files()];
  let [next, isOpen, finish]: [number, boolean, Part | undefined] = [0, false, undefined];

  const start = (output: Output, type: string, providerMetadata?: unknown) => {
    const id = starts[next]?.id ?? "fallback";
    if (!isOpen) output.enqueue({ providerMetadata, ...starts[next], type: `${type}-start`, id });
    isOpen = true;
    return id;
  };
  const close = (output: Output, block: Part) => {
    const { type, text, providerMetadata } = block;
    if (type !== "text" && type !== "reasoning") return output.enqueue(files.asBytes(block));
    const id = start(output, type, providerMetadata);
    if (type === "reasoning" && text) output.enqueue({ type: "reasoning-delta", id, delta: text, providerMetadata });
    output.enqueue({ type: `${type}-end`, id, providerMetadata });
  };
  const write = (output: Output, released: Released[], end: number, shown: (part: number) => unknown) => {
    for (const { part, text } of [...released, { part: end, text: "" }]) {
      for (; next < part; [next, isOpen] = [next + 1, false]) {
        const block = shown(next);
        if (block) close(output, block as Part);
      }
      if (text) output.enqueue({ type: "text-delta", id: start(output, "text"), delta: text });
    }
  };
  const spell = (output: Output, part: Part, type: string, step: string) => {
    const key = `${type} ${part.id}`;
    if (step === "start" || !open.has(key)) open.set(key, blocks.push({ type, text: "" }) - 1);
    const number = open.get(key) as number;
    const block = blocks[number] as Part;
    starts[number] ??= { type, id: part.id, ...(step === "start" && { providerMetadata: part.providerMetadata }) };
    block.providerMetadata = part.providerMetadata ?? block.providerMetadata;
    block.text += part.delta ?? "";
    if (type !== "text" || !part.delta) return;
    const released = turn.handle.call(onStream.hear(number, turn.whole(part.delta)));
    write(output, released, 0, (at) => turn.handle.call(onStream.show(at, blocks[at])));
  };

  return new TransformStream({
    transform(part, output) {
      const [, type, step] = SPELT.exec(part.type) ?? [];
      if (type && step) spell(output, part, type, step);
      else if (PASSING.test(part.type)) output.enqueue(part);
      else if (part.type === "finish") finish = part;
      else if (!DROPPED.test(part.type)) {
        if (part.type === "tool-call" && !part.providerExecuted) turn.handle.call(onStream.hold(blocks.length));
        blocks.push(files.asText(part));
      }
    },
    async flush(output) {
      try {
        finish &&= { ...finish, providerMetadata: await shownNotes(session, finish.providerMetadata, true) };
        // A source that failed or was cut off may have stopped inside a phrase.
        if (!finish || (finish.finishReason as { unified?: string }).unified === "error") {
          if (isOpen) close(output, { type: "text" });
          return finish && output.enqueue(finish);
        }
        const { approved, blocks: shown, rest } = turn.handle.call(onStream.finish_turn(blocks));
        await Session.use(session, (core) => core.call(onSession.keep_signed(blocks, shown)));
        const parts = await restored(shown as Part[]);
        write(output, rest, parts.length, (at) => parts[at]);
        output.enqueue(approved ? finish : { ...finish, finishReason: STOPPED });
      } finally {
        turn.free();
      }
    },
  });
}
