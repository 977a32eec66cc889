/** The operators that test one value. Those that hold other assertions are in `matcher.ts`. */

import { isObject, jsonEquals, jsonType, type Path } from "../../lib/protocol/json.ts";
import { isNumeric, numericValue } from "../../lib/protocol/large_integer.ts";
import { parseState, STATES } from "../../lib/protocol/states.ts";
import type { JsonObject, TaskState } from "../../lib/protocol/types.ts";
import { spell } from "../loader/shapes.ts";
import { faultInSchema, findViolation, fitsSchema } from "./json_schema.ts";
import { parsePath, valueAt } from "./paths.ts";
import { constrains } from "./schema_keywords.ts";

/** True, false, or `undefined` if the question makes no sense for the value. */
export type Truth = boolean | undefined;

/** A row of the operators table. */
export interface Operator {
  /** What its argument must be, in words. */
  takes: string;
  /** Whether an argument makes the key an operator. With any other, the key names a field. */
  fits(argument: unknown): boolean;
  /**
   * What it needs in order to give an answer, in words. If an operator has this, a value's own
   * field of the same name takes precedence over it.
   */
  needs?: string;
  /** Set if it asks whether the value is there. No other operator is given a missing value. */
  testsPresence?: true;
  /** Whether a value passes. */
  holds(actual: unknown, argument: never): Truth;
  /** Whether a map that does not fit was most likely meant as its argument, and not for a field. */
  resembles?(argument: JsonObject): boolean;
  /** What exactly is wrong with an argument that does not fit. */
  faultIn?(argument: unknown): string | undefined;
  /** Where inside a value that does not pass the trouble is, and what it is. */
  locate?(actual: unknown, argument: never): { path: Path; reason: string };
}

type Argument = Pick<Operator, "takes" | "fits">;
type Order = (a: number | bigint, b: number | bigint) => boolean;

const TYPES = ["string", "number", "boolean", "array", "object", "null"];

/** Empty text is in every text, so it would check nothing. It mostly comes from a variable. */
const TEXT: Argument = {
  takes: "text that is not empty",
  fits: (value) => typeof value === "string" && value !== "",
};

/**
 * What JavaScript would read as plain characters, though more was meant: `\A`, `\Z` and
 * `[[:alpha:]]` from other languages, `/text/i`, and the backspace that YAML makes of `"\b"`.
 */
const MISREAD_SYNTAX = /(?<!\\)(?:\\\\)*\\[AZzGhRQ]|\[\[:[a-z]+:\]|^\/.+\/g?i$|[\b]/;

/** Words that older YAML reads as true or false. In YAML 1.2 they are text. */
const YES_OR_NO = /^(yes|no|on|off)$/i;

function isScalar(value: unknown): boolean {
  return !isObject(value) && !Array.isArray(value);
}

/** Whether a text spells a number or a boolean, as `"12.50"` does 12.5. */
function readAlike(text: unknown, value: unknown): boolean {
  if (typeof text !== "string") return false;
  if (typeof value === "boolean") return text.toLowerCase() === `${value}` || YES_OR_NO.test(text);
  return text === String(value) || (text.trim() !== "" && Number(text) === value);
}

/**
 * Whether a value is equal to a scalar. There is no answer where the two differ only in form, since
 * `not` would then pass for the wrong reason: a list against one of its elements, `"5"` against
 * `5`, or an accent, state, role or error name against another spelling of it.
 */
export function equalsScalar(actual: unknown, expected: unknown): Truth {
  if (jsonEquals(actual, expected)) return true;
  if (actual === null || expected === null) return false;
  if (!isScalar(actual) || readAlike(actual, expected) || readAlike(expected, actual)) {
    return undefined;
  }
  if (typeof actual !== "string" || typeof expected !== "string") return false;
  if (actual.normalize() === expected.normalize()) return undefined;
  const sameInOtherWords = STATES.has(actual as TaskState)
    ? (parseState(expected) ?? actual) === actual
    : /^ROLE_[A-Z]+$|^[A-Z]\w+Error$/.test(actual) && spell(expected, "", [actual]);
  return sameInOtherWords ? undefined : false;
}

/** A number, an int64 written as digits, or a timestamp, as something that can be ordered. */
function magnitude(value: unknown): { size: number | bigint; isTime?: true } | undefined {
  if (isNumeric(value)) return Number.isNaN(value) ? undefined : { size: numericValue(value) };
  if (typeof value !== "string") return undefined;
  if (/^[+-]?\d{1,20}$/.test(value)) return { size: BigInt(value) };
  const time = /^\d{4}-\d\d-\d\dT/.test(value) ? Date.parse(value) : NaN;
  return Number.isNaN(time) ? undefined : { size: time, isTime: true };
}

function inOrder(a: unknown, b: unknown, order: Order): Truth {
  const [left, right] = [magnitude(a), magnitude(b)];
  return left && right && left.isTime === right.isTime ? order(left.size, right.size) : undefined;
}

function comparison(order: Order): Operator {
  return {
    takes: "a number or a timestamp",
    fits: (argument) => magnitude(argument) !== undefined,
    needs: "a number to compare with a number, or a timestamp with a timestamp",
    holds: (actual, argument) => inOrder(actual, argument, order),
  };
}

/** Whether two timestamps are equal to the precision of the coarser, be it cut or rounded. */
function isSameTime(a: unknown, b: unknown): Truth {
  if (!magnitude(a)?.isTime) return undefined;
  const [left, right] = [a, b].map((time) => Date.parse(String(time)));
  const unit = [1000, 100, 10].find((unit) => left % unit === 0 || right % unit === 0) ?? 1;
  // Date.parse cuts off microseconds, which the other timestamp may have rounded up.
  return Math.abs(left - right) < Math.max(unit, 2);
}

function count(order: Order): Operator {
  return {
    takes: "a whole number",
    fits: (argument) => Number.isInteger(argument) && Number(argument) >= 0,
    needs: "a list",
    holds: (actual, n: number) => Array.isArray(actual) ? order(actual.length, n) : undefined,
  };
}

function presence(wanted: boolean): Operator {
  return {
    takes: "true or false",
    fits: (argument) => typeof argument === "boolean",
    testsPresence: true,
    holds: (actual, yes: boolean) => (actual !== undefined) === (yes === wanted),
  };
}

/** An operator on text. Editors and models differ in how they encode an accent, so that is ignored. */
function onText(holds: (actual: string, argument: string) => boolean): Operator {
  return {
    ...TEXT,
    needs: "text",
    holds: (actual, text: string) =>
      typeof actual === "string" ? holds(actual.normalize(), text.normalize()) : undefined,
  };
}

/** An operator on the elements of a list, or on the value that each has at a path. */
function onElements(needs: string, holds: (keys: unknown[]) => Truth): Operator {
  return {
    takes: "true, or the path of a field of each element",
    fits: (by) => by === true || (typeof by === "string" && parsePath(by) !== undefined),
    needs,
    holds(actual, by: true | string) {
      if (!Array.isArray(actual)) return undefined;
      const keys = by === true ? actual : actual.map((item) => valueAt(item, by));
      return keys.includes(undefined) ? undefined : holds(keys);
    },
  };
}

function sorted(order: Order): Operator {
  return onElements("a list with a number or a timestamp for every element", (keys) => {
    // The first key is compared with itself, which checks that it can be ordered.
    const steps = keys.map((key, index) => inOrder(keys[Math.max(0, index - 1)], key, order));
    return steps.includes(undefined) ? undefined : !steps.includes(false);
  });
}

/** JSON text that is the same for equal values, whatever the order of their keys. */
function canonical(value: unknown): string {
  return JSON.stringify(
    value,
    (_, each) =>
      isObject(each)
        ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => a < b ? -1 : 1))
        : each,
  );
}

