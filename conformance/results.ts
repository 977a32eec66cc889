/** A finished run as plain data. Every string in it has had its credentials masked. */

import type { Exchange } from "../lib/protocol/exchange.ts";
import type { Binding, Version } from "../lib/protocol/types.ts";
import type { State } from "../lib/protocol/states.ts";
import type { ToolCall } from "../lib/client/steps/step.ts";

/** The requirement level of a test: the specification's MUST, SHOULD or MAY. */
export type Level = "must" | "should" | "may";

/**
 * How a test or step ended. `error` means that the runner could not finish it, and `not-run` that
 * the run stopped first.
 */
export type Outcome = "pass" | "fail" | "skip" | "error" | "not-run";

/** A place in a scenario file. */
export interface SourcePosition {
  /** The path as it was given. */
  file: string;
  /** The line, from 1. */
  line: number;
  /** The column, from 1. */
  column: number;
  /** How many characters of the line are meant. */
  length: number;
  /** The whole line or, of a very long one such as minified JSON, just the part that is meant. */
  text: string;
  /** How many characters of the line come before `text`, if any do. */
  skipped?: number;
}

/** Why a test did not pass. */
export interface Failure {
  /** What went wrong, such as `got "failed": The timetable is offline`. */
  message: string;
  /** The step that failed. */
  stepId?: string;
  /** What was wanted, as JSON or in words. */
  expected?: string;
  /** What was there, as JSON or in words. */
  actual?: string;
  /** Where in the answer, such as `$.body.task.status.state`. */
  path?: string;
  /** The expectation that did not hold. */
  position?: SourcePosition;
  /** The next thing to try, or how to fix the agent. */
  hint?: string;
  /** In the built-in suite: what was sent, in words. */
  sent?: string;
  /** In the built-in suite: what the agent did, in words. It is the same as `message`. */
  got?: string;
  /** In the built-in suite: what the specification asks for, in words. */
  wanted?: string;
  /** In the built-in suite: what to change in the agent. */
  fix?: string;
  /** In the built-in suite: which stock SDKs are known to have this fault. */
  note?: string;
  /** The `id` of the exchange at fault. */
  exchangeId?: number;
}

/** What a `send` step got. */
export interface Answer {
  /** The state of its task, or `message`. */
  state: State;
  /** The answer's text. */
  text: string;
  /** The answer's data, if it has any. */
  data?: unknown;
  /** The name, or else the media type, of each of its files. */
  files: string[];
  /** The tools that the agent called. */
  tools: Pick<ToolCall, "name" | "args">[];
}

/** How one step went. Steps after the first that does not pass are left out. */
export interface StepResult {
  /** Its id in the test. */
  id: string;
  /** How it ended. */
  outcome: Outcome;
  /** Milliseconds. */
  duration: number;
  /** Why it failed. */
  failure?: Failure;
  /** What a `send` step got, in a run with `keepsAnswers`. */
  answer?: Answer;
}

/**
 * How a test compares with the baseline: a `known` failure does not fail the run, a `fixed` one has
 * started to pass, and one that is `newly-skipped` has the outcome `fail`.
 */
export type BaselineStatus = "known" | "fixed" | "newly-skipped";

/** The times of some trials, in milliseconds. Percentiles are by nearest rank. */
export interface Timing {
  /** The shortest. */
  min: number;
  /** The median. */
  p50: number;
  /** The 95th percentile. */
  p95: number;
  /** The 99th percentile. */
  p99: number;
  /** The longest. */
  max: number;
  /** The figures that are only a least value, since trials timed out. Absent if there are none. */
  atLeast?: ("p50" | "p95" | "p99" | "max")[];
  /**
   * How many trials took at least `from` and less than `to`, in about 20 equal steps or fewer. The
   * last step is wider if a few trials were far slower than the rest.
   */
  histogram: { from: number; to: number; count: number }[];
}

/** The trials that did not pass for one reason. */
export interface Cause {
  /** How many they are. */
  count: number;
  /** How they ended. */
  outcome: "fail" | "error" | "skip";
  /** The first of them. */
  failure: Failure;
}

/** What the trials of a test measured. The times are absent if no call was answered. */
export interface Statistics {
  /** How many trials ended each second. */
  perSecond: number;
  /** The time to the first event of a trial's first call, or to its body if it does not stream. */
  firstEvent?: Timing;
  /** The time to the whole answer. For a trial with several calls, their sum. */
  answer?: Timing;
  /** Why trials did not pass, the commonest cause first. */
  causes: Cause[];
}

