/** The type of a row in the table of conventions, and the readers that rows share. */
import { isObject, members, parseJson } from "../../protocol/json.ts";
import type { Artifact, JsonObject, Message, Part, Task } from "../../protocol/types.ts";
import type { Approval, ToolCall, Usage } from "./step.ts";

/** News about a tool call: its start, its end or both. Reports with the same id are merged. */
export interface ToolMarker extends Partial<ToolCall> {
  kind: "tool";
  done?: boolean;
  denied?: boolean;
}

/** A request for approval. */
export interface ApprovalMarker extends Approval {
  kind: "approval";
  /** The id of the tool call that waits, if the framework says. */
  callId?: string;
  /** Whether reading the task again would not tell how to answer this request. */
  transient?: boolean;
  /** Whatever the convention's `decide` needs from the request. */
  source?: unknown;
}

/**
 * What a framework has marked something as. A `draft` is partial text that the real answer will
 * repeat, `decided` withdraws the request for approval that has its id, and `unreported` says why
 * the turn may have made tool calls that it does not list.
 */
export type Marker =
  | { kind: "thought" | "progress" | "draft"; text: string }
  | ToolMarker
  | ApprovalMarker
  | { kind: "decided"; id: string }
  | { kind: "unreported"; reason: string };

/** Where a part, or some metadata, was found. */
export interface Place {
  /** The metadata of the event, the message or artifact, and the part. The innermost wins. */
  metadata: JsonObject;
  /** The artifact, if it was in one. */
  artifact?: Artifact;
  /** The task's own metadata. In a stream, that of its status updates so far is added to it. */
  taskMetadata?: JsonObject;
}

/** What an event, a message, an artifact or a task tells apart from its parts. */
export interface Facts {
  markers?: Marker[];
  usage?: Usage;
  /** Whether this comes from a framework that reports the tools that it calls. */
  reportsTools?: boolean;
}

/** The user's answer to a request for approval. */
export interface Decision {
  approved: boolean;
  /** A value to send with an approval, in place of the framework's plain "yes". */
  value?: unknown;
}

/** How one framework marks what is not its answer. */
export interface Convention {
  name: string;
  /**
   * The metadata keys that can make text a step, or that carry a step or usage themselves. Text in
   * the middle of a stream is not shown to the readers unless it has one of these.
   */
  keys?: string[];
  /** Matches the ids of artifacts that are steps though they have no metadata. */
  artifactIds?: RegExp;
  /** Whether a blocking send leaves out the tool calls, with nothing to show that it has. */
  toolsOnlyInStreams?: boolean;
  /** The metadata key that names the agent or sub-agent. */
  authorKey?: string;
  /** What a part is. `undefined` leaves it in the answer, and `[]` only takes it out. */
  readPart?(part: Part, place: Place): Marker[] | undefined;
  /** What the metadata of an event, a message or an artifact tells. */
  readMetadata?(place: Place): Facts | undefined;
  /** What the metadata of a task tells, once the task has ended or is waiting. */
  readTask?(metadata: JsonObject): Facts | undefined;
  /** The request of a waiting task that shows none, for a framework that does not store them. */
  assumeRequest?(task: Task): ApprovalMarker | undefined;
  /** Why the turn after a decision lacks its tool calls, for a framework that leaves them out. */
  unreportedAfterDecision?: string;
  /** The message that answers every pending request. */
  decide?(requests: ApprovalMarker[], decision: Decision): Partial<Message> & { parts: Part[] };
}

/** A value if it is text that is not empty. */
export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** An id as text, whether it was sent as text or as a number. */
function idOf(value: unknown): string | undefined {
  return typeof value === "number" ? String(value) : textOf(value);
}

/** Marks a text part. Files and data are left in the answer. */
export function markText(
  kind: "thought" | "progress" | "draft",
  { text }: Part,
): Marker[] | undefined {
  return text === undefined ? undefined : [{ kind, text }];
}

/** Marks text or data as a thought. Files are left in the answer. */
export function markThought({ text, data }: Part): Marker[] | undefined {
  return markText("thought", { text: text ?? JSON.stringify(data) });
}

/** The object or array that a text holds as JSON. Any other value is returned as it is. */
export function unwrapJson(value: unknown): unknown {
  return typeof value === "string" && /^\s*[[{]/.test(value) ? parseJson(value) ?? value : value;
}

/** Marks a tool call. The arguments may be an object or its JSON, and are `{}` if left out. */
export function toolCall(id: unknown, name: unknown, args: unknown): ToolMarker {
  const value = unwrapJson(args) ?? {};
  return {
    kind: "tool",
    id: idOf(id),
    name: textOf(name),
    args: isObject(value) ? value : { input: value },
  };
}

/** Marks a tool's result. */
export function toolResult(id: unknown, name: unknown, result: unknown): ToolMarker {
  return { kind: "tool", id: idOf(id), name: textOf(name), result, done: true };
}

/** Marks a turn as one whose tool calls may not all be reported. */
export function unreported(reason: string): Marker {
  return { kind: "unreported", reason };
}

/** Marks a tool call that waits for approval, and the request for that approval. */
export function pendingCall(call: ToolMarker, request: Partial<ApprovalMarker> = {}): Marker[] {
  return [call, {
    kind: "approval",
    id: call.id ?? "",
    callId: call.id,
    name: call.name,
    args: call.args,
    ...request,
  }];
}

const USAGE_KEYS = {
  input: ["promptTokenCount", "prompt_token_count", "input_tokens", "inputTokens"],
  output: ["candidatesTokenCount", "candidates_token_count", "output_tokens", "outputTokens"],
  total: ["totalTokenCount", "total_token_count", "total_tokens", "totalTokens"],
};

/** Reads token counts, under the names that any of the frameworks gives them. */
export function usageOf(value: unknown): Usage | undefined {
  if (value === undefined) return undefined;
  const counts = members(value);
  const [input, output, total] = Object.values(USAGE_KEYS).map((keys) =>
    keys.map((key) => counts[key]).find((count) => typeof count === "number")
  );
  if ((input ?? output ?? total) === undefined) return undefined;
  return { input, output, total: total ?? (input ?? 0) + (output ?? 0) };
}
