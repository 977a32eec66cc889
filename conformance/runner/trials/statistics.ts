/** Percentiles and a histogram of measured times. */

import { formatDuration } from "../../../lib/protocol/units.ts";
import type { Timing } from "../../results.ts";

const BARS = 20;

/** The figures of a timing that are shown, and that a test can bound. */
export const PERCENTILES = ["p50", "p95", "p99", "max"] as const;
type Percentile = typeof PERCENTILES[number];
const PERCENTS: Record<Percentile, number> = { p50: 50, p95: 95, p99: 99, max: 100 };

/**
 * Sums up some times in milliseconds, if there are any. `waits` are how long the trials that timed
 * out had waited, which is less than their answers would have taken.
 */
export function timingOf(
  times: readonly number[],
  waits: readonly number[] = [],
): Timing | undefined {
  const [answered, sorted] = [times, [...times, ...waits]]
    .map((samples) => Float64Array.from(samples, (ms) => Math.round(ms * 10) / 10).sort());
  if (sorted.length === 0) return undefined;
  /** By nearest rank: the least time that so many percent of the samples do not exceed. */
  const indexOf = (name: Percentile): number => Math.ceil(PERCENTS[name] * sorted.length / 100) - 1;
  const [min, p50, p95, p99, max] = [0, ...PERCENTILES.map(indexOf)].map((index) => sorted[index]);
  const atLeast = PERCENTILES.filter((name) => answered[indexOf(name)] !== sorted[indexOf(name)]);

  const width = roundUp((max - min) / BARS);
  const first = Math.floor(min / width);
  const histogram = Array.from({ length: Math.floor(max / width) - first + 1 }, (_, index) => (
    { from: (first + index) * width, to: (first + index + 1) * width, count: 0 }
  ));
  for (const ms of sorted) histogram[Math.floor(ms / width) - first].count++;
  return { min, p50, p95, p99, max, ...atLeast.length > 0 && { atLeast }, histogram };
}

/** A percentile as it is shown: `1.04 s`, or `over 30 s` if it falls on a timeout. */
export function formatPercentile(timing: Timing, name: Percentile): string {
  return `${timing.atLeast?.includes(name) ? "over " : ""}${formatTime(timing[name])}`;
}

/** A time to three digits, such as `1.04 s`, so that percentiles which are close can be told apart. */
export function formatTime(ms: number): string {
  return ms < 1000 ? formatDuration(ms) : `${Number((ms / 1000).toPrecision(3))} s`;
}

/** The least of 1, 2, 5, 10, 20, 50 and so on that is not below a number. */
function roundUp(number: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, number)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((round) => round >= number)!;
}
