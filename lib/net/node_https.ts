/**
 * HTTP over `node:http`, for TLS options that Deno's own client cannot honour: it cannot skip
 * verification, and it rejects the certificates that `openssl req -x509` makes by default.
 */
import { Agent, type ClientRequest, type IncomingMessage, request } from "node:http";
import type { Socket } from "node:net";
import { Readable } from "node:stream";
import type { WireRequest } from "../protocol/exchange.ts";
import { MAX_IDLE_TIME } from "./keep_alive.ts";

/** With this many origins, the idle connections are closed before another is called. */
const MAX_ORIGINS = 8;

/** What a2ash uses of `fetch`'s options. */
export interface FetchOptions extends Omit<WireRequest, "url" | "body"> {
  body?: string | Uint8Array<ArrayBuffer>;
  signal?: AbortSignal;
  /** Whether it must not reach the server twice, even if that means that it fails. */
  isOnceOnly?: boolean;
}

/** A `fetch` with its own connections. It follows no redirect. */
export interface HttpClient {
  fetch(url: string, options: FetchOptions): Promise<Response>;
  close(): void;
}

/** What a request tells its pool, beside the options of `node:http`. */
export interface Opening {
  /** Fails the request. TLS 1.3 refuses a certificate before `node:http` listens for errors. */
  fail(error: unknown): void;
  /** Fires if the request is given up, and so no longer needs the connection. */
  givenUp?: AbortSignal;
}

/** Keeps the connections that `open` makes alive. Each request must pass an `Opening` too. */
export function createPool(open: (givenUp?: AbortSignal) => Promise<Socket>): Agent {
  const agent = new Agent({ keepAlive: true });
  const { addRequest } = agent as Agent & { addRequest(...args: unknown[]): void };
  const idleSince = new WeakMap<Socket, number>();
  agent.prependListener("free", (socket) => idleSince.set(socket, Date.now()));
  return Object.assign(agent, {
    createConnection(
      { fail, givenUp }: Opening,
      done: (error: unknown, socket?: Socket) => void,
    ): void {
      open(givenUp).then((socket) => {
        const closed = (): void => fail(socket.errored ?? new Error("the connection was closed"));
        if (socket.destroyed || socket.readableEnded) closed();
        done(null, socket.once("error", fail).once("close", closed));
      }, done);
    },
    // A timer would not do: it cannot fire while the program is blocked, as by `prompt()`.
    addRequest(...args: unknown[]): void {
      for (const socket of Object.values(agent.freeSockets).flatMap((idle) => idle ?? [])) {
        if (Date.now() - idleSince.get(socket)! > MAX_IDLE_TIME) socket.destroy();
      }
      addRequest.apply(agent, args);
    },
    // If a reused connection breaks, Deno sends the request again, though the agent may have run
    // it. It does so only for a request that is marked as reusing a connection.
    reuseSocket(socket: Socket, request: ClientRequest): void {
      Agent.prototype.reuseSocket.call(agent, socket, request);
      request.reusedSocket = false;
    },
  });
}

/** A client that keeps its connections to each origin alive. */
export function createHttpClient(
  dial: (url: URL, signal: AbortSignal) => Promise<Socket>,
): HttpClient {
  const closed = new AbortController();
  const agents = new Map<string, Agent>();

  function closeIdle(): void {
    for (const [origin, agent] of agents) {
      // A pool lists a name from when it starts to connect until the last response has been read.
      if (Object.keys(agent.sockets).length > 0) continue;
      agent.destroy();
      agents.delete(origin);
    }
  }

  function agentFor(url: URL): Agent {
    if (agents.has(url.origin)) return agents.get(url.origin)!;
    if (agents.size >= MAX_ORIGINS) closeIdle();
    const agent = createPool((givenUp) =>
      dial(url, AbortSignal.any([closed.signal, givenUp ?? closed.signal]))
    );
    agents.set(url.origin, agent);
    return agent;
  }

  return {
    async fetch(href, { method, headers, body, signal }) {
      const url = new URL(href);
      const { promise: answered, resolve, reject: fail } = Promise.withResolvers<IncomingMessage>();
      const opening: Opening = { fail, givenUp: signal };
      request({
        ...opening,
        agent: agentFor(url),
        method,
        path: url.pathname + url.search,
        headers: { host: url.host, accept: "*/*", "user-agent": navigator.userAgent, ...headers },
        signal,
      }, resolve).on("error", fail).end(body);
      signal?.addEventListener("abort", fail);
      const incoming = await answered.finally(() => signal?.removeEventListener("abort", fail));
      const status = incoming.statusCode!;
      const empty = [204, 205, 304].includes(status);
      if (empty) incoming.resume();
      return new Response(empty ? null : Readable.toWeb(incoming) as ReadableStream, {
        status,
        headers: Object.entries(incoming.headers)
          .map(([name, value]): [string, string] => [name, String(value)]),
      });
    },
    close() {
      closed.abort();
      for (const agent of agents.values()) agent.destroy();
    },
  };
}
