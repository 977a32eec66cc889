import { Buffer } from "node:buffer";
import { members } from "../../lib/protocol/json.ts";
import { decode } from "../../lib/protocol/model/decode.ts";
import type { JsonObject, Message } from "../../lib/protocol/types.ts";
import type { ReceivedMessage } from "./types.ts";

/** What `when` and the `received` step see of a send, given its params in their 1.0 form. */
export function receivedMessage(
  params: JsonObject,
  headers: Record<string, string> = {},
): ReceivedMessage {
  const message = decode<Message>(params.message, "Message", "1.0");
  const { parts, taskId, contextId } = message;
  const values = parts.filter((part) => "data" in part).map(({ data }) => data);
  return {
    text: parts.flatMap(({ text }) => text ?? []).join("\n"),
    ...values.length > 0 && { data: values.length > 1 ? values : values[0] },
    files: parts.filter(({ raw, url }) => raw !== undefined || url !== undefined).map((part) =>
      part.raw === undefined ? part : { ...part, size: Buffer.byteLength(part.raw, "base64") }
    ),
    metadata: { ...message.metadata, ...members(params.metadata) },
    headers,
    ...taskId && { taskId },
    ...contextId && { contextId },
    message,
  };
}
