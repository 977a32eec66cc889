/** Known outcomes, kept in a file that is checked in. */

import { stringify } from "../../lib/deps/yaml.ts";
import * as v from "../../lib/deps/valibot.ts";
import type { Binding } from "../../lib/protocol/types.ts";
import { readChecked } from "../loader/checked_file.ts";
import { dictionary, map, word } from "../loader/schema_parts.ts";
import type { Baseline, RunOptions } from "../options.ts";
import type { RunResult, TestResult } from "../results.ts";

const outcomes = v.optional(dictionary(word(["pass", "fail", "skip"])));
const baselineSchema = map({
  baseline: map({ jsonrpc: outcomes, rest: outcomes, grpc: outcomes }),
});

/**
 * Reads a baseline file.
 *
 * @throws {A2ashError} If it is missing or is not one.
 */
export async function readBaseline(path: string): Promise<Baseline> {
  return (await readChecked(path, baselineSchema)).baseline;
}

/** Marks a result as a known failure, a fixed one or a new skip, by its entry in the baseline. */
export function compareWith(
  baseline: RunOptions["baseline"],
  binding: Binding,
  result: TestResult,
): TestResult {
  const { id, outcome, race, skipReason } = result;
  const failed = outcome === "fail" || outcome === "error";
  if (baseline === "accept") return failed ? { ...result, baseline: "known" } : result;
  const known = baseline?.[binding]?.[id];
  if (known === "fail" && failed) return { ...result, baseline: "known" };
  if (known === "fail" && outcome === "pass") return { ...result, baseline: "fixed" };
  if (outcome !== "skip" || race || (known !== "pass" && known !== "fail")) return result;
  const message = `The baseline has this test run, but now it is skipped: ${skipReason}`;
  return { ...result, outcome: "fail", baseline: "newly-skipped", failure: { message } };
}

/**
 * The text of a baseline that accepts a run. Unless the run was `whole`, a test that it left out
 * keeps its earlier entry. A test that was skipped because of timing always keeps its entry.
 */
export function renderBaseline(
  run: RunResult,
  earlier: Baseline,
  { whole, json }: { whole: boolean; json: boolean },
): string {
  const baseline = { ...earlier };
  for (const { binding, tests } of run.bindings) {
    const before = earlier[binding] ?? {};
    const now = tests.flatMap(({ id, outcome, race }) =>
      outcome === "not-run" || race
        ? Object.hasOwn(before, id) ? [[id, before[id]]] : []
        : [[id, outcome === "error" ? "fail" : outcome]]
    );
    baseline[binding] = { ...whole ? {} : before, ...Object.fromEntries(now) };
  }
  return json ? `${JSON.stringify({ baseline }, null, 2)}\n` : stringify({ baseline });
}
