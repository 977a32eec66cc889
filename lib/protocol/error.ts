import type { Exchange, WireError } from "./exchange.ts";
import type { Task } from "./types.ts";

/**
 * What kind of thing went wrong.
 *
 * - `usage`: a bad option, setting or file.
 * - `unreachable`: no connection, or no card.
 * - `unauthorized`: credentials are missing, were refused, or may not go where they are wanted.
 * - `timeout`: the time ran out.
 * - `agent`: the agent answered with an error.
 * - `protocol`: the agent answered with something that is not A2A.
 * - `limit`: something was too large or too deep.
 * - `task`: a task that was waited for ended failed, rejected or canceled.
 */
export type ErrorCode =
  | "usage"
  | "unreachable"
  | "unauthorized"
  | "timeout"
  | "agent"
  | "protocol"
  | "limit"
  | "task";

/** What an {@linkcode A2ashError} can carry beside its message. */
export interface A2ashErrorOptions extends ErrorOptions {
  /** The next thing to try. */
  hint?: string;
  /** The error as the agent gave it. */
  wire?: WireError;
  /** The exchange that failed. */
  exchange?: Exchange;
}

/** The only class of error that a2ash throws. An aborted call throws its signal's reason instead. */
export class A2ashError extends Error {
  /** Always `A2ashError`. */
  override readonly name = "A2ashError";
  /** What kind of thing went wrong. */
  readonly code: ErrorCode;
  /** The next thing to try. */
  hint?: string;
  /** The error as the agent gave it, with its A2A name if it has one. */
  readonly wire?: WireError;
  /** The exchange that failed. */
  exchange?: Exchange;
  /** The task as far as it had got, with any partial answer. */
  task?: Task;

  /** Makes an error. The message is a sentence without a full stop, naming what failed. */
  constructor(code: ErrorCode, message: string, options: A2ashErrorOptions = {}) {
    super(message, options);
    this.code = code;
    this.hint = options.hint;
    this.wire = options.wire;
    this.exchange = options.exchange;
  }

  /** The agent's own code: a JSON-RPC number, an HTTP status or a gRPC status name. */
  get a2aCode(): string | number | undefined {
    return this.wire?.code;
  }
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
