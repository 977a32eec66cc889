/** Lawful agents with rules of their own for what they keep, repeat and end. */
import { onTask, refusing } from "../fault.ts";
import type { Call, Json, Notification } from "../proxy.ts";
import type { Variant } from "./v1.ts";

/** Cancels a waiting task when another begins in its context. A cancelled task has no configs. */
function superseding() {
  const waiting = new Map<string, string>();
  return {
    async request({ operation, params: { message, taskId }, ask }: Call) {
      const id = message && !message.taskId && waiting.get(message.contextId);
      if (id) await ask("CancelTask", { id });
      if (!taskId) return;
      const { result } = await ask("GetTask", { id: taskId });
      if (result?.status.state !== "TASK_STATE_CANCELED") return;
      if (operation === "list_push_configs") return { result: {} };
      return refusing(operation === "create_push_config" ? -32004 : -32001).request();
    },
    result({ task }: Json, { operation }: Call) {
      if (operation === "send_message" && /INPUT/.test(task?.status.state)) {
        waiting.set(task.contextId, task.id);
      }
    },
  };
}

/** Takes a config whose URL the task already has for that same config. */
function oneConfigForEachUrl() {
  const ids = new Map<string, string>();
  return ({ operation, params }: Call) => {
    if (operation !== "create_push_config") return;
    const key = `${params.taskId} ${params.url}`;
    if (!ids.has(key)) ids.set(key, crypto.randomUUID());
    params.id = ids.get(key);
  };
}

/** Delivers each notification, and then all the earlier ones again, the latest first. */
function redelivering() {
  const sent = new Map<string, string[]>();
  return async ({ url, headers, body }: Notification) => {
    sent.set(url, [JSON.stringify(body), ...sent.get(url) ?? []]);
    for (const body of sent.get(url)!) await fetch(url, { method: "POST", headers, body });
    return false;
  };
}

export const POLICIES_IN_10: Record<string, Variant> = {
  "a new task cancels the one that waits in its context": {
    setup: "question",
    ...superseding(),
    keeps: "get-ended",
  },
  "a URL has one config, a history has only the agent's messages, and each Task is stamped": {
    setup: "question",
    request: oneConfigForEachUrl(),
    ...onTask((it) => {
      it.history &&= it.history.filter(({ role }: Json) => role === "ROLE_AGENT");
      it.metadata = { requestId: crypto.randomUUID() };
    }),
    warns: "answer-history",
    keeps: "push-list push-delete get-repeatable subscribe-same-events",
  },
  "notifications come again and out of order, and a list has whole seconds": {
    on: "list_tasks",
    webhook: redelivering(),
    text: (it) => it.replace(/\.\d+Z/g, ".000Z"),
    keeps: "push-own-task push-one-end push-content list-timestamps",
  },
};
