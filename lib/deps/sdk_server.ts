export {
  AgentCard,
  Extensions,
  formatSSEEvent,
  Message,
  Part,
  Role,
  SSE_HEADERS,
  Task,
  TaskArtifactUpdateEvent,
  TaskState,
  TaskStatusUpdateEvent,
} from "npm:@a2a-js/sdk@1.3.0";
export type {
  CancelTaskRequest,
  DeleteTaskPushNotificationConfigRequest,
  GetTaskPushNotificationConfigRequest,
  GetTaskRequest,
  ListTasksRequest,
  ListTasksResponse,
  SendMessageRequest,
  StreamResponse,
  SubscribeToTaskRequest,
  TaskPushNotificationConfig,
} from "npm:@a2a-js/sdk@1.3.0";
export {
  A2A_ERROR_CODE,
  ContentTypeNotSupportedError,
  JsonRpcRequestMalformedError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  toJsonRpcError,
  toRestErrorBody,
  UnsupportedOperationError,
} from "npm:@a2a-js/sdk@1.3.0/errors";
export {
  AgentEvent,
  DefaultRequestHandler,
  defaultServerCallContextBuilder,
  InMemoryPushNotificationStore,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ResultManager,
  STATE_HEADERS_KEY,
  V1PushNotificationSerializer,
  validateVersion,
} from "npm:@a2a-js/sdk@1.3.0/server";
export type {
  A2ARequestHandler,
  AgentExecutor,
  PushNotificationSender,
  RequestHeaders,
  ServerCallContext,
  StoredPushNotificationConfig,
  User,
} from "npm:@a2a-js/sdk@1.3.0/server";
export {
  LegacyJsonRpcTransportHandler,
  V03PushNotificationSerializer,
} from "npm:@a2a-js/sdk@1.3.0/compat/v0_3/server";
