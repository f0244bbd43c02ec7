import { type Args, type Decision, toDecision } from "../decision.js";
import { NotAllowed } from "../errors.js";
import { toJson } from "../json.js";
import { Session } from "../session.js";
import { type Part, parsed } from "./history.js";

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
  session: Session,
  name: string,
  tool: Tool,
  { facts, approver = "the user" }: GuardedOptions,
): Tool {
  const decide = async (operation: string, input: Args, ...rest: string[]): Promise<Decision> =>
    toDecision(Session.call(session, operation, name, input, await facts?.(name, session.restore(input)), ...rest));
  return {
    ...tool,
    async needsApproval(input, call) {
      if (isResumed(call)) return true;
      const { outcome } = await decide("pause", input, call.toolCallId);
      if (outcome !== "allow") return outcome === "ask";
      return typeof tool.needsApproval === "function" ? tool.needsApproval(input, call) : Boolean(tool.needsApproval);
    },
    async execute(input, call) {
      const decision = await (isResumed(call)
        ? decide("resume", input, call.toolCallId, approver)
        : decide("commit", input));
      if (decision.outcome !== "allow") throw new NotAllowed(decision);
      let result: unknown;
      try {
        // A schema may have made dates or other objects of the input, which JSON would not give back.
        const isSame = JSON.stringify(session.restore(input)) === toJson(input);
        result = await lastOf(tool.execute?.(isSame ? input : decision.args, call));
      } catch (error) {
        throw session.observeError(decision, error);
      }
      return session.observe(decision, result);
    },
  };
}

/**
 * @internal The SDK validates a call before any hook sees it, and a placeholder is no valid address. So they are restored
 * in the model's response, unless that would hide a fault from the decision.
 */
export function restoreCall(session: Session, call: Part): Part {
  const args = parsed(String(call.input)) as Args;
  if (args?.constructor !== Object || session.authorize(String(call.toolName), args).rule === "placeholder")
    return call;
  const restored = session.restore(args);
  const input = JSON.stringify(restored);
  return input === JSON.stringify(session.restore(restored)) ? { ...call, input } : call;
}

/** @internal Adds the checker as a tool. A tool with no `execute` runs elsewhere, and the model wrapper deals with it. */
export function guardedTools(
  session: Session,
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
    execute: ({ draftText }) => Session.call(session, "check_compliance", draftText),
  };
  const entries = Object.entries(tools).map(([name, tool]) => [
    name,
    tool.execute ? guardedTool(session, name, tool, options) : tool,
  ]);
  return { ...Object.fromEntries(entries), check_compliance: checker };
}
