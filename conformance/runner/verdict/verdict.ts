/** What a run shows. A run passes only if something was really tested. */

import { BINDINGS } from "../../../lib/protocol/endpoint.ts";
import { count } from "../../../lib/view/text.ts";
import { countCauses, hasFailed, type RunResult, type TestResult } from "../../results.ts";
import type { Profile } from "../profile.ts";

/** Why a test is skipped when the agent answers that it is busy. */
export const RATE_LIMITED = "the agent is limiting the rate of requests";
/** A run cannot pass if a rate limit stopped more than this share of the tests that it tried. */
const MAX_LIMITED_SHARE = 0.1;

/** Whether an entry fails the run. In conformance only a MUST does, unless the run is strict. */
export function isBlocking(result: TestResult, anyLevel: boolean): boolean {
  return hasFailed(result) && result.baseline !== "known" && (anyLevel || result.level === "must");
}

/** What, beside the results, bears on a verdict. */
export interface Circumstances {
  interrupted: boolean;
  /** If every task failed, what the agent said about it. */
  whyAllFailed?: string;
  /** If the selection left no test, which part of it did. */
  whyNoTests?: string;
  /** Whether the suite for 0.3 was run on an agent whose card is older. */
  predatesSuite?: boolean;
  /** For each binding that accepted none of the messages that it should have, the agent's error. */
  unaccepted: Map<keyof typeof BINDINGS, string>;
}

/** The verdict on a run, with its reason. */
export function judge(
  { bindings, counts }: Pick<RunResult, "bindings" | "counts">,
  { onlyMustBlocks }: Profile,
  { interrupted, unaccepted, whyAllFailed, predatesSuite, whyNoTests = "no test ran" }:
    Circumstances,
): Pick<RunResult, "verdict" | "reason"> {
  const inconclusive = (reason: string) => ({ verdict: "inconclusive", reason }) as const;
  const entries = bindings.flatMap(({ tests }) => tests);
  const blocking = entries.filter((entry) => entry.blocking);
  if (interrupted) return inconclusive("the run was interrupted");
  const musts = onlyMustBlocks && blocking.every(({ level }) => level === "must");
  const [tests, causes] = [new Set(blocking.map(({ id }) => id)).size, countCauses(blocking)];
  const shared = causes < tests ? `, with ${count(causes, "cause")}` : "";
  const failed = `${count(tests, musts ? "MUST test" : "test")} failed${shared}`;
  if (whyAllFailed) {
    return inconclusive(`every task failed, and ${whyAllFailed}${causes > 0 ? `; ${failed}` : ""}`);
  }
  const refusals = [...unaccepted].map(([binding, answer]) =>
    `no message was accepted on ${BINDINGS[binding].label}: ${answer}`
  );
  const older = predatesSuite ? ["the card is of A2A 0.2, and the tests are those of 0.3"] : [];
  if (causes > 0) {
    // In the suite, a binding that takes no message only makes its tests skip.
    const unseen = onlyMustBlocks ? refusals : [];
    return { verdict: "failed", reason: [failed, ...older, ...unseen].join("; ") };
  }
  const ran = entries.filter(({ rule, outcome }) =>
    !rule && !["skip", "not-run"].includes(outcome)
  );
  if (ran.length === 0) {
    return inconclusive(counts.skipped > 0 ? "every test was skipped" : whyNoTests);
  }
  if (refusals.length > 0) return inconclusive(refusals[0]);
  const limited = entries.filter(({ skipReason }) => skipReason?.includes(RATE_LIMITED)).length;
  if (limited > (limited + ran.length) * MAX_LIMITED_SHARE) {
    return inconclusive(`${count(limited, "test")} could not run, because ${RATE_LIMITED}`);
  }
  const known = entries.some(({ baseline }) => baseline === "known");
  const what = counts.failed + counts.errors > 0 && onlyMustBlocks ? "MUST test" : "test";
  const passed = `no ${what} failed${known ? " beyond the baseline" : ""}`;
  return { verdict: "passed", reason: [passed, ...older].join("; ") };
}
