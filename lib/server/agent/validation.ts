import {
  ContentTypeNotSupportedError,
  type Message,
  RequestMalformedError,
  Role,
} from "../../deps/sdk_server.ts";
import { ShapeCheck } from "../../checks/shape.ts";
import type { Dialect } from "../../protocol/model/dialect.ts";
import { members } from "../../protocol/json.ts";
import { MEDIA_TYPES } from "../demo/card.ts";

/** Throws an invalid-params error that states `rule` unless it `holds` (A2A §3.3.2). */
export function demand(holds: unknown, rule: string): asserts holds {
  if (!holds) throw new RequestMalformedError(rule);
}

/** Refuses a history length that is no count. */
export function validateHistoryLength(length = 0): void {
  demand(Number.isInteger(length) && length >= 0, "historyLength must be an integer of 0 or more");
}

/** Refuses JSON that the SDK would quietly turn into a message, such as a number for a text. */
export function validateMessageJson(params: unknown, dialect: Dialect): void {
  const { message } = members(params);
  if (message === undefined) return;
  new ShapeCheck(dialect, (rule, _path, problem) => {
    demand(rule !== "field-type" && rule !== "field-oneof", `Invalid message: ${problem}`);
  }).run(message, "Message");
}

/** Refuses a message that lacks a required field (A2A §5.7) or has an unsupported media type. */
export function validateMessage(message: Message | undefined): asserts message is Message {
  demand(message, "message is required");
  demand(message.messageId, "message.messageId is required");
  demand(message.role === Role.ROLE_USER, "message.role must be ROLE_USER");
  demand(message.parts.length, "message.parts must hold at least one part");
  for (const [index, { content, mediaType }] of message.parts.entries()) {
    demand(content, `message.parts[${index}] must hold one of text, raw, url or data`);
    const essence = mediaType.split(";")[0].trim().toLowerCase();
    const family = essence.replace(/\/.+/, "/*");
    if (essence && !MEDIA_TYPES.includes(essence) && !MEDIA_TYPES.includes(family)) {
      throw new ContentTypeNotSupportedError(
        `Cannot accept media type "${mediaType}"; use one of ${MEDIA_TYPES.join(", ")}`,
      );
    }
  }
}
