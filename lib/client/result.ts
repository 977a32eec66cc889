import { Buffer } from "node:buffer";
import type { Exchange, Finding } from "../protocol/exchange.ts";
import { phaseOf, type State, stateName } from "../protocol/states.ts";
import type { Message, Part, SendMessageResponse, Task } from "../protocol/types.ts";
import type { Agent } from "./agent.ts";
import { type Answer, answerOf } from "./tasks/answer.ts";
import type { CallOptions, SendOptions, WaitOptions } from "./options.ts";
import type { Input } from "./parts.ts";

/** A file in an answer. It has either its `bytes` or a `url` at which to get them. */
export interface ResultFile {
  /** The name that the agent gave it, which is not safe to use as a path. */
  filename?: string;
  /** Its media type. */
  mediaType?: string;
  /** Its content. */
  bytes?: Uint8Array;
  /** Where its content is. */
  url?: string;
}

/** Where a result came from. */
export interface Origin {
  /** The agent that gave it. */
  agent: Agent;
  /** The task as it stood when the turn began. */
  before?: Task;
  /** The calls that it took. */
  exchanges: Exchange[];
  /** What the checks found on the way. */
  findings: Finding[];
  /** How long it took, in milliseconds. */
  duration: number;
}

/** The outcome of one turn: a task or a direct reply, with its answer picked out. */
export class Result {
  /** The task's state, or `message` for a direct reply. */
  readonly state: State;
  /**
   * The answer, once: the artifacts' text, or else the status message's or the reply's. A waiting
   * task's question follows any partial answer. Only what this turn added or changed is here.
   */
  readonly text: string;
  /** The value of this turn's data part; an array of the values if it has several. */
  readonly data: unknown;
  /** This turn's files. */
  readonly files: ResultFile[];
  /** The task's id, if there is a task. */
  readonly taskId?: string;
  /** The conversation's id. */
  readonly contextId?: string;
  /** The whole task, with what earlier turns said. */
  readonly task?: Task;
  /** The direct reply, if there was one. */
  readonly message?: Message;
  /** What the agent did wrong in giving this result. */
  readonly findings: Finding[];
  readonly #origin: Origin;
  readonly #answer: Answer;

  /** Results are made by an `Agent`. */
  constructor(response: SendMessageResponse, origin: Origin) {
    const { task, message } = response;
    const answer = answerOf(response, origin.before);
    const values = answer.attachments.filter((part) => "data" in part).map(({ data }) => data);
    const replied = message && phaseOf(task?.status.state) === "running";
    this.state = replied || !task ? "message" : stateName(task.status.state);
    this.text = answer.text;
    this.data = values.length > 1 ? values : values[0];
    this.files = answer.attachments.filter((part) => !("data" in part)).map(toFile);
    this.taskId = task?.id || message?.taskId || undefined;
    this.contextId = task?.contextId || message?.contextId || undefined;
    this.task = task;
    this.message = message;
    this.findings = origin.findings;
    this.#origin = origin;
    this.#answer = answer;
  }

  /** The agent that gave this result. */
  get agent(): Agent {
    return this.#origin.agent;
  }

  /** The calls that it took to get this result: the first, and up to seven of the latest. */
  get exchanges(): Exchange[] {
    return this.#origin.exchanges;
  }

  /** How long the result took to get, in milliseconds. */
  get duration(): number {
    return this.#origin.duration;
  }

  /** What this turn said, piece by piece. */
  get answer(): Answer {
    return this.#answer;
  }

  /** The task as it stood when this turn began, if the turn continued one. */
  get before(): Task | undefined {
    return this.#origin.before;
  }

  /** Continues the task if it is waiting, and otherwise starts a new one in the same context. */
  reply(input: Input, options?: SendOptions): Promise<Result> {
    return this.agent.send(input, { ...options, after: this });
  }

  /** Polls until the task has ended or needs input. */
  wait(options?: WaitOptions): Promise<Result> {
    return this.agent.wait(this, options);
  }

  /** Asks the agent to cancel the task. */
  cancel(options?: CallOptions): Promise<Result> {
    return this.agent.cancel(this, options);
  }

  /** Saves the files in a folder, under safe names that overwrite nothing, and gives their paths. */
  async download(dir = ".", options?: CallOptions): Promise<string[]> {
    const { download }: typeof import("./tasks/download.ts") = await import(
      import.meta.resolve("./tasks/download.ts")
    );
    return await download(this.agent.connection, this.files, dir, options);
  }

  /** The protocol's own response: `{ task }` or `{ message }`. */
  toJSON(): SendMessageResponse {
    return { task: this.task, message: this.message };
  }
}

/** The file that a part carries or points to. */
export function toFile({ filename, mediaType, raw, url }: Part): ResultFile {
  return {
    ...filename && { filename },
    ...mediaType && { mediaType },
    ...raw === undefined ? { url } : { bytes: new Uint8Array(Buffer.from(raw, "base64")) },
  };
}
