import {
  accepting,
  type Faults,
  ignoring,
  onTask,
  recoding,
  refusing,
  shifting,
  TASK,
} from "../fault.ts";
import type { Call } from "../proxy.ts";

const get = { on: "get_task" } as const;
const cancel = { on: "cancel_task", setup: "question" } as const;
const list = { on: "list_tasks" } as const;
const EMPTY = { tasks: [], nextPageToken: "", pageSize: 150, totalSize: 0 };
const peek = ({ ask, params }: Call) => ask("GetTask", params);
const canceled = new Set();

export const TASK_FAULTS: Faults = {
  "GetTask finds nothing": { catches: "get-task", ...get, ...refusing(-32001) },
  "GetTask gives another context": {
    catches: "get-task",
    ...get,
    ...onTask((it) => it.contextId = "other"),
  },
  "GetTask gives a stale state": {
    catches: "get-ended stream-stored",
    ...get,
    ...onTask((it) => it.status.state = "TASK_STATE_WORKING"),
  },
  "GetTask lacks the artifacts": {
    catches: "get-ended stream-stored",
    ...get,
    ...onTask((it) => delete it.artifacts),
  },
  "GetTask makes up unknown tasks": { catches: "get-unknown", ...get, ...accepting(TASK) },
  "an unknown task is an internal error": {
    catches: "get-unknown cancel-unknown subscribe-unknown push-unknown-task",
    ...recoding(-32001, -32603),
  },
  "GetTask ignores historyLength": {
    catches: "get-history-length get-history-negative rule/history-length",
    setup: "question",
    ...get,
    ...ignoring("historyLength"),
  },
  "GetTask keeps the oldest messages": {
    catches: "get-history-recent",
    setup: "question",
    ...get,
    request: (call) => call.body.params = { id: call.params.id },
    ...onTask((it, { params }) => it.history = it.history.slice(0, params.historyLength)),
  },
  "an empty history is written out": {
    catches: "get-history-omitted",
    ...get,
    ...onTask((it) => it.history ??= []),
  },
  "timestamps have only seconds": {
    catches: "get-milliseconds",
    text: (it) => it.replace(/\.\d+Z/g, "Z"),
  },

  "CancelTask finds nothing": { catches: "cancel-task", ...cancel, ...refusing(-32001) },
  "CancelTask crashes": { catches: "cancel-works", ...cancel, ...refusing(-32603) },
  "CancelTask only says that it cancelled": {
    catches: "cancel-sticks cancel-waiting",
    ...cancel,
    request: async (call) => ({
      result: { ...(await peek(call)).result, status: { state: "TASK_STATE_CANCELED" } },
    }),
  },
  "CancelTask does nothing": {
    catches: "cancel-waiting cancel-at-once",
    ...cancel,
    request: async (call) => ({ result: (await peek(call)).result }),
  },
  "CancelTask reports the old state": {
    catches: "cancel-state",
    ...cancel,
    ...onTask((it) => it.status.state = "TASK_STATE_WORKING"),
  },
  "a second CancelTask fails": {
    catches: "cancel-twice",
    ...cancel,
    request: ({ params }) =>
      canceled.size === canceled.add(params.id).size && refusing(-32603).request(),
  },
  "a completed task can be cancelled": {
    catches: "cancel-ended",
    on: "cancel_task",
    ...accepting(TASK),
  },
  "cancelling a completed task gets the wrong error": {
    catches: "cancel-ended",
    ...recoding(-32002, -32004),
  },

  "there is no ListTasks": { catches: "list-empty", ...list, ...refusing(-32601) },
  "a list has no nextPageToken": {
    catches: "list-empty list-last-page rule/field-required",
    ...list,
    result: (it) => it.nextPageToken ||= undefined,
  },
  "the final page has a token": {
    catches: "list-empty list-last-page",
    ...list,
    result: (it) => it.nextPageToken ||= "more",
  },
  "a list ignores contextId": { catches: "list-context", ...list, ...ignoring("contextId") },
  "a list lacks a task": { catches: "list-context", ...list, result: (it) => it.tasks.pop() },
  "a list has a task twice": {
    catches: "list-unfiltered",
    ...list,
    result: ({ tasks }) => tasks.push(...tasks),
  },
  "every list is empty": { catches: "list-visible", ...list, request: () => ({ result: EMPTY }) },
  "a list has stale states": {
    catches: "list-states",
    ...list,
    result: ({ tasks }) => {
      for (const it of tasks) it.status.state = "TASK_STATE_WORKING";
    },
  },
  "a list has other timestamps than GetTask": {
    catches: "list-timestamps",
    ...list,
    text: shifting(-1),
  },
  "a list has the oldest first": {
    catches: "list-order",
    setup: "slow",
    ...list,
    result: (it) => it.tasks.reverse(),
  },
  "totalSize counts the page": {
    catches: "list-counts",
    ...list,
    result: (it) => it.totalSize = it.tasks.length,
  },
  "a list ignores pageSize": {
    catches: "list-paging list-negative-size list-size-range",
    ...list,
    ...ignoring("pageSize"),
  },
  "a list ignores pageToken": {
    catches: "list-paging list-bad-token",
    ...list,
    ...ignoring("pageToken"),
  },
  "a list ignores status": {
    catches: "list-status list-bad-state",
    ...list,
    ...ignoring("status"),
  },
  "a list ignores statusTimestampAfter": {
    catches: "list-after list-bad-time",
    ...list,
    ...ignoring("statusTimestampAfter"),
  },
  "a list leaves out the task at the very time": {
    catches: "list-after-inclusive",
    ...list,
    result(it, { params }) {
      it.tasks = it.tasks.filter((task: typeof it) =>
        task.status.timestamp !== params.statusTimestampAfter
      );
    },
  },
  "a list always has artifacts": {
    catches: "list-no-artifacts",
    ...list,
    request: ({ params }) => params.includeArtifacts = true,
  },
  "a list has empty artifacts": {
    catches: "list-no-artifacts",
    ...list,
    result: ({ tasks }) => {
      for (const it of tasks) it.artifacts ??= [];
    },
  },
  "a list never has artifacts": {
    catches: "list-artifacts",
    ...list,
    ...ignoring("includeArtifacts"),
  },
  "a list ignores historyLength": {
    catches: "list-history-length",
    ...list,
    ...ignoring("historyLength"),
  },
  "a page may be of any size": { catches: "list-large-size", ...list, ...accepting(EMPTY) },
};
