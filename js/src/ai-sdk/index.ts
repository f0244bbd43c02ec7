// The Vercel AI SDK, versions 6 and 7: `streamText(guarded(session, { model, tools, prompt }))`.
import { HardrailError } from "../errors.js";
import { Session } from "../session.js";
import { guardedModel, type Model } from "./model.js";
import { type GuardedOptions, guardedTools, type Tool } from "./tools.js";

export type { GuardedOptions };

interface Settings {
  model: Model;
  tools?: Record<string, Tool>;
  prepareStep?: (step: unknown) => { model?: Model } | undefined | PromiseLike<{ model?: Model } | undefined>;
}

/** Guards the settings of `generateText`, `streamText` or an agent, for the one conversation that `session` belongs to. */
export function guarded<T extends { model: unknown }>(
  session: Session<boolean>,
  settings: T,
  options: GuardedOptions = {},
): T {
  if (!(session instanceof Session))
    throw new HardrailError("each conversation needs its own session: pass guard.session()");
  const { model, tools = {}, prepareStep } = settings as unknown as Settings;
  const unguarded = new Set(Object.keys(tools).filter((name) => !tools[name]?.execute));
  const wrap = (inner: Model) => guardedModel(session, inner, unguarded);
  const prepareGuarded = async (step: unknown) => {
    const prepared = await prepareStep?.(step);
    return prepared?.model ? { ...prepared, model: wrap(prepared.model) } : prepared;
  };
  return {
    ...settings,
    model: wrap(model),
    tools: guardedTools(session, tools, options),
    ...(prepareStep && { prepareStep: prepareGuarded }),
  };
}
