/** One test on one binding, from its trials to its result. */

import { runProcedure, type Trial } from "./run_steps.ts";
import { RUNNER_ABILITIES } from "./preconditions.ts";
import { isForVersion } from "../explain/variant.ts";
import type { TestResult } from "../results.ts";
import type { Test } from "../loader/types.ts";
import type { RunOptions } from "../options.ts";
import { brokenBound, Trials } from "./trials/trials.ts";
import type { BindingState } from "./binding_state.ts";
import { isPluginUrl } from "../../lib/net/plugin_address.ts";

/** Why a test has not run, after Ctrl-C. */
export const INTERRUPTED = "the run was interrupted";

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
  if (test.builtIn && test.transport && isPluginUrl(endpoint.url)) {
    return "it would test the plugin's binding, and not the agent's";
  }
  const lacking = test.runner_requirements?.find((name) => !RUNNER_ABILITIES.includes(name));
  if (lacking) return `the runner lacks ${lacking}`;
  if (isForVersion(test, endpoint)) return undefined;
  return `the interface speaks A2A ${endpoint.version}, not ${test.version ?? "1.0"}`;
}

/** How many trials a test runs, and how many must pass. `--trials` keeps the test's pass rate. */
export function trialsOf(test: Test, { trials }: RunOptions): { count: number; needed: number } {
  const { trials: own = 1, min_passes: passes = own } = test;
  const count = trials ?? own;
  return { count, needed: Math.ceil(count * passes / own) };
}

/**
 * Runs a test's trials, several at once. If the user interrupts them, the test counts as not run,
 * but has the figures of the trials that had ended.
 *
 * @throws The run's abort reason, if the run is stopped meanwhile and there are no such figures.
 */
export async function runTest(
  test: Test,
  target: BindingState,
  onTrial: (trial: Trial) => void,
): Promise<TestResult> {
  const { run } = target;
  const { count, needed } = trialsOf(test, run.options);
  const reason = unsupported(test, target);
  if (reason) return { ...notRun(test, reason), outcome: "skip" };
  const started = performance.now();
  const trials = new Trials();
  async function runTrial(): Promise<Trial> {
    run.signal.throwIfAborted();
    const trial = await runProcedure(test, test.library, target);
    for (const exchange of trial.exchanges) {
      if (!(exchange.tests ??= []).includes(test.id)) exchange.tests.push(test.id);
    }
    onTrial(trial);
    return trial;
  }
  const tally = (): TestResult["trials"] => ({ run: trials.run, passed: trials.passed, needed });
  try {
    // The mocks of two trials would need the same ports.
    await trials.runAll(count, test.mocks?.length ? 1 : run.jobs, run.inTurn, runTrial);
  } catch (error) {
    if (!run.options.signal?.aborted || trials.run === 0) throw error;
    return { ...notRun(test, INTERRUPTED), trials: tally(), statistics: trials.statistics() };
  }

  const { steps, exchanges, end: endOfExample } = trials.example(needed);
  const skipped = trials.allSkipped;
  const repeated = !skipped && (run.options.trials ?? test.trials) !== undefined;
  const isTimed = repeated || test.latency || run.options.keepsAnswers;
  const statistics = isTimed && !skipped ? trials.statistics() : undefined;
  const end = endOfExample ?? (statistics && brokenBound(test, statistics));
  const failed = end && !skipped;
  return {
    ...notRun(test, ""),
    outcome: end?.outcome ?? "pass",
    skipReason: skipped ? end!.message : undefined,
    skipHint: skipped ? end!.failure.hint : undefined,
    race: end?.race || undefined,
    duration: performance.now() - started,
    trials: repeated ? tally() : undefined,
    statistics,
    steps,
    failure: failed ? end.failure : undefined,
    exchanges: failed && endOfExample ? exchanges : [],
  };
}
