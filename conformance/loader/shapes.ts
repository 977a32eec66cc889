/** The A2A data model, plus the types that only scenarios use: results, events and error names. */

import { ERRORS } from "../../lib/protocol/wire_errors.ts";
import { defineModel, type Definition, type Model } from "../../lib/protocol/model/shape.ts";
import { V1_TYPES } from "../../lib/protocol/model/v1.ts";
import { parseState, stateName, STATES } from "../../lib/protocol/states.ts";

const TOOL_CALL = { id: "string", name: "string", args: "struct", result: "value" };
const payloads = ["Task", "Message", "TaskStatusUpdateEvent", "TaskArtifactUpdateEvent"];

/** The definition of each type. */
export const SCENARIO_TYPES: Record<string, Definition> = {
  ...V1_TYPES,
  Event: Object.assign({}, ...[...payloads, "StreamResponse"].map((name) => V1_TYPES[name]), {
    status_update: "TaskStatusUpdateEvent",
    artifact_update: "TaskArtifactUpdateEvent",
  }),
  ErrorName: Object.keys(ERRORS),
  Error: {
    error_type: "ErrorName",
    stands_for: "string[]",
    code: "string",
    message: "string",
    details: "value",
  },
  State: [...STATES.values().map(({ name }) => name), "message"],
  Result: {
    state: "State",
    states: "State[]",
    text: "string",
    data: "value",
    files: "File[]",
    taskId: "string",
    contextId: "string",
    task: "Task",
    message: "Message",
    tools: "ToolCall[]",
    steps: "Step[]",
    usage: "Usage",
    approvals: "Approval[]",
    events: "Event[]",
    findings: "Finding[]",
  },
  ToolCall: TOOL_CALL,
  Step: {
    ...TOOL_CALL,
    kind: "string",
    text: "string",
    author: "string",
    done: "bool",
    denied: "bool",
    duration: "value",
  },
  Usage: { input: "int", output: "int", total: "int" },
  Approval: { id: "string", name: "string", args: "value", question: "string" },
  Received: {
    text: "string",
    data: "value",
    files: "File[]",
    metadata: "struct",
    headers: "string{}",
    taskId: "string",
    contextId: "string",
    message: "Message",
  },
  File: { filename: "string", mediaType: "string", url: "string", size: "int", raw: "bytes" },
  Finding: { rule: "string", level: "string", path: "string", message: "string", spec: "string" },
};

/** Gives a type by its name. */
export const SHAPES: Model = defineModel(SCENARIO_TYPES);

/** The enum value meant by a loose spelling such as `Completed`, `user` or `TaskNotFound`. */
export function spell(text: string, name: string, values: readonly string[]): string | undefined {
  const state = parseState(text);
  if (state && name === "TaskState") return state;
  if (state && name === "State") return stateName(state);
  const bare = (word: string): string => word.toLowerCase().replace(/^role|error$|[^a-z]/g, "");
  return values.find((value) => bare(value) === bare(text));
}
