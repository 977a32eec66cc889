import type { BindingResult, RunResult, TestResult } from "../results.ts";

/**
 * A binding's tests, for a format that has no verdict of its own. Readers of JUnit and ACTS take a
 * report with no failure for a pass, so an inconclusive run gains an entry in error.
 */
export function testsWithVerdict(run: RunResult, { tests }: BindingResult): TestResult[] {
  if (run.verdict !== "inconclusive") return tests;
  return [...tests, {
    id: "run/conclusive",
    name: "The run is conclusive",
    level: "must",
    suite: { id: "run", name: "The run" },
    requirements: [],
    outcome: "error",
    blocking: true,
    duration: 0,
    steps: [],
    failure: { message: `The run is inconclusive: ${run.reason}` },
    exchanges: [],
  }];
}
