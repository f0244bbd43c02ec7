// Generated from the Rust types by `cargo xtask generate`.

/** The fields of an error. */
export interface Problem {
  code: ErrorCode;
  /** One line, which quotes no hidden value. */
  message: string;
  /** What to do about it. */
  help: string | null;
  /** Counted from 1. Set when the policy was given as text. */
  line: number | null;
  /** Counted from 1, in code points. */
  column: number | null;
  /** The line of the policy, with the place underlined. */
  excerpt: string | null;
}

/** What went wrong, as a name that programs can rely on. */
export type ErrorCode = "invalid_policy" | "invalid_input" | "invalid_state" | "invalid_handoff" | "too_large" | "too_deep" | "missing_resource" | "host_failed" | "not_allowed" | "tool_failed";

/** How to open a session. */
export interface Opening {
  /** Random text, at least 16 bytes, from which the session's salt and default id come. The core has no randomness. */
  seed: string;
  /** The session's key in a store. */
  id: string | null;
  /** The user's first message. */
  prompt: string | null;
  /** The routine that it runs, in which nobody is there to ask. */
  routine: string | null;
  /** A dump to go on from. */
  state: string | null;
  /** If the dump has expired, begin anew and do not fail. */
  renew: boolean;
  /** The state lives in the host's store, where other workers may change it. */
  shared: boolean;
}

/** What a program supplies to a guard. */
export interface Resources {
  env: Record<string, string | null> | null;
  /** For the standard host, which wasm does not have. */
  folder: string | null;
  audit_log: string | null;
  /** What the other language answers itself. */
  topics: Topic[];
}

/** What the core may ask of another language. */
export type Topic = "now" | "read" | "folders" | "link" | "entry" | "record";

/** Who makes a request. */
export interface Caller {
  /** It wants to be asked for the facts of each call. */
  has_facts: boolean;
  /** It is an adapter, which decides each call when it runs it. */
  runs_tools: boolean;
}

/** What a binding needs to know of a guard that it has opened. */
export interface Info {
  variables: string[];
  audit_log: string | null;
  fallback: string;
  fingerprint: string;
}

/** A rule's words, as a violation with no place. */
export interface Wording {
  blocks: boolean;
  violation: Violation;
}

/** A place where a draft breaks a rule. */
export interface Violation {
  /** The rule's id. */
  rule: string;
  /** Why it is not allowed. */
  message: string;
  /** How to mend it. */
  hint: string | null;
  /** The provision or the decision behind the rule. */
  source: string | null;
  /** With `end`, slices the draft in the caller's own language. */
  start: number;
  end: number;
  /** The missing notice. The span is then that of the phrase which calls for it. */
  notice: string | null;
  /** The claim of the rule that fired, if it has claims. */
  claim: string | null;
}

/** The result of the ready-made model tool. */
export interface ComplianceResult {
  approved: boolean;
  /** Each rule's message, once. */
  violations?: string[];
  /** What to mend, if the draft is rejected. */
  instruction?: string | null;
}

/** A value that the model must not see. It never holds the value itself. */
export interface Finding {
  /** `email`, `phone`, `card`, `iban`, `ssn`, `national_id`, `ip`, `secret`, or a name from the policy. */
  kind: string;
  /** With `end`, slices the text in the caller's own language. */
  start: number;
  end: number;
}

export interface DigestRequest {
  /** Without it, the fields that the policy's `data.fields` lists. */
  keep: string[];
  /** Whose `data.fields` to keep, if the policy lists several tools. */
  tool: string | null;
  group_by: string[];
  /** With neither `sum` nor `mean`, groups have both for every kept column of numbers. */
  sum: string[];
  mean: string[];
  /** Smaller groups are left out. */
  min_group: number;
  decimal: DecimalMark | null;
  /** The text of an opt-out list, which applies beside the policy's own. */
  opt_out: string | null;
}

export type DecimalMark = "point" | "comma";

/** A digest as a whole. */
export interface Digest {
  columns: string[];
  rows: string[][];
  summary: DigestSummary;
}

