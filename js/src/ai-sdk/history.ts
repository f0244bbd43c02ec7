import { onSession } from "../calls.js";
import type { Core } from "../link.js";

/** @internal A part of a message, a response or a stream. Its other fields pass untouched. */
export interface Part {
  type: string;
  text?: string;
  delta?: string;
  id?: string;
  toolName?: string;
  input?: unknown;
  output?: { type: string; value?: unknown };
  [other: string]: unknown;
}

/** @internal */
export interface Message {
  role: string;
  content: string | Part[];
}

function recall<T>(core: Core, part: T, role = "other", tool: string | null = null): T {
  return core.call(onSession.recall(part, role === "user" ? role : "other", tool)) as T;
}

/** @internal */
export function recallHistory(core: Core, messages: Message[]): Message[] {
  const parts = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  const denied = parts.filter(({ output }) => output?.type === "execution-denied");
  core.call(onSession.note_results(denied.map(({ toolCallId }) => String(toolCallId))));
  return messages.map((message) => recallMessage(core, message));
}

/** Reasoning stays as it is: it is signed, and the model wrote it from redacted text. */
function recallMessage(core: Core, message: Message): Message {
  const recallPart = (part: Part): Part => {
    if (part.type === "text") return { ...part, text: recall(core, part.text, message.role) };
    if (part.type === "tool-call") return { ...part, input: recall(core, part.input) };
    if (!part.output) return part;
    const { type, value } = part.output;
    recall(core, null, "other", part.toolName);
    const output = type === "content" ? { type, value: (value as Part[]).map(recallPart) } : recall(core, part.output);
    return { ...part, output };
  };
  return {
    ...message,
    content: typeof message.content === "string" ? recall(core, message.content) : message.content.map(recallPart),
  };
}
