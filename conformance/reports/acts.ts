/** The report format of ACTS, the A2A project's test specification. */
import type { Binding, JsonObject } from "../../lib/protocol/types.ts";
import {
  type BindingResult,
  countOutcomes,
  type Failure,
  type RunResult,
  type Statistics,
  type TestResult,
} from "../results.ts";
import { testsWithVerdict } from "./summary.ts";

/** The report on one binding. */
export type ActsReport = JsonObject & { transport: Binding };

/** One report for each binding. */
export function actsReports(run: RunResult): ActsReport[] {
  return run.bindings.map((binding) => report(run, binding));
}

/** The name that ACTS gives a report's file. */
export function actsFileName({ agent, startedAt }: RunResult, binding: Binding): string {
  const name = agent.name.toLowerCase().match(/[a-z\d]+/g)?.join("-").slice(0, 60) ?? "agent";
  return `acts-report-${name}-${binding}-${startedAt.replace(/[-:]|\.\d+/g, "")}.json`;
}

function report(run: RunResult, result: BindingResult): ActsReport {
  const { agent, verdict, reason } = run;
  const tests = testsWithVerdict(run, result);
  const levels = ["must", "should", "may"]
    .map((level) => [level, counts(tests.filter((test) => test.level === level))]);
  return {
    acts_version: "1.0",
    spec_version: "1.0",
    generated_at: new Date(Date.parse(run.startedAt) + run.duration).toISOString(),
    // ACTS calls the thing under test `sdk`. A card does not say what language its agent uses.
    sdk: { name: agent.name, version: agent.version, language: "unknown" },
    transport: result.binding,
    environment: { runner: "a2ash", url: result.url, a2a_version: result.version, verdict, reason },
    summary: {
      ...counts(tests),
      not_run: result.counts.notRun,
      duration_ms: Math.round(result.duration),
      by_level: Object.fromEntries(levels),
    },
    suites: [...Map.groupBy(tests, ({ suite }) => suite.id).values()]
      .map((own) => ({ ...own[0].suite, tests: own.map(entry) })),
  };
}

/** ACTS has no result for a test that did not run, so such a test is counted as skipped. */
function counts(tests: TestResult[]): JsonObject {
  const { total, passed, failed, skipped, errors, notRun } = countOutcomes(tests);
  return { total, passed, failed, skipped: skipped + notRun, errors };
}

function entry(test: TestResult): JsonObject {
  const notRun = test.outcome === "not-run";
  return {
    id: test.id,
    name: test.name,
    level: test.level,
    spec_ref: test.specRef,
    result: notRun ? "skip" : test.outcome,
    not_run: notRun || undefined,
    duration_ms: Math.round(test.duration),
    skip_reason: notRun ? `not run: ${test.skipReason}` : test.skipReason,
    skip_hint: test.skipHint,
    not_applicable: test.notApplicable,
    same_cause_as: test.sameCauseAs,
    baseline: test.baseline,
    trials: test.trials,
    statistics: test.statistics && statisticsOf(test.statistics),
    occurrences: test.rule?.count,
    failure: test.failure && failureOf(test.failure),
    steps: test.steps.map(({ id, outcome, duration, failure }) => ({
      id,
      result: outcome,
      duration_ms: Math.round(duration),
      failure: failure && failureOf(failure),
    })),
  };
}

function statisticsOf({ perSecond, firstEvent, answer, causes }: Statistics): object {
  return {
    per_second: perSecond,
    first_event_ms: firstEvent,
    answer_ms: answer,
    causes: causes.map(({ count, outcome, failure }) => (
      { count, result: outcome, failure: failureOf(failure) }
    )),
  };
}

function failureOf(failure: Failure): JsonObject {
  const { message, stepId, expected, actual, path, sent, got, wanted, fix, note } = failure;
  const inWords = { sent, got, wanted, fix, note };
  return { message, step_id: stepId, expected, actual, assertion_path: path, ...inWords };
}
