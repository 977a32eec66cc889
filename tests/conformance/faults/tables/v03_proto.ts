// Faults on HTTP+JSON and gRPC of A2A 0.3, which have the shapes of its proto and not of its JSON-RPC.
import { type Fault, type Faults, listingIn03, trusting } from "../fault.ts";
import type { Json } from "../proxy.ts";

const rest: Partial<Fault> = { bindings: ["rest"] };
const grpc: Partial<Fault> = { bindings: ["grpc"] };
const send = { via: "send-result", on: "send_message" } as const;
const stream = { via: "stream-established", on: "send_streaming_message" } as const;
const TASK = { id: "made-up", contextId: "made-up", status: { state: "TASK_STATE_FAILED" } };

export const PROTO_FAULTS: Faults = {
  "a list has a task twice": {
    catches: "list-v03",
    ...rest,
    ...listingIn03(),
    result: ({ tasks }) => tasks?.push(...tasks),
  },
  "a list has only ids": {
    catches: "list-v03",
    ...rest,
    ...listingIn03(),
    result: (it) => it.tasks &&= it.tasks.map(({ id }: Json) => id),
  },
  "a list checks no credentials": {
    catches: "auth-list-v03 isolation-list-v03",
    setup: "guarded",
    ...rest,
    ...listingIn03(trusting.request),
  },

  "a message on HTTP+JSON has parts instead of content": {
    catches: "rule/field-required",
    ...rest,
    ...send,
    setup: "message",
    text: (it) => it.replace('"content"', '"parts"'),
  },
  "a state on HTTP+JSON is spelt as on JSON-RPC": {
    catches: "rule/enum-value",
    ...rest,
    ...send,
    text: (it) => it.replace("TASK_STATE_COMPLETED", "completed"),
  },
  "a cancelled state on HTTP+JSON is spelt as in 1.0": {
    catches: "rule/enum-value",
    ...rest,
    via: "cancel-task",
    setup: "question",
    text: (it) => it.replace("CANCELLED", "CANCELED"),
  },
  "a send's task on HTTP+JSON is not wrapped": {
    catches: "rule/response-wrapper",
    ...rest,
    ...send,
    envelope: (it) => Object.assign(it, it.task, { task: undefined }),
  },
  "historyLength in the query is ignored": {
    catches: "get-history-length",
    ...rest,
    setup: "question",
    request: ({ url }) => url.search = "",
  },
  "a config on HTTP+JSON is read back with another token": {
    catches: "push-settings",
    ...rest,
    on: "get_push_config",
    result: (it) => it.pushNotificationConfig.token = "other",
  },
  "a config on HTTP+JSON is named after another task": {
    catches: "push-get",
    ...rest,
    on: "get_push_config",
    result: (it) => it.name = it.name.replace(/(?<=tasks\/)[^/]+/, "other"),
  },
  "an ended task on HTTP+JSON takes messages": {
    catches: "send-ended-task",
    ...rest,
    on: "send_message",
    request: ({ params }) => delete params.message.taskId,
  },
  "a completed task on HTTP+JSON can be cancelled": {
    catches: "cancel-ended",
    ...rest,
    on: "cancel_task",
    envelope: (it) => Object.assign(it, TASK, { code: undefined, error: undefined }),
    head: (it) => it.status = 200,
  },

  "a task on gRPC has its resource name for an id": {
    catches: "get-task",
    ...grpc,
    on: "get_task",
    grpcResponse: (it) => it.id = `tasks/${it.id}`,
  },
  "a state on gRPC is left unspecified": {
    catches: "get-ended",
    ...grpc,
    on: "get_task",
    grpcResponse: (it) => delete it.status.state,
  },
  "a reply on gRPC has no role": {
    catches: "rule/field-required",
    ...grpc,
    ...send,
    setup: "message",
    grpcResponse: (it) => delete it.message.role,
  },
  "no update is final on gRPC": {
    catches: "rule/stream-final",
    ...grpc,
    ...stream,
    grpcResponse: (it) => delete it.statusUpdate?.final,
  },
  "chunks on gRPC are streamed without append": {
    catches: "stream-chunks",
    ...grpc,
    setup: "chunks",
    grpcResponse: (it) => delete it.artifactUpdate?.append,
  },
  "historyLength is ignored on gRPC": {
    catches: "get-history-length send-history-length",
    ...grpc,
    setup: "question",
    grpcRequest: (it) => delete (it.configuration ?? it).historyLength,
  },
  "blocking is ignored on gRPC": {
    catches: "send-blocks",
    ...grpc,
    setup: "slow",
    grpcRequest: (it) => delete it.configuration?.blocking,
  },
  "a config on gRPC is read back with another token": {
    catches: "push-settings",
    ...grpc,
    on: "get_push_config",
    grpcResponse: (it) => it.pushNotificationConfig.token = "other",
  },
  "a file on gRPC loses its media type": {
    catches: "send-parts-intact",
    ...grpc,
    on: "send_message",
    grpcResponse: ({ task }) =>
      task.history[0].content.forEach((part: Json) => delete part.file?.mimeType),
  },
};
