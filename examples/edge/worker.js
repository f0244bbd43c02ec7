// POST /CONVERSATION with a question, and get a guarded stream back. Each conversation is one Durable Object.
// The path is all that names a conversation here: take the name from your own sign-in instead.
import { DurableObject } from "cloudflare:workers";
import { Guard } from "hardrail";

// At start-up, so that no request pays for it.
const guard = new Guard({ compliance: { rules: [{ id: "house.lifetime", forbid: ["free for life"] }] } });

/** Stands in for a model, which sees only redacted text. */
function model(question) {
  const answer = `You wrote: ${question} Your first address was [email_1].`;
  return ReadableStream.from(answer.match(/.{1,5}/gsu));
}

export class Conversation extends DurableObject {
  async fetch(request) {
    const question = await request.text();
    const { kv } = this.ctx.storage;
    // An object runs one piece of synchronous code at a time, so this is atomic.
    const swap = (key, expected, next) => {
      const isCurrent = (kv.get(key) ?? null) === expected;
      if (isCurrent) kv.put(key, next);
      return isCurrent;
    };
    const session = guard.session({ id: "session", store: { get: (key) => kv.get(key), swap } });
    const reply = model(session.userMessage(question)).pipeThrough(session.stream().toTransformStream());
    const headers = { "content-type": "text/plain; charset=utf-8", "x-content-type-options": "nosniff" };
    return new Response(reply.pipeThrough(new TextEncoderStream()), { headers });
  }
}

export default {
  fetch: (request, env) => env.CONVERSATIONS.getByName(new URL(request.url).pathname).fetch(request),
};
