/** How an agent got to its answer, in the same terms for every framework. */
import type { JsonObject } from "../../protocol/types.ts";

/** A tool that the agent called. */
export interface ToolCall {
  /** The agent's id for the call, if it gave one. */
  id?: string;
  /** The tool's name. */
  name: string;
  /** The arguments, or `undefined` if the agent's framework does not send them. */
  args?: JsonObject;
  /** What the tool returned, or `undefined` if it has not returned or the agent did not say. */
  result?: unknown;
}

/** A tool call, as a step. */
export interface ToolStep extends ToolCall {
  /** Tells it from the other kinds of step. */
  kind: "tool";
  /** The agent or sub-agent that made the call, if known. */
  author?: string;
  /** Whether the call has ended. */
  done: boolean;
  /** Whether the tool did not run because its approval was denied. */
  denied?: boolean;
  /** The milliseconds between the call and its result, if a stream brought both. */
  duration?: number;
}

/** The model's reasoning, or a note on the agent's progress. */
export interface TextStep {
  /** Which of the two it is. */
  kind: "thought" | "progress";
  /** The whole text, even if it was streamed as tokens. */
  text: string;
  /** The agent or sub-agent that wrote it, if known. */
  author?: string;
}

/** One thing that an agent did on the way to its answer. */
export type Step = TextStep | ToolStep;

/** The tokens that the agent's model used. */
export interface Usage {
  /** The tokens that it read. */
  input?: number;
  /** The tokens that it wrote. */
  output?: number;
  /** All tokens, which may include some for reasoning. */
  total: number;
}

/** Something that a waiting task wants approved or denied, usually a tool call. */
export interface Approval {
  /** The agent's id for this request. */
  id: string;
  /** The name of the tool or action, if the agent gave one. */
  name?: string;
  /** The tool's arguments, or whatever else the agent sent to describe the action. */
  args?: unknown;
  /** The agent's own question, if it asked one. */
  question?: string;
}
