/** Reading a copy of a message while the message itself is passed on. */
import { Buffer } from "node:buffer";
import { on } from "node:events";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { nextTick } from "node:process";
import type { Readable } from "node:stream";
import { compressionOf } from "../content_encoding.ts";

/** Headers as the traffic log holds them. */
export function flatHeaders(headers: IncomingHttpHeaders): Record<string, string> {
  const flat: Record<string, string> = {};
  for (const name in headers) {
    const value = headers[name];
    if (name[0] !== ":") flat[name] = Array.isArray(value) ? value.join(", ") : String(value);
  }
  return flat;
}

/**
 * The chunks of a stream from now on, whoever else reads it. If the stream breaks off, the chunks
 * before the break are given first, and then an error is thrown.
 */
export function copyOf(stream: Readable): AsyncIterable<Buffer> {
  const events = on(stream, "data", { close: ["end", "close"] });
  return (async function* (): AsyncGenerator<Buffer> {
    for await (const [chunk] of events) yield chunk;
    if (!stream.readableEnded) throw new Error("the stream broke off");
  })();
}

/**
 * A copy of the agent's answer, in the form that the client's own reader takes.
 *
 * @throws {Error} If its encoding is unknown.
 */
export async function copyAsResponse(incoming: IncomingMessage): Promise<Response> {
  const { statusCode: status = 0, headers } = incoming;
  const responseOf = (body: unknown): Response =>
    new Response(body as BodyInit, { status, headers: flatHeaders(headers) });
  if ([204, 205, 304].includes(status)) return responseOf(null);
  const format = compressionOf(headers["content-encoding"]);
  const chunks = copyOf(incoming);
  // What came with the head is passed on first. It is usually the whole body, which needs no stream.
  await new Promise((resolve) => nextTick(resolve));
  if (incoming.complete && !format) return responseOf(Buffer.concat(await Array.fromAsync(chunks)));
  const body = ReadableStream.from(chunks) as ReadableStream<Uint8Array<ArrayBuffer>>;
  return responseOf(
    format ? body.pipeThrough(new DecompressionStream(format as CompressionFormat)) : body,
  );
}
