/** What a run shows. A run passes only if something was really tested. */

import { BINDINGS } from "../../../lib/protocol/endpoint.ts";
import { count } from "../../../lib/view/text.ts";
import { countCauses, hasFailed, type RunResult, type TestResult } from "../../results.ts";
import type { Profile } from "../profile.ts";

/** How the reason for a skip begins if something went wrong, so that the run cannot pass. */
export const HINDRANCES = {
  rateLimit: "the agent is limiting the rate of requests",
  overlap: "the agent gave an internal error while its tasks overlapped",
  setUp: "the set-up failed",
} as const;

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
  const known = entries.some(({ baseline }) => baseline === "known");
  for (const why of Object.values(HINDRANCES)) {
    // A failure that the baseline accepts may be what breaks the set-up.
    if (why === HINDRANCES.setUp && known) continue;
    const hindered = entries.filter(({ skipReason }) => skipReason?.startsWith(why));
    if (hindered.length === 0) continue;
    const tests = count(new Set(hindered.map(({ id }) => id)).size, "test");
    return inconclusive(`${tests} could not run, because ${hindered[0].skipReason}`);
  }
  const what = counts.failed + counts.errors > 0 && onlyMustBlocks ? "MUST test" : "test";
  const passed = `no ${what} failed${known ? " beyond the baseline" : ""}`;
  return { verdict: "passed", reason: [passed, ...older].join("; ") };
}
