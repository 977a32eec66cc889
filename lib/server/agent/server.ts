import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import { A2ashError } from "../../protocol/error.ts";
import type { Service } from "./service.ts";
import { ANY_ADDRESS, publicCard } from "../demo/card.ts";
import { httpListener } from "./http.ts";
import type { DemoAgent, DemoOptions } from "../demo/options.ts";
import { RequestHandler } from "./request_handler.ts";
import { Webhooks } from "./webhooks.ts";

const LISTEN_FAILURES: Record<string, string> = {
  EADDRINUSE: "the port is in use",
  EACCES: "the port needs more privileges",
  EADDRNOTAVAIL: "the address is not this machine's",
  ENOTFOUND: "the host name is unknown",
};

async function listen(server: Server, hostname: string, port: number): Promise<number> {
  // A permission that node:net lacks would be thrown where nothing can catch it.
  const { state } = Deno.permissions.querySync({
    name: "net",
    host: `${hostname.includes(":") ? `[${hostname}]` : hostname}:${port}`,
  });
  if (state !== "granted") Deno.listen({ hostname, port }).close();
  try {
    await once(server.listen(port, hostname), "listening");
  } catch (cause) {
    const { code = "", message } = cause as Error & { code?: string };
    const reason = LISTEN_FAILURES[code] ?? message;
    const hint = "choose another address, or port 0 for any that is free";
    throw new A2ashError("usage", `Cannot listen on "${hostname}:${port}": ${reason}`, {
      cause,
      hint,
    });
  }
  return (server.address() as AddressInfo).port;
}

/** Accepts gRPC connections, and loads gRPC itself only when the first one comes. */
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
 * Starts the demo agent in this process, on three bindings in A2A 1.0 and 0.3.
 *
 * @throws {A2ashError} If it cannot listen on the address.
 */
export async function startDemoAgent(options: DemoOptions = {}): Promise<DemoAgent> {
  const { hostname = "127.0.0.1", port = 0, requireAuth = false, without = [] } = options;
  const http = createHttpServer();
  const grpc = createServer({ pauseOnConnect: true, noDelay: true });
  const httpPort = await listen(http, hostname, port);
  const grpcPort = await listen(grpc, hostname, 0);
  const host = hostname.includes(":") ? `[${hostname}]` : hostname;

  const closing = new AbortController();
  const webhooks = new Webhooks(hostname, closing.signal);
  const card = publicCard(options, { host, httpPort, grpcPort });
  const service: Service = {
    requestHandler: new RequestHandler(card, webhooks, closing.signal),
    requireAuth,
    isGuarded: (forExtendedCard) =>
      requireAuth || (forExtendedCard && !without.includes("extendedAgentCard")),
  };

  const sockets = new Set<Socket>();
  for (const server of [http, grpc]) {
    server.on("connection", (socket: Socket) => {
      sockets.add(socket.on("close", () => sockets.delete(socket)).on("error", () => {}));
    });
  }
  http.on("request", httpListener(service));
  grpc.on("connection", lazyGrpcListener(service));

  async function close(): Promise<void> {
    closing.abort();
    const stopped = [http, grpc].map((server) => new Promise((done) => server.close(done)));
    for (const socket of sockets) socket.destroy();
    await Promise.all([...stopped, webhooks.settled()]);
  }
  const url = `http://${host.replace(ANY_ADDRESS, "localhost")}:${httpPort}`;
  return { url, close, [Symbol.asyncDispose]: close };
}
