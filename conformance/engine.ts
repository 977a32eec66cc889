/** What it takes to run tests, as one module that can be loaded late. */

import type { Agent } from "../lib/client/agent.ts";
import type { Test } from "./loader/types.ts";
import type { RunOptions } from "./options.ts";

export { loadScenarios } from "./loader/load.ts";
export { runTests } from "./runner/run.ts";

/** A library caller's options, with each entry of the baseline tied to the one test that it means. */
export async function withBaseline(
  options: RunOptions,
  agent: Agent,
  tests: readonly Test[],
): Promise<RunOptions> {
  const source = options.baselineFile ?? (options.baseline !== "accept" && options.baseline);
  if (!source) return options;
  const { BaselineFile }: typeof import("./commands/baseline_file.ts") = await import(
    import.meta.resolve("./commands/baseline_file.ts")
  );
  const file = typeof source === "string"
    ? await BaselineFile.read(source, tests)
    : await BaselineFile.of(source, tests);
  return { ...options, baseline: file.outcomesFor(agent) };
}
