import { onGuard } from "./calls.js";
import { type Args, Decision } from "./decision.js";
import { type GuardEngine, Handle, type Runtime } from "./engine.js";
import { fromEngine, HardrailError, only } from "./errors.js";
import { type GuardOptions, needsFiles, supply } from "./host.js";
import { Link, type Queues } from "./link.js";
import { type Generate, rewrite } from "./reply.js";
import { type AsyncSession, Session, type SessionOptions } from "./session.js";
import type { AsyncStore } from "./store.js";
import { Stream, type StreamOptions } from "./stream.js";
import type {
  ComplianceResult,
  DecisionFields,
  Digest,
  DigestRequest,
  Finding,
  Opening,
  Policy,
  Reply,
  Verdict,
  Wording,
} from "./types.js";
import { admitText, plain } from "./values.js";
import { toVerdict } from "./verdict.js";

export interface DigestOptions {
  /** Without it, the fields that the policy's `data.fields` lists for `tool`. */
  keep?: string[];
  tool?: string;
  groupBy?: string[];
  sum?: string[];
  mean?: string[];
  /** Smaller groups are left out. */
  minGroup?: number;
  decimal?: "point" | "comma";
  /** The text of an opt-out list that adds to the policy's. */
  optOut?: string;
}

/** Tells the constructor to keep the audit log that the policy names in this folder. */
const LOG_FOLDER = Symbol();

/** A loaded policy. */
export class Guard {
  /** @internal Each entry point's subclass sets its own. */
  static runtime: Runtime;

  /** What a reply says when no draft is approved. */
  readonly fallback: string;
  readonly engine: "native" | "wasm";
  /** A hash of the effective rules, equal in every runtime. */
  readonly fingerprint: string;
  readonly #handle: Handle<GuardEngine>;
  readonly #engine: GuardEngine;
  /** By the engine's numbers. A preview that is not null stands for each decision's own. */
  readonly #decisions: DecisionFields[] = [];
  readonly #queues: Queues = new Map();
  readonly #wordings: Wording[] = [];

  /** Loads YAML, JSON or an object. With no policy: the default packs, the default redaction and no tools. */
  constructor(policy?: string | Policy | null, options: GuardOptions = {}) {
    only(options, "env", "files", "clock", "audit", "schemas");
    const { runtime } = new.target;
    let bare: Handle<GuardEngine>;
    try {
      bare = new Handle(runtime.open(plain(policy)), () => ({ value: null }));
    } catch (error) {
      throw fromEngine(error);
    }
    const { variables, audit_log: log, fallback, fingerprint } = bare.call(onGuard.info());
    const { env, schemas, [LOG_FOLDER]: folder } = options as GuardOptions & { [LOG_FOLDER]?: string };
    const audit = options.audit ?? (folder && log ? runtime.system?.resolve(folder, log) : undefined);
    const values = env ? Object.fromEntries(variables.map((variable) => [variable, env[variable] ?? null])) : null;
    this.#handle = supply(bare, runtime, { ...options, audit }, values);
    this.#engine = this.#handle.engine;
    this.fallback = fallback;
    this.fingerprint = fingerprint;
    this.engine = runtime.name;
    if (schemas) this.validateTools(schemas);
  }

  /** Loads a policy file, and supplies the process's environment and the files beside it. */
  static load(path = "hardrail.yaml", options: GuardOptions = {}): Guard {
    // biome-ignore lint/complexity/noThisInStatic: it is the entry point's subclass that has a runtime
    const system = needsFiles(this.runtime.system);
    const [file, folder] = [system.read(path), system.resolve(path, "..")];
    if (!file) throw new HardrailError(`there is no file ${path}`, "missing_resource");
    const supplied = {
      ...options,
      env: options.env ?? system.env,
      files: options.files ?? folder,
      [LOG_FOLDER]: folder,
    };
    return new this(file.text, supplied);
  }

