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
  const server = createServer((incoming, outgoing) => {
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
  const { method, url, headers: { host }, headersDistinct } = incoming;
  const over = new AbortController();
  outgoing.on("close", () => over.abort());
  // A handler that stops reading a body that is too large must still be able to say so.
  const body = method === "GET" || method === "HEAD"
    ? undefined
    : ReadableStream.from<Uint8Array>(incoming.iterator({ destroyOnReturn: false }));
  const response = await handler(
    new Request(`http://${host}${url}`, {
      method,
      headers: Object.entries(headersDistinct)
        .flatMap(([name, values]) => values!.map((value): [string, string] => [name, value])),
      body,
      signal: over.signal,
    }),
  );
  incoming.resume();
  outgoing.setHeaders(response.headers).statusCode = response.status;
  await pipeline(response.body ? Readable.fromWeb(response.body as WebStream) : [], outgoing);
}
