/** A comparison of two agents, as plain data. It is what `diff -o json` prints. */
import type { Binding } from "../../lib/protocol/types.ts";
import type { Answer, Outcome, TestResult, Timing } from "../results.ts";

/** One difference between two cards. */
export interface CardChange {
  /** What differs, such as `skill "refund"`. */
  subject: string;
  /** How it differs, such as `is gone`. */
  change: string;
  /** Whether a caller that works with the old agent may fail with the new one. */
  breaking: boolean;
  /** The old value, if one was replaced. */
  old?: unknown;
  /** The value that replaced it. */
  new?: unknown;
}

/** How a test went on one of the agents. */
export interface TestSide {
  binding: Binding;
  outcome: Outcome;
  /** Why it failed or was skipped. */
  reason?: string;
  /** The check that failed, as `file:line`. */
  at?: string;
  /** What each `send` step got. */
  answers: Answer[];
  /** In milliseconds. */
  duration: number;
  /** For a test with trials: how many ran, how many passed and how many had to. */
  trials?: TestResult["trials"];
  /** The times to the answer, without a2ash's own, if the agent answered every step. */
  answerTime?: Timing;
}

/** What has become of a test. The first two fail the comparison. */
export type TestStatus =
  | "newly-fails"
  | "no-longer-runs"
  | "still-fails"
  | "newly-passes"
  | "passes"
  | "skipped";

/** One test on both agents. A side is absent if its agent lacks the test's binding. */
export interface TestComparison {
  id: string;
  name: string;
  status: TestStatus;
  /** Whether other tools were called, or with other arguments. */
  toolsDiffer: boolean;
  /** Whether any answer has another state, text or data. */
  answersDiffer: boolean;
  old?: TestSide;
  new?: TestSide;
}

/** One of the two agents. */
export interface ComparedAgent {
  /** As the user named it. */
  source: string;
  name: string;
  version: string;
}

/** The whole comparison. */
export interface Comparison {
  /** It is `inconclusive` if scenarios were given, but none could be compared. */
  verdict: "compatible" | "breaking" | "inconclusive";
  /** Why, in a phrase such as `1 breaking change on the card`. */
  reason: string;
  old: ComparedAgent;
  new: ComparedAgent;
  /** The breaking changes first. */
  card: CardChange[];
  tests: TestComparison[];
}
