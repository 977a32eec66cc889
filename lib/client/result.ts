import type { Exchange, Finding } from "../protocol/exchange.ts";
import { A2ashError } from "../protocol/error.ts";
import { phaseOf, type State, stateName } from "../protocol/states.ts";
import type {
  JsonObject,
  Message,
  SendMessageConfiguration,
  SendMessageResponse,
  Task,
} from "../protocol/types.ts";
import type { Connection } from "./calls/connection.ts";
import { decisionMessage } from "./steps/decision.ts";
import { outcomeOfResponse, type TurnOutcome } from "./steps/outcome.ts";
import type { Approval, Step, ToolCall, Usage } from "./steps/step.ts";
import { withoutAnswer } from "./steps/text_steps.ts";
import type { Answer } from "./tasks/answer.ts";
import type { CallOptions, WaitOptions } from "./options.ts";
import type { Input } from "./parts.ts";
import { type ResultFile, toFile } from "./result_file.ts";
import type { TurnRecord } from "./tasks/turn.ts";

/** Options for sending a message. */
export interface SendOptions extends CallOptions {
  /** The result to follow on from, as its `reply` does. */
  after?: Result;
  /** The task to continue. */
  taskId?: string;
  /** The conversation to continue. */
  contextId?: string;
  /** Metadata for the request. */
  metadata?: JsonObject;
  /** How the agent should treat the message. With `returnImmediately`, `send` does not wait. */
  configuration?: SendMessageConfiguration;
}

/**
 * What a result needs of the agent that gave it, in order to carry on.
 *
 * @internal
 */
export interface ResultSource {
  /** The connection that files are downloaded through. */
  readonly connection: Connection;
  /** Its latest exchanges. */
  readonly traffic: Exchange[];
  /** Sends a message. */
  send(input: Input, options?: SendOptions): Promise<Result>;
  /** Waits for a result's task. */
  wait(task: Result, options?: WaitOptions): Promise<Result>;
  /** Cancels a result's task. */
  cancel(task: Result, options?: CallOptions): Promise<Result>;
}

/** The outcome of one turn: a task or a direct reply, with its answer picked out. */
export class Result {
  /** The task's state, or `message` for a direct reply. */
  readonly state: State;
  /**
   * The answer, once: the artifacts' text, or else the status message's or the reply's. A waiting
   * task's question follows any partial answer. Only what this turn added or changed is here, and
   * no thought or tool call.
   */
  readonly text: string;
  /** The value of this turn's data part; an array of the values if it has several. */
  readonly data: unknown;
  /** This turn's files. */
  readonly files: ResultFile[];
  /** The tools that the agent called in this turn, in order, if its framework reports them. */
  readonly tools: ToolCall[];
  /** The tokens that this turn used, if the agent has said. */
  readonly usage?: Usage;
  /** What the waiting task wants approved or denied. */
  readonly approvals: Approval[];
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
  readonly #agent: ResultSource;
  readonly #record: TurnRecord;
  readonly #outcome: TurnOutcome;
  #steps?: Step[];

  /** Results are made by an `Agent`. */
  constructor(
    response: SendMessageResponse,
    agent: ResultSource,
    record: TurnRecord,
    outcome: TurnOutcome = outcomeOfResponse(response, record),
  ) {
    const { task, message } = response;
    const { answer, steps, usage, approvals } = outcome;
    const values = answer.attachments.filter((part) => "data" in part).map(({ data }) => data);
    const replied = message && phaseOf(task?.status.state) === "running";
    this.state = replied || !task ? "message" : stateName(task.status.state);
    this.text = answer.text;
    this.data = values.length > 1 ? values : values[0];
    this.files = answer.attachments.filter((part) => !("data" in part)).map(toFile);
    this.tools = steps.filter((step) => step.kind === "tool")
      .map(({ id, name, args, result }) => ({ id, name, args, result }));
    this.usage = usage;
    this.approvals = approvals.map(({ request: { id, name, args, question } }) => ({
      id,
      name,
      args,
      question,
    }));
    this.taskId = task?.id || message?.taskId || undefined;
    this.contextId = task?.contextId || message?.contextId || undefined;
    this.task = task;
    this.message = message;
    this.findings = record.findings;
    this.#agent = agent;
    this.#record = record;
    this.#outcome = outcome;
  }

