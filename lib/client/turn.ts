import { A2ashError } from "../protocol/error.ts";
import { type Exchange, faultOf } from "../protocol/exchange.ts";
import { isObject, jsonEquals } from "../protocol/json.ts";
import { type OperationName, type OperationResults, OPERATIONS } from "../protocol/operations.ts";
import { phaseOf, stateName } from "../protocol/states.ts";
import type { JsonObject, SendMessageResponse, StreamResponse, Task } from "../protocol/types.ts";
import { parseDuration } from "../protocol/units.ts";
import type { Deadline } from "../wire/deadline.ts";
import type { Agent } from "./agent.ts";
import type { Assembly } from "./assembly.ts";
import { deliver, nonsense, resultOf } from "./call.ts";
import type { WaitOptions } from "./options.ts";
import { refusal } from "./refusal.ts";
import { Result } from "./result.ts";

const [FIRST_POLL, SLOWEST_POLL] = [25, 2000];
/** How long a stream may stay open once the task has settled, for events that come late. */
const LINGER = 150;
/** Likewise after a direct reply, which some agents wrongly send in pieces. */
const REPLY_LINGER = 2000;

/** The calls that it takes to get one result: a send or a stream, and any polls after it. */
export class Turn {
  /** The task as it stood when the turn began. */
  before?: Task;
  readonly #agent: Agent;
  readonly #deadline: Deadline;
  readonly #exchanges: Exchange[] = [];
  readonly #started = performance.now();

  /** All the calls share the deadline. */
  constructor(agent: Agent, deadline: Deadline) {
    this.#agent = agent;
    this.#deadline = deadline;
  }

  /** The result for a response, with what the checks have found so far, each fault once. */
  result(response: SendMessageResponse): Result {
    const found = this.#exchanges.flatMap(({ findings }) => findings);
    const findings = [...new Map(found.map((finding) => [faultOf(finding), finding])).values()];
    const duration = performance.now() - this.#started;
    const origin = { agent: this.#agent, before: this.before, exchanges: [...this.#exchanges] };
    return new Result(response, { ...origin, findings, duration });
  }

  /** Makes a call that does not stream. */
  async call<Name extends OperationName>(
    operation: Name,
    params: JsonObject,
  ): Promise<OperationResults[Name]> {
    const attempt = {
      connection: this.#agent.connection,
      operation,
      params,
      deadline: this.#deadline,
    };
    const reply = await deliver(attempt);
    reply.close();
    this.#exchanges.push(reply.exchange);
    if (!reply.body) throw nonsense(reply);
    const result = resultOf<OperationResults[Name]>(operation, reply, reply.body);
    if (isHollow(result, OPERATIONS[operation].response)) throw nonsense(reply, reply.body);
    return result;
  }

  /** Polls a task, giving each reading, until it has ended or needs input. */
  async *poll(task: Task, options: WaitOptions = {}): AsyncGenerator<Task> {
    const { historyLength, pollInterval = this.#agent.connection.options.pollInterval } = options;
    for (let pause = FIRST_POLL; phaseOf(task.status.state) === "running";) {
      await this.#deadline.sleep(pollInterval === undefined ? pause : parseDuration(pollInterval));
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

  /** Reads a stream into an assembly. If it drops, the task is followed by other means. */
  async *follow(
    operation: OperationName,
    params: JsonObject,
    assembly: Assembly,
  ): AsyncGenerator<StreamResponse[]> {
    let cause = "The stream ended";
    try {
      yield* this.#read(operation, params, assembly);
    } catch (error) {
      const lost = error instanceof A2ashError && error.code === "unreachable";
      if (!lost || !assembly.taskId) throw error;
      const exchange = this.#exchanges.at(-1)!;
      if (assembly.running) {
        const report = this.#agent.connection.site.wire.reporter(exchange);
        report("stream-cut", "$", "The connection was lost in the middle of the stream");
      }
      cause = "The stream broke off";
    }
    if (!assembly.running || assembly.message) return;
    const state = stateName(assembly.task!.status.state);
    try {
      yield* this.#resume(assembly);
    } catch (error) {
      if (!(error instanceof A2ashError) || error.code === "timeout") throw error;
      const message = `${cause} in ${state}; the answer may be cut short. ${error.message}`;
      throw new A2ashError("protocol", message, { cause: error, exchange: error.exchange });
    }
  }

  /** Stands in for a stream on an agent that has none: one call, and then the polls. */
  async *imitate(
    operation: "send_message" | "get_task",
    params: JsonObject,
    assembly: Assembly,
  ): AsyncGenerator<StreamResponse[]> {
    const event = operation === "get_task"
      ? { task: await this.call(operation, params) }
      : await this.call(operation, params);
    assembly.add(event);
    yield [event];
    if (assembly.running) yield* this.#pollInto(assembly);
  }

  async *#resume(assembly: Assembly): AsyncGenerator<StreamResponse[]> {
    // Only in 1.0 does a subscription begin with the task, and so with the chunks that were missed.
    if (this.#agent.endpoint.version === "1.0") {
      try {
        yield* this.#read("subscribe_to_task", { id: assembly.taskId }, assembly);
      } catch {
        // The task may have ended meanwhile, which is no reason to stop: polling will tell.
        this.#deadline.signal.throwIfAborted();
      }
    }
    yield* this.#pollInto(assembly);
  }

  async *#pollInto(assembly: Assembly): AsyncGenerator<StreamResponse[]> {
    let last = assembly.task!;
    for await (const task of this.poll(last)) {
      if (jsonEquals(task, last)) continue;
      last = task;
      this.#deadline.heard();
      assembly.add({ task });
      yield [{ task }];
    }
  }

  async *#read(
    operation: OperationName,
    params: JsonObject,
    assembly: Assembly,
  ): AsyncGenerator<StreamResponse[]> {
    const attempt = {
      connection: this.#agent.connection,
      operation,
      params,
      deadline: this.#deadline,
    };
    const reply = await deliver(attempt);
    this.#exchanges.push(reply.exchange);
    let linger: ReturnType<typeof setTimeout> | undefined;
    try {
      for await (const frames of reply.frames) {
        const events: StreamResponse[] = [];
        for (const frame of frames) {
          // What is not an event has been reported by the checks, and must not cost the answer.
          if (isObject(frame.result)) {
            events.push(resultOf(operation, reply, frame));
            assembly.add(events.at(-1)!);
          }
          if (!frame.error) continue;
          if (events.length > 0) yield events;
          throw refusal(attempt.connection, operation, reply, frame);
        }
        if (events.length > 0) yield events;
        if (assembly.settled) linger ??= setTimeout(reply.close, LINGER);
        else {
          clearTimeout(linger);
          linger = assembly.message && !assembly.taskId
            ? setTimeout(reply.close, REPLY_LINGER)
            : undefined;
        }
      }
    } finally {
      clearTimeout(linger);
      reply.close();
    }
    if (assembly.message || assembly.task) return;
    if (reply.body?.text) throw nonsense(reply, reply.body);
    throw new A2ashError("protocol", "The stream ended with no events", {
      exchange: reply.exchange,
      hint: "the message may have run, so it was not sent again; try without --stream",
    });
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
