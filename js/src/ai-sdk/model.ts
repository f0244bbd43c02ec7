import { onSession, onStream } from "../calls.js";
import { HardrailError } from "../errors.js";
import type { Core } from "../link.js";
import { Session } from "../session.js";
import { Chunks } from "../stream.js";
import { type Message, type Part, recallHistory } from "./history.js";
import { restoreCall } from "./tools.js";

type AnySession = Session<boolean>;

interface Request {
  prompt: Message[];
  tools?: { type: string; name: string }[];
  responseFormat?: { type: string };
}

interface Response {
  content: Part[];
  usage: unknown;
  finishReason: unknown;
  response?: object;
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

const STOPPED = { unified: "content-filter", raw: undefined };
/** They repeat a tool call or the provider's own text. */
const DROPPED = /^(text-|tool-input-|raw$)/;

function addUsage(total: unknown, more: unknown): unknown {
  if (typeof total === "number" && typeof more === "number") return total + more;
  if (typeof total !== "object" || typeof more !== "object" || !total || !more) return more ?? total;
  return Object.fromEntries(Object.entries(more).map(([key, value]) => [key, addUsage((total as Part)[key], value)]));
}

const isJson = (request: Request) => request.responseFormat?.type === "json";
const mayShow = (turn: Chunks, text: string) => turn.handle.call(onStream.may_show(text));

async function openTurn(session: AnySession, request: Request): Promise<Chunks> {
  return new Chunks(await Session.use(session, (core) => core.open((engine) => engine.turn(isJson(request)))));
}

async function generate(session: AnySession, model: Model, request: Request): Promise<Response> {
  let [prompt, state, usage]: [Message[], unknown, unknown] = [request.prompt, null, null];
  for (;;) {
    const response = await model.doGenerate({ ...request, prompt });
    const draft = response.content.map((part) => (part.type === "text" ? part.text : "")).join("");
    const step = await Session.use(session, (core) => core.call(onSession.respond(state, draft, [], isJson(request))));
    [state, usage] = [step.state, addUsage(usage, response.usage)];
    if (step.delivery) {
      const [{ approved, text }, turn] = [step.delivery, await openTurn(session, request)];
      const first = response.content.find((part) => part.type === "text");
      const content = response.content.flatMap((part) => {
        if (part.type === "text") return part === first && text ? [{ type: "text", text }] : [];
        return (part.type === "reasoning" ? mayShow(turn, part.text ?? "") : approved) ? [part] : [];
      });
      turn.free();
      const raw = { structuredOutputText: undefined, response: { ...response.response, body: undefined } };
      return { ...response, ...raw, content, usage, finishReason: approved ? response.finishReason : STOPPED };
    }
    const say = (role: string, text?: string) => ({ role, content: [{ type: "text", text }] });
    prompt = [...prompt, say("assistant", step.exchange?.draft), say("user", step.exchange?.feedback)];
  }
}

/** All the text goes through one turn. Reasoning waits until it is whole, and tool calls until the text has passed. */
function guardStream(turn: Chunks, restored: (parts: Part[]) => Promise<Part[]>): TransformStream<Part, Part> {
  const [reasoning, held] = [new Map<unknown, Part[]>(), [] as Part[]];
  let [id, text, isOpen] = ["", "", false];
  type Output = TransformStreamDefaultController<Part>;
  const show = (delta: string, output: Output) => {
    if (!delta) return;
    if (!isOpen) output.enqueue({ type: "text-start", id });
    isOpen = true;
    output.enqueue({ type: "text-delta", id, delta });
  };
  const finish = (output: Output): boolean => {
    show(turn.push("", true), output);
    const delivery = turn.handle.call(onStream.finish_turn(text, []));
    show(delivery.text, output);
    return delivery.approved;
  };
  return new TransformStream({
    transform(part, output) {
      if (part.type === "text-delta" && part.delta) {
        id ||= part.id || "text";
        text += part.delta;
        show(turn.push(part.delta), output);
      } else if (/^reasoning-(start|delta|end)/.test(part.type)) {
        const parts = reasoning.get(part.id) ?? [];
        reasoning.set(part.id, parts);
        parts.push(part);
        if (part.type !== "reasoning-end") return;
        reasoning.delete(part.id);
        if (mayShow(turn, parts.map(({ delta }) => delta).join(""))) for (const one of parts) output.enqueue(one);
      } else if (/^(tool-(call|result|approval-request)|finish)$/.test(part.type)) {
        held.push(part);
      } else if (!DROPPED.test(part.type)) {
        output.enqueue(part);
      }
    },
    async flush(output) {
      // A source that failed or was cut off may have stopped inside a phrase.
      const last = held.find((part) => part.type === "finish");
      const isWhole = last && (last.finishReason as { unified?: string }).unified !== "error";
      const approved = isWhole && finish(output);
      turn.free();
      if (isOpen) output.enqueue({ type: "text-end", id });
      for (const part of await restored(
        approved ? held : last ? [isWhole ? { ...last, finishReason: STOPPED } : last] : [],
      ))
        output.enqueue(part);
    },
  });
}

/** @internal `unguarded` names the tools that the client runs. */
export function guardedModel(session: AnySession, model: Model, unguarded: Set<string>): Model {
  if (typeof model !== "object")
    throw new HardrailError("pass a model object, such as gateway(name), and not its name");
  const prepared = async (request: Request): Promise<Request> =>
    Session.use(session, (core) => ({
      ...request,
      prompt: recallHistory(core, request.prompt),
      tools: request.tools?.filter(({ name }) => !unguarded.has(name) || core.call(onSession.admit_hosted(name))),
    }));
  const restoredPart = (core: Core, part: Part) =>
    part.type === "tool-call" && !unguarded.has(String(part.toolName)) ? restoreCall(core, part) : part;
  const restored = async (parts: Part[]) =>
    Session.use(session, (core) => parts.map((part) => restoredPart(core, part)));
  return {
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
      const turn = await openTurn(session, request);
      return { ...response, stream: response.stream.pipeThrough(guardStream(turn, restored)) };
    },
  };
}
