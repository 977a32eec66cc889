/** Sending a message and following its task, whether by waiting or by streaming. */
import type { Deadline } from "../../net/deadline.ts";
import { A2ashError } from "../../protocol/error.ts";
import { phaseOf } from "../../protocol/states.ts";
import type {
  JsonObject,
  SendMessageRequest,
  SendMessageResponse,
  StreamResponse,
  Task,
} from "../../protocol/types.ts";
import { StepBuilder, type StreamListener } from "../steps/step_builder.ts";
import { EventStream } from "../event_stream.ts";
import { follow, imitate } from "./resumable_stream.ts";
import type { CallOptions, WaitOptions } from "../options.ts";
import { type Input, toMessage } from "../parts.ts";
import { Result, type ResultSource, type SendOptions } from "../result.ts";
import { Turn, withTask } from "./turn.ts";

/**
 * What the watchers of an `Agent` are told when any call on it gives a result.
 *
 * @internal
 */
export interface ResultEvent {
  /** The result. A task that is being waited for is reported at once, and again when it settles. */
  result: Result;
  /** What was sent, if the result is the outcome of a message. */
  request?: SendMessageRequest;
  /** Whether it came as a stream. */
  streamed?: boolean;
}

/**
 * A send, a stream or a subscription, for a view that shows it live. Watchers are given the same
 * object each time that it changes.
 *
 * @internal
 */
export interface TurnProgress {
  /** What was sent. A subscription sends nothing. */
  request?: SendMessageRequest;
  /** The task that it continues or follows. */
  taskId?: string;
  /** Whether the answer comes as a stream. */
  streamed: boolean;
  /** The result as it now stands, once there is one. */
  current(): Result | undefined;
  /** Stops waiting. The task goes on. */
  stop(): void;
  /** Whether it is over. */
  ended: boolean;
  /** What it threw, if it failed or was stopped. */
  error?: unknown;
  /** Whether that error is the reason of an abort. */
  stopped?: boolean;
}

/** Who is told of an agent's results, and of its turns. */
export interface Watchers {
  results: Set<(event: ResultEvent) => void>;
  turns: Set<(turn: TurnProgress) => void>;
}

/** What sending needs of an `Agent`. */
interface Sender extends ResultSource {
  readonly canStream: boolean;
  call(operation: "get_task", params: JsonObject, options: CallOptions): Promise<Task>;
}

/** Calls each watcher. */
function notify<T>(watchers: Set<(event: T) => void>, event: T): void {
  for (const watcher of watchers) watcher(event);
}

/** Sends a message and, unless told to return at once, waits for its task to settle. */
export async function send(
  agent: Sender,
  watchers: Watchers,
  input: Input,
  options: SendOptions,
): Promise<Result> {
  const request = requestFor(input, options);
  using deadline = agent.connection.deadline("send_message", options);
  const turn = new Turn(agent.connection, deadline);
  turn.sent = request.message;
  const { message: { taskId }, configuration } = request;
  using progress = report(watchers, deadline, { request, taskId, streamed: false });
  function reach(response: SendMessageResponse): Result {
    const result = new Result(response, agent, turn.record());
    progress.current = () => result;
    return result;
  }
  try {
    if (taskId) turn.before = await taskBefore(agent, request, options, deadline.signal);
    let response = await turn.call("send_message", request).catch((error) => {
      throw withTask(error, turn.before);
    });
    const { task } = response;
    if (task && phaseOf(task.status.state) === "running" && !configuration?.returnImmediately) {
      notify(watchers.results, { result: reach(response) });
      notify(watchers.turns, progress);
      response = { task: await turn.settle(task, { historyLength: configuration?.historyLength }) };
    }
    const result = reach(response);
    notify(watchers.results, { result, request });
    return result;
  } catch (error) {
    throw progress.error = error;
  }
}

/** Reads or cancels a task, and gives it as a result. */
export async function callOnTask(
  agent: Sender,
  watchers: Watchers,
  operation: "get_task" | "cancel_task",
  params: JsonObject,
  options: CallOptions,
): Promise<Result> {
  using deadline = agent.connection.deadline(operation, options);
  const turn = new Turn(agent.connection, deadline);
  return announce(agent, watchers, turn, await turn.call(operation, params));
}

/** Polls a task until it has ended or has a question that is not yet answered. */
export async function wait(
  agent: Sender,
  watchers: Watchers,
  { id, before }: { id: string; before?: Task },
  options: WaitOptions,
): Promise<Result> {
  using deadline = agent.connection.deadline("wait", options);
  const turn = new Turn(agent.connection, deadline);
  turn.before = before;
  turn.waitsForReply = true;
  const first = await turn.call("get_task", { id, historyLength: options.historyLength });
  return announce(agent, watchers, turn, await turn.settle(turn.withoutAnswered(first), options));
}

