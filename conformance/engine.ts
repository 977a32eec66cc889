/** What it takes to run tests, as one module that can be loaded late. */

import { loadTexts } from "./loader/load.ts";
import type { Test } from "./loader/types.ts";
import { SUITES } from "./suites/mod.ts";

export { loadScenarios } from "./loader/load.ts";
export { runTests } from "./runner/run.ts";

/** The tests of the built-in suite. */
export function loadSuite(): Test[] {
  return loadTexts(SUITES, { builtIn: true });
}
