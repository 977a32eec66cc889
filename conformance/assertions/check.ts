import { formatPath, members, type Path } from "../../lib/protocol/json.ts";
import { cut } from "../../lib/protocol/secrets.ts";
import { suggest } from "../../lib/view/suggest.ts";
import type { Location } from "../loader/source.ts";
import { type Mismatch, mismatch } from "./matcher.ts";
import { OPERATORS } from "./operators.ts";
import type { Failure } from "../results.ts";

/** The longest `expected` or `actual` that a result keeps, and the longest in a message. */
const [LONG, SHORT] = [4000, 200];

/** Thrown to end a test at a step that does not pass. */
export class StepEnd extends Error {
  readonly outcome: "fail" | "skip" | "error";
  readonly failure: Failure;
  /** Set on a skip that is down to timing, and so may not happen next time. */
  readonly race?: boolean;

  constructor(outcome: StepEnd["outcome"], failure: Failure, race?: boolean) {
    super(failure.message);
    this.outcome = outcome;
    this.failure = failure;
    this.race = race;
  }
}

/** Ends the test as skipped. */
export function skip(reason: string, race?: boolean): never {
  throw new StepEnd("skip", { message: reason }, race);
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

function describe({ actual, expected, path }: Mismatch): string {
  if (actual === undefined) return `got nothing at ${formatPath(path)}`;
  const counted = Array.isArray(expected) || Object.keys(members(expected))[0]?.startsWith("count");
  const count = counted && Array.isArray(actual) ? `a list of ${actual.length}: ` : "";
  return `got ${count}${show(actual, SHORT)}`;
}

/** Fails the test unless a value, found at `path` in the answer, satisfies an assertion. */
export function check(actual: unknown, assertion: unknown, place: Location, path: Path): void {
  const found = assertion === undefined ? undefined : mismatch(actual, assertion, path);
  if (!found) return;
  // In the agent's own JSON any key may be a field, so only now is a misspelt operator likely.
  const key = String(found.path.at(-1));
  const near = found.actual === undefined && key.length > 4 && suggest(key, OPERATORS.keys());
  fail(place.at(...found.at), describe(found), {
    ...near && near !== key && { hint: `did you mean the operator "${near}"?` },
    expected: show(found.expected),
    actual: show(found.actual),
    path: formatPath(found.path),
  });
}

/** Runs checks, and gives what they would have ended the test with. */
export function attempt(checks: () => void): StepEnd | undefined {
  try {
    checks();
  } catch (error) {
    if (error instanceof StepEnd && error.outcome === "fail") return error;
    throw error;
  }
}
