import { A2ashError, type ErrorCode, messageOf } from "../../../lib/protocol/error.ts";
import type { Problem } from "../topics.ts";

const STATUSES: Partial<Record<ErrorCode, 400 | 413>> = { usage: 400, limit: 413 };

/** An error as the page shows it. */
export function problemOf(error: unknown): Problem {
  if (!(error instanceof A2ashError)) return { message: messageOf(error) };
  const { message, code, exchange } = error;
  // The page has a form for credentials, so the commands that set them are left out.
  const hint = error.hint?.replace(/(: a2ash auth |; use --bearer, )[^;]*/g, "");
  return { message, hint, code, exchange: exchange?.id };
}

/** The HTTP status for an error. What an agent did wrong is a bad gateway. */
export function statusOf(error: unknown): 400 | 413 | 500 | 502 {
  return error instanceof A2ashError ? STATUSES[error.code] ?? 502 : 500;
}
