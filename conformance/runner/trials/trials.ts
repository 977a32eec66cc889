/** Runs a test many times at once, and keeps only figures and a few examples of how it went. */

import { setImmediate } from "node:timers/promises";
import { pLimit } from "../../../lib/deps/p_limit.ts";
import { StepEnd } from "../../assertions/check.ts";
import type { Test } from "../../loader/types.ts";
import type { Cause, Failure, Statistics } from "../../results.ts";
import type { Trial } from "../run_steps.ts";
import { formatPercentile, formatTime, PERCENTILES, timingOf } from "./statistics.ts";

/** How many causes of failure are told apart. Any more are counted together. */
const MAX_CAUSES = 20;
/** The key of those further causes. */
const OTHERS = "";
/** Ids, numbers and durations, which differ between failures that have the same cause. */
const VARYING = /(?<![\w.,-])[\w.,-]*\d[\w.,-]*( (ms|s|min)\b)?/g;
/** An HTTP status or a JSON-RPC code, if it is the first number in a message. */
const CODE = /^\D*?\b([45]\d\d|32\d{3})\b/;
/** How much of a shortened message is compared. Its end moves with the width of its numbers. */
const COMPARED = 100;

/** The milliseconds that trials took, and those that the trials which timed out had waited. */
interface Samples {
  times: number[];
  waits: number[];
}

/** The trials of one test on one binding. */
export class Trials {
  /** How many trials have ended. */
  run = 0;
  passed = 0;
  #firstPass?: Trial;
  #skipped = 0;
  readonly #causes = new Map<string, { count: number; example: Trial }>();
  readonly #firstEvent: Samples = { times: [], waits: [] };
  readonly #answer: Samples = { times: [], waits: [] };
  #startedAt?: number;
  #endedAt = 0;

  /**
   * Runs `count` trials, up to `atOnce` at a time. It stops early if the first to end are skipped.
   * `schedule` delays a trial until the run has room for it.
   */
  async runAll(
    count: number,
    atOnce: number,
    schedule: (work: () => Promise<void>) => Promise<void>,
    runTrial: () => Promise<Trial>,
  ): Promise<void> {
    let started = 0;
    const starts = pLimit(1);
    const next = async (): Promise<void> => {
      // One start for each turn of the event loop. Trials that start together wait for each other,
      // to be sent and then to be read, and that wait would count as the agent's time.
      if (count > 1) await starts(() => setImmediate());
      this.#startedAt ??= performance.now();
      this.#add(await runTrial());
      this.#endedAt = performance.now();
    };
    const workers = Array.from({ length: Math.min(count, atOnce) }, async () => {
      while (!this.allSkipped && started++ < count) await schedule(next);
    });
    // Every trial must have ended before the run cleans up, even if one has thrown.
    await Promise.allSettled(workers);
    await Promise.all(workers);
  }

  /** Whether the test does not apply: trials have ended, and each was skipped. */
  get allSkipped(): boolean {
    return this.run > 0 && this.#skipped === this.run;
  }

  /** The trial that stands for the test: a pass if enough passed, or else the commonest failure. */
  example(needed: number): Trial {
    if (this.passed >= needed) return this.#firstPass!;
    const examples = this.#commonestFirst().map(({ example }) => example);
    const [first] = examples;
    if (this.allSkipped) return first;
    // The test applies, since some trials passed, so too many skips must not pass as one skip.
    const message = `too many trials were skipped: ${first.end!.message}`;
    return examples.find(({ end }) => end!.outcome !== "skip") ??
      { ...first, end: new StepEnd("fail", { message }) };
  }

  /** The figures of the trials so far. */
  statistics(): Statistics {
    const causes = this.#commonestFirst().map(({ count, example: { end } }): Cause => (
      { count, outcome: end!.outcome, failure: end!.failure }
    ));
    return {
      perSecond: Math.round(1e5 * this.run / (this.#endedAt - this.#startedAt!)) / 100,
      firstEvent: timingOf(this.#firstEvent.times, this.#firstEvent.waits),
      answer: timingOf(this.#answer.times, this.#answer.waits),
      causes,
    };
  }

  #add(trial: Trial): void {
    const { end } = trial;
    this.run++;
    this.#addTimes(trial);
    if (!end) {
      this.passed++;
      this.#firstPass ??= trial;
      return;
    }
    if (end.outcome === "skip") this.#skipped++;
    let [key, example] = [`${end.outcome} ${causeOf(end.failure)}`, trial];
    if (!this.#causes.has(key) && this.#causes.size >= MAX_CAUSES) {
      const message = `other causes, such as: ${end.message}`;
      [key, example] = [OTHERS, {
        ...trial,
        end: new StepEnd("fail", { ...end.failure, message }),
      }];
    }
    const cause = this.#causes.get(key) ?? { count: 0, example };
    cause.count++;
    this.#causes.set(key, cause);
  }

  #addTimes({ times }: Trial): void {
    const [first] = times;
    if (!first) return;
    if (first.firstEvent === undefined) this.#firstEvent.waits.push(first.answer);
    else this.#firstEvent.times.push(first.firstEvent);
    const total = times.reduce((sum, timer) => sum + (timer?.answer ?? 0), 0);
    if (times.some((timer) => timer?.timedOut)) this.#answer.waits.push(total);
    // A trial that stopped early has made fewer calls, and would look quick.
    else if (!times.includes(undefined)) this.#answer.times.push(total);
  }

  #commonestFirst(): { count: number; example: Trial }[] {
    return [...this.#causes]
      .sort(([a, x], [b, y]) => Number(a === OTHERS) - Number(b === OTHERS) || y.count - x.count)
      .map(([, cause]) => cause);
  }
}

/**
 * A key that failures with the same cause share. Answers vary in their wording, so a check that
 * did not hold is one cause whatever it got. Errors and failed tasks differ by what the agent said.
 */
function causeOf({ position, path, message }: Failure): string {
  const byMessage = path === undefined || path === "$.state" || path.startsWith("$.error");
  const place = [position?.file, position?.line, position?.column];
  if (!byMessage) return place.join(":");
  const words = message.replace(VARYING, "").slice(0, message.includes("…") ? COMPARED : undefined);
  return [...place, CODE.exec(message)?.[1], words].join(":");
}

/** The first bound under a test's `latency` that its trials did not keep, if any. */
export function brokenBound(
  { latency = {}, place }: Test,
  figures: Statistics,
): StepEnd | undefined {
  const measures = [
    ["first_event", "the first event", figures.firstEvent],
    ["answer", "the answer", figures.answer],
  ] as const;
  for (const [key, what, timing] of measures) {
    for (const name of PERCENTILES) {
      const bound = latency[key]?.[name];
      if (bound === undefined) continue;
      const position = place.at("latency", key, name).position();
      const unknown = (reason: string, hint?: string): StepEnd =>
        new StepEnd("error", { message: `Cannot evaluate this check: ${reason}`, position, hint });
      if (!timing) return unknown("no step of the test got an answer");
      const [expected, actual] = [`at most ${formatTime(bound)}`, formatPercentile(timing, name)];
      const message = `${name} of the time to ${what} was ${actual}`;
      if (timing[name] > bound) return new StepEnd("fail", { message, position, expected, actual });
      if (timing.atLeast?.includes(name)) return unknown(message, "set a timeout above the bound");
    }
  }
}
