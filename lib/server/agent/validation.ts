/** Reads requests, and refuses those that are malformed. */
import { Buffer } from "node:buffer";
import type { IncomingMessage } from "node:http";
import {
  A2A_ERROR_CODE,
  ContentTypeNotSupportedError,
  JsonRpcRequestMalformedError,
  type Message,
  RequestMalformedError,
  Role,
} from "../../deps/sdk_server.ts";
import { ShapeCheck } from "../../checks/shape.ts";
import { messageOf } from "../../protocol/error.ts";
import type { Dialect } from "../../protocol/model/dialect.ts";
import { MAX_DEPTH, members, nestsDeeper } from "../../protocol/json.ts";
import { formatSize } from "../../protocol/units.ts";
import { decompressedBody } from "../content_encoding.ts";
import { parseMarking } from "./large_integers.ts";
import { MAX_REQUEST_BYTES } from "./service.ts";

/** Unless `holds` is truthy, throws an invalid-params error with `rule` as its message. */
export function demand(holds: unknown, rule: string): asserts holds {
  if (!holds) throw new RequestMalformedError(rule);
}

/** The error for a request whose envelope or body cannot be read. */
export function malformed(code: "INVALID_REQUEST" | "PARSE_ERROR", message: string): Error {
  return new JsonRpcRequestMalformedError({ message, envelopeCode: A2A_ERROR_CODE[code] });
}

/** Reads a request's JSON, or `undefined` if it has no body. Throws the protocol's errors. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_REQUEST_BYTES) chunks.push(chunk);
  }
  if (size === 0) return undefined;
  if (size > MAX_REQUEST_BYTES) {
    throw malformed(
      "INVALID_REQUEST",
      `The request is larger than ${formatSize(MAX_REQUEST_BYTES)}`,
    );
  }
  const type = request.headers["content-type"] ?? "application/json";
  if (!/^application\/(a2a\+)?json\s*(;|$)/i.test(type)) {
    throw new ContentTypeNotSupportedError(`Cannot accept "${type}"; send application/json`);
  }
  let body = Buffer.concat(chunks) as Buffer;
  try {
    body = decompressedBody(body, request.headers["content-encoding"], MAX_REQUEST_BYTES);
  } catch (cause) {
    throw malformed("INVALID_REQUEST", `Cannot read the request: ${messageOf(cause)}`);
  }
  let json: unknown;
  try {
    json = parseMarking(new TextDecoder("utf-8", { fatal: true }).decode(body));
  } catch {
    throw malformed("PARSE_ERROR", "The request is not valid JSON in UTF-8");
  }
  demand(!nestsDeeper(json, MAX_DEPTH), `The request nests deeper than ${MAX_DEPTH} levels`);
  return json;
}

/** Refuses a history length that is negative or not a whole number. */
export function validateHistoryLength(length = 0): void {
  demand(Number.isInteger(length) && length >= 0, "historyLength must be an integer of 0 or more");
}

/** Refuses a message with a value of the wrong type, which the SDK would silently convert. */
export function validateMessageJson(params: unknown, dialect: Dialect): void {
  const { message } = members(params);
  if (message === undefined) return;
  new ShapeCheck(dialect, (rule, _path, problem) => {
    demand(rule !== "field-type" && rule !== "field-oneof", `Invalid message: ${problem}`);
  }).run(message, "Message");
}

/** Refuses a message that lacks a required field (A2A §5.7) or has an unsupported media type. */
export function validateMessage(
  message: Message | undefined,
  inputModes: string[],
): asserts message is Message {
  demand(message, "message is required");
  demand(message.messageId, "message.messageId is required");
  demand(message.role === Role.ROLE_USER, "message.role must be ROLE_USER");
  demand(message.parts.length, "message.parts must hold at least one part");
  for (const [index, { content, mediaType }] of message.parts.entries()) {
    demand(content, `message.parts[${index}] must hold one of text, raw, url or data`);
    const essence = mediaType.split(";")[0].trim().toLowerCase();
    const family = essence.replace(/\/.+/, "/*");
    // Many cards write `text` for `text/*`.
    const names = [essence, family, family.slice(0, -2), "*/*"];
    if (essence && !inputModes.some((mode) => names.includes(mode.toLowerCase()))) {
      throw new ContentTypeNotSupportedError(
        `Cannot accept media type "${mediaType}"; use one of ${inputModes.join(", ")}`,
      );
    }
  }
}
