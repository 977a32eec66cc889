// Faults in what an agent keeps: after a refusal, chunks, a second turn, or on a later page.
import { type Faults, onTask, recoding, refusing } from "../fault.ts";
import type { Call, Json } from "../proxy.ts";

const get = { on: "get_task" } as const;
const send = { on: "send_message" } as const;
const DRAFT = { artifactId: "draft", parts: [{ text: "A draft" }] };
const isFile = (part: Json) => part.raw !== undefined;

/** Shows the messages that the agent refused in the history of their task, or in a listed task. */
function keepingRefused() {
  const refused: Json[] = [];
  return {
    error: (_: Json, { params }: Call) => params.message && refused.push(params.message),
    result(it: Json, { operation }: Call) {
      const status = { state: "TASK_STATE_SUBMITTED" };
      it.tasks?.push(...refused.map((message) => ({ id: "kept", status, history: [message] })));
      if (operation !== "get_task") return;
      it.history = [...it.history ?? [], ...refused.filter(({ taskId }) => taskId === it.id)];
    },
  };
}

/** Applies a historyLength of 1 by keeping the first message. */
function keepingOldest() {
  const cut = new WeakSet<Call>();
  return {
    request(call: Call) {
      const holder = call.params.configuration ?? call.params;
      if (holder.historyLength === 1 && cut.add(call)) delete holder.historyLength;
    },
    result(it: Json, call: Call) {
      if (cut.has(call)) (it.tasks ?? [it.task]).forEach((task: Json) => task?.history?.splice(1));
    },
  };
}

/** Empties the stored history of a task once a call has asked for none of it. */
function cuttingHistory(operation: string) {
  const cut = new Set<string>();
  return onTask((it, call) => {
    const { historyLength } = call.params.configuration ?? call.params;
    if (call.operation === operation && historyLength === 0) cut.add(it.id);
    if (cut.has(it.id)) delete it.history;
  });
}

/** Lets a cancelled task complete after all, once it has been read as cancelled. */
function revivingCanceled() {
  const read = new Map<string, number>();
  return onTask((it) => {
    if (it.status.state !== "TASK_STATE_CANCELED") return;
    if (read.set(it.id, (read.get(it.id) ?? 0) + 1).get(it.id)! > 1) {
      it.status.state = "TASK_STATE_COMPLETED";
    }
  });
}

