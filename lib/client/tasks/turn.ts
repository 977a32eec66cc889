import { A2ashError } from "../../protocol/error.ts";
import { type Exchange, faultOf, type Finding } from "../../protocol/exchange.ts";
import { elements, excerpt, members } from "../../protocol/json.ts";
import {
  type OperationName,
  type OperationResults,
  OPERATIONS,
} from "../../protocol/operations.ts";
import { phaseOf } from "../../protocol/states.ts";
import type { JsonObject, Message, Task } from "../../protocol/types.ts";
import { parseDuration } from "../../protocol/units.ts";
import type { Deadline } from "../../net/deadline.ts";
import type { Reply } from "../../wire/wire.ts";
import { deliver, nonsense, resultOf } from "../calls/deliver.ts";
import type { Connection } from "../calls/connection.ts";
import { WHOLE_HISTORY } from "../calls/paging.ts";
import type { WaitOptions } from "../options.ts";
import { messageText } from "./answer.ts";
import { showsAnsweredQuestion } from "./answered_question.ts";
import { MAX_RETRIES } from "../calls/retry.ts";

const [FIRST_POLL, SLOWEST_POLL] = [25, 2000];
/** How long an agent has to take up a reply. After that, it is taken to be asking again. */
export const TAKE_UP_MS = 5000;
/** A wait may poll for ever, so a turn keeps only its first call and the latest few. */
const MAX_EXCHANGES = 8;

/**
 * What happened during a turn.
 *
 * @internal
 */
export interface TurnRecord {
  /** The task as it stood when the turn began. */
  before?: Task;
  /** The message that began the turn, if one did. */
  sent?: Message;
  /** The calls that it took. */
  exchanges: Exchange[];
  /** What the checks found on the way. */
  findings: Finding[];
  /** How long it took, in milliseconds. */
  duration: number;
}

/** The calls that it takes to get one result: a send or a stream, and any polls after it. */
export class Turn {
  /** The task as it stood when the turn began. */
  before?: Task;
  /** The message that began the turn, if one did. */
  sent?: Message;
  /** Whether the turn may have begun before the agent has taken up a reply to its question. */
  waitsForReply = false;
  readonly connection: Connection;
  /** The limit on all the calls together. */
  readonly deadline: Deadline;
  readonly #exchanges: Exchange[] = [];
  /** The latest finding of each fault. */
  readonly #found = new Map<string, Finding>();
  readonly #started = performance.now();

  constructor(connection: Connection, deadline: Deadline) {
    this.connection = connection;
    this.deadline = deadline;
  }

  /** The milliseconds since the turn began. */
  get elapsed(): number {
    return performance.now() - this.#started;
  }

