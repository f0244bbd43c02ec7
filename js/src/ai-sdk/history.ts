import { Session } from "../session.js";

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

/** @internal */
export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** @internal */
export function recall<T>(session: Session, part: T, role = "other", tool?: string): T {
  return Session.call(session, "recall", part, role === "user" ? role : "other", tool);
}

/** @internal Reasoning stays as it is: it is signed, and the model wrote it from redacted text. */
export function recallMessage(session: Session, message: Message): Message {
  const recallPart = (part: Part): Part => {
    if (part.type === "text") return { ...part, text: recall(session, part.text, message.role) };
    if (part.type === "tool-call") return { ...part, input: recall(session, part.input) };
    if (!part.output) return part;
    const { type, value } = part.output;
    recall(session, null, "other", part.toolName);
    const output =
      type === "content" ? { type, value: (value as Part[]).map(recallPart) } : recall(session, part.output);
    return { ...part, output };
  };
  return {
    ...message,
    content: typeof message.content === "string" ? recall(session, message.content) : message.content.map(recallPart),
  };
}
