/** What it takes to run tests for a page, as one module that can be loaded late. */
import { loadUnsaved } from "../../../../conformance/loader/load.ts";
import { type Mistake, ScenarioError } from "../../../../conformance/loader/mistake.ts";
import type { Test } from "../../../../conformance/loader/types.ts";

export { REPORT_FORMATS } from "../../../../conformance/reports/formats.ts";
export { loadSuite } from "../../../../conformance/suites/mod.ts";
export { TestRuns } from "./test_runs.ts";

/** The tests in a scenario from the page's editor, or else its mistakes. It may name no file. */
export async function readScenario(text: string): Promise<{ tests: Test[]; mistakes: Mistake[] }> {
  try {
    return { tests: await loadUnsaved(text), mistakes: [] };
  } catch (error) {
    if (error instanceof ScenarioError) return { tests: [], mistakes: [...error.mistakes] };
    throw error;
  }
}
