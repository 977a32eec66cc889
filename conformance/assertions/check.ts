/** How a step ends its test: the checks that steps call, and the failure, error or skip they throw. */

import type { Exchange } from "../../lib/protocol/exchange.ts";
import { formatPath, members, type Path } from "../../lib/protocol/json.ts";
import { cut } from "../../lib/protocol/secrets.ts";
import { suggest } from "../../lib/view/suggest.ts";
import type { Complain } from "../loader/mistake.ts";
import type { Location } from "../loader/source.ts";
import { evaluate, OPERATOR_NAMES } from "./matcher.ts";
import type { Mismatch } from "./mismatch.ts";
import type { Failure } from "../results.ts";

/**
 * How many characters of a value a failure keeps in `expected` and `actual`, and in its message.
 */
const [LONG, SHORT] = [4000, 200];

/** Thrown to end a test at a step that does not pass. */
export class StepEnd extends Error {
  readonly outcome: "fail" | "skip" | "error";
  readonly failure: Failure;
  /** Set on a skip that depends on timing, and so may not happen next time. */
  readonly race?: boolean;
  /** The calls of the fixture whose failure this is. They are not among the test's own. */
  exchanges?: Exchange[];

  constructor(outcome: StepEnd["outcome"], failure: Failure, race?: boolean) {
    super(failure.message);
    this.outcome = outcome;
    this.failure = failure;
    this.race = race;
  }
}

/** Ends the test as skipped. `hint` says how to make it run. */
export function skip(reason: string, race?: boolean, hint?: string): never {
  throw new StepEnd("skip", { message: reason, hint }, race);
}

/** Ends the test as failed, pointing at the expectation. */
export function fail(place: Location, message: string, more: Partial<Failure> = {}): never {
  throw new StepEnd("fail", { message, position: place.position(), ...more });
}

/** Text cut to a length that suits a message. */
export function shorten(text: string, length: number = SHORT): string {
  return cut(text, length);
}

/** A value as a failure shows it. */
export function show(value: unknown, length: number = LONG): string {
  return shorten(JSON.stringify(value) ?? "nothing", length);
}

/** Ends the test with an error, since a check is neither true nor false. */
export function cannotEvaluate(
  place: Location,
  reason: string,
  more: Partial<Failure> = {},
): never {
  const message = `Cannot evaluate this check: ${reason}`;
  throw new StepEnd("error", { message, position: place.position(), ...more });
}

/** Ends the test with an error, for a mistake that shows only once references are replaced. */
export const mistakeAsError: Complain = (position, message, hint) => {
  throw new StepEnd("error", { message, hint, position });
};

function describe({ actual, expected, path, note }: Mismatch): string {
  if (actual === undefined) return `got nothing at ${formatPath(path)}${note ? `; ${note}` : ""}`;
  if (note) return `got ${show(actual, SHORT)} at ${formatPath(path)}: ${shorten(note)}`;
  const counted = Array.isArray(expected) || Object.keys(members(expected))[0]?.startsWith("count");
  const count = counted && Array.isArray(actual) ? `a list of ${actual.length}: ` : "";
  return `got ${count}${show(actual, SHORT)}`;
}

function detailsOf({ expected, actual, path }: Mismatch): Partial<Failure> {
  return { expected: show(expected), actual: show(actual), path: formatPath(path) };
}

/** What might explain a plain failure: a value of the wrong type, or a misspelt operator. */
function hintAbout({ actual, path, problem }: Mismatch): string | undefined {
  if (actual !== undefined) return problem?.hint ?? problem?.reason;
  // In the agent's own JSON any key may be a field, so the loader could not report this.
  const key = String(path.at(-1));
  const near = key.length > 4 ? suggest(key, OPERATOR_NAMES) : undefined;
  return near && near !== key ? `did you mean the operator "${near}"?` : undefined;
}

/**
 * Where a value does not satisfy an assertion, if anywhere.
 *
 * @throws {StepEnd} An error, if the assertion is at fault or something under `not` has no answer.
 */
function findMismatch(
  actual: unknown,
  assertion: unknown,
  place: Location,
  path: Path,
  strict?: boolean,
): Mismatch | undefined {
  const found = evaluate(actual, assertion, path, strict);
  if (!found?.problem || found.problem.kind === "value") return found;
  const { reason, hint } = found.problem;
  // `$not` may have been put around the written assertion, and is then not in the file.
  const at = found.at[0] === "$not" ? found.at.slice(1) : found.at;
  cannotEvaluate(place.at(...at), `${reason}; ${describe(found)}`, { hint, ...detailsOf(found) });
}

/**
 * Whether a value, found at `path` in the answer, satisfies an assertion written at `place`. Use it
 * to search for a match. To make sure that there is none, ask whether `{ $not: assertion }` holds,
 * since a value of the wrong type satisfies neither.
 *
 * @throws {StepEnd} An error, if the assertion cannot be evaluated.
 */
export function holds(
  actual: unknown,
  assertion: unknown,
  place: Location,
  path: Path = [],
): boolean {
  return !findMismatch(actual, assertion, place, path);
}

/**
 * Checks a value, found at `path` in the answer, against an assertion written at `place`.
 * `strict` is that of {@linkcode evaluate}.
 *
 * @throws {StepEnd} A failure if it does not hold, or an error if it cannot be evaluated.
 */
export function check(
  actual: unknown,
  assertion: unknown,
  place: Location,
  path: Path,
  { strict = false } = {},
): void {
  const found = assertion !== undefined && findMismatch(actual, assertion, place, path, strict);
  if (!found) return;
  fail(place.at(...found.at), describe(found), { hint: hintAbout(found), ...detailsOf(found) });
}

/**
 * Runs checks, and returns their failure instead of throwing it. Errors and skips are still thrown.
 */
export function attempt(checks: () => void): StepEnd | undefined {
  try {
    checks();
  } catch (error) {
    if (error instanceof StepEnd && error.outcome === "fail") return error;
    throw error;
  }
}