function announce(agent: Sender, watchers: Watchers, turn: Turn, task: Task): Result {
  const result = new Result({ task }, agent, turn.record());
  notify(watchers.results, { result });
  return result;
}

/** Sends a message and streams what follows. An agent that cannot stream is polled instead. */
export function stream(
  agent: Sender,
  watchers: Watchers,
  input: Input,
  options: SendOptions,
): EventStream {
  const request = requestFor(input, options);
  return watch(agent, watchers, { params: request, request }, options);
}

/** Streams what happens to a task from now on. An agent that cannot stream is polled instead. */
export function subscribe(
  agent: Sender,
  watchers: Watchers,
  id: string,
  options: CallOptions,
): EventStream {
  return watch(agent, watchers, { params: { id } }, options);
}

function watch(
  agent: Sender,
  watchers: Watchers,
  { params, request }: { params: JsonObject; request?: SendMessageRequest },
  options: SendOptions,
): EventStream {
  const operation = request ? "send_streaming_message" : "subscribe_to_task";
  const listener: StreamListener = {};
  let current = (): Result | undefined => undefined;
  let turn: Turn;

  async function* batches(): AsyncGenerator<StreamResponse[]> {
    using deadline = agent.connection.deadline(operation, options);
    turn = new Turn(agent.connection, deadline);
    const taskId = request ? request.message.taskId : String(params.id);
    using progress = report(watchers, deadline, { request, taskId, streamed: true });
    progress.current = () => current();
    turn.sent = request?.message;
    turn.waitsForReply = !request;
    if (request?.message.taskId) {
      turn.before = await taskBefore(agent, request, options, deadline.signal).catch((error) => {
        throw progress.error = error;
      });
    }
    const builder = new StepBuilder(turn, listener);
    current = () => {
      const { task, message } = builder;
      if (!task && !message) return undefined;
      return new Result({ task, message }, agent, turn.record(), builder.outcome(task));
    };
    const source = agent.canStream
      ? follow(turn, operation, params, builder)
      : imitate(turn, request ? "send_message" : "get_task", params, builder);
    let reported = false;
    try {
      for await (const batch of source) {
        if (!reported && (reported = builder.taskId !== undefined)) {
          notify(watchers.results, { result: current()! });
        }
        notify(watchers.turns, progress);
        yield batch;
      }
    } catch (error) {
      throw progress.error = withTask(error, builder.task ?? turn.before);
    }
    const result = current()!;
    current = () => result;
    notify(watchers.results, { result, request, streamed: true });
  }
  return new EventStream({
    batches: batches(),
    current: () => current(),
    elapsed: () => turn.elapsed,
    listener,
  });
}

/** Tells the watchers that a turn has begun and, when it is disposed of, that it has ended. */
function report(
  { turns }: Watchers,
  deadline: Deadline,
  start: Pick<TurnProgress, "request" | "taskId" | "streamed">,
): TurnProgress & Disposable {
  const progress: TurnProgress & Disposable = {
    ...start,
    ended: false,
    current: () => undefined,
    stop: () => deadline.abort(),
    [Symbol.dispose](): void {
      progress.ended = true;
      progress.stopped = deadline.signal.aborted && !(progress.error instanceof A2ashError);
      notify(turns, progress);
    },
  };
  notify(turns, progress);
  return progress;
}

function requestFor(input: Input, options: SendOptions): SendMessageRequest {
  const { after, metadata, configuration } = options;
  const message = toMessage(input);
  const waiting = phaseOf(after?.task?.status.state) === "waiting";
  const taskId = options.taskId ?? (waiting ? after?.taskId : undefined);
  const contextId = options.contextId ?? after?.contextId;
  return {
    message: { ...message, ...taskId && { taskId }, ...contextId && { contextId } },
    configuration,
    metadata,
  };
}

/**
 * Reads the task that a message continues, so that the new answer can be told from earlier ones.
 */
async function taskBefore(
  agent: Sender,
  { message: { taskId } }: SendMessageRequest,
  { after }: SendOptions,
  signal: AbortSignal,
): Promise<Task | undefined> {
  if (after?.task && after.taskId === taskId) return after.task;
  return await agent.call("get_task", { id: taskId }, { signal }).catch((error) => {
    // If the task cannot be read, the send will say why, or will work all the same.
    if (error instanceof A2ashError && !signal.aborted) return undefined;
    throw error;
  });
}
