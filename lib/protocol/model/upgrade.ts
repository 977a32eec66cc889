/** Converts the types of 0.3, and the malformed shapes that real agents send, to their 1.0 form. */
import type { Dialect } from "./dialect.ts";
import { camelCase, elements, isObject, members } from "../json.ts";
import type { JsonObject, StreamResponse } from "../types.ts";

/** The steps that run on a message before its fields are decoded. */
export interface Upgrade {
  /** Turns a bare value, such as a string sent in place of a Message, into the expected object. */
  wrap?(value: unknown): JsonObject | undefined;
  /** Moves members to where 1.0 has them. The object is a copy, with camelCase keys. */
  rewrite?(object: JsonObject, dialect: Dialect): JsonObject;
}

const EVENT_KINDS = new Map<unknown, keyof StreamResponse>([
  ["task", "task"],
  ["message", "message"],
  ["status-update", "statusUpdate"],
  ["artifact-update", "artifactUpdate"],
]);

/** 1.0 wraps each event, as in `{ task }`. For an event sent unwrapped, gives the wrapper's key. */
export function bareKind(object: JsonObject): keyof StreamResponse | undefined {
  const wrapped = object.artifactUpdate ?? object.statusUpdate ?? object.task ?? object.message;
  if (isObject(wrapped)) return undefined;
  if (EVENT_KINDS.has(object.kind)) return EVENT_KINDS.get(object.kind);
  if (object.artifact) return "artifactUpdate";
  if (object.status && !object.id && (object.taskId || object.task_id)) return "statusUpdate";
  if (isObject(object.status) || object.artifacts) return "task";
  return object.parts || (object.role && object.content) ? "message" : undefined;
}

const WRAPPERS = new Map([...EVENT_KINDS.values()].map((key) => [key.toLowerCase(), key]));

/** A wrapper that is written in another letter case, such as `Task`, and its right spelling. */
export function miscasedWrapper(object: JsonObject): [written: string, meant: string] | undefined {
  if (object.artifactUpdate ?? object.statusUpdate ?? object.task ?? object.message) return;
  for (const key in object) {
    const meant = WRAPPERS.get(key.toLowerCase());
    if (meant && isObject(object[key])) return [key, meant];
  }
}

/**
 * Whether a result has its author's own form, such as `{ status, message, content }`. Its `message`
 * is then a remark or an error, and must not pass for the agent's answer.
 */
export function isHomeMade(object: JsonObject): boolean {
  if (object.message === undefined || bareKind(object)) return false;
  return typeof object.message === "string"
    ? Object.keys(object).some((key) => !/^(message|kind|role|metadata|timestamp)$|id$/i.test(key))
    : typeof object.status === "string" && /fail|error|reject|cancel/i.test(object.status);
}

const response: Upgrade = {
  rewrite(object) {
    const [written, meant] = miscasedWrapper(object) ?? [];
    if (written) return { [meant!]: object[written] };
    if (isHomeMade(object)) return {};
    const kind = bareKind(object);
    return kind ? { [kind]: object } : object;
  },
};

const SCHEME_MEMBERS = new Map([
  ["apikey", "apiKeySecurityScheme"],
  ["http", "httpAuthSecurityScheme"],
  ["oauth2", "oauth2SecurityScheme"],
  ["openidconnect", "openIdConnectSecurityScheme"],
  ["mutualtls", "mtlsSecurityScheme"],
]);

/** The key under which 1.0 nests a security scheme that is written flat, as in OpenAPI. */
export function schemeMember(scheme: JsonObject): string | undefined {
  if (typeof scheme.type === "string") return SCHEME_MEMBERS.get(scheme.type.toLowerCase());
  if (scheme.flows) return "oauth2SecurityScheme";
  if (scheme.openIdConnectUrl) return "openIdConnectSecurityScheme";
  if (typeof scheme.scheme === "string") return "httpAuthSecurityScheme";
  return scheme.name ? "apiKeySecurityScheme" : undefined;
}

const INTERFACE_KEYS = ["url", "transport", "protocolBinding", "protocolVersion", "tenant"];

/**
 * Converts security requirements from OpenAPI's form, `{ name: scopes }`, or bare names, to 1.0.
 */
function requirements(value: unknown): unknown[] | undefined {
  if (value === undefined || value === null) return undefined;
  return [value].flat().map((entry) => {
    if (typeof entry === "string") return { schemes: { [entry]: {} } };
    return isObject(members(entry).schemes) ? entry : { schemes: entry };
  });
}

