/** Something that a user wants one more of. */
export type Demand = "agent" | "turn" | "tests" | "tab";

/** The options that keep a test run within the limits. */
export interface TestPace {
  jobs: number;
  signal: AbortSignal;
  beforeStep(): Promise<void>;
}

/** The limits on one user of a server that many share. */
export interface Sharing {
  /** Tells the user's session from their next one. It is no secret. */
  readonly name: string;
  /** How many test runs are kept, for all the agents together. */
  readonly keptTestRuns: number;
  /** The longest scenario, in characters. */
  readonly maxScenarioSize: number;
  /**
   * Called before the user gets one more of something.
   *
   * @throws {LimitReached} If they may not.
   */
  admit(demand: Demand): void;
  /**
   * Prepares something for the page to show, and counts the time. It must wait for no network.
   *
   * @throws {LimitReached} If the user has had their share of the time.
   */
  timeView(prepare: () => Promise<void>): Promise<void>;
  /**
   * Runs tests at a pace that stays within the limits. `isTimed` says that one checks latency.
   *
   * @throws {LimitReached} If one was reached all the same. The run then has no verdict.
   */
  runTests<T>(run: (pace: TestPace) => Promise<T>, isTimed: boolean): Promise<T>;
}
