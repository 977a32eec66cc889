/**
 * Gets 64-bit integers through the SDK, which copies tasks in a way that a `LargeInteger` does not
 * survive. Each travels as a marked string, and becomes a number again in what is sent.
 */
import { Buffer } from "node:buffer";
import type { ServerResponse } from "node:http";
import { isObject, MAX_DEPTH, nestsDeeper, parseJson } from "../../protocol/json.ts";
import { LargeInteger } from "../../protocol/large_integer.ts";

const MARK = `integer-${crypto.randomUUID()}:`;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");

/** A copy of plain data that the SDK can handle. */
export function markIntegers<T>(data: T): T {
  return JSON.parse(JSON.stringify(data, function (key, value) {
    const original = (this as Record<string, unknown>)[key];
    return original instanceof LargeInteger ? MARK + original : value;
  }));
}

/** Makes a gRPC serialiser write each marked string as a double, the only number in a `Value`. */
export function unmarkingSerializer<T>(serialize: (message: T) => Buffer): (message: T) => Buffer {
  return (message) => {
    const bytes = serialize(message);
    return bytes.includes(MARK) ? serialize(withDoubles(message) as T) : bytes;
  };
}

function withDoubles(value: unknown): unknown {
  if (typeof value === "string" && value.startsWith(MARK)) return Number(value.slice(MARK.length));
  if (Array.isArray(value)) return value.map(withDoubles);
  if (!isObject(value) || value instanceof Uint8Array || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, withDoubles(it)]));
}

/** JSON with the marked strings as numbers. Spaces keep its length, and so its Content-Length. */
export function unmarkIntegers(json: string): string {
  return json.replace(MARKED, (marked, digits: string) => digits.padEnd(marked.length));
}

/** Parses a request, with its 64-bit integers marked. Throws if it is not JSON. */
export function parseMarking(text: string): unknown {
  const json: unknown = JSON.parse(text);
  return /\d{16}/.test(text) && !nestsDeeper(json, MAX_DEPTH)
    ? markIntegers(parseJson(text))
    : json;
}

/** Plain data with its marked strings as `LargeInteger`s again. */
export function withIntegers<T>(data: T): T {
  return parseJson(unmarkIntegers(JSON.stringify(data))) as T;
}

/** Unmarks whatever is written to a response. The SDK writes each body or event in one piece. */
export function unmarkResponse(response: ServerResponse): void {
  for (const method of ["write", "end"] as const) {
    const original = response[method].bind(response) as (...args: unknown[]) => never;
    response[method] = (chunk?: unknown, ...rest: unknown[]) => {
      const isMarked = (typeof chunk === "string" || Buffer.isBuffer(chunk)) &&
        chunk.includes(MARK);
      return original(isMarked ? unmarkIntegers(String(chunk)) : chunk, ...rest);
    };
  }
}
