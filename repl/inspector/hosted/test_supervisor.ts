import { setTimeout as sleep } from "node:timers/promises";
import { withMeter } from "../../../lib/protocol/metered.ts";
import { formatDuration, formatSize } from "../../../lib/protocol/units.ts";
import type { TrafficLog } from "../../../lib/wire/traffic/log.ts";
import { LimitReached } from "../server/problem.ts";
import type { TestPace } from "../server/sharing.ts";
import type { HostedLimits } from "./flags.ts";
import type { Rate } from "./rate.ts";
import { scenarioMeter } from "./time_meter.ts";

/** The most tests that run at once. With more, their calls would only queue. */
export const TEST_JOBS = 4;
/** How much traffic one run may have, since it keeps that of its failures. */
const MAX_TRAFFIC = 16 * 2 ** 20;
/** How many milliseconds a step or a call may wait for its turn. */
const PATIENCE = 5000;
/** The shortest pause before a step. Without one, steps that call nothing would never yield. */
const MIN_PAUSE = 10;

/** What a {@linkcode TestSupervisor} holds a run to. */
export interface TestLimits {
  limits: HostedLimits;
  log: TrafficLog;
  /** Every rate that a call to an agent counts against. */
  egressRates: Rate[];
  scenarioTime: Rate;
}

/**
 * Keeps one test run within a hosted session's limits. A test could mistake a refusal for the
 * agent's fault, so any refusal stops the run, which then has no verdict.
 */
export class TestSupervisor {
  /** How many milliseconds a call of the run may wait for its turn. */
  readonly patience: number;
  readonly #within: TestLimits;
  readonly #stop = new AbortController();

  /** If a test of the run `isTimed`, no call may wait: that would count as the agent's time. */
  constructor(within: TestLimits, isTimed: boolean) {
    this.#within = within;
    this.patience = isTimed ? 0 : PATIENCE;
  }

  /** Stops the run for a refusal. */
  stop(refusal: Error): void {
    this.#stop.abort(refusal);
  }

  /**
   * Runs the tests.
   *
   * @throws The refusal that stopped them, if any.
   */
  async run<T>(tests: (pace: TestPace) => Promise<T>): Promise<T> {
    const { limits, scenarioTime } = this.#within;
    const rate = Math.min(limits.sessionEgressRate, limits.clientEgressRate, limits.egressRate);
    const jobs = Math.min(TEST_JOBS, limits.maxStreams, Math.ceil(rate / 2));
    const { signal } = this.#stop;
    using watching = new DisposableStack();
    watching.defer(this.#limitTraffic());
    watching.defer(this.#limitDuration());
    const meter = scenarioMeter(scenarioTime, (refusal) => this.stop(refusal));
    const beforeStep = (): Promise<void> => this.#awaitRoom(2 * jobs);
    return await withMeter(meter, () => tests({ jobs, signal, beforeStep }))
      .finally(() => signal.throwIfAborted());
  }

  /** Waits until the rates have room for some calls, so that the wait is in no step's time. */
  async #awaitRoom(calls: number): Promise<void> {
    try {
      const waits = this.#within.egressRates.map((rate) => rate.check(PATIENCE, calls));
      await sleep(Math.max(MIN_PAUSE, ...waits));
    } catch (error) {
      this.stop(error as LimitReached);
    }
  }

  #limitDuration(): () => void {
    const ms = this.#within.limits.maxStreamDuration;
    const message = `A test run may last ${formatDuration(ms)} (--max-stream-duration)`;
    const timer = setTimeout(() => this.stop(new LimitReached(message)), Math.min(ms, 2 ** 31 - 1));
    return () => clearTimeout(timer);
  }

  #limitTraffic(): () => void {
    let size = 0;
    return this.#within.log.on((notice) => {
      const { request, response } = notice.exchange;
      if (notice.type === "end") {
        size += (request.body?.length ?? 0) + (response?.body?.length ?? 0);
      }
      if (notice.type === "events") { for (const { text } of notice.events) size += text.length; }
      if (size <= MAX_TRAFFIC) return;
      this.stop(new LimitReached(`A test run may have ${formatSize(MAX_TRAFFIC)} of traffic`));
    });
  }
}
