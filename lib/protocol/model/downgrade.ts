/** Rewrites 1.0 requests in the two dialects of 0.3. Responses come back through `decode`. */
import type { V03Dialect } from "./dialect.ts";
import { A2ashError } from "../error.ts";
import { elements, excerpt, isObject, members } from "../json.ts";
import type { OperationName } from "../operations.ts";
import type { JsonObject, Part } from "../types.ts";

/**
 * The params of an operation in a dialect of 0.3, which has no tenants.
 *
 * @throws {A2ashError} If a data part is not an object, which 0.3 cannot carry.
 */
export function downgrade(
  operation: OperationName,
  params: JsonObject,
  dialect: V03Dialect,
): JsonObject {
  const { tenant: _, taskId, id, ...rest } = params;
  const json = dialect === "0.3-json";
  const configName = `tasks/${taskId}/pushNotificationConfigs/${id}`;
  switch (operation) {
    case "send_message":
    case "send_streaming_message":
      return {
        ...rest,
        message: downgradeMessage(members(rest.message), dialect),
        configuration: downgradeConfiguration(members(rest.configuration), dialect),
      };
    case "create_push_config": {
      if (json) return { taskId, pushNotificationConfig: downgradePushConfig(params) };
      // The request must give the config's resource name, which contains the id, so we choose the id.
      const configId = id ?? crypto.randomUUID();
      const name = `tasks/${taskId}/pushNotificationConfigs/${configId}`;
      const pushNotificationConfig = downgradePushConfig({ ...params, id: configId });
      return { parent: `tasks/${taskId}`, configId, config: { name, pushNotificationConfig } };
    }
    case "get_push_config":
    case "delete_push_config":
      return json ? { id: taskId, pushNotificationConfigId: id } : { name: configName };
    case "list_push_configs":
      return json ? { id: taskId } : { parent: `tasks/${taskId}`, ...rest };
    case "get_extended_agent_card":
      return rest;
    default:
      return json ? { id, ...rest } : { name: `tasks/${id}`, ...rest };
  }
}

function downgradeMessage({ parts, ...message }: JsonObject, dialect: V03Dialect): JsonObject {
  const content = elements(parts).map((part) => downgradePart(members(part), dialect));
  // That proto has no references, and a strict parser refuses a field that it does not know.
  if (dialect === "0.3-proto") return { ...message, referenceTaskIds: undefined, content };
  const role = message.role && String(message.role).replace("ROLE_", "").toLowerCase();
  return { kind: "message", ...message, role, parts: content };
}

function downgradePart(part: Part, dialect: V03Dialect): JsonObject {
  const { text, raw, url, data, metadata, filename: name, mediaType: mimeType } = part;
  const json = dialect === "0.3-json";
  if (text !== undefined) return json ? { kind: "text", text, metadata } : { text, metadata };
  if (data === undefined) {
    return json
      ? { kind: "file", file: { bytes: raw, uri: url, name, mimeType }, metadata }
      : { file: { fileWithBytes: raw, fileWithUri: url, name, mimeType }, metadata };
  }
  if (!isObject(data)) {
    throw new A2ashError("usage", `Cannot send ${excerpt(data)} as data in A2A 0.3`, {
      hint: "0.3 carries only objects: wrap the value in one",
    });
  }
  return json ? { kind: "data", data, metadata } : { data: { data }, metadata };
}

function downgradeConfiguration(configuration: JsonObject, dialect: V03Dialect): JsonObject {
  const { returnImmediately, taskPushNotificationConfig: push, ...rest } = configuration;
  const pushKey = dialect === "0.3-json" ? "pushNotificationConfig" : "pushNotification";
  return {
    // Agents built for 0.2 require the list; an empty one accepts anything.
    acceptedOutputModes: [],
    ...rest,
    blocking: !returnImmediately,
    [pushKey]: isObject(push) ? downgradePushConfig(push) : undefined,
  };
}

function downgradePushConfig({ id, url, token, authentication }: JsonObject): JsonObject {
  if (!isObject(authentication)) return { id, url, token };
  const { scheme, credentials } = authentication;
  return { id, url, token, authentication: { schemes: [scheme], credentials } };
}
