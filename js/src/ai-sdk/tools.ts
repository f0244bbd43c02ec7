import { onSession } from "../calls.js";
import type { Args, Decision } from "../decision.js";
import { ToolError } from "../errors.js";
import type { Core } from "../link.js";
import { Session } from "../session.js";
import type { Approvals, Call } from "./approvals.js";
import { Files } from "./files.js";
import type { Part } from "./history.js";

/** @internal */
export interface Tool {
  description?: string;
  inputSchema?: unknown;
  needsApproval?: boolean | ((input: Args, call: Call) => boolean | PromiseLike<boolean>);
  onInputAvailable?: (given: { input: Args }) => unknown;
  execute?: (input: Args, call: Call) => unknown;
}

/** A tool may stream preliminary results. Only its last one is data. */
async function lastOf(result: unknown): Promise<unknown> {
  if (typeof result !== "object" || result === null || !(Symbol.asyncIterator in result)) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>);
  return last;
}

/** A result that needs no change stays the tool's own object, for `toModelOutput` and for the program. */
function observed(core: Core, { tool, ticket, args }: Decision, result: unknown): unknown {
  const files = new Files();
  const seen = core.call(onSession.observe_result(tool, ticket, args, files.asText(result), "data"));
  return seen.has_changed ? files.asBytes(seen.content) : result;
}

/** Gives the name back that the message begins with, so that the model reads the error as it would unguarded. */
function asThrown(error: ToolError): ToolError {
  const [, name, message] = /^(\w*Error): (.*)/s.exec(error.message) ?? [];
  return name ? Object.assign(error, { name, message }) : error;
}

const unguarded = new WeakMap<Tool, Tool>();

function guardedTool(approvals: Approvals, name: string, given: Tool): Tool {
  const [tool, { session }] = [unguarded.get(given) ?? given, approvals];
  const guarded: Tool = {
    ...tool,
    ...(tool.onInputAvailable && {
      async onInputAvailable(given: { input: Args }) {
        if ((await approvals.authorize(name, given.input)) !== "deny") await tool.onInputAvailable?.(given);
      },
    }),
    async needsApproval(input, call) {
      const outcome = await approvals.pause(name, input, call);
      if (outcome !== "allow") return outcome === "ask";
      return typeof tool.needsApproval === "function" ? tool.needsApproval(input, call) : Boolean(tool.needsApproval);
    },
    async execute(input, call) {
      const decision = await approvals.resume(name, input, call);
      try {
        return await Session.perform(
          session,
          decision,
          (args: Args) => lastOf(tool.execute?.(args, call)),
          (result) => Session.use(session, (core) => observed(core, decision, result)),
        );
      } catch (error) {
        throw error instanceof ToolError ? asThrown(error) : error;
      }
    },
  };
  unguarded.set(guarded, tool);
  return guarded;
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
export function guardedTools(approvals: Approvals, tools: Record<string, Tool>): Record<string, Tool> {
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
      Session.use(approvals.session, (core) => core.call(onSession.check_compliance(draftText as string))),
  };
  const entries = Object.entries(tools).map(([name, tool]) => [
    name,
    tool.execute ? guardedTool(approvals, name, tool) : tool,
  ]);
  return { ...Object.fromEntries(entries), check_compliance: checker };
}
