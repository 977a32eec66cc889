import { A2ashError, type ErrorCode, messageOf } from "../protocol/error.ts";
import { errorView, hintOf } from "../view/problem.ts";
import { type OutputFormat, printData, printSeries } from "./print_data.ts";
import { stderr } from "./channels.ts";

/** The exit status for each kind of error. */
export const EXIT_CODES: Readonly<Record<ErrorCode, number>> = {
  agent: 1,
  protocol: 1,
  limit: 1,
  usage: 2,
  unreachable: 3,
  unauthorized: 4,
  timeout: 5,
  task: 6,
};

/**
 * The error code for anything that was thrown. A missing Deno permission counts as a usage error.
 */
function codeOf(error: unknown): ErrorCode | undefined {
  if (error instanceof A2ashError) return error.code;
  // Deno throws a plain TypeError for a module that it may not read, so only the message identifies
  // it.
  return /run again with the --allow-/.test(messageOf(error)) ? "usage" : undefined;
}

/** The exit status for anything that was thrown. */
export function exitCodeOf(error: unknown): number {
  return EXIT_CODES[codeOf(error) ?? "agent"];
}

/**
 * Adds a hint about `$TOKEN` to a 401. Other tools send that variable; a2ash does not, since it may
 * be meant for another service.
 */
function mentionToken(error: A2ashError): void {
  const refused = (error.wire?.status ?? error.exchange?.response?.status) === 401;
  const token = refused && Deno.env.get("TOKEN");
  // A token that gets masked is one of the credentials that were sent.
  if (!token || stderr.secrets.mask(token) !== token) return;
  const advice = 'TOKEN is set but is never sent; if it is for this agent, add --bearer "$TOKEN"';
  error.hint = error.hint ? `${error.hint}\n       ${advice}` : advice;
}

/** Prints a failure, as data too unless the format is text, and returns its exit status. */
export async function fail(error: unknown, format: OutputFormat = "text"): Promise<number> {
  if (error instanceof A2ashError) mentionToken(error);
  stderr.line(errorView(error));
  if (format !== "text") {
    const { a2aCode = null, task } = error instanceof A2ashError ? error : {};
    const code = codeOf(error) ?? "internal";
    const failure = { code, message: messageOf(error), hint: hintOf(error) ?? null, a2aCode };
    const data = { error: stderr.secrets.maskData(failure), task };
    // The error is printed on one line, since it may follow a stream of JSON Lines.
    await (format === "yaml" ? printData(data, format) : printSeries([data], format));
  }
  return exitCodeOf(error);
}
