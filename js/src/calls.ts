// Generated from the Rust types by `cargo xtask generate`.
import type * as t from "./types.js";

/** A call of the core, whose result has the type `T`. */
export interface Call<T> {
  request: object;
  /** Never set: it only carries the type. */
  result?: T;
}

export const PART_MARK = ".hardrail-part-";

export const REDIS_SCRIPT = "-- KEYS: a session's head, and the hash of its parts. ARGV: the action, the part or nothing, and the action's values.\nlocal action, part = ARGV[1], ARGV[2]\nif action == \"delete\" then\n  return redis.call(\"DEL\", KEYS[1], KEYS[2])\nelseif action == \"expire\" then\n  redis.call(\"EXPIRE\", KEYS[2], ARGV[3])\n  return redis.call(\"EXPIRE\", KEYS[1], ARGV[3])\nend\nlocal stored\nif part == \"\" then stored = redis.call(\"GET\", KEYS[1]) else stored = redis.call(\"HGET\", KEYS[2], part) end\nif action == \"get\" then\n  return stored\nelseif (stored or \"\") ~= ARGV[3] then\n  return 0\nelseif part == \"\" then\n  redis.call(\"SET\", KEYS[1], ARGV[4])\n  redis.call(\"PERSIST\", KEYS[2])\nelse\n  redis.call(\"HSET\", KEYS[2], part, ARGV[4])\nend\nreturn 1\n";

export const onGuard = {
  info: (): Call<t.Info> => ({ request: { info: {  } } }),
  wording: (number: number): Call<t.Wording> => ({ request: { wording: { number: number ?? null } } }),
  check_compliance: (draft: string): Call<t.ComplianceResult> => ({ request: { check_compliance: { draft: draft ?? null } } }),
  scan: (text: string): Call<t.Finding[]> => ({ request: { scan: { text: text ?? null } } }),
  redact: (value: unknown): Call<unknown> => ({ request: { redact: { value: value ?? null } } }),
  copy: (value: unknown): Call<unknown> => ({ request: { copy: { value: value ?? null } } }),
  offers: (tool: string): Call<boolean> => ({ request: { offers: { tool: tool ?? null } } }),
  handoff: (name: string, value: unknown): Call<null> => ({ request: { handoff: { name: name ?? null, value: value ?? null } } }),
  validate_tools: (schemas: unknown): Call<null> => ({ request: { validate_tools: { schemas: schemas ?? null } } }),
  digest: (records: unknown[], options: t.DigestRequest): Call<t.Digest> => ({ request: { digest: { records: records ?? null, options: options ?? null } } }),
  submit: (state: unknown, draft: unknown): Call<t.Step> => ({ request: { submit: { state: state ?? null, draft: draft ?? null } } }),
  seal: (event: unknown, last: string | null): Call<string> => ({ request: { seal: { event: event ?? null, last: last ?? null } } }),
  continue_log: (tail: number[], event: unknown): Call<t.Tail> => ({ request: { continue_log: { tail: tail ?? null, event: event ?? null } } }),
};

