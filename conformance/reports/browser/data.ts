/** The data that the results view shows. It is made by `results_data.ts`, and all of it is masked. */
import type { ExchangeRow } from "../../../lib/view/browser/traffic/data.ts";
import type { Counts, Level, SourcePosition, Verdict } from "../../results.ts";

/** How a result is shown. A failure that does not fail the run is `tolerated`. */
export type Standing = "failed" | "tolerated" | "passed" | "skipped" | "inapplicable" | "not-run";

/** What a finished run shows as a whole. */
export interface RunOverview {
  verdict: Verdict;
  reason: string;
  /** The binding if there is only one, the duration, and how many requirements were exercised. */
  facts: string;
  counts: Counts;
  /** Why the count of failed results differs from the number in the reason. */
  explanation?: string;
  bindings: { label: string; version: string; url: string; counts: Counts; summary: string }[];
  /** The requirements that no test passed or failed on. */
  unexercised: { id: string; title?: string; level?: Level; specRef?: string; why: string }[];
}

/** One test on all its bindings. */
export interface TestRow {
  id: string;
  name: string;
  level?: Level;
  /** The name of its suite. */
  suite: string;
  citations: string[];
  requirements: string[];
  /** Its standing on each binding that it is for, by the binding's label. */
  standings: Record<string, Standing>;
  /** Orders the failures: a higher number is more serious. */
  seriousness: number;
  /** Whether every failure of this test has a cause that another test reports. */
  follows: boolean;
  /** One for each group of bindings on which it went the same way, failures first. */
  outcomes: TestOutcome[];
}

/** How a test went on some of its bindings. */
export interface TestOutcome {
  standing: Standing;
  /** Whether a2ash could not finish the test. */
  isError: boolean;
  bindings: string[];
  remarks: string[];
  /** The line of the user's scenario that failed. */
  source?: SourcePosition;
  facts: OutcomeFact[];
  trials?: TrialsData;
  /** The exchanges of a failed test, for each binding. */
  calls: { binding: string; rows: ExchangeRow[]; leftOut: number; atFault?: number }[];
}

/** The figures of a test's trials. */
export interface TrialsData {
  lines: [label: string, text: string][];
  /** `slower` holds the few trials that are too far beyond the last bar to be drawn. */
  histograms: { title: string; bars: Bar[]; slower?: Bar }[];
}

/** How many trials took between two times. */
export interface Bar {
  from: string;
  to: string;
  count: number;
}

/** One line about an outcome, such as what was sent or the fix. */
export interface OutcomeFact {
  name: string;
  text: string;
  /** The bindings that it is true of, unless it is true of all in the outcome. */
  only?: string;
  /** Other bindings, whose text differs only in ids or times. */
  likewise?: string;
}