/** How one test went on one binding. A passive rule that was broken is such an entry too. */
export interface TestResult {
  /** Unique in the run, and the same on every binding. A rule's is `rule/` and the rule's id. */
  id: string;
  /** Its name for people. */
  name: string;
  /** Its requirement level. A rule of level `error` is a `must`, and a `warning` a `should`. */
  level: Level;
  /** The section of the specification that it checks. */
  specRef?: string;
  /** The suite that holds it. Rules are in the suite `rules`. */
  suite: { id: string; name: string };
  /** The ids of the requirements that it checks. */
  requirements: string[];
  /** Where it is written. A rule has no position. */
  position?: SourcePosition;
  /** How it ended. */
  outcome: Outcome;
  /** Whether it fails the run, given its level, `--strict` and the baseline. */
  blocking: boolean;
  /** Why it was skipped or not run. */
  skipReason?: string;
  /** In the built-in suite: how to make a skipped test run. */
  skipHint?: string;
  /** In the built-in suite: set if the test was skipped because it does not apply to this agent. */
  notApplicable?: boolean;
  /** In the built-in suite: what the test sends, in words. */
  sends?: string;
  /** In the built-in suite: what the test wants of the agent, in words. */
  wants?: string;
  /** The other entries of this binding that failed for the same cause. */
  alsoFails?: { id: string; name: string }[];
  /** For a failure in a run that a command started: the command that runs just this test. */
  rerun?: string;
  /** The id of the entry that reports the cause of this failure, if it is another entry. */
  sameCauseAs?: string;
  /** Set on a skip caused by timing, such as a task that ended before it could be cancelled. */
  race?: boolean;
  /** Milliseconds. */
  duration: number;
  /** For a test with `trials`: how many ran, how many passed and how many had to. */
  trials?: { run: number; passed: number; needed: number };
  /** For a test with trials or `latency`: the rate, the times, and the causes of failure. */
  statistics?: Statistics;
  /** Set only if the result is a known failure or differs from the baseline. */
  baseline?: BaselineStatus;
  /** For a rule's entry: the rule, and how often the traffic broke it. */
  rule?: { id: string; count: number };
  /** The steps that ran. */
  steps: StepResult[];
  /** Why it failed; for a rule, one example. */
  failure?: Failure;
  /** For a failure, the test's exchanges up to the one at fault, which is last. Otherwise none. */
  exchanges: Exchange[];
}

/** How many entries ended each way. */
export interface Counts {
  /** All of them. */
  total: number;
  /** Outcome `pass`. */
  passed: number;
  /** Outcome `fail`, blocking or not. */
  failed: number;
  /** Outcome `skip`. */
  skipped: number;
  /** Outcome `error`. */
  errors: number;
  /** Outcome `not-run`. */
  notRun: number;
  /** In the counts of a whole run: tests for a later version of A2A, which are not in `total`. */
  leftOut?: number;
}

/** The tests of one binding. A test that names only other bindings is not among them. */
export interface BindingResult {
  /** The binding. */
  binding: Binding;
  /** The version spoken. */
  version: Version;
  /** The interface's URL. */
  url: string;
  /** Milliseconds. */
  duration: number;
  /** The tests in the order of their files, then the rules that were broken. */
  tests: TestResult[];
  /** The tests, counted. */
  counts: Counts;
  /** How many messages were sent that could start work. */
  messages: number;
  /**
   * Broken rules that only warn, as in `test` without `--strict`. They are neither among the tests
   * nor counted.
   */
  warnings: TestResult[];
}

/** The verdict on a run. A run that tested nothing, or was stopped, is `inconclusive`. */
export type Verdict = "passed" | "failed" | "inconclusive";

/** Something that the specification asks of an agent. */
export interface Requirement {
  /** What it asks, in a sentence. */
  title: string;
  /** Its requirement level. */
  level: Level;
  /** Where the specification says so. */
  specRef: string;
}

/** A finished run. */
export interface RunResult {
  /** Whether it was the built-in suite or the user's scenarios. */
  kind: "conformance" | "scenarios";
  /** The agent, as its card names it. */
  agent: { name: string; version: string; url: string };
  /** When it began, in ISO 8601. */
  startedAt: string;
  /** Milliseconds. */
  duration: number;
  /** The verdict. */
  verdict: Verdict;
  /** Why, in a phrase such as `2 MUST tests failed`. */
  reason: string;
  /** The tests of all bindings, counted. */
  counts: Counts;
  /** The ids of the requirements that a test passed or failed on, and of those that it skipped. */
  requirements: {
    exercised: string[];
    unexercised: string[];
    /** In the built-in suite: what each of those ids stands for. */
    about?: Record<string, Requirement>;
  };
  /** In the built-in suite: the versions of A2A on the card in which no interface was tested. */
  untestedVersions?: Version[];
  /** Each binding, in the order of the card. */
  bindings: BindingResult[];
}

/** Counts entries by their outcomes. */
export function countOutcomes(tests: readonly TestResult[]): Counts {
  const count = (outcome: Outcome): number => tests.filter((t) => t.outcome === outcome).length;
  return {
    total: tests.length,
    passed: count("pass"),
    failed: count("fail"),
    skipped: count("skip"),
    errors: count("error"),
    notRun: count("not-run"),
  };
}

/** Whether a test failed or could not be finished, whether or not that fails the run. */
export function hasFailed({ outcome }: Pick<TestResult, "outcome">): boolean {
  return outcome === "fail" || outcome === "error";
}

/** How many different causes some failures have, over all bindings. */
export function countCauses(failures: readonly TestResult[]): number {
  return new Set(failures.map(({ id, sameCauseAs }) => sameCauseAs ?? id)).size;
}
