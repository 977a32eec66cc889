/** What the matcher says of a value, and how several such verdicts combine. */

import type { Path } from "../../lib/protocol/json.ts";

/** Why an assertion cannot be evaluated. */
export interface Problem {
  /**
   * - `value`: the value is missing or of the wrong type. Outside `not`, that is a plain failure.
   * - `negated`: the same, inside `not`.
   * - `assertion`: the assertion itself is wrong or ambiguous, whatever else holds beside it.
   */
  kind: "value" | "negated" | "assertion";
  /** What is wrong, such as `"count" needs a list`. */
  reason: string;
  /** What to write instead. */
  hint?: string;
}

/** A place where a value does not satisfy an assertion. */
export interface Mismatch {
  /** Where in the value. */
  path: Path;
  /** Where in the assertion. */
  at: Path;
  /** The part of the assertion that did not hold. */
  expected: unknown;
  /** What was there; `undefined` if it was missing. */
  actual: unknown;
  /** Set if the assertion is neither true nor false here. */
  problem?: Problem;
  /** Why it does not hold, where `expected` and `actual` do not make that plain. */
  note?: string;
}

/** `undefined` if an assertion holds. */
export type Verdict = Mismatch | undefined;

/** The verdict on several assertions that must all hold. One that is plainly false decides it. */
export function allOf(verdicts: Verdict[]): Verdict {
  return withProblem(verdicts, "assertion") ?? withProblem(verdicts, undefined) ??
    verdicts.find(Boolean);
}

/** The first mismatch with a problem of some kind, or with none. */
export function withProblem(verdicts: Verdict[], kind: Problem["kind"] | undefined): Verdict {
  return verdicts.find((verdict) => verdict && verdict.problem?.kind === kind);
}
