/** One test on one binding, from its trials to its result. */

import { runProcedure, type Trial } from "./run_steps.ts";
import { RUNNER_ABILITIES } from "./preconditions.ts";
import type { TestResult } from "../results.ts";
import type { Test } from "../loader/types.ts";
import type { BindingState } from "./binding_state.ts";

/** The result of a test that has not run, or not yet. */
export function notRun(test: Test, skipReason: string): TestResult {
  const { id, name, level, spec_ref: specRef, suite, requirements = [], place } = test;
  return {
    id,
    name,
    level,
    specRef,
    suite,
    requirements,
    position: place.position(),
    outcome: "not-run",
    blocking: false,
    skipReason,
    duration: 0,
    steps: [],
    exchanges: [],
  };
}

function unsupported(test: Test, { endpoint }: BindingState): string | undefined {
  if (test.transport && !test.transport.includes(endpoint.binding)) {
    return `it is only for ${test.transport.join(" and ")}, which this run does not test`;
  }
  const lacking = test.runner_requirements?.find((name) => !RUNNER_ABILITIES.includes(name));
  if (lacking) return `the runner lacks ${lacking}`;
  if (endpoint.version === "0.3" && !test.legacy) return "the interface speaks A2A 0.3, not 1.0";
}

/**
 * Runs a test as often as its `trials` say.
 *
 * @throws The run's abort reason, if the run is stopped meanwhile.
 */
export async function runTest(test: Test, target: BindingState): Promise<TestResult> {
  const { trials: count = 1, min_passes: needed = count } = test;
  const reason = unsupported(test, target);
  if (reason) return { ...notRun(test, reason), outcome: "skip" };
  const started = performance.now();
  const trials: Trial[] = [];
  while (trials.length < count && trials[0]?.end?.outcome !== "skip") {
    trials.push(await runProcedure(test, test.library, target));
  }

  for (const exchange of new Set(trials.flatMap(({ exchanges }) => exchanges))) {
    (exchange.tests ??= []).push(test.id);
  }

  const passes = trials.filter(({ end }) => !end);
  const { end, steps, exchanges } = passes.length >= needed
    ? passes[0]
    : trials.find(({ end }) => end && end.outcome !== "skip") ?? trials.find(({ end }) => end)!;
  const skipped = end?.outcome === "skip";
  const failed = end && !skipped;
  return {
    ...notRun(test, ""),
    outcome: end?.outcome ?? "pass",
    skipReason: skipped ? end.message : undefined,
    race: end?.race,
    duration: performance.now() - started,
    trials: test.trials && !skipped ? { run: count, passed: passes.length, needed } : undefined,
    steps,
    failure: failed ? end.failure : undefined,
    exchanges: failed ? exchanges : [],
  };
}
