import type { StreamStats } from "../client/event_stream.ts";
import type { Result } from "../client/result.ts";
import type { ResultFile } from "../client/result_file.ts";
import type { State } from "../protocol/states.ts";
import { formatDuration, formatSize } from "../protocol/units.ts";
import { approvalLine } from "./steps.ts";
import { count, oneLine, paint, type Style } from "./text.ts";
import { shortenId } from "./short_id.ts";

const STATE_STYLES: Partial<Record<State, Style>> = {
  "completed": "green",
  "message": "green",
  "input-required": "yellow",
  "auth-required": "yellow",
  "failed": "red",
  "rejected": "red",
  "canceled": "magenta",
};

/** A task state, coloured by whether it is good, bad or waiting. */
export function stateView(state: State): string {
  return paint(STATE_STYLES[state] ?? "cyan", state);
}

/** An id in its short form, safe for a terminal. */
export function shortId(id: string): string {
  return oneLine(shortenId(id));
}

/** Options for {@linkcode statusLine}. */
export interface StatusOptions {
  /** Whether to give the task's and the context's ids in full. */
  wholeIds?: boolean;
  /** The stream's event counts and timing, if the result was streamed. */
  stats?: StreamStats;
}

/** `input-required · task 3f2a9c1e · 4 ms`, followed by event counts for a stream. */
export function statusLine(result: Result, { wholeIds, stats }: StatusOptions = {}): string {
  const { state, taskId, contextId, duration, usage } = result;
  const facts = [
    taskId && `task ${wholeIds ? oneLine(taskId) : shortId(taskId)}`,
    wholeIds && contextId && `context ${oneLine(contextId)}`,
    formatDuration(duration),
    usage && count(usage.total, "token"),
    stats?.firstEvent !== undefined && `first event ${formatDuration(stats.firstEvent)}`,
    stats && eventCounts(stats),
  ];
  return stateView(state) + paint("dim", ["", ...facts.filter(Boolean)].join(" · "));
}

function eventCounts({ counts }: StreamStats): string {
  const kinds = Object.entries(counts).filter(([, amount]) => amount > 0);
  const total = kinds.reduce((sum, [, amount]) => sum + amount, 0);
  const each = kinds.map(([kind, amount]) => `${amount} ${kind.replace("Update", "")}`);
  return `${count(total, "event")} (${each.join(", ")})`;
}

/** A question for each thing that a result wants approved. `hint` follows the last. */
export function approvalLines({ approvals }: Result, hint?: string): string[] {
  return approvals.map((approval, index) => {
    const ending = hint && index === approvals.length - 1 ? `  ${paint("dim", hint)}` : "";
    return paint("yellow", approvalLine(approval)) + ending;
  });
}

/** A line that says so, if a task completed or a reply came with nothing in it. */
export function noAnswerLines({ state, text, answer }: Result): string[] {
  const isEmpty = text.trim() === "" && answer.attachments.length === 0;
  if (!isEmpty || (state !== "completed" && state !== "message")) return [];
  return [paint("dim", "The agent gave no answer: it sent no text, data or file")];
}

/** The parts of an answer that are not text: each data part as JSON, and a line for each file. */
export function attachmentLines({ answer, files }: Result): string[] {
  const values = answer.attachments.filter((part) => "data" in part);
  return [...values.map(({ data }) => JSON.stringify(data, null, 2)), ...files.map(fileLine)];
}

/** `[file report.pdf, application/pdf, 12 KiB]`. */
export function fileLine({ filename, mediaType, bytes, url }: ResultFile): string {
  const facts = [filename, mediaType, bytes ? formatSize(bytes.length) : url];
  return `[file ${oneLine(facts.filter(Boolean).join(", "))}]`;
}
