/** Recognises the lists that the REPL shows as tables. */
import { isObject, members } from "../../lib/protocol/json.ts";
import type { JsonObject, Task } from "../../lib/protocol/types.ts";

/** Whether a value is a list of tasks. */
export function isTaskList(value: unknown): value is Task[] {
  return isListOf(value, ({ id, status }) => typeof id === "string" && "state" in members(status));
}

/** Whether a value is a list of objects, and all of them pass a test. */
export function isListOf(value: unknown, test: (item: JsonObject) => boolean): boolean {
  return Array.isArray(value) && value.length > 0 &&
    value.every((item) => isObject(item) && test(item));
}
