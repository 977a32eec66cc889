// Faults in the shapes and methods of A2A 0.3 itself, behind the demo agent's own 0.3 side.
import { accepting, type Faults, ignoring, recoding, refusing, shifting } from "../fault.ts";
import type { Call, Json } from "../proxy.ts";
import { PROTO_FAULTS } from "./v03_proto.ts";

const send = { via: "send-result", on: "send_message" } as const;
const stream = { via: "stream-established", on: "send_streaming_message" } as const;
const TASK = { kind: "task", id: "made-up", contextId: "made-up", status: { state: "failed" } };
const isUpdate = (event: Json) => event.kind === "status-update";

const FAULTS: Faults = {
  "the card has no protocolVersion": {
    catches: "card-protocol-version",
    card: (it) => delete it.protocolVersion,
  },
  "the card has no preferredTransport": {
    catches: "card-preferred-transport",
    card: (it) => delete it.preferredTransport,
  },
  "the main interface is not among the others": {
    catches: "card-main-interface",
    card: (it) => it.additionalInterfaces.shift(),
  },
  "the main URL speaks another transport than the card says": {
    catches: "send-implemented",
    bindings: ["rest"],
    card: (it) => Object.assign(it, { preferredTransport: "HTTP+JSON", additionalInterfaces: [] }),
    route: ({ url }) => url.includes("/v1/") ? new Response(null, { status: 404 }) : undefined,
  },
  "the card has no name": {
    catches: "card-available rule/field-required",
    card: (it) => delete it.name,
  },
  "a remote interface has no TLS": {
    catches: "card-tls",
    card: (it) => it.additionalInterfaces[1].url = "http://example.invalid/",
  },

  "a task has no kind": { catches: "rule/field-required", ...send, result: (it) => delete it.kind },
  "a part has a type instead of a kind": {
    catches: "rule/field-required",
    ...send,
    text: (it) => it.replaceAll('"kind":"text"', '"type":"text"'),
  },
  "an event's kind is misspelt": {
    catches: "rule/enum-value",
    ...stream,
    text: (it) => it.replace("status-update", "statusUpdate"),
  },
  "a state is spelt as in 1.0": {
    catches: "rule/enum-value",
    ...send,
    result: (it) => it.status.state = "TASK_STATE_COMPLETED",
  },
  "a result is wrapped as in 1.0": {
    catches: "rule/version-shape",
    ...send,
    envelope: (it) => it.result = { task: it.result },
  },
  "a timestamp has no zone": {
    catches: "rule/timestamp-unclear",
    ...send,
    text: (it) => it.replace('Z"', '"'),
  },
  "local time is marked Z": { catches: "rule/timestamp-local", ...send, text: shifting(120) },
  "a timestamp is not ISO 8601": {
    catches: "rule/timestamp-format",
    ...send,
    result: (it) => it.status.timestamp = new Date().toUTCString(),
  },
  "two artifacts share an id": {
    catches: "rule/artifact-id",
    ...send,
    result: (it) => it.artifacts.push(it.artifacts[0]),
  },
  "JSON-RPC has the media type of 1.0": {
    catches: "rule/content-type",
    ...send,
    head: ({ headers }) => headers.set("content-type", "application/a2a+json"),
  },

  "updates have no final": {
    catches: "rule/field-required",
    ...stream,
    result: (it) => delete it.final,
  },
  "no update is final": {
    catches: "rule/stream-final",
    ...stream,
    result: (it) => it.final &&= false,
  },
  "no update is final on HTTP+JSON": {
    catches: "rule/stream-final",
    ...stream,
    bindings: ["rest"],
    result: (it) => delete it.statusUpdate?.final,
  },
  "every update is final": {
    catches: "rule/stream-final",
    ...stream,
    setup: "slow",
    result: (it) => isUpdate(it) && (it.final = true),
  },
  "a question is not final": {
    catches: "stream-final-question",
    setup: "question",
    result: (it) => it.final &&= false,
  },
  "every chunk is the last": {
    catches: "rule/chunk-after-last",
    ...stream,
    setup: "chunks",
    result: (it) => it.artifact && (it.lastChunk = true),
  },

  "blocking is ignored": {
    catches: "send-blocks",
    setup: "slow",
    on: "send_message",
    request: ({ params }) => params.configuration.blocking = false,
  },
  "a malformed send is accepted": {
    catches: "send-malformed",
    on: "send_message",
    ...accepting(TASK),
  },
  "historyLength 0 means no limit": {
    catches: "get-history-zero",
    on: "get_task",
    ...ignoring("historyLength"),
  },
  "an unknown task has a code of the agent's own": {
    catches: "standard-error-codes",
    ...recoding(-32001, -32050),
  },
  "an unknown task is the server's error on HTTP+JSON": {
    catches: "get-unknown cancel-unknown",
    bindings: ["rest"],
    head: (it) => it.status === 404 && (it.status = 500),
    envelope: (it) => Object.assign(it, { code: undefined, error: undefined }),
  },
  "an unknown task is the server's error on gRPC": {
    catches: "get-unknown",
    bindings: ["grpc"],
    metadata(it) {
      it["grpc-status"] &&= "13";
      delete it["grpc-status-details-bin"];
    },
  },
  "a body that is not JSON is the server's error": {
    catches: "rest-bad-json",
    bindings: ["rest"],
    head: (it) => it.status === 400 && (it.status = 500),
  },
  "one binding gives another state": {
    catches: "bindings-task",
    bindings: ["jsonrpc", "grpc"],
    on: "get_task",
    result: (it) => it.status.state = "failed",
  },
  "one binding checks no credentials": {
    catches: "auth-bindings",
    setup: "guarded",
    bindings: ["jsonrpc", "grpc"],
    request: ({ headers }: Call) => headers.set("authorization", "Bearer itk-valid-token"),
  },

  "a resubscription misses the end": {
    catches: "resubscribe-running",
    setup: "slow",
    on: "subscribe_to_task",
    keep: (it) => !it.final,
  },
  "a resubscription to an ended task shows it running": {
    catches: "resubscribe-ended",
    on: "subscribe_to_task",
    ...accepting({ ...TASK, status: { state: "working" } }),
  },
  "there is no tasks/resubscribe": {
    catches: "resubscribe-implemented",
    on: "subscribe_to_task",
    ...refusing(-32601),
  },
  "configs cannot be listed": {
    catches: "push-methods-implemented",
    on: "list_push_configs",
    ...refusing(-32601),
  },
  "a config that is set again is kept twice": {
    catches: "push-update",
    on: "create_push_config",
    request: ({ params: { pushNotificationConfig: it } }) =>
      it.url.endsWith("/new") && (it.id += 2),
  },
  "a deletion gives an object": {
    catches: "push-delete-result",
    on: "delete_push_config",
    envelope: (it) => it.result = {},
  },
  "a list of configs is wrapped as in 1.0": {
    catches: "rule/field-type",
    via: "push-list",
    on: "list_push_configs",
    envelope: (it) => it.result = { configs: it.result },
  },
  "notifications have no token": {
    catches: "push-token",
    setup: "slow",
    webhook: ({ headers }) => headers.delete("x-a2a-notification-token"),
  },
  "undeclared push is an internal error": {
    catches: "push-undeclared-code",
    setup: "bare",
    ...recoding(-32003, -32603),
  },
  "undeclared push is served": {
    catches: "push-undeclared",
    card: (it) => delete it.capabilities.pushNotifications,
  },
  "an undeclared extended card is served": {
    catches: "extended-card-undeclared",
    setup: "guarded",
    card: (it) => delete it.supportsAuthenticatedExtendedCard,
  },
  "a config cannot be read without its id": {
    catches: "push-get-default",
    on: "get_push_config",
    request: ({ params }) => !params.pushNotificationConfigId && refusing(-32602).request(),
  },
  "an unknown config id gives the first config": {
    catches: "push-get-unknown",
    on: "get_push_config",
    request: ({ params }) => params.pushNotificationConfigId = "stored",
  },
};

export const V03_FAULTS: Faults = Object.fromEntries(
  Object.entries({ ...FAULTS, ...PROTO_FAULTS }).map((
    [name, fault],
  ) => [name, { ...fault, v03: true }]),
);