/** What a digest left out or changed. */
export interface DigestSummary {
  rows: number;
  opted_out_rows: number;
  /** Repeated headers, lines of totals, and a count of rows at the end. */
  skipped_rows: number;
  redacted_cells: number;
  /** Cells such as `n/a`, which no sum or mean includes. */
  missing_figures: number;
  suppressed_groups: number;
  dropped_columns: string[];
}

/** Where a rewrite loop stands. It has either feedback or a reply. */
export interface Step {
  state: unknown;
  feedback: string | null;
  reply: Reply | null;
}

/** What may be sent. */
export interface Reply {
  /** An approved draft, redacted and with any missing notice; or the fallback. */
  text: string;
  /** False if `text` is the fallback. */
  approved: boolean;
  /** The verdict on each draft as it was written. */
  attempts: Verdict[];
}

/** Whether a draft may be sent. */
export interface Verdict {
  /** False if there is any violation. */
  approved: boolean;
  /** Forbidden phrases in their order, and then missing notices. */
  violations: Violation[];
  /** Matches of rules with `level: warn`, which do not reject the draft. */
  warnings: Violation[];
  /** What to tell the model, if the draft is rejected. It quotes no hidden value. */
  instruction: string | null;
}

/** How to change the end of a log file. */
export interface Tail {
  /** Bytes of a record that its writer never finished. */
  remove: number;
  text: string;
}

/** What a host must do next. */
export interface StoreRequest {
  action: StoreAction;
  key: string;
  /** For a swap. */
  expected: string | null;
  value: string | null;
  /** For an expiry. */
  seconds: number;
}

/** One of the store's methods; or to run the operation, perhaps again; or nothing more. */
export type StoreAction = "get" | "swap" | "expire" | "run" | "done";

/** A session's decision, and the arguments if the call is allowed. */
export interface Decided {
  decision: DecisionFields;
  args: unknown;
}

/** Whether a call may run, and why. */
export interface DecisionFields {
  /** Whether the call may run, waits for a person, or is denied. */
  outcome: Outcome;
  /** The part of the policy that decided, such as `deny_list` or `gate.send`. */
  rule: string;
  /** In plain words. It quotes no argument, so the model may read it. */
  reason: string;
  /** What the agent should do, unless the call is allowed. */
  instead: string | null;
  /** As `group.tool`, if the policy knows it. */
  tool: string | null;
  /** The call with its real values, for the person who approves it. Set for an ask and for a routine's proposal. */
  preview: string | null;
  /** In a session, names this exact call to `approve` and `reject`. */
  ticket: string | null;
}

/** From most to least permissive. */
export type Outcome = "allow" | "ask" | "deny";

/** A call that waits for a person. */
export interface PendingCall {
  /** Names it to `approve` and `reject`, in any process. */
  id: string;
  /** As `group.tool`. */
  tool: string;
  /** The call with its real values, for the person who approves it. */
  preview: string;
  /** Why it waits. */
  reason: string;
}

/** What a person answered when a framework or a client put a call to them. */
export interface Consent {
  approved: boolean;
  by: string;
}

/** How a framework holds a tool's result: as the tool's own value, or as a text or blocks, which may report an error. */
export type ResultForm = "data" | "content" | "error";

/** Content as the model may read it, if that differs, and the messages that must go before it. */
export interface Seen {
  content: unknown;
  has_changed: boolean;
  before: unknown[];
}

/** Who wrote a part of a conversation. */
export type Author = "user" | "unknown" | "other";

/** The same for a framework's response. Without a delivery, ask again with the messages after the history. */
export interface TurnStep {
  state: unknown;
  messages: unknown[];
  delivery: Delivery | null;
}

/** What takes the place of a response. */
export interface Delivery {
  /** If not, the text ends with the fallback, and nothing follows it. */
  approved: boolean;
  /** Each block as it may be shown, or null. One more follows if the fallback has no other place. */
  blocks: unknown[];
  /** The text that a stream has not released yet. */
  rest: Released[];
}

/** Text that may now be shown. */
export interface Released {
  /** The number of the block that it belongs to. */
  part: number;
  text: string;
}

