/** How an agent tells the server what to do with a message. */
import type { Artifact, Part } from "../../protocol/types.ts";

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
  /** The artifact that the chunk belongs to. By default its id is `result`. */
  artifact?: Omit<Artifact, "parts">;
}

/** The A2A errors that a skill can answer with. */
export const ERROR_NAMES = [
  "TaskNotFoundError",
  "TaskNotCancelableError",
  "PushNotificationNotSupportedError",
  "UnsupportedOperationError",
  "ContentTypeNotSupportedError",
  "InvalidAgentResponseError",
  "ExtendedAgentCardNotConfiguredError",
  "ExtensionSupportRequiredError",
  "VersionNotSupportedError",
  "InvalidParamsError",
  "InternalError",
] as const;

/** The name of an A2A error that a skill can answer with. */
export type ErrorName = typeof ERROR_NAMES[number];

/** An HTTP answer that is not A2A's. On gRPC it becomes the status that stands for it. */
export interface HttpFault {
  kind: "http";
  status: number;
  headers?: Record<string, string>;
  body?: string;
}

/** A way for a call to fail: with an error, with no answer at all, or with a closed connection. */
export type Fault =
  | { kind: "error"; name: ErrorName; message?: string }
  | HttpFault
  | { kind: "hang" | "cut" };

/** One thing that a skill does. `cut` drops the calls that wait for the task, which carries on. */
export type Step = StatusStep | ChunkStep | { pauseMs: number } | { cut: true };

/** What the user sent. */
export interface Input {
  messageId: string;
  /** The text parts, joined by line breaks. */
  text: string;
  /** The file and data parts. */
  attachments: Part[];
  /** The headers, by their names in lower case. */
  headers: Record<string, unknown>;
}

/** Work on a task, until it ends or waits for the user. */
export interface TaskPlan {
  steps: Step[];
  /** Takes the next message to the task, if the steps leave it waiting for one. */
  next?: Skill;
  /** Push the whole task to webhooks after each chunk, in place of the artifact update. */
  pushesWholeTask?: boolean;
}

/** What to do with a message: work on a task, reply without making one, or fail the call. */
export type Plan = TaskPlan | { reply: Part[] } | { fault: Fault };

/** Decides what to do with a message. */
export type Skill = (input: Input) => Plan | Promise<Plan>;
