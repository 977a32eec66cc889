/** Reading a copy of a message while the message itself is passed on. */
import { Buffer } from "node:buffer";
import { on } from "node:events";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { nextTick } from "node:process";
import type { Readable } from "node:stream";
import { brotliDecompressSync, unzipSync } from "node:zlib";

const FORMATS = new Map([
  ["gzip", "gzip"],
  ["x-gzip", "gzip"],
  ["deflate", "deflate"],
  ["br", "brotli"],
]);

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
 * The compression that a `Content-Encoding` names, if it names one.
 *
 * @throws {Error} If the encoding is unknown.
 */
function formatOf(encoding: string | undefined): string | undefined {
  if (!encoding || /^identity$/i.test(encoding)) return undefined;
  const format = FORMATS.get(encoding.toLowerCase());
  if (!format) throw new Error(`the body has the encoding ${encoding}`);
  return format;
}

/**
 * A whole body without its `Content-Encoding`.
 *
 * @throws {Error} If it cannot be decompressed, or grows past `maxSize`.
 */
export function decompressedBody(
  body: Buffer,
  encoding: string | undefined,
  maxSize: number,
): Buffer {
  const format = formatOf(encoding);
  if (!format) return body;
  return (format === "brotli" ? brotliDecompressSync : unzipSync)(body, {
    maxOutputLength: maxSize,
  });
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
  const format = formatOf(headers["content-encoding"]);
  const chunks = copyOf(incoming);
  // What came with the head is passed on first. It is usually the whole body, which needs no stream.
  await new Promise((resolve) => nextTick(resolve));
  if (incoming.complete && !format) return responseOf(Buffer.concat(await Array.fromAsync(chunks)));
  const body = ReadableStream.from(chunks) as ReadableStream<Uint8Array<ArrayBuffer>>;
  return responseOf(
    format ? body.pipeThrough(new DecompressionStream(format as CompressionFormat)) : body,
  );
}
