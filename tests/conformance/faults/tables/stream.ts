import { accepting, type Faults, ignoring, onTask, recoding, refusing, TASK } from "../fault.ts";
import type { Json } from "../proxy.ts";

const on = "send_streaming_message";
const subscribe = { on: "subscribe_to_task", setup: "question" } as const;
const is = (state: string) => (event: Json) =>
  event?.statusUpdate?.status.state === `TASK_STATE_${state}`;
const [isCompleted, isCanceled] = [is("COMPLETED"), is("CANCELED")];

/** A status update like the last event, in another state. */
function update(events: Json[], state: string, timestamp?: string) {
  const { statusUpdate } = events.at(-1);
  return { statusUpdate: { ...statusUpdate, status: { state: `TASK_STATE_${state}`, timestamp } } };
}

export const STREAM_FAULTS: Faults = {
  "declared streaming is refused": { catches: "stream-established", on, ...refusing(-32004) },
  "a stream says nothing and stays open": {
    catches: "stream-established",
    on,
    keep: () => false,
    hang: true,
  },
  "a streamed send refuses a configuration": {
    catches: "stream-configuration",
    on,
    request: ({ params }) =>
      params.configuration?.historyLength === 0 && refusing(-32603).request(),
  },
  "a streamed send ignores historyLength": {
    catches: "stream-history-length rule/history-length",
    on,
    ...ignoring("configuration", "historyLength"),
  },
  "returnImmediately ends a stream": {
    catches: "stream-complete",
    only10: true,
    on,
    keep: (it) => it.task,
  },
  "a stream is empty": { catches: "stream-established rule/stream-empty", on, keep: () => false },
  "a stream lacks its Task": {
    catches: "stream-first-event rule/stream-first-event",
    on,
    keep: (it) => !it.task,
  },
  "a Message is streamed twice": {
    catches: "stream-message rule/stream-message",
    setup: "message",
    on,
    events: (all) => [...all, ...all],
  },
  "a Message's stream stays open": { catches: "stream-message", setup: "message", on, hang: true },
  "a task goes back to submitted": {
    catches: "stream-order",
    on,
    events: (all) => all.toSpliced(1, 0, update(all, "SUBMITTED")),
  },
  "an update overtakes an earlier one": {
    catches: "stream-order",
    on,
    events: (all) => all.toSpliced(1, 0, update(all, "WORKING", "2100-01-01T00:00:00Z")),
  },
  "an artifact comes after the end": {
    catches: "stream-complete rule/stream-after-end",
    on,
    events: (all) => [all[0], ...all.slice(1).reverse()],
  },
  "the Task is streamed twice": {
    catches: "stream-no-repeats",
    on,
    events: (all) => [all[0], ...all],
  },
  "the end is streamed twice": {
    catches: "stream-no-repeats",
    on,
    events: (all) => [...all, all.at(-1)],
  },
  "a stream closes before the end": {
    catches: "stream-complete rule/stream-cut",
    on,
    keep: (it) => !isCompleted(it),
  },
  "a stream stalls before the end": {
    catches: "stream-complete stream-closes",
    on,
    keep: (it) => !isCompleted(it),
    hang: true,
  },
  "a stream stays open after the end": { catches: "stream-closes", on, hang: true },
  "a stream stays open at a question": {
    catches: "stream-closes-waiting",
    setup: "question",
    on,
    hang: true,
  },
  "a stream lacks its artifact": {
    catches: "stream-artifacts",
    on,
    keep: (it) => !it.artifactUpdate,
  },
  "a stream has another text than the task": {
    catches: "stream-content",
    on,
    text: (it) => it.replace("Echo", "Other"),
  },
  "streams are held back until the end": {
    catches: "stream-live",
    setup: "slow",
    events: (all) => all,
  },
  "streamed sends alone are held back until the end": {
    catches: "stream-live-send",
    setup: "slow",
    on,
    events: (all) => all,
  },
  "an answer's stream lacks its end": {
    catches: "stream-answer",
    setup: "question",
    on,
    keep: (it) => !isCompleted(it),
  },
  "hanging up cancels the task": {
    catches: "stream-hang-up",
    setup: "slower",
    on,
    hungUp: (first, { ask }) => ask("CancelTask", { id: first.task.id }),
  },
  "undeclared streaming gets the wrong error": {
    catches: "stream-undeclared subscribe-undeclared",
    only10: true,
    setup: "bare",
    ...recoding(-32004, -32601),
  },
  "an agent streams without declaring it": {
    catches: "stream-undeclared",
    card: (it) => delete it.capabilities.streaming,
  },
  "an agent takes subscribers without declaring streaming": {
    catches: "subscribe-undeclared",
    setup: "question",
    card: (it) => delete it.capabilities.streaming,
  },

  "a subscription is refused": {
    catches: "subscribe-first-event",
    ...subscribe,
    ...refusing(-32004),
  },
  "a subscription lacks its Task": {
    catches: "subscribe-first-event",
    ...subscribe,
    setup: "slow",
    keep: (it) => !it?.task,
  },
  "a subscription begins with an old state": {
    catches: "subscribe-current",
    ...subscribe,
    ...onTask((it) => it.status.state = "TASK_STATE_SUBMITTED"),
  },
  "only one subscriber is told of the end": {
    catches: "subscribe-broadcast",
    ...subscribe,
    keep: (it, stream) => stream === 1 || !isCompleted(it),
  },
  "subscribers to a running task miss the end": {
    catches: "subscribe-broadcast",
    ...subscribe,
    setup: "slow",
    keep: (it) => !isCompleted(it),
  },
  "subscribers miss the artifact": {
    catches: "subscribe-artifacts",
    ...subscribe,
    keep: (it) => !it.artifactUpdate,
  },
  "subscribers get an artifact's text twice": {
    catches: "subscribe-content",
    ...subscribe,
    result: ({ artifactUpdate: it }) => it?.artifact.parts.push(...it.artifact.parts),
  },
  "subscribers get different events": {
    catches: "subscribe-same-events",
    ...subscribe,
    result: ({ statusUpdate }) =>
      statusUpdate && (statusUpdate.metadata = { n: crypto.randomUUID() }),
  },
  "a subscription stays open after the end": {
    catches: "subscribe-closes",
    ...subscribe,
    hang: true,
  },
  "a subscriber is not told of a cancellation": {
    catches: "subscribe-canceled",
    ...subscribe,
    setup: "slow",
    keep: (it) => !isCanceled(it),
  },
  "a subscription stalls at a cancellation": {
    catches: "subscribe-canceled",
    ...subscribe,
    setup: "slow",
    keep: (it) => !isCanceled(it),
    hang: true,
  },
  "a subscriber to a waiting task is not told of a cancellation": {
    catches: "subscribe-canceled",
    ...subscribe,
    keep: (it) => !isCanceled(it),
  },
  "a stream's events have no id if the request's is 0": {
    catches: "jsonrpc-stream-ids",
    ...subscribe,
    envelope: (it) => it.id ||= null,
  },
  "a refused subscription has no id if the request's is 0": {
    catches: "jsonrpc-stream-error-id",
    on: "subscribe_to_task",
    envelope: (it) => it.id ||= null,
  },
  "a task that has ended can be subscribed to": {
    catches: "subscribe-ended",
    on: "subscribe_to_task",
    ...accepting({ task: TASK }),
  },
};
