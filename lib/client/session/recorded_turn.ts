/** What a saved scenario needs to know of each turn. Whole results would fill memory. */
import type { Result } from "../result.ts";
import { isObject, jsonType } from "../../protocol/json.ts";
import type { JsonObject, SendMessageRequest, TaskState } from "../../protocol/types.ts";

/** Longer text is no use as an exact expectation. */
const MAX_TEXT = 500;
/** How many of a turn's tool calls are kept. */
const MAX_TOOLS = 50;
/** How deeply the shape of data is described. */
const SHAPE_DEPTH = 3;

/** A message, a cancellation or a read, with its result. */
export interface RecordedTurn {
  kind: "send" | "cancel" | "read";
  outcome: TurnSummary;
  /** What was sent. */
  request?: SendMessageRequest;
  streamed?: boolean;
}

/** The parts of a result that a scenario can expect again. */
export interface TurnSummary extends Pick<Result, "state" | "taskId" | "contextId"> {
  /** The state of its task, if it has one. */
  taskState?: TaskState;
  /** Whether the answer has any text that is not blank. */
  hasText: boolean;
  /** That text, if it is short. */
  text?: string;
  /** Assertions on the types in its data, if it has any. */
  dataShape?: JsonObject;
  /** The media type of each of its files. */
  mediaTypes: (string | undefined)[];
  /** The names of the tools that it called, in order. Their arguments vary between runs. */
  tools: string[];
  /** The numbers of the exchanges that it took. */
  exchanges: number[];
}

/** The parts of a result that a scenario can expect again. */
export function summaryOf(result: Result): TurnSummary {
  const { state, taskId, contextId, task, text, data, files, exchanges } = result;
  const hasText = /\S/.test(text);
  return {
    ...{ state, taskId, contextId, hasText },
    taskState: task?.status.state,
    text: hasText && text.length <= MAX_TEXT ? text : undefined,
    dataShape: data === undefined ? undefined : shapeOf(data, SHAPE_DEPTH),
    mediaTypes: files.map(({ mediaType }) => mediaType),
    tools: result.outcome.steps.flatMap((step) =>
      step.kind === "tool" && !step.denied ? step.name : []
    )
      .slice(0, MAX_TOOLS),
    exchanges: exchanges.map(({ id }) => id),
  };
}

function shapeOf(value: unknown, depth: number): JsonObject {
  // These two keys are operators whatever follows them, and an id as a key varies between runs.
  const fields = Object.entries(isObject(value) && depth > 0 ? value : {})
    .filter(([key]) => /^[\p{L}_][\p{L}\d_]*$/u.test(key) && key !== "equals" && key !== "not");
  if (fields.length === 0) return { type: jsonType(value) };
  return Object.fromEntries(fields.map(([key, each]) => [key, shapeOf(each, depth - 1)]));
}
