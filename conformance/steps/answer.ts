/** The answer to an operation or raw step, and the checks of `expect` and `expect_error`. */

import type { Exchange, WireError } from "../../lib/protocol/exchange.ts";
import { members } from "../../lib/protocol/json.ts";
import type { Location } from "../loader/source.ts";
import type { Expect } from "../loader/expectation_schema.ts";
import type { StepOf } from "../loader/step_schema.ts";
import { operatorName } from "../assertions/matcher.ts";
import { attempt, check, fail, holds, shorten, show, skip } from "../assertions/check.ts";
import { meaningsOf } from "./error_meanings.ts";
import { eventView } from "./events.ts";
import type { TaskOutcome } from "./outcome.ts";

/** An error under the names that scenarios use. */
export interface ErrorView {
  error_type?: string;
  /** The errors of A2A that it can lawfully mean. */
  stands_for: string[];
  code: string | number;
  message: string;
  details?: unknown;
}

/** What the agent answered. Later steps can refer to each field, as in `{{step.events}}`. */
export interface StepResponse {
  status: number;
  headers: Record<string, string>;
  /** The result; for a stream, its first event. */
  response: unknown;
  error?: ErrorView;
  /** The events, if it was a stream. */
  events?: unknown[];
  /** The result or the events as they came, where `response` and `events` translate 0.3. */
  wire?: unknown;
  /** The task that the result or the events add up to. */
  outcome?: TaskOutcome;
  /** With `all_pages`, each page. */
  pages?: unknown[];
  /** Whether the agent closed the stream, as opposed to the runner hanging up. */
  closed?: boolean;
  /** Milliseconds from the request to the body or the first event. */
  elapsed?: number;
  /** Milliseconds from the first event to the last. */
  spread?: number;
}

/** What a step expects of an answer. */
export type Expectations = Pick<StepOf<"raw">, "expect" | "expect_error" | "skip_if">;

/** An agent's error as scenarios see it. */
export function errorView(error: WireError, exchange?: Exchange): ErrorView {
  const { name, code, message, details } = error;
  return { error_type: name, stands_for: meaningsOf(error, exchange), code, message, details };
}

/** `TaskNotFoundError (-32001): No such task`. */
function describeError({ error_type: name, code, message }: ErrorView): string {
  return `${name ? `${name} (${code})` : `error ${code}`}: ${shorten(message)}`;
}

/** Checks `expect_error`, which `place` points at. */
export function checkError(
  { error, response }: Pick<StepResponse, "error" | "response">,
  expected: Expect["error"],
  place: Location,
): void {
  if (!error) {
    const more = {
      expected: `an error${Object.keys(expected ?? {}).length ? ` like ${show(expected)}` : ""}`,
      actual: show(response),
    };
    fail(place, `got a result, not an error: ${show(response, 200)}`, more);
  }
  const end = attempt(() => check(error, expected, place, ["error"]));
  if (!end) return;
  if (/error_type|stands_for|code/.test(end.failure.path!)) {
    end.failure.message = `got ${describeError(error)}`;
  }
  throw end;
}

/** Checks one `expect`. An error that it does not mention fails it, unless `errorAllowed`. */
function checkExpect(
  answer: StepResponse,
  expect: Expect,
  place: Location,
  errorAllowed: boolean,
): void {
  const { status, error } = answer;
  const errorExpected = expect.error || expect.any_of ||
    (status >= 300 && expect.status !== undefined &&
      holds(status, expect.status, place.at("status")));
  if (error && !errorAllowed && !errorExpected) {
    fail(place, `got ${describeError(error)}`, { expected: "a result", actual: show(error) });
  }
  if (expect.error) checkError(answer, expect.error, place.at("error"));
  check(status, expect.status, place.at("status"), ["status"]);
  check(answer.headers, expect.headers, place.at("headers"), ["headers"]);
  // The body of a raw step is null if it is not JSON, and every field of null would be `absent`.
  if (answer.response === null && Object.keys(members(expect.body)).some((k) => !operatorName(k))) {
    fail(place.at("body"), "got a body that is not JSON", { expected: show(expect.body) });
  }
  check(answer.response, expect.body, place.at("body"), ["body"]);
  const fails = (each: Expect, index: number): unknown =>
    attempt(() => checkExpect(answer, each, place.at("any_of", index), false));
  if (expect.any_of?.every(fails)) {
    const actual = error ? describeError(error) : show(answer.response, 200);
    fail(place.at("any_of"), `got ${actual}`, { expected: show(expect.any_of), actual });
  }
}

/** Skips the test if the answer is one that `skip_if` names. */
export function checkSkipIf(
  answer: StepResponse,
  { skip_if = [] }: Expectations,
  place: Location,
): void {
  for (
    const [index, { reason, race, hint, first_event: event, ...condition }] of skip_if.entries()
  ) {
    const at = place.at("skip_if", index);
    if (event !== undefined) {
      const [first] = answer.events ?? [];
      if (first === undefined || !holds(eventView(first), event, at.at("first_event"))) continue;
    }
    if (!attempt(() => checkExpect(answer, condition, at, false))) skip(reason, race, hint);
  }
}

/**
 * Checks `expect` and `expect_error`. The `expect` of a raw step sees the whole HTTP body, so it
 * may describe an error without `expect_error`.
 */
export function checkAnswer(answer: StepResponse, step: Expectations, place: Location): void {
  const { expect, expect_error: error } = step;
  if (error) checkError(answer, error, place.at("expect_error"));
  const errorAllowed = Boolean(error) || ("raw" in step && expect !== undefined);
  checkExpect(answer, expect ?? {}, expect ? place.at("expect") : place, errorAllowed);
}
