import { Buffer, isUtf8 } from "node:buffer";
import { isJsonType, mediaType } from "../../checks/response.ts";
import type { Network } from "../../net/network.ts";
import { readBody } from "../../net/read_body.ts";
import { isObject, parseJson } from "../../protocol/json.ts";
import type { Incoming, RawFrame, SendContext, Transport } from "../transport.ts";
import type { EventSplitter } from "./sse.ts";

const decoder = new TextDecoder();

/** Carries JSON-RPC, HTTP+JSON and plain HTTP. */
export function createHttpTransport(network: Network): Transport {
  return {
    close: () => network.close(),
    async send({ url, method, headers, body }, context) {
      // fetch adds `text/plain` to a string body that has no content type, but not to bytes.
      const sent = body === undefined || "content-type" in headers ? body : Buffer.from(body);
      const { signal, isOnceOnly } = context;
      const response = await network.fetch(url, {
        method,
        headers,
        body: sent,
        signal,
        isOnceOnly,
      });
      return await receive(response, context);
    },
  };
}

/** Reads a response: its whole body, or the start of its stream of events. */
export async function receive(response: Response, context: SendContext): Promise<Incoming> {
  const { status } = response;
  const headers: Record<string, string> = {};
  response.headers.forEach((value, name) => headers[name] = value);
  context.onHead(status, headers);
  const type = mediaType(headers);
  const expectsEvents = context.streams && response.ok;
  const isDocument = isJsonType(type) || type === "text/html";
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
    // Some agents send an HTTP error's body as an SSE event. It is read as a plain body.
    if (!response.ok) return { status, headers, bytes, body: events[0] ?? { text } };
    if (events.length > 0) return { status, headers, events: [events] };
  }
  return { status, headers, bytes, body: { text } };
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
