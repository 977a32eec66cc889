/** What every report says about a run, whatever its format. */
import type { Binding } from "../../lib/protocol/types.ts";
import { count } from "../../lib/view/text.ts";
import type { Standing } from "./browser/data.ts";
import {
  type BindingResult,
  countCauses,
  type Counts,
  hasFailed,
  type Level,
  type RunResult,
  type TestResult,
} from "../results.ts";
import { passRate } from "./trial_lines.ts";

/** A test's result on one binding: one cell of the table of tests by binding. */
export interface Cell {
  binding: Binding;
  result: TestResult;
}

/** The same test on one binding or more. */
export type Cells = [Cell, ...Cell[]];

/** `3 passed, 1 failed, 0 skipped, 0 not run`, and the errors if there are any. */
export function summaryLine(counts: Counts): string {
  const { passed, failed, errors, skipped, notRun, leftOut } = counts;
  const unfinished = errors > 0 ? `, ${count(errors, "error")}` : "";
  const others = leftOut ? `, ${leftOut} for another version of A2A` : "";
  return `${passed} passed, ${failed} failed${unfinished}, ${skipped} skipped, ${notRun} not run` +
    others;
}

/** `FAILED: 2 MUST tests failed`. */
export function verdictLine({ verdict, reason }: RunResult): string {
  return `${verdict.toUpperCase()}: ${reason}`;
}

/** `a2ash conformance` or `a2ash test`. */
export function runName({ kind }: RunResult): string {
  return `a2ash ${kind === "conformance" ? kind : "test"}`;
}

/** `81 of 90 requirements exercised` if the tests name any, and the versions that were left out. */
export function coverageLines({ requirements, untestedVersions = [] }: RunResult): string[] {
  const { exercised: { length: exercised }, unexercised } = requirements;
  const total = exercised + unexercised.length;
  return [
    ...total > 0 ? [`${exercised} of ${count(total, "requirement")} exercised`] : [],
    ...untestedVersions.map((version) =>
      `A2A ${version} is on the card too, and was not tested: use --a2a-version ${version}`
    ),
  ];
}

/** The level to show. A user's own test is a `must` by default, but no rule of a specification. */
export function shownLevel(
  { level, specRef }: Pick<TestResult, "level" | "specRef">,
  kind: RunResult["kind"],
): Level | undefined {
  return kind === "conformance" || level !== "must" || specRef ? level : undefined;
}

/** How a result is shown. */
export function standingOf(result: TestResult): Standing {
  if (hasFailed(result)) return result.blocking ? "failed" : "tolerated";
  if (result.outcome === "skip") return result.notApplicable ? "inapplicable" : "skipped";
  return result.outcome === "pass" ? "passed" : "not-run";
}

/**
 * A binding's tests, for a format that has no verdict of its own. Readers of JUnit and ACTS take a
 * report with no failure for a pass, so an inconclusive run gets one more test, which is an error.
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

/** Each test with its results on all bindings. Broken rules that only warn are included. */
export function rowsOf(bindings: readonly BindingResult[]): Cells[] {
  const cells = bindings.flatMap(({ binding, tests, warnings }) =>
    [...tests, ...warnings].map((result) => ({ binding, result }))
  );
  return grouped(cells, ({ id }) => id);
}

/**
 * Groups the bindings on which a test ended in the same way, at the same check. What the agent
 * answered may still differ within a group, which `factsOf` then shows for each binding.
 */
export function alike(cells: readonly Cell[]): Cells[] {
  return grouped(cells, (result) => {
    const { id, level, outcome, blocking, baseline, statistics, sameCauseAs } = result;
    const { position, stepId } = result.failure ?? {};
    const standing = [id, level, outcome, blocking, baseline, statistics, sameCauseAs];
    return JSON.stringify([standing, result.skipReason, result.skipHint, position, stepId]);
  });
}

/**
 * One entry for each cause of failure, with the most serious first or last. In falling order:
 * those that fail the run, SHOULDs, MAYs, and those that the baseline knows.
 */
export function failuresOf(run: RunResult, mostSerious: "first" | "last" = "first"): Cells[] {
  const direction = mostSerious === "first" ? -1 : 1;
  return alike(rowsOf(run.bindings).flat())
    .filter(([{ result }]) => hasFailed(result) && !result.sameCauseAs)
    .sort(([a], [b]) => direction * (seriousness(a.result) - seriousness(b.result)));
}

/** A number by which failures are ordered. A higher one is more serious. */
export function seriousness({ blocking, baseline, level }: TestResult): number {
  return (blocking ? 6 : baseline === "known" ? 0 : 3) + ["may", "should", "must"].indexOf(level);
}

/** What the baseline and the trials have to say about a result. */
export function remarksOn({ baseline, trials, rule }: TestResult): string[] {
  return [
    baseline === "known" && "known failure",
    baseline === "fixed" && "passes now, though the baseline lists it",
    baseline === "newly-skipped" && "skipped, though the baseline does not expect it",
    trials && `${passRate(trials.passed, trials.run)}, ${trials.needed} needed`,
    rule && rule.count > 1 && `seen ${rule.count} times`,
  ].filter((remark) => typeof remark === "string");
}

/** Why a test was skipped, and then how to make it run or that it does not apply. */
export function skipText({ skipReason = "", skipHint, notApplicable }: TestResult): string {
  if (notApplicable) return `does not apply: ${skipReason}`;
  return skipHint ? `${skipReason.replace(/\.$/, "")}. To run it: ${skipHint}` : skipReason;
}

/** Explains a count of failed results that is larger than the numbers in the verdict. */
export function countsExplained(run: RunResult): string | undefined {
  const failed = run.bindings.flatMap(({ tests }) => tests).filter(hasFailed);
  const blocking = failed.filter(({ blocking }) => blocking);
  const causes = countCauses(blocking);
  if (failed.length === causes) return undefined;
  const known = failed.filter(({ baseline }) => baseline === "known").length;
  const warned = failed.length - blocking.length - known;
  // The summary already says how many the baseline expects.
  if (known === failed.length) return undefined;
  const shared = causes < blocking.length ? `, with ${count(causes, "distinct cause")}` : "";
  const shares = [
    causes > 0 && `${blocking.length} failed the run${shared}`,
    warned > 0 && `${warned} only warned, at the level SHOULD or MAY`,
    known > 0 && `${known} failed as the baseline expects`,
  ];
  const each = run.bindings.length > 1 ? "A test counts once on each binding. " : "";
  return `${each}Of the ${failed.length} that failed, ${shares.filter(Boolean).join("; ")}.`;
}

function grouped(cells: readonly Cell[], keyOf: (result: TestResult) => string): Cells[] {
  return [...Map.groupBy(cells, ({ result }) => keyOf(result)).values()] as Cells[];
}
