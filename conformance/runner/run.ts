/** A whole run: every selected test on every binding, and the verdict. */

import { checkCard } from "../../lib/checks/card.ts";
import type { Agent } from "../../lib/client/agent.ts";
import { pLimit } from "../../lib/deps/p_limit.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { isSecretName } from "../../lib/protocol/secrets.ts";
import { explainTest } from "../explain/explain.ts";
import { describeRequirements, requirementsOf } from "../explain/requirements.ts";
import { isForVersion, variantOf } from "../explain/variant.ts";
import type { BoundResult, RunOptions } from "../options.ts";
import { checkAccess, checkGateway, probe } from "./reachability.ts";
import { countOutcomes, type RunResult, type TestResult } from "../results.ts";
import type { Test } from "../loader/types.ts";
import { decideDoubts, type Doubt } from "../steps/tool_reporting.ts";
import { selectTests, whyNoneSelected } from "./selection.ts";
import { RunState } from "./run_state.ts";
import { BindingState, type RunBindings } from "./binding_state.ts";
import { INTERRUPTED, notRun, runTest, trialsOf } from "./run_one.ts";
import { Turns } from "./turns.ts";
import { summarise, weigh } from "./verdict/summarise.ts";
import { judge } from "./verdict/verdict.ts";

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
  if (![...results.values()].flat().some(({ outcome }) => outcome === "pass")) {
    await Promise.all(tested.map((target) => checkGateway(target, target.firstError)));
  }
  if (!options.signal?.aborted) checkAccess(tested);

  const duration = performance.now() - started;
  const bindings = tested.map((target) => summarise(target, tests, results.get(target)!, duration));
  const counts = countOutcomes(bindings.flatMap(({ tests }) => tests));
  const unaccepted = new Map(
    tested.flatMap(({ accepted, rejection, endpoint }) =>
      !accepted && rejection ? [[endpoint.binding, rejection.message] as const] : []
    ),
  );
  const interrupted = options.signal?.aborted ?? false;
  const whyAllFailed = run.workload?.whyAllFailed;
  const whyNoTests = tests.length === 0 ? whyNoneSelected(all, options) : undefined;
  const about = kind === "conformance" ? { about: describeRequirements(bindings) } : {};
  const { name, version } = agent.card;
  const { found } = agent.connection.site;
  const predatesSuite = kind === "conformance" && found && checkCard(found.json).version === "0.2";
  const url = found?.url?.href ?? agent.endpoint.url;
  const untestedVersions = [...new Set(agent.endpoints.map(({ version }) => version))]
    .filter((offered) => bindings.every(({ version }) => version !== offered));
  // A credential may have become known only after the test that first showed it.
  return secrets.maskData({
    kind,
    agent: { name, version, url },
    ...judge({ bindings, counts }, run.profile, {
      interrupted,
      unaccepted,
      whyAllFailed,
      whyNoTests,
      predatesSuite,
    }),
    startedAt,
    duration,
    counts,
    requirements: { ...requirementsOf(bindings), ...about },
    ...kind === "conformance" && untestedVersions.length > 0 && { untestedVersions },
    bindings,
  });
}

function startBindings(run: RunState): BindingState[] {
  const { agent, profile, options } = run;
  const { transports = profile.bindings === "all" ? "all" : [agent.endpoint.binding] } = options;
  // With --a2a-version, "all" means the bindings that the card offers in that version.
  const asked = agent.endpoints.filter(({ version }) =>
    version === agent.connection.options.version
  );
  const offered = (asked.length > 0 ? asked : agent.endpoints).map(({ binding }) => binding);
  const names = transports === "all" ? offered : transports;
  const bindings: RunBindings = { tested: [], all: new Map() };
  for (const name of new Set(names)) bindings.tested.push(new BindingState(run, name, bindings));
  const { tested } = bindings;
  const oneVersion = new Set(tested.map(({ endpoint }) => endpoint.version)).size === 1;
  if (oneVersion) run.webhooks.sender = tested[0].callers.get("own");
  return tested;
}

async function runAll(
  tests: Test[],
  run: RunState,
  tested: BindingState[],
): Promise<Map<BindingState, TestResult[]>> {
  const { profile, options, signal } = run;
  const { onProgress, onTest, onTestEnd } = options;
  const limit = pLimit(options.jobs ?? profile.jobs);
  const turns = new Turns();
  const crashes: unknown[] = [];
  let [done, total] = [0, 0];

  async function runOne(test: Test, target: BindingState, doubts: Doubt[]): Promise<TestResult> {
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
        return runTest(test, target, (trial) => {
          doubts.push(...trial.doubts);
          advance(1);
        });
      });
      const card = run.agent.connection.site.found?.exchange;
      const told = test.wants ? explainTest(ended, test, target.endpoint, card) : ended;
      const result = weigh(told, target);
      if (result.blocking && options.failFast) run.stop(new Error("A test has failed"));
      return result;
    } catch (error) {
      if (!signal.aborted) crashes.push(error);
      run.stop(error);
      return notRun(test, options.signal?.aborted ? INTERRUPTED : "--fail-fast");
    } finally {
      advance(trialsLeft);
    }
  }

  const rows = tests.map((written) =>
    placesOf(written, tested, options).map(({ test, target }) => {
      const doubts: Doubt[] = [];
      return { target, doubts, pending: limit(runOne, test, target, doubts) };
    })
  );
  let all: Promise<unknown> | undefined;
  const allTests = (): Promise<unknown> =>
    all ??= Promise.all(rows.flat().map(({ pending }) => pending));
  total = rows.reduce((sum, row, i) => sum + row.length * trialsOf(tests[i], options).count, 0);
  const results = new Map<BindingState, TestResult[]>(tested.map((target) => [target, []]));
  async function finish(row: typeof rows[number]): Promise<BoundResult[]> {
    const ended = await Promise.all(row.map(async ({ target, doubts, pending }) => {
      const first = await pending;
      const decided = await decideDoubts(first, doubts, allTests);
      const result = decided === first ? first : weigh(decided, target);
      return { binding: target.endpoint.binding, result };
    }));
    if (crashes.length === 0) onTestEnd?.(ended);
    return ended;
  }
  const endings = rows.filter((row) => row.length > 0)
    .map((row) => ({ row, ending: finish(row).catch((error) => (crashes.push(error), [])) }));
  for (const { row, ending } of endings) {
    const ended = await ending;
    if (crashes.length > 0) throw crashes[0];
    row.forEach(({ target }, index) => results.get(target)!.push(ended[index].result));
    onTest?.(ended);
  }
  return results;
}

/** The bindings on which a test is run or skipped, each with the test as it reads there. */
function placesOf(
  written: Test,
  tested: BindingState[],
  { filter = [], levels = [] }: RunOptions,
): { test: Test; target: BindingState }[] {
  const places = tested.map((target) => ({ test: variantOf(written, target.endpoint), target }))
    .filter(({ test }) => levels.length === 0 || levels.includes(test.level));
  // The suite for one version is complete without the other's tests, unless they were asked for.
  const own = places.filter(({ test, target }) =>
    !test.builtIn || isForVersion(test, target.endpoint)
  );
  if (own.length === 0) return filter.length > 0 ? places.slice(0, 1) : [];
  const named = own.filter(({ test, target }) =>
    test.transport?.includes(target.endpoint.binding) ?? true
  );
  // A test that names none of the tested bindings is counted once, as skipped on the first.
  return named.length > 0 ? named : own.slice(0, 1);
}
