/** Finds the failures of a binding that have one cause, so that the cause is reported once. */

import type { Test } from "../loader/types.ts";
import { hasFailed, type TestResult } from "../results.ts";

/** How the words for an answer begin when an operation is broken or missing as a whole. */
const CRASH = /^(HTTP 5|InternalError|MethodNotFoundError|the error (INTERNAL|UNKNOWN|UNIMPL))/;

/**
 * A key that two tests share if they failed for one answer, as those that share a fixture can, or
 * for one crash.
 */
function answerKey({ exchanges, failure }: TestResult): string | undefined {
  const [last, got] = [exchanges.at(-1), failure?.got];
  if (!last || got === undefined) return undefined;
  // A bare HTTP status on JSON-RPC comes from a layer in front of the handler, such as a validator.
  if (last.binding === "jsonrpc" && got.startsWith("HTTP 4")) return `status ${got}`;
  // Sends and reads are tried in many ways, each of which may crash for a reason of its own.
  const varied = /^(send_|get_task|other)/.test(last.operation) && !got.startsWith("MethodNot");
  return `${CRASH.test(got) && !varied ? last.operation : last.id} ${got}`;
}

/**
 * Links each failure to the entry that reports its cause: a failed test that `covers` it, or an
 * earlier one that failed for the same answer. Outcomes stay as they are, for baselines and counts.
 */
export function linkCauses(results: readonly TestResult[], tests: readonly Test[]): TestResult[] {
  const covers = new Map(tests.map(({ id, covers = [] }) => [id, covers]));
  const failed = results.filter((it) => hasFailed(it) && it.baseline !== "newly-skipped");
  const order = new Map(failed.map((result, index) => [result, index]));
  const covering = failed.filter(({ id }) => covers.get(id)?.length);
  const byAnswer = Map.groupBy(failed, (result) => answerKey(result) ?? result);
  const causes = new Map<TestResult, TestResult>();
  const rootOf = (result: TestResult): TestResult =>
    causes.has(result) ? rootOf(causes.get(result)!) : result;

  for (const result of failed) {
    // What fails the run, or is new, must not be hidden behind an entry that is neither.
    const mayExplain = (other: TestResult): boolean =>
      (other.blocking || !result.blocking) && other.baseline === result.baseline &&
      rootOf(other) !== result;
    const [cause] = [
      covering.find((other) => covers.get(other.id)!.includes(result.id) && mayExplain(other)),
      byAnswer.get(answerKey(result) ?? result)!.find((it) => it === result || mayExplain(it)),
    ].filter((it): it is TestResult => it !== undefined && it !== result)
      .sort((a, b) => order.get(a)! - order.get(b)!);
    if (cause) causes.set(result, cause);
  }

  const effects = Map.groupBy(causes.keys(), rootOf);
  return results.map((result) => {
    if (causes.has(result)) return { ...result, sameCauseAs: rootOf(result).id };
    const alsoFails = effects.get(result)?.map(({ id, name }) => ({ id, name }));
    return alsoFails ? { ...result, alsoFails } : result;
  });
}
