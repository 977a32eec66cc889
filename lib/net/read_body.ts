import { Buffer } from "node:buffer";
import { A2ashError } from "../protocol/error.ts";
import { formatSize } from "../protocol/units.ts";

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

/** The error that {@linkcode tooLarge} gives. */
export class TooLarge extends A2ashError {}

/** The refusal of a body or event that is past the limit. */
export function tooLarge(maxSize: number): A2ashError {
  return new TooLarge("limit", `Cannot read a response larger than ${formatSize(maxSize)}`, {
    hint: "raise the limit with --max-size",
  });
}
