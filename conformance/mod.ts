/** The runner as a library. The loader and the runner themselves load when they are first called. */

import type { Agent } from "../lib/client/agent.ts";
import type { RunOptions } from "./options.ts";
import type { RunResult } from "./results.ts";

export * from "./mock/mod.ts";
export type { Baseline, BoundResult, RunOptions, Selection } from "./options.ts";
export type {
  Answer,
  BaselineStatus,
  BindingResult,
  Cause,
  Counts,
  Failure,
  Level,
  Outcome,
  Requirement,
  RunResult,
  SourcePosition,
  Statistics,
  StepResult,
  TestResult,
  Timing,
  Verdict,
} from "./results.ts";

function engine(): Promise<typeof import("./engine.ts")> {
  return import(import.meta.resolve("./engine.ts"));
}

/**
 * Runs the scenarios in files and folders against an agent. A failed test is in the result.
 *
 * @throws {A2ashError} If a file has a mistake, or the agent is unreachable or refuses the caller.
 */
export async function runScenarios(
  agent: Agent,
  paths: string | readonly string[],
  options: RunOptions = {},
): Promise<RunResult> {
  const { loadScenarios, runTests, withBaseline } = await engine();
  const { tests, leftOut } = await loadScenarios([paths].flat());
  const run = await runTests(agent, "scenarios", tests, await withBaseline(options, agent, tests));
  if (leftOut) run.counts.leftOut = leftOut;
  return run;
}

/**
 * Runs the built-in conformance suite on every binding of an agent.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { connect, runConformance, startDemoAgent } from "../mod.ts";
 *
 * await using demo = await startDemoAgent();
 * await using agent = await connect(demo.url);
 * assert.equal((await runConformance(agent, { tags: ["card"] })).verdict, "passed");
 * ```
 *
 * @throws {A2ashError} If the agent is unreachable or refuses the caller.
 */
export async function runConformance(agent: Agent, options: RunOptions = {}): Promise<RunResult> {
  const { runTests, withBaseline } = await engine();
  const { loadSuite }: typeof import("./suites/mod.ts") = await import(
    import.meta.resolve("./suites/mod.ts")
  );
  const tests = loadSuite();
  const given = await withBaseline({ ...options, trials: undefined }, agent, tests);
  return await runTests(agent, "conformance", tests, given);
}