function contains(actual: unknown, part: unknown): Truth {
  if (typeof actual === "string") return actual.normalize().includes(String(part).normalize());
  if (!Array.isArray(actual)) return undefined;
  const answers = actual.map((element) => equalsScalar(element, part));
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}

/** `\p{…}` and `\u{…}` mean what they should only with the `u` flag. */
function compilePattern(pattern: string): RegExp {
  return new RegExp(pattern, /\\[pPu]\{/.test(pattern) ? "u" : "");
}

function isPattern(argument: unknown): boolean {
  if (!TEXT.fits(argument) || MISREAD_SYNTAX.test(String(argument))) return false;
  try {
    return Boolean(compilePattern(String(argument)));
  } catch {
    return false;
  }
}

/** Says what argument an operator takes, for one that does not fit. */
export function describeMisfit(
  key: string,
  { takes, faultIn }: Pick<Operator, "takes" | "faultIn">,
  argument: unknown,
): string {
  return `"${key}" takes ${takes}${faultIn ? `, but ${faultIn(argument)}` : ""}`;
}

/** Every operator, by its key. */
export const OPERATORS: ReadonlyMap<string, Operator> = new Map(Object.entries<Operator>({
  type: {
    takes: `one of ${TYPES.map((type) => `"${type}"`).join(", ")}`,
    fits: (argument) => TYPES.includes(argument as string),
    holds: (actual, type) => jsonType(actual) === type,
  },
  exists: presence(true),
  absent: presence(false),
  equals: {
    takes: "a value",
    fits: () => true,
    holds: (actual, value) => (isScalar(value) ? equalsScalar : jsonEquals)(actual, value),
  },
  contains: {
    takes: "one text or number that is not empty",
    fits: (argument) => isScalar(argument) && argument !== null && argument !== "",
    needs: "text, or a list of values of the same type as its argument",
    holds: contains,
  },
  icontains: onText((actual, part) => actual.toLowerCase().includes(part.toLowerCase())),
  starts_with: onText((actual, start) => actual.startsWith(start)),
  ends_with: onText((actual, end) => actual.endsWith(end)),
  matches: {
    ...onText((actual, pattern) => compilePattern(pattern).test(actual)),
    takes:
      "a valid JavaScript regular expression in single quotes, such as '(?i:text)' to ignore case",
    fits: isPattern,
  },
  gt: comparison((a, b) => a > b),
  gte: comparison((a, b) => a >= b),
  lt: comparison((a, b) => a < b),
  lte: comparison((a, b) => a <= b),
  same_time: {
    takes: "a timestamp",
    fits: (argument) => magnitude(argument)?.isTime === true,
    needs: "a timestamp",
    holds: isSameTime,
  },
  count: count((a, b) => a === b),
  count_gte: count((a, b) => a >= b),
  count_lte: count((a, b) => a <= b),
  unique: onElements(
    "a list with a value for every element",
    (keys) => new Set(keys.map(canonical)).size === keys.length,
  ),
  ascending: sorted((a, b) => a <= b),
  descending: sorted((a, b) => a >= b),
  schema: {
    takes: "a JSON Schema",
    fits: (argument) => faultInSchema(argument) === undefined,
    resembles: (argument) => Object.entries(argument).some(constrains),
    faultIn: faultInSchema,
    needs: "a value of a type that its keywords are about, with integers that it need not " +
      "round, and no $ref that goes round in a circle",
    holds: fitsSchema,
    locate: findViolation,
  },
}));
