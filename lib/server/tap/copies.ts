/** Reading a copy of a message while the message itself is passed on. */
import type { Buffer } from "node:buffer";
import { on } from "node:events";
import type { IncomingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";

const ENCODINGS = new Map([
  ["gzip", "gzip"],
  ["x-gzip", "gzip"],
  ["deflate", "deflate"],
  ["br", "brotli"],
]);

/** Headers as the traffic log holds them. */
export function flatHeaders(headers: IncomingHttpHeaders): Record<string, string> {
  const flat: Record<string, string> = {};
  for (const name in headers) if (name[0] !== ":") flat[name] = [headers[name]].flat().join(", ");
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
 * A body without its `Content-Encoding`.
 *
 * @throws {Error} If the encoding is unknown.
 */
export function decompressed(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  encoding = "identity",
): ReadableStream<Uint8Array> {
  const body = ReadableStream.from(chunks) as ReadableStream<Uint8Array<ArrayBuffer>>;
  if (encoding === "identity") return body;
  const format = ENCODINGS.get(encoding.toLowerCase());
  if (format) return body.pipeThrough(new DecompressionStream(format as CompressionFormat));
  body.cancel();
  throw new Error(`the body has the encoding ${encoding}`);
}