function camelKeys(value: unknown): JsonObject {
  const entries = Object.entries(members(value));
  return Object.fromEntries(entries.map(([key, item]) => [camelCase(key), item]));
}

/** The upgrades, by the name of the 1.0 type. */
export const UPGRADES: Readonly<Partial<Record<string, Upgrade>>> = {
  SendMessageResponse: response,
  StreamResponse: response,
  Task: {
    rewrite(object) {
      const wrapped = object.task ?? object.Task;
      const { kind: _, ...task } = isObject(wrapped) ? camelKeys(wrapped) : object;
      // A task that has artifacts but no status counts as completed, so that nobody polls it.
      if (!task.status && task.artifacts) task.status = { state: "TASK_STATE_COMPLETED" };
      return task;
    },
  },
  TaskStatus: { wrap: (state) => ({ state }) },
  Message: {
    wrap: (text) => typeof text === "string" ? { role: "ROLE_AGENT", parts: [text] } : undefined,
    rewrite: ({ kind: _, content, ...message }) => ({
      ...message,
      parts: message.parts ?? content,
    }),
  },
  Part: {
    wrap: (text) => typeof text === "string" ? { text } : undefined,
    rewrite({ kind, type: _, file, ...part }, dialect) {
      const wrapped = dialect === "0.3-proto" && !kind &&
        Object.keys(members(part.data)).join() === "data";
      if (wrapped) part.data = members(part.data).data;
      if (!isObject(file)) return part;
      const { bytes, fileWithBytes, uri, fileWithUri, name, mimeType } = camelKeys(file);
      const content = {
        raw: bytes ?? fileWithBytes,
        url: uri ?? fileWithUri,
      };
      return { ...content, filename: name, mediaType: mimeType, ...part };
    },
  },
  TaskStatusUpdateEvent: { rewrite: ({ kind: _, final: __, ...event }) => event },
  TaskArtifactUpdateEvent: { rewrite: ({ kind: _, ...event }) => event },
  TaskPushNotificationConfig: {
    rewrite({ name, pushNotificationConfig, ...config }) {
      const [, taskId, , id] = typeof name === "string" ? name.split("/") : [];
      return { id, taskId, ...config, ...camelKeys(pushNotificationConfig) };
    },
  },
  AuthenticationInfo: {
    rewrite: ({ schemes, ...info }) => ({ scheme: elements(schemes)[0], ...info }),
  },
  ListTaskPushNotificationConfigsResponse: { wrap: (configs) => ({ configs }) },
  ListTasksResponse: { wrap: (tasks) => ({ tasks }) },

  AgentCard: {
    rewrite(object) {
      const {
        url,
        protocolVersion,
        preferredTransport = "JSONRPC",
        additionalInterfaces,
        supportsAuthenticatedExtendedCard: extended,
        security,
        ...card
      } = object;
      const listed = elements(card.supportedInterfaces);
      const declared = listed.length > 0
        ? listed
        : [{ url, transport: preferredTransport }, ...elements(additionalInterfaces)];
      const assumed = protocolVersion ?? (listed.length > 0 ? "1.0" : "0.2");
      const entries = declared.map(camelKeys).filter((entry) => entry.url)
        .map((entry) => ({ ...entry, protocolVersion: entry.protocolVersion ?? assumed }));
      // 0.3 recommends repeating the main interface among the additional ones.
      const distinct = new Map(
        entries.map((entry) => [JSON.stringify(entry, INTERFACE_KEYS), entry]),
      );
      return {
        ...card,
        supportedInterfaces: [...distinct.values()],
        capabilities: extended
          ? { extendedAgentCard: extended, ...camelKeys(card.capabilities) }
          : card.capabilities,
        securityRequirements: requirements(card.securityRequirements ?? security),
      };
    },
  },
  AgentInterface: {
    rewrite: ({ transport, ...entry }) => ({
      ...entry,
      protocolBinding: entry.protocolBinding ?? transport ?? "JSONRPC",
    }),
  },
  AgentSkill: {
    wrap: (name) => typeof name === "string" ? { id: name, name } : undefined,
    rewrite: ({ security, ...skill }) => ({
      ...skill,
      securityRequirements: requirements(skill.securityRequirements ?? security),
    }),
  },
  SecurityScheme: {
    rewrite(scheme) {
      const member = schemeMember(scheme);
      const { type: _, ...fields } = scheme;
      return member ? { [member]: fields } : scheme;
    },
  },
  APIKeySecurityScheme: { rewrite: ({ in: location, ...scheme }) => ({ location, ...scheme }) },
  StringList: { wrap: (list) => ({ list }) },
};