  check(draft: string): Verdict {
    try {
      return toVerdict(this.#engine.check(admitText(draft)), this.#wording);
    } catch (error) {
      throw fromEngine(error);
    }
  }

  readonly #wording = (number: number): Wording => {
    this.#wordings[number] ??= this.#handle.call(onGuard.wording(number));
    return this.#wordings[number];
  };

  /** The ready-made model tool. */
  readonly checkCompliance = ({ draftText }: { draftText: string }): ComplianceResult =>
    this.#handle.call(onGuard.check_compliance(draftText));

  scan(text: string): Finding[] {
    const findings = this.#handle.use((engine) => engine.scan(admitText(text)));
    return findings ? JSON.parse(findings) : [];
  }

  /** Replaces personal data and secrets in a text, or in a JSON-like value, whose shape is kept. */
  redact(value: string): string;
  redact<T>(value: T): T;
  redact(value: unknown): unknown {
    if (typeof value !== "string") return this.#handle.call(onGuard.redact(value));
    try {
      return this.#engine.redact(admitText(value)) ?? value;
    } catch (error) {
      throw fromEngine(error);
    }
  }

  /** Decides a call with no history. Approvals and budgets need a session. */
  authorize(tool: string, args?: object, options?: { facts?: object }): Decision {
    try {
      const number = this.#engine.authorize([tool, args, options && only(options, "facts").facts], this.#handle.ask);
      const {
        outcome,
        rule,
        reason,
        instead,
        tool: name,
        preview,
      } = this.#decisions[number] ?? this.#readDecision(number);
      const own = preview === null ? null : (this.#engine.preview() ?? null);
      return new Decision(outcome, rule, reason, instead, name, own, null, args as Args);
    } catch (error) {
      throw fromEngine(error);
    }
  }

  #readDecision(number: number): DecisionFields {
    const fields = this.#engine.decision();
    if (number > 0) this.#decisions[number] = { ...fields, preview: fields.preview && "" };
    return fields;
  }

  /** Whether any call of this tool could be allowed or approved. */
  offers(tool: string): boolean {
    return this.#handle.call(onGuard.offers(tool));
  }

  /** Returns the value if the policy's handoff of that name admits it, and throws if not. */
  handoff<T>(name: string, value: T): T {
    this.#handle.call(onGuard.handoff(name, value), true);
    return value;
  }

  /** Throws `PolicyError` if the policy names a tool or an argument that these input schemas do not have. */
  validateTools(schemas: Record<string, unknown>): void {
    this.#handle.call(onGuard.validate_tools(schemas));
  }

  /** What a model may read of these records. */
  digest(records: Iterable<object>, given: DigestOptions = {}): Digest {
    only(given, "keep", "tool", "groupBy", "sum", "mean", "minGroup", "decimal", "optOut");
    const { groupBy, minGroup, optOut, ...options } = given;
    const request = { ...options, group_by: groupBy, min_group: minGroup, opt_out: optOut } as DigestRequest;
    return this.#handle.call(onGuard.digest([...records], request));
  }

  /** Asks for drafts until one is approved or the rewrites run out. */
  reply(generate: Generate): Promise<Reply> {
    return rewrite(generate, (state, draft) => this.#handle.call(onGuard.submit(state, draft)));
  }

  stream(options: StreamOptions = {}): Stream {
    const { hold = false } = only(options, "hold");
    return new Stream(this.#handle.open((engine) => engine.stream(hold)));
  }

  /** Opens a session: a new one, the one in the dump `state`, or the one that `store` holds under `id`. */
  session(options?: SessionOptions): Session;
  session(options: SessionOptions<AsyncStore>): AsyncSession;
  session(given: SessionOptions | SessionOptions<AsyncStore> = {}): Session<boolean> {
    const { store, ...options } = only(given, "prompt", "routine", "state", "id", "store");
    const seed = crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-");
    const opening = plain({ ...options, seed, shared: Boolean(store) }) as Opening;
    const link = new Link(
      this.#handle.open((engine) => engine.session(opening, this.#handle.ask)),
      store,
      this.#queues,
    );
    // If an async store fails now, the first operation opens the session, or reports why it cannot.
    link.run(() => {});
    return new Session(link);
  }
}
