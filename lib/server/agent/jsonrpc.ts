import type { IncomingMessage, ServerResponse } from "node:http";
import {
  defaultServerCallContextBuilder,
  Extensions,
  formatSSEEvent,
  JsonRpcTransportHandler,
  LegacyJsonRpcTransportHandler,
  SSE_HEADERS,
  toJsonRpcError,
  validateVersion,
} from "../../deps/sdk_server.ts";
import { members } from "../../protocol/json.ts";
import { keepFirstScheme, type Service, writeJson } from "./service.ts";
import { type Caller, httpControl } from "./faults.ts";
import { malformed, readJson, validateMessageJson } from "./validation.ts";

const EXTENDED_CARD_METHODS = ["GetExtendedAgentCard", "agent/getAuthenticatedExtendedCard"];

/** A2A has no error code for refused credentials, so this is JSON-RPC's general server error. */
const REFUSED = -32000;

/** A send's stream ends at a question, but in 0.3 the SDK marks only the end of a task as final. */
function markQuestionFinal(event: unknown): void {
  const update = members(members(event).result);
  if ("final" in update && members(update.status).state === "input-required") update.final = true;
}

/**
 * Answers one JSON-RPC request with the SDK's transport handlers. The SDK's express middleware is
 * not used, because it is slow to load and prints every stream and version that it refuses.
 */
export async function serveJsonRpc(
  { requestHandler, refusalOf, userOf }: Service,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { headers } = request;
  const requestedVersion = String(headers["a2a-version"]);
  const isLegacy = requestedVersion === "0.3";
  const extensionsHeader = isLegacy ? "x-a2a-extensions" : "a2a-extensions";
  let id: unknown = null;
  try {
    const call: Record<string, unknown> = Object(await readJson(request));
    if (typeof call.id === "string" || typeof call.id === "number") id = call.id;

    const isForCard = EXTENDED_CARD_METHODS.includes(String(call.method));
    const refusal = refusalOf(headers.authorization, isForCard);
    if (refusal) {
      response.setHeader("WWW-Authenticate", refusal.challenge);
      const error = { code: REFUSED, message: refusal.message };
      return writeJson(response, refusal.code, { jsonrpc: "2.0", id, error });
    }
    if (call.jsonrpc !== "2.0" || typeof call.method !== "string" || (call.id ?? null) !== id) {
      const rule = 'The request must be an object with jsonrpc "2.0", a method and a scalar id';
      throw malformed("INVALID_REQUEST", rule);
    }
    validateVersion(requestedVersion, await requestHandler.getAgentCard(), "JSONRPC");
    validateMessageJson(call.params, isLegacy ? "0.3-json" : "1.0");
    keepFirstScheme(call.params);

    const caller: Caller = { ...userOf(headers.authorization), control: httpControl(response) };
    const context = defaultServerCallContextBuilder({
      headers,
      requestedVersion,
      user: caller,
      extensions: Extensions.parseServiceParameter(
        (headers[extensionsHeader] ?? headers["a2a-extensions"])?.toString(),
      ),
    });
    const Transport = isLegacy ? LegacyJsonRpcTransportHandler : JsonRpcTransportHandler;
    const answer = await new Transport(requestHandler).handle({ params: {}, ...call }, context);
    const announceExtensions = (): void => {
      const uris = context.activatedExtensions;
      if (uris) response.setHeader(extensionsHeader, uris.join(", "));
    };

    if (!(Symbol.asyncIterator in answer)) {
      announceExtensions();
      if (isForCard) response.setHeader("Cache-Control", "private, max-age=60");
      return writeJson(response, 200, answer);
    }
    for await (const event of answer) {
      if (response.destroyed) break;
      // The headers are sent with the first event, so that an earlier error can be plain JSON.
      if (!response.headersSent) {
        announceExtensions();
        response.writeHead(200, SSE_HEADERS);
      }
      if (call.method === "message/stream") markQuestionFinal(event);
      response.write(formatSSEEvent(event));
    }
    response.end();
  } catch (cause) {
    const failure = { jsonrpc: "2.0", id, error: toJsonRpcError(cause) };
    if (response.headersSent) response.end(formatSSEEvent(failure));
    else writeJson(response, 200, failure);
  }
}
