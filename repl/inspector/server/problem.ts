import { A2ashError, type ErrorCode, messageOf } from "../../../lib/protocol/error.ts";
import type { Problem } from "../topics.ts";

const STATUSES: Partial<Record<ErrorCode, 400 | 413>> = { usage: 400, limit: 413 };

/** Advice for the command line, and what stands for it in the page. Other flags label its fields. */
const PAGE_WORDS: [RegExp, string][] = [
  [/(: a2ash auth |; use --bearer, )[^;]*/g, ""],
  [/(with )?a2ash card validate/, "$1the Card tab"],
  [/a2ash task list/, "the Tasks tab"],
  [/with --debug/, "in the traffic"],
  [/without --stream/, "Wait in place of Stream"],
];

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
  const { message, hint, code, exchange } = error;
  return { message, hint: hint && inPageWords(hint), code, exchange: exchange?.id };
}

/** Advice with the page's own controls in place of commands. */
export function inPageWords(advice: string): string {
  return PAGE_WORDS.reduce((text, [command, words]) => text.replace(command, words), advice);
}

/** The HTTP status for an error. What an agent did wrong is a bad gateway. */
export function statusOf(error: unknown): 400 | 413 | 429 | 500 | 502 {
  if (error instanceof LimitReached) return 429;
  return error instanceof A2ashError ? STATUSES[error.code] ?? 502 : 500;
}
