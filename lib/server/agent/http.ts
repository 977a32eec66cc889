import { createHash } from "node:crypto";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import type { Binding, Version } from "../../protocol/types.ts";
import { matchRoute } from "../../wire/routes.ts";
import { originRefusal } from "../web_pages.ts";
import { cardAt, cardJson } from "./card.ts";
import { serveJsonRpc } from "./jsonrpc.ts";
import { unmarkResponse } from "./large_integers.ts";
import { negotiatedVersion, type Service, writeJson } from "./service.ts";

/** What is served over HTTP. */
export interface HttpOptions {
  /** The bindings to serve, in the card's order. */
  bindings: readonly Binding[];
  /** The versions to serve, in the card's order. */
  versions: readonly Version[];
  /**
   * Whether the server stands in for another, whose callers cannot be changed. It then answers
   * below any path, and gives a client that names no version a card that 0.3 can read.
   */
  isStandIn?: boolean;
}

function serveCard(card: unknown, request: IncomingMessage, response: ServerResponse): void {
  const body = JSON.stringify(card);
  const etag = `"${createHash("sha256").update(body).digest("base64url")}"`;
  const isFresh = request.headers["if-none-match"]?.includes(etag);
  response.writeHead(isFresh ? 304 : 200, {
    "Content-Type": "application/json",
    "Cache-Control": "public, max-age=60",
    "ETag": etag,
  }).end(isFresh ? undefined : body);
}

/** Serves the card, JSON-RPC at the root, and HTTP+JSON at every other path. */
export function httpListener(service: Service, options: HttpOptions): RequestListener {
  const { bindings, versions, isStandIn } = options;
  const cardPath = isStandIn
    ? /^\/$|\/\.well-known\/agent(-card)?\.json$/
    : /^\/(\.well-known\/agent-card\.json)?$/;
  let rest: Promise<RequestListener> | undefined;

  async function loadRest(): Promise<RequestListener> {
    const { restListener }: typeof import("./rest.ts") = await import(
      import.meta.resolve("./rest.ts")
    );
    return restListener(service);
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, search, searchParams } = new URL(`http://host${request.url}`);
    const { headers, method = "GET" } = request;
    const refusal = originRefusal(headers.origin);
    if (refusal) {
      const error = { code: 403, status: "PERMISSION_DENIED", message: refusal };
      return writeJson(response, 403, { error });
    }
    // A2A §3.6.1 allows the version as a request parameter too.
    const requested = headers["a2a-version"] ?? searchParams.get("A2A-Version");
    const version = headers["a2a-version"] = negotiatedVersion(requested?.toString());

    if ((method === "GET" || method === "HEAD") && cardPath.test(pathname)) {
      const card = cardAt(await service.requestHandler.getAgentCard(), headers.host);
      const isLegacy = Boolean(isStandIn) && versions.includes("0.3") &&
        (version === "0.3" || !versions.includes("1.0"));
      if (isStandIn) response.setHeader("Vary", "A2A-Version");
      return serveCard(await cardJson(card, isLegacy), request, response);
    }
    const match = isStandIn && matchRoute(method, pathname, version === "0.3" ? "0.3" : "1.0");
    const isRpc = method === "POST" && (pathname === "/" || (isStandIn && !match));
    unmarkResponse(response);
    if (!bindings.includes(isRpc ? "jsonrpc" : "rest")) {
      const message = `No operation is served at ${method} ${pathname}`;
      writeJson(response, 404, { error: { code: 404, status: "NOT_FOUND", message } });
    } else if (isRpc) await serveJsonRpc(service, request, response);
    else {
      if (match) request.url = pathname.slice(match.prefix.length) + search;
      (await (rest ??= loadRest()))(request, response);
    }
  }

  return (request, response) => void route(request, response).catch(() => response.destroy());
}
