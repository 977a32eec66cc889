/**
 * An HTTP server for a handler of web requests. It is built on node:http because `Deno.serve`
 * answers 400 to a POST with `Upgrade: h2c`, which Java's HTTP client sends by default.
 * Node's modules load on first use, since they would double the start-up of the library. No adapter
 * package is used, because loading one late would make a script need `--allow-read`.
 */
import type { IncomingMessage, ServerResponse } from "node:http";
import type { ReadableStream as WebStream } from "node:stream/web";
import { listen, type ListenAddress, type OpenPort } from "./listen.ts";

/** How long a closing server waits for the answers that it has begun. */
const CLOSING_MS = 250;

const SETTINGS = {
  // An agent that reuses a connection just as it times out would lose its notification.
  keepAliveTimeout: 0,
  // A browser sends the cookies of every server on localhost, whatever its port.
  maxHeaderSize: 128 * 1024,
};

/** Answers a request. The request's signal fires when its exchange is over. */
export type Handler = (request: Request) => Response | Promise<Response>;

/**
 * Serves a handler until the port is closed.
 *
 * @throws {A2ashError} If it cannot listen on the address.
 */
export async function serve(address: ListenAddress, handler: Handler): Promise<OpenPort> {
  const { createServer } = process.getBuiltinModule("node:http");
  const answering = new Set<Promise<unknown>>();
  const server = createServer(SETTINGS, (incoming, outgoing) => {
    const answered = answer(incoming, outgoing, handler)
      .catch(() => outgoing.destroy())
      .finally(() => answering.delete(answered));
    answering.add(answered);
  });
  const port = await listen(server, address);
  return {
    ...port,
    async close(): Promise<void> {
      const late = Promise.withResolvers<void>();
      const timer = setTimeout(late.resolve, CLOSING_MS);
      await Promise.race([Promise.all(answering), late.promise]);
      clearTimeout(timer);
      await port.close();
    },
  };
}

async function answer(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  handler: Handler,
): Promise<void> {
  const { Readable, promises: { pipeline } } = process.getBuiltinModule("node:stream");
  const { method, headersDistinct } = incoming;
  const url = urlOf(incoming);
  if (!url) return void outgoing.writeHead(400).end();
  const over = new AbortController();
  outgoing.on("close", () => over.abort());
  // A handler that stops reading a body that is too large must still be able to say so.
  const body = method === "GET" || method === "HEAD"
    ? undefined
    : ReadableStream.from<Uint8Array>(incoming.iterator({ destroyOnReturn: false }));
  const response = await handler(
    new Request(url, {
      method,
      headers: Object.entries(headersDistinct)
        .flatMap(([name, values]) => values!.map((value): [string, string] => [name, value])),
      body,
      signal: over.signal,
    }),
  );
  if (over.signal.aborted) return await response.body?.cancel();
  incoming.resume();
  outgoing.setHeaders(response.headers).statusCode = response.status;
  await pipeline(response.body ? Readable.fromWeb(response.body as WebStream) : [], outgoing);
}

/** The URL of a request, whose target is a path or a whole URL (RFC 9112 §3.2). */
function urlOf({ url: target = "", headers: { host } }: IncomingMessage): URL | null {
  if (!target.startsWith("/")) return URL.parse(target);
  // HTTP/1.0 needs no Host.
  const origin = URL.parse(`http://${host ?? "unknown.invalid"}`)?.origin;
  return origin ? URL.parse(origin + target) : null;
}