/** The end of a stream. */
export interface Ending {
  rest: string;
  verdict: Verdict | null;
}

/** What the host does next. */
export interface RelayStep {
  action: RelayAction;
  /** What the program gets first. */
  output: string;
  /** To send, or to give as the whole response. Null stands for the one that the host has. */
  body: string | null;
  is_stream: boolean;
  /** What ends a stream if the provider refuses this request. */
  otherwise: string | null;
  calls: ToolCall[];
  decision: DecisionFields | null;
}

/** Send and leave the response alone; send, push the response and settle; settle, with the facts of `calls`; raise `decision`; or nothing more. */
export type RelayAction = "pass" | "send" | "settle" | "wait" | "done";

/** A call with its placeholders restored. */
export interface ToolCall {
  tool: string;
  args: unknown;
}

/** A value with the place where the policy wrote it. */
export type Spanned = number;

/** What the agent may say. */
export interface Compliance {
  /** Built-in rule packs. `[]` turns them off. */
  packs?: Spanned2[];
  /** Ids of pack rules to switch off. */
  disable?: Spanned2[];
  /** If there are any, a draft in another language is rejected. */
  languages?: Language[];
  /** The wording that `finance.disclaimer` requires, in place of its own. */
  disclaimer?: Spanned3 | null;
  /** Further exceptions for pack rules, by rule id. */
  unless?: Record<string, Spanned2[]>;
  /** Named lists, which a phrase uses as `<name>`. */
  words?: Record<string, Spanned2[]>;
  /** Named subjects, for `about`. */
  topics?: Record<string, Spanned4[]>;
  rules?: Rule[];
  /** How many times a rejected draft goes back to the model. */
  max_rewrites?: number;
  /** Sent when no draft is approved. It must itself pass. */
  fallback?: Spanned3 | null;
}

/** A value with the place where the policy wrote it. */
export type Spanned2 = string;

export type Language = "en" | "fr" | "de" | "es";

/** A value with the place where the policy wrote it. */
export type Spanned3 = TextByLanguage;

/** One text, or one for each language. */
export type TextByLanguage = string | Record<string, Spanned2>;

/** A value with the place where the policy wrote it. */
export type Spanned4 = Item;

export type Item = string | PhraseGroup;

/** Phrases that share conditions. */
export interface PhraseGroup {
  any?: Spanned2[];
  unless?: Spanned2[];
  /** One of these must stand in the same sentence. */
  near?: Spanned2[];
  not_near?: Spanned2[];
  about?: Spanned2 | null;
}

export interface Rule {
  id: Spanned2;
  /** Phrases that must not appear. */
  forbid?: Spanned4[];
  /** Concepts that must not meet; in a rule that only requires a notice, those that call for it. */
  claims?: Claim[];
  /** Regular expressions that must not match. */
  regex?: Spanned2[];
  /** Phrases that call for the notice. Without it, the notice is always required. */
  when?: Spanned4[];
  /** The notice, word for word. */
  require?: Spanned3 | null;
  /** Other phrases that count as the notice. With no `require`, one of them must be written: none can be appended. */
  accept?: Spanned2[];
  /** Exceptions, which cancel only a match that they overlap. */
  unless?: Spanned2[];
  /** Phrases that cancel a match anywhere in their sentence. */
  not_near?: Spanned2[];
  /** Phrases that cancel a match which follows them in their clause, such as "beware of". */
  not_after?: Spanned2[];
  /** Phrases that cancel a match which precedes them in their clause, such as "is a myth". */
  not_before?: Spanned2[];
  /** A topic that must come up in the same sentence or shortly before. */
  about?: Spanned2 | null;
  /** Let a match pass when its own clause denies it. */
  negation?: boolean;
  level?: Level;
  message?: string | null;
  /** How to mend a draft. */
  hint?: string | null;
  /** The provision or house policy that the rule rests on. */
  source?: string | null;
  examples?: Examples;
}

