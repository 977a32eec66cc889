import { createHash } from "node:crypto";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { AgentCard } from "../../deps/sdk_server.ts";
import { negotiatedVersion, type Service } from "./service.ts";
import { cardAt } from "./card.ts";
import { serveJsonRpc } from "./jsonrpc.ts";

const CARD_PATH = "/.well-known/agent-card.json";

function serveCard(card: AgentCard, request: IncomingMessage, response: ServerResponse): void {
  const body = JSON.stringify(AgentCard.toJSON(card));
  const etag = `"${createHash("sha256").update(body).digest("base64url")}"`;
  const isFresh = request.headers["if-none-match"]?.includes(etag);
  response.writeHead(isFresh ? 304 : 200, {
    "Content-Type": "application/json",
    "Cache-Control": "public, max-age=60",
    "ETag": etag,
  }).end(isFresh ? undefined : body);
}

/** Serves the card, JSON-RPC at the root, and HTTP+JSON at every other path. */
export function httpListener(service: Service): RequestListener {
  let rest: Promise<RequestListener> | undefined;

  async function loadRest(): Promise<RequestListener> {
    const { restListener }: typeof import("./rest.ts") = await import(
      import.meta.resolve("./rest.ts")
    );
    return restListener(service);
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(`http://host${request.url}`);
    const { headers, method } = request;
    // A2A §3.6.1 allows the version as a request parameter too.
    const version = headers["a2a-version"] ?? searchParams.get("A2A-Version");
    headers["a2a-version"] = negotiatedVersion(version?.toString());

    if ((method === "GET" || method === "HEAD") && (pathname === CARD_PATH || pathname === "/")) {
      serveCard(
        cardAt(await service.requestHandler.getAgentCard(), headers.host),
        request,
        response,
      );
    } else if (method === "POST" && pathname === "/") {
      await serveJsonRpc(service, request, response);
    } else {
      (await (rest ??= loadRest()))(request, response);
    }
  }

  return (request, response) => void route(request, response).catch(() => response.destroy());
}
