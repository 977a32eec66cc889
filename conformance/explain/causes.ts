/** Finds the failures of a binding that have one cause, so that the cause is reported once. */

import type { Test } from "../loader/types.ts";
import { hasFailed, type TestResult } from "../results.ts";

/** How the words for an answer begin when an operation is broken or missing as a whole. */
const CRASH = /^(HTTP 5|InternalError|MethodNotFoundError|the error (INTERNAL|UNKNOWN|UNIMPL))/;

/** Whether two tests failed for one answer, as those that share a fixture can, or for one crash. */
function sameAnswer(a: TestResult, b: TestResult): boolean {
  const [first, second] = [a, b].map(({ exchanges }) => exchanges.at(-1));
  const got = a.failure?.got;
  if (!first || !second || got === undefined || got !== b.failure?.got) return false;
  if (first === second) return true;
  // A bare HTTP status on JSON-RPC comes from a layer in front of the handler, such as a validator.
  if (first.binding === "jsonrpc" && got.startsWith("HTTP 4")) return true;
  // Sends and reads are tried in many ways, each of which may crash for a reason of its own.
  const varied = /^(send_|get_task|other)/.test(first.operation) && !got.startsWith("MethodNot");
  return first.operation === second.operation && CRASH.test(got) && !varied;
}

/**
 * Links each failure to the entry that reports its cause: a failed test that `covers` it, or an
 * earlier one that failed for the same answer. Outcomes stay as they are, for baselines and counts.
 */
export function linkCauses(results: readonly TestResult[], tests: readonly Test[]): TestResult[] {
  const covers = new Map(tests.map(({ id, covers = [] }) => [id, covers]));
  const failed = results.filter((it) => hasFailed(it) && it.baseline !== "newly-skipped");
  const causes = new Map<TestResult, TestResult>();
  const rootOf = (result: TestResult): TestResult =>
    causes.has(result) ? rootOf(causes.get(result)!) : result;

  for (const [index, result] of failed.entries()) {
    const cause = failed.find((other, otherIndex) => {
      // What fails the run, or is new, must not be hidden behind an entry that is neither.
      const weaker = (result.blocking && !other.blocking) || other.baseline !== result.baseline;
      if (weaker || rootOf(other) === result) return false;
      return covers.get(other.id)?.includes(result.id) ||
        (otherIndex < index && sameAnswer(other, result));
    });
    if (cause) causes.set(result, cause);
  }

  return results.map((result) => {
    if (causes.has(result)) return { ...result, sameCauseAs: rootOf(result).id };
    const alsoFails = [...causes.keys()].filter((other) => rootOf(other) === result)
      .map(({ id, name }) => ({ id, name }));
    return alsoFails.length > 0 ? { ...result, alsoFails } : result;
  });
}
