/** A whole run: every selected test on every binding, and the verdict. */

import type { Agent } from "../../lib/client/agent.ts";
import { pLimit } from "../../lib/deps/p_limit.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { isSecretName } from "../../lib/protocol/secrets.ts";
import { maskResult } from "../masking.ts";
import { compareWith } from "./baseline.ts";
import { ruleEntry } from "./rule_results.ts";
import type { RunOptions } from "../options.ts";
import { checkAccess, probe, unreachableEntry } from "./reachability.ts";
import { type BindingResult, countOutcomes, type RunResult, type TestResult } from "../results.ts";
import type { Test } from "../loader/types.ts";
import { isWhole, selectTests } from "./selection.ts";
import { RunState } from "./run_state.ts";
import { BindingState, type RunBindings } from "./binding_state.ts";
import { notRun, runTest, trialsOf } from "./run_one.ts";
import { Turns } from "./turns.ts";
import { isBlocking, judge } from "./verdict.ts";

/**
 * Runs tests against an agent.
 *
 * @throws {A2ashError} If the agent cannot be reached or refuses the credentials.
 */
export async function runTests(
  agent: Agent,
  kind: RunResult["kind"],
  all: readonly Test[],
  options: RunOptions,
): Promise<RunResult> {
  const [startedAt, started] = [new Date().toISOString(), performance.now()];
  const { secrets } = agent.session;
  for (const [name, value] of Object.entries(options.variables ?? {})) {
    if (isSecretName(name)) secrets.add(String(value));
  }
  const { trials = 1 } = options;
  if (!Number.isInteger(trials) || trials < 1) {
    throw new A2ashError("usage", `Cannot run ${trials} trials: give a whole number from 1`);
  }
  const tests = selectTests(all, options);
  await using run = new RunState(agent, kind, options);
  const tested = startBindings(run);
  if (options.webhookUrl || options.webhookBind) await run.webhooks.open();
  if (run.profile.probesFirst) await Promise.all(tested.map(probe));
  checkAccess(tested);
  const results = await runAll(tests, run, tested);
  if (!options.signal?.aborted) checkAccess(tested);

  const duration = performance.now() - started;
  const bindings = tested.map((target) => summarise(target, results.get(target)!, duration));
  const counts = countOutcomes(bindings.flatMap(({ tests }) => tests));
  const unaccepted = new Map(
    tested.flatMap(({ accepted, rejection, endpoint }) =>
      !accepted && rejection ? [[endpoint.binding, rejection.message] as const] : []
    ),
  );
  const interrupted = options.signal?.aborted ?? false;
  const { name, version } = agent.card;
  const url = agent.connection.site.found?.url?.href ?? agent.endpoint.url;
  // A credential may have become known only after the test that first showed it.
  return secrets.maskData({
    kind,
    agent: { name, version, url },
    ...judge({ bindings, counts }, run.profile, { interrupted, unaccepted }),
    startedAt,
    duration,
    counts,
    requirements: requirementsOf(bindings),
    bindings,
  });
}

function startBindings(run: RunState): BindingState[] {
  const { agent, profile, options } = run;
  const { transports = profile.bindings === "all" ? "all" : [agent.endpoint.binding] } = options;
  const names = transports === "all" ? agent.endpoints.map(({ binding }) => binding) : transports;
  const bindings: RunBindings = { tested: [], all: new Map() };
  for (const name of new Set(names)) bindings.tested.push(new BindingState(run, name, bindings));
  return bindings.tested;
}

