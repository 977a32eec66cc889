import type { StreamStats } from "../client/event_stream.ts";
import type { Result, ResultFile } from "../client/result.ts";
import type { State } from "../protocol/states.ts";
import { formatDuration, formatSize } from "../protocol/units.ts";
import { count, oneLine, paint, type Style } from "./text.ts";

const STATE_STYLES: Partial<Record<State, Style>> = {
  "completed": "green",
  "message": "green",
  "input-required": "yellow",
  "auth-required": "yellow",
  "failed": "red",
  "rejected": "red",
  "canceled": "magenta",
};

/** A state in its colour. */
export function stateView(state: State): string {
  return paint(STATE_STYLES[state] ?? "cyan", state);
}

/** The start of a long id, which is enough to tell it from others. */
export function shortId(id: string): string {
  // A version 7 UUID begins with its time, which tasks of the same minute share.
  const length = /^.{8}-.{4}-7/.test(id) ? 18 : 8;
  return oneLine(id.length > 16 ? id.slice(0, length) : id);
}

/** Options for {@linkcode statusLine}. */
export interface StatusOptions {
  /** Whether to give the task's and the context's ids in full. */
  wholeIds?: boolean;
  /** What the stream carried, if the result was streamed. */
  stats?: StreamStats;
}

/** `input-required · task 3f2a9c1e · 4 ms`, and after a stream what it carried. */
export function statusLine(result: Result, { wholeIds, stats }: StatusOptions = {}): string {
  const { state, taskId, contextId, duration } = result;
  const facts = [
    taskId && `task ${wholeIds ? oneLine(taskId) : shortId(taskId)}`,
    wholeIds && contextId && `context ${oneLine(contextId)}`,
    formatDuration(duration),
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

/** The rest of an answer beside its text: each data part as JSON, and a line for each file. */
export function attachmentLines({ answer, files }: Result): string[] {
  const values = answer.attachments.filter((part) => "data" in part);
  return [...values.map(({ data }) => JSON.stringify(data, null, 2)), ...files.map(fileLine)];
}

/** `[file report.pdf, application/pdf, 12 KiB]`. */
export function fileLine({ filename, mediaType, bytes, url }: ResultFile): string {
  const facts = [filename, mediaType, bytes ? formatSize(bytes.length) : url];
  return `[file ${oneLine(facts.filter(Boolean).join(", "))}]`;
}
