/** Builds the message that `send` is given on its command line. */
import { readBody } from "../../net/read_body.ts";
import { A2ashError, messageOf } from "../../protocol/error.ts";
import { excerpt, isObject, parseJson } from "../../protocol/json.ts";
import type { JsonObject, Part } from "../../protocol/types.ts";
import { formatSize } from "../../protocol/units.ts";
import { fileError, readText } from "../../store/read.ts";

const MAX_STDIN = 256 * 2 ** 20;

let stdinTaken = false;

/** One of the flags that add a part, with the `--media-type` and `--part-metadata` after it. */
export interface PartFlag {
  kind: "text" | "file" | "data";
  value: string;
  mediaType?: string;
  metadata?: string;
}

/**
 * The part that a flag describes. `-` stands for standard input.
 *
 * @throws {A2ashError} If a file cannot be read, or data is not JSON.
 */
export async function readPart(flag: PartFlag): Promise<Part> {
  const part = await readContent(flag);
  if (flag.metadata === undefined) return part;
  return { ...part, metadata: await readObject(flag.metadata, "--part-metadata") };
}

async function readContent({ kind, value, mediaType }: PartFlag): Promise<Part> {
  if (kind === "text") return { text: value, mediaType };
  if (kind === "data") return { data: await readJson(value, "--data-part"), mediaType };
  const { file }: typeof import("../../client/file_part.ts") = await import(
    import.meta.resolve("../../client/file_part.ts")
  );
  return file(value === "-" ? await stdinBytes() : value, { mediaType });
}

/** All of standard input as text, without the line end that `echo` adds. */
export async function stdinText(): Promise<string> {
  const bytes = await stdinBytes();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r?\n$/, "");
  } catch {
    const hint = "to send it as it is, use --file-part -";
    throw new A2ashError("usage", "Cannot read standard input: it is not UTF-8 text", { hint });
  }
}

/**
 * A flag's JSON object: written out, in a file, or on standard input.
 *
 * @throws {A2ashError} If it is anything else.
 */
export async function readObject(value: string, flag: string): Promise<JsonObject> {
  const json = await readJson(value, flag);
  if (isObject(json)) return json;
  throw new A2ashError(
    "usage",
    `Cannot use ${excerpt(json)} for ${flag}: it must be a JSON object`,
  );
}

async function readJson(value: string, flag: string): Promise<unknown> {
  const inline = /^\s*[[{"]/.test(value) || parseJson(value) !== undefined;
  const text = inline
    ? value
    : value === "-"
    ? await stdinText()
    : await readText(value.replace(/^@/, ""));
  try {
    return parseJson(text) ?? JSON.parse(text);
  } catch (cause) {
    const source = inline ? "" : ` "${value}"`;
    throw new A2ashError("usage", `Cannot read ${flag}${source} as JSON: ${messageOf(cause)}`);
  }
}

async function stdinBytes(): Promise<Uint8Array> {
  if (stdinTaken) {
    throw new A2ashError("usage", 'Cannot read standard input twice: give "-" only once');
  }
  stdinTaken = true;
  return await readBody(new Response(Deno.stdin.readable), MAX_STDIN).catch((cause) => {
    if (!(cause instanceof A2ashError)) throw fileError("read", "standard input", cause);
    const message = `Cannot read standard input: it is larger than ${formatSize(MAX_STDIN)}`;
    throw new A2ashError("limit", message, { hint: "send a URL instead, with --file-part" });
  });
}
