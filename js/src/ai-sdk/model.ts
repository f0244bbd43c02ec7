import { onSession } from "../calls.js";
import { HardrailError } from "../errors.js";
import type { Core } from "../link.js";
import { Session } from "../session.js";
import { Chunks } from "../stream.js";
import { Files } from "./files.js";
import { asMessages, type Message, type Part, recallHistory, seenSettings } from "./history.js";
import { guardStream, STOPPED, shownNotes } from "./stream.js";
import { restoreCall } from "./tools.js";

type AnySession = Session<boolean>;

interface Request {
  prompt: Message[];
  tools?: { type: string; name: string }[];
  providerOptions?: unknown;
  responseFormat?: { type: string };
}

interface Response {
  content: Part[];
  usage: unknown;
  finishReason: unknown;
  response?: object;
  request?: unknown;
  providerMetadata?: unknown;
}

/** @internal What specification versions 3 and 4 have in common. */
export interface Model {
  specificationVersion: string;
  provider: string;
  modelId: string;
  supportedUrls: unknown;
  doGenerate(request: Request): PromiseLike<Response>;
  doStream(request: Request): PromiseLike<{ stream: ReadableStream<Part> }>;
}

function addUsage(total: unknown, more: unknown): unknown {
  if (typeof total === "number" && typeof more === "number") return total + more;
  if (typeof total !== "object" || typeof more !== "object" || !total || !more) return more ?? total;
  return Object.fromEntries(Object.entries(more).map(([key, value]) => [key, addUsage((total as Part)[key], value)]));
}

const isJson = (request: Request) => request.responseFormat?.type === "json";

async function generate(session: AnySession, model: Model, request: Request): Promise<Response> {
  let [prompt, state, usage]: [Message[], unknown, unknown] = [request.prompt, null, null];
  for (;;) {
    const [response, files] = [await model.doGenerate({ ...request, prompt }), new Files()];
    const blocks = files.asText(response.content);
    const step = await Session.use(session, (core) => core.call(onSession.respond(state, blocks, isJson(request))));
    [prompt, state, usage] = [
      [...request.prompt, ...asMessages(step.messages)],
      step.state,
      addUsage(usage, response.usage),
    ];
    if (!step.delivery) continue;
    const hasChanged = JSON.stringify(step.delivery.blocks) !== JSON.stringify(blocks);
    const providerMetadata = await shownNotes(session, response.providerMetadata, hasChanged);
    // The provider's own bodies may hold more than was judged, and the request's a rejected draft.
    const sent = step.messages.length ? undefined : response.request;
    const raw = { usage, providerMetadata, request: sent, response: { ...response.response, body: undefined } };
    if (!hasChanged) return { ...response, ...raw };
    const repeats = { structuredOutputText: undefined };
    const content = files.asBytes(step.delivery.blocks.filter(Boolean) as Part[]);
    return {
      ...response,
      ...raw,
      ...repeats,
      content,
      finishReason: step.delivery.approved ? response.finishReason : STOPPED,
    };
  }
}

const unguarded = new WeakMap<Model, Model>();

/** @internal `guarded` names the tools whose calls are decided when they run. Any other runs elsewhere. */
export function guardedModel(session: AnySession, given: Model, guarded: Set<string>): Model {
  if (typeof given !== "object")
    throw new HardrailError("pass a model object, such as gateway(name), and not its name");
  const model = unguarded.get(given) ?? given;
  const prepared = async (request: Request): Promise<Request> =>
    Session.use(session, (core) => ({
      ...request,
      tools: request.tools?.filter(({ name }) => guarded.has(name) || core.call(onSession.admit_hosted(name))),
      providerOptions: seenSettings(core, request.providerOptions),
      prompt: recallHistory(core, request.prompt, guarded),
    }));
  const restoredPart = (core: Core, part: Part) =>
    part?.type === "tool-call" && guarded.has(String(part.toolName)) ? restoreCall(core, part) : part;
  const restored = async (parts: Part[]) =>
    Session.use(session, (core) => parts.map((part) => restoredPart(core, part)));
  const wrapper: Model = {
    specificationVersion: model.specificationVersion,
    provider: model.provider,
    modelId: model.modelId,
    supportedUrls: model.supportedUrls,
    async doGenerate(request) {
      const response = await generate(session, model, await prepared(request));
      return { ...response, content: await restored(response.content) };
    },
    async doStream(request) {
      const response = await model.doStream(await prepared(request));
      const turn = await Session.use(session, (core) => core.open((engine) => engine.turn(isJson(request))));
      return { ...response, stream: response.stream.pipeThrough(guardStream(session, new Chunks(turn), restored)) };
    },
  };
  unguarded.set(wrapper, model);
  return wrapper;
}
