import { type Call as CoreCall, onSession } from "../calls.js";
import { type Args, type Decision, toDecision } from "../decision.js";
import type { Core } from "../link.js";
import { Session } from "../session.js";
import type { Decided } from "../types.js";
import type { Part } from "./history.js";

export interface GuardedOptions {
  /** Gives the host's facts for a tool and its arguments, placeholders restored. */
  facts?: (tool: string, args: Args) => Args | PromiseLike<Args>;
  /** Who answers approval requests, for the audit log. */
  approver?: string;
}

interface HistoryPart {
  type: string;
  approvalId?: string;
  toolCallId?: string;
  approved?: boolean;
}

interface Call {
  toolCallId: string;
  messages: { content: string | HistoryPart[] }[];
}

/** @internal */
export interface Tool {
  description?: string;
  inputSchema?: unknown;
  needsApproval?: boolean | ((input: Args, call: Call) => boolean | PromiseLike<boolean>);
  execute?: (input: Args, call: Call) => unknown;
}

/** Whether the history ends with a yes to this call. The client wrote that, so the session must know the question. */
function isResumed({ toolCallId, messages }: Call): boolean {
  const parts = (from: Call["messages"]) => from.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  const requests = parts(messages).filter(
    (part) => part.type === "tool-approval-request" && part.toolCallId === toolCallId,
  );
  return parts(messages.slice(-1)).some(
    (answer) => answer.approved && requests.some(({ approvalId }) => approvalId === answer.approvalId),
  );
}

/** A tool may stream preliminary results. Only its last one is data. */
async function lastOf(result: unknown): Promise<unknown> {
  if (typeof result !== "object" || result === null || !(Symbol.asyncIterator in result)) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>);
  return last;
}

function guardedTool(
  session: Session<boolean>,
  name: string,
  tool: Tool,
  { facts, approver = "the user" }: GuardedOptions,
): Tool {
  const decide = async (input: Args, call: (facts: unknown) => CoreCall<Decided>): Promise<Decision> => {
    const known = facts && (await facts(name, await session.restore(input)));
    return Session.use(session, (core) => toDecision(core, call(known), input));
  };
  return {
    ...tool,
    async needsApproval(input, call) {
      if (isResumed(call)) return true;
      const { outcome } = await decide(input, (facts) => onSession.pause(name, input, facts, call.toolCallId));
      if (outcome !== "allow") return outcome === "ask";
      return typeof tool.needsApproval === "function" ? tool.needsApproval(input, call) : Boolean(tool.needsApproval);
    },
    async execute(input, call) {
      const consent = isResumed(call) ? { approved: true, by: approver } : null;
      const decision = await decide(input, (facts) => onSession.resume(name, input, facts, call.toolCallId, consent));
      return Session.perform(session, decision, (args: Args) => lastOf(tool.execute?.(args, call)));
    },
  };
}

/**
 * @internal The SDK validates a call before any hook sees it, and a placeholder is no valid address. So they are restored
 * in the model's response, unless that would hide a fault from the decision.
 */
export function restoreCall(core: Core, call: Part): Part {
  const input = core.call(onSession.restore_json_arguments(String(call.toolName), String(call.input)));
  return input === null ? call : { ...call, input };
}

/** @internal Adds the checker as a tool. A tool with no `execute` runs elsewhere, and the model wrapper deals with it. */
export function guardedTools(
  session: Session<boolean>,
  tools: Record<string, Tool>,
  options: GuardedOptions,
): Record<string, Tool> {
  const jsonSchema = {
    type: "object",
    properties: { draftText: { type: "string" } },
    required: ["draftText"],
    additionalProperties: false,
  };
  const checker: Tool = {
    description:
      "Checks a draft against the compliance rules. Call it before you send one, and rewrite a draft that fails.",
    inputSchema: {
      "~standard": {
        version: 1,
        vendor: "hardrail",
        validate: (value: unknown) => ({ value }),
        jsonSchema: { input: () => jsonSchema },
      },
    },
    execute: ({ draftText }) =>
      Session.use(session, (core) => core.call(onSession.check_compliance(draftText as string))),
  };
  const entries = Object.entries(tools).map(([name, tool]) => [
    name,
    tool.execute ? guardedTool(session, name, tool, options) : tool,
  ]);
  return { ...Object.fromEntries(entries), check_compliance: checker };
}
