/** The built-in suite, loaded once. Loading it takes longer than most runs on the demo agent. */
import { runTests } from "../../../conformance/engine.ts";
import { loadSuite } from "../../../conformance/suites/mod.ts";
import type { Agent, RunOptions } from "../../../mod.ts";

export const SUITE = loadSuite();

export const runSuite = (agent: Agent, options: RunOptions) =>
  runTests(agent, "conformance", SUITE, options);