/** Concepts that must meet. The exceptions of its rule apply to it too. */
export interface Claim {
  name: Spanned2;
  /** One to four phrases, in any order. Exceptions govern the first, and a stream waits at it. */
  all: Spanned2[];
  /** Where they must meet. */
  in?: Scope;
  /** A topic that must come up in the same sentence or shortly before. */
  about?: Spanned2 | null;
  /** Words that overlap one of these do not count. */
  unless?: Spanned2[];
  /** Phrases that cancel the claim if it follows them in their clause. */
  not_after?: Spanned2[];
  /** Phrases that cancel the claim if it precedes them in their clause. */
  not_before?: Spanned2[];
  /** In place of the rule's. */
  negation?: boolean | null;
  examples?: Examples;
}

export type Scope = "clause" | "sentence";

export interface Examples {
  /** Drafts on which the rule must fire. */
  fail?: string[];
  /** Drafts on which it must not. */
  pass?: string[];
}

export type Level = "block" | "warn";

/** What the agent may see. */
export interface Redaction {
  /** The built-in kinds to hide. The default is all of them. */
  kinds?: Spanned2[] | null;
  /** Values that stay visible. `@acme.example` keeps every address at that domain. */
  keep?: Spanned2[];
  /** A regular expression for each further kind. */
  patterns?: Record<string, Spanned2>;
  /** Values to hide, such as names, for each kind. */
  values?: Record<string, Spanned2[]>;
  /** Environment variables whose values are hidden wherever they appear. */
  secrets_from_env?: Spanned2[];
}

/** One group of tools. Unlisted is denied; deny beats ask beats allow. */
export interface ToolGroup {
  allow?: Spanned2[];
  ask?: Spanned2[];
  deny?: Spanned2[];
  /** Folders or files that any reading tool of the group may read. */
  allow_read?: Spanned2[] | null;
  /** Folders or files that any writing tool of the group may change. */
  allow_write?: Spanned2[] | null;
}

/** What a tool does, and which of its arguments mean what. `leads[].email` reaches into lists. */
export interface Description {
  effect?: Effect | null;
  /** A list of records, or their number. */
  records?: Spanned2 | null;
  /** The money that the call spends. */
  amount?: Spanned2 | null;
  /** The argument with the currency of that money, which must then be `limits.spend.currency`. */
  currency?: Spanned2 | null;
  /** Destinations: addresses, phone numbers, channels, accounts. */
  to?: Spanned2[];
  /** Text that must pass every compliance rule. */
  text?: Spanned2[];
  paths?: Spanned2[];
  /** Arguments in which placeholders are restored even inside a link, a fetch or a publish. */
  restore?: Spanned2[];
  /** Arguments that are plain data, though they may look like destinations, paths, records or a labelled secret. */
  plain?: Spanned2[];
}

/** From least to most dangerous. */
export type Effect = "read" | "fetch" | "write" | "overwrite" | "send" | "publish" | "delete" | "spend" | "admin";

/** Hard stops, which no approval lifts. */
export interface Limits {
  spend?: Limit;
  records?: Limit;
}

export interface Limit {
  per_call?: Spanned5 | null;
  per_session?: Spanned5 | null;
  /** For `spend`: the code, such as USD, of every amount in the policy. A call in any other is denied. */
  currency?: Spanned2 | null;
}

/** A value with the place where the policy wrote it. */
export type Spanned5 = number;

export type FactType = "boolean" | "number" | "string";

export interface Condition {
  tool: Spanned2;
  /** Tests by `arg.PATH` or `fact.NAME`. A missing or mistyped input triggers the condition. */
  when: Record<string, Test>;
  then: Then;
  because?: string | null;
}

/** Tests on one value. All must hold. */
export interface Test {
  is?: unknown;
  in?: unknown[] | null;
  not_in?: unknown[] | null;
  /** A number in exact decimal arithmetic. */
  above?: number | null;
  /** A number in exact decimal arithmetic. */
  below?: number | null;
  /** The domain of an address or a link. */
  domain_in?: Spanned2[] | null;
  domain_not_in?: Spanned2[] | null;
  /** A regular expression. A match in another letter case, or on a part, triggers a condition. */
  matches?: Spanned2 | null;
}

