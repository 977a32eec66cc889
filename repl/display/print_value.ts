/** Prints the values of code: for people on a terminal, and otherwise as data. */
import { Agent } from "../../lib/client/agent.ts";
import { EventStream } from "../../lib/client/event_stream.ts";
import { Result } from "../../lib/client/result.ts";
import { printStream } from "../../lib/terminal/print_answer.ts";
import { type OutputFormat, printData } from "../../lib/terminal/print_data.ts";
import { printSteps } from "../../lib/terminal/print_steps.ts";
import { stderr, stdout } from "../../lib/terminal/channels.ts";
import { describeEndpoint } from "../../lib/protocol/endpoint.ts";
import { isObject, members, parseJson } from "../../lib/protocol/json.ts";
import type { JsonObject, Task } from "../../lib/protocol/types.ts";
import {
  approvalLines,
  noAnswerLines,
  statusLine,
  type StatusOptions,
} from "../../lib/view/result.ts";
import { clip, count, oneLine, paint } from "../../lib/view/text.ts";

const APPROVAL_HINT = "approve() or deny()";

/** Whether values are printed for a person. */
function isForPeople(format: OutputFormat): boolean {
  return stdout.isTerminal && format === "text";
}

/** Whether a value is a stream that is shown as it arrives. */
export function isLive(value: unknown, format: OutputFormat): value is EventStream {
  return value instanceof EventStream && isForPeople(format);
}

/** Whether a value is a list of tasks. */
export function isTaskList(value: unknown): value is Task[] {
  return isListOf(value, ({ id, status }) => typeof id === "string" && "state" in members(status));
}

/** Whether a value is a list of objects, and all of them pass a test. */
export function isListOf(value: unknown, test: (item: JsonObject) => boolean): boolean {
  return Array.isArray(value) && value.length > 0 &&
    value.every((item) => isObject(item) && test(item));
}

/** `Demo Agent · JSON-RPC · A2A 1.0`, and then any other facts. */
export function agentLine({ card, endpoint }: Agent, ...more: string[]): string {
  const facts = [describeEndpoint(endpoint), ...more.map(oneLine)];
  return paint("bold", clip(oneLine(card.name), 60)) + paint("dim", ` · ${facts.join(" · ")}`);
}

/** A result's status line, with the command that shows its findings if it has any. */
export function summaryOf(
  result: Result,
  { stats, mark = "." }: Pick<StatusOptions, "stats"> & { mark?: string } = {},
): string {
  const { findings, agent } = result;
  const exchange = findings.length > 0 &&
    agent.traffic.findLast((each) => each.findings.includes(findings[0]));
  const more = exchange
    ? paint("yellow", ` · ${count(findings.length, "finding")} in ${mark}traffic ${exchange.id}`)
    : "";
  return statusLine(result, { stats }) + more;
}

/**
 * The status message as a line, unless the answer includes it. It may say why a task failed after a
 * partial answer.
 */
function extraStatusLine({ text, answer: { statusText } }: Result): string[] {
  return text.includes(statusText) ? [] : [paint("dim", oneLine(statusText))];
}

/** The lines that follow a result's answer and summary. `hint` says how to approve or deny. */
export function closingLines(result: Result, hint = APPROVAL_HINT): string[] {
  return [...extraStatusLine(result), ...noAnswerLines(result), ...approvalLines(result, hint)];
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
