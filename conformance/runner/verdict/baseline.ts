/** Compares results with the known outcomes of a baseline. */

import type { Binding } from "../../../lib/protocol/types.ts";
import type { RunOptions } from "../../options.ts";
import { hasFailed, type TestResult } from "../../results.ts";
import type { Profile } from "../profile.ts";

/** Marks a result as a known failure, a fixed one or a new skip, by its entry in the baseline. */
export function compareWith(
  baseline: RunOptions["baseline"],
  binding: Binding,
  result: TestResult,
  { excusesSkippedFailures }: Profile,
): TestResult {
  const { id, outcome, race, skipReason } = result;
  const failed = hasFailed(result);
  if (baseline === "accept") return failed ? { ...result, baseline: "known" } : result;
  const known = baseline?.[binding]?.[id];
  if (known === "fail" && failed) return { ...result, baseline: "known" };
  if (known === "fail" && outcome === "pass") return { ...result, baseline: "fixed" };
  const mustRun = known === "pass" || (known === "fail" && !excusesSkippedFailures);
  if (outcome !== "skip" || race || !mustRun) return result;
  const message = `The baseline has this test run, but now it is skipped: ${skipReason}`;
  return { ...result, outcome: "fail", baseline: "newly-skipped", failure: { message } };
}
