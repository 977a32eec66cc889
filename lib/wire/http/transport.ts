import { Buffer, isUtf8 } from "node:buffer";
import { mediaType } from "../../checks/response.ts";
import type { WireRequest } from "../../protocol/exchange.ts";
import { isObject, parseJson } from "../../protocol/json.ts";
import {
  type Incoming,
  type RawFrame,
  type SendContext,
  type TlsOptions,
  tooLarge,
  type Transport,
} from "../transport.ts";
import type { EventSplitter } from "./sse.ts";

/** The part of `fetch` that a2ash uses. Redirects are never followed. */
export type Fetch = (
  url: string,
  init: Omit<WireRequest, "url" | "body"> & {
    body?: string | Uint8Array<ArrayBuffer>;
    signal?: AbortSignal;
  },
) => Promise<Response>;

/** A `fetch` with its own connections. */
export interface HttpClient {
  fetch: Fetch;
  close(): void;
}

const decoder = new TextDecoder();

/** A client for the given TLS options. With none, it is Deno's own, which starts faster. */
export async function createHttpClient(tls: TlsOptions): Promise<HttpClient> {
  if (!tls.caCert && !tls.cert && !tls.insecure) {
    return {
      fetch: (url, { method, headers, body, signal }) =>
        fetch(url, { method, headers, body, signal, redirect: "manual" }),
      close() {},
    };
  }
  const { createTlsClient }: typeof import("../../net/node_https.ts") = await import(
    import.meta.resolve("../../net/node_https.ts")
  );
  return createTlsClient(tls);
}

/** Carries JSON-RPC, HTTP+JSON and plain HTTP. */
export async function createHttpTransport(tls: TlsOptions): Promise<Transport> {
  const client = await createHttpClient(tls);
  return {
    close: client.close,
    async send({ url, method, headers, body }, context) {
      // For a string, fetch would add a content type that the request does not have.
      const sent = body === undefined || "content-type" in headers ? body : Buffer.from(body);
      const { signal } = context;
      const response = await client.fetch(url, { method, headers, body: sent, signal });
      return await receive(response, context);
    },
  };
}

async function receive(response: Response, context: SendContext): Promise<Incoming> {
  const { status } = response;
  const headers: Record<string, string> = {};
  response.headers.forEach((value, name) => headers[name] = value);
  context.onHead(status, headers);
  const type = mediaType(headers);
  const expectsEvents = context.streams && response.ok;
  const isDocument = /^application\/(.+\+)?json$|^text\/html$/.test(type);
  const labelled = type === "text/event-stream";
  if (response.ok && (labelled || (expectsEvents && !isDocument)) && response.body) {
    const splitter = await createSplitter(context);
    const reader = response.body.getReader();
    const close = (): void => void reader.cancel().catch(() => {});
    // Deno's fetch forgets its signal once the Response is collected, and a read then never ends.
    if (context.signal.aborted) close();
    context.signal.addEventListener("abort", close, { once: true });
    return { status, headers, events: readEvents(reader, splitter), close };
  }

  const bytes = await readBody(response, context.maxSize);
  const text = decoder.decode(bytes);
  if (isDocument && text.includes("\uFFFD") && !isUtf8(bytes)) {
    context.report("json-encoding", "$", "The body is not UTF-8");
  }
  if (labelled || (expectsEvents && !isObject(parseJson(text)))) {
    const splitter = await createSplitter(context);
    const events = [...splitter.feed(text), ...splitter.end()].flat();
    // A refusal may be dressed as an event, but it is no stream.
    if (!response.ok) return { status, headers, bytes, body: events[0] ?? { text } };
    if (events.length > 0) return { status, headers, events: [events] };
  }
  return { status, headers, bytes, body: { text } };
}

/**
 * Reads a whole body.
 *
 * @throws {A2ashError} As soon as it is known to be larger than `maxSize`.
 */
export async function readBody(message: Request | Response, maxSize: number): Promise<Uint8Array> {
  // A compressed body's Content-Length says nothing of its size, so it is counted as it expands.
  const { headers } = message;
  const length = headers.has("content-encoding")
    ? NaN
    : Number(headers.get("content-length") ?? NaN);
  if (length <= maxSize) return await message.bytes();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of message.body ?? []) {
    if ((size += chunk.length) > maxSize || length > maxSize) throw tooLarge(maxSize);
    // What has been decompressed comes as small views of large buffers, which they would keep alive.
    chunks.push(chunk.length < chunk.buffer.byteLength ? new Uint8Array(chunk) : chunk);
  }
  return Buffer.concat(chunks);
}

/** Most commands read no stream, and start sooner without its parser. */
async function createSplitter({ maxSize, report }: SendContext): Promise<EventSplitter> {
  // This import is literal, or a script would need --allow-read to stream, and a bundle would fail.
  const { EventSplitter } = await import("./sse.ts");
  return new EventSplitter(maxSize, report);
}

async function* readEvents(
  reader: ReadableStreamDefaultReader<Uint8Array>,
  splitter: EventSplitter,
): AsyncGenerator<RawFrame[]> {
  const decoder = new TextDecoder();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    yield* splitter.feed(decoder.decode(next.value, { stream: true }));
  }
  yield* splitter.end();
}
