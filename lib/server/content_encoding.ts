/** Undoes the `Content-Encoding` of a body. */
import type { Buffer } from "node:buffer";
import { brotliDecompressSync, unzipSync } from "node:zlib";
import { formatSize } from "../protocol/units.ts";

const FORMATS = new Map([
  ["gzip", "gzip"],
  ["x-gzip", "gzip"],
  ["deflate", "deflate"],
  ["br", "brotli"],
]);

/**
 * The compression that a `Content-Encoding` names, if it names one.
 *
 * @throws {Error} If the encoding is unknown.
 */
export function compressionOf(encoding: string | undefined): string | undefined {
  if (!encoding || /^identity$/i.test(encoding)) return undefined;
  const format = FORMATS.get(encoding.toLowerCase());
  if (!format) throw new Error(`the body has the unsupported encoding ${encoding}`);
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
  const format = compressionOf(encoding);
  if (!format) return body;
  const decompress = format === "brotli" ? brotliDecompressSync : unzipSync;
  try {
    return decompress(body, { maxOutputLength: maxSize });
  } catch (cause) {
    const problem = cause instanceof RangeError
      ? `is larger than ${formatSize(maxSize)} when decompressed`
      : `is not valid ${format}`;
    throw new Error(`the body ${problem}`, { cause });
  }
}
