import { type BindingTraits, traitsOf } from "./endpoint.ts";
import type {
  AgentCard,
  Binding,
  ListTaskPushNotificationConfigsResponse,
  ListTasksResponse,
  SendMessageResponse,
  StreamResponse,
  Task,
  TaskPushNotificationConfig,
  Version,
} from "./types.ts";

/**
 * The result of each operation, keyed by its name in ACTS, the format of A2A's conformance tests.
 * The result of a streaming operation is all its events.
 */
export interface OperationResults {
  /** SendMessage. */
  send_message: SendMessageResponse;
  /** SendStreamingMessage. */
  send_streaming_message: StreamResponse[];
  /** GetTask. */
  get_task: Task;
  /** ListTasks. */
  list_tasks: ListTasksResponse;
  /** CancelTask. */
  cancel_task: Task;
  /** SubscribeToTask. */
  subscribe_to_task: StreamResponse[];
  /** CreateTaskPushNotificationConfig. */
  create_push_config: TaskPushNotificationConfig;
  /** GetTaskPushNotificationConfig. */
  get_push_config: TaskPushNotificationConfig;
  /** ListTaskPushNotificationConfigs. */
  list_push_configs: ListTaskPushNotificationConfigsResponse;
  /** DeleteTaskPushNotificationConfig. */
  delete_push_config: unknown;
  /** GetExtendedAgentCard. */
  get_extended_agent_card: AgentCard;
}

/** The ACTS name of an operation. */
export type OperationName = keyof OperationResults;

/** What each binding calls an operation in one version. `rest` is a verb and a path. */
export type Spellings = Record<BindingTraits["spelling"], string>;

/** A row of the operations table. */
export interface Operation {
  /** Its spellings in 1.0 (A2A §5.3). */
  "1.0": Spellings;
  /** Its spellings in 0.3, if it existed then. */
  "0.3"?: Spellings;
  /** The name of its params' type in the data model. */
  request: string;
  /** The name of its result's type, or of each event's, in the data model. */
  response: string;
  /** A `read` is safe to repeat; a `send` may start work. */
  effect: "read" | "write" | "send";
  streams?: true;
}

function v1(method: string, rest: string): Spellings {
  return { jsonrpc: method, grpc: method, rest };
}

function v03(jsonrpc: string, grpc: string, rest: string): Spellings {
  return { jsonrpc, grpc, rest };
}

const CONFIGS = "/tasks/{taskId}/pushNotificationConfigs";

/** The eleven operations of A2A. */
export const OPERATIONS: Readonly<Record<OperationName, Operation>> = {
  send_message: {
    "1.0": v1("SendMessage", "POST /message:send"),
    "0.3": v03("message/send", "SendMessage", "POST /v1/message:send"),
    request: "SendMessageRequest",
    response: "SendMessageResponse",
    effect: "send",
  },
  send_streaming_message: {
    "1.0": v1("SendStreamingMessage", "POST /message:stream"),
    "0.3": v03("message/stream", "SendStreamingMessage", "POST /v1/message:stream"),
    request: "SendMessageRequest",
    response: "StreamResponse",
    effect: "send",
    streams: true,
  },
  get_task: {
    "1.0": v1("GetTask", "GET /tasks/{id}"),
    "0.3": v03("tasks/get", "GetTask", "GET /v1/tasks/{id}"),
    request: "GetTaskRequest",
    response: "Task",
    effect: "read",
  },
  list_tasks: {
    "1.0": v1("ListTasks", "GET /tasks"),
    request: "ListTasksRequest",
    response: "ListTasksResponse",
    effect: "read",
  },
  cancel_task: {
    "1.0": v1("CancelTask", "POST /tasks/{id}:cancel"),
    "0.3": v03("tasks/cancel", "CancelTask", "POST /v1/tasks/{id}:cancel"),
    request: "CancelTaskRequest",
    response: "Task",
    effect: "write",
  },
  subscribe_to_task: {
    "1.0": v1("SubscribeToTask", "POST /tasks/{id}:subscribe"),
    "0.3": v03("tasks/resubscribe", "TaskSubscription", "GET /v1/tasks/{id}:subscribe"),
    request: "SubscribeToTaskRequest",
    response: "StreamResponse",
    effect: "read",
    streams: true,
  },
  create_push_config: {
    "1.0": v1("CreateTaskPushNotificationConfig", `POST ${CONFIGS}`),
    "0.3": v03(
      "tasks/pushNotificationConfig/set",
      "CreateTaskPushNotificationConfig",
      `POST /v1${CONFIGS}`,
    ),
    request: "CreateTaskPushNotificationConfigRequest",
    response: "TaskPushNotificationConfig",
    effect: "write",
  },
  get_push_config: {
    "1.0": v1("GetTaskPushNotificationConfig", `GET ${CONFIGS}/{id}`),
    "0.3": v03(
      "tasks/pushNotificationConfig/get",
      "GetTaskPushNotificationConfig",
      `GET /v1${CONFIGS}/{id}`,
    ),
    request: "GetTaskPushNotificationConfigRequest",
    response: "TaskPushNotificationConfig",
    effect: "read",
  },
  list_push_configs: {
    "1.0": v1("ListTaskPushNotificationConfigs", `GET ${CONFIGS}`),
    "0.3": v03(
      "tasks/pushNotificationConfig/list",
      "ListTaskPushNotificationConfig",
      `GET /v1${CONFIGS}`,
    ),
    request: "ListTaskPushNotificationConfigsRequest",
    response: "ListTaskPushNotificationConfigsResponse",
    effect: "read",
  },
  delete_push_config: {
    "1.0": v1("DeleteTaskPushNotificationConfig", `DELETE ${CONFIGS}/{id}`),
    "0.3": v03(
      "tasks/pushNotificationConfig/delete",
      "DeleteTaskPushNotificationConfig",
      `DELETE /v1${CONFIGS}/{id}`,
    ),
    request: "DeleteTaskPushNotificationConfigRequest",
    response: "Empty",
    effect: "write",
  },
  get_extended_agent_card: {
    "1.0": v1("GetExtendedAgentCard", "GET /extendedAgentCard"),
    "0.3": v03("agent/getAuthenticatedExtendedCard", "GetAgentCard", "GET /v1/card"),
    request: "GetExtendedAgentCardRequest",
    response: "AgentCard",
    effect: "read",
  },
};

/** Every operation's ACTS name. */
export const OPERATION_NAMES = Object.keys(OPERATIONS) as readonly OperationName[];

/** The full name of the gRPC service in each version. */
export const GRPC_SERVICES: Readonly<Record<Version, string>> = {
  "1.0": "lf.a2a.v1.A2AService",
  "0.3": "a2a.v1.A2AService",
};

/** An operation's method name, for messages. HTTP+JSON has none, and borrows gRPC's. */
export function methodName(operation: OperationName, version: Version, binding?: Binding): string {
  const spellings = OPERATIONS[operation][version] ?? OPERATIONS[operation]["1.0"];
  return traitsOf(binding).envelope ? spellings.jsonrpc : spellings.grpc;
}

/** The operation with this ACTS name (`get_task`) or method name (`GetTask`). */
export function findOperation(name: string): OperationName | undefined {
  return OPERATION_NAMES.find((key) => key === name || OPERATIONS[key]["1.0"].jsonrpc === name);
}
