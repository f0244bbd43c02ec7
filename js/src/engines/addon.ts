import type { Ask, GuardEngine, Runtime, SessionEngine, StreamEngine } from "../engine.js";
import { loadFile } from "./files.js";
import { Input } from "./input.js";
import { system } from "./system.js";

/** Values cross as JSON text. */
type Callback = (question: string) => string;
type Written = [input: Uint8Array, length: number];
type Texts<Engine> = Omit<Engine, "call" | "own"> & { call(request: string, callback: Callback): string };

interface AddonSession extends Texts<Pick<SessionEngine, "call" | "free">> {
  begin(): AddonSession;
  stream(hold: boolean): Texts<StreamEngine>;
  turn(isJson: boolean): Texts<StreamEngine>;
  relay(method: string, path: string, body: string, caller: string, callback: Callback): Texts<StreamEngine>;
  settle(relay: unknown, facts: string, callback: Callback): Texts<StreamEngine>;
}

/** A guard's methods are functions of its handle. */
interface Addon {
  open(policy: string): object;
  supplied(guard: object, resources: string): object;
  check(guard: object, ...text: Written): string | null;
  scan(guard: object, ...text: Written): string | null;
  redact(guard: object, ...text: Written): string | null;
  authorize(guard: object, ...call: [...Written, Callback]): number;
  decision(guard: object): string;
  preview(guard: object): string | null;
  call(guard: object, request: string, callback: Callback): string;
  session(guard: object, options: string, callback: Callback): AddonSession;
  stream(guard: object, hold: boolean): Texts<StreamEngine>;
  runCommand(launcher: string[], args: string[]): number;
}

const { parse, stringify } = JSON;
const callback =
  (ask: Ask): Callback =>
  (question) =>
    stringify(ask(...(parse(question) as Parameters<Ask>)));

const stream = (own: Texts<StreamEngine>): StreamEngine => ({
  own,
  call: (request, ask) => parse(own.call(stringify(request), callback(ask))),
  push: (chunk) => own.push(chunk),
  isBlocked: () => own.isBlocked(),
  free: () => own.free(),
});

const session = (own: AddonSession): SessionEngine => ({
  call: (request, ask) => parse(own.call(stringify(request), callback(ask))),
  begin: () => session(own.begin()),
  stream: (hold) => stream(own.stream(hold)),
  turn: (isJson) => stream(own.turn(isJson)),
  relay: (method, path, body, caller, ask) => stream(own.relay(method, path, body, stringify(caller), callback(ask))),
  settle: (relay, facts, ask) => stream(own.settle(relay.own, stringify(facts), callback(ask))),
  free: () => own.free(),
});

/** Throws on a platform for which the package has no addon. */
export function loadAddon(): Addon {
  return loadFile(`hardrail.${process.platform}-${process.arch}.node`) as Addon;
}

export function addonRuntime(): Runtime {
  const addon = loadAddon();
  const input = new Input((capacity) => new Uint8Array(capacity));
  const withText = (work: Addon["check"], handle: object, text: string) => {
    const length = input.utf16(text, system);
    return work(handle, input.bytes, length);
  };
  const guard = (handle: object): GuardEngine => ({
    supplied: (resources) => guard(addon.supplied(handle, stringify(resources))),
    check: (draft) => withText(addon.check, handle, draft),
    scan: (text) => withText(addon.scan, handle, text),
    redact: (text) => withText(addon.redact, handle, text),
    authorize(call, ask) {
      const length = input.json(call);
      return addon.authorize(handle, input.bytes, length, callback(ask));
    },
    decision: () => parse(addon.decision(handle)),
    preview: () => addon.preview(handle),
    call: (request, ask) => parse(addon.call(handle, stringify(request), callback(ask))),
    session: (options, ask) => session(addon.session(handle, stringify(options), callback(ask))),
    stream: (hold) => stream(addon.stream(handle, hold)),
  });
  return { name: "native", open: (policy) => guard(addon.open(stringify(policy))), system };
}
