/** What a run shows. A run passes only if something was really tested. */

import { BINDINGS } from "../../lib/protocol/endpoint.ts";
import { count } from "../../lib/view/text.ts";
import type { RunResult, TestResult } from "../results.ts";
import type { Profile } from "./profile.ts";

/** Whether an entry fails the run. In conformance only a MUST does, unless the run is strict. */
export function isBlocking(result: TestResult, anyLevel: boolean): boolean {
  return (result.outcome === "fail" || result.outcome === "error") &&
    result.baseline !== "known" && (anyLevel || result.level === "must");
}

/** What, beside the results, bears on a verdict. */
export interface Circumstances {
  interrupted: boolean;
  /** For each binding that accepted none of the messages that it should have, the agent's error. */
  unaccepted: Map<keyof typeof BINDINGS, string>;
}

/** The verdict on a run, with its reason. */
export function judge(
  { bindings, counts }: Pick<RunResult, "bindings" | "counts">,
  { kind, onlyMustBlocks }: Profile,
  { interrupted, unaccepted }: Circumstances,
): Pick<RunResult, "verdict" | "reason"> {
  const inconclusive = (reason: string) => ({ verdict: "inconclusive", reason }) as const;
  const entries = bindings.flatMap(({ tests }) => tests);
  const blocking = entries.filter((entry) => entry.blocking);
  if (interrupted) return inconclusive("the run was interrupted");
  if (kind === "conformance" && bindings.every(({ version }) => version === "0.3")) {
    return inconclusive("the agent speaks only A2A 0.3, and the suite is for 1.0");
  }
  if (blocking.length > 0) {
    const musts = onlyMustBlocks && blocking.every(({ level }) => level === "must");
    const failed = new Set(blocking.map(({ id }) => id)).size;
    return { verdict: "failed", reason: `${count(failed, musts ? "MUST test" : "test")} failed` };
  }
  const ran = entries.filter(({ rule, outcome }) =>
    !rule && !["skip", "not-run"].includes(outcome)
  );
  if (ran.length === 0) {
    return inconclusive(counts.skipped > 0 ? "every test was skipped" : "no test ran");
  }
  for (const [binding, answer] of unaccepted) {
    return inconclusive(`no message was accepted on ${BINDINGS[binding].label}: ${answer}`);
  }
  const known = entries.some(({ baseline }) => baseline === "known");
  const what = counts.failed + counts.errors > 0 && onlyMustBlocks ? "MUST test" : "test";
  return { verdict: "passed", reason: `no ${what} failed${known ? " beyond the baseline" : ""}` };
}