export type Then = "deny" | "ask";

export interface Untrusted {
  /** Tools whose results may hold text written to steer a model. */
  readers?: Spanned2[];
  /** What becomes of calls other than reads once such a tool has run. */
  afterwards?: Afterwards;
  vouched_by?: VouchedBy;
  /** What a reading step may pass to an acting step. */
  handoffs?: Record<string, Record<string, Test>>;
}

export type Afterwards = "deny" | "ask" | "ask_unless_vouched";

export interface VouchedBy {
  /** Tools whose results name trusted destinations. */
  tools?: Spanned2[];
  /** Trusted destinations. `@acme.example` is every address at that domain. */
  known?: Spanned2[];
}

/** People who must not be contacted. */
export interface OptOut {
  file: string;
  /** An older file denies every destination. */
  max_age?: string | null;
}

/** A run with nobody there to ask. */
export interface Routine {
  exceptions?: Exception[];
}

/** Lifts an ask, never a deny. */
export interface Exception {
  tool: Spanned2;
  when?: Record<string, Test>;
  because: string;
  approved_by: string;
  /** The last day on which it holds, in UTC. */
  expires: string;
}

export interface Approvals {
  /** How long an approval or a rejection holds. */
  expire_after?: string;
}

/** How sessions are kept in stores and dumps. */
export interface Sessions {
  /** How long after its last change a stored session ends. */
  expire_after?: Spanned6 | null;
  /** An environment variable whose value encrypts them. */
  key_from_env?: string | null;
}

/** A value with the place where the policy wrote it. */
export type Spanned6 = string;

export interface Data {
  legal_basis?: string | null;
  /** For each tool, the result fields that the model may see and why. The others are dropped. */
  fields?: Record<string, Record<string, string>>;
}

/** A company that receives the data. */
export interface Vendor {
  name: string;
  /** Whether it trains on the inputs. */
  trains?: boolean | null;
  /** How long something is kept, such as `30d` or `1y`. */
  keeps?: string | null;
  region?: string | null;
  /** Where the data processing agreement is. */
  agreement?: string | null;
}

export interface Audit {
  file: string;
  /** An environment variable whose value keys the hash chain. */
  key_from_env?: string | null;
}

/** What only a person can say, for `hardrail review`. */
export interface ReviewFacts {
  owner?: string | null;
  /** Where it is written how to revoke the agent's key. */
  revoke_key?: string | null;
  /** The day on which counsel read the review. */
  counsel_seen?: string | null;
  /** The edition of the rules that they read, as the review prints it. */
  counsel_saw?: string | null;
}

export interface CallExample {
  tool: string;
  args?: Record<string, unknown>;
  facts?: Record<string, unknown>;
  routine?: string | null;
  /** Decide as if an untrusted reader had run. */
  after_untrusted?: boolean;
  expect: Outcome;
}

/** What an agent may say, see and do. Every section is optional. */
export interface Policy {
  /** The format of this file. Without it, the format is 1. */
  version?: Spanned | null;
  agent?: string | null;
  compliance?: Compliance;
  redaction?: Redaction;
  tools?: Record<string, ToolGroup>;
  /** Further gates: `any action on more than N records`, `spending more than N`, `anything that sends or writes`. */
  human_approval_required?: Spanned2[];
  /** Default gates to lift: sends, publishes, deletes, overwrites, spends money, changes permissions. */
  unattended?: Spanned2[];
  describe?: Record<string, Description>;
  limits?: Limits;
  /** Values that the host supplies, never the model. */
  facts?: Record<string, FactType>;
  conditions?: Condition[];
  untrusted?: Untrusted;
  opt_out?: OptOut | null;
  routines?: Record<string, Routine>;
  approvals?: Approvals;
  sessions?: Sessions;
  data?: Data;
  vendors?: Vendor[];
  /** How long the files in each folder are kept. */
  retention?: Record<string, string>;
  audit?: Audit | null;
  review?: ReviewFacts;
  /** Calls that `hardrail test` decides. */
  examples?: CallExample[];
}
