/** TLS terminators, a proxy and recording agents, all on loopback. */
import { once } from "node:events";
import { createServer as createHttp2Server, type ServerHttp2Stream } from "node:http2";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { createServer as createTlsServer, type TlsOptions } from "node:tls";
import { cardFor, rpcError, serve } from "./agents/mock.ts";

export const BINDINGS = ["jsonrpc", "rest", "grpc"] as const;

async function listening(server: Server, host = "127.0.0.1") {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, host), "listening");
  return {
    host: `${host}:${(server.address() as AddressInfo).port}`,
    sockets,
    [Symbol.dispose]() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

function splice(socket: Socket, host: string) {
  const onward = connect(Number(host.split(":")[1]), host.split(":")[0]).setNoDelay();
  onward.on("error", () => socket.destroy());
  socket.on("error", () => {}).on("close", () => onward.destroy()).pipe(onward).pipe(socket);
  return onward;
}

/** Ends TLS, and passes the bytes on to the port that `behind` gives for the agreed protocol. */
export function terminator(tls: TlsOptions, behind: (alpn: unknown) => string, host?: string) {
  const options = { ALPNProtocols: ["http/1.1", "h2"], ...tls };
  return listening(
    createTlsServer(options, (socket) => splice(socket, behind(socket.alpnProtocol))),
    host,
  );
}

/** A card with the three bindings. */
export function cardAt(http: string, grpc: string, more: object = {}) {
  const interfaces = [[http, "JSONRPC"], [http, "HTTP+JSON"], [grpc, "GRPC"]];
  const supportedInterfaces = interfaces.flatMap(([url, it]) =>
    cardFor(url, it).supportedInterfaces
  );
  return { ...cardFor(http), supportedInterfaces, ...more };
}

/** Puts TLS before each binding of the demo agent, and serves a card that names the new ports. */
export async function behindTls(demoUrl: string, tls: TlsOptions) {
  const { supportedInterfaces } = await (await fetch(`${demoUrl}/.well-known/agent-card.json`, {
    headers: { "a2a-version": "1.0" },
  })).json();
  const stack = new AsyncDisposableStack();
  const [http, grpc] = [new URL(demoUrl).host, supportedInterfaces[2].url];
  const front = stack.use(await terminator(tls, (alpn) => alpn === "h2" ? grpc : http));
  const origin = `https://${front.host.replace("127.0.0.1", "localhost")}`;
  const cards = stack.use(serve(() => Response.json(cardAt(origin, new URL(origin).host))));
  const door = stack.use(await terminator(tls, () => new URL(cards.url).host));
  return Object.assign(stack, { url: `https://${door.host.replace("127.0.0.1", "localhost")}` });
}

/** An agent with no tasks on all three bindings, which notes the headers and query of each call. */
export async function recorder(host = "127.0.0.1") {
  const calls: { headers: Record<string, unknown>; query: string }[] = [];
  const stack = new AsyncDisposableStack();
  const http = stack.use(serve((seen) => {
    calls.push({ headers: Object.fromEntries(seen.headers), query: seen.url.search });
    return seen.body.jsonrpc
      ? rpcError(seen, -32001, "Task not found")
      : Response.json({ error: { code: 404, message: "Task not found" } }, { status: 404 });
  }, host));
  const h2 = createHttp2Server().on("stream", (stream: ServerHttp2Stream, headers) => {
    calls.push({ headers, query: "" });
    const status = { "grpc-status": "5", "grpc-message": "Task not found" };
    stream.on("error", () => {})
      .respond({ "content-type": "application/grpc", ...status }, { endStream: true });
  });
  const grpc = stack.use(await listening(h2, host));
  return Object.assign(stack, { calls, http: http.url, grpc: `http://${grpc.host}` });
}

/** An HTTP proxy for loopback alone, which notes each request line. It may want `user:password`. */
export async function proxy(login?: string) {
  const requests: string[] = [];
  const server = createServer((socket) =>
    socket.once("data", (data) => {
      const head = String(data);
      const [method, target] = head.split(" ");
      requests.push(`${method} ${target}`);
      const host = (method === "CONNECT" ? target : new URL(target).host)
        .replace(/^(localhost|agent\.test)/, "127.0.0.1");
      const status = login && !head.includes(btoa(login))
        ? 407
        : host.startsWith("127.")
        ? 200
        : 403;
      if (status !== 200) return socket.end(`HTTP/1.1 ${status} No\r\ncontent-length: 0\r\n\r\n`);
      const onward = splice(socket, host);
      if (method === "CONNECT") socket.write("HTTP/1.1 200 OK\r\n\r\n");
      else {onward.write(
          head.replace(/http:\/\/[^/]+/, "").replace("\r\n", "\r\nconnection: close\r\n"),
        );}
    })
  );
  return Object.assign(await listening(server), { requests });
}

/**
 * A port on which nothing listens, and which no other test will take. It is below the range from
 * which the system gives out port 0. The next port stays bound, to tell other tests that it is ours.
 */
export function closedPort() {
  for (let port = 20_000;; port += 2) {
    try {
      Deno.listen({ hostname: "127.0.0.1", port: port + 1 });
      Deno.listen({ hostname: "127.0.0.1", port }).close();
      return port;
    } catch (error) {
      if (!(error instanceof Deno.errors.AddrInUse)) throw error;
    }
  }
}
