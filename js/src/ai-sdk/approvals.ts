// The SDK's pause for a person, and who may end it.
import { type Call as CoreCall, onSession } from "../calls.js";
import { type Args, type Decision, toDecision } from "../decision.js";
import type { Facts } from "../relay.js";
import { Session } from "../session.js";
import type { Decided, Outcome } from "../types.js";

export interface GuardedOptions {
  facts?: Facts;
  /**
   * Takes a yes in the messages as an approval. Set it only if your own server writes that answer, or if whoever sends
   * the messages may approve. Without it, a call that asks runs only after `session.approve`.
   */
  trustMessages?: boolean;
  /** With `trustMessages`: who answers, for the audit log. */
  approver?: string;
}

interface HistoryPart {
  type: string;
  approvalId?: string;
  toolCallId?: string;
  approved?: boolean;
}

/** @internal */
export interface Call {
  toolCallId: string;
  messages: { content: string | HistoryPart[] }[];
}

type Status = string | { type: string } | undefined;
type Rule<Arguments extends unknown[]> = (...given: Arguments) => Status | PromiseLike<Status>;
type ForAll = Rule<[{ toolCall: { toolName: string; toolCallId: string; input: Args }; messages: Call["messages"] }]>;

/** @internal Version 7's setting. */
export type ToolApproval = ForAll | Record<string, Status | Rule<[Args, Call]>>;

/** Whether the history ends with a yes to this call. */
function isResumed({ toolCallId, messages }: Call): boolean {
  const parts = (from: Call["messages"]) => from.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  const requests = parts(messages).filter(
    (part) => part.type === "tool-approval-request" && part.toolCallId === toolCallId,
  );
  return parts(messages.slice(-1)).some(
    (answer) => answer.approved && requests.some(({ approvalId }) => approvalId === answer.approvalId),
  );
}

/** @internal */
export class Approvals {
  constructor(
    readonly session: Session<boolean>,
    readonly options: GuardedOptions,
  ) {}

  async authorize(name: string, input: Args): Promise<Outcome> {
    return (await this.#decide(name, input, (facts) => onSession.authorize(name, input, facts))).outcome;
  }

  /** Whether the SDK must pause the call. One that it resumes is decided when it runs. */
  async pause(name: string, input: Args, call: Call): Promise<Outcome> {
    if (isResumed(call)) return "ask";
    return (await this.#decide(name, input, (facts) => onSession.pause(name, input, facts, call.toolCallId))).outcome;
  }

  resume(name: string, input: Args, call: Call): Promise<Decision> {
    const { trustMessages, approver = "the user" } = this.options;
    if (!trustMessages && isResumed(call))
      return this.#decide(name, input, (facts) => onSession.repeat(name, input, facts, call.toolCallId));
    const consent = isResumed(call) ? { approved: true, by: approver } : null;
    return this.#decide(name, input, (facts) => onSession.resume(name, input, facts, call.toolCallId, consent));
  }

  /** The setting takes the place of each tool's `needsApproval`, so it must pause what the policy asks about. */
  combined(own: ToolApproval, guarded: Set<string>): ToolApproval {
    const stricter = async (status: Status, name: string, input: Args, call: Call): Promise<Status> => {
      const type = typeof status === "object" ? status.type : status;
      if (type === "denied" || !guarded.has(name) || name === "check_compliance") return status;
      const outcome = await this.pause(name, input, call);
      // Nobody is asked about a call that the policy denies.
      if (outcome === "deny") return undefined;
      return outcome === "ask" && type !== "user-approval" ? "user-approval" : status;
    };
    if (typeof own === "function")
      return async (given) => {
        const { toolName, toolCallId, input } = given.toolCall;
        return stricter(await own(given), toolName, input, { toolCallId, messages: given.messages });
      };
    const rules = Object.entries(own).filter(([, rule]) => rule != null);
    return Object.fromEntries(
      rules.map(([name, rule]) => [
        name,
        async (input: Args, call: Call) =>
          stricter(typeof rule === "function" ? await rule(input, call) : rule, name, input, call),
      ]),
    );
  }

  async #decide(name: string, input: Args, call: (facts: unknown) => CoreCall<Decided>): Promise<Decision> {
    const { facts } = this.options;
    const known = facts && (await facts(name, await this.session.restore(input)));
    return Session.use(this.session, (core) => toDecision(core, call(known), input));
  }
}
