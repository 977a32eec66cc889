/**
 * The one assertion engine, used by every expectation of every kind of step.
 *
 * An assertion holds, does not hold, or cannot be evaluated. `not` swaps the first two and keeps
 * the third, so that a typo or a value of the wrong type can never make a check pass.
 */

import { isObject, jsonEquals, jsonType, type Path } from "../../lib/protocol/json.ts";
import { suggest } from "../../lib/view/suggest.ts";
import { metered } from "../../lib/protocol/metered.ts";
import type { JsonObject } from "../../lib/protocol/types.ts";
import { allOf, type Mismatch, type Verdict, withProblem } from "./mismatch.ts";
import { describeMisfit, equalsScalar, type Operator, OPERATORS } from "./operators.ts";
import { child, valueAt } from "./paths.ts";
import { isFreeForm, isProtocolField } from "./protocol_fields.ts";

/** A value that is being matched. */
interface Subject extends Pick<Mismatch, "actual" | "path"> {
  /** Set if the value is missing and its name may be a typo, so that its absence proves nothing. */
  doubtful: boolean;
  /** Set in a `send` step, where a check may not pass just because there was nothing to check. */
  strict: boolean;
}

/** The values that A2A leaves out. A missing field may stand for any of them. */
const EMPTY_VALUES: readonly unknown[] = [[], "", 0, false];
const CHECK_THE_NAME =
  "check the name, or allow for its absence with any_of: [{ absent: true }, …]";
const COUNTS = ["count", "count_gte", "count_lte"];

/** An operator that holds other assertions. */
interface Combinator extends Pick<Operator, "takes" | "fits" | "needs"> {
  /** `whole` is the mismatch to give if the combinator fails as a whole. */
  match(subject: Subject, argument: never, whole: Mismatch): Verdict;
}

const ALTERNATIVES: Combinator = {
  takes: "a list with at least one entry",
  fits: (argument) => Array.isArray(argument) && argument.length > 0,
  match(subject, choices: unknown[], whole) {
    const verdicts = choices.map((choice, index) => match(subject, choice, [...whole.at, index]));
    const mistake = withProblem(verdicts, "assertion");
    if (mistake || verdicts.includes(undefined)) return mistake;
    const problem = withProblem(verdicts, "value")?.problem;
    return withProblem(verdicts, "negated") ?? (problem ? { ...whole, problem } : whole);
  },
};

/** The operators that hold other assertions. */
export const COMBINATORS: ReadonlyMap<string, Combinator> = new Map(Object.entries<Combinator>({
  one_of: { ...ALTERNATIVES, takes: "a list", fits: Array.isArray },
  any_of: ALTERNATIVES,
  all_of: {
    ...ALTERNATIVES,
    match: (subject, all: unknown[], { at }) =>
      allOf(all.map((each, index) => match(subject, each, [...at, index]))),
  },
  not: {
    takes: "an assertion",
    fits: () => true,
    match(subject, assertion, whole) {
      const inner = match(subject, assertion, whole.at);
      if (!inner) return whole;
      if (inner.problem?.kind !== "value") return inner.problem && inner;
      return { ...inner, problem: { ...inner.problem, kind: "negated" } };
    },
  },
  items: {
    takes: "a map or a list",
    fits: (argument) => isObject(argument) || Array.isArray(argument),
    needs: "a list",
    match(subject, assertion: unknown, whole) {
      const { actual } = subject;
      if (Array.isArray(assertion)) return match(subject, assertion, whole.at);
      if (!Array.isArray(actual)) return unsuitable(subject, whole, '"items" needs a list');
      return allOf(actual.map((_, index) => match(inside(subject, index), assertion, whole.at)));
    },
  },
}));

/** The name of every operator. */
export const OPERATOR_NAMES: readonly string[] = [...OPERATORS.keys(), ...COMBINATORS.keys()];

/** The operator that a key names. `$type` is `type`, for values that have a field called `type`. */
export function operatorName(key: string): string | undefined {
  const name = key.startsWith("$") ? key.slice(1) : key;
  return OPERATORS.has(name) || COMBINATORS.has(name) ? name : undefined;
}

/**
 * Gives `undefined` if a value satisfies an assertion, and otherwise where it does not. `path` says
 * where in the agent's answer the value was found. `strict` refuses two things that ACTS lets pass:
 * `items` on an empty list, and `absent` below a name that may be a typo.
 */
