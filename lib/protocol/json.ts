import { A2ashError } from "./error.ts";
import { isNumeric, LargeInteger, numericValue } from "./large_integer.ts";
import { cut } from "./secrets.ts";
import type { JsonObject } from "./types.ts";

/** How deeply JSON may nest. Deeper values would overflow the stack of whatever reads them. */
export const MAX_DEPTH = 256;

/** The most digits that an integer may have. Converting longer ones would take too long. */
const MAX_DIGITS = 10_000;

/** The keys and indexes that lead to a value. */
export type Path = readonly (string | number)[];

/** Whether a value is a JSON object, and so not null, an array or a `LargeInteger`. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) &&
    !(value instanceof LargeInteger);
}

/** The value if it is an object, and otherwise an empty one, so that its members can be read. */
export function members(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The value if it is an array, and otherwise an empty one. */
export function elements(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The JSON type of a value: `null`, `array`, `object`, `string`, `number` or `boolean`. */
export function jsonType(value: unknown): string {
  if (isNumeric(value)) return "number";
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

/**
 * Parses JSON, or gives `undefined` for text that is not JSON. An integer that a number would round
 * becomes a `LargeInteger`.
 *
 * @throws {A2ashError} If the value nests deeper than {@linkcode MAX_DEPTH}.
 */
export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  // A reviver makes parsing several times slower, so it is used only when a number needs it.
  if (!isDeepOrInexact(value, MAX_DEPTH)) return value;
  limitDepth(value, text);
  return JSON.parse(text, keepDigits);
}

function isDeepOrInexact(value: unknown, levels: number): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) {
    for (const child of value) if (isDeepOrInexact(child, levels - 1)) return true;
  } else {
    for (const key in value) {
      if (isDeepOrInexact((value as JsonObject)[key], levels - 1)) return true;
    }
  }
  return false;
}

function keepDigits(_: string, value: unknown, { source = "" }: { source?: string } = {}): unknown {
  if (typeof value !== "number" || Number.isSafeInteger(value) || /[.e]/i.test(source)) {
    return value;
  }
  if (source.length <= MAX_DIGITS) return new LargeInteger(BigInt(source));
  throw new A2ashError("limit", `Cannot read an integer of more than ${MAX_DIGITS} digits`);
}

/** Like `JSON.stringify`, but writes a bigint as its digits instead of throwing. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    return JSON.stringify(
      value,
      (_, it) => typeof it === "bigint" ? new LargeInteger(it).toJSON() : it,
      indent,
    );
  }
}

/**
 * Refuses a value that nests deeper than {@linkcode MAX_DEPTH}. `text` is its JSON: a short text
 * cannot nest that deep, which saves walking the value.
 *
 * @throws {A2ashError} If it does.
 */
export function limitDepth(value: unknown, text: string): void {
  if (text.length > 2 * MAX_DEPTH && nestsDeeper(value, MAX_DEPTH)) {
    throw new A2ashError("limit", `Cannot read JSON nested deeper than ${MAX_DEPTH} levels`);
  }
}

/** Whether objects and arrays nest more than `levels` deep in a value. */
export function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((child) => nestsDeeper(child, levels - 1));
  for (const key in value) if (nestsDeeper((value as JsonObject)[key], levels - 1)) return true;
  return false;
}

/** Whether two JSON values are equal, whatever the order of their keys. */
export function jsonEquals(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => jsonEquals(item, b[index]));
  }
  // `==` compares a bigint with a number exactly, where `===` would always be false.
  if (isNumeric(a) && isNumeric(b)) return numericValue(a) == numericValue(b);
  if (!isObject(a) || !isObject(b)) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && jsonEquals(a[key], b[key]));
}

/** Writes a path as `$.skills[0].tags`. */
export function formatPath(path: Path): string {
  return path.reduce<string>(
    (text, key) =>
      typeof key === "string" && /^[\w@-]+$/.test(key)
        ? `${text}.${key}`
        : `${text}[${JSON.stringify(key)}]`,
    "$",
  );
}

/** A value as JSON on one line, cut short enough for a message. */
export function excerpt(value: unknown, length = 80): string {
  const text = stringifyJson(typeof value === "string" ? cut(value, length) : value) ?? "nothing";
  return text.length > length ? cut(text, length - 1) : text;
}

/** Converts a name such as `context_id` to `contextId`. */
export function camelCase(name: string): string {
  return name.replace(/_([a-z0-9]?)/g, (_, letter: string) => letter.toUpperCase());
}
