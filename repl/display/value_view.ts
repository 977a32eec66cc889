/** Values as a person wants to see them. */
import { Agent } from "../../lib/client/agent.ts";
import { Receiver } from "../../lib/client/webhook_receiver.ts";
import { Result } from "../../lib/client/result.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { isObject } from "../../lib/protocol/json.ts";
import type { Secrets } from "../../lib/protocol/secrets.ts";
import type { JsonObject, Message } from "../../lib/protocol/types.ts";
import { formatSize } from "../../lib/protocol/units.ts";
import { attachmentLines } from "../../lib/view/result.ts";
import { taskTable, transcriptView } from "../../lib/view/tasks.ts";
import { oneLine, paint, plain, unpainted } from "../../lib/view/text.ts";
import { exchangeView, trafficTable } from "../../lib/view/traffic/log_lines.ts";
import { isListOf, isTaskList } from "./lists.ts";
import { agentLine, closingLines, summaryOf } from "./summary_lines.ts";

/** How much of one value is shown when it may be shortened. */
const [MAX_LINES, MAX_CHARACTERS] = [100, 8000];

/** How to show a value. */
export interface ViewOptions {
  width: number;
  /** Whether a large value is shortened. */
  brief: boolean;
  secrets: Secrets;
}

/** The view of any value, safe to print. */
export function valueView(value: unknown, { width, brief, secrets }: ViewOptions): string {
  const view = viewOf(value, width, brief);
  // Masked before it is cut, or the cut could leave part of a credential.
  return brief ? shortened(secrets.mask(view), value instanceof Result ? "_.text" : "_") : view;
}

function viewOf(value: unknown, width: number, brief: boolean): string {
  if (typeof value === "string" && value !== "") return plain(value.replace(/\n$/, ""));
  if (value instanceof Result) return resultView(value);
  if (value instanceof Agent) return agentLine(value, value.endpoint.url);
  if (value instanceof Receiver) return `Listening for push notifications at ${oneLine(value.url)}`;
  if (isTaskList(value)) return taskTable(value, { width });
  if (isListOf(value, isMessage)) return transcriptView(value as Message[]);
  if (isListOf(value, isExchange)) {
    return trafficTable({ exchanges: value as Exchange[], dropped: 0 }, { width });
  }
  return isExchange(value) ? exchangeView(value) : inspected(value, width, brief);
}

function isMessage({ role, parts }: JsonObject): boolean {
  return typeof role === "string" && Array.isArray(parts);
}

function isExchange(value: unknown): value is Exchange {
  return isObject(value) && "droppedEvents" in value && "request" in value;
}

function resultView(result: Result): string {
  const lines = [result.text.replace(/\n$/, ""), ...attachmentLines(result)].filter(Boolean);
  return [summaryOf(result), ...lines.map(plain), ...closingLines(result)].join("\n");
}

function inspected(value: unknown, width: number, brief: boolean): string {
  const limits = brief
    ? { depth: 6 }
    : { depth: Infinity, iterableLimit: Infinity, strAbbreviateSize: Infinity };
  const options = { ...limits, breakLength: width - 8 };
  // Inspection escapes the controls in strings, but not those in an error's message.
  const bare = Deno.inspect(value, options);
  return plain(bare) === bare ? Deno.inspect(value, { ...options, colors: true }) : plain(bare);
}

function shortened(view: string, whole: string): string {
  const lines = view.split("\n", MAX_LINES + 1);
  const head = lines.slice(0, MAX_LINES).join("\n");
  const tooLong = unpainted(head).length > MAX_CHARACTERS;
  if (!tooLong && lines.length <= MAX_LINES) return view;
  const kept = tooLong ? unpainted(head).slice(0, MAX_CHARACTERS).toWellFormed() : head;
  const rest = formatSize(unpainted(view).length - unpainted(kept).length);
  return `${kept}\n${
    paint("dim", `… ${rest} more. The whole value is in _; try console.log(${whole})`)
  }`;
}
