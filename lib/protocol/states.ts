import type { TaskState } from "./types.ts";

/** A task's state as people write it; `message` stands for a direct reply, which has no task. */
export type State =
  | "submitted"
  | "working"
  | "input-required"
  | "auth-required"
  | "completed"
  | "failed"
  | "canceled"
  | "rejected"
  | "unknown"
  | "message";

/** Whether a task is still `running`, is `waiting` for its client, or has `ended`. */
export type Phase = "running" | "waiting" | "ended";

/** Each task state, with its short name and its phase (A2A §3.2.2). */
export const STATES: ReadonlyMap<TaskState, { name: State; phase: Phase }> = new Map([
  ["TASK_STATE_UNSPECIFIED", { name: "unknown", phase: "running" }],
  ["TASK_STATE_SUBMITTED", { name: "submitted", phase: "running" }],
  ["TASK_STATE_WORKING", { name: "working", phase: "running" }],
  ["TASK_STATE_COMPLETED", { name: "completed", phase: "ended" }],
  ["TASK_STATE_FAILED", { name: "failed", phase: "ended" }],
  ["TASK_STATE_CANCELED", { name: "canceled", phase: "ended" }],
  ["TASK_STATE_INPUT_REQUIRED", { name: "input-required", phase: "waiting" }],
  ["TASK_STATE_REJECTED", { name: "rejected", phase: "ended" }],
  ["TASK_STATE_AUTH_REQUIRED", { name: "auth-required", phase: "waiting" }],
]);

/** The short name of a state: `input-required` for `TASK_STATE_INPUT_REQUIRED`. */
export function stateName(state: TaskState): State {
  return STATES.get(state)?.name ?? "unknown";
}

/** The phase of a state. A state that A2A does not define has no phase, and is never polled. */
export function phaseOf(state: TaskState | undefined): Phase | undefined {
  return state && STATES.get(state)?.phase;
}

/** Reads a state in any spelling: `input-required`, `Completed`, `TASK_STATE_CANCELLED`. */
export function parseState(text: string): TaskState | undefined {
  if (STATES.has(text as TaskState)) return text as TaskState;
  const word = text.toUpperCase().replace(/[^A-Z]/g, "").replace(/^TASKSTATE/, "")
    .replace("CANCELLED", "CANCELED").replace("UNKNOWN", "UNSPECIFIED");
  return STATES.keys().find((state) => state.replaceAll("_", "") === `TASKSTATE${word}`);
}
