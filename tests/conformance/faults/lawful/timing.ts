/** Lawful agents that are slow, or whose tasks and stores change between two calls. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Variant } from "./v1.ts";
import type { Call, Json } from "../proxy.ts";

const NOT_FOUND = { error: { code: -32001, message: "Purged" } };
const LAG = 300;

/** Shows each new state of a task only a moment after the first call that could have seen it. */
function lagging(running: string) {
  const seen = new Map<string, number>();
  return (task: Json) => {
    const key = `${task.id} ${task.status.state}`;
    if (!seen.has(key)) seen.set(key, Date.now());
    if (Date.now() - seen.get(key)! < LAG) task.status = { state: running };
  };
}

/** Gives the question again for a moment after a streamed answer to it. */
function staleAfterAnswer(waiting: string) {
  const answered = new Set<string>();
  return {
    request({ operation, params }: Call) {
      if (operation === "send_streaming_message") answered.add(params.message.taskId);
    },
    result(task: Json, { operation }: Call) {
      if (operation !== "get_task" || !/completed/i.test(task.status.state)) return;
      if (answered.delete(task.id)) task.status.state = waiting;
    },
  };
}

/** Forgets a cancelled task as soon as a message is sent to it. */
function purgingCancelled(getTask: string) {
  const purged = new Set<string>();
  return async ({ params, ask }: Call) => {
    const id = params.message?.taskId;
    const state = id && (await ask(getTask, { id })).result?.status.state;
    if (/cancel/i.test(state)) purged.add(id);
    return purged.has(id ?? params.id) && NOT_FOUND;
  };
}

/** Forgets a completed task once it has been read. */
function purgingOnceRead() {
  const read = new Set<string>();
  return {
    request: ({ params }: Call) => read.has(params.id ?? params.taskId) && NOT_FOUND,
    result(task: Json, { operation }: Call) {
      const ours = task.history?.[0]?.metadata;
      if (operation === "get_task" && ours && /completed/i.test(task.status.state)) {
        read.add(task.id);
      }
    },
  };
}

/** Takes a message that names only a context as the answer to the question that waits there. */
function oneTaskAtATime() {
  const waiting = new Map<string, string>();
  return {
    request({ params: { message } }: Call) {
      if (!message || message.taskId || !waiting.has(message.contextId)) return;
      message.taskId = waiting.get(message.contextId);
      waiting.delete(message.contextId);
    },
    result(it: Json, { operation }: Call) {
      const { id, contextId, status } = it.task ?? it;
      if (operation === "send_message" && /input/i.test(status?.state)) waiting.set(contextId, id);
    },
  };
}

/** Leaves a task out of the lists of a context for a moment after it was first listed. */
function laggingIndex() {
  const seen = new Map<string, number>();
  return (list: Json, { params }: Call) => {
    if (!params.contextId || list.totalSize !== 3) return;
    if (!seen.has(params.contextId)) seen.set(params.contextId, Date.now());
    if (Date.now() - seen.get(params.contextId)! > LAG) return;
    Object.assign(list, { tasks: list.tasks.slice(1), totalSize: 2 });
  };
}

/** Accepts a cancellation, and carries it out only once a list is being paged through. */
function cancellingLate() {
  const pending = new Map<string, Json>();
  return async ({ operation, params, ask }: Call) => {
    if (operation === "cancel_task") {
      const { result } = await ask("GetTask", params);
      const { tasks } = (await ask("ListTasks", { contextId: result?.contextId })).result;
      if (!result || tasks.length < 3) return;
      pending.set(result.contextId, params);
      return { result };
    }
    if (params.pageToken && pending.has(params.contextId)) {
      await ask("CancelTask", pending.get(params.contextId));
    }
  };
}

export const TIMING_IN_10: Record<string, Variant> = {
  "GetTask lags behind a send": {
    setup: "question",
    on: "get_task",
    result: lagging("TASK_STATE_WORKING"),
    keeps: "get-task push-get answer-latest",
  },
  "GetTask lags behind a streamed answer": {
    setup: "question",
    ...staleAfterAnswer("TASK_STATE_INPUT_REQUIRED"),
    keeps: "stream-stored",
  },
  "a list lags behind GetTask": {
    on: "list_tasks",
    result: laggingIndex(),
    keeps: "list-context list-order list-paging list-status",
  },
  "a cancellation takes effect between two pages": {
    setup: "question",
    request: cancellingLate(),
    keeps: "list-context",
  },
  "a cancelled task is purged": {
    setup: "question",
    request: purgingCancelled("GetTask"),
    keeps: "cancel-ended subscribe-ended",
  },
  "a completed task is purged": { ...purgingOnceRead(), keeps: "get-task send-ended-task" },
  "a message in a context answers the question that waits there": {
    setup: "question",
    ...oneTaskAtATime(),
    keeps: "id-context-kept id-context-inferred",
  },
  "messages and subscriptions queue before they are taken": {
    setup: "running",
    on: ["send_message", "send_streaming_message", "subscribe_to_task"],
    request: () => sleep(LAG),
    keeps: "stream-live",
  },
  "a busy agent says when to try again": {
    route: ({ method, url }) =>
      method === "POST" && url.endsWith(":cancel")
        ? new Response(null, { status: 503, headers: { "retry-after": "3600" } })
        : undefined,
    binding: "rest",
    keeps: "get-task",
    inconclusive: /limiting the rate/,
  },
};

export const TIMING_IN_03: Record<string, Variant> = {
  "GetTask lags behind a send": {
    setup: "question",
    on: "get_task",
    result: lagging("working"),
    keeps: "get-task push-get",
  },
  "a completed task is purged": { ...purgingOnceRead(), keeps: "get-task send-ended-task" },
  "a message in a context answers the question that waits there": {
    setup: "question",
    ...oneTaskAtATime(),
    keeps: "id-context-kept id-context-inferred",
  },
};
