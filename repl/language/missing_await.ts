import { A2ashError } from "../../lib/protocol/error.ts";
import { EVALUATED } from "./evaluator.ts";

/**
 * Properties of a result or an agent, which people read from its promise when they forget `await`.
 */
const NAMES = [
  "state",
  "text",
  "data",
  "files",
  "steps",
  "tools",
  "usage",
  "approvals",
  "approve",
  "deny",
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
 * Throws, with a hint, when the user's code reads one of those properties from a promise. Without
 * this it would silently get `undefined`. Code in packages still gets `undefined`.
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
