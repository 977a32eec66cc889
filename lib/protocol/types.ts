/** The A2A 1.0 data model, as it is written in JSON (A2A §4). */

/** A JSON object whose members have not been checked. */
export type JsonObject = Record<string, unknown>;

/** A way to carry A2A: one of the three standard bindings, or SLIM RPC. */
export type Binding = "jsonrpc" | "rest" | "grpc" | "slim";

/** A version of A2A that can be spoken. */
export type Version = "1.0" | "0.3";

/** Where a task is in its life, by its name on the wire. */
export type TaskState =
  | "TASK_STATE_UNSPECIFIED"
  | "TASK_STATE_SUBMITTED"
  | "TASK_STATE_WORKING"
  | "TASK_STATE_COMPLETED"
  | "TASK_STATE_FAILED"
  | "TASK_STATE_CANCELED"
  | "TASK_STATE_INPUT_REQUIRED"
  | "TASK_STATE_REJECTED"
  | "TASK_STATE_AUTH_REQUIRED";

/** A piece of content. It has exactly one of `text`, `raw` (base64), `url` and `data`. */
export type Part = {
  text?: string;
  raw?: string;
  url?: string;
  data?: unknown;
  filename?: string;
  mediaType?: string;
  metadata?: JsonObject;
};

/** One turn of a conversation. */
export type Message = {
  messageId: string;
  role: "ROLE_UNSPECIFIED" | "ROLE_USER" | "ROLE_AGENT";
  parts: Part[];
  contextId?: string;
  taskId?: string;
  metadata?: JsonObject;
  extensions?: string[];
  referenceTaskIds?: string[];
};

/** An output of a task. */
export type Artifact = {
  artifactId: string;
  parts: Part[];
  name?: string;
  description?: string;
  metadata?: JsonObject;
  extensions?: string[];
};

/** A task's state, with what the agent said on entering it. */
export type TaskStatus = { state: TaskState; message?: Message; timestamp?: string };

/** A unit of work that the agent keeps track of. */
export type Task = {
  id: string;
  status: TaskStatus;
  contextId?: string;
  artifacts?: Artifact[];
  history?: Message[];
  metadata?: JsonObject;
};

/** A change of a task's status. */
export type TaskStatusUpdateEvent = {
  taskId: string;
  contextId: string;
  status: TaskStatus;
  metadata?: JsonObject;
};

/** A new artifact, or a further chunk of one. */
export type TaskArtifactUpdateEvent = {
  taskId: string;
  contextId: string;
  artifact: Artifact;
  append?: boolean;
  lastChunk?: boolean;
  metadata?: JsonObject;
};

/** The answer to a send: a task, or a direct reply. */
export type SendMessageResponse = { task?: Task; message?: Message };

/** An event of a stream, or a push notification. It has exactly one member. */
export type StreamResponse = SendMessageResponse & {
  statusUpdate?: TaskStatusUpdateEvent;
  artifactUpdate?: TaskArtifactUpdateEvent;
};

/** A webhook that the agent calls when a task changes. */
export type TaskPushNotificationConfig = {
  url: string;
  id?: string;
  taskId?: string;
  token?: string;
  authentication?: { scheme: string; credentials?: string };
};

/** How the agent should treat a message. */
export type SendMessageConfiguration = {
  acceptedOutputModes?: string[];
  taskPushNotificationConfig?: TaskPushNotificationConfig;
  historyLength?: number;
  returnImmediately?: boolean;
};

/** The params of a send. */
export type SendMessageRequest = {
  message: Message;
  configuration?: SendMessageConfiguration;
  metadata?: JsonObject;
};

/** A page of tasks. */
export type ListTasksResponse = {
  tasks: Task[];
  nextPageToken: string;
  pageSize: number;
  totalSize: number;
};

/** A page of a task's webhooks. */
export type ListTaskPushNotificationConfigsResponse = {
  configs?: TaskPushNotificationConfig[];
  nextPageToken?: string;
};

/** One way to reach an agent, as its card declares it. */
export type AgentInterface = {
  url: string;
  protocolBinding: string;
  protocolVersion: string;
  tenant?: string;
};

/** Something that an agent can do. */
export type AgentSkill = {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples?: string[];
  inputModes?: string[];
  outputModes?: string[];
  securityRequirements?: SecurityRequirement[];
};

/** The optional features that an agent supports. */
export type AgentCapabilities = {
  streaming?: boolean;
  pushNotifications?: boolean;
  extendedAgentCard?: boolean;
  extensions?: { uri?: string; description?: string; required?: boolean; params?: JsonObject }[];
};

/** The endpoints and scopes of one OAuth 2 grant. */
export type OAuthFlow = {
  authorizationUrl?: string;
  deviceAuthorizationUrl?: string;
  tokenUrl?: string;
  refreshUrl?: string;
  scopes?: Record<string, string>;
  pkceRequired?: boolean;
};

/** A way to authenticate. It has exactly one member. */
export type SecurityScheme = {
  apiKeySecurityScheme?: { location: string; name: string; description?: string };
  httpAuthSecurityScheme?: { scheme: string; bearerFormat?: string; description?: string };
  oauth2SecurityScheme?: {
    flows: Partial<
      Record<
        "authorizationCode" | "clientCredentials" | "deviceCode" | "implicit" | "password",
        OAuthFlow
      >
    >;
    oauth2MetadataUrl?: string;
    description?: string;
  };
  openIdConnectSecurityScheme?: { openIdConnectUrl: string; description?: string };
  mtlsSecurityScheme?: { description?: string };
};

/** Schemes that must be used together, each with its scopes. */
export type SecurityRequirement = { schemes?: Record<string, { list?: string[] }> };

/** What an agent publishes about itself. */
export type AgentCard = {
  name: string;
  description: string;
  version: string;
  supportedInterfaces: AgentInterface[];
  capabilities: AgentCapabilities;
  defaultInputModes: string[];
  defaultOutputModes: string[];
  skills: AgentSkill[];
  provider?: { organization: string; url: string };
  documentationUrl?: string;
  iconUrl?: string;
  securitySchemes?: Record<string, SecurityScheme>;
  securityRequirements?: SecurityRequirement[];
  signatures?: { protected: string; signature: string; header?: JsonObject }[];
};
