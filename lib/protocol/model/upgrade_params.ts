/** Requests of 0.3 in their 1.0 form: the inverse of `downgrade`. */
import { elements, isObject, members } from "../json.ts";
import type { OperationName } from "../operations.ts";
import type { JsonObject } from "../types.ts";
import { decode } from "./decode.ts";
import type { V03Dialect } from "./dialect.ts";

/** The 1.0 params of a request that was written in a dialect of 0.3. It never throws. */
export function upgradeParams(
  operation: OperationName,
  params: JsonObject,
  dialect: V03Dialect,
): JsonObject {
  const { name, parent, pushNotificationConfigId, ...rest } = params;
  // The proto names a resource `tasks/ID` or `tasks/ID/pushNotificationConfigs/ID`.
  const [, taskId = params.id, configId = pushNotificationConfigId] =
    /^tasks\/(.+?)(?:\/pushNotificationConfigs\/(.+))?$/s.exec(String(name ?? parent)) ?? [];
  switch (operation) {
    case "send_message":
    case "send_streaming_message":
      return defined({
        ...rest,
        message: rest.message && decode(rest.message, "Message", dialect),
        configuration: upgradeConfiguration(members(rest.configuration), dialect),
      });
    case "create_push_config": {
      // The proto's request wraps the config, and HTTP+JSON may send it with or without that.
      const config = rest.config ?? params;
      const upgraded = decode<JsonObject>(config, "TaskPushNotificationConfig", dialect);
      return defined({ ...upgraded, taskId: taskId ?? upgraded.taskId });
    }
    case "get_push_config":
    case "delete_push_config":
      return defined({ taskId, id: configId });
    case "list_push_configs":
      return defined({ ...rest, id: undefined, taskId });
    default:
      return defined({ ...rest, id: taskId });
  }
}

function upgradeConfiguration(old: JsonObject, dialect: V03Dialect): JsonObject | undefined {
  const { blocking, pushNotificationConfig, pushNotification, acceptedOutputModes, ...rest } = old;
  const push = pushNotificationConfig ?? pushNotification;
  const configuration = defined({
    ...rest,
    acceptedOutputModes: elements(acceptedOutputModes).length > 0 ? acceptedOutputModes : undefined,
    returnImmediately: blocking === false || undefined,
    taskPushNotificationConfig: isObject(push)
      ? decode(push, "TaskPushNotificationConfig", dialect)
      : undefined,
  });
  return Object.keys(configuration).length > 0 ? configuration : undefined;
}

function defined(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
}
