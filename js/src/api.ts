// Everything but `Guard`, which each entry point binds to its engine.
export { type Args, Decision } from "./decision.js";
export { HardrailError, NotAllowed, PolicyError, ToolError } from "./errors.js";
export { type FetchOptions, guardedFetch } from "./fetch.js";
export type { DigestOptions } from "./guard.js";
export type { GuardOptions } from "./host.js";
export type { Generate } from "./reply.js";
export { type AsyncSession, type CallOptions, Session, type SessionOptions } from "./session.js";
export { type AsyncStore, MemoryStore, type RedisClient, RedisStore, type Store } from "./store.js";
export { Stream, type StreamOptions } from "./stream.js";
export type * from "./types.js";
