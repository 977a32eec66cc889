import { A2ashError } from "../protocol/error.ts";
import { excerpt, isObject } from "../protocol/json.ts";
import type { Message, Part } from "../protocol/types.ts";

/** What can be sent: text, a part, a list of those, or a message with its `parts`. */
export type Input = string | Part | (string | Part)[] | (Partial<Message> & { parts: Part[] });

/**
 * A part that carries JSON.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { data } from "../../mod.ts";
 *
 * assert.deepEqual(data({ pages: 3 }), { data: { pages: 3 } });
 * ```
 */
export function data(value: unknown): Part {
  return { data: value };
}

/**
 * The user's message for an input.
 *
 * @throws {A2ashError} If the input is empty, or holds something that is not a part.
 */
export function toMessage(input: Input): Message {
  const given = isObject(input) && "parts" in input ? input : { parts: [input].flat() };
  const parts = [given.parts].flat().map(toPart);
  if (parts.length === 0) throw new A2ashError("usage", "Cannot send a message with no parts");
  return { messageId: crypto.randomUUID(), role: "ROLE_USER", ...given, parts };
}

function toPart(item: unknown): Part {
  if (typeof item === "string") return { text: item };
  if (isObject(item) && ["text", "raw", "url", "data"].some((key) => item[key] !== undefined)) {
    return item;
  }
  const promised = item instanceof Promise;
  throw new A2ashError("usage", `Cannot send ${promised ? "a promise" : excerpt(item)} as a part`, {
    hint: promised ? "await it first" : "send text, file(path) or data(value)",
  });
}
