import { type Args, Decision } from "./decision.js";
import type { Callback, GuardEngine, Runtime } from "./engine.js";
import { fromEngine, HardrailError, only } from "./errors.js";
import { type Answers, answers, call, callback, type GuardOptions, needsFiles, withStore } from "./host.js";
import { admitText, toJson } from "./json.js";
import { type Generate, rewrite } from "./reply.js";
import { Session, type SessionOptions } from "./session.js";
import { Stream, type StreamOptions } from "./stream.js";
import type { ComplianceResult, Digest, Finding, Outcome, Policy, Reply, Verdict } from "./types.js";
import { type RuleWording, toVerdict } from "./verdict.js";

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

type Info = [variables: string[], auditLog: string | null, fallback: string];

type Wording = [
  Outcome,
  rule: string,
  reason: string,
  instead: string | null,
  tool: string | null,
  hasPreview: boolean,
];

/** Tells the constructor to keep the audit log that the policy names in this folder. */
const LOG_FOLDER = Symbol();

/** A loaded policy. */
export class Guard {
  /** @internal Each entry point's subclass sets its own. */
  static runtime: Runtime;

  /** What a reply says when no draft is approved. */
  readonly fallback: string;
  readonly engine: "native" | "wasm";
  readonly #engine: GuardEngine;
  readonly #answers: Answers;
  readonly #host: Callback;
  readonly #wordings: Wording[] = [];
  readonly #ruleWordings: RuleWording[] = [];

  /** Loads YAML, JSON or an object. With no policy: the default packs, the default redaction and no tools. */
  constructor(policy?: string | Policy | null, options: GuardOptions = {}) {
    only(options, "env", "files", "clock", "audit", "schemas");
    const { open, system, name } = new.target.runtime;
    try {
      this.#engine = open(toJson(policy));
    } catch (error) {
      throw fromEngine(error);
    }
    const [variables, log, fallback] = JSON.parse(this.#engine.info()) as Info;
    const { env, schemas, [LOG_FOLDER]: folder } = options as GuardOptions & { [LOG_FOLDER]?: string };
    if (env) this.#engine.setEnv(toJson(Object.fromEntries(variables.map((variable) => [variable, env[variable]]))));
    const audit = options.audit ?? (folder && log ? system?.resolve(folder, log) : undefined);
    this.#answers = answers(this.#engine, { ...options, audit }, system);
    this.#host = callback(this.#answers);
    this.fallback = fallback;
    this.engine = name;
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

  #call<T>(operation: string, ...args: unknown[]): T {
    return call(this.#engine, this.#host, operation, ...args);
  }

  /** A hash of the effective rules, equal in every runtime. */
  get fingerprint(): string {
    return this.#call("fingerprint");
  }

  check(draft: string): Verdict {
    try {
      return toVerdict(this.#engine.check(admitText(draft)), this.#ruleWording);
    } catch (error) {
      throw fromEngine(error);
    }
  }

  readonly #ruleWording = (number: number): RuleWording => {
    this.#ruleWordings[number] ??= this.#call<RuleWording>("wording", number);
    return this.#ruleWordings[number];
  };

  /** The ready-made model tool. */
  readonly checkCompliance = ({ draftText }: { draftText: string }): ComplianceResult =>
    this.#call("check_compliance", draftText);

  scan(text: string): Finding[] {
    try {
      const findings = this.#engine.scan(admitText(text));
      return findings ? JSON.parse(findings) : [];
    } catch (error) {
      throw fromEngine(error);
    }
  }

  /** Replaces personal data and secrets in a text, or in a JSON-like value, whose shape is kept. */
  redact(value: string): string;
  redact<T>(value: T): T;
  redact(value: unknown): unknown {
    if (typeof value !== "string") return this.#call("redact", value);
    try {
      return this.#engine.redact(admitText(value)) ?? value;
    } catch (error) {
      throw fromEngine(error);
    }
  }

  /** Decides a call with no history. Approvals and budgets need a session. */
  authorize(tool: string, args?: object, options?: { facts?: object }): Decision {
    try {
      const number = this.#engine.authorize([tool, args, options && only(options, "facts").facts], this.#host);
      const wording = this.#wordings[number] ?? this.#readWording(number);
      const preview = wording[5] ? (this.#engine.preview() ?? null) : null;
      return new Decision(wording[0], wording[1], wording[2], wording[3], wording[4], preview, null, args as Args);
    } catch (error) {
      throw fromEngine(error);
    }
  }

  #readWording(number: number): Wording {
    const [outcome, rule, reason, instead, tool, preview] = JSON.parse(this.#engine.decision());
    const wording: Wording = [outcome, rule, reason, instead, tool, preview !== null];
    if (number > 0) this.#wordings[number] = wording;
    return wording;
  }

  /** Whether any call of this tool could be allowed or approved. */
  offers(tool: string): boolean {
    return this.#call("offers", tool);
  }

  /** Returns the value if the policy's handoff of that name admits it, and throws if not. */
  handoff<T>(name: string, value: T): T {
    this.#call("handoff", name, value);
    return value;
  }

  /** Throws `PolicyError` if the policy names a tool or an argument that these input schemas do not have. */
  validateTools(schemas: Record<string, unknown>): void {
    this.#call("validate_tools", schemas);
  }

  /** What a model may read of these records. */
  digest(records: Iterable<object>, given: DigestOptions = {}): Digest {
    only(given, "keep", "tool", "groupBy", "sum", "mean", "minGroup", "decimal", "optOut");
    const { groupBy, minGroup, optOut, ...options } = given;
    return this.#call("digest", [...records], { ...options, group_by: groupBy, min_group: minGroup, opt_out: optOut });
  }

  /** Asks for drafts until one is approved or the rewrites run out. */
  reply(generate: Generate): Promise<Reply> {
    return rewrite(generate, (state, draft) => this.#call("submit", state, draft));
  }

  stream(options: StreamOptions = {}): Stream {
    const { hold = false } = only(options, "hold");
    try {
      return new Stream(this.#engine.stream(hold), this.#host);
    } catch (error) {
      throw fromEngine(error);
    }
  }

  /** Opens a session: a new one, the one in the dump `state`, or the one that `store` holds under `id`. */
  session(given: SessionOptions = {}): Session {
    const { store, ...options } = only(given, "prompt", "routine", "state", "id", "store");
    const host = store ? callback(withStore(this.#answers, store)) : this.#host;
    const seed = crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-");
    try {
      return new Session(this.#engine.session(toJson({ ...options, seed, shared: Boolean(store) }), host), host);
    } catch (error) {
      throw fromEngine(error);
    }
  }
}
