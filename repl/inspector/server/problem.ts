import { A2ashError, type ErrorCode, messageOf } from "../../../lib/protocol/error.ts";
import type { Problem } from "../topics.ts";

const STATUSES: Partial<Record<ErrorCode, 400 | 413>> = { usage: 400, limit: 413 };

/** The refusal of a server that many people share, whose message names the limit. */
export class LimitReached extends A2ashError {
  /** After how many milliseconds another try could succeed, if that is known. */
  readonly wait?: number;

  constructor(limit: string, wait?: number) {
    super("limit", limit, { hint: wait ? "wait a moment, and try again" : undefined });
    this.wait = wait;
  }
}

/** An error as the page shows it. */
export function problemOf(error: unknown): Problem {
  if (!(error instanceof A2ashError)) return { message: messageOf(error) };
  const { message, code, exchange } = error;
  // The page has a form for credentials, so the commands that set them are left out.
  const hint = error.hint?.replace(/(: a2ash auth |; use --bearer, )[^;]*/g, "");
  return { message, hint, code, exchange: exchange?.id };
}

/** The HTTP status for an error. What an agent did wrong is a bad gateway. */
export function statusOf(error: unknown): 400 | 413 | 429 | 500 | 502 {
  if (error instanceof LimitReached) return 429;
  return error instanceof A2ashError ? STATUSES[error.code] ?? 502 : 500;
}
