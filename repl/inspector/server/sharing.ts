/** Something that a user wants one more of. */
export type Demand = "agent" | "turn" | "tests" | "tab";

/** The limits on one user of a server that many share. */
export interface Sharing {
  /** The longest scenario, in characters. */
  readonly maxScenarioSize: number;
  /**
   * Called before the user gets one more of something.
   *
   * @throws {LimitReached} If they may not.
   */
  admit(demand: Demand): void;
  /**
   * Runs tests at a pace that stays within the limits.
   *
   * @throws {LimitReached} If one was reached all the same. The run then has no verdict.
   */
  runTests<T>(run: (pace: { jobs: number; signal: AbortSignal }) => Promise<T>): Promise<T>;
}
