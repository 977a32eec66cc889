/** Turns what was written in the page into a message and its options. */
import { syntaxErrorIn } from "../../../../lib/checks/json_positions.ts";
import type { SendOptions } from "../../../../lib/client/result.ts";
import type { Input } from "../../../../lib/client/parts.ts";
import * as v from "../../../../lib/deps/valibot.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import { isObject, parseJson } from "../../../../lib/protocol/json.ts";
import type { JsonObject, Part } from "../../../../lib/protocol/types.ts";

const TEXT = v.optional(v.string(), "");

/** What the page sends. JSON comes as text, so that long numbers keep their digits. */
export const DRAFT = v.object({
  text: TEXT,
  files: v.optional(
    v.array(v.object({ filename: v.string(), mediaType: v.string(), raw: v.string() })),
    [],
  ),
  data: TEXT,
  messageMetadata: TEXT,
  metadata: TEXT,
  /** A whole request or message, in place of all the above. */
  raw: v.optional(v.string()),
  delivery: v.optional(v.picklist(["stream", "wait", "async", "push"]), "stream"),
});

/**
 * The message that a draft holds, with the request's metadata and configuration.
 *
 * @throws {A2ashError} If some of its JSON is broken or has the wrong shape.
 */
export function messageOf(draft: v.InferOutput<typeof DRAFT>): [Input, SendOptions] {
  if (draft.raw !== undefined) return rawMessage(draft.raw);
  const parts: Part[] = [
    ...draft.text.trim() ? [{ text: draft.text }] : [],
    ...draft.files.map((file) => ({
      ...file,
      mediaType: file.mediaType || "application/octet-stream",
    })),
    ...draft.data.trim() ? [{ data: parse(draft.data, "data part") }] : [],
  ];
  const metadata = parseObject(draft.messageMetadata, "message metadata");
  return [
    { parts, ...metadata && { metadata } },
    { metadata: parseObject(draft.metadata, "request metadata") },
  ];
}

function rawMessage(text: string): [Input, SendOptions] {
  const json = parseObject(text, "raw request") ?? {};
  const { message, configuration, metadata, ...others } = "message" in json
    ? json
    : { message: json } as JsonObject;
  const [stray] = Object.keys(others);
  if (stray || !isObject(message) || !Array.isArray(message.parts)) {
    const why = stray ? `it has the member "${stray}"` : "it has no message with a list of parts";
    throw new A2ashError("usage", `Cannot send the raw request: ${why}`, {
      hint: "write message, configuration and metadata; to send anything else, edit and resend " +
        "an exchange in the traffic",
    });
  }
  return [message as Input, { configuration, metadata } as SendOptions];
}

function parse(text: string, what: string): unknown {
  const value = parseJson(text);
  if (value !== undefined) return value;
  const { problem, line, column } = syntaxErrorIn(text);
  const place = `line ${line}, column ${column}`;
  throw new A2ashError("usage", `Cannot read the ${what} as JSON: ${problem} at ${place}`);
}

function parseObject(text: string, what: string): JsonObject | undefined {
  const value = text.trim() ? parse(text, what) : undefined;
  if (value === undefined || isObject(value)) return value;
  throw new A2ashError("usage", `Cannot use the ${what}: it must be a JSON object`);
}
