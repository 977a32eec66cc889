/** Pairs the results of two runs, and gives the verdict on the whole comparison. */
import { jsonEquals } from "../../lib/protocol/json.ts";
import { count } from "../../lib/view/text.ts";
import {
  type Answer,
  hasFailed,
  type Outcome,
  type RunResult,
  type TestResult,
} from "../results.ts";
import type { CardChange, Comparison, TestComparison, TestSide, TestStatus } from "./types.ts";

/** Whether a test's status fails the comparison. */
export function isRegression(status: TestStatus): boolean {
  return status === "newly-fails" || status === "no-longer-runs";
}

/** Each test of two runs of the same scenarios, in the order of their files. */
export function compareRuns(old: RunResult, next: RunResult): TestComparison[] {
  // With one binding each, a test is compared even if the agents prefer different bindings.
  const byBinding = old.bindings.length > 1 || next.bindings.length > 1;
  const [before, after] = [old, next].map(({ bindings }) =>
    new Map(bindings.flatMap(({ binding, tests }) =>
      tests.map((result) => {
        const name = byBinding ? `${result.name} [${binding}]` : result.name;
        const entry = { id: result.id, name, rule: result.rule, side: sideOf(result, binding) };
        return [byBinding ? `${binding} ${result.id}` : result.id, entry] as const;
      })
    ))
  );
  return [...new Map([...before, ...after])].map(([key, { id, name, rule }]) => {
    const [a, b] = [before.get(key)?.side, after.get(key)?.side];
    // A rule has an entry only in a run that broke it.
    const absent = rule ? "pass" : "skip";
    const differ = (part: (answer: Answer) => unknown[]): boolean =>
      !jsonEquals(a?.answers.flatMap(part) ?? [], b?.answers.flatMap(part) ?? []);
    return {
      id,
      name,
      status: statusOf(a?.outcome ?? absent, b?.outcome ?? absent),
      toolsDiffer: differ(({ tools }) => tools.map(({ name, args }) => [name, args])),
      answersDiffer: differ(({ state, text, data, files }) => [state, text, data, files]),
      old: a,
      new: b,
    };
  });
}

function sideOf(result: TestResult, binding: TestSide["binding"]): TestSide {
  const { outcome, failure, skipReason, steps, duration, trials, statistics } = result;
  const answers = steps.flatMap(({ answer }) => answer ?? []);
  return {
    binding,
    outcome,
    reason: failure?.message ?? skipReason,
    at: failure?.position && `${failure.position.file}:${failure.position.line}`,
    answers,
    duration,
    trials,
    answerTime: statistics?.answer,
  };
}

function statusOf(old: Outcome, next: Outcome): TestStatus {
  if (hasFailed({ outcome: next })) {
    return hasFailed({ outcome: old }) ? "still-fails" : "newly-fails";
  }
  if (next === "pass") return old === "pass" ? "passes" : "newly-passes";
  return old === "pass" ? "no-longer-runs" : "skipped";
}

/** The verdict. `tests` is `undefined` if no scenarios were given. */
export function judgeComparison(
  card: CardChange[],
  tests: TestComparison[] | undefined,
): Pick<Comparison, "verdict" | "reason"> {
  const having = (status: TestStatus): number =>
    tests?.filter((test) => test.status === status).length ?? 0;
  const breaking = card.filter((change) => change.breaking).length;
  const [failing, dropped] = [having("newly-fails"), having("no-longer-runs")];
  const reasons = [
    breaking > 0 && `${count(breaking, "breaking change")} on the card`,
    failing > 0 && count(failing, "newly failing test"),
    dropped > 0 && `${count(dropped, "test")} that can no longer run`,
  ].filter(Boolean);
  if (reasons.length > 0) return { verdict: "breaking", reason: reasons.join(", ") };
  if (!tests) return { verdict: "compatible", reason: "no change on the card breaks callers" };
  const doubt = doubtAbout(tests);
  if (doubt) return { verdict: "inconclusive", reason: doubt };
  return { verdict: "compatible", reason: "no breaking change, and no test newly fails" };
}

/** Why tests of which none newly fails may still hide a regression, if they may. */
function doubtAbout(tests: TestComparison[]): string | undefined {
  const passesOn = (side: "old" | "new"): boolean =>
    tests.some((test) => test[side]?.outcome === "pass");
  if (!passesOn("new")) return "no test passes on either agent";
  const failing = tests.filter(({ status }) => status === "still-fails");
  // An old agent that is down, or that refuses our credentials, would excuse every failure.
  const unchecked = failing.filter(({ old }) => old?.outcome === "error" || !passesOn("old"));
  if (unchecked.length === 0) return undefined;
  return `the old agent gave nothing to compare ${count(unchecked.length, "failing test")} with`;
}
