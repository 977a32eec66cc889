import { A2ashError } from "../../lib/protocol/error.ts";
import { EVALUATED } from "./evaluator.ts";

/** What people read from a result or an agent when they have forgotten to await it. */
const NAMES = [
  "state",
  "text",
  "data",
  "files",
  "taskId",
  "contextId",
  "task",
  "message",
  "findings",
  "reply",
  "wait",
  "cancel",
  "download",
  "card",
  "send",
  "stream",
  "length",
  "map",
];

/**
 * Makes it an error, with a hint, for the user's code to read one of those names from a promise,
 * where it would be a silent `undefined`. A package that probes a promise is left alone.
 */
export function guardUnawaited(...prototypes: object[]): void {
  for (const name of NAMES) {
    const descriptor = {
      configurable: true,
      get(): undefined {
        const [, , reader = ""] = new Error().stack!.split("\n");
        if (!reader.includes(EVALUATED)) return;
        throw new A2ashError("usage", `Cannot read "${name}" of a promise`, {
          hint: `await it first, as in (await promise).${name}`,
        });
      },
      set(this: object, value: unknown): void {
        Object.defineProperty(this, name, {
          value,
          writable: true,
          enumerable: true,
          configurable: true,
        });
      },
    };
    for (const prototype of prototypes) Object.defineProperty(prototype, name, descriptor);
  }
}
