/** Follows a task as events: from a stream while there is one, and otherwise by polling. */
import { A2ashError } from "../../protocol/error.ts";
import type { Frame } from "../../protocol/exchange.ts";
import { isObject, jsonEquals, members } from "../../protocol/json.ts";
import type { OperationName } from "../../protocol/operations.ts";
import { stateName } from "../../protocol/states.ts";
import type { JsonObject, StreamResponse } from "../../protocol/types.ts";
import type { TaskBuilder } from "./task_builder.ts";
import { nonsense, resultOf } from "../calls/deliver.ts";
import { refusal } from "../calls/agent_error.ts";
import { requireState, TAKE_UP_MS, type Turn } from "./turn.ts";

/** How long a stream may stay open once the task has settled, for events that come late. */
const LINGER = 150;
/** How long it may stay open after a direct reply, which some agents wrongly send in pieces. */
const REPLY_LINGER = 2000;

/**
 * Events in the groups in which they arrive. A group is added to the builder before it is yielded.
 */
type Batches = AsyncGenerator<StreamResponse[]>;

/** Reads a stream into a builder. If the stream drops, it subscribes again or polls the task. */
export async function* follow(
  turn: Turn,
  operation: OperationName,
  params: JsonObject,
  builder: TaskBuilder,
): Batches {
  try {
    yield* read(turn, operation, params, builder);
    if (!builder.running || builder.replied) return;
  } catch (error) {
    const lost = error instanceof A2ashError && error.code === "unreachable";
    if (!lost || !builder.taskId) throw error;
    if (builder.settled) return;
    const report = turn.connection.site.wire.reporter(error.exchange!);
    report("stream-cut", "$", "The connection was lost in the middle of the stream");
  }
  requireState(builder.task!);
  const state = stateName(builder.task!.status.state);
  try {
    yield* resume(turn, builder);
  } catch (error) {
    if (!(error instanceof A2ashError) || error.code === "timeout") throw error;
    const message = `The stream ended in ${state}; the answer may be cut short. ${error.message}`;
    const { code, hint, exchange } = error;
    throw new A2ashError(code === "unauthorized" ? code : "protocol", message, { hint, exchange });
  }
}

/** Gives the events of a stream without streaming: makes one call, and then polls the task. */
export async function* imitate(
  turn: Turn,
  operation: "send_message" | "get_task",
  params: JsonObject,
  builder: TaskBuilder,
): Batches {
  const event = operation === "get_task"
    ? { task: await turn.call(operation, params) }
    : await turn.call(operation, params);
  builder.add(withoutAnswered(event, turn));
  yield [event];
  if (builder.running) yield* poll(turn, builder);
}

/** An event as the builder should take it: the same object, unless its question has been answered. */
function withoutAnswered(event: StreamResponse, turn: Turn): StreamResponse {
  const task = event.task && turn.withoutAnswered(event.task);
  return task === event.task ? event : { task };
}

async function* resume(turn: Turn, builder: TaskBuilder): Batches {
  const params = { id: builder.taskId };
  // Only in 1.0 does a subscription begin with the task, and so with the chunks that were missed.
  if (turn.connection.endpoint.version === "1.0") {
    try {
      yield* read(turn, "subscribe_to_task", params, builder);
    } catch {
      // The task may have ended meanwhile, which is no reason to stop: polling will tell.
      turn.deadline.signal.throwIfAborted();
    }
  }
  if (!builder.settled) yield* imitate(turn, "get_task", params, builder);
}

async function* poll(turn: Turn, builder: TaskBuilder): Batches {
  let last = builder.task!;
  for await (const task of turn.poll(last)) {
    if (jsonEquals(task, last)) continue;
    last = task;
    turn.deadline.heard();
    builder.add({ task });
    yield [{ task }];
  }
}

async function* read(
  turn: Turn,
  operation: OperationName,
  params: JsonObject,
  builder: TaskBuilder,
): Batches {
  const reply = await turn.open(operation, params);
  let first: Frame | undefined;
  let isStale = false;
  let linger: ReturnType<typeof setTimeout> | undefined;
  try {
    for await (const frames of reply.frames) {
      const events: StreamResponse[] = [];
      const failure = frames.find((frame) => {
        // A frame that is not an event is skipped; the checks have already reported it.
        if (isObject(frame.result)) {
          const event = resultOf<StreamResponse>(operation, reply, frame);
          const current = withoutAnswered(event, turn);
          isStale = current !== event;
          events.push(event);
          builder.add(current);
        }
        // Bare text such as "[DONE]" after the task has settled is not an error.
        return frame.error && !(typeof frame.json === "string" && !frame.name && builder.settled);
      });
      first ??= frames[0];
      if (events.length > 0) yield events;
      if (failure) throw refusal(turn.connection, operation, reply, failure);

      // In 0.3, `final` marks the last event, whatever the state.
      const last = members(frames.at(-1)!.result);
      if (builder.settled || members(last.statusUpdate ?? last).final === true) {
        linger ??= setTimeout(reply.close, LINGER);
      } else {
        clearTimeout(linger);
        const replied = builder.replied && !builder.taskId;
        const patience = isStale ? TAKE_UP_MS : replied ? REPLY_LINGER : undefined;
        linger = patience === undefined ? undefined : setTimeout(reply.close, patience);
      }
    }
  } finally {
    clearTimeout(linger);
    reply.close();
  }
  if (builder.message || builder.task) return;
  if (first?.text) throw nonsense(reply, first);
  throw new A2ashError("protocol", "The stream ended with no events", {
    exchange: reply.exchange,
    hint: "the message may have run, so it was not sent again; try without --stream",
  });
}