export const onSession = {
  id: (): Call<string> => ({ request: { id: {  } } }),
  step: (answer: unknown, failure: string | null): Call<t.StoreRequest> => ({ request: { step: { answer: answer ?? null, failure: failure ?? null } } }),
  dump: (): Call<string> => ({ request: { dump: {  } } }),
  user_message: (text: string): Call<string> => ({ request: { user_message: { text: text ?? null } } }),
  hide: (kind: string, values: string[]): Call<null> => ({ request: { hide: { kind: kind ?? null, values: values ?? null } } }),
  mark_untrusted: (): Call<null> => ({ request: { mark_untrusted: {  } } }),
  redact: (value: unknown): Call<unknown> => ({ request: { redact: { value: value ?? null } } }),
  restore: (value: unknown): Call<unknown> => ({ request: { restore: { value: value ?? null } } }),
  check_compliance: (draft: string): Call<t.ComplianceResult> => ({ request: { check_compliance: { draft: draft ?? null } } }),
  submit: (state: unknown, draft: unknown): Call<t.Step> => ({ request: { submit: { state: state ?? null, draft: draft ?? null } } }),
  authorize: (tool: string, args: unknown, facts: unknown): Call<t.Decided> => ({ request: { authorize: { tool: tool ?? null, args: args ?? null, facts: facts ?? null } } }),
  commit: (tool: string, args: unknown, facts: unknown, call_id: string | null): Call<t.Decided> => ({ request: { commit: { tool: tool ?? null, args: args ?? null, facts: facts ?? null, call_id: call_id ?? null } } }),
  pending: (): Call<t.PendingCall[]> => ({ request: { pending: {  } } }),
  answer: (decision: t.DecisionFields, consent: t.Consent): Call<null> => ({ request: { answer: { decision: decision ?? null, consent: consent ?? null } } }),
  answer_id: (id: string, consent: t.Consent): Call<null> => ({ request: { answer_id: { id: id ?? null, consent: consent ?? null } } }),
  observe: (tool: string | null, ticket: string | null, args: unknown, result: unknown): Call<unknown> => ({ request: { observe: { tool: tool ?? null, ticket: ticket ?? null, args: args ?? null, result: result ?? null } } }),
  observe_error: (tool: string | null, ticket: string | null, args: unknown, message: string): Call<string> => ({ request: { observe_error: { tool: tool ?? null, ticket: ticket ?? null, args: args ?? null, message: message ?? null } } }),
  abandon: (tool: string | null, ticket: string | null): Call<null> => ({ request: { abandon: { tool: tool ?? null, ticket: ticket ?? null } } }),
  observe_result: (tool: string | null, ticket: string | null, args: unknown, result: unknown, form: t.ResultForm): Call<t.Seen> => ({ request: { observe_result: { tool: tool ?? null, ticket: ticket ?? null, args: args ?? null, result: result ?? null, form: form ?? null } } }),
  read: (content: unknown, author: t.Author, is_data: boolean): Call<t.Seen> => ({ request: { read: { content: content ?? null, author: author ?? null, is_data: is_data ?? null } } }),
  read_settings: (settings: unknown): Call<t.Seen> => ({ request: { read_settings: { settings: settings ?? null } } }),
  clean_notes: (notes: unknown, has_changed: boolean): Call<t.Seen> => ({ request: { clean_notes: { notes: notes ?? null, has_changed: has_changed ?? null } } }),
  trim: (tool: string, result: unknown): Call<t.Seen> => ({ request: { trim: { tool: tool ?? null, result: result ?? null } } }),
  note_use: (tool: string): Call<null> => ({ request: { note_use: { tool: tool ?? null } } }),
  note_turn: (): Call<null> => ({ request: { note_turn: {  } } }),
  has_turns: (): Call<boolean> => ({ request: { has_turns: {  } } }),
  overhear: (text: string): Call<null> => ({ request: { overhear: { text: text ?? null } } }),
  lists: (tool: string): Call<boolean> => ({ request: { lists: { tool: tool ?? null } } }),
  note_results: (call_ids: string[]): Call<null> => ({ request: { note_results: { call_ids: call_ids ?? null } } }),
  admit_hosted: (tool: string): Call<boolean> => ({ request: { admit_hosted: { tool: tool ?? null } } }),
  respond: (state: unknown, blocks: unknown[], is_json: boolean): Call<t.TurnStep> => ({ request: { respond: { state: state ?? null, blocks: blocks ?? null, is_json: is_json ?? null } } }),
  keep_signed: (written: unknown[], shown: unknown[]): Call<null> => ({ request: { keep_signed: { written: written ?? null, shown: shown ?? null } } }),
  restore_arguments: (tool: string, args: unknown): Call<unknown> => ({ request: { restore_arguments: { tool: tool ?? null, args: args ?? null } } }),
  restore_json_arguments: (tool: string, args: string): Call<string | null> => ({ request: { restore_json_arguments: { tool: tool ?? null, args: args ?? null } } }),
  pause: (tool: string, args: unknown, facts: unknown, call_id: string): Call<t.Decided> => ({ request: { pause: { tool: tool ?? null, args: args ?? null, facts: facts ?? null, call_id: call_id ?? null } } }),
  repeat: (tool: string, args: unknown, facts: unknown, call_id: string): Call<t.Decided> => ({ request: { repeat: { tool: tool ?? null, args: args ?? null, facts: facts ?? null, call_id: call_id ?? null } } }),
  resume: (tool: string, args: unknown, facts: unknown, call_id: string, consent: t.Consent | null): Call<t.Decided> => ({ request: { resume: { tool: tool ?? null, args: args ?? null, facts: facts ?? null, call_id: call_id ?? null, consent: consent ?? null } } }),
};

export const onStream = {
  finish: (): Call<t.Ending> => ({ request: { finish: {  } } }),
  hear: (part: number, text: string): Call<t.Released[]> => ({ request: { hear: { part: part ?? null, text: text ?? null } } }),
  hold: (part: number): Call<null> => ({ request: { hold: { part: part ?? null } } }),
  show: (part: number, block: unknown): Call<unknown> => ({ request: { show: { part: part ?? null, block: block ?? null } } }),
  finish_turn: (blocks: unknown[]): Call<t.Delivery> => ({ request: { finish_turn: { blocks: blocks ?? null } } }),
  next_step: (): Call<t.RelayStep> => ({ request: { next_step: {  } } }),
};
