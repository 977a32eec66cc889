/** What a run shows. A run passes only if something was really tested. */

import { BINDINGS } from "../../../lib/protocol/endpoint.ts";
import { count } from "../../../lib/view/text.ts";
import { countCauses, hasFailed, type RunResult, type TestResult } from "../../results.ts";
import type { Profile } from "../profile.ts";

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
  /** For each binding that accepted none of the messages that it should have, the agent's error. */
  unaccepted: Map<keyof typeof BINDINGS, string>;
}

/** The verdict on a run, with its reason. */
export function judge(
  { bindings, counts }: Pick<RunResult, "bindings" | "counts">,
  { onlyMustBlocks }: Profile,
  { interrupted, unaccepted, whyAllFailed, whyNoTests = "no test ran" }: Circumstances,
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
  if (causes > 0) return { verdict: "failed", reason: failed };
  const ran = entries.filter(({ rule, outcome }) =>
    !rule && !["skip", "not-run"].includes(outcome)
  );
  if (ran.length === 0) {
    return inconclusive(counts.skipped > 0 ? "every test was skipped" : whyNoTests);
  }
  for (const [binding, answer] of unaccepted) {
    return inconclusive(`no message was accepted on ${BINDINGS[binding].label}: ${answer}`);
  }
  const known = entries.some(({ baseline }) => baseline === "known");
  const what = counts.failed + counts.errors > 0 && onlyMustBlocks ? "MUST test" : "test";
  return { verdict: "passed", reason: `no ${what} failed${known ? " beyond the baseline" : ""}` };
}
