import type { Decision } from "./decision.js";
import type { ErrorCode, Problem } from "./types.js";

const disguised = new WeakMap<object, object>();

/** @internal Makes an error an instance of an SDK's class as well, so that the SDK passes it on as it is. */
export function alsoOf(kind: { prototype: object }, error: HardrailError): HardrailError {
  if (!disguised.has(error)) disguised.set(error, Object.create(Object.getPrototypeOf(error)));
  return Object.setPrototypeOf(error, kind.prototype);
}

/** Every error that hardrail throws. `code` is stable; the text is not. */
export class HardrailError extends Error {
  override name = "HardrailError";
  help: string | null = null;

  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: each subclass asks about itself.
    return Function.prototype[Symbol.hasInstance].call(this, disguised.get(value as object) ?? value);
  }

  constructor(
    message: string,
    readonly code: ErrorCode = "invalid_input",
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A policy that cannot be loaded. The place is known if the policy was given as text. */
export class PolicyError extends HardrailError {
  override name = "PolicyError";
  line: number | null = null;
  column: number | null = null;
  excerpt: string | null = null;
}

/** A call that was denied, or that waits for a person. The model may read the message. */
export class NotAllowed extends HardrailError {
  override name = "NotAllowed";

  constructor(readonly decision: Decision) {
    super(decision.explanation, "not_allowed");
  }
}

/** A tool threw. The message is redacted, so the model may read it. */
export class ToolError extends HardrailError {
  override name = "ToolError";
}

/** @internal A misspelt option must not pass for an absent one. */
export function only<T>(options: T, ...known: (keyof T & string)[]): T {
  const isObject = typeof options === "object" && options !== null;
  if (isObject && Object.keys(options).every((key) => known.includes(key as keyof T & string))) return options;
  throw new HardrailError(`the options must be an object whose keys are among: ${known.join(", ")}`);
}

/** @internal An engine's error carries its fields as JSON. */
export function fromEngine(error: unknown): unknown {
  if (!(error instanceof Error) || !error.message.startsWith('{"code"')) return error;
  const fields = JSON.parse(error.message) as Problem & { text: string; in_policy: boolean };
  const { text, code, help, line, column, excerpt } = fields;
  return fields.in_policy
    ? Object.assign(new PolicyError(text, code), { help, line, column, excerpt })
    : Object.assign(new HardrailError(text, code), { help });
}
