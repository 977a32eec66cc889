import { A2ashError, type ErrorCode, messageOf } from "../../../lib/protocol/error.ts";
import type { Problem } from "../topics.ts";

const STATUSES: Partial<Record<ErrorCode, 400 | 413>> = { usage: 400, limit: 413 };

/** Advice for the command line, and what stands for it in the page. Many flags label its fields. */
const PAGE_WORDS: [RegExp, string][] = [
  [/with a2ash auth login$/, "in the Connection tab"],
  [/(: a2ash auth |; use --bearer, )[^;]*/g, ""],
  [/a2ash card (validate|get)/, "the Card tab"],
  [/a2ash task list/, "the Tasks tab"],
  [/with --debug/, "in the traffic"],
  [/without --stream/, "Wait in place of Stream"],
  [/(try|use) --stream/, "choose Stream"],
  [/with --svc-param NAME=VALUE/, "as a header, in the Connection tab"],
];

/** The flags that the page has no field for. */
const COMMAND_LINE_FLAG =
  /--(timeout|max-size|ca-cert|cert|key|bearer-command|aws-sigv4|(slim|spire)-[a-z-]+)(?![\w-])/g;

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
  const text = PAGE_WORDS.reduce((text, [command, words]) => text.replace(command, words), advice);
  const flags = [...new Set(text.match(COMMAND_LINE_FLAG))];
  if (flags.length === 0) return text;
  return `${text} (on the command line: a2ash inspect AGENT ${flags.join(" … ")} …)`;
}

/** The HTTP status for an error. What an agent did wrong is a bad gateway. */
export function statusOf(error: unknown): 400 | 413 | 429 | 500 | 502 {
  if (error instanceof LimitReached) return 429;
  return error instanceof A2ashError ? STATUSES[error.code] ?? 502 : 500;
}
