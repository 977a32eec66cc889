/** The one agent server. The demo agent and every mock are a card and a skill that it is given. */
import { createServer as createHttpServer } from "node:http";
import { createServer, type Socket } from "node:net";
import { AgentCard } from "../../deps/sdk_server.ts";
import { isAnyAddress, isLoopback } from "../../net/hosts.ts";
import type { JsonObject } from "../../protocol/types.ts";
import { listen, type ListenAddress } from "../../net/server/listen.ts";
import { interfacesOf } from "./card.ts";
import { httpListener, type HttpOptions } from "./http.ts";
import { RequestHandler } from "./request_handler.ts";
import { type Access, OPEN_ACCESS, type Service } from "./service.ts";
import type { Skill } from "./skill.ts";
import { Webhooks } from "./webhooks.ts";

/** The agent to serve, and where. The port is the one for HTTP; gRPC always picks a free one. */
export interface AgentServerOptions extends ListenAddress, HttpOptions {
  /** The card in its 1.0 form. The server adds `supportedInterfaces`. */
  card: JsonObject;
  /** The members in which the extended card differs from `card`. */
  extendedCard?: JsonObject;
  /** Takes each message that does not continue a task. */
  skill: Skill;
  /** Who may call. By default anyone may. */
  access?: Access;
  /** Whether other machines reach it through a proxy, and so may not have it post to this one. */
  isExposed?: boolean;
}

/** A running agent server. */
export interface AgentServer extends AsyncDisposable {
  /** The base URL, such as `http://127.0.0.1:41241`. */
  url: string;
  /** The card in its 1.0 form, with the addresses. */
  card: JsonObject;
  /** Stops the agent, its tasks and its connections. */
  close(): Promise<void>;
}

/** Accepts gRPC connections. gRPC is slow to load, so that waits until the first one comes. */
function lazyGrpcListener(service: Service): (socket: Socket) => void {
  let loading: Promise<(socket: Socket) => void> | undefined;
  async function load(): Promise<(socket: Socket) => void> {
    const { grpcListener }: typeof import("./grpc.ts") = await import(
      import.meta.resolve("./grpc.ts")
    );
    return grpcListener(service);
  }
  return async (socket) => {
    const accept = await (loading ??= load());
    if (!socket.destroyed) accept(socket);
  };
}

/**
 * Serves an agent in this process.
 *
 * @throws {A2ashError} If it cannot listen on the address.
 */
export async function serveAgent(options: AgentServerOptions): Promise<AgentServer> {
  const { hostname = "127.0.0.1", port, skill, access = OPEN_ACCESS } = options;
  const [bindings, versions] = [[...new Set(options.bindings)], [...new Set(options.versions)]];
  const httpServer = createHttpServer();
  const grpcServer = createServer({ pauseOnConnect: true, noDelay: true });
  const http = await listen(httpServer, { hostname, port });
  const grpc = bindings.includes("grpc") ? await listen(grpcServer, { hostname }) : undefined;

  const supportedInterfaces = interfacesOf(
    versions,
    bindings,
    (binding) => binding === "grpc" ? grpc! : http,
  );
  const card = { ...options.card, supportedInterfaces };
  const closing = new AbortController();
  const isLocal = !options.isExposed && (isLoopback(hostname) || isAnyAddress(hostname));
  const webhooks = new Webhooks(isLocal, closing.signal);
  const requestHandler = new RequestHandler({
    card: AgentCard.fromJSON(card),
    extendedCard: AgentCard.fromJSON({ ...card, ...options.extendedCard }),
    skill,
    webhooks,
    closed: closing.signal,
  });
  const service: Service = { ...access, requestHandler };
  httpServer.on("request", httpListener(service, options));
  grpcServer.on("connection", lazyGrpcListener(service));

  async function close(): Promise<void> {
    closing.abort();
    await Promise.all([http.close(), grpc?.close(), webhooks.settled()]);
  }
  return { url: http.url, card, close, [Symbol.asyncDispose]: close };
}