async function runAll(
  tests: Test[],
  run: RunState,
  tested: BindingState[],
): Promise<Map<BindingState, TestResult[]>> {
  const { jobs, options, signal } = run;
  const { onProgress, onTest } = options;
  const limit = pLimit(jobs);
  const turns = new Turns();
  const crashes: unknown[] = [];
  let [done, total] = [0, 0];

  async function runOne(test: Test, target: BindingState): Promise<TestResult> {
    if (target.dead) return notRun(test, "the interface cannot be reached");
    let trialsLeft = trialsOf(test, options).count;
    function advance(trials: number): void {
      trialsLeft -= trials;
      done += trials;
      if (trials > 0) onProgress?.(done, total);
    }
    try {
      const ended = await turns.take(Boolean(test.mocks?.length), () => {
        signal.throwIfAborted();
        return runTest(test, target, () => advance(1));
      });
      const result = weigh(ended, target);
      if (result.blocking && options.failFast) run.stop(new Error("A test has failed"));
      return result;
    } catch (error) {
      if (!signal.aborted) crashes.push(error);
      run.stop(error);
      return notRun(test, options.signal?.aborted ? "the run was interrupted" : "--fail-fast");
    } finally {
      advance(trialsLeft);
    }
  }

  /** A test that names none of the tested bindings is counted once, as skipped on the first. */
  function targetsOf({ transport }: Test): BindingState[] {
    const named = tested.filter(({ endpoint }) => transport?.includes(endpoint.binding) ?? true);
    return named.length > 0 ? named : tested.slice(0, 1);
  }

  const rows = tests.map((test) =>
    targetsOf(test).map((target) => ({ target, pending: limit(runOne, test, target) }))
  );
  total = rows.reduce((sum, row, i) => sum + row.length * trialsOf(tests[i], options).count, 0);
  const results = new Map<BindingState, TestResult[]>(tested.map((target) => [target, []]));
  for (const row of rows) {
    const ended = await Promise.all(row.map(({ pending }) => pending));
    if (crashes.length > 0) throw crashes[0];
    row.forEach(({ target }, index) => results.get(target)!.push(ended[index]));
    onTest?.(row.map(({ target }, i) => ({ binding: target.endpoint.binding, result: ended[i] })));
  }
  return results;
}

/** A result as it is published: compared with the baseline, marked if it fails the run, and masked. */
function weigh(
  result: TestResult,
  { run: { agent, profile, options }, endpoint }: BindingState,
): TestResult {
  const compared = compareWith(options.baseline, endpoint.binding, result, profile);
  const blocking = isBlocking(compared, !profile.onlyMustBlocks || !!options.strict);
  return maskResult({ ...compared, blocking }, agent.session.secrets);
}

function summarise(target: BindingState, results: TestResult[], duration: number): BindingResult {
  const { run: { profile, options, findings, signal }, endpoint, messages, dead } = target;
  const { binding, version, url } = endpoint;
  const broken = findings.entries(binding);
  // Only a complete run can show that a rule in the baseline is no longer broken.
  const known = typeof options.baseline === "object" && isWhole(options) && !signal.aborted
    ? Object.keys(options.baseline[binding] ?? {})
    : [];
  const mended = known.filter((id) => id.startsWith("rule/") && !broken.some((it) => it.id === id))
    .map((id) => ruleEntry(id.slice("rule/".length)));
  const counted = profile.countsRules || options.strict;
  const extra = [...dead ? [unreachableEntry(dead)] : [], ...counted ? [...broken, ...mended] : []];
  const tests = [...results, ...extra.map((entry) => weigh(entry, target))];
  const warnings = counted ? [] : broken;
  return {
    binding,
    version,
    url,
    duration,
    tests,
    counts: countOutcomes(tests),
    messages,
    warnings,
  };
}

function requirementsOf(bindings: BindingResult[]): RunResult["requirements"] {
  const tests = bindings.flatMap((binding) => binding.tests);
  const idsOf = (some: TestResult[]): Set<string> => new Set(some.flatMap((it) => it.requirements));
  const exercised = idsOf(
    tests.filter(({ outcome, baseline }) =>
      (outcome === "pass" || outcome === "fail") && baseline !== "newly-skipped"
    ),
  );
  return { exercised: [...exercised], unexercised: [...idsOf(tests).difference(exercised)] };
}
