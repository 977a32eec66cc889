/** The one assertion engine: every expectation of every kind of step ends here. */

import { isObject, type Path } from "../../lib/protocol/json.ts";
import { OPERATORS } from "./operators.ts";
import { child } from "./paths.ts";

/** The first place where a value differs from an assertion. */
export interface Mismatch {
  /** Where in the value. */
  path: Path;
  /** Where in the assertion. */
  at: Path;
  /** The part of the assertion that did not hold. */
  expected: unknown;
  /** What was there; `undefined` if it was missing. */
  actual: unknown;
}

interface Combinator {
  takes: string;
  fits(argument: unknown): boolean;
  /** `place` describes a failure of the combinator as a whole. */
  match(argument: never, place: Mismatch): Mismatch | undefined;
}

const ALTERNATIVES: Combinator = {
  takes: "a list with at least one entry",
  fits: (argument) => Array.isArray(argument) && argument.length > 0,
  match: (choices: unknown[], place) =>
    choices.some((choice) => matches(place.actual, choice)) ? undefined : place,
};

/** The operators that hold other assertions. */
export const COMBINATORS: ReadonlyMap<string, Combinator> = new Map(Object.entries<Combinator>({
  one_of: { ...ALTERNATIVES, takes: "a list", fits: Array.isArray },
  any_of: ALTERNATIVES,
  all_of: {
    ...ALTERNATIVES,
    match: (all: unknown[], { actual, path, at }) =>
      first(all, (each, index) => mismatch(actual, each, path, [...at, index])),
  },
  not: {
    takes: "an assertion",
    fits: () => true,
    match: (assertion, place) => matches(place.actual, assertion) ? place : undefined,
  },
  items: {
    takes: "a map or a list",
    fits: (argument) => typeof argument === "object" && argument !== null,
    match(assertion: object, place) {
      const { actual, path, at } = place;
      if (Array.isArray(assertion)) return mismatch(actual, assertion, path, at);
      if (!Array.isArray(actual)) return place;
      return first(actual, (item, index) => mismatch(item, assertion, [...path, index], at));
    },
  },
}));

/** The first result that is not `undefined`. */
export function first<T, R>(
  items: readonly T[],
  attempt: (item: T, index: number) => R | undefined,
): R | undefined {
  for (const [index, item] of items.entries()) {
    const result = attempt(item, index);
    if (result !== undefined) return result;
  }
}

/** Whether a value satisfies an assertion. */
export function matches(actual: unknown, assertion: unknown): boolean {
  return mismatch(actual, assertion) === undefined;
}

/** Finds where a value breaks an assertion. `path` and `at` say where each of the two begins. */
export function mismatch(
  actual: unknown,
  assertion: unknown,
  path: Path = [],
  at: Path = [],
): Mismatch | undefined {
  const here = { path, at, expected: assertion, actual };
  if (Array.isArray(assertion)) {
    if (!Array.isArray(actual) || actual.length < assertion.length) return here;
    return first(assertion, (each, i) => mismatch(actual[i], each, [...path, i], [...at, i]));
  }
  if (!isObject(assertion)) return actual === assertion ? undefined : here;
  return first(Object.entries(assertion), ([key, argument]) => {
    const place = { path, at: [...at, key], expected: { [key]: argument }, actual };
    const field = child(actual, key);
    const operator = OPERATORS.get(key);
    if (operator?.fits(argument) && (operator.forObjects || field === undefined)) {
      return operator.holds(actual, argument as never) ? undefined : place;
    }
    const combinator = COMBINATORS.get(key);
    if (combinator?.fits(argument) && (key !== "items" || field === undefined)) {
      return combinator.match(argument as never, place);
    }
    return mismatch(field, argument, [...path, key], place.at);
  });
}
