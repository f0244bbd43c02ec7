import type { Reply, Step } from "./types.js";

type Draft = string | AsyncIterable<string> | Record<string, unknown>;

/** Gets null first, and then the feedback on its last draft. Returns the draft, whole or in chunks; or an object of structured output, and the reply's text is then JSON. */
export type Generate = (feedback: string | null) => Draft | PromiseLike<Draft>;

/** @internal Asks a program for the drafts that the core's rewrite loop wants. */
export async function rewrite(
  generate: Generate,
  submit: (state: unknown, draft: unknown) => Step | Promise<Step>,
): Promise<Reply> {
  let step: Step = { state: null, feedback: null, reply: null };
  while (!step.reply) {
    let draft = await generate(step.feedback);
    if (typeof draft === "object" && draft !== null && Symbol.asyncIterator in draft) {
      const chunks = draft as AsyncIterable<string>;
      draft = "";
      for await (const chunk of chunks) draft += chunk;
    }
    step = await submit(step.state, draft);
  }
  return step.reply;
}
