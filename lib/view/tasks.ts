/** Tasks, conversations and stream events as terminal text. */
import { toFile } from "../client/result_file.ts";
import { recognizeDecision } from "../client/steps/decision.ts";
import { authorOf, placeOf } from "../client/steps/markers.ts";
import { answerPartOf } from "../client/steps/outcome.ts";
import { readHolder } from "../client/steps/read_steps.ts";
import { StepLog } from "../client/steps/step_log.ts";
import { cut } from "../protocol/secrets.ts";
import { stateName } from "../protocol/states.ts";
import type {
  Artifact,
  JsonObject,
  Message,
  Part,
  StreamResponse,
  Task,
  TaskStatus,
} from "../protocol/types.ts";
import { fileLine, shortId, stateView } from "./result.ts";
import { decisionLine, metadataLabels, partLabels } from "./steps.ts";
import { table } from "./table.ts";
import { clip, columns, oneLine, paint, plain } from "./text.ts";

/** How many columns of text a one-line view shows when the terminal's width is not known. */
const MAX_LINE = 200;
/** The width that a table needs to show both the task's and the context's id in full. */
const WIDTH_FOR_BOTH_IDS = 120;
const AGES = [[86_400, "d"], [3600, "h"], [60, "m"]] as const;
const SPEAKERS: Record<string, string> = { ROLE_USER: "user", ROLE_AGENT: "agent" };

/** Options for {@linkcode taskTable}. */
export interface TaskTableOptions {
  /** The width to fit. */
  width?: number;
  /** Whether to give ids in full, for when the user must copy them. */
  wholeIds?: boolean;
}

/** Tasks, one a row: id, state, context, age, and what each is about. */
export function taskTable(
  tasks: Task[],
  { width = Infinity, wholeIds }: TaskTableOptions = {},
): string {
  const idView = wholeIds ? oneLine : shortId;
  const ids = tasks.map(({ id }) => id);
  const shortIdsClash = new Set(ids.map(shortId)).size < new Set(ids).size;
  const context = <T>(cell: T): T[] => wholeIds && width < WIDTH_FOR_BOTH_IDS ? [] : [cell];
  const rows = tasks.map((task) => [
    shortIdsClash ? oneLine(task.id) : idView(task.id),
    stateView(stateName(task.status.state)),
    ...context(idView(task.contextId ?? "")),
    age(task.status.timestamp),
    topic(task),
  ]);
  return table(rows, { head: ["TASK", "STATE", ...context("CONTEXT"), "AGE", "TEXT"], width });
}

/** The columns of {@linkcode taskTable} in full and between tabs, for `cut` and `awk`. */
export function taskRecord(task: Task): string {
  const { id, contextId = "", status: { state, timestamp = "" } } = task;
  return [...[id, stateName(state), contextId, timestamp].map(oneLine), topic(task)].join("\t");
}

/** Messages under their speakers' names, with a line where each task begins. */
export function transcriptView(messages: Message[]): string {
  const log = new StepLog();
  return messages.flatMap((message, index) => {
    const { taskId, role } = message;
    const speaker = paint(
      role === "ROLE_USER" ? "cyan" : "green",
      (SPEAKERS[role] ?? "?").padEnd(6),
    );
    if (taskId !== messages[index - 1]?.taskId) log.approvals.clear();
    const lines = role === "ROLE_USER" ? userLines(message, log) : agentLines(message, log);
    const said = lines.join("\n").trimEnd().replace(/\r?\n/g, "\n       ");
    const begins = taskId && taskId !== messages[index - 1]?.taskId;
    const heading = begins ? [paint("dim", `${index > 0 ? "\n" : ""}task ${oneLine(taskId)}`)] : [];
    return said === "" ? heading : [...heading, `${speaker} ${said}`];
  }).join("\n");
}

/** The agent's parts, with each step dimmed and labelled. `log` gains its requests for approval. */
function agentLines(message: Message, log: StepLog): string[] {
  const place = placeOf(message);
  readHolder(log, message, place, {});
  return message.parts.flatMap((part) =>
    partLabels(part, place)?.map((label) => paint("dim", label)) ?? partView(part)
  );
}

