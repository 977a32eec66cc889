import type { IncomingMessage, ServerResponse } from "node:http";
import { Buffer } from "node:buffer";
import {
  A2A_ERROR_CODE,
  ContentTypeNotSupportedError,
  JsonRpcRequestMalformedError,
} from "../../deps/sdk_server.ts";
import { MAX_DEPTH, nestsDeeper } from "../../protocol/json.ts";
import { parseMarking } from "./large_integers.ts";
import { MAX_REQUEST_BYTES } from "./service.ts";
import { demand } from "./validation.ts";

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
    throw new JsonRpcRequestMalformedError({
      message: `The request is larger than ${MAX_REQUEST_BYTES / 2 ** 20} MiB`,
      envelopeCode: A2A_ERROR_CODE.INVALID_REQUEST,
    });
  }
  const type = request.headers["content-type"] ?? "application/json";
  if (!/^application\/(a2a\+)?json\s*(;|$)/i.test(type)) {
    throw new ContentTypeNotSupportedError(`Cannot accept "${type}"; send application/json`);
  }
  let json: unknown;
  try {
    json = parseMarking(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)));
  } catch {
    throw new JsonRpcRequestMalformedError({
      message: "The request is not valid JSON in UTF-8",
      envelopeCode: A2A_ERROR_CODE.PARSE_ERROR,
    });
  }
  demand(!nestsDeeper(json, MAX_DEPTH), `The request nests deeper than ${MAX_DEPTH} levels`);
  return json;
}

/** Answers with JSON, as `application/json` unless the response has a type already. */
export function writeJson(response: ServerResponse, status: number, body: unknown): void {
  if (!response.hasHeader("Content-Type")) response.setHeader("Content-Type", "application/json");
  response.writeHead(status).end(JSON.stringify(body));
}