  /** The turn so far, with one finding for each fault. */
  record(): TurnRecord {
    for (const exchange of this.#exchanges) this.#note(exchange);
    const findings = [...this.#found.values()];
    return {
      before: this.before,
      sent: this.sent,
      exchanges: [...this.#exchanges],
      findings,
      duration: this.elapsed,
    };
  }

  /** Sends an operation, and gives its answer unless that is an error. */
  async open(operation: OperationName, params: JsonObject): Promise<Reply> {
    const { connection, deadline } = this;
    const reply = await deliver({ connection, operation, params, deadline });
    if (this.#exchanges.push(reply.exchange) > MAX_EXCHANGES) {
      this.#note(this.#exchanges.splice(1, 1)[0]);
    }
    return reply;
  }

  /** Makes a call that does not stream. */
  async call<Name extends OperationName>(
    operation: Name,
    params: JsonObject,
  ): Promise<OperationResults[Name]> {
    const reply = await this.open(operation, params);
    reply.close();
    if (!reply.body) throw nonsense(reply);
    const result = resultOf<OperationResults[Name]>(operation, reply, reply.body);
    const hasContent = HAS_CONTENT[OPERATIONS[operation].response];
    if (hasContent && !hasContent(members(result), members(reply.body.result))) {
      throw nonsense(reply, reply.body);
    }
    if (operation !== "get_task" || !this.#withholdsHistory(result as Task, params)) return result;
    return await this.call(operation, { ...params, historyLength: WHOLE_HISTORY })
      .catch((error) => {
        if (error instanceof A2ashError && error.code === "agent") return result;
        throw error;
      });
  }

  /**
   * Whether a task that has stopped shows nothing at all, because its answer or its question may be
   * in the history. The JavaScript SDK for 0.3 sends a history only if it is given a length.
   */
  #withholdsHistory({ status, artifacts, history }: Task, { historyLength }: JsonObject): boolean {
    return this.connection.endpoint.version === "0.3" && historyLength === undefined &&
      (status.state === "TASK_STATE_COMPLETED" || phaseOf(status.state) === "waiting") &&
      !status.message && !artifacts?.length && !history?.length;
  }

  /** Polls a task, giving each reading, until it has ended or needs input. */
  async *poll(task: Task, options: WaitOptions = {}): AsyncGenerator<Task> {
    const { historyLength, pollInterval = this.connection.options.pollInterval } = options;
    let failures = 0;
    for (let pause = FIRST_POLL; phaseOf(task.status.state) === "running";) {
      requireState(task);
      await this.deadline.sleep(pollInterval === undefined ? pause : parseDuration(pollInterval));
      pause = Math.min(pause * 1.5, SLOWEST_POLL);
      try {
        task = this.withoutAnswered(await this.call("get_task", { id: task.id, historyLength }));
        failures = 0;
      } catch (error) {
        // A lost connection does not mean that the task has failed, so a few are tolerated.
        const lost = error instanceof A2ashError && error.code === "unreachable";
        if (!lost || ++failures > MAX_RETRIES) throw error;
      }
      yield task;
    }
  }

  /** The task once it has ended or needs input. An error carries the last reading of it. */
  async settle(task: Task, options?: WaitOptions): Promise<Task> {
    try {
      for await (task of this.poll(task, options));
      return task;
    } catch (error) {
      throw withTask(error, task);
    }
  }

  /** A task that still shows an answered question, as working. Any other is returned as it is. */
  withoutAnswered(task: Task): Task {
    const isStale = this.waitsForReply && this.elapsed < TAKE_UP_MS &&
      showsAnsweredQuestion(task, this.before);
    return isStale ? { ...task, status: { state: "TASK_STATE_WORKING" } } : task;
  }

  #note({ findings }: Exchange): void {
    for (const finding of findings) this.#found.set(faultOf(finding), finding);
  }
}

/**
 * Refuses to wait for a task that has no state, since nothing would show when it has ended.
 *
 * @throws {A2ashError} If it has none. The error quotes the status message.
 */
export function requireState({ status }: Task): void {
  if (status.state !== "TASK_STATE_UNSPECIFIED") return;
  const words = messageText(status.message);
  const said = words && `. The agent said: ${excerpt(words, 1000)}`;
  throw new A2ashError("protocol", `Cannot tell how the task went: its status has no state${said}`);
}

/** Adds to an error the task as far as it had got. */
export function withTask(error: unknown, task: Task | undefined): unknown {
  if (error instanceof A2ashError) error.task ??= task;
  return error;
}

/**
 * Decoding fills in what is missing, so any JSON object decodes. For each type, this tells whether
 * the agent really sent a value of that type.
 */
const HAS_CONTENT: Partial<Record<string, (value: JsonObject, sent: JsonObject) => unknown>> = {
  Task: ({ id, artifacts }) => id || artifacts,
  SendMessageResponse: ({ task, message }) => task ? HAS_CONTENT.Task!(members(task), {}) : message,
  TaskPushNotificationConfig: ({ id, url }) => id || url,
  AgentCard: ({ name, skills }) => name || elements(skills).length,
  // An empty page is `{}` to a serialiser that leaves out defaults.
  ListTasksResponse: ({ tasks }, sent) =>
    elements(tasks).length || "tasks" in sent ||
    Object.keys(sent).every((key) => /page|size/i.test(key)),
};
