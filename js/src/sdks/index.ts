// OpenAI's and Anthropic's own SDKs: `const client = guarded(new OpenAI(), session)`.
import { alsoOf, HardrailError, only } from "../errors.js";
import { relayingFetch } from "../fetch.js";
import type { Facts } from "../relay.js";
import type { Session } from "../session.js";

export interface GuardedOptions {
  facts?: Facts;
}

interface Client {
  withOptions(options: object): Client;
  fetch: typeof fetch;
  makeRequest(...given: unknown[]): Promise<{ response: Response }>;
}

const unguarded = new WeakMap<typeof fetch, typeof fetch>();

const failures = new WeakMap<object, unknown>();

/** An SDK takes any rejection of `fetch` for a lost connection, and tries again. So the error travels as a response. */
function failing(error: unknown): Response {
  if (!(error instanceof HardrailError)) throw error;
  const body = new ReadableStream({ start: (output) => output.error(error) });
  const response = new Response(body, { headers: { "content-type": "application/json" } });
  failures.set(response, error);
  return response;
}

function raised(answer: { response: Response }): { response: Response } {
  if (failures.has(answer.response)) throw failures.get(answer.response);
  return answer;
}

/** A copy of the client for the one conversation that `session` belongs to. */
export function guarded<T extends { withOptions(options: never): unknown }>(
  client: T,
  session: Session<boolean>,
  options: GuardedOptions = {},
): T {
  const original = client as unknown as Client;
  if (typeof original?.withOptions !== "function" || typeof original.fetch !== "function")
    throw new HardrailError("this is no client of OpenAI's or Anthropic's SDK; give any other guardedFetch(session)");
  const { withOptions, makeRequest } = Object.getPrototypeOf(original) as Client;
  const inner = unguarded.get(original.fetch) ?? original.fetch;
  const { OpenAIError, AnthropicError } = original.constructor as {
    OpenAIError?: typeof Error;
    AnthropicError?: typeof Error;
  };
  const own = (error: unknown) =>
    error instanceof HardrailError ? alsoOf(OpenAIError ?? AnthropicError ?? Error, error) : error;
  const relayed = relayingFetch(session, { ...only(options, "facts"), fetch: inner }, own);
  const guarding: typeof fetch = (input, init) => relayed(input, init).catch(failing);
  unguarded.set(guarding, inner);
  const copy = withOptions.call(original, { fetch: guarding });
  if (copy.fetch !== guarding)
    throw new HardrailError("this client has a transport of its own, which cannot be guarded");
  copy.makeRequest = (...given) => makeRequest.apply(copy, given).then(raised);
  copy.withOptions = (more) => guarded(withOptions.call(copy, more), session, options);
  return copy as unknown as T;
}
