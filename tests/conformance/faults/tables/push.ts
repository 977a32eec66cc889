import { setTimeout } from "node:timers/promises";
import { accepting, type Faults, ignoring, recoding, refusing } from "../fault.ts";
import type { Tampering } from "../proxy.ts";

const setup = "question";
const CONFIG = { id: "made-up", url: "https://example.invalid/" };
const deleted = new Set();

const NOT_STORING: Tampering = {
  on: "create_push_config",
  request: ({ params }) => ({ result: { id: "made-up", ...params } }),
};

export const PUSH_FAULTS: Faults = {
  "declared push is refused": {
    catches: "push-create",
    on: "create_push_config",
    ...refusing(-32003),
  },
  "a new config has no id": {
    catches: "push-create",
    on: "create_push_config",
    result: (it) => delete it.id,
  },
  "a config is not stored": {
    catches: "push-get push-list",
    setup,
    ...NOT_STORING,
  },
  "a config for an ended task is not stored": { catches: "push-kept-after-end", ...NOT_STORING },
  "a config is read back with another URL": {
    catches: "push-get",
    on: "get_push_config",
    result: (it) => it.url = CONFIG.url,
  },
  "a config is read back with another token": {
    catches: "push-settings",
    on: "get_push_config",
    result: (it) => it.token = "other",
  },
  "a new config comes back with another token": {
    catches: "push-settings",
    on: "create_push_config",
    result: (it) => it.token = "other",
  },
  "a listed config has its credentials in lower case": {
    catches: "push-settings",
    on: "list_push_configs",
    text: (it) => it.replace(/(?<="credentials":")[^"]+/, (secret) => secret.toLowerCase()),
  },
  "a message's webhook is not listed": {
    catches: "push-inline-listed",
    setup: "question",
    on: "list_push_configs",
    result: (it) => it.configs = [],
  },
  "unknown configs are made up": {
    catches: "push-get-unknown",
    on: "get_push_config",
    ...accepting(CONFIG),
  },
  "a list has only the first config": {
    catches: "push-list",
    on: "list_push_configs",
    result: (it) => it.configs.length = 1,
  },
  "deleting does nothing": {
    catches: "push-delete push-after-delete",
    setup,
    on: "delete_push_config",
    request: () => ({ result: {} }),
    // The test looks at the deleted webhook once the others have heard, so they hear last.
    webhook: ({ url }) => url.endsWith("/deleted") || setTimeout(200),
  },
  "deleting twice fails": {
    catches: "push-delete-twice",
    on: "delete_push_config",
    request: ({ params }) =>
      deleted.size === deleted.add(params.id).size && refusing(-32603).request(),
  },
  "any URL is accepted": {
    catches: "push-bad-url",
    on: "create_push_config",
    ...accepting(CONFIG),
  },
  "undeclared push gets the wrong error": {
    catches: "push-undeclared",
    only10: true,
    setup: "bare",
    ...recoding(-32003, -32004),
  },

  "only the first webhook is called": {
    catches: "push-delivered",
    setup,
    webhook: ({ url }) => !url.endsWith("/second"),
  },
  "a webhook is not told of the end": {
    catches: "push-final-state",
    setup,
    webhook: ({ body }) => !JSON.stringify(body).includes("COMPLETED"),
  },
  "webhooks get no credentials": {
    catches: "push-credentials push-inline-credentials",
    setup: "slower",
    webhook: ({ headers }) => headers.delete("authorization"),
  },
  "a webhook in a message is ignored": {
    catches: "push-inline",
    via: "push-delivered",
    setup: "slower",
    ...ignoring("configuration", "taskPushNotificationConfig"),
  },
  "a webhook in a streamed message is ignored": {
    catches: "push-streamed",
    via: "push-delivered",
    setup,
    on: "send_streaming_message",
    ...ignoring("configuration", "taskPushNotificationConfig"),
  },
  "a message's webhook is forgotten at a question": {
    catches: "push-across-question push-streamed-across-question",
    setup,
    webhook: ({ url, body }) =>
      !/blocking|streamed/.test(url) || JSON.stringify(body).includes("INPUT_REQUIRED"),
  },
  "a webhook in a blocking message is ignored": {
    catches: "push-blocking",
    via: "push-streamed",
    webhook: ({ url }) => !url.includes("/blocking"),
  },
  "a webhook's query is dropped": {
    catches: "push-blocking",
    webhook: (it) => it.url = it.url.split("?")[0],
  },
  "webhooks never get the artifacts": {
    catches: "push-artifacts",
    webhook({ body }) {
      delete body.task?.artifacts;
      return !body.artifactUpdate;
    },
  },
  "a webhook is not told of a cancellation": {
    catches: "push-canceled",
    setup,
    webhook: ({ body }) => !JSON.stringify(body).includes("CANCELED"),
  },
  "a webhook hears of another task": {
    catches: "push-own-task",
    webhook({ body: { statusUpdate: it } }) {
      if (it?.status.state === "TASK_STATE_WORKING") it.taskId = "other";
    },
  },
  "a message's webhook hears of another context": {
    catches: "push-own-task",
    webhook: ({ body: { statusUpdate: it } }) => it && (it.contextId = "other"),
  },
  "a task's notifications go to another task's webhook too": {
    catches: "push-own-task",
    async webhook({ url, body }) {
      const copy = { method: "POST", body: JSON.stringify(body) };
      await fetch(url.replace(/streamed.*/, "stored"), copy);
    },
  },
  "a webhook is told of a failure that never was": {
    catches: "push-one-end",
    setup,
    webhook: (it) => it.body = JSON.parse(JSON.stringify(it.body).replace("_WORKING", "_FAILED")),
  },
  "a webhook gets other text than the stream": {
    catches: "push-content",
    webhook: (it) => it.body = JSON.parse(JSON.stringify(it.body).replaceAll("Echo", "Other")),
  },
  "notifications are plain JSON": {
    catches: "push-media-type",
    setup: "slow",
    webhook: ({ headers }) => headers.set("content-type", "application/json"),
  },
};
