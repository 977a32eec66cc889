/** The `repeat` of an operation step: calls again until the response meets a condition. */

import { OPERATIONS } from "../../../lib/protocol/operations.ts";
import { formatDuration } from "../../../lib/protocol/units.ts";
import { count } from "../../../lib/view/text.ts";
import { cannotEvaluate, mistakeAsError, show, StepEnd } from "../../assertions/check.ts";
import { valueAt } from "../../assertions/paths.ts";
import { meets, parseCondition } from "../../assertions/repeat_condition.ts";
import { readCondition } from "../../loader/expectations.ts";
import { SHAPES } from "../../loader/shapes.ts";
import type { Location } from "../../loader/source.ts";
import type { StepOf } from "../../loader/step_schema.ts";
import type { StepResponse } from "../answer.ts";
import type { StepContext } from "../context.ts";

/** The factor by which the delay is multiplied after attempt `n`. */
const BACKOFF = {
  none: () => 1,
  linear: (n: number) => n,
  exponential: (n: number) => 2 ** (n - 1),
};

/** Calls until the condition is met, and gives the last answer. `unmet` is set if it never was. */
export async function repeatCall<T extends StepResponse>(
  { operation, repeat }: StepOf<"operation">,
  context: StepContext,
  place: Location,
  call: () => Promise<T>,
): Promise<{ last: T; unmet?: StepEnd }> {
  const { max_attempts: attempts = 10, delay_ms: delay = 1000, backoff = "none" } = repeat!;
  const at = place.at("repeat", "until");
  const until = String(context.expand(repeat!.until, at));
  const written = parseCondition(until) ?? cannotEvaluate(at, `${show(until)} is no condition`);
  const response = operation === "get_agent_card" ? "AgentCard" : OPERATIONS[operation].response;
  const condition = readCondition(written, SHAPES(response), at, mistakeAsError);
  // A user's own step says how long to go on. Ours must also keep within the user's `--timeout`.
  const limit = context.builtIn ? context.target.run.timeLimit : Infinity;
  const stopAt = performance.now() + limit;

  for (let attempt = 1;; attempt++) {
    const last = await call();
    // An error ends a wait for a change, and the step's `expect_error` may be asking for it.
    const met = last.error && condition.negated ? true : meets(last.response, condition);
    if (met) return { last };
    const left = stopAt - performance.now();
    if (met === false && attempt < attempts && left > 0) {
      await context.lifetime.sleep(Math.min(delay * BACKOFF[backoff](attempt), left));
      continue;
    }
    const actual = show(valueAt(last.response, condition.path), 200);
    const waited = left > 0 ? count(attempt, "attempt") : `${formatDuration(limit)} (--timeout)`;
    const message = met === undefined
      ? `got ${actual}, which the condition cannot be evaluated on`
      : `still got ${actual} after ${waited}`;
    const failure = { message, position: at.position(), expected: until, actual };
    return { last, unmet: new StepEnd("fail", failure) };
  }
}
