/**
 * HTTP over `node:http`, for TLS options that Deno's own client cannot honour: it cannot skip
 * verification, and it rejects the certificates that `openssl req -x509` makes by default.
 */
import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import type { Socket } from "node:net";
import { Readable } from "node:stream";
import type { TlsOptions } from "./carrier.ts";
import { dial } from "./dial.ts";
import type { HttpClient } from "./http.ts";

/** A client that keeps its connections to each origin alive. */
export function createTlsClient(tls: TlsOptions): HttpClient {
  const closed = new AbortController();
  const agents = new Map<string, Agent>();

  function agentFor(url: URL): Agent {
    if (agents.has(url.origin)) return agents.get(url.origin)!;
    const agent = Object.assign(new Agent({ keepAlive: true }), {
      createConnection(_: unknown, done: (error: unknown, socket?: Socket) => void): void {
        dial(url, { ...tls, alpn: "http/1.1", signal: closed.signal })
          .then((socket) => done(null, socket), done);
      },
    });
    agents.set(url.origin, agent);
    return agent;
  }

  return {
    async fetch(href, { method, headers, body, signal }) {
      const url = new URL(href);
      // Many proxies tunnel only to TLS ports, and Deno's client knows to ask them another way.
      if (url.protocol === "http:") {
        return await fetch(url, { method, headers, body, signal, redirect: "manual" });
      }
      const outgoing = request({
        agent: agentFor(url),
        method,
        path: url.pathname + url.search,
        headers: { host: url.host, accept: "*/*", "user-agent": navigator.userAgent, ...headers },
        signal,
      }).on("error", () => {}).end(body);
      const [incoming] = await once(outgoing, "response", { signal }) as [IncomingMessage];
      const status = incoming.statusCode!;
      const empty = [204, 205, 304].includes(status);
      if (empty) incoming.resume();
      return new Response(empty ? null : Readable.toWeb(incoming) as ReadableStream, {
        status,
        headers: Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]),
      });
    },
    close() {
      closed.abort();
      for (const agent of agents.values()) agent.destroy();
    },
  };
}
