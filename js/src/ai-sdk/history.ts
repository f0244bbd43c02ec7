import { onSession } from "../calls.js";
import type { Core } from "../link.js";
import { Files } from "./files.js";

/** @internal A part of a message, a response or a stream. */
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

/** @internal The core's messages have a bare text. */
export function asMessages(messages: unknown[]): Message[] {
  return (messages as { role: string; content: string }[]).map(({ role, content }) => ({
    role,
    content: [{ type: "text", text: content }],
  }));
}

/** @internal */
export function recallHistory(core: Core, messages: Message[], guarded: Set<string>): Message[] {
  const results = messages
    .flatMap(({ content }) => (typeof content === "string" ? [] : content))
    .filter((part) => part.output);
  const denied = results.filter(({ output }) => output?.type === "execution-denied");
  core.call(onSession.note_results(denied.map(({ toolCallId }) => String(toolCallId))));
  for (const tool of new Set(results.map(({ toolName }) => String(toolName)))) core.call(onSession.note_use(tool));
  // The result of a tool that runs elsewhere has not passed the guard.
  const trimmed = (part: Part): Part => {
    if (part.output?.type !== "json" && part.output?.type !== "text") return part;
    if (guarded.has(String(part.toolName))) return part;
    const seen = core.call(onSession.trim(String(part.toolName), part.output.value));
    return seen.has_changed ? { ...part, output: { ...part.output, value: seen.content } } : part;
  };
  return messages.flatMap((given) => {
    const message = given.role === "tool" ? { ...given, content: (given.content as Part[]).map(trimmed) } : given;
    const files = new Files();
    const seen = core.call(onSession.read(files.asText(message), message.role === "user" ? "user" : "other", false));
    return [...asMessages(seen.before), seen.has_changed ? files.asBytes(seen.content as Message) : message];
  });
}

/** @internal */
export function seenSettings(core: Core, settings: unknown): unknown {
  const files = new Files();
  const seen = core.call(onSession.read_settings(files.asText(settings)));
  return seen.has_changed ? files.asBytes(seen.content) : settings;
}
