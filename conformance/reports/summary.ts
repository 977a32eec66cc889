/** What every report says about a run, whatever its format. */
import { formatDuration } from "../../lib/protocol/units.ts";
import type { Binding } from "../../lib/protocol/types.ts";
import { callName, outcomeGist } from "../../lib/view/exchange_summary.ts";
import { count } from "../../lib/view/text.ts";
import type { BindingResult, Counts, RunResult, TestResult } from "../results.ts";

/** How an entry is shown. A failure that does not fail the run is `tolerated`. */
export type Standing = "failed" | "tolerated" | "passed" | "skipped" | "not-run";

/** An entry on one binding. */
export interface Cell {
  binding: Binding;
  result: TestResult;
}

/** The same entry on one binding or more. */
export type Cells = [Cell, ...Cell[]];

/** `3 passed, 1 failed, 0 skipped, 0 not run`, and the errors if there are any. */
export function summaryLine({ passed, failed, errors, skipped, notRun }: Counts): string {
  const unfinished = errors > 0 ? `, ${count(errors, "error")}` : "";
  return `${passed} passed, ${failed} failed${unfinished}, ${skipped} skipped, ${notRun} not run`;
}

/** `FAILED: 2 MUST tests failed`. */
export function verdictLine({ verdict, reason }: RunResult): string {
  return `${verdict.toUpperCase()}: ${reason}`;
}

/** `a2ash conformance` or `a2ash test`. */
export function runName({ kind }: RunResult): string {
  return `a2ash ${kind === "conformance" ? kind : "test"}`;
}

/** `81 of 90 requirements exercised`, if the tests name any. */
export function coverageLine({ requirements }: RunResult): string | undefined {
  const { exercised: { length: exercised }, unexercised } = requirements;
  const total = exercised + unexercised.length;
  if (total > 0) return `${exercised} of ${count(total, "requirement")} exercised`;
}

/** How an entry is shown. */
export function standingOf({ outcome, blocking }: TestResult): Standing {
  if (outcome === "fail" || outcome === "error") return blocking ? "failed" : "tolerated";
  return ({ "pass": "passed", "skip": "skipped", "not-run": "not-run" } as const)[outcome];
}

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

/** Every entry across its bindings, rules that only warn included. */
export function rowsOf({ bindings }: RunResult): Cells[] {
  const cells = bindings.flatMap(({ binding, tests, warnings }) =>
    [...tests, ...warnings].map((result) => ({ binding, result }))
  );
  return grouped(cells, ({ id }) => id);
}

/** Cells that went the same way, together. Their messages may differ in ids and quoted objects. */
export function alike(cells: Cell[]): Cells[] {
  return grouped(cells, (result) => {
    const { id, outcome, blocking, baseline, skipReason, failure, trials } = result;
    const { position, stepId, path, message } = failure ?? {};
    const words = message?.replace(/\{".*|\b[\da-f]{8}-[\da-f-]*/gis, "");
    const standing = [id, outcome, blocking, baseline, skipReason, trials];
    return JSON.stringify([standing, position, stepId, path, words]);
  });
}

/** The failures of a run, each once for all the bindings that share it, the blocking ones first. */
export function failuresOf(run: RunResult): Cells[] {
  const groups = alike(rowsOf(run).flat());
  return ["failed", "tolerated"]
    .flatMap((standing) => groups.filter(([{ result }]) => standingOf(result) === standing));
}

/** What the baseline and the trials have to say about an entry. */
export function remarksOn({ baseline, trials, rule }: TestResult): string[] {
  return [
    baseline === "known" && "known failure",
    baseline === "fixed" && "passes now, though the baseline lists it",
    baseline === "newly-skipped" && "skipped, though the baseline does not expect it",
    trials && `${trials.passed} of ${trials.run} trials passed, ${trials.needed} needed`,
    rule && rule.count > 1 && `seen ${rule.count} times`,
  ].filter((remark) => typeof remark === "string");
}

/** Why an entry failed, as lines of plain text. */
export function failureText(result: TestResult): string {
  const { failure, specRef, exchanges } = result;
  const position = failure?.position ?? result.position;
  const last = exchanges.at(-1);
  const time = last?.duration === undefined ? "" : `, ${formatDuration(last.duration)}`;
  const facts = {
    step: failure?.stepId,
    at: failure?.path,
    expected: failure?.expected,
    actual: failure?.actual,
    source: position && `${position.file}:${position.line}:${position.column}`,
    sent: last && `${callName(last)}, ${last.request.method} ${last.request.url}${time}`,
    answer: last && [last.response?.status, outcomeGist(last).text].filter(Boolean).join(" "),
    spec: specRef,
    hint: failure?.hint,
    note: remarksOn(result).join("; "),
  };
  const lines = Object.entries(facts).filter(([, text]) => text)
    .map(([name, text]) => `${name.padEnd(8)} ${text}`);
  return [failure?.message ?? result.outcome, ...lines].join("\n");
}

function grouped(cells: Cell[], keyOf: (result: TestResult) => string): Cells[] {
  return [...Map.groupBy(cells, ({ result }) => keyOf(result)).values()] as Cells[];
}
