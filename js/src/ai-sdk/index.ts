// The Vercel AI SDK, versions 6 and 7: `streamText(guarded(session, { model, tools, prompt }))`.
import { only } from "../errors.js";
import { Session } from "../session.js";
import { Approvals, type GuardedOptions, type ToolApproval } from "./approvals.js";
import { guardedModel, type Model } from "./model.js";
import { guardedTools, type Tool } from "./tools.js";

export type { GuardedOptions };

type Prepare<T> = (given: unknown) => T | undefined | PromiseLike<T | undefined>;

interface Settings {
  model: Model;
  tools?: Record<string, Tool>;
  toolApproval?: ToolApproval;
  prepareStep?: Prepare<{ model?: Model }>;
  experimental_prepareStep?: Prepare<{ model?: Model }>;
  prepareCall?: Prepare<Settings>;
}

function guardedSettings(approvals: Approvals, settings: Settings): Settings {
  const {
    model,
    toolApproval,
    experimental_prepareStep,
    prepareStep = experimental_prepareStep,
    prepareCall,
  } = settings;
  const tools = guardedTools(approvals, settings.tools ?? {});
  const names = new Set(Object.keys(tools).filter((name) => tools[name]?.execute));
  const wrap = (inner: Model) => guardedModel(approvals.session, inner, names);
  const guardedStep = async (step: unknown) => {
    const prepared = await prepareStep?.(step);
    return prepared?.model ? { ...prepared, model: wrap(prepared.model) } : prepared;
  };
  // An agent's call may bring settings of its own, and what `prepareCall` returns takes the place of them all.
  const guardedCall = async (call: unknown) =>
    guardedSettings(approvals, (await prepareCall?.(call)) ?? (call as Settings));
  return {
    ...settings,
    model: wrap(model),
    tools,
    ...(toolApproval && { toolApproval: approvals.combined(toolApproval, names) }),
    ...(prepareStep && { prepareStep: guardedStep }),
    prepareCall: guardedCall,
  };
}

/** Guards the settings of `generateText`, `streamText` or an agent, for the one conversation that `session` belongs to. */
export function guarded<T extends { model: unknown }>(
  session: Session<boolean>,
  settings: T,
  options: GuardedOptions = {},
): T {
  Session.expect(session);
  const approvals = new Approvals(session, only(options, "facts", "trustMessages", "approver"));
  return guardedSettings(approvals, settings as unknown as Settings) as unknown as T;
}