/** The user's parts or, if they answer the requests for approval in `log`, that decision. */
function userLines(message: Message, { approvals }: StepLog): string[] {
  const pending = [...approvals.values()];
  const decision = recognizeDecision(pending, message);
  if (!decision) return message.parts.map(partView);
  approvals.clear();
  return [decisionLine(decision, pending.map(({ request }) => request))];
}

/** A stream event or a push notification on one line: `3f2a9c1e status working · Reading`. */
export function eventLine(event: StreamResponse, width = Infinity): string {
  const { task, message, statusUpdate, artifactUpdate } = event;
  const id = task?.id ?? (statusUpdate ?? artifactUpdate ?? message)?.taskId;
  const [what, text] = describe(event);
  const head = [id && paint("dim", shortId(id)), what].filter(Boolean).join(" ");
  return text ? `${head} · ${clip(text, Math.max(12, width - columns(head) - 3))}` : head;
}

function describe(event: StreamResponse): [what: string, text: string] {
  const { task, message, statusUpdate, artifactUpdate } = event;
  const state = (status: TaskStatus): string => stateView(stateName(status.state));
  if (task) {
    return [
      `task ${state(task.status)}`,
      gist(answerParts(task)) || (labelled(task.status.message) ?? ""),
    ];
  }
  if (message) return ["message", labelled(message) ?? gist(message.parts)];
  if (statusUpdate) {
    const { status, metadata } = statusUpdate;
    return [
      `status ${state(status)}`,
      labelled(status.message, metadata) ?? gist(status.message?.parts ?? []),
    ];
  }
  if (!artifactUpdate) return ["unknown event", ""];
  const { artifact, append, lastChunk, metadata } = artifactUpdate;
  const { name, artifactId, parts } = artifact;
  const kind = !append ? "artifact" : lastChunk ? "last chunk" : "chunk";
  const label = labelled(artifact, metadata);
  if (label !== undefined) return [kind, label];
  return [`${kind} ${name ? clip(oneLine(name), 24) : shortId(artifactId)}`, gist(parts)];
}

/**
 * A message or an artifact by its tools and its author, if its framework names any. Thoughts come
 * last, since the end of a line is often cut off.
 */
function labelled(
  holder: Message | Artifact | undefined,
  metadata?: JsonObject,
): string | undefined {
  const place = placeOf(holder, metadata);
  const answer: Part[] = [];
  let marked = false;
  const labels = (holder?.parts.slice(0, MAX_LINE) ?? []).flatMap((part) => {
    const found = partLabels(part, place);
    if (found) marked = true;
    else answer.push(part);
    return found ?? [];
  }).concat(metadataLabels(place));
  const author = authorOf(place);
  if (!marked && labels.length === 0 && !(author && answer.length > 0)) return undefined;
  const said = answer.length > 0 ? [`${author ? `${oneLine(author)}: ` : ""}${gist(answer)}`] : [];
  const { texts = [], tools = [] } = Object.groupBy(
    labels,
    (label) => label.startsWith("·") ? "texts" : "tools",
  );
  return clip([...tools, ...said, ...texts].join(" ").replace(/^· /, ""), MAX_LINE);
}

function partView(part: Part): string {
  if (part.text !== undefined) return plain(part.text);
  return plain("data" in part ? JSON.stringify(part.data) : fileLine(toFile(part)));
}

function gist(parts: Part[]): string {
  const texts = parts.slice(0, MAX_LINE).map((part) => cut(partView(part), 4 * MAX_LINE));
  return clip(oneLine(texts.join(" ")), MAX_LINE);
}

function answerParts(task: Task): Part[] {
  const { artifacts = [], status } = answerPartOf(task);
  return [...artifacts.flatMap(({ parts }) => parts), ...status.message?.parts ?? []];
}

/** The user's first message if the task has a history, and otherwise the agent's answer. */
function topic(task: Task): string {
  return gist(task.history?.find(({ role }) => role === "ROLE_USER")?.parts ?? answerParts(task));
}

function age(timestamp = ""): string {
  const seconds = Math.max(0, (Date.now() - Date.parse(timestamp)) / 1000);
  const [size, unit] = AGES.find(([size]) => seconds >= size) ?? [1, "s"];
  return Number.isNaN(seconds) ? "" : `${Math.floor(seconds / size)}${unit}`;
}
