/** The operators that test one value. Those that hold other assertions are in `matcher.ts`. */

import { isObject, jsonEquals, jsonType } from "../../lib/protocol/json.ts";
import { valueAt } from "./paths.ts";

/** A row of the operators table. */
export interface Operator {
  /** What its argument must be, in words. */
  takes: string;
  /** Whether an argument makes the key an operator. With any other, the key names a field. */
  fits(argument: unknown): boolean;
  /** Whether a value passes; `undefined` stands for one that is missing. */
  holds(actual: unknown, argument: never): boolean;
  /** Set where an object can pass. Elsewhere, an object's own field of that name comes first. */
  forObjects?: true;
}

type Argument = Pick<Operator, "takes" | "fits">;

const TYPES = ["string", "number", "boolean", "array", "object", "null"];
const BOOLEAN: Argument = { takes: "true or false", fits: (value) => typeof value === "boolean" };
const TEXT: Argument = { takes: "text", fits: (value) => typeof value === "string" };
const PATH: Argument = {
  takes: "true, or the path of a member of each element",
  fits: (value) => value === true || typeof value === "string",
};

/** A number, an int64 written as digits, or a timestamp, as something that can be ordered. */
function magnitude(value: unknown): number | bigint | undefined {
  if (typeof value === "number") return value;
  if (typeof value !== "string") return undefined;
  if (/^[+-]?\d{1,20}$/.test(value)) return BigInt(value);
  const time = /^\d{4}-\d\d-\d\dT/.test(value) ? Date.parse(value) : NaN;
  return Number.isNaN(time) ? undefined : time;
}

type Order = (a: number | bigint, b: number | bigint) => boolean;

function inOrder(a: unknown, b: unknown, order: Order): boolean {
  const [left, right] = [magnitude(a), magnitude(b)];
  return left !== undefined && right !== undefined && order(left, right);
}

function comparison(order: Order): Operator {
  return {
    takes: "a number or a timestamp",
    fits: (argument) => magnitude(argument) !== undefined,
    holds: (actual, argument) => inOrder(actual, argument, order),
  };
}

function count(order: Order): Operator {
  return {
    takes: "a whole number",
    fits: Number.isInteger,
    holds: (actual, argument: number) => Array.isArray(actual) && order(actual.length, argument),
  };
}

function onText(holds: (actual: string, argument: string) => boolean): Operator {
  return { ...TEXT, holds: (actual, text) => typeof actual === "string" && holds(actual, text) };
}

function onElements(holds: (keys: unknown[]) => boolean): Operator {
  return {
    ...PATH,
    holds: (actual, by: true | string) =>
      Array.isArray(actual) && holds(actual.map((item) => by === true ? item : valueAt(item, by))),
  };
}

function sorted(order: Order): Operator {
  return onElements((keys) => keys.slice(1).every((key, i) => inOrder(keys[i], key, order)));
}

function isPattern(argument: unknown): boolean {
  try {
    return typeof argument === "string" && Boolean(new RegExp(argument));
  } catch {
    return false;
  }
}

/** Every operator, by its key. */
export const OPERATORS: ReadonlyMap<string, Operator> = new Map(Object.entries<Operator>({
  type: {
    takes: `one of ${TYPES.map((type) => `"${type}"`).join(", ")}`,
    fits: (argument) => TYPES.includes(argument as string),
    holds: (actual, type) => jsonType(actual) === type,
    forObjects: true,
  },
  exists: { ...BOOLEAN, holds: (actual, yes) => (actual !== undefined) === yes, forObjects: true },
  absent: { ...BOOLEAN, holds: (actual, yes) => (actual === undefined) === yes, forObjects: true },
  equals: { takes: "a value", fits: () => true, holds: jsonEquals, forObjects: true },
  contains: {
    takes: "text",
    fits: (argument) => !isObject(argument) && !Array.isArray(argument) && argument !== null,
    holds: (actual, part) =>
      typeof actual === "string"
        ? actual.includes(String(part))
        : Array.isArray(actual) && actual.includes(part),
  },
  icontains: onText((actual, part) => actual.toLowerCase().includes(part.toLowerCase())),
  starts_with: onText((actual, start) => actual.startsWith(start)),
  ends_with: onText((actual, end) => actual.endsWith(end)),
  matches: {
    ...onText((actual, pattern) => new RegExp(pattern).test(actual)),
    takes: "a valid JavaScript regular expression",
    fits: isPattern,
  },
  gt: comparison((a, b) => a > b),
  gte: comparison((a, b) => a >= b),
  lt: comparison((a, b) => a < b),
  lte: comparison((a, b) => a <= b),
  count: count((a, b) => a === b),
  count_gte: count((a, b) => a >= b),
  count_lte: count((a, b) => a <= b),
  unique: onElements((keys) => new Set(keys.map((k) => JSON.stringify(k))).size === keys.length),
  ascending: sorted((a, b) => a <= b),
  descending: sorted((a, b) => a >= b),
}));
