import type { StreamStats } from "../client/event_stream.ts";
import type { Result } from "../client/result.ts";
import type { ResultFile } from "../client/result_file.ts";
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

/** A task state, coloured by whether it is good, bad or waiting. */
export function stateView(state: State): string {
  return paint(STATE_STYLES[state] ?? "cyan", state);
}

/** Shortens a long id to a prefix that is enough to tell it from other ids. */
export function shortId(id: string): string {
  // A version 7 UUID starts with a timestamp, so tasks of the same minute share 8 characters.
  const length = /^.{8}-.{4}-7/.test(id) ? 18 : 8;
  return oneLine(id.length > 16 ? id.slice(0, length) : id);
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
