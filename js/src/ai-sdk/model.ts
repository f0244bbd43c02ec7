import { HardrailError } from "../errors.js";
import type { Step } from "../reply.js";
import { Session } from "../session.js";
import { type Message, type Part, parsed, recall, recallMessage } from "./history.js";
import { restoreCall } from "./tools.js";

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

/** One turn of the rewrite loop. JSON is judged by its strings. */
function submit(session: Session, state: unknown, text: string, request: Request): Step {
  const value = request.responseFormat?.type === "json" ? parsed(text) : text;
  const step = Session.call<Step>(session, "submit", state, typeof value === "string" ? text : { value });
  if (step.reply?.approved && typeof value !== "string")
    step.reply.text = JSON.stringify(JSON.parse(step.reply.text).value);
  return step;
}

async function generate(session: Session, model: Model, request: Request): Promise<Response> {
  let [prompt, state, usage]: [Message[], unknown, unknown] = [request.prompt, null, null];
  for (;;) {
    const response = await model.doGenerate({ ...request, prompt });
    const draft = response.content.map((part) => (part.type === "text" ? part.text : "")).join("");
    const step = draft ? submit(session, state, draft, request) : { reply: { approved: true, text: "" } };
    [state, usage] = ["state" in step && step.state, addUsage(usage, response.usage)];
    if (step.reply) {
      const { approved, text } = step.reply;
      const first = response.content.find((part) => part.type === "text");
      const content = response.content.flatMap((part) => {
        if (part.type === "text") return part === first && text ? [{ type: "text", text }] : [];
        return (part.type === "reasoning" ? Session.call(session, "may_show", part.text) : approved) ? [part] : [];
      });
      const raw = { structuredOutputText: undefined, response: { ...response.response, body: undefined } };
      return { ...response, ...raw, content, usage, finishReason: approved ? response.finishReason : STOPPED };
    }
    const say = (role: string, text?: string) => ({ role, content: [{ type: "text", text }] });
    prompt = [...prompt, say("assistant", recall(session, draft)), say("user", (step as Step).feedback)];
  }
}

/** All the text goes through one stream. Reasoning waits until it is whole, and tool calls until the text has passed. */
function guardStream(session: Session, request: Request, restored: (part: Part) => Part): TransformStream<Part, Part> {
  const stream = request.responseFormat?.type === "json" ? undefined : session.stream();
  const [reasoning, held] = [new Map<unknown, Part[]>(), [] as Part[]];
  let [id, json, isOpen] = ["", "", false];
  type Output = TransformStreamDefaultController<Part>;
  const show = (delta: string, output: Output) => {
    if (!delta) return;
    if (!isOpen) output.enqueue({ type: "text-start", id });
    isOpen = true;
    output.enqueue({ type: "text-delta", id, delta });
  };
  const finish = (output: Output): boolean => {
    if (stream) {
      show(stream.finish(), output);
      return stream.verdict.violations.every(({ notice }) => notice);
    }
    const { reply } = submit(session, { is_last: true }, json, request);
    show(reply?.text ?? "", output);
    return Boolean(reply?.approved);
  };
  return new TransformStream({
    transform(part, output) {
      if (part.type === "text-delta" && part.delta) {
        id ||= part.id || "text";
        if (stream) show(stream.push(part.delta), output);
        else json += part.delta;
      } else if (/^reasoning-(start|delta|end)/.test(part.type)) {
        const parts = reasoning.get(part.id) ?? [];
        reasoning.set(part.id, parts);
        parts.push(part);
        if (part.type !== "reasoning-end") return;
        reasoning.delete(part.id);
        if (Session.call(session, "may_show", parts.map(({ delta }) => delta).join("")))
          for (const one of parts) output.enqueue(one);
      } else if (/^(tool-(call|result|approval-request)|finish)$/.test(part.type)) {
        held.push(restored(part));
      } else if (!DROPPED.test(part.type)) {
        output.enqueue(part);
      }
    },
    flush(output) {
      // A source that failed or was cut off may have stopped inside a phrase.
      const last = held.find((part) => part.type === "finish");
      const isWhole = last && (last.finishReason as { unified?: string }).unified !== "error";
      const approved = isWhole && (!id || finish(output));
      stream?.cancel();
      if (isOpen) output.enqueue({ type: "text-end", id });
      for (const part of approved ? held : last ? [isWhole ? { ...last, finishReason: STOPPED } : last] : [])
        output.enqueue(part);
    },
  });
}

/** @internal `unguarded` names the tools that the client runs. */
export function guardedModel(session: Session, model: Model, unguarded: Set<string>): Model {
  if (typeof model !== "object")
    throw new HardrailError("pass a model object, such as gateway(name), and not its name");
  const prepared = (request: Request): Request => ({
    ...request,
    prompt: request.prompt.map((message) => recallMessage(session, message)),
    tools: request.tools?.filter(({ name }) => !unguarded.has(name) || Session.call(session, "admit_hosted", name)),
  });
  const restored = (part: Part) =>
    part.type === "tool-call" && !unguarded.has(String(part.toolName)) ? restoreCall(session, part) : part;
  return {
    specificationVersion: model.specificationVersion,
    provider: model.provider,
    modelId: model.modelId,
    supportedUrls: model.supportedUrls,
    async doGenerate(request) {
      const response = await generate(session, model, prepared(request));
      return { ...response, content: response.content.map(restored) };
    },
    async doStream(request) {
      const response = await model.doStream(prepared(request));
      return { ...response, stream: response.stream.pipeThrough(guardStream(session, request, restored)) };
    },
  };
}