export const STORAGE_FAULTS: Faults = {
  "refused messages are stored": {
    catches: "refusal-ended-task refusal-wrong-context refusal-no-task",
    setup: "question",
    ...keepingRefused(),
  },
  "a send's historyLength cuts the store": {
    catches: "send-history-stored",
    ...cuttingHistory("send_message"),
  },
  "GetTask's historyLength cuts the store": {
    catches: "get-repeatable",
    ...cuttingHistory("get_task"),
  },
  "a cancelled task completes after all": {
    catches: "cancel-lasts",
    setup: "slow",
    ...get,
    ...revivingCanceled(),
  },
  "only the last chunk is stored": {
    catches: "stream-chunks",
    setup: "chunks",
    ...get,
    ...onTask((it) => it.artifacts?.[0].parts.splice(0, 1)),
  },
  "chunks are streamed without append": {
    catches: "stream-chunks",
    setup: "chunks",
    result: (it) => delete it.artifactUpdate?.append,
  },
  "the first turn's artifact is lost": {
    catches: "answer-keeps-artifacts",
    setup: "question",
    ...onTask((it) => it.status.state.endsWith("REQUIRED") && (it.artifacts = [DRAFT])),
  },
  "the first turn's history is lost": {
    catches: "answer-history",
    setup: "question",
    ...get,
    ...onTask((it) => it.status.state.endsWith("COMPLETED") && it.history.shift()),
  },
  "a subscription begins without the artifacts so far": {
    catches: "subscribe-current",
    setup: "question",
    ...get,
    ...onTask((it) => it.artifacts ??= [DRAFT]),
  },

  "a file that the card accepts is refused": {
    catches: "send-parts",
    ...send,
    request: ({ params }) => params.message.parts?.some(isFile) && refusing(-32005).request(),
  },
  "a file is stored as base64 twice over": {
    catches: "send-parts-intact",
    ...send,
    ...onTask((it) =>
      it.history?.[0].parts.filter(isFile).forEach((p: Json) => p.raw = btoa(p.raw))
    ),
  },
  "the keys of data are put in camel case": {
    catches: "send-parts-intact",
    text: (it) => it.replaceAll("a2ash_test", "a2ashTest"),
  },
  "only the text of a message is stored": {
    catches: "send-history-text",
    ...send,
    ...onTask((it) => it.history?.[0].parts.splice(1)),
  },
  "a full configuration is refused": {
    catches: "send-configuration",
    ...send,
    request: ({ params }) =>
      params.configuration?.historyLength === 1 && refusing(-32602).request(),
  },
  "an unknown id of the agent's own form is called malformed": {
    catches: "get-unknown-form",
    ...recoding(-32001, -32602),
  },

  "later pages count only what is left": {
    catches: "list-pages-agree",
    on: "list_tasks",
    result: (it, { params }) => params.pageToken && it.totalSize--,
  },
  "later pages ignore historyLength": {
    catches: "list-pages-agree",
    on: "list_tasks",
    request: ({ params }) => params.pageToken && delete params.historyLength,
  },
  "later pages ignore the filter": {
    catches: "list-status",
    setup: "question",
    on: "list_tasks",
    result({ tasks }, { params }) {
      if (params.pageToken && params.status) tasks[0].status.state = "TASK_STATE_CANCELED";
    },
  },
  "a full last page has a token": {
    catches: "list-full-page",
    on: "list_tasks",
    request: ({ params }) =>
      params.pageToken === "end" &&
      { result: { tasks: [], nextPageToken: "", pageSize: 1, totalSize: 3 } },
    result: (it) => it.tasks.length === it.pageSize && (it.nextPageToken ||= "end"),
  },
  "filters need a context": {
    catches: "list-unscoped-filters",
    on: "list_tasks",
    request: ({ params }) => params.contextId || delete params.status,
  },
  "a config is found under any task": {
    catches: "push-other-task",
    on: ["create_push_config", "get_push_config"],
    request: sameTask(),
  },
  "a status is stamped when it is read": {
    catches: "get-timestamp",
    ...get,
    result: ({ status }) => status.timestamp = new Date().toISOString(),
  },
  "a cancelled task comes back in a new context": {
    catches: "cancel-context",
    setup: "question",
    on: "cancel_task",
    result: (it) => it.contextId = "new",
  },
  "every status message has the same id": {
    catches: "id-status-message",
    setup: "question",
    ...onTask(({ status }) => status.message && (status.message.messageId = "same")),
  },
  "a send and a list keep the oldest message": {
    catches: "answer-history-recent list-history-recent",
    setup: "question",
    on: ["send_message", "list_tasks"],
    ...keepingOldest(),
  },
  "a stream's question has no message": {
    catches: "stream-status-message",
    setup: "question",
    on: "send_streaming_message",
    result: (it) => delete it.statusUpdate?.status.message,
  },
  "a subscription's Task has lost its question": {
    catches: "subscribe-current",
    setup: "question",
    on: "subscribe_to_task",
    result: (it) => delete it.task?.status.message,
  },
  "totalSize ignores the filter by time": {
    catches: "list-after",
    on: "list_tasks",
    result: (it, { params }) => params.statusTimestampAfter && (it.totalSize = 3),
  },
  "notifications name another context": {
    catches: "push-context",
    setup: "question",
    webhook: ({ body }) => Object.values<Json>(body)[0].contextId = "other",
  },
};

/** Sends every call to the task that the first one named. */
function sameTask() {
  const firstOfAgent = new Map<string, string>();
  return ({ params, url }: Call) => {
    params.taskId = firstOfAgent.get(url.host) ?? params.taskId;
    firstOfAgent.set(url.host, params.taskId);
  };
}
