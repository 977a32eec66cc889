/** Shows an error from the user's code, with the line that caused it and no stack trace. */
import { A2ashError, messageOf } from "../../lib/protocol/error.ts";
import { stateName } from "../../lib/protocol/states.ts";
import { codeFrame } from "../../lib/view/code_frame.ts";
import { errorView } from "../../lib/view/problem.ts";
import { oneLine, paint, unpainted } from "../../lib/view/text.ts";
import { EVALUATED, type Source, urlOf } from "../language/evaluator.ts";
import { ParseError } from "../language/parse_error.ts";

const MAX_CAUSES = 5;

/**
 * Formats an error. The source line is shown for a syntax error, and for code from a file or a
 * pipe; a line that was just typed is on the screen already.
 */
export function failureView(error: unknown, source?: Source): string {
  const head = error instanceof A2ashError
    ? errorView(error) + taskNote(error)
    : errorView(describe(error));
  if (!source || !(error instanceof ParseError || source.path || source.firstLine)) return head;
  // A stack trace cannot tell piped inputs apart, so point at the first line of the failed input.
  const line = error instanceof ParseError ? error.line : source.path ? lineIn(error, source) : 1;
  const text = source.text.split(/\r\n?|\n/)[line - 1];
  if (text === undefined) return head;
  // Rewritten code keeps its line numbers but not its columns, so a run-time error marks the whole
  // line.
  const place = error instanceof ParseError
    ? { column: error.column }
    : { column: text.search(/\S|$/) + 1, length: text.trim().length };
  const { path: file = "input", firstLine = 1 } = source;
  return `${head}\n${codeFrame({ file, line: firstLine - 1 + line, source: text, ...place })}`;
}

function taskNote({ task }: A2ashError): string {
  return task
    ? paint("dim", `\n task: ${oneLine(task.id)}, last seen ${stateName(task.status.state)}`)
    : "";
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return `Uncaught ${Deno.inspect(error)}`;
  // Node's assertions colour their own differences, which would be shown as control characters.
  const message = error.name === "AssertionError" ? unpainted(error.message) : messageOf(error);
  const causes = [error.cause ?? [], error instanceof AggregateError ? error.errors : []].flat();
  return [`${error.name === "Error" ? "" : `${error.name}: `}${message.trimEnd()}`]
    .concat(causes.slice(0, MAX_CAUSES).map((cause) => `cause: ${oneLine(messageOf(cause))}`))
    .join("\n");
}

function lineIn(error: unknown, source: Source): number {
  const stack = error instanceof Error ? error.stack ?? "" : "";
  return parseInt(stack.split(urlOf(source) + EVALUATED)[1]);
}
