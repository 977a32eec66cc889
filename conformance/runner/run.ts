/** A whole run: every selected test on every binding, and the verdict. */

import type { Agent } from "../../lib/client/agent.ts";
import { pLimit } from "../../lib/deps/p_limit.ts";
import { isSecretName } from "../../lib/protocol/secrets.ts";
import type { Binding } from "../../lib/protocol/types.ts";
import { maskResult } from "../masking.ts";
import { compareWith } from "./baseline.ts";
import { ruleEntry } from "./rule_results.ts";
import type { RunOptions } from "../options.ts";
import { checkAccess, probe, unreachableEntry } from "./reachability.ts";
import { type BindingResult, countOutcomes, type RunResult, type TestResult } from "../results.ts";
import type { Test } from "../loader/types.ts";
import { isWhole, selectTests } from "./selection.ts";
import { RunState } from "./run_state.ts";
import { BindingState } from "./binding_state.ts";
import { notRun, runTest } from "./run_one.ts";
import { isBlocking, judge } from "./verdict.ts";

/** Scenarios talk to agents that think, so only a few run at once. */
const SCENARIO_JOBS = 8;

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
  const tests = selectTests(all, options);
  await using run = new RunState(agent, kind, options);
  for (const binding of bindingsOf(run)) {
    const target = new BindingState(run, binding);
    run.targets.set(binding, target);
    run.tested.push(target);
  }
  if (options.webhookUrl || options.webhookBind) await run.webhooks.open();
  if (kind === "conformance") await Promise.all(run.tested.map(probe));
  checkAccess(run);
  const results = await runAll(tests, run);
  if (!options.signal?.aborted) checkAccess(run);

  const duration = performance.now() - started;
  const bindings = run.tested.map((target) => summarise(target, results.get(target)!, duration));
  const counts = countOutcomes(bindings.flatMap(({ tests }) => tests));
  const unaccepted = new Map(
    run.tested.flatMap(({ accepted, rejection, endpoint }) =>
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
    ...judge({ kind, bindings, counts }, { interrupted, unaccepted }),
    startedAt,
    duration,
    counts,
    requirements: requirementsOf(bindings),
    bindings,
  });
}

function bindingsOf({ agent, kind, options }: RunState): Binding[] {
  const { transports = kind === "conformance" ? "all" : [agent.endpoint.binding] } = options;
  const bindings = transports === "all"
    ? agent.endpoints.map(({ binding }) => binding)
    : transports;
  return [...new Set(bindings)];
}

async function runAll(tests: Test[], run: RunState): Promise<Map<BindingState, TestResult[]>> {
  const { kind, options, signal, tested } = run;
  const { jobs = kind === "conformance" ? Infinity : SCENARIO_JOBS, onProgress, onTest } = options;
  const limit = pLimit(jobs);
  const crashes: unknown[] = [];
  let [done, total] = [0, 0];

  async function runOne(test: Test, target: BindingState): Promise<TestResult> {
    if (target.dead) return notRun(test, "the interface cannot be reached");
    try {
      signal.throwIfAborted();
      const result = weigh(await runTest(test, target), target);
      if (result.blocking && options.failFast) run.stop(new Error("A test has failed"));
      return result;
    } catch (error) {
      if (!signal.aborted) crashes.push(error);
      run.stop(error);
      return notRun(test, options.signal?.aborted ? "the run was interrupted" : "--fail-fast");
    } finally {
      onProgress?.(++done, total);
    }
  }

  const rows = tests.map((test) =>
    tested.filter(({ endpoint }) => test.transport?.includes(endpoint.binding) ?? true)
      .map((target) => ({ target, pending: limit(runOne, test, target) }))
  );
  total = rows.flat().length;
  const results = new Map<BindingState, TestResult[]>(tested.map((target) => [target, []]));
  for (const row of rows) {
    const ended = await Promise.all(row.map(({ pending }) => pending));
    if (crashes.length > 0) throw crashes[0];
    row.forEach(({ target }, index) => results.get(target)!.push(ended[index]));
    if (row.length === 0) continue;
    onTest?.(row.map(({ target }, i) => ({ binding: target.endpoint.binding, result: ended[i] })));
  }
  return results;
}

/** A result as it is published: set beside the baseline, marked if it blocks, and masked. */
function weigh(
  result: TestResult,
  { run: { agent, kind, options }, endpoint }: BindingState,
): TestResult {
  const compared = compareWith(options.baseline, endpoint.binding, result);
  const blocking = isBlocking(compared, kind === "scenarios" || !!options.strict);
  return maskResult({ ...compared, blocking }, agent.session.secrets);
}

function summarise(target: BindingState, results: TestResult[], duration: number): BindingResult {
  const { run: { kind, options, findings, signal }, endpoint, messages, dead } = target;
  const { binding, version, url } = endpoint;
  const broken = findings.entries(binding);
  // A rule can be called mended only by a run that gave it every chance to break.
  const known = typeof options.baseline === "object" && isWhole(options) && !signal.aborted
    ? Object.keys(options.baseline[binding] ?? {})
    : [];
  const mended = known.filter((id) => id.startsWith("rule/") && !broken.some((it) => it.id === id))
    .map((id) => ruleEntry(id.slice("rule/".length)));
  const counted = kind === "conformance" || options.strict;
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
