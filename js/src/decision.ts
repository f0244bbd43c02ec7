import { type Call, onSession } from "./calls.js";
import { NotAllowed } from "./errors.js";
import type { Core } from "./link.js";
import type { Decided, DecisionFields, Outcome } from "./types.js";
import { like } from "./values.js";

export type Args = Record<string, unknown>;

/** Whether a call may run, and why. Printing or serialising it shows none of the call's values. */
export class Decision implements DecisionFields {
  declare readonly outcome: Outcome;
  declare readonly rule: string;
  declare readonly reason: string;
  declare readonly instead: string | null;
  declare readonly tool: string | null;
  declare readonly ticket: string | null;
  readonly #preview: string | null;
  readonly #args: Args | undefined;

  /** @internal */
  constructor(
    outcome: Outcome,
    rule: string,
    reason: string,
    instead: string | null,
    tool: string | null,
    preview: string | null,
    ticket: string | null,
    args?: Args,
  ) {
    this.outcome = outcome;
    this.rule = rule;
    this.reason = reason;
    this.instead = instead;
    this.tool = tool;
    this.ticket = ticket;
    this.#preview = preview;
    this.#args = args;
  }

  /** The call with its real values, for the person who approves it. */
  get preview(): string | null {
    return this.#preview;
  }

  /** The arguments to run the tool with, placeholders restored. Throws `NotAllowed` unless the call is allowed. */
  get args(): Args {
    if (this.outcome !== "allow") throw new NotAllowed(this);
    return this.#args ?? {};
  }

  /** The reason and what to do instead, for the model to read in place of a result. */
  get explanation(): string {
    return this.instead ? `${this.reason} ${this.instead}` : this.reason;
  }
}

/** @internal */
export const restorer = (core: Core) => (key: string) => String(core.call(onSession.restore(key)));

/** @internal */
export function toDecision(core: Core, call: Call<Decided>, given: unknown): Decision {
  const { decision: d, args } = core.call(call, true);
  const allowed = d.outcome === "allow" ? (like(args, given ?? undefined, restorer(core)) as Args) : undefined;
  return decisionOf(d, allowed);
}

/** @internal */
export function decisionOf(d: DecisionFields, args?: Args): Decision {
  return new Decision(d.outcome, d.rule, d.reason, d.instead, d.tool, d.preview, d.ticket, args);
}
