/** Conduct that is odd, but that A2A 0.3 allows or contradicts itself about. */
import { accepting, listingIn03, recoding, refusing } from "../fault.ts";
import type { Json } from "../proxy.ts";
import type { Variant } from "./v1.ts";

/** Puts a stream's first status in place of its Task. */
function asUpdate(envelope: Json) {
  const { kind, id: taskId, contextId, status } = envelope.result ?? {};
  if (kind !== "task") return;
  envelope.result = { kind: "status-update", taskId, contextId, status, final: false };
}

export const LAWFUL_IN_03: Record<string, Variant> = {
  "errors have codes of the agent's own": {
    error: (it) => it.code > -32010 && (it.code = -32050),
    warns: "standard-error-codes",
    keeps: "get-unknown cancel-unknown cancel-ended send-ended-task subscribe-unknown",
  },
  "errors on HTTP+JSON have only a status": {
    binding: "rest",
    envelope(it) {
      if (typeof it.code !== "number") return;
      for (const key of Object.keys(it)) delete it[key];
      it.detail = "No";
    },
    keeps: "get-unknown cancel-unknown cancel-ended send-ended-task subscribe-unknown",
  },
  "a list on HTTP+JSON is a bare array": {
    binding: "rest",
    ...listingIn03(),
    text: (it) => it.startsWith('{"tasks"') ? JSON.stringify(JSON.parse(it).tasks) : it,
    keeps: "list-v03",
  },
  "a blocking send is refused": {
    on: "send_message",
    request: ({ params }) => params.configuration?.blocking && refusing(-32004).request(),
    keeps: "send-result send-accepted get-task cancel-ended stream-complete push-create",
  },
  "every send blocks": {
    setup: "slow",
    on: "send_message",
    request: ({ params }) => params.configuration && (params.configuration.blocking = true),
    warns: "send-immediately",
    keeps: "send-blocks",
  },
  "a task id that the agent never gave starts a task": {
    request: async ({ params: { message }, ask }) =>
      message?.taskId && (await ask("tasks/get", { id: message.taskId })).error &&
      delete message.taskId,
    warns: "send-unknown-task stream-unknown-task",
    keeps: "send-ended-task",
  },
  "a stream begins with a status update": {
    setup: "question",
    on: ["send_streaming_message", "subscribe_to_task"],
    envelope: asUpdate,
    warns: "stream-first-event",
    keeps: "stream-complete stream-stored stream-answer",
  },
  "a resubscription gives only later updates": {
    setup: "slow",
    on: "subscribe_to_task",
    keep: (it) => it?.kind !== "task",
    keeps: "resubscribe-running",
  },
  "a resubscription is silent while the task waits": {
    setup: "question",
    on: "subscribe_to_task",
    keep: (it) => it?.kind !== "task",
    keeps: "id-context-inferred answer-latest push-delivered",
  },
  "the optional methods are missing": {
    setup: "question",
    on: ["subscribe_to_task", "get_push_config", "list_push_configs", "delete_push_config"],
    ...refusing(-32601),
    warns: "resubscribe-implemented push-methods-implemented",
    keeps: "push-create push-delivered push-final-state id-context-inferred",
  },
  "cancelling a completed task gives the task": {
    on: "cancel_task",
    async request({ ask, params }) {
      const { result } = await ask("tasks/get", params);
      return result?.status.state === "completed" && { result };
    },
    warns: "standard-error-codes",
    keeps: "cancel-ended",
  },
  "the card has no preferredTransport, and times have no zone": {
    card: (it) => delete it.preferredTransport,
    text: (it) => it.replaceAll('Z"', '"'),
    warns: "card-preferred-transport rule/card-binding rule/timestamp-unclear",
    keeps: "send-result stream-order",
  },
  "notifications are status updates of the agent's own form": {
    setup: "question",
    webhook: (it) => it.body = { taskId: it.body.id, status: it.body.status },
    warns: "rule/field-required",
    keeps: "push-delivered push-final-state",
  },
  "only an active task is found by a cancellation": {
    setup: "question",
    ...recoding(-32002, -32001),
    warns: "standard-error-codes",
    keeps: "cancel-ended cancel-twice",
  },
  "an unknown task has an empty list of configs": {
    on: "list_push_configs",
    ...accepting([]),
    warns: "push-unknown-task",
    keeps: "push-list",
  },
  "a webhook can only come with a message": {
    on: ["create_push_config", "get_push_config", "list_push_configs", "delete_push_config"],
    ...refusing(-32601),
    warns: "push-methods-implemented",
    keeps: "push-unknown-task",
  },
  "a streamed answer has a Message among its updates": {
    setup: "question",
    on: "send_streaming_message",
    envelope(it, { params }) {
      if (!params.message.taskId || it.result?.kind !== "artifact-update") return;
      const parts = [{ kind: "text", text: "Thanks" }];
      it.result = { kind: "message", messageId: crypto.randomUUID(), role: "agent", parts };
    },
    keeps: "stream-answer",
  },
};