export function evaluate(
  actual: unknown,
  assertion: unknown,
  path: Path = [],
  strict = false,
): Verdict {
  const doubtful = actual === undefined && !isProtocolField(path);
  return metered(() => match({ actual, path, doubtful, strict }, assertion, []));
}

/**
 * Whether an assertion holds. It gives `false` for one that cannot be evaluated too, so never let a
 * check pass on `!matches(…)`: match against `{ not: assertion }` instead.
 */
export function matches(actual: unknown, assertion: unknown): boolean {
  return evaluate(actual, assertion) === undefined;
}

function match(subject: Subject, assertion: unknown, at: Path): Verdict {
  if (isObject(assertion)) {
    return allOf(Object.entries(assertion).map((entry) => matchEntry(subject, ...entry, at))) ??
      requireElements(subject, assertion, at);
  }
  const { actual, path } = subject;
  const here = { path, at, expected: assertion, actual };
  if (Array.isArray(assertion)) {
    if (!Array.isArray(actual)) return unsuitable(subject, here, "the expected value is a list");
    // A list allows more elements than it names, but `[]` would then check nothing.
    if (assertion.length === 0 ? actual.length > 0 : actual.length < assertion.length) return here;
    return allOf(assertion.map((each, i) => match(inside(subject, i), each, [...at, i])));
  }
  const equal = actual === undefined ? undefined : equalsScalar(actual, assertion);
  if (equal !== undefined) return equal ? undefined : here;
  const reason = jsonType(actual) === jsonType(assertion)
    ? `write the name as on the wire, like ${actual}`
    : `the expected value has the type ${jsonType(assertion)}, not ${jsonType(actual)}`;
  return unsuitable(subject, here, reason);
}

/**
 * Refuses an empty list whose `items` must have something, unless a count allows for it. Items that
 * must only lack something, as in `items: { name: { not: x } }`, need not be there.
 */
function requireElements(subject: Subject, assertion: JsonObject, at: Path): Verdict {
  const { actual, path, strict } = subject;
  if (!strict || !Array.isArray(actual) || actual.length > 0) return undefined;
  const keys = Object.keys(assertion);
  const key = keys.find((key) => operatorName(key) === "items");
  if (!key || onlyForbids(assertion[key])) return undefined;
  if (keys.some((key) => COUNTS.includes(operatorName(key) ?? ""))) return undefined;
  const hint = "if the list may be empty, write count_gte: 0 beside items";
  const problem = { kind: "value", reason: '"items" has no element to check', hint } as const;
  return { path, at: [...at, key], expected: assertion, actual, problem };
}

/** Whether an assertion says only what a value must not be or have. */
export function onlyForbids(assertion: unknown): boolean {
  return isObject(assertion) && Object.entries(assertion).every(([key, argument]) => {
    const name = operatorName(key);
    return name === "not" ||
      (name ? matches(undefined, { [key]: argument }) : onlyForbids(argument));
  });
}

/** Matches one key of a map, which may be an operator, a field of the value, or both. */
function matchEntry(subject: Subject, key: string, argument: unknown, parentAt: Path): Verdict {
  const { actual, path } = subject;
  const whole = { path, at: [...parentAt, key], expected: { [key]: argument }, actual };
  const name = operatorName(key);
  const operator = name === undefined ? undefined : OPERATORS.get(name) ?? COMBINATORS.get(name);
  if (!operator) return matchField(subject, key, argument, whole);
  const isField = child(actual, key) !== undefined;

  if (!operator.fits(argument)) {
    if (isField) return matchField(subject, key, argument, whole);
    const reason = describeMisfit(key, operator, argument);
    // In ACTS a map here is about a field, as in `type: { absent: true }`, which may be missing.
    if (isObject(argument) && canHaveFields(actual)) {
      const verdict = matchField(subject, key, argument, whole);
      if (verdict && OPERATORS.get(name!)?.resembles?.(argument)) {
        return { ...whole, problem: { kind: "assertion", reason } };
      }
      return verdict && { ...verdict, note: reason };
    }
    // `type: booking` is about a field so often that a value without one is simply a mismatch.
    const kind = canHaveFields(actual) || name === "type" ? "value" : "assertion";
    const problem = { kind, reason } as const;
    const explained = "faultIn" in operator && { note: reason };
    return isObject(actual)
      ? {
        ...whole,
        ...explained,
        path: [...path, key],
        expected: argument,
        actual: undefined,
        problem,
      }
      : { ...whole, problem };
  }

  const verdict = "match" in operator
    ? operator.match(subject, argument as never, whole)
    : apply(operator, subject, key, argument, whole);
  if (!isField) return verdict;
  const asField = matchField(subject, key, argument, whole);
  // An operator such as `count` is not meant for an object that has a field of that name. Only
  // `schema` can hold for one, and the agent must not then be failed for its field.
  if (operator.needs && (verdict || !asField)) return asField;
  if (!verdict === !asField && !asField?.problem) return verdict;
  const reason = `"${key}" is both an operator and a field of this value`;
  const hint = `write $${name} for the operator, or ${key}: { equals: … } for the field`;
  return { ...whole, problem: { kind: "assertion", reason, hint } };
}

