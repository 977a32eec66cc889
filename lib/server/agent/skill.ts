/** How an agent tells the server what to do with a message. */
import type { Part } from "../../protocol/types.ts";

/** A state that a skill can move its task to: the protocol's name, without `TASK_STATE_`. */
export type State =
  | "WORKING"
  | "COMPLETED"
  | "FAILED"
  | "CANCELED"
  | "REJECTED"
  | "INPUT_REQUIRED"
  | "AUTH_REQUIRED";

/** Moves the task to a state, with an optional status message. */
export interface StatusStep {
  state: State;
  say?: Part[];
}

/** Sends a chunk of an artifact. */
export interface ChunkStep {
  parts: Part[];
  append: boolean;
  lastChunk: boolean;
}

/** One thing that a skill does to its task. */
export type Step = StatusStep | ChunkStep | { pauseMs: number };

/** What the user sent. */
export interface Input {
  /** The text parts, joined by line breaks. */
  text: string;
  /** The file and data parts. */
  attachments: Part[];
}

/** Work on a task, until it ends or waits for the user. */
export interface TaskPlan {
  steps: Step[];
  /** Takes the next message to the task, if the steps leave it waiting for one. */
  next?: Skill;
  /** Push the whole task to webhooks after each chunk, in place of the artifact update. */
  pushesWholeTask?: boolean;
}

/** What to do with a message: work on a task, or reply directly without making one. */
export type Plan = TaskPlan | { reply: Part[] };

/** Decides what to do with a message. */
export type Skill = (input: Input) => Plan | Promise<Plan>;
