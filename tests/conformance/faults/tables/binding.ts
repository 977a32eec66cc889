import { accepting, type Fault, type Faults, onTask, recoding, refusing, TASK } from "../fault.ts";
import type { Call, Json } from "../proxy.ts";

const asCurrent = { request: ({ headers }: Call) => headers.set("a2a-version", "1.0") };
const rest: Partial<Fault> = { bindings: ["rest"] };
/** The proxy passes gRPC by, so gRPC is the binding that the faulty one is compared with. */
const pair: Partial<Fault> = { bindings: ["jsonrpc", "grpc"] };

export const BINDING_FAULTS: Faults = {
  "the version is ignored": {
    catches: "version-unsupported version-stream version-minor version-legacy",
    ...asCurrent,
  },
  "the version is ignored on sends": { catches: "version-send", on: "send_message", ...asCurrent },
  "the version is ignored on gRPC": {
    catches: "version-metadata",
    bindings: ["grpc"],
    metadata: (it) => it["a2a-version"] &&= "1.0",
  },
  "a patch version is refused": {
    catches: "version-patch",
    request: ({ headers }) => headers.get("a2a-version") === "1.0.1" && refusing(-32009).request(),
  },
  "no version means 1.0": {
    catches: "version-missing",
    ...asCurrent,
    card: (it) =>
      it.supportedInterfaces = it.supportedInterfaces.filter((each: Json) =>
        each.protocolVersion === "1.0"
      ),
  },

  "ids come back as text": {
    catches: "jsonrpc-ids rule/jsonrpc-id",
    envelope: (it) => it.id = String(it.id),
  },
  "a parse error has the wrong code": {
    catches: "jsonrpc-parse-error",
    ...recoding(-32700, -32603),
  },
  "an invalid request has the wrong code": {
    catches: "jsonrpc-not-a-request jsonrpc-invalid-request",
    ...recoding(-32600, -32603),
  },
  "an unknown method has the wrong code": {
    catches: "jsonrpc-unknown-method",
    ...recoding(-32601, -32004),
  },
  "bad params are accepted": {
    catches: "jsonrpc-invalid-params jsonrpc-missing-param",
    ...accepting(TASK),
  },
  "errors have no details": { catches: "jsonrpc-error-info", error: (it) => delete it.data },

  "errors have no details on HTTP+JSON": {
    catches: "rest-error-info rule/error-info",
    ...rest,
    error: (it) => delete it.details,
  },
  "errors have no details on gRPC": {
    catches: "grpc-error-info rule/error-info",
    bindings: ["grpc"],
    metadata: (it) => delete it["grpc-status-details-bin"],
  },
  "a body that is not JSON is the server's error": {
    catches: "rest-bad-json",
    ...rest,
    head: (it) => it.status === 400 && (it.status = 500),
  },
  "HTTP+JSON answers in plain JSON": {
    catches: "rest-media-type",
    ...rest,
    head: ({ headers }) => headers.set("content-type", "application/json"),
  },
  "HTTP+JSON takes only plain JSON": {
    catches: "rest-request-type",
    ...rest,
    route: ({ headers }) =>
      headers.get("content-type") === "application/a2a+json"
        ? new Response(null, { status: 415 })
        : undefined,
  },
  "query parameters are ignored": {
    catches: "list-context get-history-length",
    ...rest,
    request: ({ url }) => url.search = "",
  },

  "one binding gives another state": {
    catches: "bindings-task",
    ...pair,
    on: "get_task",
    ...onTask((it) => it.status.state = "TASK_STATE_FAILED"),
  },
  "one binding lacks ListTasks": {
    catches: "bindings-operations",
    ...pair,
    on: "list_tasks",
    ...refusing(-32601),
  },
  "one binding gives another error": {
    catches: "bindings-errors",
    ...pair,
    on: "cancel_task",
    ...recoding(-32001, -32002),
  },
};