function apply(
  operator: Operator,
  subject: Subject,
  key: string,
  argument: unknown,
  whole: Mismatch,
): Verdict {
  const testable = subject.actual !== undefined || operator.testsPresence;
  const holds = testable ? operator.holds(subject.actual, argument as never) : undefined;
  if (holds === undefined) {
    const needs = operator.needs ?? "a value of the same type and spelling as its argument";
    return unsuitable(subject, whole, `"${key}" needs ${needs}`);
  }
  if (holds) return undefined;
  if (!operator.locate) return whole;
  const { path, reason } = operator.locate(subject.actual, argument as never);
  const actual = valueAt(subject.actual, path);
  return { ...whole, path: [...whole.path, ...path], actual, note: reason };
}

function matchField(subject: Subject, key: string, assertion: unknown, whole: Mismatch): Verdict {
  if (canHaveFields(subject.actual)) {
    const field = inside(subject, key);
    if (
      field.actual === undefined && /[.[]/.test(key) && valueAt(subject.actual, key) !== undefined
    ) {
      const reason = `"${key}" is read as one name, and not as a path`;
      return { ...whole, problem: { kind: "assertion", reason, hint: "write one map in another" } };
    }
    // `task: {}` names no field of the task, but does ask for a task.
    const wanted = jsonEquals(assertion, {}) ? { $type: "object" } : assertion;
    const verdict = match(field, wanted, whole.at);
    const isUnknown = subject.doubtful && isFreeForm(subject.path.slice(0, -1));
    if (verdict || !subject.strict || !isUnknown) return verdict;
    return { ...mayBeTypo(whole), note: CHECK_THE_NAME };
  }
  const near = suggest(key, OPERATOR_NAMES) ?? OPERATOR_NAMES.find((it) => it.startsWith(key));
  const type = jsonType(subject.actual);
  const reason = `"${key}" is not an operator, and a value of the type ${type} has no fields`;
  const hint = near && `did you mean the operator "${near}"?`;
  return { ...whole, problem: { kind: "value", reason, hint } };
}

/** ProtoJSON lets `null` stand for a message that is not set, so its fields count as missing. */
function canHaveFields(value: unknown): boolean {
  return value === undefined || value === null || isObject(value);
}

/** A field or an element of a subject. Below a missing value, the first missing name decides. */
function inside(parent: Subject, key: string | number): Subject {
  const isHeader = parent.path.at(-1) === "headers" && !isFreeForm(parent.path);
  // Headers are kept under their names in lower case, and an assertion may use any case.
  const isMiscased = isHeader && typeof key === "string" && child(parent.actual, key) === undefined;
  const actual = child(parent.actual, isMiscased ? key.toLowerCase() : key);
  const path = [...parent.path, key];
  const doubtful = parent.actual === undefined
    ? parent.doubtful
    : actual === undefined && !isProtocolField(path);
  return { actual, path, doubtful, strict: parent.strict };
}

/** The verdict on a value that is missing, or that is of the wrong type for this `reason`. */
function unsuitable({ actual, doubtful }: Subject, here: Mismatch, reason: string): Mismatch {
  if (actual !== undefined) return { ...here, problem: { kind: "value", reason } };
  if (!doubtful) {
    // `not: { count: 0 }` must not hold for a list that was left out because it is empty.
    if (!EMPTY_VALUES.some((empty) => matches(empty, here.expected))) return here;
    return { ...here, problem: { kind: "value", reason: "an empty value is left out in A2A" } };
  }
  return mayBeTypo(here);
}

/** The verdict on a missing value whose name may be misspelt. */
function mayBeTypo(here: Mismatch): Mismatch {
  return {
    ...here,
    problem: { kind: "value", reason: "there is no such value", hint: CHECK_THE_NAME },
  };
}
