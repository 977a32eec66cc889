import { mime } from "../deps/mime.ts";
import { A2ashError } from "../protocol/error.ts";
import { percentDecoded } from "../protocol/percent.ts";
import type { Part } from "../protocol/types.ts";
import { formatSize } from "../protocol/units.ts";
import { fileError } from "../store/read.ts";

/** Base64 of anything much larger no longer fits in a string. */
const MAX_FILE_SIZE = 256 * 2 ** 20;

/** Options for {@linkcode file}. */
export interface FileOptions {
  /** The name to give the agent. By default it is the last segment of the path or URL. */
  filename?: string;
  /** The media type. By default the name's extension decides. */
  mediaType?: string;
}

/**
 * A part that carries a file: the content of a path or of bytes, or a reference to a URL.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { file } from "../../mod.ts";
 *
 * assert.equal(file("https://example.com/report.pdf").mediaType, "application/pdf");
 * ```
 *
 * @throws {A2ashError} If the file cannot be read, or is larger than 256 MiB.
 */
export function file(source: string | URL | Uint8Array, options: FileOptions = {}): Part {
  const text = source instanceof Uint8Array ? "" : String(source);
  const url = text.includes("://") ? URL.parse(text) : null;
  const path = url ? percentDecoded(url.pathname) : text;
  const filename = options.filename ?? (path.split(/[\\/]/).at(-1) || undefined);
  const mediaType = options.mediaType ?? mime.getType(filename ?? "") ?? "application/octet-stream";
  if (url && url.protocol !== "file:") return { url: text, filename, mediaType };
  const bytes = source instanceof Uint8Array ? source : read(url ?? text);
  return { raw: bytes.toBase64(), filename, mediaType };
}

function read(path: string | URL): Uint8Array {
  try {
    if (Deno.statSync(path).size <= MAX_FILE_SIZE) return Deno.readFileSync(path);
  } catch (cause) {
    throw fileError("read", `"${path}"`, cause);
  }
  const message = `Cannot send "${path}": it is larger than ${formatSize(MAX_FILE_SIZE)}`;
  throw new A2ashError("limit", message, { hint: "send its URL instead" });
}
