import type { Definition } from "./shape.ts";
import { V1_TYPES } from "./v1.ts";
import { STATES } from "../states.ts";

/** A 1.0 message with some fields changed. */
function amend(name: string, fields: Record<string, string>): Definition {
  return { ...V1_TYPES[name] as Record<string, string>, ...fields };
}

const PUSH_CONFIG_TYPES: Record<string, Definition> = {
  PushNotificationConfig: {
    id: "1 string",
    url: "2 string required",
    token: "3 string",
    authentication: "4 AuthenticationInfo",
  },
  AuthenticationInfo: { schemes: "1 string[]", credentials: "2 string" },
};

const CARD_V02 = {
  name: "string present",
  description: "string present",
  url: "string present",
  version: "string present",
  protocolVersion: "string",
  preferredTransport: "string",
  additionalInterfaces: "AgentInterface[]",
  provider: "AgentProvider",
  documentationUrl: "string",
  iconUrl: "string",
  capabilities: "AgentCapabilities present",
  securitySchemes: "SecurityScheme{}",
  security: "string[]{}[]",
  defaultInputModes: "string[] present",
  defaultOutputModes: "string[] present",
  skills: "AgentSkill[] present",
  supportsAuthenticatedExtendedCard: "bool",
  signatures: "AgentCardSignature[]",
};

/** The types of A2A 0.3 on JSON-RPC and in cards, following its JSON Schema. */
export const V03_JSON_TYPES: Record<string, Definition> = {
  ...V1_TYPES,
  ...PUSH_CONFIG_TYPES,
  TaskState: [...STATES.values()].map(({ name }) => name),
  Role: ["user", "agent"],
  TaskKind: ["task"],
  MessageKind: ["message"],
  Task: amend("Task", { kind: "TaskKind required", contextId: "string present" }),
  Message: amend("Message", { kind: "MessageKind required", parts: "Part[] present" }),
  Artifact: amend("Artifact", { parts: "Part[] present" }),
  Part: { $tag: "kind", text: "TextPart", file: "FilePart", data: "DataPart" },
  TextPart: { text: "string present", metadata: "struct" },
  FilePart: { file: "File required", metadata: "struct" },
  File: { bytes: "bytes oneof", uri: "string oneof", name: "string", mimeType: "string" },
  DataPart: { data: "struct required", metadata: "struct" },
  TaskStatusUpdateEvent: amend("TaskStatusUpdateEvent", { final: "bool present" }),
  SendMessageResponse: { $tag: "kind", task: "Task", message: "Message" },
  StreamResponse: {
    $tag: "kind",
    task: "Task",
    message: "Message",
    "status-update": "TaskStatusUpdateEvent",
    "artifact-update": "TaskArtifactUpdateEvent",
  },
  TaskPushNotificationConfig: {
    taskId: "string required",
    pushNotificationConfig: "PushNotificationConfig required",
  },
  ListTaskPushNotificationConfigsResponse: "TaskPushNotificationConfig[]",

  AgentCardV02: CARD_V02,
  AgentCard: { ...CARD_V02, protocolVersion: "string present" },
  AgentInterface: { url: "string present", transport: "string present" },
  AgentProvider: { url: "string present", organization: "string present" },
  AgentCapabilities: amend("AgentCapabilities", { stateTransitionHistory: "bool" }),
  AgentExtension: amend("AgentExtension", { uri: "string present" }),
  AgentSkill: amend("AgentSkill", { tags: "string[] present", security: "string[]{}[]" }),
  SecurityScheme: {
    $tag: "type",
    apiKey: "APIKeySecurityScheme",
    http: "HTTPAuthSecurityScheme",
    oauth2: "OAuth2SecurityScheme",
    openIdConnect: "OpenIdConnectSecurityScheme",
    mutualTLS: "MutualTlsSecurityScheme",
  },
  KeyLocation: ["cookie", "header", "query"],
  APIKeySecurityScheme: { in: "KeyLocation required", name: "string required" },
  OAuthFlows: {
    authorizationCode: "AuthorizationCodeOAuthFlow",
    clientCredentials: "ClientCredentialsOAuthFlow",
    implicit: "ImplicitOAuthFlow",
    password: "PasswordOAuthFlow",
  },
};

const NAMED = { name: "1 string" };

/** The types of A2A 0.3 on HTTP+JSON and gRPC, following its `a2a.proto`. */
export const V03_PROTO_TYPES: Record<string, Definition> = {
  ...V1_TYPES,
  ...PUSH_CONFIG_TYPES,
  TaskState: [...STATES.keys()].map((state) => state.replace("CANCELED", "CANCELLED")),
  Part: {
    text: "1 string oneof",
    file: "2 FilePart oneof",
    data: "3 DataPart oneof",
    metadata: "4 struct",
  },
  FilePart: {
    fileWithUri: "1 string oneof",
    fileWithBytes: "2 bytes oneof",
    mimeType: "3 string",
    name: "4 string",
  },
  DataPart: { data: "1 struct required" },
  Message: {
    messageId: "1 string required",
    contextId: "2 string",
    taskId: "3 string",
    role: "4 Role required",
    content: "5 Part[] required",
    metadata: "6 struct",
    extensions: "7 string[]",
  },
  Artifact: {
    artifactId: "1 string required",
    name: "3 string",
    description: "4 string",
    parts: "5 Part[]",
    metadata: "6 struct",
    extensions: "7 string[]",
  },
  TaskStatusUpdateEvent: amend("TaskStatusUpdateEvent", { final: "4 bool", metadata: "5 struct" }),
  TaskPushNotificationConfig: {
    name: "1 string",
    pushNotificationConfig: "2 PushNotificationConfig required",
  },

  SendMessageRequest: {
    message: "1 Message required",
    configuration: "2 SendMessageConfiguration",
    metadata: "3 struct",
  },
  SendMessageConfiguration: {
    acceptedOutputModes: "1 string[]",
    pushNotification: "2 PushNotificationConfig",
    historyLength: "3 int",
    blocking: "4 bool",
  },
  GetTaskRequest: { name: "1 string", historyLength: "2 int" },
  CancelTaskRequest: NAMED,
  SubscribeToTaskRequest: NAMED,
  CreateTaskPushNotificationConfigRequest: {
    parent: "1 string",
    configId: "2 string",
    config: "3 TaskPushNotificationConfig",
  },
  GetTaskPushNotificationConfigRequest: NAMED,
  DeleteTaskPushNotificationConfigRequest: NAMED,
  ListTaskPushNotificationConfigsRequest: {
    parent: "1 string",
    pageSize: "2 int",
    pageToken: "3 string",
  },
  GetExtendedAgentCardRequest: {},

  AgentCard: {
    name: "1 string",
    description: "2 string",
    url: "3 string",
    provider: "4 AgentProvider",
    version: "5 string",
    documentationUrl: "6 string",
    capabilities: "7 AgentCapabilities",
    securitySchemes: "8 SecurityScheme{}",
    security: "9 SecurityRequirement[]",
    defaultInputModes: "10 string[]",
    defaultOutputModes: "11 string[]",
    skills: "12 AgentSkill[]",
    supportsAuthenticatedExtendedCard: "13 bool",
    preferredTransport: "14 string",
    additionalInterfaces: "15 AgentInterface[]",
    protocolVersion: "16 string",
    signatures: "17 AgentCardSignature[]",
  },
  AgentInterface: { url: "1 string", transport: "2 string" },
  AgentSkill: amend("AgentSkill", { description: "3 string", tags: "4 string[]" }),
};
