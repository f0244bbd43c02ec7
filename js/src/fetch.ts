// A `fetch` that guards requests to Chat Completions, Responses and Anthropic's Messages.
import { HardrailError, only } from "./errors.js";
import { type Facts, Relay } from "./relay.js";
import { Session } from "./session.js";

export interface FetchOptions {
  facts?: Facts;
  /** What sends the requests. The global one by default. */
  fetch?: typeof fetch;
}

type Raised = (error: unknown) => unknown;
type Send = (body: string | null) => Promise<Response>;

/** They describe the provider's bytes, and not the guarded ones. */
const OF_THE_BYTES = ["content-length", "content-encoding", "transfer-encoding"];

function without(given: HeadersInit | undefined, names: string[]): Headers {
  const headers = new Headers(given);
  for (const name of names) headers.delete(name);
  return headers;
}

function changed(upstream: Response | undefined, type: string, body: BodyInit): Response {
  const headers = without(upstream?.headers, OF_THE_BYTES);
  headers.set("content-type", type);
  return new Response(body, { headers });
}

function streamed(relay: Relay, send: Send, first: Response | undefined, raised: Raised): ReadableStream<Uint8Array> {
  let reader = first?.body?.getReader();
  async function* texts(): AsyncGenerator<string> {
    yield relay.step.output;
    while (relay.goesOn()) {
      const decoder = new TextDecoder();
      for (let read = await reader?.read(); read && !read.done; read = await reader?.read())
        yield relay.push(decoder.decode(read.value, { stream: true }));
      if (!relay.goesOn()) return;
      yield await relay.settle();
      if (relay.step.action !== "send") continue;
      const upstream = await send(relay.step.body);
      reader = upstream.body?.getReader();
      if (upstream.ok) continue;
      if (relay.step.otherwise === null)
        throw new HardrailError(
          `the provider answered ${upstream.status} when the model was asked again`,
          "host_failed",
        );
      return yield relay.step.otherwise;
    }
  }
  const [source, encoder] = [texts(), new TextEncoder()];
  const stop = async () => {
    relay.free();
    await reader?.cancel().catch(() => {});
  };
  return new ReadableStream(
    {
      async pull(output) {
        try {
          for (let next = await source.next(); !next.done; next = await source.next())
            if (next.value) return output.enqueue(encoder.encode(next.value));
        } catch (error) {
          await stop();
          throw raised(error);
        }
        await stop();
        output.close();
      },
      cancel: stop,
    },
    // A call is committed when the stream reaches it, so that must wait for the reader.
    { highWaterMark: 0 },
  );
}

async function whole(relay: Relay, send: Send): Promise<Response> {
  let [upstream, text]: [Response | undefined, string] = [undefined, ""];
  while (relay.goesOn()) {
    if (relay.step.action === "send") {
      upstream = await send(relay.step.body);
      if (!upstream.ok) return upstream;
      text = await upstream.text();
      relay.push(text);
    }
    await relay.settle();
  }
  return changed(upstream, "application/json", relay.step.body ?? text);
}

/** For the one conversation that `session` belongs to. It rejects with `NotAllowed` if a call waits for a person. */
export function guardedFetch(session: Session<boolean>, options: FetchOptions = {}): typeof fetch {
  return relayingFetch(session, options, (error) => error);
}

/** @internal `raised` gives the error to throw in place of another. */
export function relayingFetch(session: Session<boolean>, options: FetchOptions, raised: Raised): typeof fetch {
  Session.expect(session);
  const { facts, fetch: given } = only(options, "facts", "fetch");
  const relaying: typeof fetch = async (input, init) => {
    // Only a text can be both read and sent as it is.
    const isPlain = !(input instanceof Request) && (init?.body == null || typeof init.body === "string");
    const request = isPlain ? undefined : new Request(input, init);
    const body = request ? await request.clone().text() : String(init?.body ?? "");
    const { pathname } = new URL(request?.url ?? String(input), "http://relative.invalid");
    const relay = await Relay.open(session, facts, request?.method ?? init?.method ?? "GET", pathname, body);
    let sent = 0;
    const send: Send = (body) => {
      const dropped = sent++ ? [...OF_THE_BYTES, "idempotency-key"] : OF_THE_BYTES;
      const changes = body === null ? {} : { body, headers: without(request?.headers ?? init?.headers, dropped) };
      return (given ?? fetch)(request?.clone() ?? input, request ? changes : { ...init, ...changes });
    };
    let isHandedOn = false;
    try {
      if (relay.step.action === "pass") return await send(relay.step.body);
      if (!relay.step.is_stream) return await whole(relay, send);
      const upstream = relay.step.action === "send" ? await send(relay.step.body) : undefined;
      if (upstream && !upstream.ok) return upstream;
      isHandedOn = true;
      return changed(upstream, "text/event-stream", streamed(relay, send, upstream, raised));
    } finally {
      if (!isHandedOn) relay.free();
    }
  };
  return (input, init) => relaying(input, init).catch((error) => Promise.reject(raised(error)));
}
