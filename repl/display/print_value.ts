/** Prints the values of code: for people on a terminal, and otherwise as data. */
import { Agent } from "../../lib/client/agent.ts";
import { EventStream } from "../../lib/client/event_stream.ts";
import { Result } from "../../lib/client/result.ts";
import { printStream } from "../../lib/terminal/print_answer.ts";
import { type OutputFormat, printData } from "../../lib/terminal/print_data.ts";
import { printSteps } from "../../lib/terminal/print_steps.ts";
import { stderr, stdout } from "../../lib/terminal/channels.ts";
import { parseJson } from "../../lib/protocol/json.ts";
import { approvalLines } from "../../lib/view/result.ts";
import { APPROVAL_HINT, closingLines, summaryOf } from "./summary_lines.ts";

/** Whether values are printed for a person. */
function isForPeople(format: OutputFormat): boolean {
  return stdout.isTerminal && format === "text";
}

/** Whether a value is a stream that is shown as it arrives. */
export function isLive(value: unknown, format: OutputFormat): value is EventStream {
  return value instanceof EventStream && isForPeople(format);
}

/** Prints a stream as it arrives, and then its summary. */
export async function showStream(stream: EventStream): Promise<Result> {
  const result = await printStream(stream);
  stdout.line([summaryOf(result, stream), ...closingLines(result)].join("\n"));
  return result;
}

/** Prints a value, unless it is `undefined`. Only a `brief` view may leave anything out. */
export async function show(value: unknown, format: OutputFormat, brief: boolean): Promise<void> {
  if (value === undefined) return;
  if (value instanceof Result && format === "text") {
    printSteps(value);
    if (!stdout.isTerminal) {
      for (const line of approvalLines(value, APPROVAL_HINT)) stderr.line(line);
    }
  }
  if (isForPeople(format)) {
    const { valueView }: typeof import("./value_view.ts") = await import(
      import.meta.resolve("./value_view.ts")
    );
    stdout.line(valueView(value, { width: stdout.width, brief, secrets: stdout.secrets }));
  } else if (typeof value === "string" && format === "text") {
    stdout.text(value.endsWith("\n") ? value : `${value}\n`);
  } else await printData(parseJson(JSON.stringify(value, asJson) ?? "null"), format);
}

/** A replacer for the values that `JSON.stringify` would turn into `{}` or refuse. */
function asJson(_key: string, value: unknown): unknown {
  if (value instanceof Agent) return { card: value.card, endpoint: value.endpoint };
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Uint8Array) return value.toBase64();
  if (value instanceof Error) return { name: value.name, message: value.message };
  return typeof value === "bigint" || typeof value === "symbol" || value instanceof RegExp
    ? String(value)
    : value;
}
