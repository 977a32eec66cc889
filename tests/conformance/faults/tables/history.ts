// Faults in the ids and times that an agent stores.
import { type Faults, onTask, refusing, shifting } from "../fault.ts";
import type { Json } from "../proxy.ts";

const get = { on: "get_task" } as const;

/** Gives every status of a task the timestamp of its first one. */
function stampingOnce() {
  const times = new Map<string, string>();
  return (result: Json) => {
    const { id, taskId = id, status } = result.task ?? result.statusUpdate ?? result;
    if (!status) return;
    if (!times.has(taskId)) times.set(taskId, status.timestamp);
    status.timestamp = times.get(taskId);
  };
}

/** Cuts the stored history of a task once a call has asked for its last message. */
function keepingCutHistory() {
  const cut = new Set<string>();
  return onTask((it, { params }) => {
    if (params.historyLength === 1) cut.add(it.id);
    if (cut.has(it.id)) it.history = it.history?.slice(-1);
  });
}

export const HISTORY_FAULTS: Faults = {
  "our message is stored under another task's id": {
    catches: "history-ids",
    ...get,
    ...onTask((it) => it.history[0].taskId = "other"),
  },
  "the answer to a send has our message under another task's id": {
    catches: "history-ids",
    on: "send_message",
    ...onTask((it) => it.history[0].taskId = "other"),
  },
  "our answer is stored in a new context": {
    catches: "history-answer-ids",
    setup: "question",
    ...get,
    ...onTask((it) => it.history[2] && (it.history[2].contextId = "new")),
  },
  "a history has a message of another task": {
    catches: "history-own",
    ...get,
    ...onTask((it) => it.history.unshift({ ...it.history[0], messageId: "old", taskId: "other" })),
  },
  "a historyLength beyond the history crashes": {
    catches: "get-history-long",
    ...get,
    request: ({ params }) => params.historyLength > 5 && refusing(-32603).request(),
  },
  "GetTask's historyLength of 1 cuts the store": {
    catches: "get-repeatable",
    setup: "question",
    ...get,
    ...keepingCutHistory(),
  },

  "a cancellation keeps the old timestamp": {
    catches: "cancel-timestamp",
    setup: "question",
    on: ["get_task", "cancel_task"],
    result: stampingOnce(),
  },
  "a task keeps its first timestamp": {
    catches: "stream-timestamps",
    setup: "slow",
    result: stampingOnce(),
  },
  "the time in India is marked Z": {
    catches: "rule/timestamp-local",
    via: "send-result",
    text: shifting(330),
  },
  "the store gives local time": {
    catches: "rule/timestamp-local",
    via: "get-task",
    ...get,
    text: shifting(60),
  },
  "only the last status has local time": {
    catches: "rule/timestamp-local",
    via: "stream-established",
    on: "send_streaming_message",
    text: (it) => it.includes("COMPLETED") ? shifting(-300)(it) : it,
  },
  "the time in California is marked Z in a stream": {
    catches: "rule/timestamp-local",
    via: "stream-established",
    on: "send_streaming_message",
    bindings: ["rest"],
    text: shifting(-480),
  },
};
