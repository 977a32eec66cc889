import { A2ashError } from "../protocol/error.ts";
import { type Exchange, faultOf } from "../protocol/exchange.ts";
import { type OperationName, type OperationResults, OPERATIONS } from "../protocol/operations.ts";
import { phaseOf } from "../protocol/states.ts";
import type { JsonObject, SendMessageResponse, Task } from "../protocol/types.ts";
import { parseDuration } from "../protocol/units.ts";
import type { Deadline } from "../wire/deadline.ts";
import type { Reply } from "../wire/wire.ts";
import type { Agent } from "./agent.ts";
import { deliver, nonsense, resultOf } from "./call.ts";
import type { Connection } from "./connection.ts";
import type { WaitOptions } from "./options.ts";
import { Result } from "./result.ts";

const [FIRST_POLL, SLOWEST_POLL] = [25, 2000];

/** The calls that it takes to get one result: a send or a stream, and any polls after it. */
export class Turn {
  /** The task as it stood when the turn began. */
  before?: Task;
  readonly connection: Connection;
  /** The limit on all the calls together. */
  readonly deadline: Deadline;
  readonly #agent: Agent;
  readonly #exchanges: Exchange[] = [];
  readonly #started = performance.now();

  constructor(agent: Agent, deadline: Deadline) {
    this.#agent = agent;
    this.connection = agent.connection;
    this.deadline = deadline;
  }

  /** The result for a response, with what the checks have found so far, each fault once. */
  result(response: SendMessageResponse): Result {
    const found = this.#exchanges.flatMap(({ findings }) => findings);
    const findings = [...new Map(found.map((finding) => [faultOf(finding), finding])).values()];
    const duration = performance.now() - this.#started;
    const origin = { agent: this.#agent, before: this.before, exchanges: [...this.#exchanges] };
    return new Result(response, { ...origin, findings, duration });
  }

  /** Sends an operation, and gives its answer unless that is an error. */
  async open(operation: OperationName, params: JsonObject): Promise<Reply> {
    const { connection, deadline } = this;
    const reply = await deliver({ connection, operation, params, deadline });
    this.#exchanges.push(reply.exchange);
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
    if (isHollow(result, OPERATIONS[operation].response)) throw nonsense(reply, reply.body);
    return result;
  }

  /** Polls a task, giving each reading, until it has ended or needs input. */
  async *poll(task: Task, options: WaitOptions = {}): AsyncGenerator<Task> {
    const { historyLength, pollInterval = this.connection.options.pollInterval } = options;
    for (let pause = FIRST_POLL; phaseOf(task.status.state) === "running";) {
      await this.deadline.sleep(pollInterval === undefined ? pause : parseDuration(pollInterval));
      pause = Math.min(pause * 1.5, SLOWEST_POLL);
      yield task = await this.call("get_task", { id: task.id, historyLength });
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
}

/** Adds to an error the task as far as it had got. */
export function withTask(error: unknown, task: Task | undefined): unknown {
  if (error instanceof A2ashError) error.task ??= task;
  return error;
}

/** Whether decoding found nothing of what the type is for, as in `{}`. */
function isHollow(result: unknown, type: string): boolean {
  if (type === "Task") return !(result as Task).id && !(result as Task).artifacts;
  if (type !== "SendMessageResponse") return false;
  const { task, message } = result as SendMessageResponse;
  return task ? isHollow(task, "Task") : !message;
}