  /** This turn's thoughts, tool calls and progress notes, in order. */
  get steps(): Step[] {
    return this.#steps ??= withoutAnswer(this.#outcome.steps, this.text);
  }

  /**
   * The details behind `tools` and `approvals`, such as whether every tool call was reported.
   *
   * @internal
   */
  get outcome(): TurnOutcome {
    return this.#outcome;
  }

  /** The agent that gave this result. */
  get agent(): ResultSource {
    return this.#agent;
  }

  /** The calls that it took to get this result: the first, and up to seven of the latest. */
  get exchanges(): Exchange[] {
    return this.#record.exchanges;
  }

  /** How long the result took to get, in milliseconds. */
  get duration(): number {
    return this.#record.duration;
  }

  /** What this turn said, piece by piece. */
  get answer(): Answer {
    return this.#outcome.answer;
  }

  /** The task as it stood when this turn began, if the turn continued one. */
  get before(): Task | undefined {
    return this.#record.before;
  }

  /** Continues the task if it is waiting, and otherwise starts a new one in the same context. */
  reply(input: Input, options?: SendOptions): Promise<Result> {
    return this.#agent.send(input, { ...options, after: this });
  }

  /**
   * Approves everything in `approvals`, and waits for the answer. A `value` is sent with the
   * approval, for agents that ask for more than a yes.
   *
   * @throws {A2ashError} If nothing is waiting for approval.
   */
  async approve(value?: unknown, options?: SendOptions): Promise<Result> {
    return await this.reply(this.decision(true, value), options);
  }

  /**
   * Denies everything in `approvals`, and waits for the answer.
   *
   * @throws {A2ashError} If nothing is waiting for approval.
   */
  async deny(options?: SendOptions): Promise<Result> {
    return await this.reply(this.decision(false), options);
  }

  /**
   * The message that `approve` or `deny` would send, in the form that the agent's framework
   * expects. To stream the answer, pass it to `agent.stream` with `{ after: result }`.
   *
   * @throws {A2ashError} If nothing is waiting for approval.
   */
  decision(approved: boolean, value?: unknown): Message {
    const message = decisionMessage(this.#outcome.approvals, { approved, value });
    if (message) return message;
    const waiting = phaseOf(this.task?.status.state) === "waiting";
    const reason = waiting
      ? "the task's question is not a request for approval that a2ash knows"
      : this.task
      ? `the task is ${this.state}, and is not waiting for approval`
      : "the agent's last reply did not ask for approval";
    throw new A2ashError("usage", `Cannot ${approved ? "approve" : "deny"}: ${reason}`, {
      hint: waiting ? "answer it with a message" : undefined,
    });
  }

  /** Polls until the task has ended or needs input. */
  wait(options?: WaitOptions): Promise<Result> {
    return this.#agent.wait(this, options);
  }

  /** Asks the agent to cancel the task. */
  cancel(options?: CallOptions): Promise<Result> {
    return this.#agent.cancel(this, options);
  }

  /**
   * Saves the files in a folder, under safe names that overwrite nothing, and gives their paths.
   */
  async download(dir = ".", options?: CallOptions): Promise<string[]> {
    const { download }: typeof import("./tasks/download.ts") = await import(
      import.meta.resolve("./tasks/download.ts")
    );
    return await download(this.#agent.connection, this.files, dir, options);
  }

  /** The protocol's own response: `{ task }` or `{ message }`. */
  toJSON(): SendMessageResponse {
    return { task: this.task, message: this.message };
  }
}
